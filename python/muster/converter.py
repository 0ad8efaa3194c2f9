"""Converts between an annotated value and plain data. Has the converters for scalars, enums and unions."""

import contextlib
import dataclasses
import enum
import types
import typing
from collections.abc import Callable, Sequence
from typing import Any, NoReturn

from muster.scalars import native, python_type
from muster.untyped import REMEDIES, Misfit, Writer, as_base, deeper, write_kept, write_sent

_TYPE_KEY = "_type"
_SCALARS = (bool, int, float, str, bytes)


@dataclasses.dataclass(frozen=True)
class Converter:
    """Whatever `write` accepts, `read` gives back as the annotated type. Both raise `Misfit`."""

    write: Writer
    read: Callable[[Any], Any]
    classes: frozenset[type]
    """Of the values that `read` gives."""
    kinds: frozenset[type]
    """Of the data that `write` gives."""


def converter(write: Writer, read: Callable[[Any], Any], gives: type, kind: type) -> Converter:
    return Converter(write, read, frozenset([gives]), frozenset([kind]))


UNTYPED = Converter(write_kept, lambda data: data, frozenset(), frozenset([*_SCALARS, list, dict]))


def spell(annotation: Any) -> str:
    """An annotation without the names of modules, which depend on how the program was started."""
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin in (typing.Union, types.UnionType):
        return " | ".join(sorted(map(spell, parts), key=lambda name: (name == "None", name)))
    if parts:
        return f"{spell(origin)}[{', '.join(map(spell, parts))}]"
    return {"NoneType": "None", "Ellipsis": "..."}.get(name := getattr(annotation, "__name__", repr(annotation)), name)


def mismatch(value: object, annotation: Any) -> Misfit:
    name = type(value).__name__
    remedy = f"; {REMEDIES[name]}" if name in REMEDIES and spell(annotation).startswith(("list", "tuple")) else ""
    shown = f" ({value!r:.40})" if isinstance(value, _SCALARS) else ""
    found = "is None" if value is None else f"is of type {name}{shown}"
    return Misfit(f"{found}, which its annotation ({spell(annotation)}) does not allow{remedy}")


def unsupported(annotation: Any, remedy: str = "use a built-in type, an Enum or a dataclass") -> Converter:
    """It refuses values rather than the class, so that such a field may be left at None."""

    def refuse(*_: object) -> NoReturn:
        raise Misfit(f"is annotated as {spell(annotation)}, which cannot be serialised; {remedy}")

    return Converter(refuse, refuse, frozenset(), frozenset())


def _as_scalar(kind: type, given: Any) -> Any:
    """A number changes its type only if it keeps its value, apart from the rounding of a huge int."""
    value = native(given)
    if type(value) not in _SCALARS:
        with contextlib.suppress(Misfit):
            value = as_base(value)[0]
    if type(value) is kind:
        return value
    if {type(value), kind} <= {bool, int, float}:
        with contextlib.suppress(OverflowError, ValueError):
            if (number := kind(value)) == value or kind is float:
                return number
    raise mismatch(given, kind)


def for_scalar(kind: type) -> Converter:
    def read(value: Any) -> Any:
        return value if type(value) is kind else _as_scalar(kind, value)

    def write(value: Any, depth: int) -> Any:
        try:
            return write_sent(value if type(value) is kind else _as_scalar(kind, value), depth)
        except Misfit as misfit:
            misfit.substitute += misfit.substitute and ", and let its annotation allow that"
            raise

    return converter(write, read, kind, kind)


def for_numpy_scalar(kind: type, base: type) -> Converter:
    inner = for_scalar(base)

    def read(data: Any) -> Any:
        value = inner.read(data)
        with contextlib.suppress(OverflowError):
            if native(scalar := kind(value)) == value or base is float:
                return scalar
        raise mismatch(data, kind)

    return converter(lambda value, depth: inner.write(read(value), depth), read, kind, base)


def for_enum(kind: type[enum.Enum]) -> Converter:
    """A member is stored as its value."""

    def read(data: Any) -> Any:
        with contextlib.suppress(ValueError):
            return kind(data)
        for member in kind:  # whose value may be a tuple
            if write_sent(member, 0) == data:
                return member
        raise mismatch(data, kind)

    def write(value: Any, depth: int) -> Any:
        if isinstance(value, enum.Enum) and not isinstance(value, kind):
            raise mismatch(value, kind)
        return write_sent(value if isinstance(value, kind) else read(write_sent(value, depth)), depth)

    try:
        kinds = frozenset(type(write_sent(member, 0)) for member in kind.__members__.values())
    except Misfit:
        return unsupported(kind, "give its members numbers or strings as their values")
    return Converter(write, read, frozenset([kind]), kinds)


def for_literal(annotation: Any) -> Converter:
    choices = [(write_sent(choice, 0), choice) for choice in typing.get_args(annotation)]

    def read(data: Any) -> Any:
        for plain, choice in choices:
            if plain == data:
                return choice
        raise mismatch(data, annotation)

    return Converter(
        lambda value, depth: write_sent(read(write_sent(value, depth)), depth),
        read,
        frozenset(type(choice) for _, choice in choices),
        frozenset(type(plain) for plain, _ in choices),
    )


def or_none(inner: Converter) -> Converter:
    write, read = inner.write, inner.read
    return Converter(
        lambda value, depth: None if value is None else write(value, depth),
        lambda data: None if data is None else read(data),
        inner.classes | {type(None)},
        inner.kinds | {type(None)},
    )


def _look_alike(members: Sequence[Converter]) -> bool:
    """Whether the same data could stand for two different values."""
    return any(
        one.kinds & other.kinds and not (one.classes | other.classes) <= set(_SCALARS)
        for place, one in enumerate(members)
        for other in members[:place]
    )


def for_union(annotation: Any, parts: dict[Any, Converter]) -> Converter:
    """Where the members look alike as plain data, a value is stored with the name of its type."""
    members = {spell(part): parts[part] for part in sorted(parts, key=spell)}  # the order in a union means nothing
    if len(members) < len(parts):
        return unsupported(annotation, "give each of its classes a name of its own")
    is_named = _look_alike(list(members.values()))

    def write(value: Any, depth: int) -> Any:
        kind = type(value)
        own = [name for name, member in members.items() if {kind, python_type(kind)} & member.classes]
        misfit = None
        for name in own + [name for name in members if name not in own]:
            try:
                data = members[name].write(value, deeper(depth) if is_named else depth)
                return {_TYPE_KEY: name, "value": data} if is_named else data
            except Misfit as error:
                misfit = misfit or (error if name in own else None)
        raise misfit or mismatch(value, annotation)

    def read(data: Any) -> Any:
        if is_named and isinstance(data, dict) and data.keys() == {_TYPE_KEY, "value"}:
            if data[_TYPE_KEY] not in members:
                raise Misfit(f"is of type {data[_TYPE_KEY]}, which its annotation ({spell(annotation)}) does not allow")
            return members[data[_TYPE_KEY]].read(data["value"])
        for is_own in (True, False):
            values = []
            for member in members.values():
                with contextlib.suppress(Misfit):
                    values += [member.read(data)] if (type(data) in member.kinds) == is_own else []
            if any(value != values[0] for value in values):
                raise Misfit(f"fits more than one type of {spell(annotation)}; give each its own field")
            if values:
                return values[0]
        raise mismatch(data, annotation)

    classes = frozenset().union(*(member.classes for member in members.values()))
    kinds = frozenset().union(*(member.kinds for member in members.values()))
    return Converter(write, read, classes, frozenset([dict]) if is_named else kinds)
