"""The SVG elements that a picture is made of."""

import base64
import html
import math
import struct
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

Point = tuple[float, float]

# Lengths are whole eighths of a pixel, which keeps a crowd's text short.
PIXEL = 8
FADED = 0.35  # an opacity
_MOST_LETTERS = 32

# From -1 to 1, with x ahead.
CORNERS = {
    "box": ((1, 1), (-1, 1), (-1, -1), (1, -1)),
    "cone": ((1, 0), (-0.8, 0.6), (-0.8, -0.6)),
    "diamond": ((1, 0), (0, 1), (-1, 0), (0, -1)),
}
ARROWHEAD = ((0.78, 0), (-0.5, 0.5), (-0.2, 0), (-0.5, -0.5))


class Mark(NamedTuple):
    """A body. A shape that has no corners and is no ring is drawn as a disc."""

    at: Point
    shape: str
    length: float
    width: float
    turn: float | None  # in radians, if it has a heading
    colour: int
    faded: bool = False

    @property
    def diameter(self) -> int:
        return round(max(self.length, self.width))

    @property
    def has_arrowhead(self) -> bool:
        """Of a disc."""
        return self.turn is not None and self.diameter >= 6 * PIXEL


def line(points: Iterable[Point]) -> str:
    return "M" + " ".join(f"{round(x)} {round(y)}" for x, y in points)


def path(steps: str, attributes: str) -> str:
    return f'<path {attributes} d="{steps}"/>' if steps else ""


def polygon(mark: Mark, corners: Iterable[Point]) -> list[Point]:
    cos, sin = math.cos(mark.turn or 0), math.sin(mark.turn or 0)
    arms = ((ahead * mark.length / 2, aside * mark.width / 2) for ahead, aside in corners)
    return [(mark.at[0] + cos * x - sin * y, mark.at[1] + sin * x + cos * y) for x, y in arms]


def paths(marks: Iterable[Mark]) -> Iterator[str]:
    """One path for all the marks that look alike. A disc is a stroke of no length with round ends."""
    steps: dict[tuple[int, bool, str, int], list[str]] = defaultdict(list)
    arrowheads = []
    for mark in marks:
        width = mark.diameter
        if width <= 0:
            continue
        if mark.shape in CORNERS:
            steps[mark.colour, mark.faded, "fill", 0].append(line(polygon(mark, CORNERS[mark.shape])) + "z")
        elif mark.shape == "ring":
            radius = round(0.4 * width)
            arcs = "".join(f"a{radius} {radius} 0 0 0 {way * 2 * radius} 0" for way in (1, -1))
            start = line([(mark.at[0] - radius, mark.at[1])])
            steps[mark.colour, mark.faded, "stroke", math.ceil(width / 5)].append(start + arcs)
        else:
            steps[mark.colour, mark.faded, "stroke", width].append(line([mark.at]) + "h0")
            if mark.has_arrowhead:
                arrowheads.append(line(polygon(mark, ARROWHEAD)) + "z")
    for (colour, faded, paint, width), alike in steps.items():
        stroke = f' fill="none" stroke-width="{width}" stroke-linecap="round"' if paint == "stroke" else ""
        yield path("".join(alike), f'{paint}="#{colour:06x}"{stroke}' + (f' opacity="{FADED}"' if faded else ""))
    yield path("".join(arrowheads), 'fill="#000000" opacity="0.75"')


def short(words: str) -> str:
    """What fits in a legend, without the characters that XML forbids."""
    words = words if len(words) <= _MOST_LETTERS else words[: _MOST_LETTERS - 1] + "…"
    return "".join(letter if letter.isprintable() else "\ufffd" for letter in words)


def text(at: Point, words: str, attributes: str, markup: str = "") -> str:
    # A notebook would typeset what lies between two dollar signs, unless it is told not to.
    place = f'x="{round(at[0])}" y="{round(at[1])}" class="tex2jax_ignore mathjax_ignore"'
    return f"<text {place} {attributes}>{html.escape(short(words))}{markup}</text>"


def palette(colours: Sequence[int]) -> bytes:
    blends = bytearray()
    for value in range(256):
        along = value / 255 * (len(colours) - 1)
        index = min(int(along), len(colours) - 2)
        for low, high in zip(colours[index].to_bytes(3), colours[index + 1].to_bytes(3), strict=True):
            blends.append(round(low + (along - index) * (high - low)))
    return bytes(blends)


def image(rows: Sequence[bytes], colours: Sequence[int], at: Point, size: Point) -> str:
    """A PNG whose rows run from the top, with a byte for each cell that picks a blend of the colours."""
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", len(rows[0]), len(rows), 8, 3, 0, 0, 0),
        b"PLTE" + palette(colours),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)),
        b"IEND",
    ]
    framed = b"".join((len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) for chunk in chunks)
    data = base64.b64encode(b"\x89PNG\r\n\x1a\n" + framed).decode()
    return (
        f'<image x="{round(at[0])}" y="{round(at[1])}" width="{round(size[0])}" height="{round(size[1])}" '
        f'preserveAspectRatio="none" style="image-rendering:pixelated" href="data:image/png;base64,{data}"/>'
    )
