"""What the broker tells an agent about itself and its world."""

import dataclasses
import functools
import math
from collections.abc import Container
from typing import Any

from muster.annotated import Source
from muster.concepts import Concepts
from muster.copies import copier
from muster.message import ENVIRONMENT, USER, Frame
from muster.plain import from_plain


@dataclasses.dataclass(frozen=True)
class Teammate:
    name: str
    role: str


@dataclasses.dataclass(frozen=True)
class Config:
    """Each turn has its own, so a change to the settings or the teammates reaches no other turn and no other agent."""

    name: str
    role: str
    team: str | None
    world: str
    tick_rate: float
    _welcome: "Welcome" = dataclasses.field(repr=False)

    @functools.cached_property
    def teammates(self) -> list[Teammate]:
        """In the order of their names, without the agent itself."""
        return self._welcome.teammates_of(self.name)

    @functools.cached_property
    def settings(self) -> Any:
        """The world's, as an instance of its settings concept."""
        return self._welcome.copy_settings()

    @functools.cached_property
    def own_settings(self) -> Any:
        """From the agent's entry: a dict, or the dataclass that was given to `Agent`."""
        return self._welcome.copy_own_settings()

    def ticks(self, seconds: float) -> int:
        """The whole ticks nearest to a time, and at least one."""
        return max(1, math.floor(min(float(seconds) * self.tick_rate, 2.0**53) + 0.5))


def settings_subject(world: str, subjects: Container[str]) -> str | None:
    """The concept of a world's settings."""
    return next((subject for subject in (f"{world}-settings", "settings") if subject in subjects), None)


def is_group(address: str) -> bool:
    return address == "all" or address.startswith(("team:", "role:"))


class Welcome:
    """The configuration of all the agents of a process. It hands out copies only."""

    def __init__(self, frame: Frame, concepts: Concepts, own_settings: type[Any]) -> None:
        self.names: list[str] = frame.get("agents") or [frame["name"]]
        self.concepts = concepts
        self.team: str | None = frame.get("team")
        self._facts = frame["role"], self.team, frame["world"], frame["tick_rate"]
        self._members: list[Teammate] = from_plain(list[Teammate], frame["teammates"], "teammates")
        self._places = {member.name: place for place, member in enumerate(self._members)}
        subject = settings_subject(frame["world"], concepts)
        self.copy_settings = copier(from_plain(concepts[subject] if subject else dict, frame["settings"], "settings"))
        self.copy_own_settings = copier(
            from_plain(own_settings, frame["own_settings"], "own_settings", Source.SCENARIO)
        )

    def config_of(self, name: str) -> Config:
        return Config(name, *self._facts, self)

    def teammates_of(self, name: str) -> list[Teammate]:
        teammates = self._members.copy()
        if name in self._places:
            del teammates[self._places[name]]
        return teammates

    def may_reach(self, asker: str, address: str, name: str) -> bool:
        """False if mail from `asker` to `address` is known to pass `name` by. Only the own team's members are known."""
        if not is_group(address):
            return name == address
        if name in (ENVIRONMENT, USER, asker):
            return False
        kind, _, group = address.partition(":")
        if kind == "team":
            return (group == self.team) == (name in self._places)
        return kind == "all" or name not in self._places or self._members[self._places[name]].role == group
