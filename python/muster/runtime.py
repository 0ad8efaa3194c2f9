"""Takes one agent's turns: from the frames that the broker sends to the frame that answers them. It has no socket."""

import functools
from typing import Any

from muster import global_random
from muster.agenda import MEMORY_KEY, Agenda, Exchange, Outcome, Subscriber
from muster.annotated import Source
from muster.config import Welcome
from muster.core import Reason, Subscription
from muster.errors import MusterError, hint
from muster.libraries import msgpack
from muster.message import Frame, Message, read_content, read_message
from muster.plain import from_plain, to_plain, to_stored
from muster.role import Role, call
from muster.turn import Callback, Turn, end_turn

NEVER = -1

_CONFIGURE_SALT = 0x14057B7EF767814F  # keeps the draws of `configure` apart from those of the first turn


def answer_to(turn: Frame, **answer: object) -> Frame:
    return {"frame": "done", "epoch": turn["epoch"], "tick": turn["tick"], "round": turn["round"], **answer}


class Runtime:
    def __init__(self, role: Role, welcome: Welcome, name: str) -> None:
        self._role = role
        # Kept encoded and read anew each turn, exactly as a restarted process would read it from the broker.
        self._memory: bytes = msgpack.packb({})
        self._cache: object = None
        self._generators: global_random.Lasting = []
        self.configure(welcome, name)

    def configure(self, welcome: Welcome, name: str) -> None:
        """The role's own `configure` waits for the next turn, so that a failure is charged to the right agent."""
        self.name = name
        self._welcome = welcome
        self._concepts = welcome.concepts
        self._cache_seed: int | None = None
        """The seed with which the cache was built, or None if the cache is stale."""

    def take_turn(self, frame: Frame) -> Frame:
        self._role.is_in_turn = True
        try:
            return self._answer(frame)
        finally:
            self._role.is_in_turn = False

    def _answer(self, frame: Frame) -> Frame:
        if frame.get("memory") is not None:
            self._memory = msgpack.packb(frame["memory"])
        stored, agenda = self._unpack()
        key = frame.get("seed_high", 0) << 53 | frame["seed"]
        self._refresh_cache(agenda, key, frame.get("restarted", False))
        global_random.follow(key, self._generators)  # before the memory's defaults, which may draw
        was_waiting = agenda.next_due() is not None
        if agenda.wake is not None and agenda.wake <= frame["tick"]:
            agenda.wake = None
        turn = Turn(
            frame,
            key=key,
            name=self.name,
            welcome=self._welcome,
            cache=self._cache,
            memory=self._read_memory(stored),
            agenda=agenda,
            callbacks=self._role.callbacks,
            topics=self._role.topics,
        )
        self._run_handlers(turn, agenda, frame)
        done = answer_to(frame, outbox=turn.outbox, **self._store_memory(turn.memory, agenda))
        end_turn(turn)
        if (due := agenda.next_due()) is not None or was_waiting:
            done["wake"] = NEVER if due is None else due
        return done

    def _refresh_cache(self, agenda: Agenda, key: int, is_restarted: bool) -> None:
        """Processes begin at different turns, so the memory keeps the first turn's key to seed `configure`."""
        if not self._role.configure:
            return
        if agenda.seed is None:
            agenda.seed = key ^ _CONFIGURE_SALT
        if is_restarted or agenda.seed != self._cache_seed:
            global_random.follow(agenda.seed)
            self._cache = call(self._role.configure, self._welcome.config_of(self.name))
            self._generators, self._cache_seed = global_random.lasting_in(self._cache), agenda.seed

    def _unpack(self) -> tuple[Frame, Agenda]:
        stored = msgpack.unpackb(self._memory)
        return stored, from_plain(Agenda, stored.pop(MEMORY_KEY), MEMORY_KEY) if MEMORY_KEY in stored else Agenda()

    def _read_memory(self, stored: Frame) -> Any:
        if self._role.memory is dict:
            return stored
        try:
            return from_plain(self._role.memory, stored, "memory", Source.MEMORY)
        except MusterError as error:
            raise MusterError(f"{error}; correct the class, or use `muster restart {self.name} --fresh`") from None

    def recall(self) -> Any:
        """A fresh copy of the memory."""
        return self._read_memory(self._unpack()[0])

    def replace_memory(self, memory: object) -> None:
        self._store_memory(memory, self._unpack()[1])

    def _store_memory(self, memory: object, agenda: Agenda) -> Frame:
        """Stores both. Returns the key for `done` if they have changed."""
        kind = self._role.memory
        if type(memory) is not kind:
            raise MusterError(f"memory must stay a {kind.__name__}, and not become a {type(memory).__name__}")
        stored = to_stored(Any if kind is dict else kind, memory, "memory")
        if MEMORY_KEY in stored:
            raise MusterError(f'memory has the key "{MEMORY_KEY}", which holds timers and requests; rename yours')
        if not agenda.is_empty():
            stored[MEMORY_KEY] = to_plain(agenda, MEMORY_KEY)
        earlier, self._memory = self._memory, msgpack.packb(stored)
        return {} if self._memory == earlier else {"memory": stored}

    def _run_handlers(self, turn: Turn[Any], agenda: Agenda, frame: Frame) -> None:
        for start in self._role.start_functions if frame["first"] else []:
            call(start, turn)
        for raw in frame["inbox"]:
            self._deliver(turn, agenda, raw)
        while name := agenda.pop_due_timer(turn.tick):
            self._call_back(name, turn)
        while exchange := agenda.pop_finished_exchange(turn.tick):
            self._conclude(turn, exchange)
        for act in self._role.act_functions:
            call(act, turn)

    def _deliver(self, turn: Turn[Any], agenda: Agenda, raw: Frame) -> None:
        message = read_message(raw, self._concepts)
        conversation = message.conversation or ""
        exchange = None if message.asks else agenda.exchanges.get(conversation)
        if exchange and exchange.take(message, raw, functools.partial(self._welcome.may_reach, self.name)):
            if message.is_error:
                _log_error(turn, message)
            if exchange.is_complete():
                self._conclude(turn, agenda.exchanges.pop(conversation))
        elif self._role.topics and message.subject == Subscription.SUBJECT and message.performative != "agree":
            self._handle_subscription(turn, agenda, message)
        else:
            handle: Callback = self._role.handlers.get((message.performative, message.subject), _handle_otherwise)
            call(handle, turn, message)

    def _handle_subscription(self, turn: Turn[Any], agenda: Agenda, message: Message[Subscription]) -> None:
        """Takes a subscribe or a cancel."""
        subscription = message.content
        if subscription.topic not in self._role.topics:
            turn.refuse(message, f'{self.name} has no topic "{subscription.topic}"')
            return
        subscribers = agenda.subscribers.setdefault(subscription.topic, {})
        subscribers.pop(message.sender, None)
        if message.performative == "subscribe":
            subscribers[message.sender] = Subscriber(message.conversation, subscription.every, turn.tick)
        turn.reply(message, "agree", subscription)

    def _conclude(self, turn: Turn[Any], exchange: Exchange) -> None:
        outcome = Outcome(
            asked=read_content(exchange.asked, self._concepts),
            replies=[read_message(raw, self._concepts) for raw in exchange.replies],
            silent=exchange.awaited or [],
            about=self._read_about(exchange),
        )
        self._call_back(exchange.then, turn, outcome)

    def _read_about(self, exchange: Exchange) -> Any:
        if exchange.about_message:
            return read_message(exchange.about_message, self._concepts)
        return read_content(exchange.about_content, self._concepts) if exchange.about_content else exchange.about_data

    def _call_back(self, name: str, turn: Turn[Any], *arguments: object) -> None:
        """The program may have been edited since it named the callback."""
        if name in self._role.callbacks:
            call(self._role.callbacks[name], turn, *arguments)
        else:
            turn.log(f"the callback {name} is gone{hint(name, self._role.callbacks)}")


def _log_error(turn: Turn[Any], message: Message[Any]) -> None:
    turn.log(f"{message.performative} from {message.sender}: {getattr(message.content, 'text', message.subject)}")


def _handle_otherwise(turn: Turn[Any], message: Message[Any]) -> None:
    name = turn.config.name
    if (message.performative, message.subject) == ("request", "ping"):
        turn.reply(message, "inform", message.content)
    elif message.asks:
        reason = f'{name} takes no {message.performative} of "{message.subject}"'
        turn.reply(message, "not-understood", Reason(text=reason))
    elif message.is_error:
        _log_error(turn, message)
    elif message.performative == "propose" and (message.conversation or "").startswith(f"{name}/"):
        turn.reply(message, "reject-proposal", Reason(text="the auction is over"))
