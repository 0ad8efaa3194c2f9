"""Counts the notes that it gets, and sends one to everybody in every third tick."""

from typing import Any

import muster

agent = muster.Agent()


@agent.on("inform", "note")
def hear(turn: muster.Turn[Any], message: muster.Message[Any]) -> None:
    turn.memory["heard"] = turn.memory.get("heard", 0) + message.content.number


@agent.act
def speak(turn: muster.Turn[Any]) -> None:
    if turn.tick % 3 == 0 and turn.memory.get("spoke") != turn.tick:
        turn.memory["spoke"] = turn.tick
        turn.send("inform", "all", turn.concepts.Note(number=turn.random.below(100)))
    turn.wake_at(turn.tick + 1)


agent.run()
