"""One seed gives one run, whatever happens to its processes."""

import os
import signal
import sys
from pathlib import Path

import pytest
from harness import SANITIZED, Muster, until

TICKS = 200
AGENT_NAMES = {f"{team}-{rest}" for team in ("red", "blue") for rest in ["spawn", *map("soldier-{}".format, "123456")]}
COUNTERS = ("deliveries", "roams", "auctions", "deaths", "respawns")

# Soldiers that deliver, die and come back within TICKS.
BRISK = [
    *("goal-game", "--set", "settings.speed=60", "--set", "settings.fatigue_per_s=20"),
    *("--set", "settings.goals.red-base.respawn_s=1", "--set", "settings.goals.blue-base.respawn_s=1"),
    *("--deadline", 600),  # a busy machine must not add restarts
]


def play(muster, *words, **options):
    return muster.json("run", *BRISK, "--fast", "--ticks", TICKS, *words, **options)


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
    assert summary["metrics"]["respawns"] > 0
    return outcome(summary)


def test_the_goal_game_is_fifteen_processes(muster):
    muster.start_run("goal-game")
    rows = muster.ps()
    assert set(rows) == AGENT_NAMES | {"environment"}
    assert len({row["pid"] for row in rows.values()}) == 15
    for name, row in rows.items():
        assert row["role"] in name
        assert Path(f"/proc/{row['pid']}/exe").resolve().name == row["role"]
        assert (row["state"], row["restarts"]) == ("up", 0)


def test_both_teams_deliver_roam_bid_die_and_respawn(muster):
    ticks, scenario = (600, BRISK) if SANITIZED else (9000, ["goal-game"])
    summary = muster.json("run", *scenario, "--fast", "--ticks", ticks, "--seed", 1)
    assert (summary["seed"], summary["ticks"], summary["agents_down"]) == (1, ticks, [])
    assert summary["messages"] >= 12 * (ticks - 1)  # a percept for each soldier, once it has subscribed
    assert summary["wall_s"] > 0
    teams = summary["metrics"]["teams"]
    for counter in COUNTERS:
        assert min(teams["red"][counter], teams["blue"][counter]) > 0, counter
        assert summary["metrics"][counter] == teams["red"][counter] + teams["blue"][counter]
    assert 0 <= summary["metrics"]["deaths"] - summary["metrics"]["respawns"] <= 12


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
    assert outcome(muster.json("run", *BRISK, "--speed", 50, "--ticks", TICKS)) == undisturbed


def test_other_seeds_give_other_digests_and_keep_the_invariants(muster, undisturbed):
    summaries = [play(muster, "--seed", seed, "--check-invariants") for seed in (1, 2, 3, -4)]
    assert [summary["seed"] for summary in summaries] == [1, 2, 3, -4]
    assert outcome(summaries[0]) == undisturbed
    assert len({summary["digest"] for summary in summaries}) == 4


def test_kill_9_changes_nothing_and_is_counted(muster, undisturbed):
    victims = ["red-soldier-2", "blue-spawn", "red-soldier-2", "red-spawn"]
    muster.start_run(*BRISK)
    for victim in victims:
        stepping = muster.start("step", TICKS // len(victims))
        muster.kill_9(victim)
        stepping.finish()
    rows = muster.ps()
    assert {name: row["restarts"] for name, row in rows.items()} == {name: victims.count(name) for name in rows}
    summary = muster.json("stop")
    assert outcome(summary) == undisturbed
    assert summary["restarts"] == len(victims)


@pytest.mark.parametrize("victim", ["blue-soldier-3", "red-spawn"])
def test_kill_9_in_mid_turn_changes_nothing(muster, undisturbed, victim):
    run = muster.start_run(*BRISK, "--fast", "--ticks", TICKS)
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


def entities(muster):
    return {entity["name"]: entity for entity in muster.json("status")["entities"]}


def test_a_killed_soldier_stays_down_and_a_teammate_wins_its_goal(muster):
    muster.start_run("goal-game", "--deadline", 600)
    muster("step", 60)
    owner = entities(muster)["flag"]["details"]["owner"]
    pid, place = muster.ps()[owner]["pid"], entities(muster)[owner]["position"]

    muster("kill", owner)
    assert pid not in muster.processes()
    muster("step", 120)
    assert muster.ps()[owner]["state"] == "down"
    assert muster.json("status")["agents_down"] == [owner]
    scene = entities(muster)
    assert scene[owner]["position"] == place
    heir = scene["flag"]["details"]["owner"]
    assert heir != owner
    assert scene[heir]["team"] == scene[owner]["team"]
    assert muster.json("inspect", heir)["memory"]["intention"]["goal"] == "flag"

    muster("restart", owner)
    assert muster.ps()[owner]["state"] == "up"
    muster("step", 120)
    assert entities(muster)[owner]["details"]["health"] < scene[owner]["details"]["health"]
    assert muster.json("inspect", owner)["memory"]["beliefs"]["health"] < scene[owner]["details"]["health"]
    assert muster.json("stop")["agents_down"] == []
