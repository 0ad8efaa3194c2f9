"""Finds the vehicles that overlap at any moment of a tick."""

from collections.abc import Iterator

import muster
from concepts import Settings
from motion import TICK_S, advance
from roads import Lane, Rectangle, clearance, outline

GRAZE = 0.01  # no deeper overlap can go unseen
SWING = 2.0  # no corner of a turning vehicle moves faster than this many times its speed


def middle_of(settings: Settings, lane: Lane) -> tuple[float, float]:
    return (lane.column + 1) * settings.spacing_m, (lane.row + 1) * settings.spacing_m


def outline_of(settings: Settings, body: muster.Body, seconds: float = 0) -> Rectangle:
    """So long into the tick."""
    at, _ = advance(body.at, body.speed, body.rate, seconds)
    return outline(body.lane.heading, body.route[0], at, body.size, middle_of(settings, body.lane))


def touch(settings: Settings, a: muster.Body, b: muster.Body) -> bool:
    """Each step in time is too short for them to close the gap that they have."""
    closing = SWING * sum(max(each.speed, each.speed + each.rate * TICK_S) for each in (a, b))
    seconds = 0.0
    while seconds <= TICK_S:
        gap = clearance(outline_of(settings, a, seconds), outline_of(settings, b, seconds))
        if gap < 0 or closing == 0:
            return gap < 0
        seconds += (gap + GRAZE) / closing
    return False


def overlapping(
    settings: Settings, plane: muster.Plane, vehicles: list[muster.Body]
) -> Iterator[tuple[muster.Body, muster.Body]]:
    """Each such pair. A body is at its rectangle's middle."""
    reach = settings.lorry_m + 1 + 2 * settings.top_speed * TICK_S
    for a in vehicles:
        for b in plane.neighbours(a, reach):
            if b.serial > a.serial and b.role == a.role and may_meet(a, b) and touch(settings, a, b):
                yield a, b


def may_meet(a: muster.Body, b: muster.Body) -> bool:
    """A quick test, for two that stay on straight lanes throughout the tick."""
    a_moves, b_moves = (advance(0, each.speed, each.rate)[0] for each in (a, b))
    if a.at + a_moves > 0 or b.at + b_moves > 0:
        return True
    return bool(a.lane == b.lane and a.at + a_moves > b.at - b.size.length and b.at + b_moves > a.at - a.size.length)
