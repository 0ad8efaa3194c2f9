"""A scene from above as an array of pixels, for Gymnasium's and PettingZoo's `rgb_array`. It needs Pillow."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from muster import marks
from muster.marks import PIXEL, Mark, Point
from muster.top_view import BACKGROUND, Cells, Record, Shapes, TopView

_FINENESS = 2  # Pillow draws no smooth edges, so the picture is drawn larger and then reduced
_DOT = PIXEL / _FINENESS
_BLOCK = 16  # video encoders want sides that are multiples of this


def rgb_array(scenery: Record, entities: Sequence[Record], first: Sequence[Record] | None = None) -> NDArray[np.uint8]:
    """By row from the top, column, and red, green and blue.

    The picture keeps its size and place while bodies move. It holds the scenery's meshes, or if there are none, the
    entities of the episode's `first` scene.
    """
    view = TopView(scenery, entities)
    view.frame = (view if first is None else TopView(scenery, first)).steady_frame()
    canvas = _Canvas(view.frame.width, view.frame.height)
    for faces in view.faces():
        canvas.fill(faces)
    for lines in view.ground_lines():
        canvas.stroke(lines)
    for cells in view.cells():
        canvas.paste(cells)
    for lines in view.lines():
        canvas.stroke(lines)
    for _, mark in sorted(view.marks(), key=lambda drawn: not drawn[0].get("fixture")):
        canvas.mark(mark)
    return np.array(canvas.image.reduce(_FINENESS))


def _ink(colour: int, opacity: float = 1) -> tuple[int, ...]:
    return *colour.to_bytes(3), round(255 * opacity)


class _Canvas:
    def __init__(self, width: int, height: int) -> None:
        from PIL import Image, ImageDraw  # so that whoever never renders does not need it

        columns, rows = (-(-side // (_BLOCK * PIXEL)) * _BLOCK * _FINENESS for side in (width, height))
        self._indent = (columns - width / _DOT) / 2, (rows - height / _DOT) / 2
        self.image = Image.new("RGB", (columns, rows), _ink(BACKGROUND)[:3])
        self._pen = ImageDraw.Draw(self.image, "RGBA")

    def _dots(self, points: Iterable[Point]) -> list[Point]:
        return [(self._indent[0] + x / _DOT, self._indent[1] + y / _DOT) for x, y in points]

    def fill(self, faces: Shapes) -> None:
        ink = _ink(faces.colour, faces.opacity)
        for face in faces.points:
            self._pen.polygon(self._dots(face), ink)

    def stroke(self, lines: Shapes) -> None:
        ink = _ink(lines.colour, lines.opacity)
        for line in lines.points:
            self._pen.line(self._dots(line), ink, _FINENESS)

    def paste(self, cells: Cells) -> None:
        from PIL import Image

        image = Image.frombytes("P", (len(cells.rows[0]), len(cells.rows)), b"".join(cells.rows))
        image.putpalette(marks.palette(cells.colours))
        width, height = (max(round(side / _DOT), 1) for side in cells.size)
        [(x, y)] = self._dots([cells.at])
        self.image.paste(image.resize((width, height), Image.Resampling.NEAREST), (round(x), round(y)))

    def mark(self, mark: Mark) -> None:
        (x, y), radius = mark.at, mark.diameter / 2
        box = self._dots([(x - radius, y - radius), (x + radius, y + radius)])
        (left, top), (right, bottom) = box
        if radius <= 0 or min(right, bottom) < 0 or left > self.image.width or top > self.image.height:
            return
        ink = _ink(mark.colour, marks.FADED if mark.faded else 1)
        if mark.shape in marks.CORNERS:
            self._pen.polygon(self._dots(marks.polygon(mark, marks.CORNERS[mark.shape])), ink)
        elif mark.shape == "ring":
            self._pen.ellipse(box, outline=ink, width=max(round(mark.diameter / 5 / _DOT), 1))
        else:
            self._pen.ellipse(box, ink)
            if mark.has_arrowhead:
                self._pen.polygon(self._dots(marks.polygon(mark, marks.ARROWHEAD)), _ink(0, 0.75))
