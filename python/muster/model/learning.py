"""Calls the methods with which a model lets learners play its roles, and checks what they return."""

import array
import contextlib
import inspect
import math
import numbers
import struct
import types
from collections.abc import Callable, Mapping, Set
from typing import TYPE_CHECKING, Any

from muster._native import Body
from muster.declarations import Spaces
from muster.errors import MusterError
from muster.model import blame
from muster.scalars import native

if TYPE_CHECKING:
    from muster.model.model import Model
    from muster.model.run import Run

Sizes = tuple[int, float, int, int]
"""As in learner_spaces_t: the observation's size, its bound, the choices and the action's size."""

_ACTS, _WAITS, _IS_OUT = b"\0", b"\1", b"\2"
_pack_double = struct.Struct("d").pack


def _bind(world: object, name: str) -> Callable[..., Any]:
    """The class's own method, which an attribute such as `self.state` does not hide."""
    member = inspect.getattr_static(type(world), name)
    bound: Callable[..., Any] = member.__get__(world, type(world)) if hasattr(member, "__get__") else member
    return bound


def _flatten(given: Any) -> Any:
    if type(given) is list or type(given) is tuple:
        return given
    if isinstance(given, str | bytes | bytearray | Mapping | Set):
        raise TypeError
    return given.ravel().tolist() if hasattr(given, "ravel") else list(given)


def find_spaces(model: "Model", settings: object) -> dict[str, Sizes]:
    """Asks a world that has only settings, so that a restored run gets the same answer."""
    if not model.learning:
        return {}
    world, method = object.__new__(model.world), model.world.learner_spaces
    world.settings = settings
    try:
        declared = {role: world.learner_spaces(role) for role in model.roles.values()}
    except AttributeError as error:
        text = "learner_spaces() can read only self.settings, since it is asked before setup()"
        raise ((error.obj is world and blame.locate(error, text)) or error) from None
    for role, each in declared.items():
        if each is not None and not isinstance(each, Spaces):
            raise blame.at_function(
                method, f'learner_spaces("{role}") returns a muster.Spaces or None, not {each!r:.60}'
            )
    return {
        role: (each.observation, each.bound or 0, each.choices or 0, each.action or 0)
        for role, each in declared.items()
        if each
    }


class Learning:
    """Of one run. Its methods give the engine the bytes of what it asks for."""

    def __init__(self, model: "Model", run: "Run") -> None:
        self._model, self._run = model, run
        self._methods = {name: _bind(run.world, name) for name in model.learning}

    def _refuse(self, method: str, body: Body | None, text: str) -> MusterError:
        whose = f" for {body.name}" if body else ""
        return blame.at_member(self._model.world, method, f"{method}(){whose} {text}")

    def _ask_numbers(self, method: str, body: Body | None) -> "array.array[float]":
        given = self._methods[method](body) if body else self._methods[method]()
        given = list(given) if isinstance(given, types.GeneratorType) else given  # its errors are the user's own
        try:
            return array.array("f", _flatten(given))
        except (TypeError, OverflowError):
            raise self._refuse(method, body, f"returns a flat list of numbers, not {given!r:.60}") from None

    def _check(self, method: str, body: Body | None, found: "array.array[float]", size: int, bound: float) -> bytes:
        if len(found) != size:
            wanted = "its spaces say" if body else "it began with"
            raise self._refuse(method, body, f"has returned {len(found)} numbers, and {wanted} {size}")
        if not math.isfinite(sum(found)):
            for place, number in enumerate(found):
                if math.isnan(number) or (math.isinf(number) and not bound):
                    raise self._refuse(method, body, f"has returned {number} at index {place}")
        return found.tobytes()

    def observe(self, body: Body) -> bytes:
        size, bound, _, _ = self._run.spaces[body.role]
        return self._check("observe", body, self._ask_numbers("observe", body), size, bound)

    def mask(self, body: Body) -> bytes:
        given, choices = self._methods["mask"](body), self._run.spaces[body.role][2]
        given = list(given) if isinstance(given, types.GeneratorType) else given
        try:
            flags = _flatten(given)
            is_mask = len(flags) == choices and {*flags} <= {False, True}
        except TypeError:
            is_mask = False
        if not is_mask:
            raise self._refuse("mask", body, f"returns True or False for each of {choices} choices, not {given!r:.60}")
        if not any(flags):
            raise self._refuse("mask", body, "allows nothing; allow a choice that does nothing, or let the body wait")
        return bytes(map(bool, flags))

    def act(self, body: Body, choice: int, values: bytes) -> None:
        self._methods["act"](body, tuple(array.array("d", values)) if values else choice)

    def _ask_number(self, method: str, body: Body) -> bytes:
        given = self._methods[method](body)
        with contextlib.suppress(OverflowError):
            if (type(given) in (int, float) or isinstance(native(given), numbers.Real)) and math.isfinite(given):
                return _pack_double(float(given))
        raise self._refuse(method, body, f"returns a finite number, not {given!r:.60}")

    def reward(self, body: Body) -> bytes:
        return self._ask_number("reward", body)

    def score(self, body: Body) -> bytes:
        return self._ask_number("score", body)

    def status(self, body: Body) -> bytes:
        if "is_out" in self._methods and self._methods["is_out"](body):
            return _IS_OUT
        return _WAITS if "waits" in self._methods and self._methods["waits"](body) else _ACTS

    def state_size(self) -> int:
        """That of the first state that any of the model's runs is asked for."""
        if self._model.state_size is None:
            size = len(self._ask_numbers("state", None))
            if not 1 <= size <= Spaces.MAX_SIZE:
                raise self._refuse("state", None, f"returns 1 to {Spaces.MAX_SIZE} numbers, not {size}")
            self._model.state_size = size
        return self._model.state_size

    def state(self) -> bytes:
        return self._check("state", None, self._ask_numbers("state", None), self.state_size(), 0)

    def blame_change(self, before: bytes) -> MusterError:
        """Tries each method that looks on a copy of the world as it was. No such copy has a removed body."""
        looking = sorted(self._methods.keys() - {"act"}, key=lambda name: (name not in ("reward", "score"), name))
        culprit = next((name for name in looking if self._changes(name, before)), looking[0])
        text = "has changed the world, so training and deployment would differ; do that in act() or step()"
        return self._refuse(culprit, None, text)

    def _changes(self, name: str, state: bytes) -> bool:
        store, world = self._model.store, object.__new__(self._model.world)
        try:
            bodies, _ = store.load(state, world)
        except MusterError:
            return False
        by_name = {body.name: body for body in bodies}
        stand_in: Any = types.SimpleNamespace(tick=self._run.tick, bodies=by_name, list_bodies=lambda: bodies)
        world.settings, world._run = self._run.world.settings, stand_in
        before, method = store.encode(world, bodies, None), _bind(world, name)
        calls: list[tuple[Body, ...]] = [(body,) for body in bodies if body.role in self._run.spaces]
        if name == "state":
            calls = [()]
        for arguments in calls:
            with contextlib.suppress(Exception):  # the run may never have asked about this body
                method(*arguments)
        return store.encode(world, bodies, None) != before
