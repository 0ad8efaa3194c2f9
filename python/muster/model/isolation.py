"""Notices state that lies outside a world's attributes and its agents' memories.

A snapshot would lack it, and an agent would see it only if it shared the world's process. So the run would differ from
one way of running it to the next.
"""

import enum
import types
from collections.abc import Callable, Mapping

from muster import global_random
from muster.agent import Agent
from muster.model.blame import at, at_class
from muster.model.code import Reach, Variable
from muster.role import Role

_CHEAP_BYTES = 1 << 14  # a larger value is compared only at the 1st, 2nd, 4th... check
_IMMUTABLE = (type(None), int, float, complex, str, bytes, range, enum.Enum)
_CODE = (type, types.ModuleType, types.BuiltinFunctionType, types.MemberDescriptorType, property)


def reach_of(role: Role) -> Reach:
    return Reach(role.list_functions())


def _contents(value: object) -> object:
    """What of a value could change in place. None if nothing could."""
    if isinstance(value, Agent):
        return {name: part for name, part in vars(value).items() if name != "role"}
    if isinstance(value, types.FunctionType):
        return [value.__defaults__, value.__kwdefaults__] if value.__defaults__ or value.__kwdefaults__ else None
    return None if isinstance(value, _IMMUTABLE + _CODE) or global_random.is_reseeded(value) else value


class Isolation:
    def __init__(self, world: Reach | None, roles: Mapping[str, Reach], fingerprint: Callable[[object], bytes]) -> None:
        self._world, self._roles, self._fingerprint = world, roles, fingerprint
        variables = {key: each for reach in (world, *roles.values()) if reach for key, each in reach.variables.items()}
        self._values = [(key, each, each.get()) for key, each in variables.items()]
        changeable = ((key, each, value) for key, each, value in self._values if _contents(value) is not None)
        self._prints = [(key, each, value, fingerprint(_contents(value))) for key, each, value in changeable]
        self._count = 0

    def check(self) -> None:
        if found := self.find_change():
            self._complain(*found)

    def find_change(self) -> tuple[tuple[int, str], Variable] | None:
        self._count += 1
        is_thorough = self._count & (self._count - 1) == 0
        for key, variable, value in self._values:
            if (now := variable.get()) is not value and not (isinstance(value, _IMMUTABLE) and _is_equal(now, value)):
                return key, variable
        for key, variable, value, earlier in self._prints:
            if (is_thorough or len(earlier) <= _CHEAP_BYTES) and self._fingerprint(_contents(value)) != earlier:
                return key, variable
        return None

    def _complain(self, key: tuple[int, str], variable: Variable) -> None:
        role = next((name for name, reach in self._roles.items() if key in reach.variables), None)
        if role is None:
            text = f"the world keeps state in `{variable.name}`, which is not saved; make it an attribute in setup()"
        elif self._world and key in self._world.variables:
            text = (
                f"{role} reaches into the world through `{variable.name}`, which works only while they share a "
                "process; tell it in a percept, and let it act by messages"
            )
        else:
            text = f"{role} keeps state in `{variable.name}`, which is outside its memory; keep it in turn.memory"
        raise at(variable.file, variable.line, text) if variable.file else at_class(variable.owner, variable.name, text)


def _is_equal(one: object, other: object) -> bool:
    return type(one) is type(other) and one == other
