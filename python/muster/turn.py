"""All that an agent can know and do in one turn."""

import numbers
import re
import sys
from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Any, Generic, Literal, ParamSpec, TypeVar, overload

from muster import _native
from muster.concepts import Concepts, Content, subject_of
from muster.config import is_group
from muster.conversations.calls import Call
from muster.conversations.pending import Pending, Several
from muster.core import MailReceipt, Providers, Reason, Report, Service, Subscription
from muster.exchange import CONTRACT_NET, QUERY, REQUEST, Exchange, Outcome, Question, write_about
from muster.message import ENVIRONMENT, Message, Performative, check_performative, write_content
from muster.scalars import native, whole_number

M = TypeVar("M")
C = TypeVar("C", bound=Content)
T = TypeVar("T")
P = ParamSpec("P")

Callback = Callable[..., Awaitable[None] | None]

_PROTOCOLS = {"request": REQUEST, "query-ref": QUERY, "query-if": QUERY, "request-when": "fipa-request-when"}
_NAME = re.compile("[A-Za-z0-9_][A-Za-z0-9_-]{0,63}")
FOR_EVER = 2**53  # beyond any run, and far enough from the end of 64 bits to be added to a tick


def _needs_async(method: str) -> TypeError:
    return TypeError(f"turn.{method} is awaited, so this function must be an async def")


class Turn(_native.Turn, Generic[M]):
    """One turn of an agent whose memory is an `M`. Its messages leave, in order, when it ends.

    In an async function it follows the agent across each await.
    """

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
        self._tell_environment("subscribe", Subscription(topic=subject_of(topic), every=every))

    def unsubscribe(self, topic: str | type[Content]) -> None:
        self._tell_environment("cancel", Subscription(topic=subject_of(topic)))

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
            if subscriber["next"] <= self.tick:
                subscriber["next"] = self.tick + subscriber["every"] if subscriber["every"] > 1 else self.tick
                self.send("inform", name, content, conversation=subscriber.get("conversation"))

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
        self._tell_environment("inform", Report(name=name, value=float(number), mode=mode))

    def offer_service(self, service: str) -> None:
        """Enters the agent in the environment's directory."""
        self._tell_environment("request", Service(name=service))

    def withdraw_service(self, service: str) -> None:
        self._tell_environment("cancel", Service(name=service))

    def find_service(self, service: str) -> Pending[list[str]]:
        """Awaiting it gives the names. Otherwise the answer is an `inform providers`, for a handler."""
        self._tell_environment("query-ref", Providers(service=service))
        return self._nothing_to_await()

    def log(self, *values: object) -> None:
        """Writes a line for `muster logs`. A turn that is run again logs again."""
        print(f"{self._runtime.log_prefix(self._name)}tick {self.tick}:", *values, file=sys.stderr)

    def after(self, ticks: int, callback: "Step[M]") -> None:
        """Calls `callback` once, so many ticks from now. A callback has one timer, which this replaces."""
        self._agenda.timers[self._name_of(callback)] = {"due": self._later(ticks)}

    def every(self, ticks: int, callback: "Step[M]") -> None:
        """Like `after`, but repeats."""
        due = self._later(ticks)
        self._agenda.timers[self._name_of(callback)] = {"due": due, "every": due - self.tick}

    def cancel_timer(self, callback: "Step[M]") -> None:
        self._agenda.timers.pop(self._name_of(callback), None)

    def request(
        self,
        to: str | Sequence[str],
        content: Content,
        then: "Then[M] | None" = None,
        *,
        timeout: int,
        performative: Performative = "request",
        about: object = None,
        protocol: str | None = "",
    ) -> Pending[Outcome]:
        """Asks an agent, a list of agents or a group. It ends when each has replied, or after `timeout` ticks.

        Await the outcome, or name a callback as `then`. Under a `protocol`, an `agree` is followed by the reply. That
        is FIPA's by default when it is awaited, and none with a callback. `about` comes back in the outcome. It is a
        message, a content, or data of the kinds that a memory can hold.
        """
        check_performative(performative)
        protocol = (None if then else _PROTOCOLS.get(performative)) if protocol == "" else protocol
        exchange = self._new_exchange(content, then, timeout, about)
        if performative == "cfp" and not then:
            exchange["ends"] = "bid"
        elif performative != "cfp" and protocol:
            exchange["ends"] = "result"
        receivers = [to] if isinstance(to, str) else list(dict.fromkeys(to))
        if not all(isinstance(each, str) for each in receivers):
            raise TypeError(f"expected the name of an agent or of a group, or a list of names, not {to!r:.60}")
        return self._ask(Question(performative, receivers, content, protocol, exchange["due"]), exchange)

    def call_for_proposals(
        self,
        to: str | Sequence[str],
        content: Content,
        then: "Then[M] | None" = None,
        *,
        timeout: int,
        about: object = None,
        protocol: str = CONTRACT_NET,
    ) -> Pending[Outcome]:
        """Opens a contract net. It is a `request` with a cfp, which `award` then ends."""
        return self.request(to, content, then, timeout=timeout, performative="cfp", about=about, protocol=protocol)

    def award(
        self,
        outcome: Outcome,
        winner: Message[Any] | None,
        content: Content | None = None,
        *,
        then: "Then[M] | None" = None,
        timeout: int | None = None,
        rejection: str = "it goes to another",
    ) -> Pending[Outcome]:
        """Accepts the `winner`'s proposal, with `content` or else that of the call. The others are told `rejection`.

        To hear the winner's inform or failure, await this or give `then`. The `timeout` is by default the call's.
        """
        result = self._nothing_to_await(Outcome(outcome.asked, [], [], None))
        if winner is not None:
            content = outcome.asked if content is None else content
            ticks = outcome.stored.get("timeout", 1) if timeout is None else timeout
            exchange = self._new_exchange(content, then, ticks, None)
            exchange["ends"] = "result"
            question = self._answer(winner, "accept-proposal", content, exchange["due"] if then or timeout else None)
            result = self._ask(question._replace(is_optional=not then), exchange)
        for proposal in outcome.proposals:
            if proposal != winner:
                self.reply(proposal, "reject-proposal", Reason(text=rejection))
        return result

    def propose(self, cfp: Message[Any], content: Content, *, timeout: int) -> Pending[Message[Any] | None]:
        """Bids. Awaiting it gives the accept-proposal or the reject-proposal, or None after `timeout` ticks."""
        exchange = self._new_exchange(content, None, timeout, None)
        exchange["ends"] = "verdict"
        return self._ask(self._answer(cfp, "propose", content, None), exchange).then(lambda outcome: outcome.reply)

    def start(self, function: "Callable[..., Awaitable[None]]", *arguments: object) -> None:
        """Begins an async @agent.callback as a conversation of its own, once the running function has paused.

        The arguments are messages, contents, or data of the kinds that a memory can hold.
        """
        self._runtime.start_later(self, self._name_of(function), arguments)

    def sleep(self, ticks: int) -> Pending[None]:
        raise _needs_async("sleep")

    @overload
    def receive(
        self,
        performative: Performative | None = None,
        subject: type[C] | str | None = None,
        *,
        sender: str | None = None,
        where: Callable[[Message[C]], object] | None = None,
        anywhere: bool = False,
    ) -> Pending[Message[C]]: ...

    @overload
    def receive(
        self,
        performative: Performative | None = None,
        subject: type[C] | str | None = None,
        *,
        sender: str | None = None,
        where: Callable[[Message[C]], object] | None = None,
        timeout: int | None,
        anywhere: bool = False,
    ) -> Pending[Message[C] | None]: ...

    def receive(self, *_: Any, **__: Any) -> Pending[Any]:
        """The next message that matches, or None after `timeout` ticks."""
        raise _needs_async("receive")

    def call(self, function: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> Pending[T]:
        """Runs slow or random code once, on another thread, and journals its outcome. The world waits for it."""
        return self._call(Call(function, arguments, keywords), True)

    def call_in_background(self, function: Callable[P, T], /, *arguments: P.args, **keywords: P.kwargs) -> Pending[T]:
        """Like `call`, but the world goes on. The tick at which the result arrives is journaled too."""
        return self._call(Call(function, arguments, keywords), False)

    def gather(self, *awaitables: Awaitable[T]) -> Several[list[T]]:
        """Awaits several things at once, and gives their results in the same order."""
        return self._several(awaitables, True)

    def first(self, *awaitables: Awaitable[Any]) -> Several[tuple[int, Any]]:
        """Gives the place and the result of the one that finishes first. The others are cancelled."""
        return self._several(awaitables, False)

    def _call(self, call: Call, waits: bool) -> Pending[Any]:
        raise _needs_async("call")

    def _several(self, awaitables: tuple[object, ...], wants_all: bool) -> Several[Any]:
        raise _needs_async("gather" if wants_all else "first")

    def _tell_environment(self, performative: Performative, content: Content) -> None:
        self.send(performative, ENVIRONMENT, content)

    def _nothing_to_await(self, outcome: Outcome | None = None) -> Pending[Any]:
        return Pending(None, "", lambda _: None)

    def _new_exchange(self, content: Content, then: Callback | None, timeout: int, about: object) -> Exchange:
        due = self._later(timeout)
        exchange: Exchange = {"due": due, "timeout": due - self.tick, "asked": write_content(content)}
        return exchange | ({"then": self._name_of(then)} if then else Exchange()) | write_about(about)

    @staticmethod
    def _answer(message: Message[Any], performative: Performative, content: Content, due: int | None) -> Question:
        return Question(
            performative, [message.sender], content, message.protocol, due, message.conversation, message.id
        )

    def _ask(self, question: Question, exchange: Exchange) -> Pending[Outcome]:
        if "then" not in exchange and not question.is_optional:
            raise TypeError("to await a reply, make this function an async def; otherwise name a callback as `then`")
        key = self._new_conversation() if "then" in exchange else ""
        self._post(key, question._replace(conversation=question.conversation or key or None), exchange, False)
        if key:
            self._agenda.add_exchange(key, exchange)
        return self._nothing_to_await()

    def _post(self, key: str, question: Question, exchange: Exchange, is_ambiguous: bool) -> None:
        """Sends a question. Receipts tell it a group's members, and its ids if other replies could be taken for its."""
        performative, receivers, content, protocol, reply_by, conversation, in_reply_to, _ = question
        if (members := self._members(receivers)) is None:
            exchange["receivers"] = receivers
        else:
            exchange["awaited"] = members
        if members is None or is_ambiguous:
            exchange["receipts"] = len(receivers)
        if conversation and conversation != key:
            exchange["conversation"] = conversation
        headers: Any = {"in_reply_to": in_reply_to, "protocol": protocol, "reply_by": reply_by}
        for receiver in receivers:
            self.send(performative, receiver, content, conversation=conversation, **headers)
            if "receipts" in exchange:
                self.send("query-ref", ENVIRONMENT, MailReceipt(tag=key), conversation=conversation)

    @staticmethod
    def _ticks(ticks: object, least: int | None = None) -> int:
        remedy = "; turn.config.ticks(seconds) gives one"
        return whole_number(ticks, "a time is a whole number of ticks", least, remedy)

    def _later(self, ticks: int) -> int:
        return self.tick + min(self._ticks(ticks, least=1), FOR_EVER)

    def _name_of(self, callback: Callback) -> str:
        name = getattr(callback, "__name__", None)
        is_known = self._runtime.role.has_callback(callback)
        if name is None or (name == "<lambda>" and not is_known):
            raise ValueError("a callback is remembered by its name; write a def at the top level, with @agent.callback")
        if not is_known:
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


Step = Callable[[Turn[M]], Awaitable[None] | None]
Then = Callable[[Turn[M], Outcome], Awaitable[None] | None]
