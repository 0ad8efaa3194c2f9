"""The manual's examples work as they are written."""

import re
import shlex
import sys

import pytest
from harness import BUILD, KNOWN_WORLDS, MUSTER, ROOT, WORLDS, needs_worlds_in

pytestmark = pytest.mark.unsanitized

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md")), *sorted(WORLDS.glob("*/*.md"))]
PAGES += sorted(ROOT.glob("examples/*/*.md"))


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def pattern_for(shown):
    """Shown output matches with any spacing, and "..." stands for anything."""
    return ".*".join(r"\s+".join(map(re.escape, part.split())) for part in shown.split("..."))


def name_of(page):
    return str(page.relative_to(ROOT))


def with_marks(page):
    return pytest.param(
        page, id=name_of(page), marks=[pytest.mark.gymnasium] * ("import gymnasium" in page.read_text())
    )


@pytest.mark.parametrize("page", [with_marks(page) for page in PAGES if blocks(page, "console")])
def test_each_console_example_prints_what_it_shows(muster, page):
    needs_worlds_in(re.findall(r"[\w-]+", "".join(blocks(page, "(?:console|python|c|yaml)"))))
    for source in blocks(page, "(?:python|c|cmake|yaml)"):
        if named := re.match(r"(?:#|//) (\S+\.\w+):", source):
            muster.write(named[1], source)
    muster.write("python3", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n').chmod(0o755)
    env = {**muster.env, "PATH": f"{muster.folder}:{MUSTER.parent}:{muster.env['PATH']}"}
    env["PYTHONPATH"] = str(BUILD / "share/muster/python")
    env["PKG_CONFIG_PATH"] = str(BUILD / "lib/pkgconfig")
    for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks(page, "console")), re.M):
        printed = muster.spawn(["bash", "-o", "pipefail", "-c", command], env=env).finish().stdout
        assert not shown or re.fullmatch(pattern_for(shown), printed.strip(), re.S), f"{command}\n{printed}"


@pytest.mark.world("goal-game")
def test_the_example_scenario_runs_with_the_example_ontology(muster):
    (muster.folder / "maps").symlink_to(WORLDS / "goal-game/maps")
    (muster.folder / "scenarios").mkdir()
    scenario = muster.write("scenarios/example.yaml", blocks(ROOT / "docs/scenarios.md", "yaml")[0])
    muster.write("scouting.yaml", blocks(ROOT / "docs/ontology.md", "yaml")[0])
    summary = muster.json("run", scenario, "--set", "ontologies=[scouting.yaml]", "--fast", "--ticks", 310)
    assert (summary["seed"], summary["restarts"], summary["agents_down"]) == (7, 1, [])


def test_the_example_study_and_the_planned_newcomer_pass_their_checks(muster):
    study = muster.write("study.yaml", blocks(ROOT / "docs/studies.md", "yaml")[0])
    corners, axials, centres, rules = 4, 4, 4, 2
    assert muster.json("study", study, "--check")["points"] == (corners + axials + centres) * rules
    events = blocks(ROOT / "docs/adding.md", "yaml")[0].removeprefix("events:")
    assert len(muster.json("check", "goal-game", "--set", f"events={events}")["events"]) == 2


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_each_link_leads_somewhere(page):
    deleted = [WORLDS / name for name in KNOWN_WORLDS if not (WORLDS / name).exists()]
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)(?:#([^)]+))?\)", page.read_text()):
        target = page.parent / path if path else page
        if any(map(target.resolve().is_relative_to, deleted)) or (deleted and target.resolve() == WORLDS):
            continue
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_table_of_commands_is_complete(muster):
    table = (ROOT / "docs/commands.md").read_text()
    commands = re.findall(r"^  ([a-z]+) +[A-Z]", muster("--help").stdout, re.M)
    assert "run" in commands
    assert [command for command in commands if not re.search(rf"^\|[^|]*`{command}\b", table, re.M)] == []
