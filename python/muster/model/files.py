"""Loads a model's file, or an agent's script, into this process."""

import contextlib
import functools
import itertools
import os
import sys
import types
from typing import Any

from muster import global_random
from muster.errors import MusterError
from muster.model.blame import at
from muster.role import Role
from muster.session import Captured
from muster.world import World

_numbers = itertools.count(1)


@functools.lru_cache(64)
def _compile(source: bytes, path: str) -> types.CodeType:
    try:
        return compile(source, path, "exec", dont_inherit=True)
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
    sys.path.insert(0, folder)
    try:
        global_random.as_if_loading(lambda: exec(code, vars(module)), seed)
    finally:
        with contextlib.suppress(ValueError):
            sys.path.remove(folder)
        sys.path += [] if folder in sys.path else [folder]


def _new_module() -> types.ModuleType:
    """Each load has its own, so that an edit shows and no run sees another's globals."""
    module = types.ModuleType(f"_muster_model_{next(_numbers)}")
    sys.modules[module.__name__] = module
    return module


def load_model(path: str) -> tuple[type[World], types.ModuleType]:
    """The caller takes the module out of `sys.modules`, once it is done with it."""
    module = _new_module()
    try:
        _execute(os.path.abspath(path), module)
        return _find_world(path, vars(module)), module
    except BaseException:
        del sys.modules[module.__name__]
        raise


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
    if not os.path.basename(words[0]).startswith("python") or not script or not script[0].endswith(".py"):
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
