"""What a model declares, besides its world and its agents: concepts, fields, and roles in other languages."""

import dataclasses
import os
import re
import sys
import typing
from collections.abc import Callable
from typing import Any, TypeVar

from muster.message import Performative, check_performative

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
