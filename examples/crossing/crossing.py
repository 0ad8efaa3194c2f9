"""Vehicles at a grid of crossings. The world moves them as they ask, and counts their collisions."""

import collections
import functools
import itertools
import math
from typing import NamedTuple

import judge
import muster
import painter
from concepts import Accelerate, Approaching, Cycle, Passage, Settings, Turning, View
from driver import vehicle
from motion import (
    BRAKING,
    HEADWAY_S,
    STANDING_GAP,
    TICK_RATE,
    TICK_S,
    advance,
    free_run,
    most_acceleration,
    stopping_point,
)
from policies import manager, signal
from roads import BOX, PATHS, Lane, size_of
from sight import Sight

CRAWL = 2.0  # a slower vehicle counts as queueing


class Trip(NamedTuple):
    due: int
    """The tick at which it came to the edge of the grid."""
    is_lorry: bool
    route: tuple[Turning, ...]


@functools.cache
def free_time(settings: Settings, turning: Turning, is_lorry: bool) -> float:
    """From the middle of one lane to the middle of the next, alone and with no need to stop."""
    start, end = -(settings.spacing_m - BOX) / 2, PATHS[turning] + settings.spacing_m - BOX
    run = free_run(settings, Passage(0, start, settings.top_speed, 0, turning, is_lorry))
    ticks, at = next((ticks, at) for ticks, (at, _) in enumerate(run) if at >= end)
    return ticks * TICK_S - (at - end - start) / settings.top_speed


class Crossings(muster.World):
    settings: Settings
    tick_rate = TICK_RATE

    def setup(self) -> None:
        rows, columns, spacing = self.settings.rows, self.settings.columns, self.settings.spacing_m
        self.plane = muster.Plane((columns + 1) * spacing, (rows + 1) * spacing)
        self.crossings: dict[tuple[int, int], muster.Body] = {}
        self.outside: dict[Lane, list[Trip]] = {}
        """By lane into the grid, those that wait for room on it."""
        self.next_due: dict[Lane, float] = {}
        """How much more demand must pass before the next one comes, in vehicles."""
        for row, column in itertools.product(range(rows), range(columns)):
            (body,) = self.spawn(signal if self.settings.policy == "signal" else manager, cycle=None, heard=0)
            self.plane.place(body, judge.middle_of(self.settings, Lane(column, row, 0)))
            self.crossings[column, row] = body
        for (column, row), heading in itertools.product(self.crossings, range(4)):
            if Lane(column, row, (heading + 2) % 4).after("straight")[:2] not in self.crossings:
                self.outside[lane := Lane(column, row, heading)] = []
                self.next_due[lane] = self.draw_gap()
        self.arrived = self.collisions = self.longest_queue = 0
        self.total_delay_s = 0.0

    def list_vehicles(self) -> list[muster.Body]:
        return [body for body in self.bodies if body.role == "vehicle"]

    def sense(self, body: muster.Body) -> View | Approaching | None:
        if body.role == "vehicle":
            crossing = self.crossings.get(body.lane[:2])
            state = body.lane.heading, body.route[0], body.is_lorry, body.at, body.speed
            return View(crossing.name if crossing else None, *state, body.gap, body.speed_ahead, body.has_room)
        if body.role == "signal" and self.tick % TICK_RATE == 0:
            return Approaching(
                [each.name for each in self.list_vehicles() if self.crossings.get(each.lane[:2]) is body]
            )
        return None

    @muster.on("request", Accelerate)
    def accelerate(self, body: muster.Body, message: muster.Message[Accelerate]) -> None:
        if body.role == "vehicle":
            most = min(most_acceleration(body.is_lorry), (self.settings.top_speed - body.speed) / TICK_S)
            body.asked = max(-BRAKING, min(message.content.rate, most))

    @muster.on("inform", Cycle)
    def light_lamps(self, body: muster.Body, message: muster.Message[Cycle]) -> None:
        body.cycle, body.heard = message.content, self.tick

    def step(self) -> None:
        vehicles = self.list_vehicles()
        for body in vehicles:
            body.rate, body.asked = body.asked, -BRAKING  # which is what a silent one does
        self.count_collisions(vehicles)
        for body in vehicles:
            self.move(body)
        sight = Sight(self.settings, self.list_vehicles())
        for lane in self.outside:
            self.let_in(lane, sight)
        queues = collections.Counter({lane: len(trips) for lane, trips in self.outside.items()})
        for body in self.list_vehicles():
            body.gap, body.speed_ahead = sight.ahead_of(body) or (None, 0.0)
            body.has_room = body.next_lane[:2] not in self.crossings or sight.has_room(body)
            queues[body.lane] += body.speed < CRAWL
        self.longest_queue = max(self.longest_queue, *queues.values())

    def count_collisions(self, vehicles: list[muster.Body]) -> None:
        """Each pair counts once. They drive on, through each other."""
        for a, b in judge.overlapping(self.settings, self.plane, vehicles):
            if b.name not in a.hit:
                self.collisions += 1
                a.hit, b.hit = (*a.hit, b.name), (*b.hit, a.name)

    def move(self, body: muster.Body) -> None:
        before = body.at
        body.at, body.speed = advance(body.at, body.speed, body.rate)
        if body.lane[:2] not in self.crossings and body.at >= 0:
            left_at = self.tick + 1 - body.at / (body.at - before)
            self.total_delay_s += left_at * TICK_S - body.expected_s
            self.arrived += 1
            self.remove(body)
            return
        if body.at - body.size.length >= PATHS[body.route[0]]:
            body.at -= PATHS[body.route[0]] + self.settings.spacing_m - BOX
            body.lane, body.route = body.next_lane, body.route[1:]
            body.next_lane = body.lane.after(body.route[0])
        self.plane.move(body, judge.outline_of(self.settings, body)[:2])

    def draw_gap(self) -> float:
        return self.random.expovariate() if self.settings.arrivals == "poisson" else 1.0

    def draw_trip(self, lane: Lane) -> Trip:
        route: list[Turning] = []
        turnings: tuple[Turning, ...] = ("straight", "left", "right")
        chance = self.settings.turning
        while lane[:2] in self.crossings:
            route += self.random.choices(turnings, [1 - chance, chance / 2, chance / 2])
            lane = lane.after(route[-1])
        return Trip(self.tick + 1, self.random.random() < self.settings.lorries, tuple(route))

    def let_in(self, lane: Lane, sight: Sight) -> None:
        """The first that waits enters once it can keep its distance at the speed of the one ahead."""
        settings, waiting, start = self.settings, self.outside[lane], BOX - self.settings.spacing_m
        self.next_due[lane] -= settings.demand / 3600 * TICK_S
        while self.next_due[lane] <= 0:
            waiting.append(self.draw_trip(lane))
            self.next_due[lane] += self.draw_gap()
        gap, speed = sight.ahead_on(lane, start - 1e-9) or (math.inf, 0.0)
        if not waiting or gap < STANDING_GAP + (HEADWAY_S + TICK_S) * speed:
            return
        needed = stopping_point(STANDING_GAP + (HEADWAY_S + TICK_S) * settings.top_speed, settings.top_speed)
        trip, speed = waiting.pop(0), settings.top_speed if stopping_point(gap, speed) >= needed else speed
        (body,) = self.spawn(vehicle, lane=lane, at=start, speed=speed, rate=0.0, asked=-BRAKING, hit=())
        body.is_lorry, body.size = trip.is_lorry, size_of(settings, trip.is_lorry)
        body.route, body.next_lane = (*trip.route, "straight"), lane.after(trip.route[0])
        free_s = sum(free_time(settings, turning, trip.is_lorry) for turning in trip.route)
        body.expected_s = trip.due * TICK_S + free_s - start / settings.top_speed
        self.plane.place(body, judge.outline_of(settings, body)[:2])

    def metrics(self) -> dict[str, float]:
        return {
            "arrived": self.arrived,
            "mean_delay_s": self.total_delay_s / self.arrived if self.arrived else math.nan,
            "collisions": self.collisions,
            "longest_queue": self.longest_queue,
        }

    def draw(self, picture: muster.Picture) -> None:
        painter.paint_roads(picture, self.settings)
        for (column, row), body in self.crossings.items():
            cycle = body.cycle if self.tick - body.heard <= TICK_RATE else None
            painter.paint_crossing(picture, self.settings, Lane(column, row, 0), cycle, self.tick)
            picture.body(body, shape="ring", size=(3, 3), colour="white")
        for body in self.list_vehicles():
            painter.paint_vehicle(picture, self.settings, body)
