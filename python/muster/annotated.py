"""Finds the converter for a type annotation."""

import collections
import copy
import dataclasses
import enum
import functools
import json
import numbers
import types
import typing
from collections import abc
from typing import Any

from muster import _native, containers
from muster.converter import (
    UNTYPED,
    Converter,
    converter,
    for_enum,
    for_literal,
    for_numpy_scalar,
    for_scalar,
    for_union,
    mismatch,
    or_none,
    unsupported,
)
from muster.scalars import python_type
from muster.untyped import Layout, Misfit, key_of, write_fields


class Source(enum.Enum):
    """Where the data comes from."""

    BROKER = enum.auto()
    """It has been checked against the ontology, so scalars are taken as they are."""
    SCENARIO = enum.auto()
    """A person wrote it, so it is checked, and read as the rest of a scenario is."""
    MEMORY = enum.auto()
    """It is checked too, and a dataclass is restored without running its __post_init__ again."""


_STANDS_FOR: dict[Any, Any] = {
    **dict.fromkeys([abc.Iterable, abc.Collection, abc.Sequence, abc.MutableSequence], list),
    **dict.fromkeys([abc.Set, abc.MutableSet], set),
    **dict.fromkeys([abc.Mapping, abc.MutableMapping], dict),
    **dict.fromkeys([numbers.Number, numbers.Real], int | float),
    numbers.Integral: int,
    typing.LiteralString: str,
}


@functools.lru_cache(256)  # bounded, since each load of a model brings classes of its own
def converter_for(annotation: Any, source: Source) -> Converter:
    origin, parts = typing.get_origin(annotation) or annotation, typing.get_args(annotation)
    if annotation in (Any, object, typing.Final) or isinstance(annotation, typing.TypeVar | typing.ForwardRef | str):
        return UNTYPED
    if origin in (typing.Final, typing.Annotated):
        return converter_for(parts[0], source)
    if isinstance(origin, typing.NewType):
        return converter_for(origin.__supertype__, source)
    if type(origin).__name__ == "TypeAliasType":
        return converter_for(origin.__value__[parts] if parts else origin.__value__, source)
    if origin in (typing.Union, types.UnionType):
        return _for_union(annotation, source)
    if origin in _STANDS_FOR:
        return converter_for(_STANDS_FOR[origin][parts] if parts else _STANDS_FOR[origin], source)
    if isinstance(origin, enum.EnumType):
        kind = typing.cast(type[enum.Enum], origin)
        return _in_any_case(for_enum(kind), [member.value for member in kind], source)
    if isinstance(origin, type) and (found := _for_container(annotation, origin, source)):
        return found
    return UNTYPED if source is Source.BROKER else _for_scalar(annotation, origin, source)


def _spelt_as(word: Any, known: abc.Collection[Any]) -> Any:
    """The one of `known` that differs from `word` only in its letter case, or else `word`."""
    if not isinstance(word, str) or word in known:
        return word
    return next((each for each in known if isinstance(each, str) and each.lower() == word.lower()), word)


def _check_spelling(given: abc.Collection[Any], keys: list[str]) -> None:
    """A key that a role lacks may be meant for the role that it stands in for, so only a near miss is refused."""
    for key in given:
        near = (each for each in keys if each not in given and _native.is_near_miss(str(key), each))
        if _spelt_as(key, keys) not in keys and (meant := next(near, None)):
            raise Misfit(f'has the unknown key "{key}" (did you mean "{meant}"?)')


def _in_any_case(inner: Converter, known: abc.Collection[Any], source: Source) -> Converter:
    if source is not Source.SCENARIO:
        return inner
    return dataclasses.replace(inner, read=lambda data: inner.read(_spelt_as(data, known)))


def _for_scalar(annotation: Any, origin: Any, source: Source) -> Converter:
    if origin is str and source is Source.SCENARIO:
        text = for_scalar(str)
        return dataclasses.replace(
            text, read=lambda data: text.read(json.dumps(data) if isinstance(data, int | float) else data)
        )
    if origin in (bool, int, float, str, bytes):
        return for_scalar(origin)
    if origin is typing.Literal:
        return _in_any_case(for_literal(annotation), typing.get_args(annotation), source)
    if origin in (None, type(None)):
        return for_literal(typing.Literal[None])
    if base := python_type(origin):
        return for_numpy_scalar(origin, base)
    if getattr(origin, "__name__", None) == "ndarray":
        return unsupported(origin, "annotate it as a list, and use its tolist()")
    return unsupported(annotation)


def _for_union(annotation: Any, source: Source) -> Converter:
    parts = typing.get_args(annotation)
    members = {part: converter_for(part, source) for part in parts if part is not type(None)}
    if UNTYPED in members.values():
        return UNTYPED
    found = for_union(annotation, members) if len(members) > 1 else next(iter(members.values()))
    return or_none(found) if len(members) < len(parts) else found


def _for_container(annotation: Any, origin: type, source: Source) -> Converter | None:
    parts = typing.get_args(annotation)

    def part(place: int) -> containers.Part:
        return functools.cache(lambda: converter_for(parts[place] if place < len(parts) else Any, source))

    @functools.cache
    def fields() -> dict[str, Converter]:
        return {name: converter_for(hint, source) for name, hint in _hints(origin, parts).items()}

    if dataclasses.is_dataclass(origin):
        record = _Record(origin, fields, source)
        return converter(record.write, record.read, origin, dict)
    if typing.is_typeddict(origin):
        return containers.for_typed_dict(annotation, fields)
    if issubclass(origin, tuple) and hasattr(origin, "_fields"):
        names = origin._fields
        places = functools.cache(lambda: [fields().get(name, UNTYPED) for name in names])
        return containers.for_tuple(annotation, origin, places)
    if origin is tuple and parts and parts[-1] is not Ellipsis:
        places = functools.cache(lambda: [converter_for(each, source) for each in parts])
        return containers.for_tuple(annotation, tuple, places)
    if origin in (list, tuple):
        return containers.for_sequence(annotation, origin, part(0))
    if origin in (set, frozenset):
        return containers.for_set(annotation, origin, part(0))
    if origin is collections.deque:
        return containers.for_deque(annotation, part(0))
    if origin in (dict, collections.OrderedDict, collections.Counter):
        return containers.for_map(annotation, origin, part(0)(), part(1))
    if origin is collections.defaultdict:
        return containers.for_defaultdict(annotation, part(0)(), part(1))
    return None


def _hints(origin: type, arguments: tuple[Any, ...]) -> dict[str, Any]:
    """The annotations of a class, with the `arguments` in place of its type variables."""
    try:
        hints = typing.get_type_hints(origin)
    except NameError as error:
        raise Misfit(f"has an annotation whose {error}; define or import that at the top of the module") from None
    given = dict(zip(getattr(origin, "__parameters__", ()), arguments, strict=False))

    def fill(hint: Any) -> Any:
        if isinstance(hint, typing.TypeVar):
            return given.get(hint, hint)
        variables = getattr(hint, "__parameters__", ()) if typing.get_origin(hint) else ()
        return hint[tuple(map(fill, variables))] if variables else hint

    return {name: fill(hint) for name, hint in hints.items()}


class _Record:
    """Converts a dataclass. Reading drops the keys that the class does not know, and gives it defaults for the rest."""

    def __init__(self, kind: Any, converters: abc.Callable[[], dict[str, Converter]], source: Source) -> None:
        self._kind = kind
        self._converters = converters
        self._source = source

    @functools.cached_property
    def _fields(self) -> list[tuple["dataclasses.Field[Any]", str, Converter]]:
        """A default of None allows None, whatever the annotation says."""
        fields = [(field, self._converters()[field.name]) for field in dataclasses.fields(self._kind)]
        return [(field, key_of(field), or_none(each) if field.default is None else each) for field, each in fields]

    @functools.cached_property
    def _optional(self) -> set[str]:
        """A message leaves out a field that is None, whatever its default."""
        return {name for name, hint in _hints(self._kind, ()).items() if allows_none(hint)}

    @functools.cached_property
    def _layout(self) -> Layout:
        keeps_none = hasattr(self._kind, "__post_init__")  # which may put something else in place of the default
        return {
            field.name: (key, each.write, field.default is None and not keeps_none) for field, key, each in self._fields
        }

    def write(self, value: Any, depth: int) -> Any:
        subject = getattr(self._kind, "SUBJECT", None)  # a concept has a generated class, and one made at run time
        if type(value) is not self._kind and not (subject and subject == getattr(value, "SUBJECT", None)):
            raise mismatch(value, self._kind)
        return write_fields(value, depth, self._layout)

    def read(self, data: Any) -> Any:
        if not isinstance(data, dict):
            raise mismatch(data, self._kind)
        if self._source is Source.SCENARIO:
            keys = [key for _, key, _ in self._fields]
            data = {_spelt_as(key, keys): item for key, item in data.items()} | data
            _check_spelling(data, keys)
        values: dict[str, Any] = {}
        absent = []
        for field, key, each in self._fields:
            if key not in data and self._source is Source.BROKER and field.name in self._optional:
                values[field.name] = None
                continue
            if key not in data:
                absent.append(field)
                continue
            try:
                values[field.name] = each.read(data[key])
            except Misfit as misfit:
                raise misfit.within(f".{field.name}") from None
        if self._source is Source.MEMORY and data and all(self._layout[field.name][2] for field in absent):
            return _assign(object.__new__(self._kind), values | dict.fromkeys(field.name for field in absent))
        return self._construct(values, absent)

    def _construct(self, values: dict[str, Any], absent: list["dataclasses.Field[Any]"]) -> Any:
        for field in absent:
            if field.init and field.default is not None:
                values[field.name] = _own_default(field)
        later = {
            field.name: values.pop(field.name)
            for field, _, _ in self._fields
            if not field.init and field.name in values
        }
        return _assign(self._kind(**values), later)


def allows_none(annotation: Any) -> bool:
    return typing.get_origin(annotation) in (typing.Union, types.UnionType) and type(None) in typing.get_args(
        annotation
    )


def has_default(field: "dataclasses.Field[Any]") -> bool:
    return field.default is not dataclasses.MISSING or field.default_factory is not dataclasses.MISSING


def _own_default(field: "dataclasses.Field[Any]") -> Any:
    """A copy, since a default, or what a factory returns, may be one object for the whole process."""
    if not has_default(field):
        raise Misfit("is missing, and has no default").within(f".{field.name}")
    return copy.deepcopy(field.default if field.default_factory is dataclasses.MISSING else field.default_factory())


def _assign(record: Any, values: dict[str, Any]) -> Any:
    for name, value in values.items():
        object.__setattr__(record, name, value)  # the class may be frozen
    return record
