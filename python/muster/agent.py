"""An agent's behaviour, put together by decorators."""

import dataclasses
import functools
from collections.abc import Awaitable, Callable
from types import ModuleType
from typing import Any, Generic, NoReturn, TypeVar, overload

from muster import core, session
from muster.annotated import has_default
from muster.concepts import Content, classes_in, is_namesake, subject_of
from muster.config import Config
from muster.message import Message, Performative, check_performative
from muster.role import Role, check_runs_when_called, function_of, is_async, result_of
from muster.turn import Callback, Step, Turn

M = TypeVar("M")
C = TypeVar("C", bound=Content)
F = TypeVar("F", bound=Callback)
T = TypeVar("T")

Handler = Callable[[Turn[M], Message[T]], Awaitable[None] | None]
Bidder = Callable[[Turn[M], Message[T]], Content | str | Awaitable[Content | str]]


def _send_bid(turn: Turn[Any], cfp: Message[Any], offer: Content | str) -> None:
    if isinstance(offer, str):
        turn.refuse(cfp, offer)
    else:
        turn.reply(cfp, "propose", offer)


class Agent(Generic[M]):
    """An answer may depend on the configuration, the memory and the turn alone.

    The process may be killed at any moment, and the next one is handed the same three. So whatever must last goes in
    `turn.memory`, and no function reads a clock or a file, or changes a global.

    A turn runs the `start` functions if it is the first, a handler for each message in order, the callbacks that are
    due, and then the `act` functions. Any of them may be an `async def`, which goes on in later turns.
    """

    @overload
    def __init__(
        self: "Agent[dict[str, Any]]", *, own_settings: type[Any] = ..., concepts: ModuleType | None = ...
    ) -> None: ...

    @overload
    def __init__(
        self, memory: type[M], *, own_settings: type[Any] = ..., concepts: ModuleType | None = ...
    ) -> None: ...

    def __init__(
        self, memory: type[Any] = dict, *, own_settings: type[Any] = dict, concepts: ModuleType | None = None
    ) -> None:
        """`memory` and `own_settings` are dataclasses, or else dicts. `concepts` is a module from `muster.generate`."""
        for name, kind in (("memory", memory), ("own_settings", own_settings)):
            if kind is not dict and not (isinstance(kind, type) and dataclasses.is_dataclass(kind)):
                raise TypeError(f"{name} must be a class with the decorator @dataclass, not {kind!r}")
        for field in dataclasses.fields(memory) if memory is not dict else ():
            if field.init and not has_default(field):
                raise TypeError(f"a memory starts empty, so give {memory.__name__}.{field.name} a default")
        self.role = Role(memory, own_settings, classes=classes_in(core) + (classes_in(concepts) if concepts else []))

    def configure(self, function: Callable[[Config], T]) -> Callable[[Config], T]:
        """Derives `turn.cache` from the configuration, in every new process and whenever a setting changes."""
        check_runs_when_called(function)
        self.role.make_way(function)
        if self.role.configure:
            raise ValueError("two functions have @agent.configure, and the first would never run; make them one")
        self.role.configure = function
        return function

    def start(self, function: Step[M]) -> Step[M]:
        """Runs in the agent's first turn, and after `muster restart --fresh`."""
        self.role.make_way(function, self.role.start_functions)
        return function

    def act(self, function: Step[M]) -> Step[M]:
        """Runs at the end of every turn."""
        self.role.make_way(function, self.role.act_functions)
        return function

    def callback(self, function: F) -> F:
        """Lets a timer, a request, a call for proposals or `turn.start` name the function."""
        held = self.role.make_way(function)
        if not hasattr(function, "__name__"):
            raise TypeError(f"a callback is remembered by its name, and {function!r} has none; call it from a def")
        if function_of(self.role.callbacks.setdefault(function.__name__, held)) != function:
            raise ValueError(f"two callbacks are named {function.__name__}")
        return function

    def on(self, performative: Performative, subject: type[C] | str) -> Callable[[Handler[M, C]], Handler[M, C]]:
        """Handles one kind of message.

        One that no handler takes is answered with not-understood if it asks for an answer, logged if it is an error,
        and otherwise dropped.
        """
        check_performative(performative)
        kind = (performative, subject_of(subject))

        def register(handler: Handler[M, C]) -> Handler[M, C]:
            held = self.role.make_way(handler)
            if kind in self.role.handlers:
                raise ValueError(f'two handlers take {performative} of "{kind[1]}"')
            self.role.handlers[kind] = held
            if not isinstance(subject, str):
                self.role.classes = [each for each in self.role.classes if not is_namesake(each, subject)] + [subject]
            return handler

        return register

    def bid(self, subject: type[C] | str) -> Callable[[Bidder[M, C]], Bidder[M, C]]:
        """Answers a cfp. The function returns the content of a proposal, or the reason for a refusal as a string."""

        def register(bidder: Bidder[M, C]) -> Bidder[M, C]:
            self.role.make_way(bidder)  # which drops an earlier `answer`, since that wraps its bidder

            def answer(turn: Turn[M], cfp: Message[C]) -> None:
                _send_bid(turn, cfp, result_of(bidder, turn, cfp))

            async def answer_later(turn: Turn[M], cfp: Message[C]) -> None:
                _send_bid(turn, cfp, await bidder(turn, cfp))  # type: ignore[misc]

            self.on("cfp", subject)(functools.wraps(bidder)(answer_later if is_async(bidder) else answer))
            return bidder

        return register

    def topics(self, *subjects: type[Content] | str) -> None:
        """Lets other agents subscribe to these concepts, which `turn.publish` then sends them."""
        self.role.check_outside_turn("a topic")
        self.role.topics += map(subject_of, subjects)

    def run(self) -> NoReturn:
        """Joins the deployment that started this process, takes turns until it ends, and exits."""
        session.main(self.role)
