"""Mistakes in an async function, and edits to one that is waiting."""

import asyncio
import re

import muster
import pytest
from conversing import tell, texts
from muster import MusterError, Ping
from muster.conversations import history
from muster.testing import Rehearsal


async def sleeps_elsewhere(turn):
    await asyncio.sleep(1)  # here


async def yields_elsewhere(turn):
    await turn.gather(turn.sleep(1), asyncio.sleep(0))  # here


async def lingers(turn):
    async def loser():
        try:
            await turn.sleep(5)
        finally:
            await turn.sleep(1)  # here

    await turn.first(loser(), turn.sleep(1))


async def forgets(turn):  # here
    turn.sleep(1)


async def goes_on_for_ever(turn):
    while True:
        await turn.sleep(1)  # here


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (sleeps_elsewhere, "awaits something that is not Muster's"),
        (yields_elsewhere, "awaits something that is not Muster's"),
        (lingers, "awaits while it is being cancelled"),
        (forgets, "ends without awaiting its turn.sleep"),
        (goes_on_for_ever, "has a history of more than 20 steps"),
    ],
)
def test_a_mistake_is_one_line_with_its_place(play, monkeypatch, function, cause):
    monkeypatch.setattr(history, "MOST_STEPS", 20)
    with pytest.raises(MusterError, match=re.escape(f"{function.__name__}() {cause}")) as raised:
        play(function).wait(30)
    line = int(re.fullmatch(r".*test_conversation_mistakes.py:(\d+): .*", str(raised.value))[1])
    with open(__file__) as source:
        assert source.readlines()[line - 1].endswith("# here\n")


EDITS = {
    "another message": ('"a"', '"b"'),
    "another wait": ("sleep(1)", "sleep(2)"),
    "another write": ("= 1", "= 2"),
    "another question": ('"q"', '"r"'),
    "one more await": ("    tell", "    await turn.sleep(1)\n    tell"),
    "an early end": ("    await turn.call", "    return\n    await turn.call"),
    "another name": ("def talk", "def chat"),
}
PROGRAM = """
@agent.start
async def talk(turn):
    tell(turn, "a")
    turn.memory["x"] = 1
    await turn.sleep(1)
    await turn.call(str, "q")
    tell(turn, "end")
"""


def resumed_with(old, new):
    rehearsals = []
    for source in (PROGRAM, PROGRAM.replace(old, new, 1)):
        exec(source, {"agent": (agent := muster.Agent()), "tell": tell})
        rehearsals.append(Rehearsal(agent))
    before, after = rehearsals
    _, call = before.wait(1)
    after._stored, after._is_first, after.tick = before._stored, False, 1
    return after.answer(call, "q")


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_to_what_a_conversation_has_done_is_refused(edit):
    with pytest.raises(MusterError, match=r"(its code has changed|no longer has).*muster restart agent --fresh"):
        resumed_with(*edit)


def test_an_edit_to_what_it_has_yet_to_do_takes_effect():
    assert texts(resumed_with('"end"', '"finish"')) == ["finish"]


def test_only_an_async_function_can_wait():
    agent = muster.Agent()
    agent.start(lambda turn: turn.request("bob", Ping(), timeout=1))
    with pytest.raises(TypeError, match="make this function an async def"):
        Rehearsal(agent).turn()
