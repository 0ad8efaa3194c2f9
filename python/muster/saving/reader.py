"""Reads what state_writer.c wrote. The bytes may be a stranger's: any exception means that they are damaged."""

import enum
import functools
import struct
import sys
import types
from collections.abc import Callable, Iterable
from typing import Any

from muster import _native
from muster._native import Body, Grid
from muster.errors import MusterError
from muster.saving import spaces, standard
from muster.saving.basics import MOST_DEPTH, MOST_PLACES, Parts, require
from muster.saving.describer import Classes, optional_part
from muster.saving.objects import Layout

Filler = Callable[..., None]

_SINGLETONS = {"N": None, "T": True, "F": False}
_STANDARD = {kind.name: kind.make for kind in standard.KINDS.values()}
_SPACES = "grid", "plane", "network"
_TABLES = "frame", "series", "index"
_PLAIN = type(None), bool, int, float, str, bytes
_HELD_OBJECTS = {
    **dict.fromkeys(("frozenset", "slice", "method", "datetime", *_TABLES), slice(0, None)),
    **dict.fromkeys(("layer", "view", "timezone", "generator", "random-state"), slice(0, 1)),
    "bits": slice(1, 2),
    "time": slice(4, 5),
    "object": slice(2, None),
}
"""Where a head of each kind may have other than plain data."""
_REAL = struct.Struct("<d")


class Reader:
    def __init__(self, data: bytes, at: int, classes: Classes, constants: dict[str, list[Any]]) -> None:
        self._data, self._at, self._classes, self._constants = data, at, classes, constants
        self._objects: list[Any] = []
        self._waiting: list[tuple[Any, Filler | None]] = []
        self._hashing: list[Callable[[], None]] = []
        self._places = 0
        self._unclaimed = 0
        """How often a space holds a body that has not yet named it."""
        self._spare_items = len(data)

    def read(self, world: object) -> Any:
        self._objects.append(world)
        root = self._value(0)
        for shell, fill in self._waiting:
            if fill:
                fill(*self._items(0))
            elif type(shell) is list:
                shell.extend(self._items(0))
            elif type(shell) is dict:
                self._hashing.append(functools.partial(shell.update, self._entries()))
            else:
                self._fill_body(shell)
        require(self._at == len(self._data), "it goes on after its end")
        require(self._unclaimed == 0, "a body does not know its space")
        # Last, and the innermost first, since the hash of a key may depend on any other content.
        for fill in reversed(self._hashing):
            fill()
        return root

    def _number(self) -> int:
        number = shift = 0
        while (byte := self._data[self._at]) >= 0x80:
            require(shift < 63, "a number is too long")
            number |= (byte & 0x7F) << shift
            shift += 7
            self._at += 1
        self._at += 1
        return number | byte << shift

    def _bytes(self, size: int) -> bytes:
        self._at += size
        require(self._at <= len(self._data), "it is cut short")
        return self._data[self._at - size : self._at]

    def _items(self, depth: int) -> Parts:
        items = []
        for _ in range(self._number()):  # a comprehension would take a frame of the stack
            items.append(self._value(depth))
        return tuple(items)

    def _entries(self) -> list[tuple[Any, Any]]:
        return [(self._value(0), self._value(0)) for _ in range(self._number())]

    def _value(self, depth: int) -> Any:
        tag = chr(self._data[self._at])
        self._at += 1
        if tag == "s":
            return self._bytes(self._number()).decode("utf-8", "surrogatepass")
        if tag == "i":
            number = self._number()
            return ~(number >> 1) if number & 1 else number >> 1
        if tag == "r":
            return self._objects[self._number()]
        if tag == "d":
            return _REAL.unpack(self._bytes(_REAL.size))[0]
        if tag in _SINGLETONS:
            return _SINGLETONS[tag]
        if tag in "bI":
            data = self._bytes(self._number())
            return data if tag == "b" else int(data, 16)
        require(depth < MOST_DEPTH, "it is nested too deeply")
        if tag == "t":
            return self._items(depth + 1)
        if tag in "lmBR":
            shell: Any = [] if tag == "l" else {} if tag == "m" else self._body(tag == "R", depth + 1)
            self._objects.append(shell)
            self._waiting.append((shell, None))
            return shell
        require(tag in "vno", "a value has an unknown tag")
        value, fill = self._make(self._items(depth + 1))
        if tag != "v":
            self._objects.append(value)
        if tag == "n":
            fill(*self._items(depth + 1))
        elif tag == "o":
            self._waiting.append((value, fill))
        return value

    def _body(self, is_removed: bool, depth: int) -> Body:
        slot, serial = self._number(), self._number()
        body = Body(self._value(depth), self._value(depth), self._value(depth), slot, serial)
        if is_removed:
            _native.remove_body(body)
        return body

    def _fill_body(self, body: Body) -> None:
        held_by = self._items(0)
        require(len(set(map(id, held_by))) == len(held_by), "a body is in a space twice")
        _native.set_spaces(body, held_by)
        self._unclaimed -= len(held_by)
        vars(body).update(interned(self._entries()))

    def _make(self, head: Parts) -> tuple[Any, Filler]:
        """An object, and the function that takes its content."""
        kind, *parts = head
        require(type(kind) is str and _is_plain(_plain_parts(kind, head[1:])), "a value has parts of the wrong type")
        if kind == "object":
            layout = self._classes.layout(self._class(*parts[:2]))
            if not layout:
                raise MusterError(f"the saved state has an instance of {parts[1]!r:.200}, which is no plain class")
            value = layout.make(head[5:])
            fill = functools.partial(self._fill_object, layout, value)
            if parts[2:]:
                fill(*parts[2:])
            return value, fill
        if kind == "object-array":
            arrays = optional_part("arrays")
            value = arrays.make_object_array(self._spare_items, *parts)
            self._spare_items -= value.size
            return value, functools.partial(arrays.fill_object_array, value)
        if kind in _SPACES:
            self._places += spaces.places(head)
            require(self._places <= MOST_PLACES, "its spaces are too large")
            self._unclaimed += len(parts[0][0])
            return spaces.make(head), _no_content
        return self._maker(kind)(*parts), _no_content

    def _maker(self, kind: str) -> Any:
        own = {
            "global": self._global,
            "name": self._classes.names.find,
            "enum": self._member,
            "method": _method,
            "layer": _layer,
            "frozenset": lambda *members: frozenset(members),
        }
        if maker := own.get(kind) or _STANDARD.get(kind):
            return maker
        return optional_part("frames" if kind in _TABLES else "arrays").MAKERS[kind]

    def _class(self, home: str, path: str) -> Any:
        found = self._classes.names.find(home, path)
        require(isinstance(found, type), "an object has no class")
        return found

    def _fill_object(self, layout: Layout, value: object, names: Parts, values: Parts, *items: Any) -> None:
        require(type(names) is tuple and type(values) is tuple, "an object has no attributes")
        for name, item in interned(zip(names, values, strict=True)):
            layout.set_attribute(value, name, item)
        require(all(type(each) is tuple for each in items[:2]) or not layout.needs_hashes, "a dict has no items")
        if layout.needs_hashes:
            self._hashing.append(functools.partial(layout.set_items, value, items))
        else:
            layout.set_items(value, items)

    def _global(self, name: str, number: int) -> Any:
        within = self._constants.get(name, [])
        if not 0 <= number < len(within) or within[number] is None:
            raise MusterError(f"the saved state needs the global {name!r:.200}, which the model has lost or changed")
        return within[number]

    def _member(self, home: str, path: str, key: str | int) -> Any:
        kind = self._class(home, path)
        require(issubclass(kind, enum.Enum), "a member has no Enum")
        if issubclass(kind, enum.Flag):
            known = kind._value2member_map_
            return known[key] if key in known else vars(enum.Flag)["_missing_"].__func__(kind, key)
        if key not in kind._member_map_:
            raise MusterError(f"the saved state needs {f'{path}.{key}'!r:.200}, which the model does not define")
        return kind._member_map_[key]


def interned(attributes: Iterable[tuple[Any, Any]]) -> list[tuple[str, Any]]:
    """CPython looks up an attribute faster if its name is the very string that the code has."""
    return [(sys.intern(name), value) for name, value in attributes]


def _plain_parts(kind: str, parts: Parts) -> Parts:
    """Those that must not be objects, whose methods would run if they were used as numbers or names."""
    if kind in _SPACES:
        require(type(parts[0]) is tuple and type(parts[0][0]) is tuple, "a space has no bodies")
        return (*parts[0][1:], *parts[1:])
    held = _HELD_OBJECTS.get(kind, slice(0, 0))
    return parts[: held.start] + (parts[held.stop :] if held.stop is not None else ())


def _is_plain(value: object) -> bool:
    return all(map(_is_plain, value)) if type(value) is tuple else type(value) in _PLAIN


def _no_content() -> None:
    pass


def _method(function: Any, owner: object) -> Any:
    require(type(function) is types.FunctionType, "a method has no function")
    return types.MethodType(function, owner)


def _layer(grid: Any, name: str) -> Any:
    require(type(grid) is Grid, "a layer has no grid")
    return grid.layers[name]
