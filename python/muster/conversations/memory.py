"""The memory as one conversation has it. Other turns change the agent's memory while this one is suspended.

Its objects are its own, so that running through its history makes them again exactly. Once anybody else has changed the
memory, all of them are replaced: equal values do not show which object is which. A later write to a replaced one is
refused, since it would be lost.
"""

import collections
import dataclasses
import sys
from collections.abc import Iterable
from typing import Any

_SCALARS = {type(None), bool, int, float, str, bytes}
_HOLDERS = (list, dict, set, collections.deque)


def _is_record(value: object) -> bool:
    return dataclasses.is_dataclass(value) and not isinstance(value, type)


def _parts(value: Any) -> dict[Any, Any]:
    if isinstance(value, dict):
        return dict(value)
    if _is_record(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return dict(enumerate(value)) if isinstance(value, list | tuple | collections.deque) else {}


def _put(holder: Any, key: Any, item: object) -> None:
    if _is_record(holder):
        object.__setattr__(holder, key, item)
    else:
        holder[key] = item


def _look_of(value: object) -> object:
    parts = _parts(value)
    return [(key, _look_of(part)) for key, part in parts.items()] if parts else repr(value)


def _count_references(parts: Iterable[object]) -> list[int]:
    return [sys.getrefcount(each) for each in parts]


def _list_held(holder: object) -> list[object]:
    """The changeable objects within `holder` that something else refers to."""
    parts = _parts(holder)
    counts = _count_references(parts.values())
    held = []
    for part, count in zip(parts.values(), counts, strict=True):
        if type(part) not in _SCALARS:
            held += [part] if count > _UNHELD and (isinstance(part, _HOLDERS) or _is_record(part)) else []
            held += _list_held(part)
    return held


def _count_unheld() -> int:
    holder: list[object] = [[]]
    return _count_references(_parts(holder).values())[0]


_UNHELD = _count_unheld()


class OwnMemory:
    def __init__(self, root: Any) -> None:
        self.root = root
        self._replaced: list[tuple[object, object, object]] = []
        """Those that the conversation may still refer to, each with its field and how it looked."""

    def follow(self, new: Any) -> None:
        """`new` is the agent's memory, freshly read. The root stays the same object."""
        earlier, parts = _parts(self.root), _parts(new)
        if isinstance(self.root, dict):
            self.root.clear()
        for key, part in parts.items():
            _put(self.root, key, part)
        for key in list(earlier):
            self._replaced += [(each, key, _look_of(each)) for each in _list_held([earlier.pop(key)])]

    def find_lost_write(self) -> object | None:
        """The field of which the conversation has changed a former part."""
        lost = next((field for part, field, looked in self._replaced if _look_of(part) != looked), None)
        counts = _count_references(each[0] for each in self._replaced)
        self._replaced = [each for each, count in zip(self._replaced, counts, strict=True) if count >= _UNHELD]
        return lost
