"""Names the classes and functions that a state may refer to, and finds them again without importing anything."""

import collections
import dataclasses
import sys
import types
from typing import Any

from muster.errors import MusterError
from muster.saving.basics import Unsavable

_STANDARD: dict[str, type] = {
    each.__name__: each
    for each in (bool, int, float, complex, str, bytes, bytearray, tuple, list, dict, set, frozenset)
    + (collections.deque, collections.defaultdict, collections.Counter, collections.OrderedDict, types.SimpleNamespace)
}
_STANDARD_HOME = "builtins"
_MODEL_HOME = ""


def _package(module: str) -> str:
    return module.partition(".")[0]


def _look_up(scope: Any, path: str) -> Any:
    """Reads only dicts, so that no `__getattr__` runs."""
    first, *others = path.split(".")
    found = scope.get(first)
    for name in others:
        found = vars(found).get(name) if isinstance(found, type) else None
    return found.__func__ if type(found) in (staticmethod, classmethod) else found


class Names:
    def __init__(self, namespace: dict[str, Any]) -> None:
        # A copy, since a notebook may define a class anew while a world still has the old one.
        self.model = dict(namespace)
        self._module = namespace.get("__name__")
        self._named: dict[Any, tuple[str, str]] = {}

    def is_users(self, thing: Any) -> bool:
        """Whether a class or a function is from the model, or from another module that is not installed."""
        module = thing.__module__
        if module == self._module:
            return True
        if not isinstance(module, str) or _package(module) in sys.stdlib_module_names or _package(module) == "muster":
            return False
        path = getattr(sys.modules.get(module), "__dict__", {}).get("__file__")
        return isinstance(path, str) and "/site-packages/" not in path and "/dist-packages/" not in path

    def _is_allowed(self, thing: Any, home: str) -> bool:
        if not isinstance(thing, type | types.FunctionType) or thing.__module__ != (home or self._module):
            return False
        if home == _MODEL_HOME or isinstance(thing, types.FunctionType):
            return self.is_users(thing)
        if _package(home) == "muster":
            return dataclasses.is_dataclass(thing) or issubclass(thing, tuple)
        return _package(home) not in sys.stdlib_module_names

    def _find(self, home: str, path: str) -> Any:
        if home == _STANDARD_HOME:
            return _STANDARD.get(path)
        found = _look_up(getattr(sys.modules.get(home), "__dict__", {}) if home else self.model, path)
        return found if self._is_allowed(found, home) else None

    def find(self, home: str, path: str) -> Any:
        found = self._find(home, path)
        if found is None and home:
            raise MusterError(
                f"the saved state needs {f'{home}.{path}'!r:.200}, which is not loaded or not allowed; "
                "if the model uses it, import it at the top of the file"
            )
        if found is None:
            raise MusterError(f"the saved state needs {path!r:.200}, which the model does not define")
        return found

    def name(self, thing: Any) -> tuple[str, str] | None:
        """Its module and its name there, if `find` would give it back."""
        if thing not in self._named:
            home = _MODEL_HOME if thing.__module__ == self._module else str(thing.__module__)
            tries = [(_STANDARD_HOME, thing.__name__), (home, thing.__qualname__)]
            tries += [(_MODEL_HOME, name) for name, each in self.model.items() if each is thing]
            name = next((each for each in tries if self._find(*each) is thing), None)
            if name is None:
                return None
            self._named[thing] = name
        return self._named[thing]

    def name_or_refuse(self, thing: Any) -> tuple[str, str]:
        if name := self.name(thing):
            return name
        kind = "class" if isinstance(thing, type) else "function"
        if thing.__name__ == "<lambda>":
            raise Unsavable(thing, "a lambda", "write it as a def at the top level of the file")
        if self.is_users(thing):
            raise Unsavable(thing, f"the inner {kind} {thing.__name__}", "define it at the top level of the file")
        raise Unsavable(thing, f"a library's {kind}, {thing.__name__}", "call it from a top-level def of your own")
