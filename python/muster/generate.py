"""Writes the classes of an ontology as source, so that editors and mypy know them:

python3 -m muster.generate scenario.yaml > concepts.py
"""

import argparse
import json
import re
import sys

from muster import command
from muster.concepts import Description, class_name, field_name
from muster.errors import MusterError

_SIMPLE_TYPES = {
    "bool": "bool",
    "int": "int",
    "real": "float",
    "string": "str",
    "name": "str",
    "bytes": "bytes",
    "vec2": "Vec2",
    "vec3": "Vec3",
    "file": "File",
    "any": "Any",
}


def _literal(value: object) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _docstring(text: str) -> list[str]:
    inside = re.sub(r'"(?="|$)', r'\\"', _literal(text)[1:-1].replace('\\"', '"'))
    return [f'    """{inside}"""'] if text else []


class _Module:
    """Writes classes, and notes what they must import."""

    def __init__(self, descriptions: list[Description]) -> None:
        self._descriptions = {description["name"]: description for description in descriptions}
        self._defined: set[str] = set()
        self._imports = {"typing": set[str](), "muster.concepts": {"Concept"}, "muster.core": set[str]()}

    def source(self, wanted: list[Description]) -> str:
        classes = [self._class(description) for description in wanted]
        standard, own = ["import dataclasses", *self._import("typing")], self._import("muster.concepts", "muster.core")
        head = '"""Made from the ontology by `python3 -m muster.generate`. Run that again instead of editing this."""'
        return "\n\n\n".join(["\n".join([head, "", *standard, "", *own]), *classes]) + "\n"

    def _import(self, *modules: str) -> list[str]:
        return [
            f"from {name} import {', '.join(sorted(self._imports[name]))}" for name in modules if self._imports[name]
        ]

    def _class(self, description: Description) -> str:
        subject = description["name"]
        self._defined.add(subject)
        lines = ["@dataclasses.dataclass(kw_only=True)", f"class {class_name(subject)}(Concept):"]
        lines += [*_docstring(description["doc"]), ""] if description["doc"] else []
        lines.append(f"    SUBJECT = {_literal(subject)}")
        for field in description["fields"]:
            lines += [f"    {self._field(field)}", *_docstring(field["doc"])]
        return "\n".join(lines)

    def _field(self, field: Description) -> str:
        name, annotation, options = field_name(field["name"]), self._annotation(field), {}
        if isinstance(field.get("default"), list | dict):
            value = self._value(field, field["default"])
            options["default_factory"] = {"[]": "list", "{}": "dict"}.get(value, f"lambda: {value}")
        elif "default" in field:
            options["default"] = self._value(field, field["default"])
        elif field["optional"]:
            annotation, options["default"] = f"{annotation} | None", "None"
        if name != field["name"]:
            options["metadata"] = f'{{"key": {_literal(field["name"])}}}'
        if options.keys() <= {"default"}:
            return " = ".join([f"{name}: {annotation}", *options.values()])
        return f"{name}: {annotation} = dataclasses.field({', '.join(map('='.join, options.items()))})"

    def _annotation(self, field: Description) -> str:
        kind = field["type"]
        if "values" in field:
            self._imports["typing"].add("Literal")
            return f"Literal[{', '.join(map(_literal, field['values']))}]"
        if "of" in field:
            return f"{'list[' if kind == 'list' else 'dict[str, '}{self._annotation(field['of'])}]"
        if kind not in _SIMPLE_TYPES:
            return self._class_of(kind)
        if _SIMPLE_TYPES[kind].istitle():
            self._imports["typing" if kind == "any" else "muster.concepts"].add(_SIMPLE_TYPES[kind])
        return _SIMPLE_TYPES[kind]

    def _class_of(self, subject: str) -> str:
        if subject not in self._defined:
            self._imports["muster.core"].add(class_name(subject))
        return class_name(subject)

    def _value(self, field: Description, value: object) -> str:
        kind = field["type"]
        if isinstance(value, list) and kind != "any":
            items = (self._value(field["of"], item) for item in value)
            return f"[{', '.join(items)}]" if kind == "list" else repr(tuple(value))
        if isinstance(value, dict) and kind == "map":
            return f"{{{', '.join(f'{_literal(key)}: ' + self._value(field['of'], value[key]) for key in value)}}}"
        if isinstance(value, dict) and kind in self._descriptions:
            parts = [part for part in self._descriptions[kind]["fields"] if part["name"] in value]
            arguments = (f"{field_name(part['name'])}={self._value(part, value[part['name']])}" for part in parts)
            return f"{self._class_of(kind)}({', '.join(arguments)})"
        return _literal(value)


def source(descriptions: list[Description], core: bool = False) -> str:
    """A module with the concepts that `muster.core` does not have, or else that module itself."""
    return _Module(descriptions).source([each for each in descriptions if (each["vocabulary"] == "core") == core])


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="python3 -m muster.generate",
        description="Prints the concepts of a scenario as typed Python classes.",
        epilog="Example: python3 -m muster.generate scenario.yaml > concepts.py",
    )
    parser.add_argument("scenario", help="a YAML file, or the name of a shipped scenario")
    parser.add_argument("--core", action="store_true", help="print the concepts of every deployment: muster.core")
    arguments = parser.parse_args()
    try:
        print(source(command.ask("ontology", "--scenario", arguments.scenario), arguments.core), end="")
    except MusterError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
