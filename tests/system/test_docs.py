"""The manual's examples work as they are written, and its links lead somewhere."""

import re
import shlex
import sys
from pathlib import Path

import pytest
from harness import BUILD, KNOWN_WORLDS, MUSTER, ROOT, WORLDS, needs_worlds_in
from links import dead_links

pytestmark = pytest.mark.unsanitized

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md"]
PAGES += sorted(page for folder in ("docs", "examples", "worlds") for page in (ROOT / folder).rglob("*.md"))
PAGES = [page for page in PAGES if not {"build", "tests", ".pytest_cache"} & set(page.relative_to(ROOT).parts)]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def pattern_for(shown):
    """Shown output matches with any spacing, and "..." stands for anything."""
    return ".*".join(r"\s+".join(map(re.escape, part.split())) for part in shown.split("..."))


def name_of(page):
    return str(page.relative_to(ROOT))


def with_marks(page):
    needs = {"import gymnasium": pytest.mark.gymnasium, "import matplotlib": pytest.mark.notebook}
    return pytest.param(page, id=name_of(page), marks=[needs[line] for line in needs if line in page.read_text()])


@pytest.mark.parametrize("page", [with_marks(page) for page in PAGES if blocks(page, "console")])
def test_each_console_example_prints_what_it_shows(muster, page):
    needs_worlds_in(re.findall(r"[\w-]+", "".join(blocks(page, "(?:console|python|c|yaml)"))))
    for source in blocks(page, "(?:python|c|cmake|yaml)"):
        if named := re.match(r"(?:#|//) (\S+\.\w+):", source):
            (muster.folder / named[1]).parent.mkdir(exist_ok=True)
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
    study = muster.write("study.yaml", blocks(ROOT / "docs/studies.md", "yaml")[1])
    corners, axials, centres, rules = 4, 4, 4, 2
    assert muster.json("study", study, "--check")["points"] == (corners + axials + centres) * rules
    events = blocks(ROOT / "docs/adding.md", "yaml")[0].removeprefix("events:")
    assert len(muster.json("check", "goal-game", "--set", f"events={events}")["events"]) == 2


def is_in_a_deleted_world(target):
    deleted = [Path("worlds", name) for name in KNOWN_WORLDS if not (WORLDS / name).exists()]
    return any(target.is_relative_to(folder) or target == folder.parent for folder in deleted)


def test_no_link_is_dead_in_the_checkout():
    assert dead_links(ROOT, PAGES, is_in_a_deleted_world) == []


def test_an_install_has_every_page_and_no_dead_link(prefix):
    manual = prefix / "share/doc/muster"
    assert dead_links(manual, [manual / name_of(page) for page in PAGES], is_in_a_deleted_world) == []


def test_the_readme_links_every_page_of_the_manual_and_every_example():
    pages = [*ROOT.glob("docs/*.md"), *ROOT.glob("examples/*/README.md")]
    assert [name for name in map(name_of, pages) if f"]({name}" not in (ROOT / "README.md").read_text()] == []


def test_each_kind_of_dead_link_is_found(tmp_path):
    (root := tmp_path / "manual").mkdir()
    (tmp_path / "outside.md").touch()
    (root / "b.md").write_text("# `Two` words?\n## Again\n## Again\n```sh\n# comment\n```\n")
    alive = ["b.md", "b.md#two-words", "b.md#again-1", "#own", ".", "https://example.org/x.md"]
    dead = ["c.md", "B.md", "b.md#again-2", "b.md#comment", "#again", "../outside.md"]
    links = "".join(f"[a\nlink]({link}) " for link in alive + dead)
    (root / "a.md").write_text(f'# Own\n{links} `x[0](y)` ![](d.png) <img src="e.png">\n\n[name]: f.md\n')
    assert dead_links(root, [root / "a.md"]) == [f"a.md: {link}" for link in [*dead, "d.png", "e.png", "f.md"]]


def test_the_table_of_commands_is_complete(muster):
    table = (ROOT / "docs/commands.md").read_text()
    commands = re.findall(r"^  ([a-z]+) +[A-Z]", muster("--help").stdout, re.M)
    assert "run" in commands
    assert [command for command in commands if not re.search(rf"^\|[^|]*`{command}\b", table, re.M)] == []
