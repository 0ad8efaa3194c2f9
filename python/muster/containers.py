"""Converters for annotations that hold others: sequences, sets and maps."""

import collections
import json
import typing
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from muster.converter import UNTYPED, Converter, converter, mismatch, spell
from muster.untyped import Misfit, deeper, write_entries, write_items, write_key

Part = Callable[[], Converter]
"""Looked up at its first use, since an annotation may contain itself."""


def _expect(kinds: type | tuple[type, ...], value: Any, annotation: Any) -> Any:
    if not isinstance(value, kinds):
        raise mismatch(value, annotation)
    return value


def _hashable(value: Any) -> Any:
    try:
        hash(value)
    except TypeError:
        complaint = f"has a member that would come back as a {type(value).__name__}"
        raise Misfit(f"{complaint}; name its type in the annotation, as in set[tuple[int, int]]") from None
    return value


def for_sequence(annotation: Any, kind: type, item: Part) -> Converter:
    """A list, or a tuple of any length."""
    return converter(
        lambda value, depth: write_items(_expect((list, tuple), value, annotation), depth, item().write),
        lambda data: kind(map(item().read, _expect(list, data, annotation))),
        kind,
        list,
    )


def for_tuple(annotation: Any, kind: Any, items: Callable[[], Sequence[Converter]]) -> Converter:
    """A tuple with a type for each place, which may be a NamedTuple."""

    def pair(values: Any) -> "zip[tuple[Converter, Any]]":
        if len(_expect((list, tuple), values, annotation)) != len(items()):
            raise Misfit(f"has {len(values)} items, and its annotation {len(items())}")
        return zip(items(), values, strict=True)

    def write(value: Any, depth: int) -> Any:
        if kind is not tuple and hasattr(value, "_fields") and type(value) is not kind:
            raise mismatch(value, annotation)
        return write_items(pair(value), depth, lambda both, depth: both[0].write(both[1], depth))

    build = getattr(kind, "_make", kind)
    return converter(write, lambda data: build([item.read(part) for item, part in pair(data)]), kind, list)


def for_set(annotation: Any, kind: type, item: Part) -> Converter:
    """It is stored in an order that depends on its members alone."""

    def read(data: Any) -> Any:
        return kind(map(_hashable, map(item().read, _expect(list, data, annotation))))

    def write(value: Any, depth: int) -> Any:
        data = write_items(_expect((set, frozenset, list, tuple), value, annotation), depth, item().write)
        if item().kinds & {list, dict}:
            read(data)
        return sorted(data, key=repr)

    return converter(write, read, kind, list)


def for_deque(annotation: Any, item: Part) -> Converter:
    def write(value: Any, depth: int) -> Any:
        items = write_items(_expect(collections.deque, value, annotation), deeper(depth), item().write)
        return {"items": items, "maxlen": value.maxlen}

    def read(data: Any) -> Any:
        stored = data if isinstance(data, dict) else {"items": data}
        items = _expect(list, stored.get("items"), annotation)
        return collections.deque(map(item().read, items), stored.get("maxlen"))

    return converter(write, read, collections.deque, dict)


def _for_keys(key: Converter) -> tuple[Callable[[Any], Any], Callable[[str], Any]]:
    """A frame's keys are strings, so one of another type is stored as JSON."""
    if key is UNTYPED or key.classes == {str}:
        return lambda name: key.write(write_key(name), 0), key.read
    if key.kinds == {str}:
        return lambda name: key.write(name, 0), key.read

    def read(text: str) -> Any:
        try:
            return _hashable(key.read(json.loads(text)))
        except ValueError:
            raise Misfit(f"has the key {text!r}, which its annotation does not allow") from None

    def write(name: Any) -> str:
        try:
            text = json.dumps(key.write(name, 0), separators=(",", ":"))
        except TypeError:
            raise Misfit(f"has bytes in the key {name!r}; use their hex(), and annotate it as str") from None
        except Misfit as misfit:
            raise Misfit(f"has a key that {misfit.complaint}") from None
        if key.kinds & {list, dict}:
            read(text)
        return text

    return write, read


def for_map(annotation: Any, kind: type, key: Converter, item: Part) -> Converter:
    """A dict, an OrderedDict or a Counter."""
    write_name, read_name = _for_keys(key)

    def read(data: Any) -> Any:
        read_item = item().read
        entries = {read_name(name): read_item(part) for name, part in _expect(dict, data, annotation).items()}
        return entries if kind is dict else kind(entries)

    return converter(
        lambda value, depth: write_entries(_expect(Mapping, value, annotation), depth, write_name, item().write),
        read,
        kind,
        dict,
    )


def for_defaultdict(annotation: Any, key: Converter, item: Part) -> Converter:
    """A function cannot be stored, so the factory must be the class that the annotation gives the values."""
    inner = for_map(annotation, dict, key, item)
    parts = typing.get_args(annotation)
    factory = parts and (typing.get_origin(parts[1]) or parts[1])

    def write(value: Any, depth: int) -> Any:
        if not isinstance(factory, type) or getattr(value, "default_factory", factory) is not factory:
            complaint = f"has a default_factory that its annotation ({spell(annotation)}) does not name"
            raise Misfit(f"{complaint}; use a dict, or a pair such as defaultdict[str, list] and defaultdict(list)")
        return inner.write(value, depth)

    def read(data: Any) -> Any:
        return collections.defaultdict(factory if isinstance(factory, type) else None, inner.read(data))

    return converter(write, read, collections.defaultdict, dict)


def for_typed_dict(annotation: Any, items: Callable[[], Mapping[str, Converter]]) -> Converter:
    def write(value: Any, depth: int) -> Any:
        pairs = {key: (items().get(key, UNTYPED), part) for key, part in _expect(dict, value, annotation).items()}
        return write_entries(pairs, depth, write_key, lambda both, depth: both[0].write(both[1], depth))

    def read(data: Any) -> Any:
        return {key: items().get(key, UNTYPED).read(part) for key, part in _expect(dict, data, annotation).items()}

    return converter(write, read, dict, dict)
