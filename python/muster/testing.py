"""Runs one agent on scripted turns, with no deployment."""

import copy
import dataclasses
import itertools
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, TypeVar

from muster import _native, command, global_random
from muster.agenda import MEMORY_KEY
from muster.agent import Agent
from muster.concepts import Concepts, Content, Description, by_subject
from muster.config import is_group, settings_subject
from muster.conversations.calls import lineage
from muster.core import CallFailure, CallResult, MailReceipt, OutsideCall
from muster.message import ENVIRONMENT, USER, Frame, Message, Performative, read_message, write_message
from muster.plain import to_plain, to_stored
from muster.runtime import Runtime
from muster.scalars import whole_number

M = TypeVar("M")

_NEVER = -1


class Rehearsal(Generic[M]):
    """Plays the broker for one agent. Its memory is serialised after every turn, as in a deployment.

    `scenario` is a file or a shipped name, from which the `muster` command reads the ontology, the world's settings and
    the tick rate; `settings` replaces some of those settings. Without a scenario, no command is needed, and the agent
    must use generated classes.
    """

    def __init__(
        self,
        agent: Agent[M],
        scenario: str | Path | None = None,
        *,
        name: str = "agent",
        role: str = "agent",
        team: str | None = None,
        teammates: Sequence[str] = (),
        settings: Mapping[str, object] | None = None,
        own_settings: object = None,
        seed: int = 1,
    ) -> None:
        self.tick = 0
        self.wake: int | None = None
        """The tick for which the agent has asked to be woken."""
        self._name, self._seed = str(name), whole_number(seed, "a seed is a whole number")
        self._round = self._last_id = 0
        self._is_first = True
        descriptions = command.ask("ontology", "--scenario", str(scenario)) if scenario else []
        self.concepts = agent.role.learn(descriptions) if scenario else Concepts(known=by_subject(agent.role.classes))
        self._runtime = Runtime(agent.role)
        self._stored: Frame = {}
        self._receipts: list[Message[Any]] = []
        own_kind = agent.role.own_settings
        frame = _shared_welcome(scenario, descriptions) | {
            "role": role,
            "team": team,
            "teammates": "".join(f"{teammate}\0{role}\0" for teammate in sorted(teammates)),
            "own_settings": _write_own_settings(own_kind, own_settings or {}),
        }
        frame["settings"] |= to_plain(dict(settings or {}), "settings")
        self._runtime.mail.learn(self.concepts)
        with global_random.borrowed():
            welcome = self._runtime.welcome(frame)
        self.config = welcome.config_of(self._name)
        self._agent = _native.Rehearsal(self._runtime, welcome, self._name)

    @property
    def memory(self) -> M:
        """A copy. To change the memory, assign to it."""
        stored = {key: item for key, item in copy.deepcopy(self._stored).items() if key != MEMORY_KEY}
        memory: M = self._runtime.read_memory(stored)
        return memory

    @memory.setter
    def memory(self, memory: M) -> None:
        agenda = {key: item for key, item in self._stored.items() if key == MEMORY_KEY}
        self._stored = self._runtime.write_memory(memory) | agenda

    def turn(self, *inbox: Message[Any]) -> list[Message[Any]]:
        """Gives the agent one turn in the present tick, and returns what it sends."""
        self.tick = whole_number(self.tick, "a tick is a whole number", 0)
        inbox, self._receipts = (*self._receipts, *inbox), []
        frames = [write_message(self._stamp(message, receiver=message.receiver or self._name)) for message in inbox]
        key = _native.turn_key(self._seed, self._name, self.tick, self._round)
        self._runtime.mail.learn(self.concepts)  # the test may have added a handler
        with global_random.borrowed():
            sent, self._stored, wake = self._agent.play(
                self.tick, self._round, key, self._is_first, frames, self._stored
            )
        outbox = [self._stamp(read_message(frame, self.concepts), sender=self._name) for frame in sent]
        if wake is not None:
            self.wake = None if wake == _NEVER else wake
        self._is_first = False
        self._round += 1
        return self._answer_receipts(outbox)

    def _answer_receipts(self, outbox: list[Message[Any]]) -> list[Message[Any]]:
        """Leaves the queries for them out. A group's members are not known here, so it gets none."""
        for before, query in itertools.pairwise(outbox):
            if isinstance(query.content, MailReceipt) and not is_group(before.receiver):
                receipt = MailReceipt(tag=query.content.tag, id=before.id, agents=[before.receiver])
                self._receipts.append(Message("inform", receipt, ENVIRONMENT, "", query.conversation, query.id))
        return [message for message in outbox if not isinstance(message.content, MailReceipt)]

    def answer(self, call: Message[OutsideCall], result: object) -> list[Message[Any]]:
        """A turn with the outcome of an outside call, which a rehearsal never runs. An exception makes it fail."""
        key = call.content.key
        if isinstance(result, Exception):
            return self.reply(call, "failure", CallFailure(key=key, type=lineage(type(result)), text=str(result)))
        return self.reply(call, "inform", CallResult(key=key, value=to_plain(result, "result")))

    def send(self, performative: Performative, content: Content, sender: str = USER) -> list[Message[Any]]:
        """A turn with one message."""
        return self.turn(Message(performative, content, sender))

    def reply(
        self, message: Message[Any], performative: Performative, content: Content, sender: str | None = None
    ) -> list[Message[Any]]:
        """A turn with an answer to a message that the agent sent. It is from the receiver, unless that was a group."""
        sender = sender or message.receiver
        return self.turn(
            Message(performative, content, sender, "", message.conversation, message.id, protocol=message.protocol)
        )

    def wait(self, ticks: int = 1) -> list[Message[Any]]:
        """Lets time pass, with a turn whenever the agent has asked for one. Returns all that it sends."""
        end = int(self.tick) + whole_number(ticks, "a time is a whole number of ticks", 0)
        outbox = self.turn() if self._is_first else []
        while self.tick < end:
            due = None if self.wake is None else max(self.wake, self.tick + 1)  # `tick` may have been set past it
            self.tick, self._round = end if due is None else min(due, end), 0
            outbox += self.turn() if self.tick == due else []
        return outbox

    def _stamp(self, message: Message[Any], **more: Any) -> Message[Any]:
        self._last_id += 1
        return dataclasses.replace(message, id=self._last_id, tick=self.tick, round=self._round, **more)


def _write_own_settings(kind: type[Any], given: object) -> Any:
    is_record = kind is not dict and isinstance(given, kind)
    return to_stored(kind, given, "own_settings") if is_record else to_plain(given, "own_settings")


def _shared_welcome(scenario: str | Path | None, descriptions: list[Description]) -> Frame:
    """The part of a welcome that is the same for every agent."""
    if not scenario:
        return {"world": "none", "tick_rate": 30.0, "settings": {}}
    checked = command.ask("check", str(scenario))
    by_name = {description["name"]: description for description in descriptions}
    subject = settings_subject(checked["world"], by_name)
    settings = _with_files({"type": subject}, checked["settings"], by_name)
    return {"world": checked["world"], "tick_rate": checked["tick_rate"], "settings": settings}


def _with_files(field: Description, value: Any, concepts: dict[str, Description]) -> Any:
    """`muster check` gives a file's path, where the broker also gives its content."""
    if field["type"] == "file":
        return {"path": value, "content": Path(value).read_bytes()}
    if field["type"] == "list":
        return [_with_files(field["of"], item, concepts) for item in value]
    if field["type"] == "map":
        return {key: _with_files(field["of"], item, concepts) for key, item in value.items()}
    if field["type"] in concepts:
        parts = {part["name"]: part for part in concepts[field["type"]]["fields"]}
        return {key: _with_files(parts[key], item, concepts) for key, item in value.items()}
    return value
