"""One run, in which this process plays some agents. The run waits in each tick until they have acted."""

import contextlib
import dataclasses
import os
from collections.abc import Sequence
from typing import Any

from muster.errors import MusterError
from muster.gym.connection import Connection, hello
from muster.gym.deployment import Deployment
from muster.gym.libraries import zmq
from muster.message import ENVIRONMENT, Frame


@dataclasses.dataclass(frozen=True)
class View:
    """What one agent has perceived in one tick."""

    agent: str
    percepts: dict[str, Frame]
    """By topic."""


def answer_to(turn: Frame, **answer: object) -> Frame:
    return {"frame": "done", "epoch": turn["epoch"], "tick": turn["tick"], "round": turn["round"], **answer}


def to_environment(performative: str, subject: str, **content: object) -> Frame:
    return {"performative": performative, "receiver": ENVIRONMENT, "subject": subject, "content": content}


class AgentConnection:
    """The connection of one agent. It answers every turn at once, except one with percepts, which it holds."""

    def __init__(self, connection: Connection, name: str, topics: Sequence[str]) -> None:
        self.connection = connection
        self.view = View(name, {})
        self.held: Frame | None = None
        self.holds = True
        self.has_ended = False
        self._hello = hello(name, os.urandom(16).hex())
        self._topics = topics
        self._acted: dict[int, list[Frame]] = {}

    def serve(self) -> None:
        frame = self.connection.receive()
        match frame["frame"]:
            case "identify":
                self.connection.send(self._hello)
            case "turn":
                self._take_turn(frame)
            case "bye":
                self.has_ended = True
            case "refused":
                raise MusterError(f"the environment refused: {frame['reason']}")

    def act(self, outbox: list[Frame]) -> None:
        if self.held:
            self._acted = {self.held["tick"]: outbox}
            self.connection.send(answer_to(self.held, outbox=outbox))
            self.held = None

    def _take_turn(self, turn: Frame) -> None:
        news = (each for each in turn["inbox"] if each["sender"] == ENVIRONMENT)
        percepts = {each["subject"]: each["content"] for each in news if each["subject"] in self._topics}
        if not percepts:
            topics = self._topics if turn["first"] else []
            outbox = [to_environment("subscribe", "subscription", topic=topic) for topic in topics]
            self.connection.send(answer_to(turn, outbox=outbox))
            return
        self.held, self.view = turn, View(self.view.agent, percepts)
        if turn["tick"] in self._acted or not self.holds:  # a new environment process asks again
            self.act(self._acted.get(turn["tick"], []))


class Episode:
    def __init__(self, words: Sequence[str], names: Sequence[str], topics: Sequence[str]) -> None:
        """Starts `muster run` with `words`, which leave the agents in `names` to this process."""
        self.summary: dict[str, Any] | None = None
        self.deployment = Deployment(words)
        self._is_recorded, self._owner = any(word.startswith("--record=") for word in words), os.getpid()
        self._context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
        self._agents = [
            AgentConnection(Connection(self._context, self.deployment.endpoint, {}), name, topics) for name in names
        ]
        self._poller = zmq.Poller()
        self._poller.register(self.deployment.output, zmq.POLLIN)
        for agent in self._agents:
            self._poller.register(agent.connection.socket, zmq.POLLIN)

    @property
    def views(self) -> list[View]:
        """The latest of each agent."""
        return [agent.view for agent in self._agents]

    @property
    def is_over(self) -> bool:
        return self._context.closed

    def perceive(self) -> None:
        """Waits until every agent has its next percepts, or the run is over."""
        while not self.is_over and not all(agent.held for agent in self._agents):
            ready = dict(self._poller.poll())
            for agent in self._agents:
                if agent.connection.socket in ready:
                    agent.serve()
            if self.deployment.output in ready or any(agent.has_ended for agent in self._agents):
                self._finish()

    def act(self, outboxes: Sequence[list[Frame]]) -> None:
        for agent, outbox in zip(self._agents, outboxes, strict=True):
            agent.act(outbox)

    def run_out(self) -> None:
        """The agents do nothing more until the run ends."""
        for agent in self._agents:
            agent.holds = False
            agent.act([])
        self.perceive()

    def abandon(self) -> None:
        """Stops the run. A recorded one must get no further answer, and waits a second for one."""
        if self.is_over or os.getpid() != self._owner:  # a forked child leaves its parent's run alone
            return
        self.deployment.interrupt()
        with contextlib.suppress(MusterError):
            if self._is_recorded:
                self._finish()
            else:
                self.run_out()

    def _finish(self) -> None:
        self._context.destroy()
        self.summary = self.deployment.finish()
