"""The heads of the three spaces. state_spaces.c gives their arrays."""

from typing import Any

from muster import _native
from muster._native import Grid, Network, Plane
from muster.saving.basics import Parts, require


def split(space: Grid | Plane | Network) -> Parts:
    parts = _native.save_space(space)
    if isinstance(space, Grid):
        layers = tuple((name, _native.save_layer(layer)) for name, layer in space.layers.items())
        return "grid", parts, space.width, space.height, space.capacity, space.torus, layers
    if isinstance(space, Plane):
        return "plane", parts, space.width, space.height, space.torus
    return "network", parts, len(space.nodes), space.capacity


def places(head: Parts) -> int:
    """How many cells, buckets or nodes it has."""
    sides = head[2:4] if head[0] == "grid" else head[1][3:5] if head[0] == "plane" else (head[2], 1)
    require(all(type(side) is int and side > 0 for side in sides), "a space has no size")
    return int(sides[0] * sides[1])


def make(head: Parts) -> Any:
    kind, parts, *options = head
    if kind == "network":
        require(len(parts[3]) == 8 * options[0], "a network lacks nodes")
        space: Any = Network(options[0], capacity=options[1])
    else:
        space = Grid(*options[:4]) if kind == "grid" else Plane(*options)
    _native.load_space(space, parts)
    for name, values in options[4] if kind == "grid" else ():
        _native.load_layer(space, name, values)
    return space
