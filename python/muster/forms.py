"""Compiles a type annotation for the extension, which then converts its usual values without running any Python."""

import dataclasses
import enum
import sys
import types
import typing
from collections.abc import Callable
from typing import Any, NamedTuple

from muster import _native
from muster.annotated import Source, converter_for
from muster.untyped import key_of, write_sent


class Kind(enum.IntEnum):
    OTHER = 0
    ANY = 1
    BOOL = 2
    INT = 3
    FLOAT = 4
    TEXT = 5
    WORD = 6
    OPTIONAL = 7
    LIST = 8
    TUPLE = 9
    RECORD = 10


class Node(NamedTuple):
    """As python/extension/form.c reads it. The last four are for a field of a record."""

    kind: Kind
    detail: object = None
    items: "tuple[Node, ...]" = ()
    has_dict: bool = False
    name: str = ""
    slot: object = None
    key: str = ""
    omits_none: bool = False


_SIMPLE: dict[Any, Kind] = {Any: Kind.ANY, bool: Kind.BOOL, int: Kind.INT, float: Kind.FLOAT, str: Kind.TEXT}


def form_for(annotation: Any, source: Source, read: Callable[[Any], Any], write: Callable[[Any], Any]) -> _native.Form:
    """`read` and `write` convert the whole value, if any part of it is unusual."""
    return _native.Form(_node(annotation, source, ()), read, write)


def record_node(kind: Any, items: list[Node], source: Source = Source.MEMORY) -> Node:
    """For a dataclass, with a node for each field."""
    fields = []
    for field, item in zip(dataclasses.fields(kind), items, strict=True):
        slot = getattr(kind, field.name, None)
        if field.default is None and item.kind is not Kind.OPTIONAL:
            item = Node(Kind.OPTIONAL, items=(item,))
        fields.append(
            item._replace(
                name=sys.intern(field.name),
                slot=slot if isinstance(slot, types.MemberDescriptorType) else None,
                key=key_of(field),
                omits_none=field.default is None or (source is Source.BROKER and item.kind is Kind.OPTIONAL),
            )
        )
    return Node(Kind.RECORD, kind, tuple(fields), kind.__dictoffset__ != 0)


def _node(annotation: Any, source: Source, within: tuple[type, ...]) -> Node:
    origin, parts = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is None and annotation in _SIMPLE:
        return Node(_SIMPLE[annotation])
    if origin is typing.Literal and all(type(part) is str and part.isascii() for part in parts):
        return Node(Kind.WORD, parts)
    if origin in (typing.Union, types.UnionType) and len(parts) == 2 and type(None) in parts:
        return Node(Kind.OPTIONAL, items=(_node(parts[parts[0] is type(None)], source, within),))
    if origin in (list, tuple) and parts and Ellipsis not in parts:
        items = tuple(_node(part, source, within) for part in parts)
        return Node(Kind.LIST if origin is list else Kind.TUPLE, items=items)
    if annotation not in within and (hints := _hints_if_plain(annotation)) is not None:
        fields = dataclasses.fields(annotation)
        return record_node(
            annotation, [_node(hints[field.name], source, (*within, annotation)) for field in fields], source
        )
    converter = converter_for(annotation, source)
    return Node(Kind.OTHER, (converter.read, write_sent if source is Source.BROKER else converter.write))


def _hints_if_plain(kind: Any) -> dict[str, Any] | None:
    """None unless it is a dataclass whose instances are made by nothing but assigning their fields."""
    if not (isinstance(kind, type) and dataclasses.is_dataclass(kind)) or issubclass(kind, enum.Enum):
        return None
    own: Any = kind
    is_generated = getattr(getattr(own.__init__, "__code__", None), "co_filename", "") == "<string>"
    if not is_generated or hasattr(kind, "__post_init__") or own.__new__ is not object.__new__:
        return None
    try:
        return typing.get_type_hints(kind)
    except NameError:  # the converter words that
        return None
