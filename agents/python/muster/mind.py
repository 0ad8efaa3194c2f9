"""Takes one agent's turns: from the frames that the broker sends to the frame that answers them. It has no socket."""

from typing import Any

from muster.agenda import MEMORY_KEY, Agenda, Exchange, Outcome, Subscriber
from muster.concepts import Concepts
from muster.config import Config
from muster.core import Reason, Subscription
from muster.errors import MusterError, hint
from muster.libraries import msgpack
from muster.message import Frame, Message, read_content, read_message
from muster.plain import from_plain, to_plain
from muster.role import Role
from muster.turn import Callback, Turn

NEVER = -1


def answer_to(turn: Frame, **answer: object) -> Frame:
    return {"frame": "done", "epoch": turn["epoch"], "tick": turn["tick"], "round": turn["round"], **answer}


class Mind:
    def __init__(self, role: Role, concepts: Concepts, config: Config) -> None:
        self._role = role
        # Kept encoded and read anew each turn, exactly as a successor would read it from the broker.
        self._memory: bytes = msgpack.packb({})
        self._cache: object = None
        self.configure(concepts, config)

    def configure(self, concepts: Concepts, config: Config) -> None:
        """The role's own `configure` waits for the next turn, so that a failure is charged to the right agent."""
        self._concepts = concepts
        self.config = config
        self._is_cache_stale = True

    def take_turn(self, frame: Frame) -> Frame:
        if self._role.configure and (self._is_cache_stale or frame.get("restarted")):
            self._cache, self._is_cache_stale = self._role.configure(self.config), False
        if frame.get("memory") is not None:
            self._memory = msgpack.packb(frame["memory"])
        memory, agenda = self.recall()
        was_waiting = agenda.next_due() is not None
        if agenda.wake is not None and agenda.wake <= frame["tick"]:
            agenda.wake = None
        turn = Turn(
            frame,
            config=self.config,
            concepts=self._concepts,
            cache=self._cache,
            memory=memory,
            agenda=agenda,
            callbacks=self._role.callbacks,
            topics=self._role.topics,
        )
        self._think(turn, agenda, frame)
        done = answer_to(frame, outbox=turn.outbox, **self.remember(turn.memory, agenda))
        if (due := agenda.next_due()) is not None or was_waiting:
            done["wake"] = NEVER if due is None else due
        return done

    def recall(self) -> tuple[Any, Agenda]:
        """A fresh copy of the memory, and of the agenda within it."""
        stored = msgpack.unpackb(self._memory)
        agenda = from_plain(Agenda, stored.pop(MEMORY_KEY, {}), MEMORY_KEY)
        try:
            return from_plain(self._role.memory, stored, "memory"), agenda
        except MusterError as error:
            raise MusterError(f"{error}; correct the class, or use `muster restart --fresh`") from None

    def remember(self, memory: object, agenda: Agenda) -> Frame:
        """Stores both. Returns the key for `done` if they have changed."""
        if not isinstance(memory, self._role.memory):
            raise MusterError(f"memory must stay a {self._role.memory.__name__}; put the {type(memory).__name__} in it")
        stored = to_plain(memory, "memory")
        if MEMORY_KEY in stored:
            raise MusterError(f'memory has the key "{MEMORY_KEY}", which holds timers and requests; rename yours')
        if not agenda.is_empty():
            stored[MEMORY_KEY] = to_plain(agenda, MEMORY_KEY)
        earlier, self._memory = self._memory, msgpack.packb(stored)
        return {} if self._memory == earlier else {"memory": stored}

    def _think(self, turn: Turn[Any], agenda: Agenda, frame: Frame) -> None:
        for start in self._role.starters if frame["first"] else []:
            start(turn)
        for letter in frame["inbox"]:
            self._deliver(turn, agenda, letter)
        while name := agenda.pop_due_timer(turn.tick):
            self._call_back(name, turn)
        while exchange := agenda.pop_finished_exchange(turn.tick):
            self._conclude(turn, exchange)
        for act in self._role.actors:
            act(turn)

    def _deliver(self, turn: Turn[Any], agenda: Agenda, letter: Frame) -> None:
        message = read_message(letter, self._concepts)
        conversation = message.conversation or ""
        exchange = None if message.asks else agenda.exchanges.get(conversation)
        if exchange and exchange.take(message, letter):
            if message.is_error:
                _log_error(turn, message)
            if exchange.is_complete():
                self._conclude(turn, agenda.exchanges.pop(conversation))
        elif self._role.topics and message.subject == Subscription.SUBJECT and message.performative != "agree":
            self._enrol(turn, agenda, message)
        else:
            handle: Callback = self._role.handlers.get((message.performative, message.subject), _handle_otherwise)
            handle(turn, message)

    def _enrol(self, turn: Turn[Any], agenda: Agenda, message: Message[Subscription]) -> None:
        """Takes a subscribe or a cancel."""
        wish = message.content
        if wish.topic not in self._role.topics:
            turn.refuse(message, f'{self.config.name} has no topic "{wish.topic}"')
            return
        subscribers = agenda.subscribers.setdefault(wish.topic, {})
        subscribers.pop(message.sender, None)
        if message.performative == "subscribe":
            subscribers[message.sender] = Subscriber(message.conversation, wish.every, turn.tick)
        turn.reply(message, "agree", wish)

    def _conclude(self, turn: Turn[Any], exchange: Exchange) -> None:
        outcome = Outcome(
            asked=read_content(exchange.asked, self._concepts),
            replies=[read_message(letter, self._concepts) for letter in exchange.replies],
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
            self._role.callbacks[name](turn, *arguments)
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
