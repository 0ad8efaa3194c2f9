"""Finds the mistakes in a model's class and functions that would otherwise show late, or never."""

import difflib
import inspect
import typing
from collections.abc import Iterable
from typing import Any

from muster.errors import hint
from muster.model import blame
from muster.model.code import Reach, is_users, uses_in
from muster.role import Role, check_runs_when_called
from muster.world import Activation, World

HOOKS = ("setup", "sense", "step", "metrics", "finished", "admit", "draw", "learner_spaces")
_LEARNING = ("observe", "act", "reward", "score", "mask", "waits", "is_out", "state")
"""These names mean something only in a world that has learner_spaces()."""
OWN = ("tick", "bodies", "body", "spawn", "remove", "send", "reply", "refuse", "random", "_run")
_OPTIONS = ("activation", "teams", "tick_rate")
_PARAMETERS = {
    **dict.fromkeys(("sense", "admit", "observe", "reward", "score", "mask", "waits", "is_out"), ("self", "body")),
    "draw": ("self", "picture"),
    "learner_spaces": ("self", "role"),
    "act": ("self", "body", "action"),
}


def overrides(world: type[World], name: str) -> bool:
    return getattr(world, name, None) is not getattr(World, name, None)


def check_parameters(function: Any, *wanted: str) -> None:
    """A decorator may change what a function takes, so this looks only at a plain one."""
    if inspect.isfunction(function) and is_users(function):
        try:
            inspect.signature(function, follow_wrapped=False).bind(*wanted)
        except TypeError:
            raise blame.at_function(function, f"{function.__name__} must take ({', '.join(wanted)})") from None


def check_role(role: Role) -> None:
    check_parameters(role.configure, "config")
    for function in (*role.start_functions, *role.act_functions):
        check_parameters(function, "turn")
    for function in role.handlers.values():
        check_parameters(function, "turn", "message")


def check_world(world: type[World], reach: Reach) -> None:
    hooks = HOOKS + (_LEARNING if overrides(world, "learner_spaces") else ())
    if world.__init__ is not object.__init__:
        raise blame.at_class(world, "__init__", f"{world.__name__} is built in setup(self), and has no __init__")
    _check_options(world)
    for name in HOOKS:
        if overrides(world, name):
            _check_hook(world, name)
    members = {
        name: each for kind in reversed(world.__mro__) if kind not in World.__mro__ for name, each in vars(kind).items()
    }
    _check_stores(members.values())
    named = {name for function in reach.functions for name in _names_in(function.__code__)}
    for name, member in members.items():
        if name not in named and name not in hooks + _OPTIONS and not hasattr(member, "__muster_handles__"):
            _check_spelling(world, name, hooks if inspect.isfunction(member) else _OPTIONS)


def find_learning(world: type[World]) -> frozenset[str]:
    """The names of the methods that make up its learning interface, if it declares one."""
    if not overrides(world, "learner_spaces"):
        return frozenset()
    found = [name for name in _LEARNING if callable(getattr(world, name, None))]
    for name in found:
        if hasattr(getattr(world, name), "__muster_handles__"):
            raise blame.at_member(world, name, f"`{name}` is a part of the learning interface; rename this handler")
        _check_hook(world, name)
    for choices in (("observe",), ("act",), ("reward", "score")):
        if not any(name in found for name in choices):
            wanted = " or ".join(f"{name}({', '.join(_PARAMETERS[name])})" for name in choices)
            raise blame.at_member(world, "learner_spaces", f"a world with learner_spaces() also needs {wanted}")
    return frozenset(found)


def _check_options(world: type[World]) -> None:
    if world.activation not in (known := typing.get_args(Activation)):
        remedy = hint(str(world.activation), known) or f"; it is one of {', '.join(known)}"
        raise blame.at_class(world, "activation", f"unknown activation {world.activation!r}{remedy}")
    if not isinstance(world.tick_rate, int | float) or not 0.001 <= world.tick_rate <= 100000:
        raise blame.at_class(world, "tick_rate", "tick_rate is a number from 0.001 to 100000")
    if isinstance(world.teams, str):
        raise blame.at_class(world, "teams", f"teams is a tuple of names, such as ({world.teams!r},)")


def _check_hook(world: type[World], name: str) -> None:
    method = getattr(world, name)
    if not callable(method):
        raise blame.at_class(world, name, f"`{name}` is a method of a world: write `def {name}(self)`, or rename this")
    try:
        check_runs_when_called(method)
    except TypeError as error:
        raise blame.at_function(method, str(error).partition(";")[0]) from None
    check_parameters(inspect.getattr_static(world, name), *_PARAMETERS.get(name, ("self",)))


def _check_stores(members: Iterable[object]) -> None:
    """Refuses `self.NAME = ...` where that would hide a part of the world, or have no effect."""
    for code in (each.__code__ for each in members if inspect.isfunction(each) and each.__code__.co_argcount):
        for use in uses_in(code):
            name = use.chain[-1]
            if not use.is_stored or use.is_global or use.chain != (code.co_varnames[0], name):
                continue
            if name in _OPTIONS:
                raise blame.at(code.co_filename, use.line, f"`{name}` is set in the body of the class, and only there")
            if name in (*HOOKS, *OWN, "settings"):
                raise blame.at(
                    code.co_filename, use.line, f"every world has a `{name}` of its own; rename this attribute"
                )


def _names_in(code: Any) -> set[str]:
    inner = (_names_in(each) if inspect.iscode(each) else {each} for each in code.co_consts)
    return set(code.co_names).union(*inner)


def _check_spelling(world: type[World], name: str, meant: Iterable[str]) -> None:
    """For a member that nothing uses."""
    lacking = [each for each in meant if not overrides(world, each)]
    for near in difflib.get_close_matches(name.lower(), lacking, n=1, cutoff=0.85) if name[0] != "_" else ():
        raise blame.at_class(world, name, f'nothing uses `{name}` (did you mean "{near}"?)')
