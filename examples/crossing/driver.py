"""A vehicle's agent. It can always stop behind the one ahead, and at the line until it has leave to cross."""

import math
from dataclasses import dataclass

import muster
from concepts import Accelerate, Cycle, Passage, Settings, View
from motion import (
    HEADWAY_S,
    HOLD_AT,
    STANDING_GAP,
    TICK_RATE,
    TICK_S,
    TURN_SPEED,
    advance,
    clear_at,
    free_rate,
    safe_rate,
    stopping_point,
)

LOOK_AHEAD_S = 3.5  # it thinks of the crossing this long before it would have to brake
SPARE = TICK_RATE  # the ticks by which it means to be out before a signal's phase ends
MOST_NOTICE = 5 * TICK_RATE


@dataclass
class Memory:
    crossing: str | None = None
    is_committed: bool = False
    """It has had leave to cross, and can no longer stop at the line."""
    cycle: Cycle | None = None
    plan: Passage | None = None
    is_agreed: bool = False
    notice: int = 2
    """The ticks from a request to the start of its passage. The answer must come within them."""
    ask_from: int = 0


Turn = muster.Turn[Memory]
vehicle = muster.Agent(Memory)


@vehicle.on("inform", View)
def drive(turn: Turn, percept: muster.Message[View]) -> None:
    view, memory, settings = percept.content, turn.memory, turn.config.settings
    if view.crossing != memory.crossing:
        turn.memory = memory = Memory(view.crossing, notice=memory.notice)
    behind = safe_rate(view.at, view.speed, limit_behind(view), 0 if memory.is_committed else HEADWAY_S)
    rate = min(free_rate(settings, view, view.at, view.speed), behind)
    if view.crossing and not memory.is_committed:
        is_near = stopping_point(view.at, settings.top_speed) + LOOK_AHEAD_S * settings.top_speed > 0
        if is_near and (has_green if settings.policy == "signal" else has_reservation)(turn, view):
            memory.is_committed = stopping_point(*advance(view.at, view.speed, rate)) > HOLD_AT
        else:
            rate = min(rate, safe_rate(view.at, view.speed, HOLD_AT))
    turn.send("request", muster.ENVIRONMENT, Accelerate(rate))


def limit_behind(view: View) -> float:
    """Where it would have to stop if the one ahead braked now."""
    return math.inf if view.gap is None else stopping_point(view.at + view.gap, view.speed_ahead) - STANDING_GAP


@vehicle.on("inform", Cycle)
def note_cycle(turn: Turn, announcement: muster.Message[Cycle]) -> None:
    if announcement.sender == turn.memory.crossing:
        turn.memory.cycle = announcement.content


def has_green(turn: Turn, view: View) -> bool:
    """Whether it would be out within its road's phase, even if the one ahead slowed down to turn."""
    cycle, settings = turn.memory.cycle, turn.config.settings
    if not cycle or cycle.heading_at(turn.tick) != view.heading or not view.has_room:
        return False
    at, speed, limit, end = view.at, view.speed, limit_behind(view), clear_at(settings, view)
    for _ in range(cycle.ticks_left(turn.tick) - SPARE):
        at, speed = advance(at, speed, min(free_rate(settings, view, at, speed), safe_rate(at, speed, limit, 0)))
        limit += min(view.speed_ahead, TURN_SPEED) * TICK_S
        if at >= end:
            return True
    return False


def has_reservation(turn: Turn, view: View) -> bool:
    """Whether an agreed passage has begun. It asks for one if it has none, and cancels one that it cannot keep."""
    memory, settings = turn.memory, turn.config.settings
    assert view.crossing
    if plan := memory.plan:
        has_begun = turn.tick >= plan.tick
        rate = planned_rate(settings, view, view.at, view.speed, has_begun)
        is_hindered = not view.has_room or safe_rate(view.at, view.speed, limit_behind(view)) < rate
        if not is_hindered and (memory.is_agreed or not has_begun):
            return has_begun
        turn.send("cancel", view.crossing, plan)
        memory.plan, memory.is_agreed = None, False
    if turn.tick >= memory.ask_from and view.has_room and (plan := make_plan(settings, view, turn.tick, memory.notice)):
        memory.plan, memory.ask_from = plan, plan.tick
        turn.start(reserve, view.crossing, plan)
    return False


@vehicle.callback
async def reserve(turn: Turn, crossing: str, passage: Passage) -> None:
    outcome = await turn.request(crossing, passage, timeout=passage.tick - turn.tick, protocol=None)
    if not outcome.reply:  # the radio has lost it or is slow, or the crossing is down
        turn.memory.notice = min(turn.memory.notice + 2, MOST_NOTICE)
    elif turn.memory.plan == passage and outcome.reply.performative == "agree":
        turn.memory.is_agreed = True
    elif turn.memory.plan == passage:
        turn.memory.plan = None


def planned_rate(settings: Settings, view: View, at: float, speed: float, has_begun: bool) -> float:
    """Until its passage begins, a vehicle drives as one that must stop at the line."""
    rate = free_rate(settings, view, at, speed)
    return rate if has_begun else min(rate, safe_rate(at, speed, HOLD_AT))


def make_plan(settings: Settings, view: View, now: int, notice: int) -> Passage | None:
    """None if the one ahead, at its present speed, would be in the way."""
    at, speed, limit, tick, plan = view.at, view.speed, limit_behind(view), now, None
    while not plan or stopping_point(at, speed) <= HOLD_AT:
        if tick == now + notice:
            plan = Passage(tick, at, speed, view.heading, view.turning, view.is_lorry)
        rate = planned_rate(settings, view, at, speed, plan is not None)
        if safe_rate(at, speed, limit) < rate:
            return None
        (at, speed), limit, tick = advance(at, speed, rate), limit + view.speed_ahead * TICK_S, tick + 1
    return plan
