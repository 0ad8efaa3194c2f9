"""The memory as one conversation has it. Other turns change the agent's memory while this one is suspended.

Its objects are its own, so that running through its history makes them again exactly. Those that nobody else has
changed stay in the memory across an await. The others are replaced, and a later write to one of them is refused,
since it would be lost.
"""

import collections
import dataclasses
import sys
from collections.abc import Iterable
from typing import Any

from muster.conversations.patches import is_same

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


def _graft(old: object, new: Any) -> Any:
    """`new`, with those parts of `old` in it that are the same."""
    if type(old) is not type(new):
        return new
    if old == new if isinstance(new, set | frozenset) else is_same(old, new):
        return old
    earlier = _parts(old)
    for key, item in () if isinstance(new, tuple) else _parts(new).items():
        if key in earlier:
            _put(new, key, _graft(earlier[key], item))
    return new


def _count_references(parts: Iterable[object]) -> list[int]:
    return [sys.getrefcount(each) for each in parts]


def _list_held(holder: object, kept: object, unheld: int) -> list[object]:
    """The changeable objects within `holder` that have not gone on into `kept`, and that something else refers to."""
    parts, successors = _parts(holder), _parts(kept)
    counts = _count_references(parts.values())
    held = []
    for (key, part), count in zip(parts.items(), counts, strict=True):
        if part is not successors.get(key):
            held += [part] if count > unheld and (isinstance(part, _HOLDERS) or _is_record(part)) else []
            held += _list_held(part, successors.get(key), unheld)
    return held


def _count_unheld() -> int:
    holder: list[object] = [[]]
    return _count_references(_parts(holder).values())[0]


_UNHELD = _count_unheld()


class OwnMemory:
    def __init__(self, root: Any) -> None:
        self.root = root
        self._replaced: list[tuple[object, object, str]] = []
        """Those that the conversation may still refer to, each with its field and how it looked."""

    def follow(self, new: Any) -> None:
        """`new` is the agent's memory, freshly read. The root stays the same object."""
        earlier, parts = _parts(self.root), _parts(new)
        if isinstance(self.root, dict):
            self.root.clear()
        for key in parts:
            _put(self.root, key, _graft(earlier[key], parts[key]) if key in earlier else parts[key])
        parts = _parts(self.root)
        for key in [key for key in earlier if earlier[key] is not parts.get(key)]:
            held = _list_held([earlier.pop(key)], [parts.get(key)], _UNHELD)
            self._replaced += [(each, key, repr(each)) for each in held]

    def find_lost_write(self) -> object | None:
        """The field of which the conversation has changed a former part."""
        lost = next((field for part, field, looked in self._replaced if repr(part) != looked), None)
        counts = _count_references(each[0] for each in self._replaced)
        self._replaced = [each for each, count in zip(self._replaced, counts, strict=True) if count >= _UNHELD]
        return lost
