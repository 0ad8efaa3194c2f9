"""Turns Python values into the plain data that a frame can carry, and back into what a type annotation asks for."""

import dataclasses
import functools
import math
import numbers
import types
import typing
from collections.abc import Callable
from typing import Any

from muster.errors import MusterError

MAX_DEPTH = 24

Reader = Callable[[Any], Any]

_REMEDIES = {"set": "use a sorted list", "frozenset": "use a sorted list", "ndarray": "use its tolist()"}
_USUAL_REMEDY = "use None, numbers, strings, bytes, lists, dicts and dataclasses"


class _Misfit(Exception):
    """Gathers its path on the way out, so that a value that fits costs no bookkeeping."""

    def __init__(self, complaint: str) -> None:
        self.complaint = complaint
        self.steps: list[str] = []

    def within(self, step: str) -> "_Misfit":
        self.steps.insert(0, step)
        return self

    def error(self, root: str) -> MusterError:
        return MusterError(f"{root}{''.join(self.steps)} {self.complaint}")


def key_of(field: "dataclasses.Field[Any]") -> str:
    """A field's key in a frame. It differs from the name where Python forbids that, as with `from`."""
    return str(field.metadata.get("key", field.name))


def to_plain(value: object, root: str) -> Any:
    """A copy of `value` that the broker will accept. An error calls it `root`."""
    try:
        return _flatten(value, 0)
    except _Misfit as misfit:
        raise misfit.error(root) from None


def _flatten(value: object, depth: int) -> Any:
    if value is None or isinstance(value, bool | bytes):
        return value
    if isinstance(value, str):
        return _text(value)
    if isinstance(value, float | int | numbers.Real):
        return _number(value)
    if depth >= MAX_DEPTH:
        raise _Misfit(f"is nested more than {MAX_DEPTH} deep; flatten it, and let nothing contain itself")
    if isinstance(value, list | tuple):
        return [_part(item, depth, "[{}]", index) for index, item in enumerate(value)]
    if isinstance(value, dict):
        return {_key(key): _part(item, depth, "[{!r}]", key) for key, item in value.items()}
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return _flatten_record(value, depth)
    name = type(value).__name__
    raise _Misfit(f"is of type {name}, which cannot be serialised; {_REMEDIES.get(name, _USUAL_REMEDY)}")


def _flatten_record(record: Any, depth: int) -> dict[str, Any]:
    fields = dataclasses.fields(record)
    if strays := getattr(record, "__dict__", {}).keys() - {field.name for field in fields}:
        raise _Misfit(f"would be lost; declare it as a field of {type(record).__name__}").within(f".{min(strays)}")
    return {
        key_of(field): _part(item, depth, ".{}", field.name)
        for field in fields
        if (item := getattr(record, field.name)) is not None or field.default is not None
    }


def _part(item: object, depth: int, step: str, place: object) -> Any:
    try:
        return _flatten(item, depth + 1)
    except _Misfit as misfit:
        raise misfit.within(step.format(place)) from None


def _key(key: object) -> str:
    if not isinstance(key, str):
        raise _Misfit(f"has the key {key!r}, but keys must be strings; use str(key)")
    return _text(key)


def _text(text: str) -> str:
    if "\0" in text or (not text.isascii() and any("\ud800" <= letter <= "\udfff" for letter in text)):
        raise _Misfit("has a zero byte or is not Unicode text; use bytes")
    return text


def _number(number: float | numbers.Real) -> float:
    if not isinstance(number, float) and isinstance(number, int | numbers.Integral):
        if not -(2**63) <= int(number) < 2**63:
            raise _Misfit("does not fit a signed 64-bit integer; use a string or a float")
        return int(number)
    if not math.isfinite(number):
        raise _Misfit(f"is {number}, but numbers must be finite; use None for no value")
    return float(number)


def from_plain(annotation: Any, data: object, root: str) -> Any:
    """Builds the dataclasses and tuples that `annotation` names. A dataclass drops the keys that it does not know."""
    try:
        return _reader(annotation)(data)
    except _Misfit as misfit:
        raise misfit.error(root) from None


def _unchanged(data: Any) -> Any:
    return data


def _expect(kind: type, data: Any) -> Any:
    if not isinstance(data, kind):
        raise _Misfit(f"is of type {type(data).__name__}, which its annotation does not allow")
    return data


@functools.cache
def _reader(annotation: Any) -> Reader:
    origin, parts = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if isinstance(origin, type) and dataclasses.is_dataclass(origin):
        return functools.partial(_read_record, origin)
    if origin in (typing.Union, types.UnionType):
        return _union_reader([_reader(part) for part in parts if part is not type(None)])
    if origin is tuple and parts and parts[-1] is not Ellipsis:
        return functools.partial(_read_tuple, [_reader(part) for part in parts])
    if origin in (list, tuple):
        read_item = _reader(parts[0] if parts else Any)
        return lambda data: origin(map(read_item, _expect(list, data)))
    if origin is dict and parts:
        read_value = _reader(parts[1])
        return lambda data: {key: read_value(item) for key, item in _expect(dict, data).items()}
    return _unchanged


def _union_reader(readers: list[Reader]) -> Reader:
    if all(read is _unchanged for read in readers):
        return _unchanged
    if len(readers) > 1:
        raise _Misfit("is annotated with a union that plain data cannot tell apart; give each kind its own field")
    return lambda data: None if data is None else readers[0](data)


def _read_tuple(readers: list[Reader], data: Any) -> tuple[Any, ...]:
    if len(_expect(list, data)) != len(readers):
        raise _Misfit(f"has {len(data)} items, and its annotation {len(readers)}")
    return tuple(read(item) for read, item in zip(readers, data, strict=True))


@functools.cache
def _layout(record: type) -> list[tuple[str, str, Any, bool]]:
    """For each field: its name, its key, its annotation, and whether it is required."""
    annotations = typing.get_type_hints(record)
    return [
        (field.name, key_of(field), annotations[field.name], _is_required(field))
        for field in dataclasses.fields(record)
    ]


def _is_required(field: "dataclasses.Field[Any]") -> bool:
    return field.default is dataclasses.MISSING and field.default_factory is dataclasses.MISSING


def _read_record(record: type, data: Any) -> Any:
    _expect(dict, data)
    values = {}
    for name, key, annotation, required in _layout(record):
        try:
            if key in data:
                values[name] = _reader(annotation)(data[key])
            elif required:
                raise _Misfit("is missing, and has no default")
        except _Misfit as misfit:
            raise misfit.within(f".{name}") from None
    return record(**values)
