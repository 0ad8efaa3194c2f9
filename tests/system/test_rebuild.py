"""`muster restart` after an agent's program has changed."""

import shutil
import sys

import pytest
from faults import start
from harness import BUILD

SCRIPT = """import dataclasses, muster

@dataclasses.dataclass
class Memory:
    turns: int = 0
    {field}

agent = muster.Agent(Memory)

@agent.act
def count(turn):
    turn.memory.turns += 1
    turn.wake_at(turn.tick + 1)

agent.run()
"""


def build_c(muster, edition):
    (muster.folder / "clerk").unlink(missing_ok=True)  # as a linker does
    shutil.copy(BUILD / "tests" / "system" / "agents" / f"clerk_{edition}", muster.folder / "clerk")
    return ["./clerk"]


def edit_python(muster, edition):
    muster.write("clerk.py", SCRIPT.format(field='dropped: str = "old"' if edition == "first" else "pace: float = 2.5"))
    return [sys.executable, "-B", "clerk.py"]


def fields(control, agent):
    return {key: value for key, value in control.memory(agent).items() if key != "_muster"}


@pytest.mark.parametrize("per_process", [1, "all"])
@pytest.mark.parametrize("make", [build_c, edit_python])
@pytest.mark.unsanitized
def test_a_restart_runs_the_new_program_with_the_fields_that_it_still_has(muster, make, per_process):
    entry = {"role": "clerk", "command": make(muster, "first"), "count": 2, "per_process": per_process}
    _, control = start(muster, muster.scenario({"clerk": entry}))
    control("step", count=3)
    assert fields(control, "clerk-1") == {"dropped": "old", "turns": 3}
    make(muster, "second")
    muster("restart", "clerk-1")
    control("step", count=2)
    new = {"turns": 5, "pace": 2.5}
    assert fields(control, "clerk-1") == new
    assert fields(control, "clerk-2") == (new if per_process == "all" else {"dropped": "old", "turns": 5})
