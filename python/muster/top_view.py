"""A scene from above, as shapes in a picture. broker/core/scene.yaml describes what it takes."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from muster import colours
from muster.marks import PIXEL, Mark, Point

Record = Mapping[str, Any]

BACKGROUND, MARGIN = 0x0D1119, 14 * PIXEL
_MOST_WIDTH, _MOST_HEIGHT, _LEAST_WIDTH = 720 * PIXEL, 480 * PIXEL, 240 * PIXEL
_LINES = 0x8793A6


class Shapes(NamedTuple):
    """Polygons, or thin lines, that look alike."""

    points: list[list[Point]]
    colour: int
    opacity: float = 1


class Cells(NamedTuple):
    """A raster, whose rows run from the top. A cell's byte picks a blend of the colours."""

    rows: list[bytes]
    colours: Sequence[int]
    at: Point
    size: Point


class Frame:
    """From the world's ground to the picture."""

    def __init__(self, points: Sequence[Point]) -> None:
        xs, ys = [x for x, _ in points] or [0], [y for _, y in points] or [0]
        self._left, self._top = min(xs), max(ys)
        width, height = max(xs) - self._left, self._top - min(ys)
        span = max(width / _MOST_WIDTH, height / _MOST_HEIGHT)
        self.scale = 1 / span if span > 1e-300 else 1
        self.width = max(round(width * self.scale), _LEAST_WIDTH) + 2 * MARGIN
        self.height = round(height * self.scale) + 2 * MARGIN
        self._indent = (self.width - width * self.scale) / 2

    def place(self, point: Point) -> Point:
        return self._indent + (point[0] - self._left) * self.scale, MARGIN + (self._top - point[1]) * self.scale


class TopView:
    """What the viewer shows with its overlays off, for a world's scenery and the entities of one tick."""

    def __init__(self, scenery: Record, entities: Sequence[Record]) -> None:
        self._scenery = scenery
        self._meshes = [mesh for mesh in scenery.get("meshes", ()) if not mesh.get("overlay")]
        self._shown = [each for each in entities if not any(map(each.get, ("overlay", "hidden", "moment")))]
        self.rasters = [each for each in self._shown if each.get("raster")]
        self._things = list(filter(_is_thing, self._shown))
        bodies = [each for each in entities if not each.get("fixture") and not each.get("moment")]
        self._teams = colours.of_teams(filter(None, map(self._team, bodies)))
        self._labels = colours.of_labels(each["label"] for each in bodies if each.get("label"))
        self.frame = Frame(list(self._extent(self._shown)))
        """It holds all that is shown. Another may be put in its place."""

    def steady_frame(self) -> Frame:
        """Of what stays the same for longest: the scenery with its overlays, else the fixtures, else everything."""
        points = [self._flat(point) for mesh in self._scenery.get("meshes", ()) for point in mesh["points"]]
        points = points or list(self._extent([each for each in self._shown if each.get("fixture")] + self.rasters))
        return Frame(points) if points else self.frame

    def faces(self) -> Iterator[Shapes]:
        """The ground."""
        for mesh in self._meshes:
            points = [self._flat(point) for point in mesh["points"]]
            faces = [[points[i] for i in face] for face in _chunks(mesh.get("triangles", ()), 3)]
            for first, second in _chunks(mesh.get("boxes", ()), 2):
                (x0, y0), (x1, y1) = points[first], points[second]
                faces.append([(x0, y0), (x1, y0), (x1, y1), (x0, y1)])
            # Faces that run opposite ways would cancel out where they overlap. Upright ones have no area.
            shapes = [face if _area(face) > 0 else face[::-1] for face in faces if _area(face)]
            yield Shapes([list(map(self.frame.place, shape)) for shape in shapes], mesh.get("colour", _LINES))

    def ground_lines(self) -> Iterator[Shapes]:
        opacity = 0.25 if any(mesh.get("triangles") or mesh.get("boxes") for mesh in self._meshes) else 0.8
        for mesh in self._meshes:
            lines = [[mesh["points"][i] for i in ends] for ends in _chunks(mesh.get("lines", ()), 2)]
            yield self._strokes(lines, mesh.get("colour", _LINES), opacity)

    def cells(self) -> Iterator[Cells]:
        for entity in self.rasters:
            (x0, y0), (x1, y1) = map(self.frame.place, self._corners(entity))
            raster = entity["raster"]
            cells = bytes.fromhex(raster["cells"]) if isinstance(raster["cells"], str) else bytes(raster["cells"])
            columns = raster["columns"]
            rows = [cells[row * columns : (row + 1) * columns].ljust(columns, b"\0") for row in range(raster["rows"])]
            yield Cells(rows if y0 < y1 else rows[::-1], raster["colours"], (x0, min(y0, y1)), (x1 - x0, abs(y1 - y0)))

    def lines(self) -> Iterator[Shapes]:
        places = {each["name"]: each["position"] for each in self._things}
        for entity in self._shown:
            if entity.get("segments"):
                yield self._strokes(_chunks(entity["segments"], 2), _LINES, 0.7)
            if entity.get("outline"):
                yield self._strokes([entity["outline"]], self._colour(entity), 1)
            if entity.get("link") in places:
                yield self._strokes([(entity["position"], places[entity["link"]])], self._colour(entity), 0.7)

    def marks(self) -> list[tuple[Record, Mark]]:
        return [(each, self._mark(each)) for each in self._things if not each.get("outline")]

    def _flat(self, point: Sequence[float]) -> Point:
        up = self._scenery.get("up", "y")
        return point[0], point[1] if up == "z" else -point[1] if up == "minus-z" else -point[2]

    def look(self, entity: Record) -> Record:
        scenery = self._scenery
        return entity.get("look") or scenery.get("looks", {}).get(entity["kind"]) or scenery.get("other_look") or {}

    def _team(self, entity: Record) -> str | None:
        return entity.get("team") or (entity["kind"] if self._scenery.get("legend") else None)

    def _colour(self, entity: Record) -> int:
        own: int | None = self.look(entity).get("colour")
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

    def _extent(self, entities: Sequence[Record]) -> Iterator[Point]:
        ground = [self._flat(point) for mesh in self._meshes for point in mesh["points"]]
        yield from ground
        xs, ys = sorted(x for x, _ in ground), sorted(y for _, y in ground)
        for entity in entities:
            if entity.get("raster"):
                yield from self._corners(entity)
            yield from map(self._flat, entity.get("segments") or entity.get("outline") or ())
        # A body on the edge of the ground must not make the picture change its size from tick to tick.
        for entity in filter(_is_thing, entities):
            x, y = self._flat(entity["position"])
            length, width, _ = self.look(entity).get("size", (0, 0, 0))
            is_on_ground = ground and xs[0] <= x <= xs[-1] and ys[0] <= y <= ys[-1]
            if (entity.get("fixture") or not is_on_ground) and not entity.get("outline"):
                cos, sin = (abs(part(self._turn(entity) or 0)) for part in (math.cos, math.sin))
                dx, dy = (cos * length + sin * width) / 2, (sin * length + cos * width) / 2
                yield from ((x - dx, y - dy), (x + dx, y + dy))

    def _strokes(self, lines: Iterable[Iterable[Sequence[float]]], colour: int, opacity: float) -> Shapes:
        return Shapes([[self.frame.place(self._flat(point)) for point in line] for line in lines], colour, opacity)

    def _mark(self, entity: Record) -> Mark:
        look, frame = self.look(entity), self.frame
        length, width = (side * frame.scale for side in look["size"][:2]) if look else (7 * PIXEL, 7 * PIXEL)
        if length > 0 and not entity.get("fixture"):
            least = (1 if self._scenery.get("legend") else 6) * PIXEL
            length, width = max(length, least), max(width, least)
        at = frame.place(self._flat(entity["position"]))
        shape = look.get("shape", "sphere")
        return Mark(at, shape, length, width, self._turn(entity), self._colour(entity), bool(entity.get("faded")))


def _is_thing(entity: Record) -> bool:
    return not entity.get("raster") and entity.get("segments") is None


def _chunks(items: Sequence[Any], size: int) -> Iterator[Sequence[Any]]:
    return (items[i : i + size] for i in range(0, len(items) - size + 1, size))


def _area(face: Sequence[Point]) -> float:
    (x0, y0), (x1, y1), (x2, y2) = face[:3]
    return (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
