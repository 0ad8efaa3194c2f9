"""Draws the roads, the signals' lamps and the vehicles."""

import muster
from concepts import Cycle, Settings
from judge import middle_of, outline_of
from motion import TICK_RATE
from roads import BOX, LANE, WAYS, Lane

AMBER = 3 * TICK_RATE  # about so long before its phase ends, the last vehicle of a road enters


def paint_roads(picture: muster.Picture, settings: Settings) -> None:
    spacing, margin = settings.spacing_m, BOX / 2
    width, height = (settings.columns + 1) * spacing, (settings.rows + 1) * spacing
    for half, colour in ((LANE + 0.3, "#39414f"), (0.15, "#8793a6")):
        for x in (spacing * (column + 1) for column in range(settings.columns)):
            picture.rectangle((x - half, margin), (x + half, height - margin), colour=colour)
        for y in (spacing * (row + 1) for row in range(settings.rows)):
            picture.rectangle((margin, y - half), (width - margin, y + half), colour=colour)


def paint_crossing(picture: muster.Picture, settings: Settings, lane: Lane, cycle: Cycle | None, tick: int) -> None:
    """Without a cycle, the stop lines are white."""
    x, y = middle_of(settings, lane)
    picture.rectangle((x - BOX / 2, y - BOX / 2), (x + BOX / 2, y + BOX / 2), colour="#434c5c")
    for heading, (dx, dy) in enumerate(WAYS):
        colour = "white" if not cycle else "red"
        if cycle and cycle.heading_at(tick) == heading:
            colour = "lime" if cycle.ticks_left(tick) > AMBER else "orange"
        near, far, side = BOX / 2 - (3 if cycle else 0.8), BOX / 2, 2 * LANE if cycle else LANE
        corner = x - far * dx + side * dy, y - far * dy - side * dx
        picture.rectangle((x - near * dx, y - near * dy), corner, colour=colour)


def paint_vehicle(picture: muster.Picture, settings: Settings, body: muster.Body) -> None:
    shape = outline_of(settings, body)
    label, colour = ("crashed", "magenta") if body.hit else ("lorry", "gold") if body.is_lorry else ("car", "skyblue")
    picture.body(body, shape="square", size=body.size, heading=(shape.dx, shape.dy), label=label, colour=colour)
