"""Plays a role. The extension takes each turn, and asks this class for whatever is out of the usual."""

import collections
import functools
from collections.abc import Callable, Mapping
from typing import Any

from muster import _native, exchange, global_random
from muster.agenda import MEMORY_KEY, Agenda
from muster.annotated import Source
from muster.concepts import Description
from muster.config import Welcome
from muster.conversations.calls import Call
from muster.conversations.host import Host, Live, write_arguments
from muster.core import CallFailure, CallResult, MailReceipt, Reason, Subscription
from muster.errors import MusterError, hint
from muster.forms import form_for
from muster.mail import Mail
from muster.message import ENVIRONMENT, Frame, Message
from muster.plain import from_plain, to_stored
from muster.role import Launcher, Role, call, check_result, function_of, result_of
from muster.turn import Turn

_MOST_RESTING = 4096


class Runtime(_native.Runtime):
    """A subclass says what becomes of an exception."""

    def __init__(self, role: Role, classes: Mapping[str, type[Any]] = {}, types: Mapping[str, object] = {}) -> None:
        """A model gives the `classes` and the `types` of its concepts."""
        global_random.install()
        self.role = role
        self.mail = Mail(role.handlers, types)
        self._classes = classes
        self._descriptions: list[Description] = []
        self._names: dict[Callable[..., Any], str] = {}
        self._resting: collections.OrderedDict[str, Live] = collections.OrderedDict()
        self.memory_form = memory = form_for(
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

    def build_cache(self, welcome: Welcome, name: str) -> tuple[object, global_random.Lasting]:
        cache = self.role.configure and result_of(self.role.configure, welcome.config_of(name))
        return cache, global_random.lasting_in(cache)

    def configure(self, welcome: Welcome, name: str, seed: int) -> tuple[object, global_random.Lasting]:
        built = _native.call_with_key(seed, lambda: self.build_cache(welcome, name))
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

    def store_memory(self, memory: object) -> Frame:
        """As `write_memory`, which words the errors, but quicker."""
        stored: Frame | None = self.memory_form.write(memory) if type(memory) is self.role.memory else None
        return self.write_memory(memory) if stored is None or MEMORY_KEY in stored else stored

    read_agenda = Agenda

    def rest(self, name: str, live: Live) -> None:
        """An agent is set up anew whenever its configuration changes, and then finds its conversations here."""
        self._resting[name] = live
        if len(self._resting) > _MOST_RESTING:
            self._resting.popitem(last=False)

    def _open_host(self, name: str, welcome: Welcome, agenda: Agenda, live: Live, turn: Turn[Any] | None) -> Host:
        live |= self._resting.pop(name, {})
        host = Host(self, name, welcome, agenda, live, turn)
        host.revive()
        return host

    def host_of(self, turn: Turn[Any]) -> Host:
        if not turn._host:
            turn._host = self._open_host(turn._name, turn._welcome, turn._agenda, turn._live, turn)
        return turn._host

    def open_call(self, name: str, welcome: Welcome, live: Live, agenda: Frame, key: str) -> Call:
        with global_random.borrowed():
            return self._open_host(name, welcome, Agenda(agenda), live, None).find_call(key)

    def begin(self, turn: Turn[Any], function: Callable[..., Any], arguments: tuple[object, ...]) -> None:
        first = arguments[0] if arguments and isinstance(arguments[0], Message) else None
        self._begin(turn, function, write_arguments(arguments), first)
        self._catch_up(turn)

    def _begin(
        self, turn: Turn[Any], function: Callable[..., Any], arguments: list[exchange.Exchange], first: Any
    ) -> None:
        if function not in self._names:
            self._names = {each: name for name, each in self.role.list_async().items()}
        self.host_of(turn).begin(self._names[function], function, arguments, first)

    def start_later(self, turn: Turn[Any], name: str, arguments: tuple[object, ...]) -> None:
        if not isinstance(launcher := self.role.callbacks[name], Launcher):
            raise TypeError(f"turn.start takes an async def, and {name} is none; just call it")
        turn._agenda.later.append(functools.partial(self._begin, turn, launcher.func, write_arguments(arguments), None))

    def _catch_up(self, turn: Turn[Any]) -> None:
        agenda = turn._agenda
        if not agenda.is_catching_up:
            agenda.is_catching_up = True
            while agenda.later:
                agenda.count_start(turn._name)
                agenda.later.popleft()()
            agenda.is_catching_up = False

    def call_due(self, turn: Turn[Any]) -> None:
        self._catch_up(turn)
        for key in turn._agenda.pop_due_timers(turn.tick):
            self.host_of(turn).resume(key) if "#" in key else self._call_back(key, turn)
            self._catch_up(turn)
        self.conclude_finished(turn)

    def conclude_finished(self, turn: Turn[Any]) -> None:
        agenda = turn._agenda
        self._catch_up(turn)
        while finished := agenda.list_finished(turn.tick):
            for key in filter(agenda.exchanges.__contains__, finished):
                self._conclude(turn, key)
                self._catch_up(turn)

    def take_receipt(self, turn: Turn[Any], message: Message[MailReceipt]) -> None:
        """An inbox's receipts are read before the rest of it."""
        receipt = message.content
        for key, each in turn._agenda.exchanges_in(message.conversation).items():
            if key == receipt.tag and each.get("receipts"):
                exchange.take_receipt(each, receipt)
            elif receipt.id and "receipts" not in each:
                each.setdefault("before", receipt.id)

    def deliver(self, turn: Turn[Any], message: Message[Any]) -> None:
        self.route(turn, message)
        if turn._has_agenda:
            self._catch_up(turn)

    def route(self, turn: Turn[Any], message: Message[Any]) -> None:
        handler = self.role.handlers.get((message.performative, message.subject))
        host = turn._host
        if message.sender == ENVIRONMENT and isinstance(message.content, MailReceipt | CallResult | CallFailure):
            if host and not isinstance(message.content, MailReceipt) and host.take_outcome(message):
                return
        elif turn._has_agenda and self._take_reply(turn, message):
            return
        elif self.role.topics and message.subject == Subscription.SUBJECT and message.performative != "agree":
            return self._handle_subscription(turn, message)
        elif host and host.offer(message, function_of(handler)):
            return
        call(handler or self._handle_otherwise, turn, message)

    def _take_reply(self, turn: Turn[Any], message: Message[Any]) -> bool:
        may_reach = functools.partial(turn._welcome.may_reach, turn._name)
        exchanges = turn._agenda.exchanges_in(message.conversation)
        for key in sorted(exchanges, key=lambda key: "ids" not in exchanges[key]):
            if exchange.take(exchanges[key], message, may_reach):
                if message.is_error:
                    self.log_error(turn, message)
                if exchange.is_complete(exchanges[key]):
                    self._conclude(turn, key)
                return True
        return False

    def _handle_subscription(self, turn: Turn[Any], message: Message[Subscription]) -> None:
        """Takes a subscribe or a cancel."""
        subscription = message.content
        if subscription.topic not in self.role.topics:
            turn.refuse(message, f'{turn._name} has no topic "{subscription.topic}"')
            return
        subscribers = turn._agenda.subscribers.setdefault(subscription.topic, {})
        subscribers.pop(message.sender, None)
        if message.performative == "subscribe":
            subscribers[message.sender] = {
                "conversation": message.conversation,
                "every": subscription.every,
                "next": turn.tick,
            }
        turn.reply(message, "agree", subscription)

    def _conclude(self, turn: Turn[Any], key: str) -> None:
        ended = turn._agenda.exchanges.pop(key)
        if "then" in ended:
            self._call_back(ended["then"], turn, exchange.read_outcome(ended, self.mail.concepts))
        else:
            self.host_of(turn).conclude(key, ended)

    def _call_back(self, name: str, turn: Turn[Any], *arguments: object) -> None:
        """The program may have been edited since it named the callback."""
        if name in self.role.callbacks:
            call(self.role.callbacks[name], turn, *arguments)
        else:
            turn.log(f"the callback {name} is gone{hint(name, self.role.callbacks)}")

    @staticmethod
    def log_error(turn: Turn[Any], message: Message[Any]) -> None:
        turn.log(f"{message.performative} from {message.sender}: {getattr(message.content, 'text', message.subject)}")

    def _handle_otherwise(self, turn: Turn[Any], message: Message[Any]) -> None:
        name = turn._name
        if (message.performative, message.subject) == ("request", "ping"):
            turn.reply(message, "inform", message.content)
        elif message.asks:
            reason = f'{name} takes no {message.performative} of "{message.subject}"'
            turn.reply(message, "not-understood", Reason(text=reason))
        elif message.is_error:
            self.log_error(turn, message)
        elif message.performative == "propose" and (message.conversation or "").startswith(f"{name}/"):
            turn.reply(message, "reject-proposal", Reason(text="the auction is over"))
