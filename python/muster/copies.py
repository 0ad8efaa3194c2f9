"""Copies one value many times. It is analysed once, so that the copies can share its immutable parts."""

import copy
import enum
from collections.abc import Callable, Iterable
from typing import Any

Copier = Callable[[], Any]

_IMMUTABLE = (type(None), int, float, str, bytes, enum.Enum)


class _Tangled(Exception):
    """A mutable part is reached twice, which only `deepcopy` preserves."""


def copier(value: Any) -> Copier:
    """Each call of the result gives a deep copy. Nothing else may hold on to `value`."""
    try:
        return _plan(value, set()) or (lambda: value)
    except _Tangled:
        return lambda: copy.deepcopy(value)


def flat_parts(value: Any) -> dict[str, Any] | None:
    """The items of a dict or the attributes of an object, unless any of them could be changed in place."""
    parts = value if type(value) is dict else getattr(value, "__dict__", None)
    try:
        return None if parts is None or _plan_parts(parts.items(), set()) else parts
    except _Tangled:
        return None


def _plan(value: Any, seen: set[int]) -> Copier | None:
    """None for an immutable value."""
    if isinstance(value, _IMMUTABLE):
        return None
    if id(value) in seen:
        raise _Tangled
    seen.add(id(value))
    if type(value) in (list, dict):
        parts = _plan_parts(enumerate(value) if type(value) is list else value.items(), seen)
        return (lambda: _fill(value.copy(), parts)) if parts else value.copy
    if hasattr(type(value), "__dataclass_params__") and hasattr(value, "__dict__"):
        parts = _plan_parts(vars(value).items(), seen)
        if parts or not value.__dataclass_params__.frozen:
            return lambda: _rebuild(value, parts)
    elif not isinstance(value, tuple) or _plan_parts(enumerate(value), seen):
        return lambda: copy.deepcopy(value)
    seen.remove(id(value))
    return None


def _plan_parts(parts: Iterable[tuple[Any, Any]], seen: set[int]) -> list[tuple[Any, Copier]]:
    return [(place, plan) for place, part in parts if (plan := _plan(part, seen))]


def _fill(container: Any, parts: list[tuple[Any, Copier]]) -> Any:
    for place, plan in parts:
        container[place] = plan()
    return container


def _rebuild(record: Any, parts: list[tuple[Any, Copier]]) -> Any:
    twin = object.__new__(type(record))
    object.__setattr__(twin, "__dict__", _fill(vars(record).copy(), parts))
    return twin
