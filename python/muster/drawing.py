"""What a model's draw() chooses. python/extension/picture.c makes the scene from it."""

import array
import math
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple, SupportsFloat, TypeAlias

from muster import maths
from muster._native import Body, Grid, Layer, Network, Plane
from muster.colours import to_rgb
from muster.errors import MusterError, hint

Colour = str | int
Shape = Literal["circle", "square", "triangle", "diamond", "ring"]
Space: TypeAlias = Grid | Plane | Network

# Their numbers in the enum `shape` of broker/core/scene.yaml.
_SHAPES = {"square": 1, "circle": 2, "triangle": 3, "diamond": 4, "ring": 5}
MAX_COLOURS = 256
MAX_LAYERS = 64
MAX_RECTANGLES = 10_000
MAX_TEXT = 200
MAX_SIZE = 1e6


class _Shading(NamedTuple):
    name: str
    space: Space | None
    values: Layer | bytes  # doubles, row after row
    width: int
    height: int
    min: float = math.nan
    max: float = math.nan
    colours: tuple[int, ...] = ()


class _Rectangle(NamedTuple):
    space: Space
    x: float  # of its centre
    y: float
    width: float
    height: float
    colour: int


class Picture:
    """What a world's draw() is given. Whatever it does not choose is drawn as usual."""

    def __init__(self, spaces: Sequence[Space]) -> None:
        self._spaces = spaces
        self._colours: dict[Body, int] = {}
        self._shapes: dict[Body, int] = {}
        self._sizes: dict[Body, float] = {}
        self._extents: dict[Body, tuple[float, float]] = {}
        self._headings: dict[Body, tuple[float, float]] = {}
        self._labels: dict[Body, str] = {}
        self._hidden: dict[Body | Layer, None] = {}
        self._layers: dict[Layer | str, _Shading] = {}
        self._rectangles: list[_Rectangle] = []

    def body(
        self,
        body: Body | Iterable[Body],
        /,
        *,
        colour: Colour | None = None,
        shape: Shape | None = None,
        size: float | Iterable[SupportsFloat] | None = None,
        heading: float | Iterable[SupportsFloat] | None = None,
        label: str | None = None,
        color: Colour | None = None,
    ) -> None:
        """Chooses how a body looks, or several. `size` is a multiple of the usual size, or a length and a width in
        its space's units. `heading` is a vector or an angle in degrees from x towards y, and `label` is the body's
        entry in the legend."""
        bodies = (body,) if type(body) is Body else _several(body, (Body,), "body() takes a body or several")
        if color is not None:
            colour = _either("colour", colour, color)
        if colour is not None:
            _choose(self._colours, bodies, to_rgb(colour))
        if shape is not None:
            _choose(self._shapes, bodies, _shape(shape))
        if isinstance(size, Iterable) and not isinstance(size, str) and getattr(size, "shape", None) != ():
            length, width = map(_size, _pair("size", size))
            _choose(self._extents, bodies, (length, width))
            _choose(self._sizes, bodies, 1.0)
        elif size is not None:
            for each in bodies if self._extents else ():
                self._extents.pop(each, None)
            _choose(self._sizes, bodies, _size(size))
        if heading is not None:
            _choose(self._headings, bodies, _heading(heading))
        if label is not None:
            _choose(self._labels, bodies, _text("label", label))

    def layer(
        self,
        values: Layer | Any,
        /,
        *,
        colours: Colour | Sequence[Colour] | None = None,
        min: float | None = None,
        max: float | None = None,
        name: str | None = None,
        space: Space | None = None,
        colors: Colour | Sequence[Colour] | None = None,
    ) -> None:
        """Colours the ground by a grid's layer, or by a table of numbers that is indexed [x][y] and stretched over
        `space` (the first). The colours are blended from `min` to `max`, which default to the least and the greatest
        value at each tick. The first layer of a space shows at once, and each other has a switch."""
        key: Layer | str
        if isinstance(values, Layer):
            key, shading = values, _shading_of(values)
            if space is not None and space is not values.grid:
                raise MusterError(f'the layer "{values.name}" is drawn on its own grid; leave out `space`')
        else:
            key = f"values {len(self._layers) + 1}" if self._layers else "values"
            first = self._spaces[0] if self._spaces else None
            shading = _Shading(key, first if space is None else space, *_table(values))
        if shading.space is not None and not any(shading.space is known for known in self._spaces):
            raise MusterError(
                f"a layer is drawn on a space that is an attribute of the world, not {shading.space!r:.80}"
            )
        low = math.nan if min is None else _number("min", min)
        high = math.nan if max is None else _number("max", max)
        if low >= high:
            raise MusterError(f"min ({min}) must be less than max ({max})")
        if len(self._layers) >= MAX_LAYERS:
            raise MusterError(f"a picture has at most {MAX_LAYERS} chosen layers")
        self._layers[key] = shading._replace(
            name=shading.name if name is None else _text("name", name),
            min=low,
            max=high,
            colours=_ramp(colours if colors is None else _either("colours", colours, colors)),
        )

    def rectangle(
        self,
        corner: Iterable[SupportsFloat],
        opposite: Iterable[SupportsFloat],
        /,
        *,
        colour: Colour | None = None,
        space: Space | None = None,
        color: Colour | None = None,
    ) -> None:
        """Paints the ground of `space` (the first) between two corners, over its layers and earlier rectangles."""
        (x0, y0), (x1, y1) = _pair("a corner", corner), _pair("a corner", opposite)
        space = self._spaces[0] if space is None and self._spaces else space
        if space is None or not any(space is known for known in self._spaces):
            raise MusterError(f"a rectangle is drawn on a space that is an attribute of the world, not {space!r:.80}")
        if len(self._rectangles) >= MAX_RECTANGLES:
            raise MusterError(f"a picture has at most {MAX_RECTANGLES:,} rectangles")
        colour = colour if color is None else _either("colour", colour, color)
        width, height, rgb = _size(abs(x1 - x0)), _size(abs(y1 - y0)), to_rgb("grey" if colour is None else colour)
        self._rectangles.append(_Rectangle(space, x0 + (x1 - x0) / 2, y0 + (y1 - y0) / 2, width, height, rgb))

    def hide(self, what: Body | Layer | Iterable[Body | Layer], /) -> None:
        """Leaves a body, a layer or several out of the picture. A hidden body is still in a trace and a data frame."""
        things = (what,) if isinstance(what, Body | Layer) else what
        _choose(self._hidden, _several(things, (Body, Layer), "hide() takes bodies and layers"), None)

    def _shadings(self) -> list[_Shading]:
        """The chosen layers, and then the grids' others."""
        chosen = dict(self._layers)
        for space in self._spaces:
            for layer in space.layers.values() if isinstance(space, Grid) else ():
                chosen.setdefault(layer, _shading_of(layer))
        return [shading for key, shading in chosen.items() if isinstance(key, str) or key not in self._hidden]


def choose(world: Any, spaces: Sequence[Space]) -> tuple[object, ...]:
    """Calls the world's draw(), and gives its choices in the order in which the extension reads them."""
    picture = Picture(spaces)
    try:
        world.draw(picture)
    except Exception as error:
        world._run._model.fail_drawing(error)
        picture = Picture(spaces)
    looks = (picture._colours, picture._shapes, picture._sizes, picture._extents, picture._headings, picture._labels)
    return *looks, picture._hidden, picture._shadings(), picture._rectangles


def _choose(choices: dict[Any, Any], things: Sequence[object], choice: object) -> None:
    for thing in things:
        choices[thing] = choice


def _several(things: Any, kinds: tuple[type, ...], expected: str) -> list[Any]:
    listed = list(things) if isinstance(things, Iterable) and not isinstance(things, str) else [things]
    for thing in listed:
        if type(thing) not in kinds:
            raise MusterError(f"{expected}, not {thing!r:.80}")
    return listed


def _either(name: str, british: Any, american: Any) -> Any:
    if british is not None:
        raise MusterError(f"give {name} or {name.replace('ou', 'o')}, not both")
    return american


def _number(name: str, value: Any) -> float:
    try:
        is_finite = math.isfinite(value)
    except TypeError:
        raise MusterError(f"{name} must be a number, not {value!r:.80}") from None
    if not is_finite:
        raise MusterError(f"{name} must be finite, not {value}")
    return float(value)


def _pair(name: str, value: Any) -> tuple[float, float]:
    try:
        x, y = value
    except (TypeError, ValueError):
        raise MusterError(f"{name} must be two numbers, not {value!r:.80}") from None
    return _number(name, x), _number(name, y)


def _text(name: str, value: object) -> str:
    if not isinstance(value, str):
        raise MusterError(f"{name} must be a string, not {value!r:.80}")
    if not 0 < len(value) <= MAX_TEXT or not value.isprintable():
        raise MusterError(f"{name} must have from 1 to {MAX_TEXT} printable characters, not {value!r:.80}")
    return value


def _shape(shape: object) -> int:
    if not isinstance(shape, str) or shape not in _SHAPES:
        advice = hint(str(shape), _SHAPES) or f"; the shapes are {', '.join(sorted(_SHAPES))}"
        raise MusterError(f"unknown shape {shape!r:.80}{advice}")
    return _SHAPES[shape]


def _size(value: object) -> float:
    size = _number("size", value)
    if not 0 <= size <= MAX_SIZE:
        raise MusterError(f"size must be from 0 to {MAX_SIZE:,.0f}, not {value}")
    return size


def _heading(heading: Any) -> tuple[float, float]:
    try:
        x, y = heading
    except (TypeError, ValueError):
        if not isinstance(heading, SupportsFloat) or getattr(heading, "shape", ()) != ():
            raise MusterError(f"heading must be two numbers or an angle in degrees, not {heading!r:.80}") from None
        angle = math.radians(_number("heading", heading))
        return round(maths.cos(angle), 6), round(maths.sin(angle), 6)
    return _number("heading", x), _number("heading", y)


def _ramp(colours: Any) -> tuple[int, ...]:
    if colours is None:
        return ()
    if isinstance(colours, str) or not isinstance(colours, Iterable):
        return (to_rgb(colours),)
    ramp = tuple(map(to_rgb, colours))
    if not 1 <= len(ramp) <= MAX_COLOURS:
        raise MusterError(f"a layer has from 1 to {MAX_COLOURS} colours, not {len(ramp)}")
    return ramp


def _shading_of(layer: Layer) -> _Shading:
    return _Shading(layer.name, layer.grid, layer, layer.grid.width, layer.grid.height)


def _table(values: Any) -> tuple[bytes, int, int]:
    """The numbers of a NumPy array or of a list of lists as doubles, row after row; and its width and height."""
    expected = "layer() takes a grid's layer, or a table of numbers with two dimensions"
    if hasattr(values, "__array__"):
        table = values.__array__()
        if table.ndim != 2 or table.size == 0 or table.dtype.kind not in "biuf":
            raise MusterError(f"{expected}, not an array of {table.dtype} with the shape {table.shape}")
        return table.astype("d", copy=False).tobytes(order="F"), table.shape[0], table.shape[1]
    try:
        numbers = array.array("d", [number for row in zip(*values, strict=True) for number in row])
    except (TypeError, ValueError):
        numbers = array.array("d")
    if not numbers or not isinstance(values, Sequence):
        raise MusterError(f"{expected}, not {values!r:.80}")
    return numbers.tobytes(), len(values), len(numbers) // len(values)
