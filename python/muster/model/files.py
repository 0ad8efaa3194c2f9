"""Loads a model's file, or an agent's script, into this process."""

import contextlib
import functools
import itertools
import os
import sys
import traceback
import types
from collections.abc import Iterable
from importlib.machinery import PathFinder
from typing import Any

from muster import global_random
from muster.errors import MusterError
from muster.model.blame import at, locate
from muster.model.code import is_users_file
from muster.role import Role
from muster.session import Captured
from muster.world import World

_PREFIX = "_muster_model_"
_numbers = itertools.count(1)
_helpers: dict[str, tuple[str, object]] = {}
"""The modules that the files have imported from beside them, each with its folder and its stamp."""


def is_loaded(namespace: dict[str, Any]) -> bool:
    """Whether Muster has loaded that module, and not Python's import."""
    return str(namespace.get("__name__")).startswith(_PREFIX)


def refuse_while_loading() -> None:
    """Each of a run's processes loads the model's file, so its top level must start no run of its own."""
    frames = [frame for frame, _ in traceback.walk_stack(None)]
    for frame in frames if any(each.f_code is load_model.__code__ for each in frames) else ():
        if frame.f_code.co_name == "<module>" and is_loaded(frame.f_globals):
            text = 'a model is loaded by each of its processes, so this belongs under `if __name__ == "__main__":`'
            raise at(frame.f_code.co_filename, frame.f_lineno, text)


def _stamp(module: object) -> object:
    with contextlib.suppress(OSError, AttributeError, TypeError):
        found = os.stat(getattr(module, "__file__"))  # noqa: B009
        return found.st_ino, found.st_size, found.st_ctime_ns
    return None


def _forget_stale_helpers(folder: str) -> None:
    """A new process would not find an edited module as it was, nor another folder's in place of this one's."""
    for name, (home, stamp) in _helpers.items():
        is_hidden = home != folder and "." not in name and PathFinder.find_spec(name, [folder]) is not None
        if name in sys.modules and (is_hidden or _stamp(sys.modules[name]) != stamp):
            break
    else:
        return
    for name in _helpers:  # all, since they may have imported from one another
        sys.modules.pop(name, None)
    _helpers.clear()


def _note_helpers(folder: str, names: Iterable[str]) -> None:
    for name in names:
        path = getattr(sys.modules[name], "__dict__", {}).get("__file__")
        top = os.path.join(folder, name.partition(".")[0])
        if isinstance(path, str) and (path == f"{top}.py" or path.startswith(top + os.sep)) and is_users_file(path):
            _helpers[name] = folder, _stamp(sys.modules[name])


@functools.lru_cache(64)
def _compile(source: bytes, path: str) -> types.CodeType:
    try:
        code: types.CodeType = compile(source, path, "exec", dont_inherit=True)
        return code
    except SyntaxError as error:
        raise at(path, error.lineno or 0, error.msg) from None
    except ValueError as error:
        raise at(path, 0, f"{error}; save it as UTF-8") from None


def _execute(path: str, module: types.ModuleType, seed: int = 0) -> None:
    """As `python FILE` would, it can import the files beside it."""
    try:
        with open(path, "rb") as file:
            code = _compile(file.read(), path)
    except OSError as error:
        raise MusterError(f"{path}: {error.strerror}") from None
    folder, module.__file__ = os.path.dirname(os.path.realpath(path)), path
    _forget_stale_helpers(folder)
    sys.path.insert(0, folder)
    earlier = set(sys.modules)
    try:
        global_random.as_if_loading(lambda: exec(code, vars(module)), seed)
    finally:
        _note_helpers(folder, sys.modules.keys() - earlier)
        with contextlib.suppress(ValueError):
            sys.path.remove(folder)
        sys.path += [] if folder in sys.path else [folder]


def _new_module() -> types.ModuleType:
    """Each load has its own, so that an edit shows and no run sees another's globals."""
    module = types.ModuleType(f"{_PREFIX}{next(_numbers)}")
    sys.modules[module.__name__] = module
    return module


def forget(module: str) -> None:
    sys.modules.pop(module, None)


def load_model(path: str) -> tuple[type[World], types.ModuleType]:
    """The caller calls `forget` for the module, once it is done with it."""
    module, earlier = _new_module(), Captured.is_wanted
    try:
        Captured.is_wanted = True
        _execute(os.path.abspath(path), module)
        return _find_world(path, vars(module)), module
    except BaseException as error:
        del sys.modules[module.__name__]
        if isinstance(error, Captured):
            text = "run() is for an agent's script, which goes in a scenario; in a model, spawn() starts the agents"
            raise locate(error, text) or at(path, 0, text) from None
        raise
    finally:
        Captured.is_wanted = earlier


def _find_world(path: str, names: dict[str, Any]) -> type[World]:
    worlds = {each for each in names.values() if isinstance(each, type) and issubclass(each, World)} - {World}
    worlds = {each for each in worlds if each.__module__ == names["__name__"]} or worlds
    last = sorted((each for each in worlds if not worlds.intersection(each.__subclasses__())), key=lambda w: w.__name__)
    if not last:
        raise at(path, 0, "a model needs a class that derives from muster.World; an agent's script goes in a scenario")
    if len(last) > 1:
        raise at(path, 0, f"a model has one world, and this has {' and '.join(each.__name__ for each in last)}")
    return last[0]


def load_script(words: tuple[str, ...], folder: str, seed: int) -> tuple[Role, types.ModuleType] | None:
    """The role of a command such as `python3 agent.py`. None for any other command."""
    script = list(itertools.dropwhile(lambda word: word in ("-u", "-B", "-O"), words[1:]))
    if not os.path.basename(words[0]).startswith("python") or not script or not script[0].lower().endswith(".py"):
        return None
    path, module = os.path.join(folder, script[0]), types.ModuleType("__main__")
    earlier = sys.argv, sys.modules["__main__"]
    sys.argv, sys.modules["__main__"], Captured.is_wanted = script, module, True
    try:
        with contextlib.chdir(folder):
            _execute(path, module, seed)
    except Captured as captured:
        return captured.role, _adopt(module)
    finally:
        (sys.argv, sys.modules["__main__"]), Captured.is_wanted = earlier, False
    raise at(path, 0, "the script ended without calling agent.run()")


def _adopt(script: types.ModuleType) -> types.ModuleType:
    """Gives a script's classes a module in which their annotations can still be looked up."""
    name = _new_module().__name__
    for each in vars(script).values():
        if isinstance(each, type) and each.__module__ == "__main__":
            each.__module__ = name
    script.__name__, sys.modules[name] = name, script
    return script
