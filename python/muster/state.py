"""Saves and restores a world with no code of the user's. docs/model-state.md describes what is saved, and how."""

import dataclasses
import datetime
import enum
import hashlib
import os
import re
import sys
import types
from collections.abc import Iterator
from typing import Any, cast

from muster import _native
from muster._native import Body
from muster.errors import MusterError
from muster.saving import frozensets, objects
from muster.saving.basics import Unsavable, require
from muster.saving.describer import Classes, Constants, Describer, TolerantDescriber
from muster.saving.names import Names
from muster.saving.reader import Reader, interned

_MAGIC = b"MPS"
_VERSION = 1
_PREFIX = _MAGIC + bytes([_VERSION])
_NOT_THE_USERS = re.compile(r"__\w+__|_+\d*|_i+\d*|_[dio]h|In|Out|exit|quit|_abc_impl|_\w+_")
"""The names that Python and IPython put in a module or a class."""


def _is_salted(member: object) -> bool:
    if dataclasses.is_dataclass(type(member)):
        member = tuple(getattr(member, field.name, None) for field in dataclasses.fields(cast(Any, member)))
    if isinstance(member, tuple | frozenset):
        return any(map(_is_salted, member))
    return isinstance(member, str | bytes | enum.Enum | datetime.date | os.PathLike) and not isinstance(member, int)


class Store:
    """Make it once the model's module has run, and before the world's setup().

    What the module's variables hold by then belongs to the program: a state refers to it by name, so that
    `body.kind is WOLF` still holds after a load.
    """

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._classes = Classes(Names(namespace))
        self._constants: Constants = {}
        self.salted_example: object = None
        """A member of a saved set whose order follows this process's PYTHONHASHSEED, if that is not 0."""
        self._within: dict[str, list[Any]] = {}
        self._globals: dict[str, tuple[object, bytes]] = {}
        for name, value in self._variables():
            form, found = self._survey(value)
            self._globals[name] = value, hashlib.sha256(form).digest()
            self._within[name] = [each if self._may_be_named(each) else None for each in found]
            for number, each in enumerate(self._within[name]):
                if each is not None:
                    self._constants.setdefault(id(each), (name, number))

    def save(self, world: object, bodies: tuple[Body, ...], extra: object) -> bytes:
        """Also rebuilds the state's sets as a load would, so call it at the same moments in every run."""
        try:
            return self._save(world, bodies, extra)
        except Unsavable as failure:
            from muster.saving.blame import error_for

            raise error_for(failure, world, bodies, self._classes) from None

    def encode(self, world: object, bodies: tuple[Body, ...], extra: object) -> bytes:
        """What save() would give, or nothing if it would fail. It changes nothing, so any moment will do."""
        try:
            return self._write(world, bodies, extra)[0]
        except Unsavable:
            return b""

    def load(self, data: bytes, world: object) -> tuple[tuple[Body, ...], Any]:
        """Replaces vars(world), unless it fails. Returns the bodies and `extra`."""
        data = bytes(data)
        if not data.startswith(_MAGIC) or len(data) < len(_PREFIX):
            raise MusterError("the saved state is not that of a Python model")
        if not data.startswith(_PREFIX):
            raise MusterError(f"the saved state has format {data[len(_MAGIC)]}, and this Muster reads {_VERSION}")
        try:
            bodies, names, values, extra = Reader(data, len(_PREFIX), self._classes, self._within).read(world)
            require(all(type(each) is tuple for each in (bodies, names, values)), "it has no world")
            require(all(type(body) is Body and not body.is_removed for body in bodies), "a body is missing")
            require(len({body.slot for body in bodies}) == len(bodies), "two bodies have one slot")
            attributes = interned(zip(names, values, strict=True))
        except MusterError:
            raise
        except ImportError as error:
            raise MusterError(f"the saved state needs {error.name}, which is not installed") from None
        except Exception as error:
            cause = "".join(each if each.isprintable() else "?" for each in str(error)[:200])
            raise MusterError(f"the saved state is damaged: {cause}") from None
        vars(world).clear()
        vars(world).update(attributes)
        return bodies, extra

    def list_objects(self, world: object, bodies: tuple[Body, ...]) -> list[Any]:
        """Those in a loaded state that have an identity, without the program's own."""
        root, describer = (bodies, tuple(vars(world).values())), Describer(self._classes, self._constants, set())
        found = _native.write_state(b"", world, root, describer, self._constants)[1]
        return [each for each in found if id(each) not in self._constants]

    def fingerprint(self, value: object) -> bytes:
        """Changes when the value does, within one process, and is about as long as the value is large.

        It never raises, and changes nothing. A world, a body and whatever cannot be saved count by their identity.
        """
        return self._survey(value)[0]

    def _survey(self, value: object) -> tuple[bytes, list[Any]]:
        """The fingerprint, and the objects in the value that have an identity."""
        try:
            data, found = _native.write_state(b"", object(), value, TolerantDescriber(self._classes, {}, set()))
        except Exception:
            data, found = b"%d" % id(value), []
        return data, found[1:]

    def _variables(self) -> Iterator[tuple[str, object]]:
        """The module's, and those of its classes."""
        names = self._classes.names
        for name, value in names.model.items():
            if _NOT_THE_USERS.fullmatch(name) or isinstance(value, types.ModuleType):
                continue
            if not isinstance(value, type):
                yield name, value
            elif names.is_users(value):
                members = vars(value).items()
                yield from ((f"{name}.{key}", each) for key, each in members if not _NOT_THE_USERS.fullmatch(key))

    def _may_be_named(self, value: object) -> bool:
        """A file must not be able to pick a module, or a library's function, just because the model imports it."""
        if isinstance(value, types.FunctionType):
            return self._classes.names.is_users(value) and not self._classes.names.name(value)
        if isinstance(value, type | types.ModuleType):
            return False
        return not callable(value) or self._classes.names.is_users(type(value))

    def _write(self, world: object, bodies: tuple[Body, ...], extra: object) -> tuple[bytes, list[Any], Describer]:
        attributes = vars(world)
        root = tuple(bodies), tuple(attributes), tuple(attributes.values()), extra
        describer = Describer(self._classes, self._constants, set())
        data, found = _native.write_state(_PREFIX, world, root, describer, self._constants)
        if describer.found_shared:
            describer = Describer(self._classes, self._constants, describer.found_shared)
            data, found = _native.write_state(_PREFIX, world, root, describer, self._constants)
        return data, found, describer

    def _save(self, world: object, bodies: tuple[Body, ...], extra: object) -> bytes:
        attributes = vars(world)
        data, found, describer = self._write(world, bodies, extra)
        self._check(describer, found, attributes)
        for members, ordered in describer.sets:
            objects.refill(members, ordered)
        if sys.flags.hash_randomization and self.salted_example is None:
            self.salted_example = next((each[-1] for each in describer.set_members if _is_salted(each[-1])), None)
        if describer.has_untidy_frozenset:
            frozensets.replace_in([attributes, *found[1:]], describer)
        return data

    def _check(self, describer: Describer, found: list[Any], attributes: dict[str, Any]) -> None:
        for name, part in describer.used_globals.items():
            value, digest = self._globals[name]
            if hashlib.sha256(self.fingerprint(value)).digest() != digest:
                raise Unsavable(part, f"shared with the global {name}, which has changed", "keep a copy of it")
        describer.note_vars(attributes)
        for address in describer.vars.keys() & map(id, found) if dict in map(type, found) else ():
            raise Unsavable(describer.vars[address], "the vars() of another object", "keep a copy() of it")
