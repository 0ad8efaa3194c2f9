"""Outside calls: slow or random functions, which run once, on another thread."""

import builtins
import copy
import dataclasses
import inspect
import typing
from collections.abc import Callable, Iterator
from typing import Any

from muster import _native
from muster.annotated import Source
from muster.errors import CallError, MusterError
from muster.message import Frame
from muster.plain import from_plain, to_plain, to_stored

_UNSAID = (Exception, BaseException, object)


def _copied(value: Any) -> Any:
    """Data is copied. Anything else, such as a client with its connections, is shared."""
    if type(value) in (list, tuple, set):
        return type(value)(map(_copied, value))
    if type(value) is dict:
        return {key: _copied(item) for key, item in value.items()}
    try:
        is_data = dataclasses.is_dataclass(value) or isinstance(value, list | dict | bytearray)
        return copy.deepcopy(value) if is_data or type(value).__module__ in ("numpy", "collections") else value
    except TypeError:
        return value


def _described(value: object) -> object:
    try:
        return to_plain(value, "")
    except MusterError:
        return type(value).__name__


def lineage(kind: type) -> str:
    """As in `HTTPError(URLError, OSError)`. Modules are left out, since a script's name depends on how it was run."""
    bases = [each.__name__ for each in kind.__mro__[1:] if issubclass(each, BaseException) and each not in _UNSAID]
    return f"{kind.__name__}({', '.join(bases)})"[:256] if bases else kind.__name__[:256]


def _all_below(kind: type) -> Iterator[type]:
    for each in type.__subclasses__(kind):
        yield each
        yield from _all_below(each)


def _class_for(chain: str, namespace: dict[str, Any]) -> type[CallError]:
    """A CallError that an `except` for the original class, or for one of its bases, also catches."""
    names = chain.replace("(", ", ").rstrip(")").split(", ")
    named = [each for each in dict.fromkeys(_all_below(Exception)) if each.__name__ in names]
    named = [each for each in named if not issubclass(each, CallError | StopIteration)]
    named.sort(key=lambda each: each not in (namespace.get(each.__name__), getattr(builtins, each.__name__, None)))
    for name in names:
        for each in named:
            if each.__name__ == name and {base.__name__ for base in each.__mro__ if base in named} <= set(names):
                try:
                    made = type(CallError.__name__, (CallError, each), {"__module__": "muster"})
                    made("", "")
                except Exception:  # it cannot be derived from, or made without its own arguments
                    continue
                return made
    return CallError


class Call:
    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...], keywords: dict[str, Any]) -> None:
        if not callable(function):
            remedy = "; write turn.call(function, argument), and not turn.call(function(argument))"
            raise TypeError(f"turn.call takes a function, not a {type(function).__name__}{remedy}")
        self._function = function
        self._arguments, self._keywords = _copied(arguments), _copied(keywords)
        self.name = str(getattr(function, "__name__", type(function).__name__))[:256]

    def describe(self) -> str:
        """To notice a changed question. It must not depend on which key the user has set."""
        parts = [*map(_described, self._arguments), {key: _described(each) for key, each in self._keywords.items()}]
        return _native.hide_secrets(f"{self.name}{parts!r}")

    def _returns(self) -> Any:
        try:
            return typing.get_type_hints(self._function).get("return", Any)
        except (NameError, TypeError):
            return Any

    def run(self) -> tuple[bool, Any, str]:
        """On a worker thread. True and the result as plain data, or False, a type and a text."""
        try:
            result = self._function(*_copied(self._arguments), **_copied(self._keywords))
            if inspect.iscoroutine(result):
                import asyncio

                result = asyncio.run(result)
        except BaseException as error:
            text = " ".join(str(error).replace("\0", " ").split())
            return False, lineage(type(error)), text.encode(errors="replace").decode()
        try:
            return True, to_stored(self._returns(), result, "its result"), ""
        except MusterError as error:
            return False, "bad-result", str(error)

    def read(self, outcome: Frame) -> Any:
        """Takes the content of a call-result or a call-failure."""
        if "type" not in outcome:
            return from_plain(self._returns(), outcome.get("value"), f"the result of {self.name}()", Source.MEMORY)
        kind, text = outcome["type"].partition("(")[0], outcome["text"]
        kind = "" if kind in ("bad-result", "limit", "not-started") else kind
        namespace = getattr(inspect.unwrap(self._function), "__globals__", {})
        line = f"{self.name}() raised {kind}: {text}".removesuffix(": ") if kind else f"{self.name}() failed: {text}"
        raise _class_for(outcome["type"], namespace)(line, kind)
