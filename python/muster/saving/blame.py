"""Words the error about a value that cannot be saved: where it is in the state, and which line put it there."""

import ast
import collections
import linecache
import os
import types
from collections.abc import Iterator
from typing import Any, NamedTuple

from muster._native import Body
from muster.errors import MusterError
from muster.saving.basics import Unsavable
from muster.saving.describer import Classes

_LONGEST_PATH = 120


class _Step(NamedTuple):
    value: Any
    label: str
    before: "_Step | None" = None


def _key(key: object) -> str:
    return f"[{key!r:.40}]" if type(key) in (str, int, float, bool, tuple, Body) else "[...]"


def _parts(value: Any, classes: Classes) -> Iterator[tuple[str, Any]]:
    layout = classes.layout(type(value))
    if layout and classes.names.name(type(value)):
        yield from ((f".{name}", each) for name, each in layout.attributes(value).items())
    if isinstance(value, dict):
        for key, each in dict.items(value):
            yield from ((_key(key), each), (".keys()", key))
        yield ".default_factory", getattr(value, "default_factory", None) if layout else None
    elif isinstance(value, list | tuple | collections.deque):
        yield from ((f"[{index}]", each) for index, each in enumerate(value))
    elif isinstance(value, set | frozenset):
        yield from (("", each) for each in value)
    elif isinstance(value, types.MethodType):
        yield ".__self__", value.__self__
    elif type(value).__name__ in ("ndarray", "DataFrame", "Series") and value.__array__().dtype == "O":
        yield from ((f".flat[{index}]", each) for index, each in enumerate(value.__array__().flat))


def _path_to(culprit: object, world: object, bodies: tuple[Body, ...], classes: Classes) -> list[str]:
    """The shortest one, as its labels. It begins at the world or at a body."""
    waiting = collections.deque([_Step(world, "self"), *(_Step(body, body.name) for body in bodies)])
    seen = {id(each.value): each for each in waiting}
    while waiting:
        step = waiting.popleft()
        if step.value is culprit:
            labels = [step.label]
            while step.before:
                step = step.before
                labels.append(step.label)
            return labels[::-1]
        if step.value is world or type(step.value) is Body:
            parts = [(f".{name}", each) for name, each in vars(step.value).items()]
        else:
            parts = list(_parts(step.value, classes))
        for label, each in parts:
            if id(each) not in seen:
                seen[id(each)] = _Step(each, label, step)
                waiting.append(seen[id(each)])
    return ["a part of the world"]


def _files(world: object, classes: Classes) -> list[str]:
    """Those of the user's functions, with the world's own first. A notebook's cell counts as a file."""
    things = [*type(world).__mro__, *classes.names.model.values()]
    things = [each for thing in things for each in (vars(thing).values() if isinstance(thing, type) else [thing])]
    own = [each for each in things if isinstance(each, types.FunctionType) and classes.names.is_users(each)]
    names = [each.__code__.co_filename for each in own] + [classes.names.model.get("__file__")]
    return [name for name in dict.fromkeys(names) if isinstance(name, str)]


def _changes(tree: ast.AST) -> Iterator[tuple[ast.Attribute, bool, ast.expr, int]]:
    """Each attribute that is assigned or added to, whether it is assigned whole, the value, and the line."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Assign | ast.AnnAssign | ast.AugAssign) and node.value:
            targets, value = node.targets if isinstance(node, ast.Assign) else [node.target], node.value
            targets = [each for target in targets for each in getattr(target, "elts", [target])]
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute) and node.args:
            if node.func.attr not in ("append", "appendleft", "add", "insert", "extend", "update", "setdefault"):
                continue
            targets, value = [node.func.value], node.args[-1]
        else:
            continue
        for target in targets:
            is_whole = isinstance(node, ast.Assign | ast.AnnAssign) and isinstance(target, ast.Attribute)
            while isinstance(target, ast.Subscript):
                target = target.value
            if isinstance(target, ast.Attribute):
                yield target, is_whole, value, node.lineno


def _could_make(value: ast.expr, culprit: Any) -> int:
    """2 if the expression looks like the culprit, 0 if it holds only literals, and else 1."""
    nodes = list(ast.walk(value))
    code = getattr(culprit, "__code__", None) if isinstance(culprit, types.FunctionType) else None
    code = culprit.gi_code if isinstance(culprit, types.GeneratorType) else code
    if code and any(isinstance(n, ast.Lambda | ast.GeneratorExp) and n.lineno == code.co_firstlineno for n in nodes):
        return 2
    words = {getattr(node, "id", None) or getattr(node, "attr", None) for node in nodes} - {None}
    if type(culprit).__name__ in words or ("open" in words and hasattr(type(culprit), "fileno")):
        return 2
    return int(bool(words))


def _line(path: list[str], culprit: object, world: object, classes: Classes) -> str:
    """The likeliest of the lines that change an attribute on the path. Nothing records which one ran."""
    depths = {label[1:]: depth for depth, label in enumerate(path) if label.startswith(".")}
    files = _files(world, classes)
    best, place = None, files[0] if files else "the model"
    for file in files:
        try:
            linecache.checkcache(file)
            tree = ast.parse("".join(linecache.getlines(file, classes.names.model)))
        except (SyntaxError, ValueError):
            continue
        for target, is_whole, value, line in _changes(tree):
            if (depth := depths.get(target.attr)) is not None:
                is_self = isinstance(target.value, ast.Name) and target.value.id == "self"
                fits = depth > 1 or is_self == (path[0] == "self")
                rank = fits, _could_make(value, culprit), depth, is_whole == (depth == len(path) - 1), -line
                if best is None or rank > best:
                    best, place = rank, f"{file}:{line}"
    return place.removeprefix(os.path.join(os.getcwd(), ""))


def error_for(failure: Unsavable, world: object, bodies: tuple[Body, ...], classes: Classes) -> MusterError:
    path = _path_to(failure.value, world, bodies, classes)
    text = "".join(path)
    text = text if len(text) <= _LONGEST_PATH else f"{text[: _LONGEST_PATH // 2]}...{text[-_LONGEST_PATH // 2 :]}"
    place = _line(path, failure.value, world, classes)
    line = f"{place}: {text} cannot be saved, since it is {failure.what}; {failure.remedy}"
    return MusterError("".join(each if each.isprintable() else "?" for each in line))
