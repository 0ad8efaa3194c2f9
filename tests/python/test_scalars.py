"""NumPy's scalars work wherever Python's do."""

import subprocess
import sys
from dataclasses import dataclass, make_dataclass

import numpy as np
import pytest
from harness import PYTHON_PATH
from muster import Agent, Message, MusterError, Ping
from muster.testing import Rehearsal


@dataclass
class Memory:
    count: int = 0
    share: float = 0.0
    either: int | float | bool | str = 0
    by_place: dict[int, bool] | None = None
    loose: dict | None = None


def play(whole, real, truth, text):
    """All that an agent says and remembers when its values have these types."""
    agent = Agent(Memory)

    @agent.callback
    def ring(turn, outcome=None):
        turn.send("inform", "user", Ping(text=repr(outcome and outcome.about)))

    @agent.start
    def start(turn):
        values = [whole(3), real(0.5), truth(1), text("a")]
        turn.memory = Memory(whole(3), real(0.5), truth(1), {whole(7): truth(0)}, {text("all"): values})
        turn.send(text("inform"), text("you"), Ping(text=text("hi")), conversation=text("c"), in_reply_to=whole(9))
        for value in values[:3]:
            turn.report(text("x"), value, text("add"))
        turn.subscribe(text("ping"), every=whole(2))
        turn.wake_at(whole(100))
        turn.every(whole(100), ring)
        turn.request([text("you")], Ping(), ring, timeout=whole(120), about=values)
        turn.report("ticks", turn.config.ticks(real(0.25)) + turn.config.own_settings["bonus"])

    rehearsal = Rehearsal(agent, name=text("me"), seed=whole(5), own_settings={"bonus": whole(1)})
    rehearsal.tick = whole(90)
    outbox = rehearsal.turn(Message("request", Ping(text=text("?")), text("you"), in_reply_to=whole(1)))
    return repr((outbox + rehearsal.wait(whole(125)), rehearsal.memory, rehearsal.wake))


@pytest.mark.parametrize(("whole", "real"), [(np.int64, np.float64), (np.int8, np.float32), (np.uint64, np.longdouble)])
def test_agent_says_and_remembers_the_same_with_numpys_scalars(whole, real):
    expected = play(int, float, bool, str)
    assert "[3, 0.5, True, 'a']" in expected and expected.endswith(", 290)")
    assert play(whole, real, np.bool_, np.str_) == expected


def keep(annotation, value):
    rehearsal = Rehearsal(Agent(make_dataclass("Memory", [("kept", annotation, None)])))
    rehearsal.memory = type(rehearsal.memory)(value)
    return rehearsal.memory.kept


@pytest.mark.parametrize("kind", [np.float32, np.int16, np.bool_, np.str_])
def test_field_annotated_with_a_numpy_scalar_comes_back_as_one(kind):
    kept = keep(kind, kind(1))
    assert (type(kept), kept) == (kind, kind(1))


@pytest.mark.parametrize(
    ("annotation", "value", "complaint"),
    [
        (object, np.zeros(2), "use its tolist"),
        (list[float], np.zeros(2), "use its tolist"),
        (np.ndarray, np.zeros(2), "annotate it as a list, and use its tolist"),
        (object, np.timedelta64(3, "ns"), "cannot be serialised"),
        (object, np.float32("nan"), "must be finite"),
        (object, np.uint64(2**63), "does not fit"),
    ],
)
def test_what_has_no_python_scalar_is_refused(annotation, value, complaint):
    with pytest.raises(MusterError, match=complaint):
        keep(annotation, value)


def test_agent_that_does_not_use_numpy_does_not_load_it():
    source = """if True:
        import sys, muster, muster.testing
        agent = muster.Agent()
        agent.start(lambda turn: turn.report("won", True))
        print(len(muster.testing.Rehearsal(agent).turn()), "numpy" in sys.modules)"""
    done = subprocess.run([sys.executable, "-c", source], cwd=PYTHON_PATH, capture_output=True, text=True)
    assert done.stdout == "1 False\n", done.stderr
