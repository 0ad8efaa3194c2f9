"""A scene as an SVG picture from above, with a legend."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from muster import marks
from muster.marks import PIXEL, Mark, Point
from muster.top_view import BACKGROUND, MARGIN, Frame, Record, Shapes, TopView

_ROW, _LETTER = 20 * PIXEL, 7 * PIXEL
_MOST_GROUPS, _MOST_SWATCHES, _MOST_NAMES = 12, 4, 40
_TEXT, _DIM = "#e4e9f2", "#93a1b7"


def svg(scenery: Record, entities: Sequence[Record]) -> str:
    """What the viewer shows with its overlays off, for a world's scenery and the entities of one tick."""
    view = TopView(scenery, entities)
    frame, drawn = view.frame, view.marks()
    legend, rows = _legend(_groups(drawn), view.rasters, frame)
    width, height = frame.width, frame.height + rows * _ROW + (MARGIN // 2 if rows else 0)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width // PIXEL}" height="{height // PIXEL}" '
        f'viewBox="0 0 {width} {height}" style="max-width:100%;height:auto" role="img" '
        f'font-family="system-ui,sans-serif" font-size="{12 * PIXEL}">',
        f'<rect width="{width}" height="{height}" rx="{8 * PIXEL}" fill="#{BACKGROUND:06x}"/>',
        *map(_filled, view.faces()),
        *map(_stroked, view.ground_lines()),
        *(marks.image(*cells) for cells in view.cells()),
        *map(_stroked, view.lines()),
        *marks.paths(mark for each, mark in drawn if each.get("fixture")),
        *marks.paths(mark for each, mark in drawn if not each.get("fixture")),
        *_names(view, drawn),
        *legend,
        "</svg>",
    ]
    return "\n".join(filter(None, parts))


def _filled(faces: Shapes) -> str:
    return marks.path("z".join(map(marks.line, faces.points)), f'fill="#{faces.colour:06x}"')


def _stroked(lines: Shapes) -> str:
    paint = f'fill="none" stroke="#{lines.colour:06x}" stroke-width="{PIXEL}" opacity="{lines.opacity}"'
    return marks.path("".join(map(marks.line, lines.points)), paint)


def _names(view: TopView, drawn: Sequence[tuple[Record, Mark]]) -> Iterator[str]:
    named = [(each["name"], mark) for each, mark in drawn if view.look(each).get("labelled")]
    taken: list[tuple[float, float, float]] = []
    for name, mark in named if len(named) <= _MOST_NAMES else ():
        half = len(marks.short(name)) * _LETTER * 0.42
        x, y = min(max(mark.at[0], half), view.frame.width - half), mark.at[1] - mark.width / 2 - 3 * PIXEL
        if not any(abs(x - x2) < half + half2 and abs(y - y2) < 11 * PIXEL for x2, y2, half2 in taken):
            taken.append((x, y, half))
            yield marks.text((x, y), name, f'fill="{_TEXT}" text-anchor="middle" font-size="{10 * PIXEL}"')


def _groups(drawn: Sequence[tuple[Record, Mark]]) -> list[tuple[str, list[Mark]]]:
    groups = defaultdict(list)
    for entity, mark in drawn:
        if not entity.get("fixture"):
            groups[entity.get("label") or f"{entity.get('team') or ''} {entity['kind']}".strip()].append(mark)
    return sorted(groups.items())


def _legend(groups: Sequence[tuple[str, list[Mark]]], rasters: Sequence[Record], frame: Frame) -> tuple[list[str], int]:
    """Its parts, and how many rows they fill."""
    parts: list[str] = []
    x, rows = math.inf, 0

    def add(label: str, note: str, swatch_width: int) -> Point:
        nonlocal x, rows
        width = swatch_width + (len(marks.short(label)) + len(note) + 2) * _LETTER
        if x + width > frame.width - MARGIN:
            x, rows = MARGIN, rows + 1
        at = x, frame.height + (rows - 0.7) * _ROW
        tail = f'<tspan dx="{5 * PIXEL}" fill="{_DIM}">{note}</tspan>'
        parts.append(marks.text((x + swatch_width + 6 * PIXEL, at[1] + 4 * PIXEL), label, f'fill="{_TEXT}"', tail))
        x += width + 12 * PIXEL
        return at

    side = 10 * PIXEL
    for label, members in groups[:_MOST_GROUPS]:
        looks = sorted(look for look, _ in Counter((m.colour, m.shape) for m in members).most_common(_MOST_SWATCHES))
        left, y = add(label, str(len(members)), side * len(looks))
        for i, (colour, shape) in enumerate(looks):
            parts.extend(marks.paths([Mark((left + (i + 0.5) * side, y), shape, side, side, None, colour)]))
    if len(groups) > _MOST_GROUPS:
        add("", f"and {len(groups) - _MOST_GROUPS} more", 0)
    for entity in rasters:
        raster = entity["raster"]
        left, y = add(entity["name"].removeprefix("layer "), f"{raster['min']:.3g} to {raster['max']:.3g}", 4 * side)
        parts.append(marks.image([bytes(range(0, 256, 5))], raster["colours"], (left, y - side / 2), (4 * side, side)))
    return parts, rows
