"""The shape of the roads and of the vehicles on them. Traffic keeps to the right."""

import functools
import math
from typing import NamedTuple

from concepts import Settings, Turning
from muster import maths

BOX = 20.0  # between the stop lines of a crossing
LANE = 3.5  # its width
WAYS = ((1, 0), (0, 1), (-1, 0), (0, -1))  # by heading
SIDES = {"straight": 0, "left": 1, "right": -1}
RADII = {"left": (BOX + LANE) / 2, "right": (BOX - LANE) / 2}
PATHS = {"straight": BOX} | {turning: radius * math.pi / 2 for turning, radius in RADII.items()}
"""How far it is through a crossing."""


class Lane(NamedTuple):
    """It leads to the crossing in that column and row. One that leaves the grid leads to where the next would be."""

    column: int
    row: int
    heading: int

    def after(self, turning: Turning) -> "Lane":
        heading = (self.heading + SIDES[turning]) % 4
        return Lane(self.column + WAYS[heading][0], self.row + WAYS[heading][1], heading)


class Size(NamedTuple):
    length: float
    width: float


class Rectangle(NamedTuple):
    """Its middle, and the unit vector along its length."""

    x: float
    y: float
    dx: float
    dy: float
    size: Size


def size_of(settings: Settings, is_lorry: bool) -> Size:
    return Size(settings.lorry_m, 2.5) if is_lorry else Size(settings.car_m, 1.8)


def point_on(turning: Turning, at: float) -> tuple[float, float]:
    """Of a path that comes from the west, measured from the middle of the crossing."""
    if at <= 0 or turning == "straight":
        return at - BOX / 2, -LANE / 2
    radius, within = RADII[turning], min(at, PATHS[turning])
    aside = radius * (1 - maths.cos(within / radius)) + at - within
    return radius * maths.sin(within / radius) - BOX / 2, SIDES[turning] * aside - LANE / 2


def outline(heading: int, turning: Turning, at: float, size: Size, middle: tuple[float, float] = (0, 0)) -> Rectangle:
    """A vehicle lies on the line between the two points of its path at its ends, so a long one cuts the corner."""
    (x0, y0), (x1, y1) = point_on(turning, at - size.length), point_on(turning, at)
    x, y, chord = (x0 + x1) / 2, (y0 + y1) / 2, math.sqrt((x1 - x0) * (x1 - x0) + (y1 - y0) * (y1 - y0))
    dx, dy, (cos, sin) = (x1 - x0) / chord, (y1 - y0) / chord, WAYS[heading]
    return Rectangle(
        middle[0] + x * cos - y * sin, middle[1] + x * sin + y * cos, dx * cos - dy * sin, dx * sin + dy * cos, size
    )


def clearance(a: Rectangle, b: Rectangle) -> float:
    """The widest gap along any of their sides' directions. It is negative just if they overlap."""
    x, y = b.x - a.x, b.y - a.y
    cos, sin = abs(a.dx * b.dx + a.dy * b.dy), abs(a.dx * b.dy - a.dy * b.dx)
    (a_length, a_width), (b_length, b_width) = a.size, b.size
    return max(
        abs(x * a.dx + y * a.dy) - (a_length + b_length * cos + b_width * sin) / 2,
        abs(x * a.dy - y * a.dx) - (a_width + b_length * sin + b_width * cos) / 2,
        abs(x * b.dx + y * b.dy) - (b_length + a_length * cos + a_width * sin) / 2,
        abs(x * b.dy - y * b.dx) - (b_width + a_length * sin + a_width * cos) / 2,
    )


@functools.cache
def contested(turning: Turning, size: Size, heading: int, other: Turning, other_size: Size) -> tuple[int, int] | None:
    """Between which `at` a vehicle that heads east comes near the path of another, with a metre to spare."""
    theirs = [outline(heading, other, at, other_size) for at in range(int(PATHS[other] + other_size.length) + 2)]
    ours = (outline(0, turning, at, size) for at in range(int(PATHS[turning] + size.length) + 2))
    near = [at for at, each in enumerate(ours) if any(clearance(each, one) < 0.4 for one in theirs)]
    return (near[0] - 1, near[-1] + 1) if near else None
