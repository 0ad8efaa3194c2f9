"""What the broker tells an agent about itself and its world."""

import dataclasses
import functools
import math
from collections.abc import Callable, Container
from typing import TYPE_CHECKING, Any

from muster.annotated import Source
from muster.concepts import Concepts
from muster.copies import copier, flat_parts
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
    teammates: list[Teammate]
    """In the order of their names, without the agent itself."""
    world: str
    tick_rate: float
    settings: Any
    """The world's, as an instance of its settings concept."""
    own_settings: Any
    """From the agent's entry: a dict, or the dataclass that was given to `Agent`."""

    if not TYPE_CHECKING:  # or any misspelt attribute would pass

        def __getattr__(self, field):
            """Most turns read none of the mutable fields, so each is copied when it is first asked for."""
            if field not in self.__dict__.get("_copiers", ()):
                raise AttributeError(f"'Config' object has no attribute {field!r}")
            return self.__dict__.setdefault(field, self._copiers[field](self.name))

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def ticks(self, seconds: float) -> int:
        """The whole ticks nearest to a time, and at least one."""
        return max(1, math.floor(min(float(seconds) * self.tick_rate, 2.0**53) + 0.5))


def settings_subject(world: str, subjects: Container[str]) -> str | None:
    """The concept of a world's settings."""
    return next((subject for subject in (f"{world}-settings", "settings") if subject in subjects), None)


def is_group(address: str) -> bool:
    return address == "all" or address.startswith(("team:", "role:"))


class Welcome:
    """The configuration that some agents share. It hands out copies only."""

    def __init__(self, frame: Frame, concepts: Concepts, own_settings: type[Any]) -> None:
        """The frame's `teammates` is one text, with a zero byte after each name and each role."""
        self.frame, self.concepts = frame, concepts
        self.team: str | None = frame["team"]
        self._facts = {key: frame[key] for key in ("role", "team", "world", "tick_rate")}
        self._listing: str = frame["teammates"]
        subject = settings_subject(frame["world"], concepts)
        given = from_plain(concepts[subject] if subject else dict, frame["settings"], "settings")
        mine = from_plain(own_settings, frame["own_settings"], "own_settings", Source.SCENARIO)
        self.originals = {"teammates": None, "settings": flat_parts(given), "own_settings": flat_parts(mine)}
        """For each field of which a turn gets a copy: its parts, if those are all immutable."""
        settings, own = copier(given), copier(mine)
        self._copiers: dict[str, Callable[[str], Any]] = {
            "teammates": self.teammates_of,
            "settings": lambda _: settings(),
            "own_settings": lambda _: own(),
        }

    @functools.cached_property
    def _members(self) -> list[Teammate]:
        words = self._listing.split("\0")
        return list(map(Teammate, words[0::2], words[1::2]))

    @functools.cached_property
    def _places(self) -> dict[str, int]:
        return {member.name: place for place, member in enumerate(self._members)}

    def config_of(self, name: str) -> Config:
        config = object.__new__(Config)
        config.__dict__.update(self._facts, name=name, _copiers=self._copiers)
        return config

    def teammates_of(self, name: str) -> list[Teammate]:
        teammates = self._members.copy()
        if name in self._places:
            del teammates[self._places[name]]
        return teammates

    def may_reach(self, asker: str, address: str, name: str) -> bool:
        """False if `name` is known not to get what `asker` sends to `address`. An agent knows only its own team."""
        if not is_group(address):
            return name == address
        if name in (ENVIRONMENT, USER, asker):
            return False
        kind, _, group = address.partition(":")
        if kind == "team":
            return (group == self.team) == (name in self._places)
        return kind == "all" or name not in self._places or self._members[self._places[name]].role == group
