"""All that an agent can know and do in one turn."""

import numbers
import re
import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, TypeVar

from muster import _native
from muster.agenda import Exchange, Outcome, Timer
from muster.concepts import Concepts, Content, is_content, subject_of
from muster.config import is_group
from muster.core import Providers, Reason, Report, Service, Subscription
from muster.message import ENVIRONMENT, Message, Performative, write_content, write_message
from muster.plain import to_stored
from muster.scalars import native, whole_number

M = TypeVar("M")

Callback = Callable[..., None]

_NAME = re.compile("[A-Za-z0-9_][A-Za-z0-9_-]{0,63}")
_FOR_EVER = 2**53  # beyond any run, and far enough from the end of 64 bits to be added to a tick


class Turn(_native.Turn, Generic[M]):
    """One turn of an agent whose memory is an `M`. Its messages leave, in order, when it ends."""

    if TYPE_CHECKING:
        memory: M

    __slots__ = ()

    @property
    def concepts(self) -> Concepts:
        return self._welcome.concepts

    def refuse(self, message: Message[Any], reason: str) -> None:
        self.reply(message, "refuse", Reason(text=reason))

    def subscribe(self, topic: str | type[Content], every: int = 1) -> None:
        """From the next tick on, `topic` arrives as an inform every `every` ticks."""
        self.subscribe_to(ENVIRONMENT, topic, every)

    def unsubscribe(self, topic: str | type[Content]) -> None:
        self.unsubscribe_from(ENVIRONMENT, topic)

    def subscribe_to(self, publisher: str, topic: str | type[Content], every: int = 1) -> None:
        """Asks another agent for what it publishes on a topic, at most once in `every` ticks."""
        self.send("subscribe", publisher, Subscription(topic=subject_of(topic), every=every))

    def unsubscribe_from(self, publisher: str, topic: str | type[Content]) -> None:
        self.send("cancel", publisher, Subscription(topic=subject_of(topic)))

    def publish(self, content: Content) -> None:
        """Informs those who have subscribed to the content's concept."""
        topic = write_content(content)["subject"]
        if topic not in self._runtime.role.topics:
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
        print(f"{self._runtime.log_prefix(self._name)}tick {self.tick}:", *values, file=sys.stderr)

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
        content: Content,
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
        elif is_content(about):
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
        content: Content,
        then: "Callable[[Turn[M], Outcome], None]",
        *,
        timeout: int,
        about: object = None,
    ) -> None:
        """Opens a contract net. It is a `request` with a cfp, whose `then` ends it with `award`."""
        self.request(to, content, then, timeout=timeout, performative="cfp", about=about)

    def award(self, outcome: Outcome, winner: Message[Any] | None, content: Content | None = None) -> None:
        """Accepts the `winner`'s proposal, with `content` or else that of the call, and rejects every other."""
        if winner is not None:
            self.reply(winner, "accept-proposal", outcome.asked if content is None else content)
        for proposal in outcome.proposals:
            if proposal != winner:
                self.reply(proposal, "reject-proposal", Reason(text="it goes to another"))

    @staticmethod
    def _ticks(ticks: object, least: int | None = None) -> int:
        remedy = "; turn.config.ticks(seconds) gives one"
        return whole_number(ticks, "a time is a whole number of ticks", least, remedy)

    def _later(self, ticks: int) -> int:
        return self.tick + min(self._ticks(ticks, least=1), _FOR_EVER)

    def _name_of(self, callback: Callback) -> str:
        name = getattr(callback, "__name__", None)
        if name is None or (name == "<lambda>" and self._runtime.role.callbacks.get(name) != callback):
            raise ValueError("a callback is remembered by its name; write a def at the top level, with @agent.callback")
        if self._runtime.role.callbacks.get(name) != callback:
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
