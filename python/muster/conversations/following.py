"""The `turn` of an async function, which follows the agent from turn to turn."""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from muster import _native
from muster.concepts import Content, subject_of
from muster.config import Config
from muster.conversations.calls import Call
from muster.conversations.pending import Pending, Several, Wish
from muster.core import MailReceipt, OutsideCall, Providers
from muster.errors import MusterError
from muster.exchange import Exchange, Outcome, Question, read_outcome, write_about
from muster.message import (
    ENVIRONMENT,
    Message,
    Performative,
    check_performative,
    is_asking,
    write_content,
)
from muster.turn import FOR_EVER, Turn

if TYPE_CHECKING:
    from muster.conversations.conversation import Conversation

_MAY_BE_ANSWERED = ("propose", "accept-proposal")


def _done_by_the_turn(name: str) -> Any:
    """For a method that works on the agent's timers or subscribers, which are no part of a history."""

    def method(self: "FollowingTurn", *arguments: Any, **keywords: Any) -> None:
        given = [*arguments, *keywords.values()]
        effect = [getattr(each, "__name__", each) if callable(each) else each for each in given]
        self._now.act([name, *map(write_about, effect)], lambda turn: getattr(turn, name)(*arguments, **keywords))

    return method


class FollowingTurn(Turn[Any]):
    __slots__ = ("_conversation",)

    def __init__(self, conversation: "Conversation") -> None:
        self._conversation = conversation

    @property
    def _now(self) -> "Conversation":
        if self._conversation.is_running:
            return self._conversation
        if sys.exc_info()[0] is GeneratorExit:  # this copy of the function is being thrown away
            raise GeneratorExit
        raise RuntimeError(
            "the turn of an async function is used outside it; use the turn that the running one was given"
        )

    tick: Any = property(lambda self: self._now.tick)
    round: Any = property(lambda self: self._now.round)
    random: Any = property(lambda self: self._now and _native.WORLD_RANDOM)
    cache: Any = property(lambda self: self._now.views.cache)
    _name: Any = property(lambda self: self._now.host.name)
    _welcome: Any = property(lambda self: self._now.host.welcome)
    _runtime: Any = property(lambda self: self._now.host.runtime)

    @property
    def config(self) -> Config:
        return self._now.views.config

    @property
    def memory(self) -> Any:
        return self._now.views.memory.root

    @memory.setter
    def memory(self, memory: Any) -> None:
        self._now.views.memory.root = memory

    wake_at, publish = _done_by_the_turn("wake_at"), _done_by_the_turn("publish")
    after, every, cancel_timer = map(_done_by_the_turn, ("after", "every", "cancel_timer"))

    def log(self, *values: object) -> None:
        if not self._now.is_past:
            super().log(*values)

    def start(self, function: Callable[..., Any], *arguments: object) -> None:
        self._hand_over(*arguments)
        effect = ["start", self._name_of(function), *(write_about(each, "an argument") for each in arguments)]
        self._now.act(effect, lambda turn: turn.start(function, *arguments))

    def _hand_over(self, *values: object) -> None:
        """Whoever is given a message answers it."""
        for each in values:
            if isinstance(each, Message):
                self._now.debts.pop(each.id, None)

    def _tell_environment(self, performative: Performative, content: Content) -> None:
        self._now.act(
            [performative, write_content(content)], lambda turn: turn._tell_environment(performative, content)
        )

    def send(
        self,
        performative: Performative,
        receiver: str,
        content: Content,
        *,
        conversation: str | None = None,
        in_reply_to: int | None = None,
        protocol: str | None = None,
        reply_by: int | None = None,
    ) -> None:
        now = self._now
        check_performative(performative)
        within = now.id if conversation is None else conversation
        headers: Any = {"conversation": within, "in_reply_to": in_reply_to, "protocol": protocol, "reply_by": reply_by}
        may_be_answered = is_asking(performative) or performative in _MAY_BE_ANSWERED

        def post(turn: Turn[Any]) -> None:
            turn.send(performative, receiver, content, **headers)
            if may_be_answered and turn._agenda.exchanges_in(within):  # whose replies must be told from this one's
                turn.send("query-ref", ENVIRONMENT, MailReceipt(tag="#"), conversation=within)

        now.act([performative, write_about([receiver, headers], "a header"), write_content(content)], post)
        now.has_spoken = True
        if performative != "agree":
            now.debts.pop(in_reply_to or 0, None)

    def reply(self, message: Message[Any], performative: Performative, content: Content) -> None:
        headers: Any = {"conversation": message.conversation, "in_reply_to": message.id, "protocol": message.protocol}
        self.send(performative, message.sender, content, **headers)
        if performative == "agree" and message.asks and message.performative != "subscribe":
            self._now.debts[message.id] = message, "failure"

    def _ask(self, question: Question, exchange: Exchange) -> Pending[Outcome]:
        now = self._now
        question = question._replace(conversation=question.conversation or now.id)
        effect = [question.performative, question.receivers, question.conversation, question.protocol, dict(exchange)]
        now.debts.pop(question.in_reply_to or 0, None)
        if "then" in exchange:  # a callback's, which has a conversation of its own
            own = question if question.in_reply_to else question._replace(conversation=None)
            now.act(effect, lambda turn: turn._ask(own, exchange))
            return super()._nothing_to_await()
        is_ambiguous = now.has_spoken or now.is_answer or question.conversation != now.id
        now.has_spoken = True
        now.has_called_for_proposals |= question.performative == "cfp"
        first = exchange.copy()

        def read(result: Exchange) -> Outcome:
            outcome = read_outcome(first | result, now.host.runtime.mail.concepts)
            now.debts |= {each.id: (each, "reject-proposal") for each in outcome.proposals}
            return outcome

        pending = now.expect("a request", read)
        key = now.key_of(pending)
        now.act(effect, lambda turn: turn._post(key, question, exchange, is_ambiguous))
        if question.is_optional:
            now.unless_awaited(pending, lambda: now.act(key, lambda turn: turn._agenda.add_exchange(key, exchange)))
        else:
            now.act(key, lambda turn: turn._agenda.add_exchange(key, exchange))
        return pending

    def _nothing_to_await(self, outcome: Outcome | None = None) -> Pending[Any]:
        if not outcome:
            return super()._nothing_to_await()
        pending = Pending(self._now, "turn.award", lambda _: outcome)
        pending.finish(None, 0)
        return pending

    def find_service(self, service: str) -> Pending[list[str]]:
        content = Providers(service=service)
        asking = self._ask(
            Question("query-ref", [ENVIRONMENT], content, is_optional=True),
            {"due": self.tick + FOR_EVER, "asked": write_content(content), "ends": "result"},
        )

        def list_agents(outcome: Outcome) -> list[str]:
            answer = outcome.replies[0].content
            if not isinstance(answer, Providers):
                raise MusterError(f"find_service({service!r}) was refused: {answer.text}")
            return answer.agents

        return asking.then(list_agents)

    def _set_timer(self, pending: Pending[Any], ticks: int) -> None:
        due, key = self._later(ticks), self._now.key_of(pending)
        self._now.act(due, lambda turn: turn._agenda.timers.update({key: {"due": due}}))

    def sleep(self, ticks: int) -> Pending[None]:
        self._later(ticks)
        pending = self._now.expect("turn.sleep", lambda _: None)
        self._set_timer(pending, ticks)
        return pending

    def receive(
        self,
        performative: Performative | None = None,
        subject: type[Any] | str | None = None,
        *,
        sender: str | None = None,
        where: Callable[[Message[Any]], object] | None = None,
        timeout: int | None = None,
        anywhere: bool = False,
    ) -> Pending[Any]:
        if performative is not None:
            check_performative(performative)
        wanted = subject and self.concepts[subject_of(subject)].SUBJECT
        if timeout is not None:
            self._later(timeout)

        def is_like(message: Message[Any]) -> bool:
            found = message.performative, message.subject, message.sender
            return all(each in (None, other) for each, other in zip((performative, wanted, sender), found, strict=True))

        pending: Pending[Any] = self._now.expect("turn.receive", lambda message: message)
        self._now.act([performative, wanted, sender, bool(anywhere)], lambda _: None)
        self._now.wish(pending, Wish(is_like, where, bool(anywhere)))
        if timeout is not None and pending.state == "open":
            self._set_timer(pending, timeout)
        return pending

    def _call(self, call: Call, waits: bool) -> Pending[Any]:
        now = self._now
        pending = now.expect("turn.call", call.read)
        now.calls[pending.number] = call
        content = OutsideCall(key=now.key_of(pending), function=call.name, waits=waits)
        now.has_spoken = True
        now.act([call.describe(), waits], lambda turn: turn.send("request", ENVIRONMENT, content, conversation=now.id))
        return pending

    def _several(self, awaitables: tuple[object, ...], wants_all: bool) -> Several[Any]:
        return Several(self._now, awaitables, wants_all)
