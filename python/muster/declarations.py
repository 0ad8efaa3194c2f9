"""What a model declares, besides its world and its agents: concepts, fields, roles in other languages, and spaces."""

import dataclasses
import os
import re
import sys
import typing
from collections.abc import Callable
from typing import Any, TypeVar

from muster.errors import MusterError
from muster.message import Performative, check_performative
from muster.scalars import native

T = TypeVar("T")

_MISSING: Any = dataclasses.MISSING


def kebab(name: str) -> str:
    """`BestOffer` and `best_offer` become `best-offer`."""
    return re.sub("(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|_", "-", name.strip("_")).lower()


def field(
    default: Any = _MISSING,
    *,
    default_factory: Callable[[], Any] = _MISSING,
    min: float | None = None,
    max: float | None = None,
    doc: str | None = None,
    live: bool | None = None,
) -> Any:
    """A field of a concept or of the settings, with a range: of a number, or of the length of a string or a list.

    A setting may change during a run unless `setup` has read it. `live` says otherwise.
    """
    rules = {
        key: value for key, value in {"min": min, "max": max, "doc": doc, "live": live}.items() if value is not None
    }
    given = {"default": default, "default_factory": default_factory}
    return dataclasses.field(**given, metadata={"rules": rules})


@typing.dataclass_transform(field_specifiers=(field, dataclasses.field))
def concept(*performatives: Performative, routine: bool = False) -> Callable[[type[T]], type[T]]:
    """Makes a dataclass that these performatives can carry. Its subject is its name, as `best-offer` for `BestOffer`.

    The sniffer and the viewer fold the messages of a `routine` concept.
    """
    if not performatives or isinstance(performatives[0], type):
        raise TypeError('say which performatives carry a concept, as in @muster.concept("inform")')
    for performative in performatives:
        check_performative(performative)
    caller = sys._getframe(1)
    origin = caller.f_code.co_filename, caller.f_lineno

    def declare(given: type[T]) -> type[T]:
        doc = given.__doc__ if "__dataclass_fields__" not in vars(given) else None
        made: Any = given if "__dataclass_fields__" in vars(given) else dataclasses.dataclass(slots=True)(given)
        made.SUBJECT = kebab(given.__name__)
        made.__muster__ = Declaration(performatives, routine, doc, origin)
        return typing.cast(type[T], made)

    return declare


class Declaration(typing.NamedTuple):
    performatives: tuple[str, ...]
    is_routine: bool
    doc: str | None
    origin: tuple[str, int]


class Program:
    """A role of a model that another program plays, such as one in C. The command runs in the model's folder."""

    def __init__(self, *command: str | os.PathLike[str]) -> None:
        if not command:
            raise TypeError('a Program needs its command, as in muster.Program("build/forager")')
        self.command = [os.fspath(word) for word in command]


class Spaces:
    """What a learner of one role sees and does. A world's `learner_spaces` returns it.

    An observation has `observation` numbers, which are clipped to plus and minus `bound`. An action is either a whole
    number below `choices`, or `action` numbers from -1 to 1.
    """

    MAX_SIZE: typing.ClassVar[int] = 65536

    def __init__(
        self, observation: int, *, choices: int | None = None, action: int | None = None, bound: float | None = None
    ) -> None:
        if (choices is None) == (action is None):
            raise MusterError("Spaces takes either `choices` or `action`, as in Spaces(observation=4, choices=2)")
        self.observation = self._size("observation", observation)
        self.choices = None if choices is None else self._size("choices", choices)
        self.action = None if action is None else self._size("action", action)
        self.bound: float | None = native(bound)
        if self.bound is not None and not (isinstance(self.bound, int | float) and 1e-30 <= self.bound <= 1e30):
            raise MusterError(f"`bound` is a number from 1e-30 to 1e30, or None for no bound, and not {bound!r:.60}")

    def _size(self, name: str, given: object) -> int:
        size = native(given)
        if type(size) is not int or not 1 <= size <= self.MAX_SIZE:
            raise MusterError(f"`{name}` is a whole number from 1 to {self.MAX_SIZE}, and not {given!r:.60}")
        return size
