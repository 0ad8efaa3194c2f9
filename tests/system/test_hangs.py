"""A short deadline may strike a healthy process on a loaded machine. That costs a restart and changes nothing else, so
these tests put no upper bound on restarts. tests/broker/server/deadlines_test.c has the exact times and counts."""

import os
import signal

import pytest
from faults import Gate, finish, puppet, start, undisturbed
from harness import python_agent, until

DEADLINE = ("--deadline", 0.5)


@pytest.mark.unsanitized
def test_run_fails_rather_than_go_on_without_an_agent(muster):
    scenario = muster.scenario({"spinner": puppet("loop", 4)})
    failed = muster("run", scenario, "--fast", "--ticks", 10, "--turn-timeout", 0.2, status=1)
    assert "spinner did not answer within 0.2 s at tick" in failed.stderr
    assert ("marked down" in failed.stderr, failed.stdout) == (False, "")


def test_a_slow_agent_is_waited_for_and_a_stopped_one_replaced_even_behind_a_wrapper(muster):
    """The two share one wait of six seconds."""
    wrapped = {
        "role": "puppet",
        "command": ["sh", "-c", '"$@" & echo $! >inner; wait', "-", *python_agent("puppet.py")],
    }
    scenario = muster.scenario({"sleeper": puppet(), "thinker": puppet("gate", 5), "wrapped": wrapped})
    run, control = start(muster, scenario, "--ticks", 10)
    control("step", count=5)
    gate = Gate(muster)
    pids = {control.ps()["sleeper"]["pid"], int((muster.folder / "inner").read_text())}
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
    control("resume")
    run.wait_for("thinker is slow to answer at tick 5")
    assert "waiting up to 600 s" in run.stderr
    until(lambda: not pids & set(muster.processes()), "both have gone")
    until(lambda: control("status")["waiting_for"] == ["thinker"], "their successors have answered")
    assert "slow: thinker\n" in muster("status").stdout
    gate.open()
    summary = run.json()
    assert (summary["digest"], summary["restarts"]) == (undisturbed(muster, scenario, ticks=10)["digest"], 2)
    for name in ("sleeper", "wrapped"):
        assert f"{name} is suspended at tick 5; replacing it" in run.stderr


def test_a_newcomer_has_a_deadline_of_its_own(muster):
    _, control = start(muster, "empty")
    muster("add", "spinner", "--role", "puppet", "--deadline", 0.05, "--", *python_agent("puppet.py", "loop"))
    control("step")
    assert control("status")["agents_down"] == ["spinner"]


@pytest.mark.unsanitized
def test_looping_agent_is_named_with_its_last_lines_and_replaced(muster):
    scenario = muster.scenario({"spinner": puppet("loop_once", 4)})
    run = muster.start("run", scenario, "--fast", "--ticks", 10, "--json", *DEADLINE)
    summary = run.json()
    assert "spinner did not answer within 0.5 s at tick 4; replacing it" in run.stderr
    assert "| entering the loop" in run.stderr
    assert summary["restarts"] >= 1
    assert summary["digest"] == undisturbed(muster, scenario, ticks=10)["digest"]


def test_stopped_environment_is_replaced(muster):
    scenario = muster.scenario({"one": puppet()})
    run, control = start(muster, scenario, *DEADLINE)
    control("step", count=5)
    os.kill(control.ps()["environment"]["pid"], signal.SIGSTOP)
    run.wait_for("the environment is suspended; replacing it")
    control("step", count=5)
    assert finish(run, control)["digest"] == undisturbed(muster, scenario, ticks=10)["digest"]


def test_run_can_be_stopped_while_an_agent_hangs(muster):
    scenario = muster.scenario({"held": puppet("gate_after_report", 0)})
    expected = undisturbed(muster, scenario, ticks=2)
    run, control = start(muster, scenario, "--series", "run.csv", "--series-every", 10)
    control("step", count=2)
    gate = Gate(muster)
    control("resume")
    gate.await_arrival()
    assert control("status")["metrics"]["reports"] == {"ticks": 3}
    summary = finish(run, control)
    assert summary["metrics"]["reports"] == {"ticks": 2}
    assert all(summary[key] == expected[key] for key in ("ticks", "digest", "messages", "metrics"))
    assert (muster.folder / "run.csv").read_text().endswith(",2\n")
    assert muster.processes() == []
