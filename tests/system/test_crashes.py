"""A process that dies changes nothing, unless it keeps dying. See also tests/broker/server/crashes_test.c."""

import os
import random
import re
import resource
import signal

import pytest
from faults import PATIENT, SMALL_GAME, await_tick, finish, puppet, start, summary_of, undisturbed
from harness import until, wait_for_exit


@pytest.mark.unsanitized
def test_random_kills_leave_the_digest_and_are_counted(muster):
    run, control = start(muster, *SMALL_GAME)
    chance = random.Random(1)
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
    expected = undisturbed(muster, *SMALL_GAME, ticks=summary["ticks"])
    assert summary["restarts"] == summary["unplanned_restarts"] == sum(kills.values())
    assert [summary[key] for key in ("digest", "messages", "metrics")] == [
        expected[key] for key in ("digest", "messages", "metrics")
    ]


def forbid_core_files():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def test_agent_that_fails_on_every_turn_is_marked_down_and_the_run_finishes(muster):
    scenario = muster.scenario({"frail": puppet("crash", 3), "other": puppet()})
    run = muster.start("run", scenario, "--fast", "--ticks", 10, "--json", *PATIENT, preexec_fn=forbid_core_files)
    summary = summary_of(run, 1)
    text = "frail was marked down: it crashed (Aborted)"
    assert summary["faults"] == [{"kind": "agent-down", "agent": "frail", "tick": 3, "text": text}]
    assert (summary["ticks"], summary["agents_down"], summary["restarts"]) == (10, ["frail"], 2)
    assert "frail crashed (Aborted) at tick 3; that was the third time, so it is marked down" in run.stderr
    assert "| giving up at tick 3" in run.stderr


def test_agent_that_never_gets_to_join_fails_the_run(muster):
    scenario = muster.scenario({"broken": {"role": "puppet", "command": ["sh", "-c", "echo no luck; exit 3"]}})
    stderr = muster("run", scenario, "--ticks", 1, status=1).stderr
    assert "broken failed before it joined: it exited with status 3" in stderr
    assert "| no luck" in stderr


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
