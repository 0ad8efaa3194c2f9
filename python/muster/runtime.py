"""Plays a role. The extension takes each turn, and asks this class for whatever is out of the usual."""

import functools
from collections.abc import Mapping
from typing import Any

from muster import _native, global_random
from muster.agenda import MEMORY_KEY, Agenda, Exchange, Outcome, Subscriber
from muster.annotated import Source
from muster.concepts import Description
from muster.config import Welcome
from muster.core import Reason, Subscription
from muster.errors import MusterError, hint
from muster.forms import form_for
from muster.mail import Mail
from muster.message import Frame, Message, read_content, read_message
from muster.plain import from_plain, to_plain, to_stored
from muster.role import Role, call, check_result
from muster.turn import Callback, Turn


class Runtime(_native.Runtime):
    """A subclass says what becomes of an exception."""

    def __init__(self, role: Role, classes: Mapping[str, type[Any]] = {}, types: Mapping[str, object] = {}) -> None:
        """A model gives the `classes` and the `types` of its concepts."""
        global_random.install()
        self.role = role
        self.mail = Mail(role.handlers, types)
        self._classes = classes
        self._descriptions: list[Description] = []
        memory = form_for(
            Any if role.memory is dict else role.memory, Source.MEMORY, self.read_memory, self.write_memory
        )
        super().__init__(self.mail, Turn, memory, role.memory, role.start_functions, role.act_functions, role.topics)
        role.runtimes.add(self)

    @property
    def configures(self) -> bool:
        return self.role.configure is not None

    def fail(self, error: BaseException, agent: str | None, tick: int) -> str:
        """Takes an exception from a turn of `agent`, or from before any turn. Returns a line for the engine."""
        raise NotImplementedError

    def log_prefix(self, agent: str) -> str:
        return ""

    def learn(self, descriptions: list[Description]) -> None:
        if descriptions != self._descriptions:
            self.mail.learn(self.role.learn(descriptions, self._classes))
            self._descriptions = descriptions

    def welcome(self, frame: Frame) -> Welcome:
        """The defaults of the own settings may draw."""
        return global_random.as_if_loading(lambda: Welcome(frame, self.mail.concepts, self.role.own_settings))

    def configure(self, welcome: Welcome, name: str, seed: int) -> tuple[object, global_random.Lasting]:
        def build() -> tuple[object, global_random.Lasting]:
            cache = self.role.configure and call(self.role.configure, welcome.config_of(name))
            return cache, global_random.lasting_in(cache)

        built = _native.call_with_key(seed, build)
        global_random.begin_call()  # of the turn, which has yet to draw
        return built

    reseed = staticmethod(global_random.reseed)
    check_result = staticmethod(check_result)

    def read_memory(self, stored: Frame) -> Any:
        if self.role.memory is dict:
            return stored
        try:
            return from_plain(self.role.memory, stored, "memory", Source.MEMORY)
        except MusterError as error:
            agent = _native.call_agent() or "AGENT"
            raise MusterError(f"{error}; correct the class, or use `muster restart {agent} --fresh`") from None

    def write_memory(self, memory: object) -> Frame:
        kind = self.role.memory
        if type(memory) is not kind:
            raise MusterError(f"memory must stay a {kind.__name__}, and not become a {type(memory).__name__}")
        stored: Frame = to_stored(Any if kind is dict else kind, memory, "memory")
        if MEMORY_KEY in stored:
            raise MusterError(f'memory has the key "{MEMORY_KEY}", which holds timers and requests; rename yours')
        return stored

    def read_agenda(self, stored: Frame) -> Agenda:
        agenda: Agenda = from_plain(Agenda, stored, MEMORY_KEY) if stored else Agenda()
        return agenda

    def write_agenda(self, agenda: Agenda) -> Frame | None:
        stored: Frame | None = None if agenda.is_empty() else to_plain(agenda, MEMORY_KEY)
        return stored

    def call_due(self, turn: Turn[Any]) -> None:
        while name := turn._agenda.pop_due_timer(turn.tick):
            self._call_back(name, turn)
        while exchange := turn._agenda.pop_finished_exchange(turn.tick):
            self._conclude(turn, exchange)

    def deliver(self, turn: Turn[Any], message: Message[Any], raw: Frame | None) -> None:
        """`raw` is given if the message may answer an open request."""
        conversation = message.conversation or ""
        exchange = turn._agenda.exchanges.get(conversation) if raw and not message.asks else None
        if raw and exchange and exchange.take(message, raw, functools.partial(turn._welcome.may_reach, turn._name)):
            if message.is_error:
                _log_error(turn, message)
            if exchange.is_complete():
                self._conclude(turn, turn._agenda.exchanges.pop(conversation))
        elif self.role.topics and message.subject == Subscription.SUBJECT and message.performative != "agree":
            self._handle_subscription(turn, message)
        else:
            handle: Callback = self.role.handlers.get((message.performative, message.subject), _handle_otherwise)
            call(handle, turn, message)

    def _handle_subscription(self, turn: Turn[Any], message: Message[Subscription]) -> None:
        """Takes a subscribe or a cancel."""
        subscription = message.content
        if subscription.topic not in self.role.topics:
            turn.refuse(message, f'{turn._name} has no topic "{subscription.topic}"')
            return
        subscribers = turn._agenda.subscribers.setdefault(subscription.topic, {})
        subscribers.pop(message.sender, None)
        if message.performative == "subscribe":
            subscribers[message.sender] = Subscriber(message.conversation, subscription.every, turn.tick)
        turn.reply(message, "agree", subscription)

    def _conclude(self, turn: Turn[Any], exchange: Exchange) -> None:
        outcome = Outcome(
            asked=read_content(exchange.asked, self.mail.concepts),
            replies=[read_message(raw, self.mail.concepts) for raw in exchange.replies],
            silent=exchange.awaited or [],
            about=self._read_about(exchange),
        )
        self._call_back(exchange.then, turn, outcome)

    def _read_about(self, exchange: Exchange) -> Any:
        if exchange.about_message:
            return read_message(exchange.about_message, self.mail.concepts)
        return (
            read_content(exchange.about_content, self.mail.concepts) if exchange.about_content else exchange.about_data
        )

    def _call_back(self, name: str, turn: Turn[Any], *arguments: object) -> None:
        """The program may have been edited since it named the callback."""
        if name in self.role.callbacks:
            call(self.role.callbacks[name], turn, *arguments)
        else:
            turn.log(f"the callback {name} is gone{hint(name, self.role.callbacks)}")


def _log_error(turn: Turn[Any], message: Message[Any]) -> None:
    turn.log(f"{message.performative} from {message.sender}: {getattr(message.content, 'text', message.subject)}")


def _handle_otherwise(turn: Turn[Any], message: Message[Any]) -> None:
    name = turn._name
    if (message.performative, message.subject) == ("request", "ping"):
        turn.reply(message, "inform", message.content)
    elif message.asks:
        reason = f'{name} takes no {message.performative} of "{message.subject}"'
        turn.reply(message, "not-understood", Reason(text=reason))
    elif message.is_error:
        _log_error(turn, message)
    elif message.performative == "propose" and (message.conversation or "").startswith(f"{name}/"):
        turn.reply(message, "reject-proposal", Reason(text="the auction is over"))
