"""The projects that `muster new` writes, built and run against an install as their README says."""

import json
import math
import os
import re
import shlex
import shutil
import subprocess
import sys
import urllib.request

import pytest
from episodes import play
from harness import BUILD, ROOT, until
from muster import Batch

CMAKE_STEPS = "cmake -B build\ncmake --build build\n(cd build && ctest)"


def shell(muster, script):
    """Runs commands with the Python of these tests, and with no Muster on the PATH."""
    (tools := muster.folder / "tools").mkdir(exist_ok=True)
    muster.write("tools/python3", f'#!/bin/sh\nexec {shlex.quote(sys.executable)} "$@"\n').chmod(0o755)
    env = {**muster.env, "PATH": f"{tools}:{os.defpath}", "PYTHONPATH": ""}
    done = subprocess.run(["sh", "-ec", script], cwd=muster.folder, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def follow_the_steps(muster, prefix, *words):
    """Makes a project, and types what the command prints, but with a short run. Returns the output and the summary."""
    printed = shell(muster, shlex.join([str(prefix / "bin/muster"), "new", *words]))
    steps = printed.split("\n\n")[1].replace("--view", "--fast --ticks 100 --json")
    output = shell(muster, steps)
    return output, json.loads(output.splitlines()[-1])


def add_a_field_and_restart(muster, name):
    muster.start_run(f"{name}/scenario.yaml")
    muster("step", 11)
    mind = muster.folder / name / "mind.yaml"
    mind.write_text(mind.read_text().replace("visitors: int", "mood: {type: int, default: 7}\n      visitors: int"))
    shell(muster, f"cmake --build {name}/build --target agent")
    muster("restart", f"{name.lower()}-1")
    muster("step", 10)
    return muster.json("inspect", f"{name.lower()}-1")["memory"]


@pytest.mark.parametrize(
    ("name", "language", "passed"), [("2nd-Int", "c", "100% tests passed"), ("muster", "python", "2 passed")]
)
def test_an_agent_builds_passes_its_tests_and_runs(muster, prefix, name, language, passed):
    output, summary = follow_the_steps(muster, prefix, "agent", name, "--lang", language)
    assert passed in output
    agents, rounds_of_greetings = 3, len(range(10, 100, 10))
    assert summary["metrics"]["reports"] == {"greetings": agents * (agents - 1) * rounds_of_greetings}
    assert (summary["restarts"], summary["agents_down"]) == (0, [])
    if language == "c":
        memory = add_a_field_and_restart(muster, name)
        assert (memory["mood"], memory["visitors"]) == (7, (agents - 1) * 2)
        assert len({tuple(entity["position"]) for entity in muster.json("status")["entities"]}) == agents


def test_a_world_builds_passes_its_tests_and_is_as_sturdy_as_ours(muster, prefix):
    output, summary = follow_the_steps(muster, prefix, "world", "while")
    assert "100% tests passed" in output
    assert summary["metrics"]["eaten"] > 0
    (played,) = muster.spawn(
        [BUILD / "tests/system/agents/engine_driver", "open", "while/scenario.yaml", "step", 100]
    ).lines()
    assert played["digest"] == summary["digest"]

    source, guide = (muster.folder / "while/world.c").read_text(), (ROOT / "docs/learning-worlds.md").read_text()
    assert re.search(r"```c\n(.*?)```", guide, re.S)[1] in source
    with Batch(muster.folder / "while/scenario.yaml", "red", changes={"agents.blue.count": 0}, max_steps=200) as batch:
        earned = play(batch, lambda scent, _: scent / math.hypot(*scent))
        assert earned[0, 0] == batch.metrics()["eaten"] >= 2  # berries are at most 20 m apart, and it walks 40 m

    run = muster.start_run("while/scenario.yaml", "--record", "run.trace", "--view", "--port", 0)
    url = until(lambda: re.search(r"(http://[^/]+)\S*=(\w+)", run.stderr + run.stdout), "the viewer's URL")
    request = urllib.request.Request(f"{url[1]}/api/run", headers={"X-Muster-Token": url[2]})
    with urllib.request.urlopen(request) as page:
        looks = json.load(page)["scenery"]["looks"]
    assert {entity["kind"] for entity in muster.json("status")["entities"]} == set(looks) == {"forager", "berry"}
    for victim in ("red", "environment"):
        muster("step", 30)
        muster.kill_9(victim)
    muster("snapshot", "run.snapshot")
    muster("step", 40)
    assert muster.json("stop")["digest"] == summary["digest"]
    run.finish()
    assert muster.json("run", "--from", "run.snapshot", "--fast", "--ticks", 100)["digest"] == summary["digest"]
    assert muster.json("replay", "run.trace")["digest"] == summary["digest"]
    assert muster.json("replay", "run.trace", "--agent", "blue")["ticks"] == 100

    (muster.folder / "moved").mkdir()
    for name in ("while", "run.trace", "run.snapshot"):
        (muster.folder / name).rename(muster.folder / "moved" / name)
    assert muster.json("replay", "moved/run.trace")["digest"] == summary["digest"]
    muster.env["XDG_STATE_HOME"] = str(muster.folder / "stranger")
    plugin = muster.folder / "moved/while/build/world.so"
    for words in (("replay", "moved/run.trace"), ("replay", "moved/run.trace", "--agent", "blue", "--", "true")):
        done = muster(*words, status=2, env={**muster.env, "LD_DEBUG": "files"})
        assert f"beside it: {plugin}\n" in done.stderr and f"file={plugin}" not in done.stderr
    assert muster.json("replay", "moved/run.trace", "--set", f"plugin={plugin}")["digest"] == summary["digest"]


@pytest.mark.unsanitized
def test_a_model_passes_its_tests_and_takes_the_commands_of_its_readme(muster, prefix):
    output, summary = follow_the_steps(muster, prefix, "world", "Muster", "--lang", "python")
    assert "2 passed" in output
    assert summary["metrics"]["picked"] + summary["metrics"]["left"] == 3 * 100

    muster.start_run("Muster/model.py")
    muster("step", 10)
    for command in re.findall(r"^muster ((?:set|status).*)", (muster.folder / "Muster/README.md").read_text(), re.M):
        muster(*command.split())
    muster("step", 10)
    metrics = muster.json("stop")["metrics"]
    assert metrics["picked"] + metrics["left"] == 3 * 10 + 20 * 10


@pytest.mark.parametrize(
    ("name", "steps", "passed"),
    [
        ("porter", CMAKE_STEPS, "100% tests passed"),
        ("scout", "python3 -m pytest", "2 passed"),
        ("orchard", CMAKE_STEPS, "100% tests passed"),
    ],
    ids=["c", "python", "world"],
)
def test_a_project_that_the_first_release_wrote_builds_and_passes_with_no_edit(muster, prefix, name, steps, passed):
    shutil.unpack_archive(ROOT / "tests/released/projects.tar.xz", muster.folder)
    path = shlex.quote(str(prefix / "bin"))
    run = "muster run scenario.yaml --fast --ticks 100 --json"
    output = shell(muster, f'export PATH={path}:"$PATH"\ncd {name}\n{steps}\n{run}')
    assert passed in output
    summary = json.loads(output.splitlines()[-1])
    assert (summary["ticks"], summary["faults"]) == (100, [])


@pytest.mark.parametrize("name", ["class", "ping", "true", "007", "null", "Scout_2", "x" * 48])
def test_an_awkward_name_makes_a_valid_scenario(muster, name):
    muster("new", "agent", name, "--lang", "python")
    agents = muster.json("check", f"{name}/scenario.yaml")["agents"]
    assert {key: entry["role"] for key, entry in agents.items()} == {name.lower(): name.lower()}
    assert not any("my-project" in file.read_text() for file in (muster.folder / name).iterdir())


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("agent", "a b"), "is no name; use up to 48"),
        (("agent", "../up"), "is no name"),
        (("agent", "x" * 49), "is no name"),
        (("agent", "User"), "such as my-user"),
        (("world", "empty"), "such as my-empty"),
        (("world", "w", "--lang", "java"), "expected c or python"),
        (("agent", "a", "--lang", "java"), "expected c or python"),
        (("robot", "a"), 'expected "agent" or "world"'),
        (("model", "a"), "muster new world NAME --lang python"),
    ],
)
def test_what_cannot_work_is_refused_and_nothing_is_written(muster, words, cause):
    [line] = muster("new", *words, status=2).stderr.splitlines()
    assert cause in line
    assert list(muster.folder.iterdir()) == []


def test_nothing_is_overwritten(muster):
    (muster.folder / "scout").mkdir()
    mine = muster.write("scout/README.md", "mine")
    assert "scout exists already" in muster("new", "agent", "scout", status=2).stderr
    assert list(mine.parent.iterdir()) == [mine] and mine.read_text() == "mine"
