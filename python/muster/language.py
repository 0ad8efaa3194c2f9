"""Gives an engine the worlds and the roles that are written in Python."""

import os
import threading
import types
import warnings
import weakref
from collections.abc import Mapping
from typing import Any, NoReturn

from muster import _native, global_random
from muster.agent import Agent
from muster.errors import MusterError
from muster.model import files
from muster.model.edits import Definitions
from muster.model.isolation import Isolation, reach_of
from muster.model.model import Model
from muster.model.run import Run
from muster.role import Role
from muster.runtime import Runtime
from muster.state import Store
from muster.world import World

Source = str | os.PathLike[str] | type[World]
"""A shipped scenario's name, a scenario's or a model's file, or a class of `World`."""

_SALTED = (
    "the model has a set with members such as {!r:.40}, whose order differs in each Python process, and so does any "
    "result that follows from it; use the keys of a dict in its place, or start Python with PYTHONHASHSEED=0"
)


class _Player(Runtime):
    def __init__(self, role: Role, language: "Language") -> None:
        model = language.model
        super().__init__(role, model.ontology.classes if model else {}, model.types if model else {})
        self._language = language

    def log_prefix(self, agent: str) -> str:
        return self._language.log_prefix(agent)

    def fail(self, error: BaseException, agent: str | None, tick: int) -> str:
        return self._language.fail(error, agent, tick)


class Language(_native.Language):
    """For a simulation. An exception waits here until the engine has returned, and is then raised again."""

    _has_caller = True

    def __init__(self, source: Source | None, players: Mapping[str, Agent[Any] | None] | None = None) -> None:
        """`source` is None for a snapshot that names its own world. `players` are by name or by group."""
        files.refuse_while_loading()
        global_random.install()
        self.model: Model | None = None
        self.definitions: Definitions | None = None
        """Only of a class. A file is loaded into a module that nobody else has."""
        self._players: dict[object, _Player] = {}
        self._isolations: list[Isolation] = []
        self._errors: dict[int, BaseException] = {}
        self._has_warned = False
        if isinstance(source, type) and issubclass(source, World):
            self.path, self.model = source.__name__, Model(source, self.report, self._has_caller)
            self.definitions = Definitions(self.model)
        elif source is None or isinstance(source, str | os.PathLike):
            self.path = os.fspath(source or "")
        else:
            raise TypeError(
                f"expected a scenario's name, a file, or a class that derives from muster.World: {source!r}"
            )
        if not self.model and self.path.lower().endswith(".py"):
            self.load_world(self.path)
        chosen = tuple((agents, self._choose(agents, agent)) for agents, agent in (players or {}).items())
        super().__init__(self.model, "version: 1" if isinstance(source, type) else None, chosen)

    def _choose(self, agents: str, agent: Agent[Any] | None) -> _Player | None:
        if agent is not None and not isinstance(agent, Agent):
            raise TypeError(f"the player of {agents} is a muster.Agent, or None to keep it silent, and not {agent!r}")
        return _Player(agent.role, self) if agent else None

    def _keep(self, module: types.ModuleType) -> None:
        weakref.finalize(self, files.forget, module.__name__)

    def load_world(self, path: str) -> Model:
        """Only once, so that a run that is repeated for its trace does not see a later edit."""
        if not self.model:
            world, module = files.load_model(path)
            self._keep(module)
            self.model = Model(world, self.report, self._has_caller)
        return self.model

    def find_role(self, role: str, command: tuple[str, ...], folder: str, seed: int) -> Runtime | None:
        key = (command, folder) if command else role
        if key not in self._players and (
            found := self._find_script(command, folder, seed) if command else self._find_own(role)
        ):
            self._players[key] = _Player(found, self)
        return self._players.get(key)

    def _find_own(self, role: str) -> Role | None:
        return self.model.agents.get(role) if self.model else None

    def _find_script(self, command: tuple[str, ...], folder: str, seed: int) -> Role | None:
        if not (found := files.load_script(command, folder, seed)):
            return None
        role, module = found
        self._keep(module)
        self._isolations.append(Isolation(None, {"its agent": reach_of(role)}, Store(vars(module)).fingerprint))
        return role

    def find_run(self, engine: _native.Engine) -> Run:
        if not self.model:
            raise MusterError("this world is not written in Python, so it has no object; read agents() or scene()")
        return engine.run()

    def log_prefix(self, agent: str) -> str:
        return f"{agent}: "

    def report(self, error: BaseException) -> str:
        self._errors.setdefault(threading.get_ident(), error)
        return str(error) if isinstance(error, MusterError) else f"{type(error).__name__}: {error}"

    def fail(self, error: BaseException, agent: str | None, tick: int) -> str:
        error = self.model.explain(error) if self.model and agent else error
        if agent:
            error.add_note(f"in the turn of {agent} at tick {tick}")
        return self.report(error)

    def raise_failure(self, problem: str) -> NoReturn:
        raise self._errors.pop(threading.get_ident(), None) or MusterError(self._advise(problem))

    def _advise(self, problem: str) -> str:
        """Adds what only a caller in Python can do about it."""
        if self.model and "declares no learning interface" in problem:
            return f"{problem.partition(';')[0]}; give it learner_spaces(), as in docs/model-learning.md"
        if not self.path and ': unknown world "' in problem:
            return f"{problem}; if it is a class of World, give that to resume() as `source`"
        return problem

    def running(self) -> "Language":
        """Surrounds each call that may run the user's code."""
        return self

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, *_: object) -> None:
        global_random.give_back()
        error = self._errors.pop(threading.get_ident(), None) if self._errors else None
        if kind is None:
            if error:
                raise error
            for isolation in self._isolations:
                isolation.check()
            if self.model and self.model.store.salted_example is not None and not self._has_warned:
                self._has_warned = True
                warnings.warn(_SALTED.format(self.model.store.salted_example), RuntimeWarning, stacklevel=3)
