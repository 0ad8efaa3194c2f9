import os
import signal

import pytest
from faults import SMALL_GAME, Gate, finish, puppet, start, undisturbed
from harness import until

# Stands in for `gdb --args`: it runs the command that it is given, in the user's terminal.
DEBUGGER = ("sh", "-c", 'echo "debugging $$"; exec "$@"', "debugger")


def borrow(muster, control, agent):
    debug = muster.start("debug", agent, "--", *DEBUGGER)
    pid = int(until(lambda: debug.stdout.split()[1:2], "the debugger starts")[0])
    until(lambda: (row := control.ps()[agent])["pid"] == pid and row["state"] == "up", "the debugged agent is up")
    return debug, pid


@pytest.mark.unsanitized
def test_debugged_agent_has_no_deadline(muster):
    """The other agent serves as the clock: by the time that it has been replaced, the deadline is past for both."""
    scenario = muster.scenario({"held": puppet("gate", 3), "spinner": puppet("loop_once", 3)})
    gate = Gate(muster)
    run, control = start(muster, scenario, "--deadline", 0.5, "--ticks", 10)
    debug, pid = borrow(muster, control, "held")
    control("resume")
    gate.await_arrival()
    run.wait_for("spinner did not answer within 0.5 s at tick 3")
    until(lambda: control("status")["waiting_for"] == ["held"], "only the debugged agent is awaited")
    assert control.ps()["held"]["pid"] == pid
    gate.open()
    assert run.json()["digest"] == undisturbed(muster, scenario, ticks=10)["digest"]
    assert "held" not in run.stderr
    debug.finish()


def test_supervisor_takes_the_agent_back_however_the_debugger_ends(muster):
    run, control = start(muster, *SMALL_GAME)
    for victim in ("agent", "muster debug"):
        debug, pid = borrow(muster, control, "red-runner-1")
        control("step", count=10)
        os.kill(pid if victim == "agent" else debug.pid, signal.SIGKILL)
        control("step", count=10)
    summary = finish(run, control)
    assert (summary["digest"], summary["restarts"]) == (undisturbed(muster, *SMALL_GAME, ticks=40)["digest"], 0)


@pytest.mark.unsanitized
def test_debugged_agent_outlives_the_environment(muster):
    run, control = start(muster, *SMALL_GAME)
    debug, pid = borrow(muster, control, "red-runner-1")
    control("step", count=10)
    os.kill(debug.pid, signal.SIGSTOP)  # so that the agent finds the new environment first
    control.kill_9("environment")
    control("step", count=10)
    os.kill(debug.pid, signal.SIGCONT)
    until(lambda: debug.process.poll() is not None or control.ps()["red-runner-1"]["pid"] == pid, "it is back")
    control("step", count=10)
    assert control.ps()["red-runner-1"]["pid"] == pid
    assert finish(run, control)["digest"] == undisturbed(muster, *SMALL_GAME, ticks=30)["digest"]
    debug.finish()


def test_agent_that_cannot_be_debugged_is_refused_with_the_cause(muster):
    _, control = start(muster, *SMALL_GAME)
    assert 'did you mean "red-steward"' in muster("debug", "red-stewrad", status=2).stderr
    borrow(muster, control, "red-steward")
    assert "duplicate name" in muster("debug", "red-steward", status=2).stderr
    muster("kill", "blue-steward")
    assert "blue-steward is down" in muster("debug", "blue-steward", status=1).stderr
    muster("restart", "blue-steward")
    assert control("step", count=3)["tick"] == 3
