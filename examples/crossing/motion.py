"""How vehicles move. The world, the drivers and the crossings all use this, so a plan comes true exactly."""

import math
from collections.abc import Iterator

from concepts import Passage, Settings, View
from roads import PATHS, size_of

TICK_RATE = 4
TICK_S = 1 / TICK_RATE
BRAKING = 4.0  # the most, for every vehicle
TURN_SPEED = 7.0
HEADWAY_S = 1.0  # that a driver keeps, on top of the distance to stop
STANDING_GAP = 2.0
HOLD_AT = -0.5  # where a driver stops for the line


def most_acceleration(is_lorry: bool) -> float:
    return 1.5 if is_lorry else 2.5


def advance(at: float, speed: float, rate: float, seconds: float = TICK_S) -> tuple[float, float]:
    """The place and the speed after that time. Nothing rolls backwards."""
    later = speed + rate * seconds
    return (at + (speed + later) / 2 * seconds, later) if later >= 0 else (at - speed * speed / (2 * rate), 0.0)


def stopping_point(at: float, speed: float) -> float:
    return at + speed * speed / (2 * BRAKING)


def safe_rate(at: float, speed: float, limit: float, headway_s: float = HEADWAY_S) -> float:
    """The greatest acceleration after which it can still stop by `limit`."""
    room, slack = limit - at - speed * TICK_S / 2, BRAKING * (TICK_S / 2 + headway_s)
    if room <= 0:
        return -BRAKING
    return max(-BRAKING, (math.sqrt(slack * slack + 2 * BRAKING * room) - slack - speed) / TICK_S)


def free_rate(settings: Settings, vehicle: View | Passage, at: float, speed: float) -> float:
    """The acceleration on an empty road, on which it slows down only to turn."""
    most = settings.top_speed
    if vehicle.turning != "straight" and at < PATHS[vehicle.turning]:
        most = min(most, math.sqrt(TURN_SPEED * TURN_SPEED + BRAKING * max(0, -at - speed * TICK_S)))
    return max(-BRAKING, min(most_acceleration(vehicle.is_lorry), (most - speed) / TICK_S))


def free_run(settings: Settings, passage: Passage) -> Iterator[tuple[float, float]]:
    """The place and the speed at each tick, without end."""
    at, speed = passage.at, passage.speed
    while True:
        yield at, speed
        at, speed = advance(at, speed, free_rate(settings, passage, at, speed))


def clear_at(settings: Settings, vehicle: View | Passage) -> float:
    """Where its front is as its rear leaves the crossing."""
    return PATHS[vehicle.turning] + size_of(settings, vehicle.is_lorry).length
