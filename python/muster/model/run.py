"""One run's world: its bodies, and what happens around each of the user's methods."""

import heapq
import math
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from muster import _native
from muster._native import Body
from muster.agent import Agent
from muster.declarations import Program
from muster.errors import MusterError
from muster.message import Frame, Message
from muster.model import blame, settings
from muster.model.learning import Learning, find_spaces
from muster.plain import from_plain, to_plain
from muster.role import check_result
from muster.saving.generators import divert
from muster.scalars import native, whole_number

if TYPE_CHECKING:
    from muster.model.model import Model

_TEAM = re.compile("[a-z0-9_][a-z0-9_-]{0,15}")
_PLAYERS = (Agent, Program)


def _entry_name(role: str, team: str | None) -> str:
    return f"{team}-{role}" if team else role


def _is_usual(metric: tuple[object, object]) -> bool:
    name, value = metric
    return (
        type(name) is str and name.isidentifier() and (type(value) is int or type(value) is float) and abs(value) < 1e18
    )


def _measured(value: Any) -> Any:
    """A mean of nothing is no mistake, and is reported as no value."""
    if isinstance(value, dict):
        return {key if isinstance(key, str) else str(native(key)): _measured(item) for key, item in value.items()}
    value = native(value)
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _check_shareable(attributes: dict[str, Any]) -> None:
    """As with a dataclass's default, a value without a hash is taken to be one that changes."""
    for name, value in attributes.items():
        try:
            hash(value)
        except TypeError:
            raise MusterError(
                f"these bodies would all share one {type(value).__name__} as `{name}`; "
                f"write `for body in self.spawn(...): body.{name} = ...`"
            ) from None


class Run(_native.Run):
    def __init__(self, model: "Model", given: Frame, key: int) -> None:
        """`key` follows from the run's seed alone."""
        world = object.__new__(model.world)
        super().__init__(model, world, world.sense)
        world._run, self._model, self._key = self, model, key
        self.bodies: dict[str, Body] = {}
        self._listed: tuple[Body, ...] | None = ()
        self._births = 0
        self._free_slots: list[int] = []
        self._slot_count = 0
        self._teams: list[str] = []
        self._fixed: list[str] = []
        """The settings that setup() has read."""
        self._first_counts: dict[str, int] | None = None
        """By entry, while setup() runs."""
        self._room = 0
        self._is_built = False
        self._failure: BaseException | None = None
        self._isolation = model.isolate()
        self.learning = Learning(model, self)
        self._facts: list[Any] = []
        self._before_looks = b""
        self._adopt(given)

    def _adopt(self, given: Frame) -> None:
        made = from_plain(self._model.settings, to_plain(given, "settings"), "settings")
        self.spaces = find_spaces(self._model, made)
        self._given, self._settings, self.world.settings = given, made, made
        self._settings_print = self._model.store.fingerprint(made)

    def configure(self, given: Frame) -> None:
        if given != self._given:
            settings.check_change(self._given, given, self._fixed)
            self._adopt(given)

    def populate(self, room: int) -> Frame:
        """Runs setup(), and returns the scenario's entries: one for each role, without a team and in each team."""
        counts: dict[str, int] = {}
        read: set[str] = set()
        self._first_counts, self._room = counts, room
        for team in self.world.teams:
            self._note_team(team)
        with settings.noting_reads(self._settings, read):
            self.world.setup()
        self._first_counts, self._fixed, self._is_built = None, sorted(read), True
        entries: Frame = {}
        for role, name in self._model.roles.items():
            for team in (None, *self._teams):
                entry = {"role": name, "count": counts.get(_entry_name(name, team), 0), "per_process": "all"}
                entry |= ({"team": team} if team else {}) | (
                    {"command": role.command} if isinstance(role, Program) else {}
                )
                if entries.setdefault(_entry_name(name, team), entry) is not entry:
                    raise MusterError(f'two kinds of agent would be called "{_entry_name(name, team)}"; rename a role')
        return entries

    def admit(self, first: int) -> None:
        if not self._is_built:  # load() is to come
            return
        self.check_looks()
        for body in self.bodies.values() if first == 0 else ():
            self.bind(body)
        added = [each for each in self.list_bodiless(first) if each[1] in self._model.roles.values()]
        if added and not self._model.has("admit"):
            raise MusterError(
                f"{added[0][0]} would have no body; a model takes in agents with a method admit(self, body)"
            )
        try:
            for name, role, team in added:
                self.world.admit(self._add_body(name, role, team))
        except Exception as error:
            if first == 0:
                raise
            self._failure = error  # it is too late to refuse them
        if first == 0:
            self.settle()

    def list_bodies(self) -> tuple[Body, ...]:
        if self._listed is None:
            self._listed = tuple(self.bodies.values())
        return self._listed

    def _note_team(self, team: object) -> None:
        if not isinstance(team, str) or not _TEAM.fullmatch(team):
            raise MusterError(f"a team is a name of 1 to 16 letters in lower case, digits, - and _, and not {team!r}")
        if self._first_counts is None:
            raise MusterError(f'setup() made no team "{team}"; declare it in the world, as `teams = ("{team}",)`')
        self._teams += [] if team in self._teams else [team]

    def _add_body(self, name: str, role: str, team: str | None) -> Body:
        slot = heapq.heappop(self._free_slots) if self._free_slots else self._slot_count
        self.bodies[name] = body = Body(name, role, team, slot, self._births)
        self._slot_count += slot == self._slot_count
        self._births += 1
        self._listed = None
        if self._first_counts is None:
            self.bind(body)
        return body

    def spawn(self, role: Agent[Any] | Program, count: int, team: str | None, attributes: dict[str, Any]) -> list[Body]:
        name = self._model.roles.get(role) if isinstance(role, _PLAYERS) else None
        if name is None:
            raise MusterError("spawn() takes a muster.Agent() or a muster.Program() that a top-level variable names")
        if type(count) is not int or count < 0:
            count = whole_number(count, "a count is a whole number", 0)
        if count > 1:
            _check_shareable(attributes)
        if team is not None and team not in self._teams:
            self._note_team(team)
        entry, born = _entry_name(name, team), []
        if self._first_counts is not None and len(self.bodies) + count > self._room:
            raise MusterError(f"a run has at most {self._room} agents (limits.agents)")
        for _ in range(count):
            born.append(body := self._add_body(self._name_agent(entry), name, team))
            for key, value in attributes.items():
                setattr(body, key, value)
        return born

    def _name_agent(self, entry: str) -> str:
        if self._first_counts is None:
            return self.spawn_agent(entry)
        self._first_counts[entry] = number = self._first_counts.get(entry, 0) + 1
        return f"{entry}-{number}"

    def remove(self, body: Body) -> None:
        """Removing a body twice does nothing."""
        if not (type(body) is Body and body.is_removed):
            self.remove_agent(body)
            del self.bodies[body.name]
            heapq.heappush(self._free_slots, body.slot)
            self._listed = None

    def handle_stranger(self, handler: Callable[..., object], message: Message[Any]) -> None:
        kind = (message.performative, type(message.content), True)
        if any(each == kind for each, _ in self._model.handled):
            self.check_result(handler, handler(self.world, None, message))
        else:
            self.world.refuse(message, f"only an agent with a body can send this, and {message.sender} has none")

    def check_result(self, handler: Callable[..., object], result: object) -> None:
        check_result(handler, result, "use self.reply or self.send")

    def step(self) -> None:
        self.world.step()
        self.tick += 1

    def settle(self) -> None:
        if self._failure:
            raise self._failure
        metrics = self.world.metrics()
        if not isinstance(metrics, dict):
            raise blame.at_function(
                self.world.metrics, f"metrics() returns a dict of numbers by name, not {metrics!r:.60}"
            )
        try:
            metrics = (
                dict(metrics) if all(map(_is_usual, metrics.items())) else to_plain(_measured(metrics), "metrics()")
            )
        except MusterError as error:
            raise blame.at_function(self.world.metrics, str(error)) from None
        is_finished = bool(self.world.finished())
        self._facts = [self._key, self.tick, self._births, self._teams, self._fixed, metrics, is_finished]
        self._isolation.check()
        self._check_settings()
        self.keep(self._save(), *self._facts[-2:])

    def _save(self) -> bytes:
        return self._model.store.save(self.world, self.list_bodies(), self._facts)

    def _check_settings(self) -> None:
        if (
            self.world.settings is not self._settings
            or self._model.store.fingerprint(self._settings) != self._settings_print
        ):
            text = "the world has changed its settings, which only the user can; copy the value to an attribute"
            raise blame.at_class(self._model.world, "settings", text)

    def _encode(self) -> bytes:
        return self._model.store.encode(self.world, self.list_bodies(), self._facts)

    def begin_looks(self) -> None:
        self._before_looks, self.is_looked_at = self._encode() if self.has_changed else self.saved, True

    def check_looks(self) -> None:
        if self.is_looked_at:
            self.is_looked_at = False
            if self._encode() != self._before_looks:
                raise self.learning.blame_change(self._before_looks)

    def check_drawing(self) -> None:
        self.check_looks()
        if self._model.has("draw") and self._save() != self.saved:
            text = "draw() has changed the world, so the run would depend on whether anybody watches"
            raise blame.at_function(self.world.draw, text)

    def undo_outside_change(self) -> bool:
        """Between ticks, puts back what anybody else has changed. False if there was nothing."""
        try:
            self._check_settings()
            if self._save() == self.saved:
                return False
        except MusterError:
            self._adopt(self._given)
        self.load(self.saved)
        return True

    def load(self, saved: bytes) -> None:
        bodies, facts = self._model.store.load(saved, self.world)
        if type(facts) is not list or list(map(type, facts)) != [int, int, int, list, list, dict, bool]:
            raise MusterError("the saved state is not a model's")
        key, self.tick, self._births, self._teams, self._fixed, metrics, is_finished = self._facts = facts
        self.bodies, self._listed, self._is_built = {body.name: body for body in bodies}, None, True
        slots = {body.slot for body in bodies}
        self._slot_count = max(slots, default=-1) + 1
        self._free_slots = [slot for slot in range(self._slot_count) if slot not in slots]
        for body in bodies:
            self.bind(body)
        if key != self._key:  # a fork with another seed
            facts[0] = self._key
            for each in self._model.store.list_objects(self.world, bodies):
                divert(each, self._key)
            saved = self._save()
        self.keep(saved, metrics, is_finished)
