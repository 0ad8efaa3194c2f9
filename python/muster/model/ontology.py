"""Writes a model's dataclasses as an ontology file."""

import dataclasses
import enum
import json
import re
import types
import typing
from collections.abc import Iterable, Iterator
from typing import Any

from muster import _native, core
from muster.annotated import Source, allows_none, converter_for, has_default
from muster.concepts import File, classes_in, is_namesake
from muster.converter import spell
from muster.declarations import kebab
from muster.errors import MusterError
from muster.model.blame import at_class
from muster.untyped import Misfit, key_of, write_sent

Spec = dict[str, Any]

_SIMPLE: dict[Any, str] = {bool: "bool", int: "int", float: "real", str: "string", bytes: "bytes", File: "file"}
_SIMPLE |= {Any: "any", object: "any", tuple[float, float]: "vec2", tuple[float, float, float]: "vec3"}
_TAKEN = {*_SIMPLE.values(), "name", "list", "map", "report-mode", *(each.SUBJECT for each in classes_in(core))}
_NAME = re.compile("[A-Za-z0-9_][A-Za-z0-9_-]{0,63}")
_WORD = re.compile("[a-z0-9_][a-z0-9_-]{0,63}")
_NO_STRINGS = {"true", "false", "null", "yes", "no", "on", "off"}  # to some reader of YAML
_REMEDIES = {
    "Body": "send its name",
    "set": "use a list",
    "frozenset": "use a list",
    "ndarray": "use a list or a tuple",
}
_USUAL_REMEDY = "use numbers, strings, bytes, lists, tuples, dicts with string keys, Literal, Enum and dataclasses"


class _Unfit(Exception):
    pass


class Ontology:
    def __init__(self, name: str, settings: type[Any], concepts: Iterable[type[Any]]) -> None:
        self.classes: dict[str, type[Any]] = {}
        """Those of the settings, the concepts and their parts, by subject."""
        self._enums: dict[str, list[str]] = {}
        self._concepts: dict[str, Spec] = {}
        self._names: dict[type[Any], str] = {settings: "settings"}
        self._define(settings, is_setting=True)
        for each in concepts:
            self._name_of(each, is_setting=False)
        self.text = "".join(_lines({"version": 1, "enums": self._enums, "concepts": self._concepts}))
        try:
            self.vocabulary = _native.Vocabulary(f"{name}.yaml", self.text)
        except MusterError as error:
            raise self._blame(str(error).partition(": ")[2]) from None

    def _blame(self, text: str) -> MusterError:
        """The reader of ontologies begins with the concept and the field."""
        subject, field = (re.findall(r"[\w-]+", text.removeprefix("concepts.").partition(":")[0]) + ["", ""])[:2]
        kind = self.classes.get(subject)
        return at_class(kind, field, kind.__name__ + text.removeprefix(subject)) if kind else MusterError(text)

    def _is_taken(self, name: str) -> bool:
        return name in _TAKEN or name in self._enums or name in self._names.values()

    def _free_name(self, wanted: str) -> str:
        stem = re.sub("[^a-z0-9-]", "", wanted)[:56].lstrip("-") or "part"
        return next(name for n in range(1, 2**31) if not self._is_taken(name := stem if n == 1 else f"{stem}-{n}"))

    def _name_of(self, kind: type[Any], is_setting: bool) -> str:
        if kind.__module__ == core.__name__:
            return str(kind.SUBJECT)
        if kind not in self._names:
            subject = kind.SUBJECT if "__muster__" in vars(kind) else None
            if subject and subject in self.classes and is_namesake(self.classes[subject], kind):
                text = f"{kind.__name__} has been defined again; run the cells of its handlers again too"
                raise at_class(kind, None, text)
            if subject and (self._is_taken(subject) or not _NAME.fullmatch(subject)):
                cause = "is taken" if self._is_taken(subject) else "is not 1 to 64 ASCII letters and digits"
                raise at_class(kind, None, f'the name of the concept "{subject}" {cause}; rename {kind.__name__}')
            self._names[kind] = subject or self._free_name(f"{kebab(kind.__name__)}-part")
            self._define(kind, is_setting)
        return self._names[kind]

    def _define(self, kind: type[Any], is_setting: bool) -> None:
        name = self._names[kind]
        self.classes[name] = kind
        try:
            hints = typing.get_type_hints(kind)
        except NameError as error:
            raise at_class(kind, error.name, f"{kind.__name__} has an annotation whose {error}") from None
        fields = {}
        for field in dataclasses.fields(kind):
            try:
                fields[key_of(field)] = self._field(f"{name}-{kebab(field.name)}", field, hints[field.name], is_setting)
            except _Unfit as unfit:
                raise at_class(kind, field.name, f"{kind.__name__}.{field.name}{unfit}") from None
        for member, value in vars(kind).items():
            if is_setting and member not in hints and isinstance(value, int | float | str) and member[0] != "_":
                text = f"{kind.__name__}.{member} needs a type, as in `{member}: {type(value).__name__} = {value!r}`"
                raise at_class(kind, member, text)
        self._concepts[name] = {"fields": fields}
        if declaration := vars(kind).get("__muster__"):
            self._concepts[name] |= {"performatives": declaration.performatives, "routine": declaration.is_routine}
            self._concepts[name] |= {"doc": " ".join(declaration.doc.split())} if declaration.doc else {}

    def _field(self, place: str, field: "dataclasses.Field[Any]", hint: Any, is_setting: bool) -> Spec:
        if not _NAME.fullmatch(key_of(field)):
            raise _Unfit(" needs a name of 1 to 64 ASCII letters, digits and _")
        is_optional = allows_none(hint) or field.default is None
        parts = [part for part in typing.get_args(hint) if part is not type(None)]
        spec = self._type(place, parts[0] if allows_none(hint) and len(parts) == 1 else hint, is_setting)
        spec |= {"live": True} if is_setting else {}
        spec |= field.metadata.get("rules", {})
        default = field.default if field.default_factory is dataclasses.MISSING else field.default_factory()
        if has_default(field) and default is not None:
            try:
                converter_for(hint, Source.MEMORY).write(default, 0)
                written = write_sent(default, 0)
            except Misfit as misfit:
                raise _Unfit(f"{misfit.path} has a default that {misfit.complaint}") from None
            if is_setting or not is_optional:
                return spec | {"default": _as_text(written)}
        return spec | ({"optional": True} if is_optional else {})

    def _type(self, place: str, hint: Any, is_setting: bool) -> Spec:
        origin, parts = typing.get_origin(hint) or hint, typing.get_args(hint)
        if origin in (typing.Annotated, typing.Final):
            return self._type(place, parts[0], is_setting)
        if hint in _SIMPLE:
            return {"type": _SIMPLE[hint]}
        if origin in (typing.Union, types.UnionType) and set(parts) - {type(None)} == {int, float}:
            return {"type": "real"}
        if origin is typing.Literal or isinstance(origin, enum.EnumType):
            members: Any = origin
            return self._choice(place, list(parts) or [member.value for member in members])
        if isinstance(origin, type) and dataclasses.is_dataclass(origin):
            return {"type": self._name_of(origin, is_setting)}
        if origin is dict and parts[:1] in ((), (str,)):
            return {"type": "map", "of": self._type(place, parts[1] if parts else Any, is_setting)}
        if origin is list or (origin is tuple and (not parts or parts[-1] is Ellipsis)):
            return {"type": "list", "of": self._type(place, parts[0] if parts else Any, is_setting)}
        if isinstance(origin, type) and issubclass(origin, tuple):
            parts = parts or tuple(typing.get_type_hints(origin).values())
            items = [self._type(place, part, is_setting) for part in dict.fromkeys(parts)]
            item = items[0] if len(items) == 1 else {"type": "any"}
            return {"type": "list", "of": item, "min": len(parts), "max": len(parts)}
        remedy = _REMEDIES.get(getattr(origin, "__name__", ""), _USUAL_REMEDY)
        raise _Unfit(f" is annotated with {spell(hint)}, which a message cannot carry; {remedy}")

    def _choice(self, place: str, values: list[Any]) -> Spec:
        if all(type(value) is int for value in values) and sorted(values) == [*range(min(values), max(values) + 1)]:
            return {"type": "int", "min": min(values), "max": max(values)}
        if not all(isinstance(value, str) and _WORD.fullmatch(value) for value in values):
            raise _Unfit(" needs choices that are words in lower case, or whole numbers without a gap")
        self._enums[name := self._free_name(place)] = values
        return {"type": name}


def _lines(part: Spec, depth: int = 0) -> Iterator[str]:
    """YAML with one line for each field, whose value is written as JSON."""
    for key, value in part.items():
        is_plain = re.fullmatch("[a-z][a-z0-9_-]*", key) and key not in _NO_STRINGS
        head = "  " * depth + (key if is_plain else json.dumps(key))
        if isinstance(value, dict) and value and depth < 3:
            yield f"{head}:\n"
            yield from _lines(value, depth + 1)
        else:
            yield f"{head}: {json.dumps(value, ensure_ascii=False)}\n"


def _as_text(default: Any) -> Any:
    """An ontology file is text, and takes a string for bytes."""
    if isinstance(default, bytes):
        if not default.isascii() or 0 in default:
            raise _Unfit(" cannot have such bytes as its default")
        return default.decode()
    if isinstance(default, dict):
        return {key: _as_text(item) for key, item in default.items()}
    return list(map(_as_text, default)) if isinstance(default, list) else default
