"""All that an agent can know and do in one turn."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Generic, Literal, TypeVar

from muster.agenda import Agenda, Exchange, Outcome, Timer
from muster.chance import Random
from muster.concepts import Concept, Concepts, subject_of
from muster.config import Config
from muster.core import Providers, Reason, Report, Service, Subscription
from muster.message import ENVIRONMENT, Frame, Message, Performative, check_performative, write_content, write_message
from muster.plain import to_plain

M = TypeVar("M")

Callback = Callable[..., None]


class Turn(Generic[M]):
    """One turn of an agent whose memory is an `M`. Its messages leave, in order, when it ends."""

    def __init__(
        self,
        frame: Frame,
        *,
        config: Config,
        concepts: Concepts,
        cache: Any,
        memory: M,
        agenda: Agenda,
        callbacks: Mapping[str, Callback],
        topics: Sequence[str],
    ) -> None:
        self.tick: int = frame["tick"]
        self.round: int = frame["round"]
        self.config = config
        self.concepts = concepts
        self.cache = cache
        """What the agent's `configure` function returned."""
        self.memory = memory
        """Kept when the turn ends. Nothing else is."""
        self.random = Random(frame.get("seed_high", 0) << 53 | frame["seed"])
        self.outbox: list[Frame] = []
        self._agenda = agenda
        self._callbacks = callbacks
        self._topics = topics
        self._opened = 0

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
        envelope = {"receiver": receiver, "conversation": conversation, "in_reply_to": in_reply_to}
        given = {key: value for key, value in envelope.items() if value is not None}
        self.outbox.append({"performative": performative, **given, **write_content(content)})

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
            raise ValueError(f'to publish it, first declare agent.topics("{topic}")')
        for name, subscriber in self._agenda.subscribers.get(topic, {}).items():
            if subscriber.next <= self.tick:
                subscriber.next = self.tick + subscriber.every if subscriber.every > 1 else self.tick
                self.send("inform", name, content, conversation=subscriber.conversation)

    def report(self, name: str, value: float, mode: Literal["set", "add"] = "set") -> None:
        """Sets or adds to a number among the run's metrics."""
        self.send("inform", ENVIRONMENT, Report(name=name, value=value, mode=mode))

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
        """Asks for a turn at `tick`, in place of any earlier wish. A past tick means the next, and None cancels."""
        self._agenda.wake = None if tick is None else self._later(max(tick - self.tick, 1))

    def after(self, ticks: int, callback: "Callable[[Turn[M]], None]") -> None:
        """Calls `callback` once, so many ticks from now. A callback has one timer, which this replaces."""
        self._agenda.timers[self._name_of(callback)] = Timer(self._later(ticks))

    def every(self, ticks: int, callback: "Callable[[Turn[M]], None]") -> None:
        """The same, again and again."""
        self._agenda.timers[self._name_of(callback)] = Timer(self._later(ticks), ticks)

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
        if isinstance(about, Message):
            exchange.about_message = write_message(about)
        elif isinstance(about, Concept):
            exchange.about_content = write_content(about)
        else:
            exchange.about_data = to_plain(about, "about")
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
        if not isinstance(ticks, int) or ticks < 1:
            raise ValueError(f"a time is a whole number of ticks from 1 up, not {ticks!r}; see config.ticks(seconds)")
        return self.tick + ticks

    def _name_of(self, callback: Callback) -> str:
        name = getattr(callback, "__name__", repr(callback))
        if self._callbacks.get(name) is not callback:
            raise ValueError(f"{name} needs the decorator @agent.callback, so that a new process can find it")
        return name

    def _members(self, receivers: list[str]) -> list[str] | None:
        """Who will get a message, or None if that is not known."""
        if self.config.team and receivers == [f"team:{self.config.team}"]:
            return [teammate.name for teammate in self.config.teammates]
        return None if any(":" in receiver or receiver == "all" for receiver in receivers) else list(receivers)

    def _new_conversation(self) -> str:
        self._opened += 1
        return f"{self.config.name}/{self.tick}.{self.round}.{self._opened}"
