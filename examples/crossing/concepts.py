"""The settings, and what the world, the vehicles and the crossings say to one another. Units are metres and seconds."""

from dataclasses import dataclass
from typing import Literal

import muster

Turning = Literal["straight", "left", "right"]


@dataclass(frozen=True)
class Settings:
    policy: Literal["signal", "reservation"] = muster.field("reservation", live=False)
    rows: int = muster.field(1, min=1, max=10)
    columns: int = muster.field(1, min=1, max=10)
    spacing_m: float = muster.field(150, min=120, max=1000, doc="From the middle of one crossing to that of the next.")
    demand: float = muster.field(200, min=0, max=3600, live=True, doc="Vehicles an hour, on each road into the grid.")
    arrivals: Literal["poisson", "even"] = muster.field("poisson", live=True)
    turning: float = muster.field(0.3, min=0, max=1, doc="The chance of a turn at each crossing, half of it each way.")
    lorries: float = muster.field(0.1, min=0, max=1, doc="Their share of the vehicles.")
    car_m: float = muster.field(4.5, min=3, max=6, live=False)
    lorry_m: float = muster.field(12, min=6, max=12, live=False)
    top_speed: float = muster.field(14, min=8, max=17, live=False)
    cycle_s: int = muster.field(60, min=48, max=240, live=False, doc="A signal gives a quarter of it to each road.")


@muster.concept("inform", routine=True)
class View:
    """What a vehicle sees."""

    crossing: str | None
    """The one that it is in or coming to. None on the road out of the grid."""
    heading: int
    """As it comes to that: 0 is east, 1 north, 2 west and 3 south."""
    turning: Turning
    is_lorry: bool
    at: float
    """How far its front is past the stop line. It is negative before the line."""
    speed: float
    gap: float | None
    """To the one ahead."""
    speed_ahead: float
    has_room: bool
    """Whether the road beyond the crossing can take it."""


@muster.concept("request", routine=True)
class Accelerate:
    rate: float


@muster.concept("inform", routine=True)
class Approaching:
    """What a signal sees."""

    vehicles: list[str]


@muster.concept("inform", routine=True)
class Cycle:
    """From tick 0 on, each heading in turn has the crossing to itself for this many ticks."""

    phase: int

    def heading_at(self, tick: int) -> int:
        return tick // self.phase % 4

    def ticks_left(self, tick: int) -> int:
        return self.phase - tick % self.phase


@muster.concept("request", "agree", "cancel")
class Passage:
    """At `tick` the vehicle will be there at that speed, and will then drive through as fast as it may."""

    tick: int
    at: float = muster.field(min=-1000, max=0)
    speed: float = muster.field(min=0, max=100)
    heading: int = muster.field(min=0, max=3)
    turning: Turning
    is_lorry: bool
