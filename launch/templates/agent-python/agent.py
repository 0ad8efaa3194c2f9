"""Greets everybody now and then, and counts those who greet it."""

from dataclasses import dataclass
from typing import Any

import muster


@dataclass
class Habits:
    """The settings in the agent's entry of the scenario."""

    every: int = 10


@dataclass
class Memory:
    """All that outlives a turn."""

    visitors: int = 0


agent = muster.Agent(Memory, own_settings=Habits)


@agent.start
def start(turn: muster.Turn[Memory]) -> None:
    turn.every(turn.config.own_settings.every, greet)


@agent.callback
def greet(turn: muster.Turn[Memory]) -> None:
    turn.send("request", "all", turn.concepts.Greeting(text="Hello"))


@agent.on("request", "greeting")
def greet_back(turn: muster.Turn[Memory], request: muster.Message[Any]) -> None:
    turn.memory.visitors += 1
    answer = turn.concepts.Greeting(text=f"Hello, {request.sender}. You are visitor {turn.memory.visitors}.")
    turn.reply(request, "inform", answer)
    turn.report("greetings", 1, "add")


if __name__ == "__main__":
    agent.run()
