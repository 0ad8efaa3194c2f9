"""The two kinds of agent that can run a crossing."""

import functools
import itertools
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import muster
from concepts import Approaching, Cycle, Passage, Settings, Turning
from motion import HEADWAY_S, STANDING_GAP, TICK_RATE, clear_at, free_run, stopping_point
from roads import PATHS, SIDES, contested, size_of

HORIZON = 24 * TICK_RATE  # nothing is agreed that lasts beyond so many ticks from now
SPARE = 1  # ticks between one vehicle's leaving a contested stretch and another's entering it
RUN_OUT = 30.0  # so far beyond the crossing, two passages must still keep their distance

signal = muster.Agent()


@signal.on("inform", Approaching)
def announce(turn: muster.Turn[Any], percept: muster.Message[Approaching]) -> None:
    """The cycle follows from the tick alone, so a signal that has lost its memory announces the same one."""
    cycle = Cycle(phase=turn.config.ticks(turn.config.settings.cycle_s / 4))
    for receiver in (*percept.content.vehicles, muster.ENVIRONMENT):
        turn.send("inform", receiver, cycle)


@dataclass
class Booking:
    vehicle: str
    passage: Passage
    until: int


@dataclass
class Bookings:
    is_open: bool = False
    agreed: list[Booking] = field(default_factory=list)


manager = muster.Agent(Bookings)


@manager.start
async def open_up(turn: muster.Turn[Bookings]) -> None:
    """One that starts later has lost its memory. It waits until all that it may have agreed to is over."""
    if turn.tick > 0:
        await turn.sleep(HORIZON)
    turn.memory.is_open = True


@manager.on("request", Passage)
def decide(turn: muster.Turn[Bookings], request: muster.Message[Passage]) -> None:
    passage, memory, settings = request.content, turn.memory, turn.config.settings
    # A vehicle asks only when it has given up its earlier passages, so a lost `cancel` does not block it.
    memory.agreed = [
        each
        for each in memory.agreed
        if each.until >= turn.tick and not (each.vehicle == request.sender and each.passage.tick < passage.tick)
    ]
    course = course_of(settings, passage)
    if not memory.is_open:
        turn.refuse(request, "the crossing has only just started")
    elif passage.tick < turn.tick or course.until > turn.tick + HORIZON:
        turn.refuse(request, "that time is past, or too far ahead")
    elif any(clash(settings, course, course_of(settings, each.passage)) for each in memory.agreed):
        turn.refuse(request, "another vehicle is in the way")
    else:
        memory.agreed.append(Booking(request.sender, passage, course.until))
        turn.reply(request, "agree", passage)


@manager.on("cancel", Passage)
def release(turn: muster.Turn[Bookings], cancel: muster.Message[Passage]) -> None:
    given_up = cancel.sender, cancel.content
    turn.memory.agreed = [each for each in turn.memory.agreed if (each.vehicle, each.passage) != given_up]


States = dict[int, tuple[float, float]]
"""The place and the speed, by tick."""


class Course(NamedTuple):
    passage: Passage
    states: States
    until: int


def course_of(settings: Settings, passage: Passage) -> Course:
    states = work_out(settings, passage.tick, passage.at, passage.speed, passage.turning, passage.is_lorry)
    return Course(passage, states, passage.tick + len(states) - 1)


@functools.lru_cache(1024)
def work_out(settings: Settings, first: int, at: float, speed: float, turning: Turning, is_lorry: bool) -> States:
    passage = Passage(first, at, speed, 0, turning, is_lorry)
    end = clear_at(settings, passage) + RUN_OUT
    return dict(enumerate(itertools.takewhile(lambda state: state[0] < end, free_run(settings, passage)), first))


def clash(settings: Settings, ours: Course, theirs: Course) -> bool:
    a, b = ours.passage, theirs.passage
    shares_lane = a.heading == b.heading or (a.heading + SIDES[a.turning] - b.heading - SIDES[b.turning]) % 4 == 0
    if shares_lane and (is_too_close(settings, ours, theirs) or is_too_close(settings, theirs, ours)):
        return True
    if a.heading == b.heading:
        return False
    first, second = ticks_near(settings, ours, b), ticks_near(settings, theirs, a)
    return bool(first and second and first[0] - SPARE < second[1] and second[0] - SPARE < first[1])


def ticks_near(settings: Settings, course: Course, other: Passage) -> tuple[int, int] | None:
    """The last tick before it comes near the other's path, and the first after it has left that."""
    own = course.passage
    sizes = size_of(settings, own.is_lorry), size_of(settings, other.is_lorry)
    stretch = contested(own.turning, sizes[0], (other.heading - own.heading) % 4, other.turning, sizes[1])
    if not stretch:
        return None
    enters, leaves = (next(tick for tick, (at, _) in course.states.items() if at > end) for end in stretch)
    return enters - 1, leaves


def is_too_close(settings: Settings, leader: Course, follower: Course) -> bool:
    """Whether the follower would ever have to brake for the leader, on a lane that both come by or leave by."""
    a, b = leader.passage, follower.passage
    is_merge, length = a.heading != b.heading, size_of(settings, a.is_lorry).length
    offset = PATHS[b.turning] - PATHS[a.turning] if is_merge else 0
    seen_from = 0 if is_merge else -1000
    seen_until = clear_at(settings, a) if not is_merge and a.turning != b.turning else 1000
    for tick, (at, speed) in leader.states.items():
        if seen_from < at <= seen_until and tick + 1 in follower.states and tick in follower.states:
            next_at, next_speed = follower.states[tick + 1]
            needed = stopping_point(next_at, next_speed) + HEADWAY_S * next_speed + STANDING_GAP
            if follower.states[tick][0] <= at + offset and needed > stopping_point(at + offset - length, speed):
                return True
    return False
