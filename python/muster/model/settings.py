"""Which of a model's settings exist, and which may change during a run."""

import contextlib
import dataclasses
import sys
import types
from collections.abc import Iterable, Iterator
from typing import Any

from muster.errors import MusterError, hint
from muster.message import Frame
from muster.model.blame import at
from muster.model.code import uses_in


def unknown_setting(kind: type[Any], name: str) -> str:
    names = [field.name for field in dataclasses.fields(kind)]
    remedy = hint(name, names) or ("" if names else "; declare them in the world, as `settings: YourDataclass`")
    return f'there is no setting "{name}"{remedy}'


def check_names(kind: type[Any], functions: Iterable[types.FunctionType], methods: Iterable[object]) -> None:
    """Finds a misspelt `self.settings.NAME` in a world's `methods`, and `config.settings.NAME` anywhere."""
    known, own = {*dir(kind), *(field.name for field in dataclasses.fields(kind))}, set(map(id, methods))
    for function in functions if not hasattr(kind, "__post_init__") else ():
        code = function.__code__
        holders = ("config", *code.co_varnames[:1]) if id(function) in own else ("config",)
        for use in uses_in(code):
            for holder, word, name in zip(use.chain, use.chain[1:], use.chain[2:], strict=False):
                if word == "settings" and holder in holders and name not in known:
                    raise at(code.co_filename, use.line, unknown_setting(kind, name))


def _parts(record: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    yield path, record
    for field in dataclasses.fields(record):
        if dataclasses.is_dataclass(type(part := getattr(record, field.name))):
            yield from _parts(part, f"{path}{field.name}.")


def _leaves(record: Any, path: str) -> set[str]:
    """The paths of its own fields that are no dataclass and are not declared live."""
    fields = (field for field in dataclasses.fields(record) if not field.metadata.get("rules", {}).get("live"))
    return {path + field.name for field in fields if not dataclasses.is_dataclass(type(getattr(record, field.name)))}


def _spy(kind: type, path: str, leaves: set[str], read: set[str]) -> type:
    def get(self: object, name: str) -> Any:
        read.update(leaves if name == "__dict__" else leaves & {path + name})
        return kind if name == "__class__" else object.__getattribute__(self, name)

    return type(kind.__name__, (kind,), {"__slots__": (), "__getattribute__": get})


@contextlib.contextmanager
def noting_reads(settings: Any, read: set[str]) -> Iterator[None]:
    """Adds the paths of the settings that are read meanwhile, and of those that are kept for later."""
    parts = [(path, part, type(part), _leaves(part, path)) for path, part in _parts(settings)]
    for path, part, kind, leaves in parts:
        object.__setattr__(part, "__class__", _spy(kind, path, leaves, read))
    del part
    holders = [sys.getrefcount(each[1]) for each in parts]
    try:
        yield
    finally:
        now = [sys.getrefcount(each[1]) for each in parts]
        for (path, part, kind, _), is_kept in zip(parts, map(int.__gt__, now, holders), strict=True):
            object.__setattr__(part, "__class__", kind)
            read.update(leaf for inner, each in _parts(part, path) if is_kept for leaf in _leaves(each, inner))


def check_change(old: Frame, new: Frame, fixed: Iterable[str]) -> None:
    for path in fixed:
        before: Any = old
        after: Any = new
        for key in path.split("."):
            before, after = before and before.get(key), after and after.get(key)
        if before != after:
            raise MusterError(
                f"settings.{path} cannot change during a run, since the world was built from it in setup(); "
                "start a new run, or declare it with muster.field(..., live=True)"
            )
