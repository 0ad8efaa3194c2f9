"""One seed gives one run, whatever happens to its processes."""

import os
import signal
import sys
from pathlib import Path

import pytest
from harness import Muster, until

pytestmark = pytest.mark.unsanitized

TICKS = 200
GAME = ("testbed", "--deadline", 600)  # a busy machine must not add restarts


def play(muster, *words, **options):
    return muster.json("run", *GAME, "--fast", "--ticks", TICKS, *words, **options)


def outcome(summary):
    return {key: summary[key] for key in ("ticks", "digest", "messages", "metrics", "agents_down")}


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    muster = Muster(tmp_path_factory.mktemp("undisturbed"))
    try:
        summary = play(muster)
    finally:
        muster.close()
    assert summary["restarts"] == 0
    assert summary["metrics"]["done"] > 0
    return outcome(summary)


def test_each_agent_is_a_process_of_its_roles_program(muster):
    muster.start_run(*GAME)
    rows = muster.ps()
    assert len({row["pid"] for row in rows.values()}) == len(rows) == 7
    for name, row in rows.items():
        assert row["role"] in name
        assert Path(f"/proc/{row['pid']}/exe").resolve().name == row["role"]


def test_repeated_runs_give_one_digest(muster, undisturbed):
    for _ in range(3):
        assert outcome(play(muster)) == undisturbed


def test_one_cpu_gives_the_same_digest(muster, undisturbed):
    everywhere = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(everywhere)})
    try:
        assert outcome(play(muster)) == undisturbed
    finally:
        os.sched_setaffinity(0, everywhere)


def test_load_gives_the_same_digest(muster, undisturbed):
    for _ in range(2):
        muster.spawn([sys.executable, "-c", "while True: pass"])
    assert outcome(play(muster)) == undisturbed


def test_pacing_gives_the_same_digest(muster, undisturbed):
    assert outcome(muster.json("run", *GAME, "--speed", 50, "--ticks", TICKS)) == undisturbed


def test_other_seeds_give_other_digests_and_keep_the_invariants(muster, undisturbed):
    summaries = [play(muster, "--seed", seed, "--check-invariants") for seed in (1, 2, 3, -4)]
    assert [summary["seed"] for summary in summaries] == [1, 2, 3, -4]
    assert outcome(summaries[0]) == undisturbed
    assert len({summary["digest"] for summary in summaries}) == 4


def test_kill_9_changes_nothing_and_is_counted(muster, undisturbed):
    victims = ["red-runner-2", "blue-steward", "red-runner-2", "red-steward"]
    muster.start_run(*GAME)
    for victim in victims:
        stepping = muster.start("step", TICKS // len(victims))
        muster.kill_9(victim)
        stepping.finish()
    rows = muster.ps()
    assert {name: row["restarts"] for name, row in rows.items()} == {name: victims.count(name) for name in rows}
    summary = muster.json("stop")
    assert outcome(summary) == undisturbed
    assert summary["restarts"] == len(victims)


@pytest.mark.parametrize("victim", ["blue-runner-2", "red-steward"])
def test_kill_9_in_mid_turn_changes_nothing(muster, undisturbed, victim):
    run = muster.start_run(*GAME, "--fast", "--ticks", TICKS)
    muster("step", 50)
    pid = muster.ps()[victim]["pid"]
    os.kill(pid, signal.SIGSTOP)
    muster("resume")
    until(lambda: muster.json("status")["waiting_for"] == [victim], f"the run waits for {victim}")
    assert f"waiting for {victim}" in muster("status").stdout
    os.kill(pid, signal.SIGKILL)
    summary = run.json()
    assert outcome(summary) == undisturbed
    assert summary["restarts"] == 1
    assert f"{victim} was killed" in run.stderr
