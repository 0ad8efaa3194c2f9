"""Writes Python's values as `muster run --set` takes them."""

import dataclasses
import json
import os
import re
from collections.abc import Mapping
from typing import Any

from muster.errors import MusterError
from muster.plain import to_plain
from muster.untyped import key_of

Changes = Mapping[str, object]
"""From dotted paths into the scenario, such as "settings.speed", to values."""

# JSON is YAML, except that YAML refuses these characters or takes them for line ends.
_UNSAFE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")
_MAX_DEPTH = 32


def _simplify(value: Any, depth: int = 0) -> Any:
    """Replaces what a setting may be, but a message may not."""
    if depth > _MAX_DEPTH:
        return value  # to_plain() words the error
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        fields = dataclasses.fields(value)
        value = {key_of(field): getattr(value, field.name) for field in fields}
        value = {key: item for key, item in value.items() if item is not None}
    elif hasattr(value, "tolist") and not isinstance(value, type):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {key: _simplify(item, depth + 1) for key, item in value.items()}
    return [_simplify(item, depth + 1) for item in value] if isinstance(value, list | tuple) else value


def _write_value(value: object, path: str) -> str:
    try:
        text = json.dumps(to_plain(_simplify(value), path), ensure_ascii=False)
    except TypeError:
        raise MusterError(f"{path} cannot hold bytes; give text, or the path of a file") from None
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def check_changes(changes: Changes) -> None:
    if not isinstance(changes, Mapping):
        raise MusterError(f'changes are a dict, such as {{"settings.speed": 4}}, not {changes!r}')
    for path in changes:
        if not isinstance(path, str) or "=" in path or not path.isprintable():
            raise MusterError(f'{path!r} is no path; one looks like "settings.speed"')


def _write_each(changes: Changes) -> list[tuple[str, str]]:
    check_changes(changes)
    return [(path, _write_value(value, path)) for path, value in changes.items()]


def write_changes(changes: Changes | None) -> tuple[str, ...]:
    """Each as PATH=VALUE."""
    return () if changes is None else tuple(f"{path}={text}" for path, text in _write_each(changes))


def write_change_event(changes: Changes) -> str:
    """All as one event."""
    entries = (f"{_write_value(path, path)}: {text}" for path, text in _write_each(changes))
    return "{set: {" + ", ".join(entries) + "}}"
