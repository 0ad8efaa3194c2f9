"""A short deadline may strike a healthy process on a loaded machine. That costs a restart and changes nothing else, so
these tests put no upper bound on restarts."""

import os
import signal

from faults import Gate, finish, puppet, start, undisturbed

DEADLINE = ("--deadline", 0.5)


def test_stopped_agent_is_named_and_replaced(muster):
    scenario = muster.scenario({"sleeper": puppet()})
    run, control = start(muster, scenario, *DEADLINE)
    control("step", count=5)
    pid = control.ps()["sleeper"]["pid"]
    os.kill(pid, signal.SIGSTOP)
    control("step", count=5)
    assert pid not in muster.processes()
    assert finish(run, control)["digest"] == undisturbed(muster, scenario, ticks=10)["digest"]
    assert "sleeper did not answer within 0.5 s at tick 5; replacing it" in run.stderr


def test_looping_agent_is_named_with_its_last_lines_and_replaced(muster):
    scenario = muster.scenario({"spinner": puppet("loop_once", 4)})
    run = muster.start("run", scenario, "--fast", "--ticks", 10, "--json", *DEADLINE)
    summary = run.json()
    assert "spinner did not answer within 0.5 s at tick 4; replacing it" in run.stderr
    assert "| entering the loop" in run.stderr
    assert summary["restarts"] >= 1
    assert summary["digest"] == undisturbed(muster, scenario, ticks=10)["digest"]


def test_agent_that_always_hangs_is_marked_down(muster):
    scenario = muster.scenario({"spinner": puppet("loop")})
    run = muster.start("run", scenario, "--fast", "--ticks", 10, "--json", "--deadline", 0.05)
    summary = run.json()
    assert (summary["ticks"], summary["agents_down"], summary["restarts"]) == (10, ["spinner"], 2)
    assert "that was the third time, so it is marked down" in run.stderr


def test_stopped_environment_is_replaced(muster):
    scenario = muster.scenario({"one": puppet()})
    run, control = start(muster, scenario, *DEADLINE)
    control("step", count=5)
    os.kill(control.ps()["environment"]["pid"], signal.SIGSTOP)
    run.wait_for("the environment is suspended; replacing it")
    control("step", count=5)
    assert finish(run, control)["digest"] == undisturbed(muster, scenario, ticks=10)["digest"]


def test_status_names_whom_the_run_waits_for_and_kill_frees_it(muster):
    gate = Gate(muster)
    run, control = start(muster, muster.scenario({"held": puppet("gate", 2)}), "--ticks", 10)
    control("resume")
    gate.await_arrival()
    assert control("status")["waiting_for"] == ["held"]
    muster("kill", "held")
    summary = run.json()
    assert (summary["ticks"], summary["agents_down"]) == (10, ["held"])


def test_run_can_be_stopped_while_an_agent_hangs(muster):
    gate = Gate(muster)
    run, control = start(muster, muster.scenario({"held": puppet("gate", 2)}))
    control("resume")
    gate.await_arrival()
    assert finish(run, control)["ticks"] == 2
    assert muster.processes() == []
