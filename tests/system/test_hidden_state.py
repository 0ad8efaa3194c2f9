"""An agent that keeps state outside its memory is named whenever that could have changed the run. See also
tests/broker/server/hidden_state_test.c."""

import sys

import pytest
from faults import faults_in, finish, puppet, start
from harness import AGENTS

SCRIPT = """import muster
import stride
agent = muster.Agent()
@agent.act
def walk(turn):
    turn.memory["at"] = turn.memory.get("at", 0) + stride.LENGTH
    turn.wake_at(turn.tick + 1)
agent.run()
"""


@pytest.mark.unsanitized
def test_a_new_process_begins_with_its_predecessors_last_turn(muster):
    run, control = start(muster, muster.scenario({"honest": puppet("narrate")}))
    control("step", count=3)
    control.kill_9("honest")
    control("step", count=2)
    assert control.memory("honest")["turns"] == 5
    finish(run, control)
    told = [line for line in muster("logs", "honest").stdout.splitlines() if line.startswith("turn")]
    assert told == [f"turn {tick} after {tick}" for tick in (0, 1, 2, 2, 3, 4)]


def test_another_answer_from_the_new_process_is_a_fault(muster):
    run, control = start(muster, muster.scenario({"leaky": puppet("leak"), "honest": puppet("chatty")}))
    control("step", count=5)
    for name in ("honest", "leaky"):
        control.kill_9(name)
    control("step", count=5)
    assert faults_in(finish(run, control, 1)) == [("hidden-state", "leaky")]
    assert "leaky keeps state outside its memory: given its turn of tick 4 again, memory." in run.stderr


@pytest.mark.unsanitized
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


@pytest.mark.parametrize("per_process", [1, "all"])
@pytest.mark.parametrize("is_asked", [False, True])
@pytest.mark.unsanitized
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
