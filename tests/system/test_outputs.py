"""A run replaces only what Muster wrote, and loses nothing when it fails."""

import csv
import os
import re
import resource
import shlex
import shutil
import signal
import sys

import pytest
from faults import SMALL_GAME, finish, puppet, start, undisturbed
from harness import until, wait_for_exit

BRIEF = ("--fast", "--ticks", 4)
OUTPUTS = ("--record", "run.trace", "--series", "run.csv")
BROKEN = ("--set", "agents.broken={role: own, command: [sh, -c, 'exit 3']}")
REPORTER = """import muster
agent = muster.Agent()
@agent.act
def report(turn):
    turn.report(f"m{999 - turn.tick}", turn.tick)
    turn.wake_at(turn.tick + 1)
agent.run()
"""


def files(muster):
    return {path.name: path.read_bytes() for path in muster.folder.glob("*run.*")}


def rows(path):
    with path.open(newline="") as lines:
        return list(csv.reader(lines))


def test_a_series_replaces_an_older_one_also_through_a_link(muster):
    (muster.folder / "link.csv").symlink_to("series.csv")
    for world, name in (("testbed", "series.csv"), ("empty", "link.csv")):
        muster("run", world, *BRIEF, "--series", name)
    assert (muster.folder / "series.csv").read_text().split() == ["tick", *"01234"]
    assert "recording to it" in muster("run", "empty", *BRIEF, "--record", "x", "--series", "./x", status=2).stderr
    assert not (muster.folder / "x").exists()


@pytest.mark.parametrize("was_ours", [False, True])
def test_a_series_replaces_no_table_of_the_users(muster, was_ours):
    if was_ours:
        muster("run", "empty", *BRIEF, "--series", "run.csv")
    muster.write("run.csv", "tick,note\n0,counted by hand\n")
    before = files(muster)
    assert "left as it is" in muster("run", "empty", *BRIEF, "--series", "run.csv", status=2).stderr
    assert files(muster) == before


def test_a_run_that_fails_to_begin_leaves_the_earlier_files_and_makes_none(muster):
    muster("run", "empty", *BRIEF, *OUTPUTS, *BROKEN, status=1)
    assert files(muster) == {}
    muster("run", *SMALL_GAME, *BRIEF, *OUTPUTS)
    before = files(muster)
    muster("run", "empty", *BRIEF, *OUTPUTS, *BROKEN, status=1)
    waiting = muster.start("run", "empty", *OUTPUTS, "--set", "agents.away={role: own, external: true}")
    waiting.wait_for("waiting up to")
    muster("stop")
    assert files(muster) == before
    assert list(muster.run_dir.glob("*/*.snapshot")) == []


@pytest.mark.parametrize("output", [OUTPUTS[:2], OUTPUTS[2:]])
@pytest.mark.unsanitized
def test_resuming_replaces_no_file_that_has_earlier_ticks(muster, output):
    run, control = start(muster, *SMALL_GAME, *output)
    control("step", count=3)
    muster("snapshot", "saved")
    finish(run, control)
    before = files(muster)
    assert "name another file" in muster("run", "--from", "saved", *BRIEF, *output, status=2).stderr
    assert files(muster) == before
    for _ in range(2):
        muster("run", "--from", "saved", *BRIEF, output[0], "rest")


def test_two_runs_cannot_share_a_series(muster):
    muster("run", "empty", "--detach", "--paused", "--series", "run.csv")
    assert "another run" in muster("run", "testbed", *BRIEF, "--series", "./run.csv", status=2).stderr
    muster("step", 2)
    muster("stop")
    assert (muster.folder / "run.csv").read_text().split() == ["tick", *"012"]
    muster("run", "testbed", *BRIEF, "--series", "run.csv")


@pytest.mark.parametrize("name", OUTPUTS[1::2])
def test_a_file_that_takes_an_outputs_place_in_mid_run_is_left_alone(muster, name):
    run, control = start(muster, "empty", *OUTPUTS)
    control("step", count=3)
    (muster.folder / name).rename(muster.folder / "moved")
    muster.write(name, "my,data\n1,2\n")
    report = {"to": "environment", "performative": "inform", "subject": "report", "content": {"name": "n", "value": 1}}
    control.change(send=report)
    muster("step", 3, status=None)
    muster("stop", status=1)
    assert f"{name} was moved, replaced or deleted" in run.finish(1).stderr
    assert (muster.folder / name).read_text() == "my,data\n1,2\n"


def test_a_private_snapshot_stays_private(muster):
    start(muster, "empty")
    muster.write("saved", "").chmod(0o600)
    muster("snapshot", "saved")
    assert (muster.folder / "saved").stat().st_mode & 0o777 == 0o600


def test_a_full_disk_leaves_whole_rows(muster):
    run, control = start(muster, *SMALL_GAME, "--series", "run.csv")
    control("step")
    resource.prlimit(run.pid, resource.RLIMIT_FSIZE, (5003, 5003))
    control("resume")
    assert "cannot write run.csv: File too large" in run.finish(1).stderr
    table = rows(muster.folder / "run.csv")
    assert (muster.folder / "run.csv").read_text().endswith("\n")
    assert {len(row) for row in table} == {len(table[0])}
    assert [int(row[0]) for row in table[1:]] == list(range(len(table) - 1))
    muster("run", "empty", *BRIEF, "--series", "other.csv")


@pytest.mark.unsanitized
def test_a_thousand_metrics_can_appear_one_by_one(muster):
    muster.write("reporter.py", REPORTER)
    entry = f"agents.own={{role: own, command: [{sys.executable}, reporter.py]}}"
    muster("run", "empty", "--set", entry, "--detach", "--paused", "--series", "run.csv")
    muster("step", 1000)
    until(lambda: len(rows(muster.folder / "run.csv")) == 1002, "the paused run's rows are all there")
    heading, *table = rows(muster.folder / "run.csv")
    assert heading == ["tick", *(f"reports.m{999 - n}" for n in range(1000))]
    assert table == [[str(tick), *(str(n) if n < tick else "" for n in range(1000))] for tick in range(1001)]


@pytest.mark.unsanitized
def test_a_run_whose_folder_was_deleted_keeps_out_of_the_next_one(muster):
    old, control = start(muster, muster.scenario({"old": puppet()}))
    control("resume")
    until(lambda: shutil.rmtree(control.folder, ignore_errors=True) or not control.folder.exists(), "it has gone")
    run, control = start(muster, *SMALL_GAME)
    old.wait_for(f"cannot write {control.folder}/checkpoint")
    control("step", count=10)
    old.process.terminate()
    old.finish()
    assert not (control.folder / "summary.json").exists()
    control.kill_9("environment")
    control("step", count=10)
    assert finish(run, control)["digest"] == undisturbed(muster, *SMALL_GAME, ticks=20)["digest"]


@pytest.mark.parametrize("victim", ["environment", "own"])
def test_a_run_whose_folder_was_deleted_fails_when_it_needs_a_new_process(muster, victim):
    run, control = start(muster, muster.scenario({"own": puppet()}))
    pid = control.ps()[victim]["pid"]
    shutil.rmtree(control.folder)
    os.kill(pid, signal.SIGKILL)
    assert f"{victim} again: {control.folder} was deleted" in run.finish(1).stderr


def resume_as_told(muster, text, ticks):
    advice = re.search(r"last checkpoint: muster (run --from .*)", text)
    return muster.json(*shlex.split(advice[1]), "--fast", "--ticks", ticks)


def await_checkpoint(muster, tick):
    words = ("run", "--from", muster.run_dir / "test" / "checkpoint", "--ticks", 0)
    until(lambda: f"already at tick {tick}" in muster(*words, status=None).stderr, f"a checkpoint of tick {tick}")


def test_a_failed_run_keeps_its_checkpoint_and_says_how_to_resume(muster):
    scenario = muster.scenario({"spinner": puppet("loop_once", 6)})
    run, control = start(muster, scenario, "--turn-timeout", 2)
    control("step", count=5)
    await_checkpoint(muster, 5)
    control("resume")
    stderr = run.finish(1).stderr
    assert "did not answer within 2 s at tick 6; if it needs" in muster("status", status=1).stderr
    expected = undisturbed(muster, scenario, "--name", "test", ticks=10)
    assert resume_as_told(muster, stderr, 10)["digest"] == expected["digest"]


@pytest.mark.unsanitized
def test_a_run_that_ends_with_its_supervisor_keeps_its_checkpoint_when_the_name_is_reused(muster):
    expected = undisturbed(muster, *SMALL_GAME, ticks=30)["digest"]
    run, control = start(muster, *SMALL_GAME)
    control("step", count=20)
    await_checkpoint(muster, 20)
    os.kill(run.pid, signal.SIGKILL)
    wait_for_exit(run.pid)
    assert resume_as_told(muster, muster("status", "--name", "test", status=1).stderr, 30)["digest"] == expected
    told = muster("run", "empty", *BRIEF, "--name", "test").stderr
    assert muster("run", "empty", *BRIEF, "--name", "test").stderr == ""
    assert resume_as_told(muster, told, 30)["digest"] == expected


def test_off_a_terminal_a_run_says_at_once_how_to_stop_it(muster):
    run = muster.start("run", "empty", "--name", "test")
    run.wait_for("running empty as")
    muster(*re.search("`muster (stop.*)`", run.stderr)[1].split())
    run.finish()
