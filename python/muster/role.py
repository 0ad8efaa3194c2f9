"""The table of an agent's functions, which the decorators of `Agent` fill in."""

import dataclasses
import functools
import inspect
import itertools
import weakref
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator, Mapping
from typing import Any

from muster import _native
from muster.concepts import Concepts, Description, by_subject, is_content
from muster.config import Config
from muster.conversations.pending import Pending
from muster.core import Subscription
from muster.errors import MusterError, hint
from muster.model import blame
from muster.turn import Callback

_REMEDY = "write it without yield; an agent's async def can await what comes later"


def name_of(function: object) -> str:
    return getattr(function, "__name__", repr(function))


def is_async(function: Any) -> bool:
    """Refuses a generator, also within a wrapper, which may drop the one that it is given."""
    layer, found = function, False
    while layer is not None:
        if inspect.isgeneratorfunction(layer) or inspect.isasyncgenfunction(layer):
            raise TypeError(f"{name_of(function)} is a generator, so its body would never run; {_REMEDY}")
        found = found or inspect.iscoroutinefunction(layer)
        layer = layer.func if isinstance(layer, functools.partial) else getattr(layer, "__wrapped__", None)
    return found


def check_runs_when_called(function: Any) -> None:
    if is_async(function):
        raise TypeError(f"{name_of(function)} is an async def, so its body would never run; write it as a plain def")


class Launcher(functools.partial[None]):
    """Stands for an async function in a role. Calling it begins a conversation."""

    def __call__(self, /, *arguments: Any, **_: Any) -> None:
        arguments[0]._runtime.begin(arguments[0], self.func, arguments[1:])


def _launched(function: Any) -> Any:
    return functools.update_wrapper(Launcher(function), function) if is_async(function) else function


def function_of(listed: Any) -> Any:
    return listed.func if isinstance(listed, Launcher) else listed


def _redefines(function: Any, earlier: Any) -> bool:
    """Whether a notebook is running the cell that defined `earlier` again, edited or not."""
    new, old = inspect.unwrap(function), inspect.unwrap(earlier)
    if not (inspect.isfunction(new) and inspect.isfunction(old)) or "__file__" in new.__globals__:
        return False
    bound: Any = new.__globals__.get(new.__qualname__)
    if new is old or new.__name__ == "_" or inspect.unwrap(bound) is not old:
        return False
    now, then = new.__code__, old.__code__
    return now is not then and (now.co_filename != then.co_filename or now.co_firstlineno == then.co_firstlineno)


def check_result(function: object, result: object, remedy: str = "use turn.send or turn.reply") -> None:
    """Refuses what a function has returned, where that is dropped, if it shows that work has not been done."""
    _check_has_run(function, result)
    for each in result if isinstance(result, list | tuple) else (result,):
        if is_content(each):
            text = f"{name_of(function)}() returns a {type(each).__name__}, which sends nothing; {remedy}"
            raise blame.at_function(function, text)


def _check_has_run(function: object, result: object) -> None:
    if isinstance(result, Generator | AsyncGenerator | Awaitable) and not isinstance(result, Pending):
        if inspect.iscoroutine(result):
            result.close()  # or Python adds a warning of its own
        raise TypeError(
            f"{name_of(function)} returned a {type(result).__name__}, whose body would never run; "
            "make it an async def, and await that"
        )


def call(function: Callable[..., Any], *arguments: object) -> None:
    """Calls a function of the agent whose result has no use."""
    if (result := function(*arguments)) is not None:
        check_result(function, result)


def result_of(function: Callable[..., Any], *arguments: object) -> Any:
    _check_has_run(function, result := function(*arguments))
    return result


@dataclasses.dataclass
class Role:
    memory: type[Any]
    own_settings: type[Any]
    configure: Callable[[Config], object] | None = None
    start_functions: list[Callback] = dataclasses.field(default_factory=list)
    handlers: dict[tuple[str, str], Callback] = dataclasses.field(default_factory=dict)
    """By performative and subject."""
    act_functions: list[Callback] = dataclasses.field(default_factory=list)
    callbacks: dict[str, Callback] = dataclasses.field(default_factory=dict)
    """By name, which is all that a memory can hold of a function."""
    topics: list[str] = dataclasses.field(default_factory=list)
    """The subjects that it publishes."""
    classes: list[type[Any]] = dataclasses.field(default_factory=list)
    """Generated classes, which take the place of those made at run time."""
    runtimes: weakref.WeakSet[_native.Runtime] = dataclasses.field(default_factory=weakref.WeakSet)
    """Those that play it."""

    def list_functions(self) -> list[object]:
        steps = [*self.start_functions, *self.act_functions]
        return [self.configure, *steps, *self.handlers.values(), *self.callbacks.values()]

    def list_async(self) -> dict[str, Callable[..., Any]]:
        """By a name that a memory can hold. Namesakes are numbered."""
        named: dict[str, Callable[..., Any]] = {}
        for function in dict.fromkeys(each.func for each in self.list_functions() if isinstance(each, Launcher)):
            name = getattr(function, "__name__", "function")
            spellings = (f"{name} {number}" if number > 1 else name for number in itertools.count(1))
            named[next(each for each in spellings if each not in named)] = function
        return named

    def has_callback(self, function: Any) -> bool:
        return bool(function_of(self.callbacks.get(getattr(function, "__name__", ""))) == function)

    def make_way(self, function: Any, steps: list[Callback] | None = None) -> Callback:
        """Refuses a function that would not run, in this process or in the next, and drops its earlier definition.

        It returns what the role should hold, which joins `steps` where that one stood, or else at the end.
        """
        if not callable(function):
            raise TypeError(f"a decorator of an agent takes a function, not {function!r}")
        self.check_outside_turn(name_of(function))
        held: Callback = _launched(function)
        if steps is not None:
            place = next((i for i, each in enumerate(steps) if _redefines(function, each)), len(steps))
            steps.insert(place, held)
        for listed in (self.start_functions, self.act_functions):
            listed[:] = [each for each in listed if not _redefines(function, each)]
        for kind in [kind for kind, each in self.handlers.items() if _redefines(function, each)]:
            del self.handlers[kind]
        for name in [name for name, each in self.callbacks.items() if _redefines(function, each)]:
            del self.callbacks[name]
        self.configure = None if _redefines(function, self.configure) else self.configure
        return held

    def check_outside_turn(self, what: str) -> None:
        if any(runtime.is_playing for runtime in self.runtimes):
            raise MusterError(
                f"{what} is declared within a turn, so a new process would lack it; move it to the top level"
            )

    def learn(self, descriptions: list[Description], more: Mapping[str, type[Any]] = {}) -> Concepts:
        """The classes of an ontology. It refuses one in which a handler or a topic could never be used.

        `more` are classes besides its own.
        """
        carriers = {description["name"]: description["performatives"] for description in descriptions}
        if self.topics and any((each, Subscription.SUBJECT) in self.handlers for each in ("subscribe", "cancel")):
            raise MusterError("agent.topics answers every subscription, so your handler would never run; remove one")
        uses = [("a handler takes", *kind) for kind in self.handlers]
        for use, performative, subject in uses + [("the agent publishes", "inform", topic) for topic in self.topics]:
            if subject not in carriers:
                remedy = hint(subject, carriers) or '; add its file to the scenario\'s "ontologies"'
                raise MusterError(f'{use} the unknown concept "{subject}"{remedy}')
            if performative not in carriers[subject]:
                allowed = ", ".join(carriers[subject]) or "nothing"
                raise MusterError(f'{use} {performative} of "{subject}", which is carried by {allowed}')
        return Concepts(descriptions, {**more, **by_subject(self.classes)})
