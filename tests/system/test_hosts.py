"""External agents on this host: started by hand, or by `muster join`."""

import os
import signal

import pytest
from faults import BLUE_ABROAD, PATIENT, SMALL_GAME, await_agents, finish, launch, puppet, undisturbed
from harness import python_agent, until


def by_hand(muster, name, *arguments):
    """The socket is named relative to the run's folder, whose whole path may be too long."""
    folder = muster.run_dir / "test"
    folder.mkdir(parents=True, exist_ok=True)
    variables = {"MUSTER_ENDPOINT": "ipc://agents.sock", "MUSTER_AGENT": name, "PYTHONUNBUFFERED": "1"}
    return muster.spawn(python_agent("puppet.py", *arguments), cwd=folder, env={**muster.env, **variables})


def cast(muster, external):
    return muster.scenario({"early": puppet("chatty", external=external), "late": puppet(external=external)})


@pytest.mark.unsanitized
def test_agents_started_by_hand_before_and_after_the_environment(muster):
    expected = undisturbed(muster, cast(muster, external=False), ticks=20)
    early = by_hand(muster, "early", "chatty")
    run, control = launch(muster, cast(muster, external=True), "--ticks", 20)
    control("resume")
    until(lambda: control("status")["waiting_for"] == ["late"], "only one is missing")
    assert control("status")["tick"] == 0
    late = by_hand(muster, "late")
    assert run.json()["digest"] == expected["digest"]
    early.finish()
    late.finish()


def test_agent_started_by_hand_can_be_replaced_by_hand_and_outlives_the_environment(muster):
    expected = undisturbed(muster, cast(muster, external=False), ticks=30)
    run, control = launch(muster, cast(muster, external=True))
    by_hand(muster, "early", "chatty")
    late = by_hand(muster, "late")
    control("step", count=10)
    control.kill_9("environment")
    control("step", count=10)
    assert "duplicate name: late has joined already" in by_hand(muster, "late").finish(1).stdout
    late.process.kill()
    late.finish(-signal.SIGKILL)
    by_hand(muster, "late")
    control("step", count=10)
    summary = finish(run, control)
    assert (summary["digest"], summary["restarts"]) == (expected["digest"], 2)


def test_timeout_names_who_is_missing(muster):
    absent = {"role": "puppet", "external": True}
    scenario = muster.scenario({"godot": absent, "guest": {**absent, "count": 2}})
    stderr = muster("run", scenario, "--join-timeout", 0.05, status=1).stderr
    assert "after 0.05 s, still missing: godot, guest-1, guest-2" in stderr


def test_agent_that_stays_away_is_marked_down(muster):
    """The short timeout would race with the first join, so the agent is down until it has come."""
    scenario = muster.scenario({"guest": puppet(external=True)})
    run, control = launch(muster, scenario)
    control.change(kill="guest")
    muster("snapshot", "saved")
    finish(run, control)
    run, control = launch(muster, "--from", "saved", "--join-timeout", 0.1, "--deadline", 0.1)
    control("step")
    control.change(restart="guest")
    control("step", count=5)
    assert finish(run, control, 1)["agents_down"] == ["guest"]
    assert "guest has been away for 0.1 s at tick 1, so it is marked down" in run.stderr


@pytest.mark.unsanitized
def test_join_may_come_before_or_after_the_environment(muster):
    early = muster.start("join", "blue-runner-*", "--name", "test")
    run = muster.start("run", *BLUE_ABROAD, "--name", "test", "--fast", "--ticks", 50, "--json", *PATIENT)
    early.wait_for("joined with blue-runner-1, blue-runner-2")
    late = muster.start("join")
    assert run.json()["digest"] == undisturbed(muster, *SMALL_GAME, ticks=50)["digest"]
    early.finish()
    assert "joined with blue-steward" in late.finish().stderr
    assert muster.processes() == []


def test_join_restarts_its_agents_and_outlives_the_environment(muster):
    run, control = launch(muster, *BLUE_ABROAD)
    join = muster.start("join")
    for victims in (["blue-runner-1"], ["environment"], ["blue-steward", "environment"]):
        control("step", count=10)
        await_agents(control)
        control.kill_9(*victims)
    # An agent may find the new environment before its host does, and only the host knows of its restarts.
    until(lambda: control.ps()["blue-steward"]["restarts"], "the host has reported")
    control("step", count=10)
    summary = finish(run, control)
    assert (summary["digest"], summary["restarts"]) == (undisturbed(muster, *SMALL_GAME, ticks=40)["digest"], 4)
    join.finish()


@pytest.mark.unsanitized
def test_another_join_takes_over_from_one_that_left_or_died(muster):
    run, control = launch(muster, *BLUE_ABROAD)
    for number in (signal.SIGTERM, signal.SIGKILL):
        join = muster.start("join")
        control("step", count=10)
        os.kill(join.pid, number)
        join.finish(0 if number == signal.SIGTERM else -number)
    muster.start("join")
    control("step", count=10)
    assert finish(run, control)["digest"] == undisturbed(muster, *SMALL_GAME, ticks=30)["digest"]


def test_kill_and_restart_reach_a_joined_agent(muster):
    run, control = launch(muster, muster.scenario({"guest": {"role": "puppet", "external": True}}))
    muster.start("join", "guest", "--", *python_agent("puppet.py"))
    control("step", count=3)
    pid = until(lambda: control.ps()["guest"]["pid"], "the host has reported")
    muster("kill", "guest")
    until(lambda: pid not in muster.processes(), "its process has ended")
    muster("restart", "guest")
    control("step", count=3)
    assert control.memory("guest")["turns"] == 6
    assert finish(run, control)["restarts"] == 1


def test_join_is_refused_what_is_not_free(muster):
    _, control = launch(muster, *BLUE_ABROAD)
    muster.start("join")
    await_agents(control)
    for words, cause in [
        (["blue-steward"], "duplicate name"),
        (["red-steward"], 'not marked "external: true"'),
        (["blue-stewrad"], 'did you mean "blue-steward"'),
        ([], "no free external agent"),
    ]:
        assert cause in muster("join", *words, status=1).stderr
    assert control("step", count=3)["tick"] == 3


def test_join_gives_up_when_no_environment_comes(muster):
    assert "no answer from" in muster("join", "--name", "nowhere", "--timeout", 0.05, status=1).stderr
