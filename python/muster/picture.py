"""A scene as an SVG picture from above, with a legend. broker/core/scene.yaml describes what it takes."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from muster import colours, marks
from muster.marks import PIXEL, Mark, Point

Record = Mapping[str, Any]

_MOST_WIDTH, _MOST_HEIGHT, _LEAST_WIDTH = 720 * PIXEL, 480 * PIXEL, 240 * PIXEL
_MARGIN, _ROW, _LETTER = 14 * PIXEL, 20 * PIXEL, 7 * PIXEL
_MOST_GROUPS, _MOST_SWATCHES, _MOST_NAMES = 12, 4, 40
_BACKGROUND, _TEXT, _DIM, _LINES = "#0d1119", "#e4e9f2", "#93a1b7", 0x8793A6


class _View:
    """From the world's ground to the picture."""

    def __init__(self, points: Sequence[Point]) -> None:
        xs, ys = [x for x, _ in points] or [0], [y for _, y in points] or [0]
        self._left, self._top = min(xs), max(ys)
        width, height = max(xs) - self._left, self._top - min(ys)
        span = max(width / _MOST_WIDTH, height / _MOST_HEIGHT)
        self.scale = 1 / span if span > 1e-300 else 1
        self.width = max(round(width * self.scale), _LEAST_WIDTH) + 2 * _MARGIN
        self.height = round(height * self.scale) + 2 * _MARGIN
        self._indent = (self.width - width * self.scale) / 2

    def place(self, point: Point) -> Point:
        return self._indent + (point[0] - self._left) * self.scale, _MARGIN + (self._top - point[1]) * self.scale

    def line(self, points: Iterable[Point]) -> str:
        return marks.line(map(self.place, points))


def svg(scenery: Record, entities: Sequence[Record]) -> str:
    """What the viewer shows with its overlays off, for a world's scenery and the entities of one tick."""
    return _Drawing(scenery, entities).text()


class _Drawing:
    def __init__(self, scenery: Record, entities: Sequence[Record]) -> None:
        self._scenery = scenery
        self._meshes = [mesh for mesh in scenery.get("meshes", ()) if not mesh.get("overlay")]
        self._shown = [each for each in entities if not any(map(each.get, ("overlay", "hidden", "moment")))]
        self._rasters = [each for each in self._shown if each.get("raster")]
        self._things = [each for each in self._shown if not each.get("raster") and each.get("segments") is None]
        bodies = [each for each in entities if not each.get("fixture") and not each.get("moment")]
        self._teams = colours.of_teams(filter(None, map(self._team, bodies)))
        self._labels = colours.of_labels(each["label"] for each in bodies if each.get("label"))
        self._view = _View(list(self._extent()))

    def text(self) -> str:
        view = self._view
        drawn = [(each, self._mark(each)) for each in self._things if not each.get("outline")]
        legend, rows = _legend(_groups(drawn), self._rasters, view)
        width, height = view.width, view.height + rows * _ROW + (_MARGIN // 2 if rows else 0)
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width // PIXEL}" height="{height // PIXEL}" '
            f'viewBox="0 0 {width} {height}" style="max-width:100%;height:auto" role="img" '
            f'font-family="system-ui,sans-serif" font-size="{12 * PIXEL}">',
            f'<rect width="{width}" height="{height}" rx="{8 * PIXEL}" fill="{_BACKGROUND}"/>',
            *self._ground(),
            *map(self._raster, self._rasters),
            *self._lines(),
            *marks.paths(mark for each, mark in drawn if each.get("fixture")),
            *marks.paths(mark for each, mark in drawn if not each.get("fixture")),
            *self._names(drawn),
            *legend,
            "</svg>",
        ]
        return "\n".join(filter(None, parts))

    def _flat(self, point: Sequence[float]) -> Point:
        up = self._scenery.get("up", "y")
        return point[0], point[1] if up == "z" else -point[1] if up == "minus-z" else -point[2]

    def _look(self, entity: Record) -> Record:
        scenery = self._scenery
        return entity.get("look") or scenery.get("looks", {}).get(entity["kind"]) or scenery.get("other_look") or {}

    def _team(self, entity: Record) -> str | None:
        return entity.get("team") or (entity["kind"] if self._scenery.get("legend") else None)

    def _colour(self, entity: Record) -> int:
        own: int | None = self._look(entity).get("colour")
        if own is not None:
            return own
        if of_label := self._labels.get(entity.get("label", "")):
            return of_label
        return self._teams.get(self._team(entity) or "", colours.NEUTRAL)

    def _corners(self, entity: Record) -> tuple[Point, Point]:
        (x, y), (width, height) = self._flat(entity["position"]), entity["raster"]["size"]
        return (x, y), (x + width, y + height if self._scenery.get("up") == "z" else y - height)

    def _turn(self, entity: Record) -> float | None:
        x, y = self._flat(entity.get("heading") or (0, 0, 0))
        return math.atan2(-y, x) if x or y else None

    def _extent(self) -> Iterator[Point]:
        ground = [self._flat(point) for mesh in self._meshes for point in mesh["points"]]
        yield from ground
        xs, ys = sorted(x for x, _ in ground), sorted(y for _, y in ground)
        for entity in self._rasters:
            yield from self._corners(entity)
        for entity in self._shown:
            yield from map(self._flat, entity.get("segments") or entity.get("outline") or ())
        # A body on the edge of the ground must not make the picture change its size from tick to tick.
        for entity in self._things:
            x, y = self._flat(entity["position"])
            length, width, _ = self._look(entity).get("size", (0, 0, 0))
            is_on_ground = ground and xs[0] <= x <= xs[-1] and ys[0] <= y <= ys[-1]
            if (entity.get("fixture") or not is_on_ground) and not entity.get("outline"):
                cos, sin = (abs(part(self._turn(entity) or 0)) for part in (math.cos, math.sin))
                dx, dy = (cos * length + sin * width) / 2, (sin * length + cos * width) / 2
                yield from ((x - dx, y - dy), (x + dx, y + dy))

    def _ground(self) -> Iterator[str]:
        for mesh in self._meshes:
            points = [self._flat(point) for point in mesh["points"]]
            faces = [[points[i] for i in face] for face in _chunks(mesh.get("triangles", ()), 3)]
            for first, second in _chunks(mesh.get("boxes", ()), 2):
                (x0, y0), (x1, y1) = points[first], points[second]
                faces.append([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
            # Faces that run opposite ways would cancel out where they overlap. Upright ones have no area.
            shapes = [face if _area(face) > 0 else face[::-1] for face in faces if _area(face)]
            yield marks.path("z".join(map(self._view.line, shapes)), f'fill="#{mesh.get("colour", _LINES):06x}"')
        opacity = 0.25 if any(mesh.get("triangles") or mesh.get("boxes") for mesh in self._meshes) else 0.8
        for mesh in self._meshes:
            lines = [[mesh["points"][i] for i in ends] for ends in _chunks(mesh.get("lines", ()), 2)]
            yield self._strokes(lines, mesh.get("colour", _LINES), opacity)

    def _strokes(self, lines: Iterable[Iterable[Sequence[float]]], colour: int, opacity: float) -> str:
        steps = "".join(self._view.line(map(self._flat, line)) for line in lines)
        return marks.path(steps, f'fill="none" stroke="#{colour:06x}" stroke-width="{PIXEL}" opacity="{opacity}"')

    def _lines(self) -> Iterator[str]:
        places = {each["name"]: each["position"] for each in self._things}
        for entity in self._shown:
            if entity.get("segments"):
                yield self._strokes(_chunks(entity["segments"], 2), _LINES, 0.7)
            if entity.get("outline"):
                yield self._strokes([entity["outline"]], self._colour(entity), 1)
            if entity.get("link") in places:
                yield self._strokes([(entity["position"], places[entity["link"]])], self._colour(entity), 0.7)

    def _raster(self, entity: Record) -> str:
        (x0, y0), (x1, y1) = map(self._view.place, self._corners(entity))
        raster = entity["raster"]
        cells = bytes.fromhex(raster["cells"]) if isinstance(raster["cells"], str) else bytes(raster["cells"])
        columns = raster["columns"]
        rows = [cells[row * columns : (row + 1) * columns].ljust(columns, b"\0") for row in range(raster["rows"])]
        return marks.image(
            rows if y0 < y1 else rows[::-1], raster["colours"], (x0, min(y0, y1)), (x1 - x0, abs(y1 - y0))
        )

    def _mark(self, entity: Record) -> Mark:
        look, view = self._look(entity), self._view
        length, width = (side * view.scale for side in look["size"][:2]) if look else (7 * PIXEL, 7 * PIXEL)
        if length > 0 and not entity.get("fixture"):
            least = (1 if self._scenery.get("legend") else 6) * PIXEL
            length, width = max(length, least), max(width, least)
        at = view.place(self._flat(entity["position"]))
        shape = look.get("shape", "sphere")
        return Mark(at, shape, length, width, self._turn(entity), self._colour(entity), bool(entity.get("faded")))

    def _names(self, drawn: Sequence[tuple[Record, Mark]]) -> Iterator[str]:
        named = [(each["name"], mark) for each, mark in drawn if self._look(each).get("labelled")]
        taken: list[tuple[float, float, float]] = []
        for name, mark in named if len(named) <= _MOST_NAMES else ():
            half = len(marks.short(name)) * _LETTER * 0.42
            x, y = min(max(mark.at[0], half), self._view.width - half), mark.at[1] - mark.width / 2 - 3 * PIXEL
            if not any(abs(x - x2) < half + half2 and abs(y - y2) < 11 * PIXEL for x2, y2, half2 in taken):
                taken.append((x, y, half))
                yield marks.text((x, y), name, f'fill="{_TEXT}" text-anchor="middle" font-size="{10 * PIXEL}"')


def _chunks(items: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (items[i : i + size] for i in range(0, len(items) - size + 1, size))


def _area(face: Sequence[Point]) -> float:
    (x0, y0), (x1, y1), (x2, y2) = face[:3]
    return (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)


def _groups(drawn: Sequence[tuple[Record, Mark]]) -> list[tuple[str, list[Mark]]]:
    groups = defaultdict(list)
    for entity, mark in drawn:
        if not entity.get("fixture"):
            groups[entity.get("label") or f"{entity.get('team') or ''} {entity['kind']}".strip()].append(mark)
    return sorted(groups.items())


def _legend(groups: Sequence[tuple[str, list[Mark]]], rasters: Sequence[Record], view: _View) -> tuple[list[str], int]:
    """Its parts, and how many rows they fill."""
    parts: list[str] = []
    x, rows = math.inf, 0

    def add(label: str, note: str, swatch_width: int) -> Point:
        nonlocal x, rows
        width = swatch_width + (len(marks.short(label)) + len(note) + 2) * _LETTER
        if x + width > view.width - _MARGIN:
            x, rows = _MARGIN, rows + 1
        at = x, view.height + (rows - 0.7) * _ROW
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
