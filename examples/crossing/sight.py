"""Works out what each vehicle sees."""

import collections
from typing import NamedTuple

import muster
from concepts import Settings
from motion import HEADWAY_S, HOLD_AT, STANDING_GAP, TICK_S, TURN_SPEED, stopping_point
from roads import BOX, PATHS, Lane


class Place(NamedTuple):
    """A vehicle's `at` on some lane."""

    at: float
    body: muster.Body


class Sight:
    """A vehicle in a crossing is both on the lane that it came by and on the one that it leaves by."""

    def __init__(self, settings: Settings, vehicles: list[muster.Body]) -> None:
        self.settings, self.length = settings, settings.spacing_m - BOX
        self.lanes: dict[Lane, list[Place]] = collections.defaultdict(list)
        """The hindmost first."""
        self.bound_for: dict[Lane, list[muster.Body]] = collections.defaultdict(list)
        """Those that are not yet in the crossing before it, but cannot stop."""
        for body in vehicles:
            self.lanes[body.lane].append(Place(body.at, body))
            if body.at > 0:
                self.lanes[body.next_lane].append(Place(self.on_next_lane(body), body))
            elif stopping_point(body.at, body.speed) > HOLD_AT / 2:
                self.bound_for[body.next_lane].append(body)
        for places in self.lanes.values():
            places.sort(key=lambda place: place.at)

    def on_next_lane(self, body: muster.Body) -> float:
        return float(body.at - PATHS[body.route[0]] - self.length)

    def ahead_on(self, lane: Lane, at: float) -> tuple[float, float] | None:
        """The gap to the next vehicle, and its speed."""
        for place in self.lanes.get(lane, ()):
            if place.at > at:
                return place.at - place.body.size.length - at, place.body.speed
        return None

    def ahead_of(self, body: muster.Body) -> tuple[float, float] | None:
        """If one is about to turn off and another is further on, this is the one that would stop first."""
        near, far = self.ahead_on(body.lane, body.at), self.ahead_on(body.next_lane, self.on_next_lane(body))
        return far if not near or (far and stopping_point(*far) < stopping_point(*near)) else near

    def has_room(self, body: muster.Body) -> bool:
        """Whether it could leave the crossing at speed, even if the queue beyond stayed where it is."""
        free = self.length
        for at, other in reversed(self.lanes.get(body.next_lane, ())):
            is_held_up = other.rate < 0 or (other.speed < TURN_SPEED and other.lane == body.next_lane)
            free = min(free, self.length + stopping_point(at, other.speed)) if is_held_up else free
            free -= other.size.length + STANDING_GAP
        free -= sum(other.size.length + STANDING_GAP for other in self.bound_for.get(body.next_lane, ()))
        speed = self.settings.top_speed
        return bool(free >= stopping_point(body.size.length, speed) + (HEADWAY_S + TICK_S) * speed)
