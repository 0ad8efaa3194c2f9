"""A snapshot or a trace goes with its project, and names no folder of the machine that made it."""

import os
import shutil
import sys

import pytest
from faults import SMALL_GAME
from harness import BUILD, ROOT
from projects import make_project, openings, own, record, take_marks
from traces import inflated

NOTES = {"version": 1, "concepts": {"note": {"performatives": ["inform"], "fields": {"number": "int"}}}}


@pytest.fixture
def home(muster):
    folder = muster.folder / "alice"
    folder.mkdir()
    muster.env["HOME"] = str(folder)
    return folder


def assert_no_machine_path(muster, stem):
    for content in (inflated(stem.with_suffix(".trace").read_bytes()), stem.with_suffix(".snapshot").read_bytes()):
        for name in (muster.folder.name, "alice", str(ROOT), str(BUILD)):
            assert name.encode() not in content


@pytest.mark.unsanitized
def test_copied_or_moved_project_runs_its_own_code(muster, home):
    folder = home / "p"
    agents = {"plain": own(), "typed": own(), "rooted": own(str(folder / "agent.py"), folder=str(folder))}
    planned = [{"tick": 3, "add": {"planned": own(str(folder / "late.py"), f"--data={folder}/x")}}]
    make_project(muster, "alice/p", agents, events=planned, ontologies=["notes.yaml"])
    muster.write("alice/p/notes.yaml", NOTES)
    muster.write("alice/p/more.yaml", {"version": 1, "concepts": {"other": {"fields": {"number": "int"}}}})
    (folder / "out").mkdir()
    typed = (folder / "scenario.yaml", "--set", f"agents.typed.command=[{sys.executable}, late.py]")
    late = ("late", "--role", "counter", "--ontology", folder / "more.yaml", "--", sys.executable, "late.py")
    digest = record(muster, *typed, add=late, stem="out/run")
    assert_no_machine_path(muster, folder / "out/run")

    muster.cwd = muster.folder
    for place, bring in (("copy", shutil.copytree), ("far/away", os.renames)):
        bring(folder, muster.folder / place)
        for words in openings(f"{place}/out/run"):
            assert muster.json(*words)["digest"] == digest
            assert take_marks(muster) == [f"{place}/agent", f"{place}/late"]
        muster("replay", f"{place}/out/run.trace", "--agent", "typed")
        assert take_marks(muster) == [f"{place}/late"]


def test_equal_runs_in_two_places_write_equal_files(muster):
    written = []
    for place in ("one", "deeper/two"):
        folder = make_project(muster, place, {"a": own()}, world="testbed", settings={"map": "yard.obj"})
        (folder / "yard.obj").write_text("v 0 0 0\n")
        muster("run", folder / "scenario.yaml", "--fast", "--ticks", 3, "--record", "run.trace")
        written.append((folder / "run.trace").read_bytes())
    assert written[0] == written[1]


@pytest.mark.unsanitized
def test_shipped_scenario_with_an_interpreter_in_the_home_folder(muster, home):
    python = home / "venv/bin/python"
    python.parent.mkdir(parents=True)
    python.write_text(f'#!/bin/sh\ntouch "$0.ran"\nexec {sys.executable} "$@"\n')
    python.chmod(0o755)
    folder = make_project(muster, "alice/p", {})
    muster.env["PATH"] = f"{python.parent}:{muster.env['PATH']}"
    typed = ("empty", "--set", f"agents.a={{role: counter, command: [{python}, agent.py]}}")
    digest = record(muster, *typed, add=("late", "--role", "counter", "--", "python", "late.py"))
    assert_no_machine_path(muster, folder / "run")

    muster.env["HOME"] = str(home.rename(muster.folder / "bob"))
    muster.cwd = (muster.folder / "bob/p").rename(muster.folder / "moved")
    for words in openings():
        assert muster.json(*words)["digest"] == digest
        assert take_marks(muster) == ["bob/venv/bin/python", "moved/agent", "moved/late"]


@pytest.mark.unsanitized
def test_file_outside_the_home_folder_does_not_spell_it(muster, home):
    make_project(muster, "alice/p", {"a": own()})
    digest = record(muster, stem="../../run")
    assert_no_machine_path(muster, muster.folder / "run")
    for words in openings("../../run"):
        assert muster.json(*words)["digest"] == digest


def test_symbolic_links_lead_to_the_files_real_folder(muster):
    folder = make_project(muster, "real/p", {"a": own()})
    (muster.folder / "link").symlink_to(folder)
    digest = record(muster, muster.folder / "link/scenario.yaml", stem=muster.folder / "link/run")
    shutil.copytree(folder, muster.folder / "copy")
    for kind in ("trace", "snapshot"):
        (muster.folder / f"latest.{kind}").symlink_to(f"copy/run.{kind}")
    muster.cwd = muster.folder
    for words in openings("latest"):
        assert muster.json(*words)["digest"] == digest
        assert take_marks(muster) == ["copy/agent"]


@pytest.mark.parametrize("place", [".", "sub"])
def test_file_without_its_project_says_what_to_do(muster, place):
    folder = make_project(muster, f"p/{place}", {"a": own()})
    muster.cwd = muster.folder / "p"
    digest = record(muster, folder / "scenario.yaml")
    muster.cwd = muster.folder / "lone"
    muster.cwd.mkdir()
    for kind in ("trace", "snapshot"):
        shutil.copy(muster.folder / f"p/run.{kind}", muster.cwd)
    for words in openings():
        [error] = muster(*words, status=2).stderr.splitlines()
        assert f"a needs {muster.cwd}/{'sub' if place == 'sub' else 'agent.py'}, which is not there" in error
        assert "put it back" in error and "--set 'agents.a.command=" in error
        remedy = ("--set", f"agents.a.command=[{sys.executable}, ../p/{place}/agent.py]")
        assert muster.json(*words, *remedy)["digest"] == digest


@pytest.mark.unsanitized
def test_file_with_only_shipped_roles_works_anywhere(muster, home):
    make_project(muster, "alice/p", {})
    digest = record(muster, *SMALL_GAME)
    assert_no_machine_path(muster, home / "p/run")
    muster.cwd = (home / "p").rename(muster.folder / "elsewhere")
    for words in openings():
        assert muster.json(*words)["digest"] == digest


def test_words_that_look_like_stored_paths_stay_as_they_are(muster):
    words = ["$ORIGIN/x", "$HOME", "$$", "a=$MUSTER/b", "/no/such/../path", "/", "~"]
    script = 'printf "%s\\n" "$@" > words; exec "$0" agent.py'
    folder = make_project(
        muster, "p", {"a": {"role": "counter", "command": ["sh", "-c", script, sys.executable, *words]}}
    )
    record(muster)
    for opening in openings():
        (folder / "words").unlink()
        muster(*opening)
        assert (folder / "words").read_text().splitlines() == words
