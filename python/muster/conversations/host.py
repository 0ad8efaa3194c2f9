"""An agent's conversations during one turn: it begins them, gives them what they wait for, and ends them."""

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from muster import _native, global_random
from muster.agenda import Agenda
from muster.config import Welcome
from muster.conversations import mistakes
from muster.conversations.calls import Call
from muster.conversations.conversation import Conversation
from muster.core import CallFailure, CallResult, Reason
from muster.errors import MusterError
from muster.exchange import Exchange, Outcome, write_about
from muster.message import Message, Performative, read_message, write_content, write_message

if TYPE_CHECKING:
    from muster.runtime import Runtime
    from muster.turn import Turn

Live = dict[str, Conversation]
"""An agent's suspended functions, by key. They only save the time of going through the histories again."""

_PARTING_WORDS = {"failure": "the conversation ended without a result", "reject-proposal": "the auction is over"}


class Host:
    def __init__(self, runtime: "Runtime", name: str, welcome: Welcome, agenda: Agenda, live: Live, turn: Any) -> None:
        """`turn` is None outside a turn, where conversations can only be made again."""
        self.runtime, self.name, self.welcome, self.agenda, self._live = runtime, name, welcome, agenda, live
        self.turn: Turn[Any] = turn
        self.generators: global_random.Lasting = turn._generators if turn else []
        self._caches: dict[Welcome, tuple[object, global_random.Lasting]] = {}
        if turn:
            self._caches[welcome] = turn.cache, self.generators

    def configure(self, welcome: Welcome) -> tuple[object, global_random.Lasting]:
        if welcome not in self._caches:
            build = functools.partial(self.runtime.build_cache, welcome, self.name)
            self._caches[welcome] = global_random.within(self.agenda.seed, build)
        return self._caches[welcome]

    def revive(self) -> None:
        """This comes first in a turn, so that nothing later can tell whether it was needed."""
        live, stored = self._live, self.agenda.conversations
        for key in live.keys() - stored.keys():
            del live[key]
        stale = [key for key, each in stored.items() if key not in live or not live[key].is_at(each)]
        functions = self.runtime.role.list_async() if stale else {}
        for key in stale:
            live.pop(key, None)
            entry = stored[key]
            if not (function := functions.get(entry["function"])):
                raise mistakes.gone(entry["function"], entry["id"], self.name)
            conversation = Conversation(key, entry["id"], entry["function"], function)
            conversation.go_through(self, entry)
            live[key] = conversation
        if stale and self.turn:
            global_random.begin_call()
            global_random.reseed(self.generators)

    @functools.cached_property
    def _by_id(self) -> dict[str, list[str]]:
        """The keys of the conversations. Some may have ended."""
        index: dict[str, list[str]] = {}
        for key, each in self.agenda.conversations.items():
            index.setdefault(each["id"], []).append(key)
        return index

    @functools.cached_property
    def _listeners(self) -> dict[str, None]:
        return {key: None for key, each in self.agenda.conversations.items() if each["listens"]}

    def begin(
        self, name: str, function: Callable[..., Any], arguments: list[Exchange], first: Message[Any] | None
    ) -> None:
        """`first` is the message for which it is the handler."""
        own = self.turn._new_conversation()
        key = own.partition("/")[2]
        conversation = Conversation(key, (first and first.conversation) or own, name, function)
        self._by_id.setdefault(conversation.id, []).append(key)
        seed = _native.turn_key(_native.call_key() >> 1, key, 0, 0) >> 11
        self._advance(conversation, ["begin", seed, arguments, *([True] if first else [])])

    def _advance(self, conversation: Conversation, event: Any) -> bool:
        key, listeners = conversation.key, self._listeners
        self._live.pop(key, None)  # which is of no use after an exception
        is_taken = conversation.advance(self, event)
        if conversation.is_over:
            self.agenda.conversations.pop(key, None)
            listeners.pop(key, None)
            self._end(conversation)
        else:
            self._live[key] = conversation
            self.agenda.conversations[key] = stored = conversation.suspend()
            listeners.setdefault(key) if stored["listens"] else listeners.pop(key, None)
        return is_taken

    def _end(self, conversation: Conversation) -> None:
        conversation.check_all_awaited()
        for pending in conversation.open.values():
            self.forget(conversation.key_of(pending))
        for message, performative in conversation.debts.values():
            self._dismiss(message, performative)
        unread = (message for message in conversation.mail if not message.is_error)  # which has been logged
        self.agenda.later += (functools.partial(self.runtime.route, self.turn, message) for message in unread)

    def _dismiss(self, message: Message[Any], performative: Performative) -> None:
        self.turn.reply(message, performative, Reason(text=_PARTING_WORDS[performative]))

    def forget(self, key: str) -> None:
        """Nothing waits for it any more."""
        self.agenda.timers.pop(key, None)
        for frame in self.agenda.exchanges.pop(key, {}).get("replies", ()):
            if frame["performative"] == "propose":
                self._dismiss(read_message(frame, self.runtime.mail.concepts), "reject-proposal")

    def _find(self, wait: str) -> tuple[Conversation | None, int]:
        key, _, number = wait.partition("#")
        conversation = self._live.get(key)
        is_open = conversation and number.isdecimal() and int(number) in conversation.open
        return (conversation, int(number)) if is_open else (None, 0)

    def resume(self, wait: str, result: object = None) -> bool:
        conversation, number = self._find(wait)
        return bool(conversation and self._advance(conversation, number if result is None else [number, result]))

    def conclude(self, wait: str, exchange: Exchange) -> None:
        self.resume(wait, {part: each for part, each in exchange.items() if part in ("replies", "awaited", "agreed")})

    def take_outcome(self, message: Message[CallResult | CallFailure]) -> bool:
        return self.resume(message.content.key, write_content(message.content)["content"])

    def find_call(self, wait: str) -> Call:
        conversation, number = self._find(wait)
        if not conversation or number not in conversation.calls:
            raise MusterError("nothing awaits this call any more")
        return conversation.calls[number]

    def offer(self, message: Message[Any], handler: Callable[..., Any] | None) -> bool:
        """Gives a message to a `receive`, or keeps it for one. False if it is the handlers' business."""
        owners = [self._live[key] for key in self._by_id.get(message.conversation or "", ()) if key in self._live]
        is_new_job = handler and message.asks and message.performative != "cfp"
        keeper = next((each for each in owners if handler in (None, each.function) and not is_new_job), None)
        is_late = message.performative == "propose" and any(each.has_called_for_proposals for each in owners)
        keeper = None if is_late or (not handler and message.subject == "ping" and message.asks) else keeper
        others = [self._live[key] for key in self._listeners if self._live[key] not in owners]
        for each in [*owners, *others]:
            numbers = each.wishes_for(message, bool(owners))
            if numbers and self._advance(each, ["mail", write_message(message), numbers, False]):
                return True
        if is_late and not handler:
            self._dismiss(message, "reject-proposal")
            return True
        if keeper and message.is_error:
            self.runtime.log_error(self.turn, message)
        return bool(keeper and self._advance(keeper, ["mail", write_message(message), [], True]))


def write_arguments(arguments: tuple[object, ...]) -> list[Exchange]:
    return [each.stored if isinstance(each, Outcome) else write_about(each, "an argument") for each in arguments]
