"""An agent that keeps state outside its memory is named whenever that could have changed the run."""

import os
import signal
import sys

import pytest
from faults import Gate, block_checkpoints, faults_in, finish, puppet, start, undisturbed
from harness import AGENTS, python_agent

SCRIPT = """import muster
import stride
agent = muster.Agent()
@agent.act
def walk(turn):
    turn.memory["at"] = turn.memory.get("at", 0) + stride.LENGTH
    turn.wake_at(turn.tick + 1)
agent.run()
"""


def test_a_new_process_begins_with_its_predecessors_last_turn(muster):
    run, control = start(muster, muster.scenario({"honest": puppet("narrate")}))
    control("step", count=3)
    control.kill_9("honest")
    control("step", count=2)
    assert control.memory("honest")["turns"] == 5
    finish(run, control)
    told = [line for line in muster("logs", "honest").stdout.splitlines() if line.startswith("turn")]
    assert told == [f"turn {tick} after {tick}" for tick in (0, 1, 2, 2, 3, 4)]


@pytest.mark.parametrize("quirk", ["leak", "recall_birth", "dice"])
@pytest.mark.parametrize("is_asked", [False, True])
def test_another_answer_from_the_new_process_is_a_fault(muster, quirk, is_asked):
    run, control = start(muster, muster.scenario({"leaky": puppet(quirk), "honest": puppet("chatty")}))
    control("step", count=5)
    for name in ("honest", "leaky"):
        muster("restart", name) if is_asked else control.kill_9(name)
    control("step", count=5)
    assert faults_in(finish(run, control, 1)) == [("hidden-state", "leaky")]
    assert "leaky keeps state outside its memory: given its turn of tick 4 again, memory." in run.stderr


def test_changes_that_do_not_concern_an_agent_do_not_spare_it(muster):
    for script in ("puppet.py", "wire.py"):
        muster.write(script, (AGENTS / script).read_text())
    leaky = {"role": "own", "command": [sys.executable, "-B", "puppet.py", "recall_birth"]}
    run, control = start(muster, muster.scenario({"leaky": leaky, "other": puppet(settings={"mood": 1})}))
    control("step", count=5)
    muster.write("plot.py", "import puppet")
    muster("set", "agents.other.settings.mood=2")
    control.kill_9("leaky")
    control("step", count=5)
    assert faults_in(finish(run, control, 1)) == [("hidden-state", "leaky")]


def test_only_the_culprit_in_a_shared_process_is_named(muster):
    entry = {"role": "own", "count": 4, "per_process": "all", "command": python_agent("lodgers.py", "own-3", "dice", 0)}
    run, control = start(muster, muster.scenario({"own": entry}))
    control("step", count=3)
    control.kill_9("own-1")
    control("step", count=3)
    assert faults_in(finish(run, control, 1)) == [("hidden-state", "own-3")]


def test_a_recovery_that_goes_another_way_names_the_first_agent_to_differ(muster):
    agents = {"ann": puppet("chatty"), "gambler": puppet("dice", 3), "zoe": puppet("chatty")}
    run, control = start(muster, muster.scenario(agents))
    block_checkpoints(control)
    control("step", count=5)
    for _ in range(2):
        control.kill_9("environment")
    summary = finish(run, control, 1)
    assert (faults_in(summary), summary["faults"][0]["tick"]) == ([("recovery-differs", "gambler")], 3)
    assert run.stderr.count("fault at tick 3: after a recovery") == 1


def test_a_turn_that_was_under_way_when_the_environment_died_cannot_count_twice_unseen(muster):
    run, control = start(muster, muster.scenario({"leaky": puppet("gate_and_leak")}))
    gate = Gate(muster)
    control("resume")
    gate.await_arrival()
    os.kill(control.ps()["environment"]["pid"], signal.SIGKILL)
    gate.open()
    control("step", count=5)
    assert faults_in(finish(run, control, 1)) == [("hidden-state", "leaky")]


def test_a_resumed_snapshot_is_checked_too(muster):
    run, control = start(muster, muster.scenario({"leaky": puppet("leak")}))
    control("step", count=5)
    muster("snapshot", "saved")
    finish(run, control)
    assert faults_in(undisturbed(muster, "--from", "saved", ticks=9, status=1)) == [("hidden-state", "leaky")]


def test_an_agent_that_is_not_deterministic_is_exempt(muster):
    run, control = start(muster, muster.scenario({"gambler": puppet("dice", deterministic=False)}))
    for victim in ("gambler", "environment"):
        control("step", count=3)
        control.kill_9(victim)
    control("step", count=3)
    assert finish(run, control)["faults"] == []


def test_new_settings_and_a_fresh_restart_are_no_hidden_state(muster):
    run, control = start(muster, muster.scenario({"one": puppet(settings={"mood": 1})}))
    control("step", count=3)
    muster("set", "agents.one.settings.mood=2")
    control.kill_9("one")
    control("step", count=3)
    muster("restart", "one", "--fresh")
    control("step", count=3)
    assert finish(run, control)["faults"] == []


@pytest.mark.parametrize("per_process", [1, "all"])
@pytest.mark.parametrize("is_asked", [False, True])
def test_a_program_whose_module_was_edited_is_exempt(muster, per_process, is_asked):
    muster.write("walker.py", SCRIPT)
    muster.write("stride.py", "from legs import LENGTH")
    (muster.folder / "legs").mkdir()
    muster.write("legs/__init__.py", "LENGTH = 1")
    entry = {"role": "own", "count": 2, "per_process": per_process, "command": [sys.executable, "-B", "walker.py"]}
    run, control = start(muster, muster.scenario({"own": entry}))
    control("step", count=3)
    muster.write("legs/__init__.py", "LENGTH = 10")
    muster("restart", "own-1") if is_asked else control.kill_9("own-1")
    control("step", count=3)
    assert control.memory("own-1")["at"] == 33
    assert finish(run, control)["faults"] == []
