"""Tells the writer, state_writer.c, how to save the objects that it does not know."""

import dataclasses
import enum
import functools
import importlib
import io
import sys
import types
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

from muster import _native
from muster._native import Grid, Layer, Network, Plane
from muster.saving import objects, spaces, standard
from muster.saving.basics import BY_VALUE, FILLED_NOW, MOST_DEPTH, MOST_PLACES, Description, Parts, Unsavable
from muster.saving.names import Names
from muster.saving.objects import Layout

Constants = dict[int, tuple[str, int]]
"""By id, the objects within the model's global variables: the variable's name, and the object's number there."""

_MOST_SET_DEPTH = 8


class Classes:
    """What has been found out about classes, which lasts from one save to the next."""

    def __init__(self, names: Names) -> None:
        self.names = names
        self.methods: dict[type, Callable[[Any, Any], Description]] = {}
        self._layouts: dict[type, Layout | None] = {}

    def layout(self, kind: type) -> Layout | None:
        """None if its instances are not plain."""
        if kind not in self._layouts:
            is_world = any(each.__name__ == "World" and each.__module__.startswith("muster.") for each in kind.__mro__)
            is_plain = objects.is_plain(kind) and not is_world
            self._layouts[kind] = Layout(kind, self.names.is_users(kind)) if is_plain else None
        return self._layouts[kind]


def _address_hashed(member: Any) -> Iterator[Any]:
    """The parts that give a set's member a hash that differs from process to process."""
    if isinstance(member, tuple | frozenset):
        for each in member:
            yield from _address_hashed(each)
    elif objects.is_frozen(type(member)):
        for field in dataclasses.fields(member):
            if field.compare if field.hash is None else field.hash:
                yield from _address_hashed(getattr(member, field.name, None))
    elif member is not None and objects.hashes_by_address(type(member)):
        yield member


def _refusal(value: Any, names: Names) -> Unsavable:
    kind = type(value)
    if isinstance(value, io.IOBase):
        return Unsavable(value, "an open file", "keep its path, and open it where it is used")
    if isinstance(value, types.GeneratorType):
        return Unsavable(value, "a generator", "keep a list of its items")
    if hasattr(kind, "__next__") or kind.__name__.startswith(("dict_", "odict_")):
        return Unsavable(value, f"an iterator or a view ({kind.__name__})", "keep a list of its items")
    if isinstance(value, types.BuiltinFunctionType | functools.partial):
        return Unsavable(value, "a built-in or partial function", "call it from a top-level def of your own")
    if names.is_users(kind) and not names.name(kind):
        return Unsavable(value, f"of the inner class {kind.__name__}", "define that at the top level of the file")
    reason = ", which has __del__" if hasattr(kind, "__del__") else ""
    remedy = "keep plain data in its place, and make the object where it is used"
    return Unsavable(value, f"of the type {kind.__name__}{reason}", remedy)


class Describer:
    """Serves one pass over a state. It changes nothing in the state: it only notes what has to be put in order."""

    def __init__(self, classes: Classes, constants: Constants, shared: set[int]) -> None:
        """`shared` is the `found_shared` of an earlier pass over the same state."""
        self.classes, self.constants, self.shared = classes, constants, shared
        self.used_globals: dict[str, object] = {}
        self._is_alone: dict[int, bool] = {}
        """By the id of an array, whether the first view of it was saved as if it owned its memory."""
        self.found_shared: set[int] = set()
        """Those of which that proved wrong, so that another pass is needed."""
        self.sets: list[tuple[set[Any], Parts]] = []
        self.set_members: list[Parts] = []
        """Of the sets and the frozensets that have several."""
        self.has_untidy_frozenset = False
        self.vars: dict[int, object] = {}
        self.places = 0
        self.calls = 0
        self.set_depth = 0

    def __call__(self, value: Any) -> Description:
        self.calls += 1
        if constant := self.constants.get(id(value)):
            self.used_globals.setdefault(constant[0], value)
            return ("global", *constant), (), FILLED_NOW
        kind, methods = type(value), self.classes.methods
        if kind not in methods:
            methods[kind] = self._choose(kind)
        return methods[kind](self, value)

    def too_deep(self, value: object) -> NoReturn:
        raise Unsavable(value, f"nested more than {MOST_DEPTH} deep in tuples or hashable objects", "use lists")

    def too_large(self, value: object) -> NoReturn:
        raise Unsavable(value, "where the state passes 1 GiB", "keep less")

    def note_vars(self, attributes: object) -> None:
        self.vars[id(attributes)] = attributes

    @functools.cached_property
    def _for_keys(self) -> "Describer":
        describer = _KeyDescriber(self.classes, {}, set())
        describer.set_depth = self.set_depth + 1
        return describer

    def ordered(self, members: Any) -> Parts:
        """A set's members in the order of their encodings."""
        if not members:
            return ()
        if self.set_depth == _MOST_SET_DEPTH:
            what = f"a frozenset that one of its own members holds, or that is within {_MOST_SET_DEPTH} other sets"
            raise Unsavable(members, what, "use a set or a tuple")
        calls = self._for_keys.calls
        keyed = dict(zip(map(functools.partial(_native.sort_key, self._for_keys), members), members, strict=True))
        for member in members if self._for_keys.calls != calls else ():
            for part in _address_hashed(member):
                what = f"a set of {type(part).__name__} objects, whose order depends on their addresses"
                raise Unsavable(members, what, "use a list, or the keys of a dict")
        if len(keyed) != len(members):
            raise Unsavable(members, "a set with members that look alike, such as two NaNs", "use a list")
        ordered = tuple(map(keyed.__getitem__, sorted(keyed)))
        self.set_members += [ordered] if len(ordered) > 1 else []
        return ordered

    def _choose(self, kind: type) -> Callable[[Any, Any], Description]:
        if kind in standard.KINDS:
            name, split, _, manner = standard.KINDS[kind]
            return lambda _, value: ((name, *split(value)), (), manner)
        if kind in _METHODS:
            return _METHODS[kind]
        if issubclass(kind, type):
            return Describer._named
        if issubclass(kind, enum.Enum):
            return Describer._member
        if kind.__module__.partition(".")[0] in ("numpy", "pandas"):
            return Describer._array if kind is sys.modules["numpy"].ndarray else Describer._scientific
        layout, home = self.classes.layout(kind), self.classes.names.name(kind)
        if layout and home:
            return functools.partial(_describe_object, layout, ("object", *home))
        return Describer._refuse

    def _refuse(self, value: Any) -> Description:
        raise _refusal(value, self.classes.names)

    def _named(self, value: Any) -> Description:
        return ("name", *self.classes.names.name_or_refuse(value)), (), BY_VALUE

    def _method(self, value: Any) -> Description:
        if not isinstance(value.__func__, types.FunctionType) or not self.classes.names.name(value.__func__):
            raise Unsavable(value, "a method that is not of your own top-level class", "call it from one that is")
        return ("method", value.__func__, value.__self__), (), BY_VALUE

    def _member(self, value: Any) -> Description:
        if not (home := self.classes.names.name(type(value))):
            return self._refuse(value)
        return ("enum", *home, value._value_ if isinstance(value, enum.Flag) else value._name_), (), BY_VALUE

    def _frozenset(self, value: frozenset[Any]) -> Description:
        members = self.ordered(value)
        self.has_untidy_frozenset = self.has_untidy_frozenset or not is_alike(value, frozenset(members))
        return ("frozenset", *members), (), BY_VALUE

    def _space(self, value: Grid | Plane | Network) -> Description:
        head = spaces.split(value)
        self.places += spaces.places(head)
        if self.places > MOST_PLACES:
            raise Unsavable(value, f"where the spaces pass {MOST_PLACES:,} cells in all", "use fewer or smaller ones")
        return head, (), FILLED_NOW

    def _layer(self, value: Layer) -> Description:
        return ("layer", value.grid, value.name), (), BY_VALUE

    def _array(self, value: Any) -> Description:
        arrays = optional_part("arrays")
        owner = arrays.owner_of(value)
        key = id(owner)
        if self._is_alone.get(key):
            self.found_shared.add(key)
        is_shared = key in self._is_alone or key in self.shared or key in self.constants
        found: Description = arrays.describe_array(value, owner, is_shared)
        self._is_alone.setdefault(key, owner is not value and found[0][0] != "view")
        return found

    def _scientific(self, value: Any) -> Description:
        is_numpy = type(value).__module__.startswith("numpy")
        found: Description | None = (
            optional_part("arrays").describe_other(value) if is_numpy else optional_part("frames").describe(value)
        )
        return found or self._refuse(value)


@functools.cache
def optional_part(part: str) -> Any:
    """NumPy and pandas are optional."""
    return importlib.import_module(f"muster.saving.{part}")


def is_alike(a: frozenset[Any], b: frozenset[Any]) -> bool:
    return a.__sizeof__() == b.__sizeof__() and all(x is y for x, y in zip(a, b, strict=True))


def _describe_object(layout: Layout, head: Parts, self: Describer, value: Any) -> Description:
    attributes = layout.vars(value)
    if layout.has_dict:
        self.vars[id(attributes)] = attributes
    if layout.slots or layout.caches:
        attributes = layout.attributes(value)
    content: Parts = tuple(attributes), tuple(attributes.values())
    if layout.base is set:
        content += (self.ordered(value),)
        self.sets.append((value, content[2]))
    elif layout.base is not object:
        content += layout.items(value)
    return (head + content, (), BY_VALUE) if layout.manner == BY_VALUE else (head, content, layout.manner)


_METHODS: dict[type, Callable[[Any, Any], Description]] = {
    types.FunctionType: Describer._named,
    types.MethodType: Describer._method,
    frozenset: Describer._frozenset,
    Grid: Describer._space,
    Plane: Describer._space,
    Network: Describer._space,
    Layer: Describer._layer,
}


class _KeyDescriber(Describer):
    """For sorting a set. It leaves out what no hash can depend on, and through which a member may lead to the set."""

    def __call__(self, value: Any) -> Description:
        if not objects.has_own_hash(type(value)):
            self.calls += 1
            return (), (), BY_VALUE
        return super().__call__(value)


class TolerantDescriber(Describer):
    """For a fingerprint. Whatever a global variable could be compared with by `is` gets a number."""

    def __call__(self, value: Any) -> Description:
        if not isinstance(value, type | types.FunctionType):
            try:
                head, content, manner = super().__call__(value)
                return head, content, FILLED_NOW if manner == BY_VALUE and objects.is_frozen(type(value)) else manner
            except Exception:
                if isinstance(value, set):
                    return ("set", *sorted(map(id, set.__iter__(value)))), (), FILLED_NOW
        return ("opaque", id(type(value)), id(value)), (), FILLED_NOW
