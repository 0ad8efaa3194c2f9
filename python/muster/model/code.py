"""Finds the user's code: which functions something can reach, what they name, and on which lines."""

import dis
import functools
import gc
import os
import sys
import sysconfig
import types
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, cast

_PACKAGE = os.path.dirname(os.path.dirname(os.path.abspath(__file__))) + os.sep
_MOST_ITEMS = 256  # a longer list or dict is taken for data, and not for a table of functions
_OUTSIDE_CALLS = (("call",), ("call_in_background",))
_STANDARD = sysconfig.get_path("stdlib") + os.sep


def is_packages_file(path: str) -> bool:
    return path.startswith(_PACKAGE)


@functools.lru_cache(4096)
def is_users_file(path: str) -> bool:
    is_library = path.startswith((_PACKAGE, _STANDARD, "<frozen", "<string>")) or "-packages/" in path
    return not is_library


def is_users(thing: object) -> bool:
    """Whether a function, a class or a module is the user's own."""
    if isinstance(thing, types.FunctionType):
        return is_users_file(thing.__code__.co_filename)
    module = sys.modules.get(thing.__module__) if isinstance(thing, type) else thing
    if not isinstance(module, types.ModuleType):
        return False
    path = vars(module).get("__file__")
    return is_users_file(path) if path else module.__name__ == "__main__"


def is_pythons_own(name: str) -> bool:
    """Of a member that Python keeps in a module or a class, as it does for warnings, ABCs and enums."""
    return name.startswith(("__", "_abc_")) or (len(name) > 2 and name[0] == name[-1] == "_")


class Use(NamedTuple):
    """A global or a local variable, with the attributes that are then taken of it, as in `self.settings.side`."""

    is_global: bool
    chain: tuple[str, ...]
    line: int
    is_stored: bool = False
    """Whether the last attribute is assigned to."""
    is_outside: bool = False
    """Whether it is the function of an outside call."""


def uses_in(code: types.CodeType) -> tuple[Use, ...]:
    return _uses_in(code, code.co_firstlineno)


@functools.lru_cache(4096)
def _uses_in(code: types.CodeType, first_line: int) -> tuple[Use, ...]:
    uses: list[Use] = []
    is_open = False
    for each in dis.get_instructions(code):
        line = (each.positions and each.positions.lineno) or first_line
        if is_open and each.opname in ("LOAD_ATTR", "LOAD_METHOD", "STORE_ATTR"):
            uses[-1] = uses[-1]._replace(
                chain=(*uses[-1].chain, each.argval), line=line, is_stored=each.opname == "STORE_ATTR"
            )
        elif each.opname.endswith("_GLOBAL"):
            is_outside = is_open and not uses[-1].is_global and uses[-1].chain[1:] in _OUTSIDE_CALLS
            uses.append(Use(True, (each.argval,), line, is_outside=is_outside and uses[-1].chain[0] != "self"))
        elif "LOAD_FAST" in each.opname or each.opname == "LOAD_DEREF":
            uses.append(Use(False, (each.argval[-1] if isinstance(each.argval, tuple) else each.argval,), line))
        elif each.opname != "EXTENDED_ARG":
            is_open = False
            continue
        is_open = bool(uses) and each.opname != "STORE_ATTR"
    inner = (uses_in(constant) for constant in code.co_consts if isinstance(constant, types.CodeType))
    return (*uses, *(use for each in inner for use in each))


def line_naming(code: types.CodeType, name: str) -> int:
    """The first that has it as a global, an attribute or a string; 0 for none."""
    for each in dis.get_instructions(code):
        if isinstance(each.argval, str) and each.argval == name and "FAST" not in each.opname:
            return (each.positions and each.positions.lineno) or code.co_firstlineno
    inner = (line_naming(constant, name) for constant in code.co_consts if isinstance(constant, types.CodeType))
    return next(filter(None, inner), 0)


class Variable(NamedTuple):
    """One that is not local: a global, an attribute of a class or a module, or a closure's."""

    owner: Any
    """A namespace, a class or a cell."""
    name: str
    file: str
    line: int

    def get(self) -> object:
        if type(self.owner) is not types.CellType:
            return (self.owner if type(self.owner) is dict else vars(self.owner)).get(self.name)
        try:
            return self.owner.cell_contents
        except ValueError:
            return None

    def reader(self) -> Callable[[], object]:
        """A quicker `get`, for calling it often."""
        if type(self.owner) is types.CellType:
            return self.get
        return functools.partial((self.owner if type(self.owner) is dict else vars(self.owner)).get, self.name)


class Reach:
    """All of the user's functions, and all variables, that some functions or classes can get to by name."""

    def __init__(self, roots: Iterable[object]) -> None:
        self.functions: list[types.FunctionType] = []
        self.variables: dict[tuple[int, str], Variable] = {}
        self._seen: set[int] = set()
        self._waiting = [(root, "", 0) for root in roots]
        self._called: list[tuple[types.FunctionType, Use]] = []
        self._visit_waiting()
        self.inside = set(self.variables)
        """The keys of the variables, but for those that only outside calls get to."""
        while self._called:
            self._follow(*self._called.pop())
            self._visit_waiting()

    def _visit_waiting(self) -> None:
        while self._waiting:
            self._visit(*self._waiting.pop())

    def _add(self, variable: Variable) -> None:
        if self.variables.setdefault((id(variable.owner), variable.name), variable) is variable:
            self._waiting.append((variable.get(), variable.file, variable.line))

    def _visit(self, thing: object, file: str, line: int) -> None:
        if id(thing) in self._seen:
            return
        self._seen.add(id(thing))
        if isinstance(thing, types.FunctionType) and thing.__name__ == "__annotate__":
            return  # Python 3.14 makes one for each class, and its closure holds all of the class
        if isinstance(thing, types.FunctionType) and is_users(thing):
            self._visit_function(thing)
        elif isinstance(thing, type) and is_users(thing):
            for base in filter(is_users, thing.__mro__):
                for name in vars(base):
                    if not is_pythons_own(name) or isinstance(vars(base)[name], types.FunctionType):
                        self._add(Variable(base, name, file, line))
        elif type(thing) in (list, tuple, dict) and len(group := cast(Any, thing)) <= _MOST_ITEMS:
            self._waiting += ((item, file, line) for item in (group.values() if type(group) is dict else group))
        elif not isinstance(thing, type | types.ModuleType) and is_users(type(thing)):
            self._waiting.append((type(thing), file, line))
        self._waiting += ((inner, file, line) for inner in _wrapped_by(thing))

    def _visit_function(self, function: types.FunctionType) -> None:
        self.functions.append(function)
        code = function.__code__
        for name, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._add(Variable(cell, name, code.co_filename, code.co_firstlineno))
        for use in uses_in(code):
            if use.is_outside:
                self._called.append((function, use))
            elif use.is_global:
                self._follow(function, use)

    def _follow(self, function: types.FunctionType, use: Use) -> None:
        home: Any = function.__globals__
        file = function.__code__.co_filename
        for name in use.chain:
            self._add(Variable(home, name, file, use.line))
            inner = Variable(home, name, "", 0).get()
            if not (isinstance(inner, types.ModuleType | type) and is_users(inner)):
                self._note_stowaway(inner, use.chain[use.chain.index(name) + 1 :], file, use.line)
                break
            home = inner if isinstance(inner, type) else vars(inner)

    def _note_stowaway(self, library: object, rest: tuple[str, ...], file: str, line: int) -> None:
        """An attribute that a library's module lacks can only be one that the user's code is going to give it."""
        if isinstance(library, types.ModuleType) and rest and not hasattr(library, rest[0]):
            self._add(Variable(vars(library), rest[0], file, line))


def keep_used(namespace: dict[str, Any], roots: Iterable[object]) -> dict[str, Any]:
    """A module's classes and functions, and those variables that its classes or `roots` can get to.

    A notebook or a script also holds results, which a run must neither look through nor keep alive.
    """
    code = (type, types.FunctionType)
    used, seen = {"__name__"}, set[int]()
    found = [*roots, *(each for each in namespace.values() if isinstance(each, type))]
    while found:
        variables = Reach(found).variables.values()
        used.update(each.name for each in variables)
        found, waiting = [], [each.get() for each in variables]
        while waiting:
            if id(value := waiting.pop()) not in seen and not isinstance(value, types.ModuleType):
                seen.add(id(value))
                if isinstance(value, code):
                    found.append(value)
                else:
                    waiting += filter(gc.is_tracked, gc.get_referents(value))
    names_any = not used.isdisjoint(("globals", "eval"))
    return {name: each for name, each in namespace.items() if names_any or name in used or isinstance(each, code)}


def _wrapped_by(thing: Any) -> Iterator[object]:
    if isinstance(thing, types.MethodType | staticmethod | classmethod):
        yield thing.__func__
    elif isinstance(thing, property):
        yield from (thing.fget, thing.fset)
    elif isinstance(thing, functools.partial):
        yield thing.func
    elif isinstance(thing, functools._lru_cache_wrapper):
        yield thing.__wrapped__
    elif isinstance(thing, types.FunctionType):
        yield vars(thing).get("__wrapped__")
        if not is_users(thing):  # a decorator's, such as that of @agent.bid
            yield from (Variable(cell, "", "", 0).get() for cell in thing.__closure__ or ())
