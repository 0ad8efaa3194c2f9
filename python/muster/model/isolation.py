"""Notices state that lies outside a world's attributes and its agents' memories.

A snapshot would lack it, and an agent would see it only if it shared the world's process. So the run would differ from
one way of running it to the next.
"""

import enum
import functools
import io
import operator
import types
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from muster import global_random
from muster.agent import Agent
from muster.model.blame import at, at_class
from muster.model.code import Reach, Variable, is_pythons_own, is_users, line_naming
from muster.role import Role

W = typing.TypeVar("W", bound=tuple[Any, ...])

_CHEAP_BYTES = 1 << 14
"""A larger value is compared only at the 1st, 2nd, 4th... check, unless both the world and a role name it."""
_IMMUTABLE = (type(None), int, float, complex, str, bytes, range, enum.Enum)
_call: Callable[[Callable[[], object]], object] = operator.call
_MARKS = {"__muster_handles__", "__wrapped__"}
_CODE: tuple[type, ...] = (type, types.ModuleType, types.BuiltinFunctionType, types.MemberDescriptorType, property)
_CODE += (
    classmethod,
    staticmethod,
    functools._lru_cache_wrapper,
    type(vars(Variable)["name"]),
)  # a named tuple's field


def reach_of(role: Role) -> Reach:
    return Reach(role.list_functions())


def _is_bare(value: object) -> bool:
    """Whether it is an agent or a function with no attribute of the user's. That is quicker to check than a print."""
    if isinstance(value, Agent):
        return len(vars(value)) == 1
    return isinstance(value, types.FunctionType) and vars(value).keys() <= _MARKS


def _contents(value: object) -> object:
    """What of a value could change in place. None if nothing could."""
    if isinstance(value, Agent):
        return {name: part for name, part in vars(value).items() if name != "role"} or None
    if isinstance(value, types.FunctionType):
        parts = [value.__defaults__, value.__kwdefaults__, None if _is_bare(value) else vars(value)]
        return parts if any(parts) and is_users(value) else None
    return None if _is_constant(value) or global_random.is_reseeded(value) else value


def _is_constant(value: object) -> bool:
    if type(value) is tuple:
        return all(isinstance(each, _IMMUTABLE) for each in value)
    return isinstance(value, _IMMUTABLE + _CODE) or typing.get_origin(value) is not None


def _members(owner: Any) -> Mapping[str, object]:
    members: Mapping[str, object] = owner if type(owner) is dict else vars(owner)
    return members


def _is_harmless(name: str, value: object) -> bool:
    return is_pythons_own(name) or isinstance(value, types.ModuleType)


def _once_each(watched: Iterable[W]) -> list[W]:
    """Several modules may have imported one value."""
    first: dict[int, W] = {}
    for each in watched:
        first.setdefault(id(each[1]), each)
    return list(first.values())


class Isolation:
    def __init__(
        self,
        world: Reach | None,
        roles: Mapping[str, Reach],
        fingerprint: Callable[[object], bytes],
        owners: Iterable[Any] = (),
        playing: str | None = None,
    ) -> None:
        """Watches what the code names, and every member of the `owners`: classes and namespaces."""
        self._world, self._roles, self._fingerprint, self._playing = world, roles, fingerprint, playing
        self._owners = [(owner, set(_members(owner))) for owner in owners]
        variables = {
            (id(owner), name): Variable(owner, name, "", 0)
            for owner, _ in self._owners
            for name, value in _members(owner).items()
            if not _is_harmless(name, value)
        }
        variables |= {key: each for reach in (world, *roles.values()) if reach for key, each in reach.variables.items()}
        # What only outside calls use, such as a client, may change: their outcomes are journaled.
        self._outside = {key for reach in roles.values() for key in reach.variables}
        self._outside.difference_update(world.variables if world else (), *(each.inside for each in roles.values()))
        self._values = [(each, each.get()) for key, each in variables.items() if key not in self._outside]
        self._readers = [each.reader() for each, _ in self._values]
        self._originals = [value for _, value in self._values]
        self._bare = _once_each((each, value) for each, value in self._values if _is_bare(value))
        changeable = ((each, value) for each, value in self._values if _contents(value) is not None)
        self._prints = [(each, value, fingerprint(_contents(value))) for each, value in changeable]
        shared = (world.variables.keys() & each.variables.keys() for each in roles.values() if world and not playing)
        bridges = {key for keys in shared for key in keys}
        frequent = (
            each
            for each in self._prints
            if len(each[2]) <= _CHEAP_BYTES or (id(each[0].owner), each[0].name) in bridges
        )
        self._frequent = _once_each(frequent)
        self._count = 0
        for variable, value in self._values:  # whoever uses an iterator changes it, and no print shows that
            if variable.file and isinstance(value, Iterator) and not isinstance(value, io.IOBase):
                self._complain(variable)

    def check(self) -> None:
        if found := self.find_change():
            self._complain(found)

    def find_change(self) -> Variable | None:
        self._count += 1
        is_thorough = self._count & (self._count - 1) == 0
        is_any_other = any(map(operator.is_not, map(_call, self._readers), self._originals))
        for variable, value in self._values if is_any_other else ():
            if (now := variable.get()) is not value and not _is_as_good(now, value):
                return variable
        for variable, value in self._bare:
            if not _is_bare(value):
                return variable
        for variable, value, earlier in self._prints if is_thorough else self._frequent:
            if self._fingerprint(_contents(value)) != earlier:
                return variable
        for owner, names in self._owners:
            for name, value in _members(owner).items() if len(_members(owner)) != len(names) else ():
                if name not in names and not _is_harmless(name, value) and (id(owner), name) not in self._outside:
                    return Variable(owner, name, "", 0)
        return None

    def _complain(self, variable: Variable) -> None:
        name, reaches = variable.name, [(None, self._world), *self._roles.items()]
        lines = {who: line for who, reach in reaches if reach and (line := _find_line(reach, variable))}
        if not lines and isinstance(value := variable.get(), types.FunctionType):  # a handler, which no code names
            start = value.__code__.co_filename, value.__code__.co_firstlineno
            lines = {who: start for who, reach in reaches if reach and value in reach.functions}
        role = self._playing or next(filter(None, lines), None)
        if role is None:
            text = f"the world keeps state in `{name}`, which is not saved; make it an attribute in setup()"
        elif None in lines and not self._playing:
            text = (
                f"{role} reaches into the world through `{name}`, which works only while they share a "
                "process; tell it in a percept, and let it act by messages"
            )
        else:
            text = f"{role} keeps state in `{name}`, which is outside its memory; keep it in turn.memory"
        if place := lines.get(role) or next(iter(lines.values()), None):
            raise at(*place, text)
        if isinstance(variable.owner, type):
            raise at_class(variable.owner, name, text)
        raise at(variable.owner.get("__file__", "the model"), 0, text)


def _find_line(reach: Reach, variable: Variable) -> tuple[str, int] | None:
    """Where the code names a variable, if only in a string or as an attribute of something."""
    if (found := reach.variables.get((id(variable.owner), variable.name))) and found.file:
        return found.file, found.line
    for function in reach.functions:
        if line := line_naming(function.__code__, variable.name):
            return function.__code__.co_filename, line
    return None


def _is_as_good(now: object, before: object) -> bool:
    """A function may import a module into a global."""
    if before is None:
        return isinstance(now, types.ModuleType)
    return isinstance(before, _IMMUTABLE) and type(now) is type(before) and now == before
