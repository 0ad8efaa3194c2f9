"""Takes apart instances of Python classes and the standard containers, and makes them without running their code."""

import collections
import dataclasses
import functools
import types
import typing
from typing import Any

from muster.saving.basics import BY_VALUE, FILLED_LATER, FILLED_NOW, Parts, require

_MAPPINGS = (collections.OrderedDict, collections.defaultdict, dict)
_VALUES: dict[type, Any] = {
    tuple: lambda value: tuple(tuple.__iter__(value)),
    int: int.__int__,
    float: float.__float__,
    str: str.__str__,
}
_BASES = (*_MAPPINGS, *_VALUES, list, set, collections.deque, types.SimpleNamespace, object)
_STATELESS: tuple[Any, ...] = (typing.Generic,)
_HEAP_TYPE, _IMMUTABLE_TYPE = 1 << 9, 1 << 8


def _is_written_in_python(kind: type) -> bool:
    has_own_new = isinstance(vars(kind).get("__new__"), types.BuiltinFunctionType)
    return kind.__flags__ & (_HEAP_TYPE | _IMMUTABLE_TYPE) == _HEAP_TYPE and not has_own_new


def is_plain(kind: type) -> bool:
    """Whether all of an instance is in its attributes and items. A finalizer would run on what a file chose."""
    return all(
        each in _BASES or each in _STATELESS or (_is_written_in_python(each) and "__del__" not in vars(each))
        for each in kind.__mro__
    )


def hashes_by_address(kind: Any) -> bool:
    return kind.__hash__ is vars(object)["__hash__"]


def has_own_hash(kind: Any) -> bool:
    return kind.__hash__ is not None and not hashes_by_address(kind)


def is_frozen(kind: Any) -> bool:
    options = getattr(kind, "__dataclass_params__", None)
    return bool(dataclasses.is_dataclass(kind) and options and options.frozen and options.eq)


def refill(members: set[Any], ordered: Parts) -> None:
    """Leaves nothing of a set's history, on which the order of its iteration depends. Only pop() moves the place where
    the next pop() begins."""
    set.clear(members)
    set.add(members, 0)
    set.pop(members)
    set.clear(members)
    set.update(members, ordered)


class Layout:
    """Where the instances of a plain class keep their state."""

    def __init__(self, kind: type, is_users: bool) -> None:
        self.kind = kind
        self.base: Any = next(each for each in _BASES if each in kind.__mro__)
        members = [item for each in reversed(kind.__mro__) if each not in _BASES for item in vars(each).items()]
        self.slots = {name: each for name, each in sorted(members, key=lambda item: item[0]) if _is_slot(each)}
        self.has_dict = kind.__dictoffset__ != 0
        # A library's caches, such as the views of a networkx graph, come and go as it is looked at.
        self.caches = {name for name, each in members if isinstance(each, functools.cached_property) and not is_users}
        self.caches |= {"__orig_class__"} if any(each in _STATELESS for each in kind.__mro__) else set()
        if self.base in _VALUES or is_frozen(kind):
            self.manner = BY_VALUE
        else:
            self.manner = FILLED_NOW if has_own_hash(kind) else FILLED_LATER

    def vars(self, value: object) -> dict[str, Any]:
        found: dict[str, Any] = object.__getattribute__(value, "__dict__") if self.has_dict else {}
        return found

    def attributes(self, value: object) -> dict[str, Any]:
        found = self.vars(value)
        if self.caches or self.slots:
            found = {name: each for name, each in found.items() if name not in self.caches}
            for name, slot in self.slots.items():
                try:
                    found[name] = slot.__get__(value)
                except AttributeError:
                    continue
        return found

    def set_attribute(self, value: object, name: str, item: object) -> None:
        if name in self.slots:
            self.slots[name].__set__(value, item)
        else:
            require(self.has_dict and type(name) is str, f"a {self.kind.__name__} cannot have an attribute it had")
            self.vars(value)[name] = item

    def items(self, value: Any) -> Parts:
        """Not for a set, whose members have to be sorted."""
        base = self.base
        if base in _MAPPINGS:
            factory = (value.default_factory,) if base is collections.defaultdict else ()
            return tuple(base.keys(value)), tuple(base.values(value)), *factory
        if base is collections.deque:
            return tuple(base.__iter__(value)), value.maxlen
        if base is list:
            return (tuple(base.__iter__(value)),)
        return (_VALUES[base](value),) if base in _VALUES else ()

    def make(self, items: Parts) -> Any:
        if self.base in _VALUES:
            require(type(items[0]) is self.base, "a value has parts of the wrong type")
            return self.base.__new__(self.kind, items[0])
        return self.base.__new__(self.kind)

    @property
    def needs_hashes(self) -> bool:
        return self.base is set or self.base in _MAPPINGS

    def set_items(self, value: Any, items: Parts) -> None:
        base = self.base
        if base in _VALUES or not items:
            return
        require(type(items[0]) is tuple, "a container's items are no tuple")
        if base is set:
            refill(value, items[0])
        elif base in _MAPPINGS:
            base.clear(value)
            for key, item in zip(items[0], items[1], strict=True):
                base.__setitem__(value, key, item)
            if base is collections.defaultdict:
                vars(base)["default_factory"].__set__(value, items[2])
        else:
            require(base in (list, collections.deque), "an object has items")
            base.__init__(value, *items)


def _is_slot(member: object) -> bool:
    return isinstance(member, types.MemberDescriptorType)
