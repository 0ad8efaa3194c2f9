"""The ontology as Python classes: one dataclass for each concept."""

import copy
import dataclasses
import functools
import keyword
import re
import types
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Literal, Protocol

from muster.errors import MusterError, hint
from muster.plain import from_plain

Vec2 = tuple[float, float]
Vec3 = tuple[float, float, float]

Description = dict[str, Any]
"""A concept or a field, as `muster ontology --json` describes it."""


class Concept:
    """The base of every class that stands for a concept. Its fields are given by keyword."""

    SUBJECT: ClassVar[str]
    if TYPE_CHECKING:
        __dataclass_fields__: ClassVar[dict[str, Any]]


class Content(Protocol):
    """An instance of a concept's class, whether that is generated or has the decorator @muster.concept."""

    __dataclass_fields__: ClassVar[dict[str, Any]]


def is_concept(kind: object) -> bool:
    return isinstance(kind, type) and isinstance(getattr(kind, "SUBJECT", None), str)


def is_content(value: object) -> bool:
    return is_concept(type(value))


@dataclasses.dataclass(frozen=True)
class File:
    """A file that a setting names. Its content comes with it, so an agent reads no disk."""

    path: str
    content: bytes = dataclasses.field(repr=False)


_SIMPLE_TYPES: dict[str, Any] = {
    "bool": bool,
    "int": int,
    "real": float,
    "string": str,
    "name": str,
    "bytes": bytes,
    "vec2": Vec2,
    "vec3": Vec3,
    "file": File,
    "any": Any,
}

# A class or a field of one of these names would hide something that a generated module needs.
_TAKEN = {"Any", "ClassVar", "Concept", "File", "Literal", "Vec2", "Vec3", "SUBJECT", "dataclasses", "self"}
_TAKEN |= {"bool", "bytes", "dict", "float", "int", "list", "str"}


def _identifier(word: str) -> str:
    word = word if re.match("[A-Za-z]", word) else f"n{word}"
    return f"{word}_" if keyword.iskeyword(word) or word in _TAKEN else word


def class_name(subject: str) -> str:
    """`goal-setting` becomes `GoalSetting`."""
    return _identifier("".join(part[:1].upper() + part[1:] for part in re.split("[-_]", subject)))


def field_name(key: str) -> str:
    """`from` becomes `from_`, and `top-speed` becomes `top_speed`."""
    return _identifier(key.replace("-", "_"))


def subject_of(concept: str | type[Any]) -> str:
    if not isinstance(concept, str) and not is_concept(concept):
        raise TypeError(f"expected a concept's name or class, not {concept!r}; a class of yours needs @muster.concept")
    return concept if isinstance(concept, str) else str(concept.SUBJECT)


def is_namesake(one: type[Any], other: type[Any]) -> bool:
    """So are a class and the one that a notebook defines when its cell is run again."""
    return (one.__module__, one.__qualname__) == (other.__module__, other.__qualname__) and one.SUBJECT == other.SUBJECT


def by_subject(classes: Iterable[type[Any]]) -> dict[str, type[Any]]:
    return {concept.SUBJECT: concept for concept in classes}


def classes_in(module: types.ModuleType) -> list[type[Any]]:
    return [each for each in vars(module).values() if is_concept(each)]


class Concepts:
    """The classes of a deployment, as in `concepts.Bid` or `concepts["bid"]`. Each is made when it is first used."""

    def __init__(self, descriptions: Iterable[Description] = (), known: Mapping[str, type[Any]] = {}) -> None:
        """The `known` classes, by subject, are used in place of making new ones."""
        self._descriptions = {description["name"]: description for description in descriptions}
        self._classes: dict[str, Any] = dict(known)

    @functools.cached_property
    def _subjects(self) -> dict[str, str]:
        made = {class_name(subject): subject for subject in self._descriptions}
        return made | {concept.__name__: subject for subject, concept in self._classes.items()}

    def __contains__(self, subject: object) -> bool:
        return subject in self._descriptions or subject in self._classes

    def __getitem__(self, subject: str) -> Any:
        if subject not in self:
            raise MusterError(f'unknown concept "{subject}"{hint(subject, self._subjects.values())}')
        if subject not in self._classes:
            self._classes[subject] = self._make_class(self._descriptions[subject])
        return self._classes[subject]

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._subjects:
            raise AttributeError(
                f'no concept has the class "{name}"{hint(name, () if name.startswith("_") else self._subjects)}'
            )
        return self[self._subjects[name]]

    def _make_class(self, description: Description) -> type:
        subject = description["name"]
        return dataclasses.make_dataclass(
            class_name(subject),
            [self._make_field(field) for field in description["fields"]],
            bases=(Concept,),
            namespace={"SUBJECT": subject, "__doc__": description["doc"] or subject},
            kw_only=True,
        )

    def _make_field(self, field: Description) -> tuple[str, Any, Any]:
        annotation = self._annotation(field)
        options: dict[str, Any] = {"metadata": {"key": field["name"]}}
        if "default" in field:
            options["default_factory"] = lambda: from_plain(annotation, copy.deepcopy(field["default"]), "default")
        elif field["optional"]:
            annotation, options["default"] = annotation | None, None
        return field_name(field["name"]), annotation, dataclasses.field(**options)

    def _annotation(self, field: Description) -> Any:
        if "values" in field:
            return Literal[tuple(field["values"])]
        if "of" in field:
            item = self._annotation(field["of"])
            return types.GenericAlias(list, item) if field["type"] == "list" else types.GenericAlias(dict, (str, item))
        return _SIMPLE_TYPES.get(field["type"]) or self[field["type"]]
