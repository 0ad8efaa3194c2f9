"""All that an agent can know and do in one turn."""

import functools
import numbers
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Literal, TypeVar

from muster.agenda import Agenda, Exchange, Outcome, Timer
from muster.concepts import Concept, subject_of
from muster.config import Config, Welcome, is_group
from muster.core import Providers, Reason, Report, Service, Subscription
from muster.message import ENVIRONMENT, Frame, Message, Performative, check_performative, write_content, write_message
from muster.plain import to_plain, to_stored
from muster.rng import Random
from muster.scalars import native, whole_number

M = TypeVar("M")

Callback = Callable[..., None]

_NAME = re.compile("[A-Za-z0-9_][A-Za-z0-9_-]{0,63}")
_FOR_EVER = 2**53  # beyond any run, and far enough from the end of 64 bits to be added to a tick


class Turn(Generic[M]):
    """One turn of an agent whose memory is an `M`. Its messages leave, in order, when it ends."""

    def __init__(
        self,
        frame: Frame,
        *,
        key: int,
        name: str,
        welcome: Welcome,
        cache: Any,
        memory: M,
        agenda: Agenda,
        callbacks: Mapping[str, Callback],
        topics: Sequence[str],
    ) -> None:
        self.tick: int = frame["tick"]
        self.round: int = frame["round"]
        self.concepts = welcome.concepts
        self.cache = cache
        """What the agent's `configure` function returned."""
        self.memory = memory
        """Kept when the turn ends. Nothing else is."""
        self.random = self._random = Random(key)
        self.outbox: list[Frame] = []
        self._name = name
        self._welcome = welcome
        self._agenda = agenda
        self._callbacks = callbacks
        self._topics = topics
        self._opened = 0

    @functools.cached_property
    def config(self) -> Config:
        return self._welcome.config_of(self._name)

    def send(
        self,
        performative: Performative,
        receiver: str,
        content: Concept,
        *,
        conversation: str | None = None,
        in_reply_to: int | None = None,
    ) -> None:
        """`receiver` is an agent, `environment`, `user`, or a group: `all`, `team:NAME` or `role:NAME`."""
        check_performative(performative)
        envelope = {
            "performative": performative,
            "receiver": receiver,
            "conversation": conversation,
            "in_reply_to": in_reply_to,
        }
        given = {key: _write_envelope(value, key) for key, value in envelope.items() if value is not None}
        self.outbox.append(given | write_content(content))
        if conversation in self._agenda.exchanges:
            self._agenda.exchanges[conversation].is_followed_up = True

    def reply(self, message: Message[Any], performative: Performative, content: Concept) -> None:
        self.send(performative, message.sender, content, conversation=message.conversation, in_reply_to=message.id)

    def refuse(self, message: Message[Any], reason: str) -> None:
        self.reply(message, "refuse", Reason(text=reason))

    def subscribe(self, topic: str | type[Concept], every: int = 1) -> None:
        """From the next tick on, `topic` arrives as an inform every `every` ticks."""
        self.subscribe_to(ENVIRONMENT, topic, every)

    def unsubscribe(self, topic: str | type[Concept]) -> None:
        self.unsubscribe_from(ENVIRONMENT, topic)

    def subscribe_to(self, publisher: str, topic: str | type[Concept], every: int = 1) -> None:
        """Asks another agent for what it publishes on a topic, at most once in `every` ticks."""
        self.send("subscribe", publisher, Subscription(topic=subject_of(topic), every=every))

    def unsubscribe_from(self, publisher: str, topic: str | type[Concept]) -> None:
        self.send("cancel", publisher, Subscription(topic=subject_of(topic)))

    def publish(self, content: Concept) -> None:
        """Informs those who have subscribed to the content's concept."""
        topic = write_content(content)["subject"]
        if topic not in self._topics:
            raise ValueError(f'to publish it, first declare agent.topics("{topic}") at the top level')
        for name, subscriber in self._agenda.subscribers.get(topic, {}).items():
            if subscriber.next <= self.tick:
                subscriber.next = self.tick + subscriber.every if subscriber.every > 1 else self.tick
                self.send("inform", name, content, conversation=subscriber.conversation)

    def report(self, name: str, value: float, mode: Literal["set", "add"] = "set") -> None:
        """Sets or adds to a number among the run's metrics. True counts as 1, and False as 0."""
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            raise ValueError(
                f"a report's name has 1 to 64 of A-Z, a-z, 0-9, _ and -, and does not start with -; {name!r} is none"
            )
        number: Any = value if type(value) in (int, float) else native(value)
        is_number = isinstance(number, int | float | numbers.Real)
        if not is_number or not abs(number) <= sys.float_info.max:
            raise ValueError(f'the report "{name}" takes a finite number or a boolean, not {value!r}')
        if mode not in ("set", "add"):
            raise ValueError(f'a report\'s mode is "set" or "add", not {mode!r}')
        self.send("inform", ENVIRONMENT, Report(name=name, value=float(number), mode=mode))

    def offer_service(self, service: str) -> None:
        """Enters the agent in the environment's directory."""
        self.send("request", ENVIRONMENT, Service(name=service))

    def withdraw_service(self, service: str) -> None:
        self.send("cancel", ENVIRONMENT, Service(name=service))

    def find_service(self, service: str) -> None:
        """The answer is an `inform providers`."""
        self.send("query-ref", ENVIRONMENT, Providers(service=service))

    def log(self, *values: object) -> None:
        """Writes a line for `muster logs`. A turn that is run again logs again."""
        print(f"tick {self.tick}:", *values, file=sys.stderr)

    def wake_at(self, tick: int | None) -> None:
        """Asks for a turn at `tick`, in place of any earlier request. A past tick means the next, and None cancels."""
        self._agenda.wake = None if tick is None else self._later(max(_ticks(tick) - self.tick, 1))

    def after(self, ticks: int, callback: "Callable[[Turn[M]], None]") -> None:
        """Calls `callback` once, so many ticks from now. A callback has one timer, which this replaces."""
        self._agenda.timers[self._name_of(callback)] = Timer(self._later(ticks))

    def every(self, ticks: int, callback: "Callable[[Turn[M]], None]") -> None:
        """Like `after`, but repeats."""
        due = self._later(ticks)
        self._agenda.timers[self._name_of(callback)] = Timer(due, due - self.tick)

    def cancel_timer(self, callback: "Callable[[Turn[M]], None]") -> None:
        self._agenda.timers.pop(self._name_of(callback), None)

    def request(
        self,
        to: str | Sequence[str],
        content: Concept,
        then: "Callable[[Turn[M], Outcome], None]",
        *,
        timeout: int,
        performative: Performative = "request",
        about: object = None,
    ) -> None:
        """Asks an agent, a list of agents or a group, and calls `then` when each has replied, or after `timeout` ticks.

        `about` comes back in the outcome. It is a message, a content, or data of the kinds that a memory can hold.
        """
        receivers = [to] if isinstance(to, str) else list(dict.fromkeys(to))
        exchange = Exchange(self._name_of(then), self._later(timeout), write_content(content), self._members(receivers))
        exchange.receivers = receivers if exchange.awaited is None else []
        if isinstance(about, Message):
            exchange.about_message = write_message(about)
        elif isinstance(about, Concept):
            exchange.about_content = write_content(about)
        else:
            exchange.about_data = to_stored(Any, about, "about")
        conversation = self._new_conversation()
        for receiver in receivers:
            self.send(performative, receiver, content, conversation=conversation)
        self._agenda.exchanges[conversation] = exchange

    def call_for_proposals(
        self,
        to: str | Sequence[str],
        content: Concept,
        then: "Callable[[Turn[M], Outcome], None]",
        *,
        timeout: int,
        about: object = None,
    ) -> None:
        """Opens a contract net. It is a `request` with a cfp, whose `then` ends it with `award`."""
        self.request(to, content, then, timeout=timeout, performative="cfp", about=about)

    def award(self, outcome: Outcome, winner: Message[Any] | None, content: Concept | None = None) -> None:
        """Accepts the `winner`'s proposal, with `content` or else that of the call, and rejects every other."""
        if winner is not None:
            self.reply(winner, "accept-proposal", outcome.asked if content is None else content)
        for proposal in outcome.proposals:
            if proposal != winner:
                self.reply(proposal, "reject-proposal", Reason(text="it goes to another"))

    def _later(self, ticks: int) -> int:
        return self.tick + min(_ticks(ticks, least=1), _FOR_EVER)

    def _name_of(self, callback: Callback) -> str:
        name = getattr(callback, "__name__", None)
        if name is None or (name == "<lambda>" and self._callbacks.get(name) != callback):
            raise ValueError("a callback is remembered by its name; write a def at the top level, with @agent.callback")
        if self._callbacks.get(name) != callback:
            raise ValueError(
                f"{name} needs the decorator @agent.callback, above any other and at the top level of the program, "
                "so that a new process can find it"
            )
        return str(name)

    def _members(self, receivers: list[str]) -> list[str] | None:
        """Who will get a message, or None if that is not known."""
        if self._welcome.team and receivers == [f"team:{self._welcome.team}"]:
            return [teammate.name for teammate in self._welcome.teammates_of(self._name)]
        return None if any(map(is_group, receivers)) else list(receivers)

    def _new_conversation(self) -> str:
        self._opened += 1
        return f"{self._name}/{self.tick}.{self.round}.{self._opened}"


def _ticks(ticks: object, least: int | None = None) -> int:
    return whole_number(ticks, "a time is a whole number of ticks", least, "; turn.config.ticks(seconds) gives one")


def _write_envelope(value: object, key: str) -> Any:
    return value if type(value) in (str, int) else to_plain(value, key)


def _refuse_use(self: object, name: str, *_: object) -> Any:
    if name.startswith("__"):
        return object.__getattribute__(self, name)
    raise RuntimeError(f'"{name}" is used after its turn has ended; use the turn that the running function was given')


class _EndedTurn(Turn[Any]):
    __getattribute__ = __setattr__ = _refuse_use


class _EndedRandom(Random):
    __getattribute__ = _refuse_use


def end_turn(turn: Turn[Any]) -> None:
    """Any further use raises. The classes change, so that a turn that is under way pays for no check."""
    turn._random.__class__ = _EndedRandom
    turn.__class__ = _EndedTurn
