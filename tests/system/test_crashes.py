"""A process that dies changes nothing, unless it keeps dying."""

import os
import random
import re
import resource
import signal

import pytest
from faults import PATIENT, SMALL_GAME, Gate, await_tick, faults_in, finish, puppet, start, summary_of, undisturbed
from harness import until, wait_for_exit


@pytest.mark.parametrize("seed", [1, 2])
def test_random_kills_leave_the_digest_and_are_counted(muster, seed):
    game = (*SMALL_GAME, "--seed", seed)
    run, control = start(muster, *game)
    chance = random.Random(seed)
    agents = sorted(control.ps().keys() - {"environment"})
    kills = dict.fromkeys(control.ps(), 0)
    control("resume")
    for volley in range(16):
        victims = chance.sample(agents, chance.randint(1, 3)) + ["environment"] * (volley % 3 == 0)
        chance.shuffle(victims)
        control.kill_9(*victims)
        for name in victims:
            kills[name] += 1
        await_tick(control, control("status")["tick"] + chance.randint(0, 5))
    assert {name: row["restarts"] for name, row in control.ps().items()} == kills
    control("pause")
    summary = finish(run, control)
    expected = undisturbed(muster, *game, ticks=summary["ticks"])
    assert summary["restarts"] == summary["unplanned_restarts"] == sum(kills.values())
    assert [summary[key] for key in ("digest", "messages", "metrics")] == [
        expected[key] for key in ("digest", "messages", "metrics")
    ]


def test_kills_in_mid_turn_leave_the_digest_and_are_no_strikes(muster):
    scenario = muster.scenario({"held": puppet("gate", 5), "other": puppet("chatty")})
    expected = undisturbed(muster, scenario, ticks=20)
    gate = Gate(muster)
    run, control = start(muster, scenario, "--ticks", 20)
    control("resume")
    for _ in range(4):
        gate.await_arrival()
        control.kill_9("held")
    gate.await_arrival()
    control.kill_9("other")
    os.kill(control.ps()["environment"]["pid"], signal.SIGKILL)
    gate.open()
    summary = run.json()
    assert (summary["digest"], summary["restarts"], summary["agents_down"]) == (expected["digest"], 6, [])


def forbid_core_files():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


@pytest.mark.parametrize(("quirk", "words"), [("crash", "crashed (Aborted)"), ("exit", "exited with status 7")])
def test_agent_that_fails_on_every_turn_is_marked_down_and_the_run_finishes(muster, quirk, words):
    scenario = muster.scenario({"frail": puppet(quirk, 3), "other": puppet()})
    run = muster.start("run", scenario, "--fast", "--ticks", 10, "--json", *PATIENT, preexec_fn=forbid_core_files)
    summary = summary_of(run, 1)
    text = f"frail was marked down: it {words}"
    assert summary["faults"] == [{"kind": "agent-down", "agent": "frail", "tick": 3, "text": text}]
    assert (summary["ticks"], summary["agents_down"], summary["restarts"]) == (10, ["frail"], 2)
    assert f"frail {words} at tick 3; that was the third time, so it is marked down" in run.stderr
    assert "| giving up at tick 3" in run.stderr


def test_crashes_on_different_turns_do_not_add_up(muster):
    steady = undisturbed(muster, muster.scenario({"frail": puppet()}), ticks=6)
    summary = undisturbed(muster, muster.scenario({"frail": puppet("crash_every_other_turn")}), ticks=6)
    # Each of five turns is the second for its process, and then for the next, which begins with the turn before it.
    assert (summary["digest"], summary["restarts"], summary["agents_down"]) == (steady["digest"], 10, [])


def test_being_marked_down_survives_the_environment(muster):
    run, control = start(muster, muster.scenario({"frail": puppet("exit", 3), "other": puppet("chatty")}))
    control("step", count=6)
    before = control("status")
    control.kill_9("environment")
    assert control("status") == before
    summary = finish(run, control, 1)
    assert (summary["agents_down"], faults_in(summary)) == (["frail"], [("agent-down", "frail")])


def test_agent_that_never_gets_to_join_fails_the_run(muster):
    scenario = muster.scenario({"broken": {"role": "puppet", "command": ["sh", "-c", "echo no luck; exit 3"]}})
    stderr = muster("run", scenario, "--ticks", 1, status=1).stderr
    assert "broken failed before it joined" in stderr
    assert "| no luck" in stderr


def test_kills_from_outside_have_a_far_higher_cap(muster):
    scenario = muster.scenario({"doomed": {"role": "puppet", "command": ["sh", "-c", "kill -9 $$"]}})
    stderr = muster("run", scenario, "--ticks", 1, status=1).stderr
    assert stderr.count("doomed was killed (signal 9)") == 99
    assert "100 times without completing a turn" in stderr


def test_chaos_kills_processes_and_leaves_the_digest(muster):
    run = muster.start("run", *SMALL_GAME, "--fast", "--chaos", 40, "--name", "test", "--json", *PATIENT)
    until(lambda: run.stderr.count("was killed") >= 15 and "environment was killed" in run.stderr, "chaos strikes")
    run.process.terminate()  # which also ends the chaos; on a slow machine no environment would live to obey `stop`
    summary = run.json()
    kills = int(re.search(r"chaos killed (\d+)", run.stderr)[1])
    assert 15 <= summary["restarts"] <= kills
    assert summary["digest"] == undisturbed(muster, *SMALL_GAME, ticks=summary["ticks"])["digest"]


def test_children_end_with_the_supervisor_and_the_name_is_free(muster):
    run, control = start(muster, *SMALL_GAME)
    pids = [row["pid"] for row in control.ps().values()]
    os.kill(run.pid, signal.SIGKILL)
    for pid in [run.pid, *pids]:
        wait_for_exit(pid)
    until(lambda: not muster.processes(), "no process is left")
    assert undisturbed(muster, *SMALL_GAME, "--name", "test", ticks=5)["restarts"] == 0
