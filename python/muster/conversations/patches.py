"""The difference between two plain values, so that a history grows by what has changed."""

from typing import Any

Patch = list[Any]
"""["=", value], ["{", {key: patch}, [keys that go]], or ["[", start, end, items] for a slice of a list."""


def is_same(one: object, other: object) -> bool:
    """Unlike ==, it tells 1 from 1.0 and True, and one order of keys from another."""
    return one is other or (one == other and repr(one) == repr(other))


def find(old: Any, new: Any) -> Patch | None:
    """None if they are the same."""
    if is_same(old, new):
        return None
    if type(old) is type(new) is dict and [key for key in old | new if key in new] == list(new):
        changes = {key: find(old[key], item) if key in old else ["=", item] for key, item in new.items()}
        return ["{", {key: each for key, each in changes.items() if each}, [key for key in old if key not in new]]
    if type(old) is type(new) is list:
        start = _count_same(old, new)
        tail = _count_same(old[start:][::-1], new[start:][::-1])
        return ["[", start, len(old) - tail, new[start : len(new) - tail]]
    return ["=", new]


def _count_same(one: list[Any], other: list[Any]) -> int:
    most = min(len(one), len(other))
    return most if is_same(one[:most], other[:most]) else next(i for i in range(most) if not is_same(one[i], other[i]))


def apply(old: Any, patch: Patch) -> Any:
    """It leaves `old` as it is."""
    if patch[0] == "{":
        changed = old | {key: apply(old.get(key), each) for key, each in patch[1].items()}
        for key in patch[2]:
            del changed[key]
        return changed
    return [*old[: patch[1]], *patch[3], *old[patch[2] :]] if patch[0] == "[" else patch[1]
