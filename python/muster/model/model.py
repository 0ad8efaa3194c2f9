"""A class of `World` with its concepts and its roles, checked and ready for an engine."""

import dataclasses
import inspect
import re
import sys
import typing
from collections.abc import Callable
from typing import Any

from muster import _native, core
from muster.agent import Agent
from muster.concepts import Concepts, by_subject, classes_in
from muster.declarations import Program, kebab
from muster.errors import CallError, ContentError, MusterError
from muster.mail import Mail
from muster.message import Frame
from muster.model import blame, checks, files, settings
from muster.model.code import Reach, keep_used, uses_in
from muster.model.isolation import Isolation, reach_of
from muster.model.ontology import Ontology
from muster.model.run import Run
from muster.state import Store
from muster.world import Activation, Handled, World


@dataclasses.dataclass
class _NoSettings:
    pass


class _WorldMail(Mail):
    def reader(self, subject: str) -> tuple[_native.Form, dict[str, Callable[..., Any]]]:
        """A scenario may bring concepts that the model does not know, and so has no handler for."""
        return super().reader(subject) if subject in self.concepts else (super().reader("ping")[0], {})


class Model(_native.Model):
    def __init__(self, world: type[World], report: Callable[[BaseException], str], has_caller: bool) -> None:
        """`report` takes what the world raises, and returns a line for the engine. A caller gets it raised again."""
        self.world, self._report, self._has_caller = world, report, has_caller
        self.name = re.sub("[^a-z0-9-]", "", kebab(world.__name__)).strip("-")[:55] or "model"
        self.reach = Reach([world])
        checks.check_world(world, self.reach)
        self.learning = checks.find_learning(world)
        """The names of its methods for learners."""
        self.state_size: int | None = None
        self.namespace = vars(sys.modules[world.__module__])
        named = {**self.namespace, **{each.name: each.get() for each in self.reach.variables.values()}}
        self.roles = self._find_roles(named)
        """By their objects, in the order of their definition."""
        self.agents = {name: each.role for each, name in self.roles.items() if isinstance(each, Agent)}
        for role in self.agents.values():
            checks.check_role(role)
        self.reaches = {name: reach_of(role) for name, role in self.agents.items()}
        self.settings = self._find_settings()
        functions = [each for reach in (self.reach, *self.reaches.values()) for each in reach.functions]
        settings.check_names(self.settings, functions, [each for kind in world.__mro__ for each in vars(kind).values()])
        self.handled = self._find_handlers()
        self.ontology = Ontology(self.name, self.settings, self._find_concepts())
        self.types = self.ontology.vocabulary.types()
        self.store = Store(keep_used(self.namespace, [world, *functions]))
        mail = _WorldMail(
            {(each.performative, each.concept.SUBJECT): method for each, method in self.handled}, self.types
        )
        mail.learn(Concepts(known=by_subject(classes_in(core)) | self.ontology.classes))
        activation = typing.get_args(Activation).index(world.activation)
        roles = tuple(self.roles.values())
        vocabulary, senses, finishes = self.ontology.vocabulary, self.has("sense"), self.has("finished")
        super().__init__(
            self.name, vocabulary, mail, roles, senses, finishes, activation, world.tick_rate, self.learning
        )

    def has(self, method: str) -> bool:
        return checks.overrides(self.world, method)

    def isolate(self, playing: str | None = None) -> Isolation:
        """From now on. Nothing else uses the module of a file that Muster has loaded, so all of it is watched.

        `playing` is the one role of an agent's process.
        """
        namespaces = (self.world, self.namespace) if files.is_loaded(self.namespace) else (self.world,)
        return Isolation(self.reach, self.reaches, self.store.fingerprint, namespaces, playing)

    def new_run(self, given: Frame, key: int) -> Run:
        return Run(self, given, key)

    def fail(self, error: BaseException, agent: str | None, tick: int) -> str:
        return self._report(self.explain(error))

    def fail_drawing(self, error: Exception) -> None:
        """A caller is told, and keeps its run. The command can tell its user only by failing."""
        if not self._has_caller:
            raise error
        self._report(self.explain(error))

    def explain(self, error: BaseException) -> BaseException:
        """A mistake that one line can tell becomes such a line, with the user's file. Any other stays as it is."""
        if isinstance(error, AttributeError) and isinstance(error.obj, self.settings) and error.name:
            return blame.locate(error, settings.unknown_setting(self.settings, error.name)) or error
        is_located = isinstance(error, blame.LocatedError | CallError)
        if is_located or (not isinstance(error, MusterError) and blame.users_frames(error)):
            return error
        if located := blame.locate(error, str(error)):
            return located.with_traceback(blame.users_traceback(error))
        return self._blame_percept(error) if self.has("sense") and _is_about_percept(error) else error

    def _blame_percept(self, error: BaseException) -> BaseException:
        """sense() has returned by now, so this finds where it names the concept."""
        code = inspect.unwrap(self.world.sense).__code__
        concept = error.concept if isinstance(error, ContentError) else str(error).partition(".")[0]
        line = next((use.line for use in uses_in(code) if concept in use.chain), code.co_firstlineno)
        return blame.at(code.co_filename, line, str(error))

    def _find_roles(self, named: dict[str, Any]) -> dict[Agent[Any] | Program, str]:
        """In a notebook, variables such as `_` and those of other models hold agents too, so only those count that
        the world's code names. A file's all count."""
        used = {id(each.get()) for each in self.reach.variables.values()}
        roles: dict[Agent[Any] | Program, str] = {}
        for name, each in named.items():
            is_wanted = id(each) in used or "__file__" in self.namespace or self._holds(each)
            if not isinstance(each, Agent | Program) or not is_wanted or re.fullmatch(r"_+\d*", name):
                continue
            if not re.fullmatch("[a-z0-9][a-z0-9-]{0,39}", role := roles.setdefault(each, kebab(name))):
                raise blame.at_class(self.world, None, f'the role "{role}" needs a name of 1 to 40 ASCII letters')
        return roles

    def _holds(self, role: object) -> bool:
        """Whether a list or a dict that the world names has it."""
        values = (each.get() for each in self.reach.variables.values())
        groups = (
            [*each, *each.values()] if type(each) is dict else each
            for each in values
            if type(each) in (list, tuple, dict)
        )
        return isinstance(role, Agent | Program) and any(
            item is role for group in groups for item in typing.cast(Any, group)
        )

    def _find_settings(self) -> type[Any]:
        owner = next(
            kind for kind in self.world.__mro__ if "settings" in {**vars(kind), **inspect.get_annotations(kind)}
        )
        kind = _NoSettings if owner is World else inspect.get_annotations(owner).get("settings")
        try:  # the class's other annotations may name what only a type checker imports
            kind = eval(kind, vars(sys.modules[owner.__module__]), dict(vars(owner))) if isinstance(kind, str) else kind
        except (NameError, AttributeError, SyntaxError) as error:
            raise blame.at_class(owner, "settings", f"the class of the settings is unknown: {error}") from None
        if not (isinstance(kind, type) and dataclasses.is_dataclass(kind)) or (
            owner is not World and "settings" in vars(owner)
        ):
            raise blame.at_class(owner, "settings", "declare `settings: YourClass`, and give that class @dataclass")
        return kind

    def _find_handlers(self) -> list[tuple[Handled, Callable[..., None]]]:
        found: dict[tuple[str, type], tuple[Handled, Callable[..., None]]] = {}
        for kind in reversed(self.world.__mro__):
            for name, method in vars(kind).items():
                for each in getattr(method, "__muster_handles__", ()) if inspect.isfunction(method) else ():
                    if name in checks.OWN + checks.HOOKS:
                        raise blame.at_function(method, f"every world has a `{name}` of its own; rename this handler")
                    own = getattr(self.world, name)
                    checks.check_parameters(own, "self", "body", "message")
                    if found.setdefault(each[:2], (each, own))[1] is not own:
                        raise blame.at_function(
                            method, f"two handlers take {each.performative} of {each.concept.__name__}"
                        )
                    declared = vars(each.concept).get("__muster__")
                    if declared and each.performative not in declared.performatives:
                        carriers = ", ".join(declared.performatives)
                        text = f"{each.concept.__name__} is carried by {carriers}, and not by {each.performative}"
                        raise blame.at_function(method, text)
        return list(found.values())

    def _find_concepts(self) -> list[type[Any]]:
        reaches = (self.reach, *self.reaches.values())
        things = [each.get() for reach in reaches for each in reach.variables.values()]
        things += [each.concept for each, _ in self.handled] + [
            c for role in self.agents.values() for c in role.classes
        ]
        found = {
            each.SUBJECT: each
            for each in self.namespace.values()
            if _is_declared(each) and "__file__" in self.namespace
        }
        return [*dict.fromkeys([*found.values(), *filter(_is_declared, things)])]


def _is_declared(thing: Any) -> bool:
    return isinstance(thing, type) and "__muster__" in vars(thing)


def _is_about_percept(error: BaseException) -> bool:
    """An error from one of the Run's own methods has passed through them."""
    first = error.__traceback__
    return first is None or not first.tb_frame.f_code.co_qualname.startswith("Run.")
