"""What the broker tells an agent about itself and its world."""

import dataclasses
import math
from collections.abc import Container
from typing import Any

from muster.concepts import Concepts
from muster.message import Frame
from muster.plain import from_plain


@dataclasses.dataclass(frozen=True)
class Teammate:
    name: str
    role: str


@dataclasses.dataclass(frozen=True)
class Config:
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

    def ticks(self, seconds: float) -> int:
        """The whole ticks nearest to a time, and at least one."""
        return max(1, math.floor(min(seconds * self.tick_rate, 2.0**53) + 0.5))


def settings_subject(world: str, subjects: Container[str]) -> str | None:
    """The concept of a world's settings."""
    return next((subject for subject in (f"{world}-settings", "settings") if subject in subjects), None)


def read_configs(welcome: Frame, concepts: Concepts, own_settings: type[Any]) -> list[Config]:
    """One for each agent of the process."""
    team = from_plain(list[Teammate], welcome["teammates"], "teammates")
    subject = settings_subject(welcome["world"], concepts)
    settings = from_plain(concepts[subject] if subject else dict, welcome["settings"], "settings")
    return [
        Config(
            name=name,
            role=welcome["role"],
            team=welcome.get("team"),
            teammates=[teammate for teammate in team if teammate.name != name],
            world=welcome["world"],
            tick_rate=welcome["tick_rate"],
            settings=settings,
            own_settings=from_plain(own_settings, welcome["own_settings"], "own_settings"),
        )
        for name in welcome.get("agents") or [welcome["name"]]
    ]
