"""Turns a value that no annotation describes into the plain data that a frame can carry."""

import dataclasses
import enum
import functools
import math
import numbers
from collections.abc import Callable, Iterable
from typing import Any

from muster.scalars import native

MAX_DEPTH = 24

Writer = Callable[[Any, int], Any]
"""Takes a value and its depth."""

REMEDIES = {"set": "use a sorted list", "frozenset": "use a sorted list", "ndarray": "use its tolist()"}
_USUAL_REMEDY = "use None, numbers, strings, bytes, lists, dicts and dataclasses"


class Misfit(Exception):
    """A value that cannot be converted. Its path is built as the exception rises, so valid values cost nothing."""

    def __init__(self, complaint: str, substitute: str = "") -> None:
        """`substitute` suggests another type. It is no advice for a message, whose types the ontology fixes."""
        self.complaint = complaint
        self.substitute = substitute
        self.path = ""

    def within(self, step: str) -> "Misfit":
        self.path = step + self.path
        return self


def key_of(field: "dataclasses.Field[Any]") -> str:
    """A field's key in a frame. It differs from the name where Python forbids that, as with `from`."""
    return str(field.metadata.get("key", field.name))


def write_sent(value: Any, depth: int) -> Any:
    """For what another program reads by the ontology, so that an Enum or a subclass loses nothing."""
    return _write(value, depth, write_sent)


def write_kept(value: Any, depth: int) -> Any:
    """For what the agent reads back. It refuses a class that would silently turn into its base."""
    return _write(value, depth, write_kept)


def _write(value: Any, depth: int, write: Writer) -> Any:
    kind: Any = type(value)
    if kind is str:
        return check_text(value)
    if kind is int:
        return check_int(value)
    if kind is float:
        return check_float(value)
    if value is None or kind is bool or kind is bytes:
        return value
    if kind is list or kind is tuple:
        return write_items(value, depth, write)
    if kind is dict:
        return write_entries(value, depth, write_key, write)
    if dataclasses.is_dataclass(type(value)) and not isinstance(value, enum.Enum):
        return write_fields(value, depth, _layout(kind, write))
    if (scalar := native(value)) is not value:
        return write(scalar, depth)
    base, conversion = as_base(value)
    if write is write_kept:
        complaint = f"is of type {kind.__name__}, which would come back as a plain {type(base).__name__}"
        raise Misfit(f"{complaint}; use {conversion}")
    return write(base, depth)


def as_base(value: Any) -> tuple[Any, str]:
    """The built-in value behind an Enum or a subclass, and how a user would get it."""
    if isinstance(value, enum.Enum):
        return value.value, "its value"
    if isinstance(value, str):
        return str.__str__(value), "str() of it"
    bases: dict[type, type] = {numbers.Integral: int, numbers.Real: float, bytes: bytes}
    for family, base in (bases | {list: list, tuple: list, dict: dict}).items():
        if isinstance(value, family) and type(value).__module__ != "numpy":  # whose time spans pass for integers
            return base(value), f"{base.__name__}() of it"
    name = type(value).__name__
    raise Misfit(f"is of type {name}, which cannot be serialised; {REMEDIES.get(name, _USUAL_REMEDY)}")


def check_text(text: str) -> str:
    if "\0" in text or (not text.isascii() and any("\ud800" <= letter <= "\udfff" for letter in text)):
        raise Misfit("has a zero byte or is not Unicode text", "use bytes")
    return text


def check_int(number: int) -> int:
    if not -(2**63) <= number < 2**63:
        raise Misfit("does not fit a signed 64-bit integer", "use a string")
    return number


def check_float(number: float) -> float:
    if not math.isfinite(number):
        raise Misfit(f"is {number}, but numbers must be finite", "use None for no value")
    return number


def deeper(depth: int) -> int:
    if depth >= MAX_DEPTH:
        raise Misfit(f"is nested more than {MAX_DEPTH} deep; flatten it, and let nothing contain itself")
    return depth + 1


def write_items(items: Iterable[Any], depth: int, write: Writer) -> list[Any]:
    depth = deeper(depth)
    written: list[Any] = []
    try:
        for item in items:
            written.append(write(item, depth))
    except Misfit as misfit:
        raise misfit.within(f"[{len(written)}]") from None
    return written


def write_key(key: object) -> str:
    if not isinstance(key, str):
        raise Misfit(f"has the key {key!r}, but keys must be strings; use str(key)")
    try:
        return check_text(str.__str__(key))
    except Misfit as misfit:
        raise Misfit(f"has the key {key!r}, which {misfit.complaint}") from None


def write_entries(entries: Any, depth: int, write_name: Callable[[Any], str], write: Writer) -> dict[str, Any]:
    depth = deeper(depth)
    written = {}
    for key, item in entries.items():
        name = write_name(key)
        try:
            written[name] = write(item, depth)
        except Misfit as misfit:
            raise misfit.within(f"[{key!r}]") from None
    if len(written) != len(entries):
        raise Misfit("has two keys that would come back as one")
    return written


Layout = dict[str, tuple[str, Writer, bool]]
"""For the name of each field of a dataclass: its key, its writer, and whether it is left out when it is None."""


@functools.lru_cache(256)
def _layout(record: type, write: Writer) -> Layout:
    return {field.name: (key_of(field), write, field.default is None) for field in dataclasses.fields(record)}


def write_fields(record: Any, depth: int, layout: Layout) -> dict[str, Any]:
    if strays := getattr(record, "__dict__", layout).keys() - layout.keys():
        kind = type(record).__name__
        cause = (
            f", since {kind} has no such field" if hasattr(record, "SUBJECT") else f"; declare it as a field of {kind}"
        )
        raise Misfit(f"would be lost{cause}").within(f".{min(strays)}")
    depth = deeper(depth)
    written = {}
    for name, (key, write, omits_none) in layout.items():
        if (item := getattr(record, name)) is not None or not omits_none:
            try:
                written[key] = write(item, depth)
            except Misfit as misfit:
                raise misfit.within(f".{name}") from None
    return written
