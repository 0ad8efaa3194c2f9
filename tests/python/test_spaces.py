"""Bodies and their spaces. Queries are compared with a search of all bodies."""

import gc
import itertools
import math
import random
import weakref

import numpy as np
import pytest
from muster import Body, Grid, MusterError, Network, Plane, _native


def crowd(count):
    return [Body(f"sheep-{slot + 1}", "sheep", None, slot, slot) for slot in range(count)]


def gap(a, b, length, torus):
    return (b - a + length / 2) % length - length / 2 if torus else b - a


SPACES = [(lambda: Grid(4, 4), (1, 2)), (lambda: Plane(4, 4), (1.5, 2.0)), (lambda: Network(4), 3)]


def test_a_body_takes_attributes_but_keeps_its_identity():
    body = Body("red-wolf-1", "wolf", "red", 2, 7)
    body.energy = 5
    assert (vars(body), hash(body), body.team, body.position) == ({"energy": 5}, 7, "red", None)
    assert body != Body("red-wolf-1", "wolf", "red", 2, 7)
    for name in ("name", "role", "team", "slot", "is_removed"):
        with pytest.raises(AttributeError):
            setattr(body, name, 1)
    with pytest.raises(AttributeError, match="move"):
        body.position = (1, 1)


@pytest.mark.parametrize(("make", "place"), SPACES)
def test_a_removed_body_leaves_its_spaces_and_frees_its_slot(make, place):
    first, second, (body,) = make(), make(), crowd(1)
    first.place(body, place)
    second.place(body, place)
    assert repr(body) == f"<Body sheep-1 at {place}>"
    first.remove(body)
    assert (body in first, first.position(body), body.position) == (False, None, place)
    with pytest.raises(ValueError, match="sheep-1 is not on this"):
        first.move(body, place)
    with pytest.raises(ValueError, match="different worlds"):
        second.place(crowd(1)[0], place)
    _native.remove_body(body)
    assert (body in second, body.position, body.is_removed) == (False, None, True)
    with pytest.raises(ValueError, match="sheep-1 has been removed"):
        second.place(body, place)
    second.place(crowd(1)[0], place)


@pytest.mark.parametrize(("make", "place"), SPACES)
def test_a_space_and_its_bodies_are_collected(make, place):
    space, (body,) = make(), crowd(1)
    space.place(body, place)
    body.mark, body.layer = set(), isinstance(space, Grid) and space.add_layer("grass")
    mark = weakref.ref(body.mark)
    del space, body
    gc.collect()
    assert mark() is None


@pytest.mark.parametrize(
    ("torus", "diagonal", "radius"), list(itertools.product([False, True], [False, True], [0, 1, 4]))
)
def test_neighbours_on_a_grid(torus, diagonal, radius):
    grid, bodies, draw = Grid(9, 6, torus=torus), crowd(40), random.Random(1)
    for body in bodies:
        grid.place(body, draw.choice(grid.cells))

    def is_near(a, b):
        steps = abs(gap(a[0], b[0], 9, torus)), abs(gap(a[1], b[1], 6, torus))
        return (max(steps) if diagonal else sum(steps)) <= radius

    for body in bodies:
        here = body.position
        found = sorted(grid.neighbours(body, radius, diagonal=diagonal), key=hash)
        assert found == [other for other in bodies if other is not body and is_near(here, other.position)]
        around = sorted(grid.cells_around(body, radius, diagonal))
        assert around == sorted(cell for cell in grid.cells if cell != here and is_near(here, cell))
        assert set(grid.at(here)) == {other for other in bodies if other.position == here}


@pytest.mark.parametrize(
    ("cell", "error", "words"),
    [
        ((3, 0), ValueError, "off the grid, which is 3 by 2"),
        ((-1, 0), ValueError, "off the grid"),
        ((1, 1), ValueError, "full"),
        ((10**30, 0), ValueError, "too large"),
        ((0.5, 1), TypeError, "pair of whole numbers"),
        ((0, 1, 2), TypeError, "pair of whole numbers"),
        (None, TypeError, "not None"),
    ],
)
def test_a_bad_cell_changes_nothing(cell, error, words):
    grid, (placed, other, new) = Grid(3, 2, capacity=1), crowd(3)
    grid.place(placed, [0, 0])
    grid.place(other, np.array([1, 1]))
    with pytest.raises(error, match=words):
        grid.move(placed, cell)
    with pytest.raises(error, match=words):
        grid.place(new, cell)
    assert (placed.position, other.position, new.position, new in grid) == ((0, 0), (1, 1), None, False)


@pytest.mark.parametrize(
    "make",
    [
        lambda: Grid(0, 5),
        lambda: Grid(10**6, 10**6),
        lambda: Grid(5, 5, capacity=0),
        lambda: Plane(math.nan, 1),
        lambda: Plane(-1, -1),
        lambda: Network(0),
        lambda: Network(2, [(0, 2)]),
        lambda: Network(2, [(1, 1)]),
        lambda: Network(2, positions=[(0, 0)]),
    ],
)
def test_an_impossible_space_is_refused(make):
    with pytest.raises(ValueError):
        make()


def test_random_places_follow_the_key_and_fill_a_grid():
    def fill():
        grid, bodies = Grid(4, 3, capacity=1), crowd(12)
        for body in bodies:
            grid.place(body, grid.random_empty())
        with pytest.raises(ValueError, match="none of the grid's 12 cells"):
            grid.random_empty()
        return [body.position for body in bodies], Plane(1, 1).random_position(), Network(99).random_node()

    assert _native.call_with_key(1, fill) == _native.call_with_key(1, fill) != _native.call_with_key(2, fill)
    with pytest.raises(MusterError, match="random_cell"):
        Grid(2, 2).random_cell()


def test_a_layer_and_its_array_are_both_indexed_x_y():
    grass = Grid(3, 2).add_layer("grass", fill=1)
    array = np.asarray(grass)
    grass[2, 0] = 5
    array[0, 1] += 2
    assert (array.shape, array[2, 0], grass[0, 1], grass.sum(), np.sum(grass)) == ((3, 2), 5, 3, 12, 12)
    assert grass.grid.layers == {"grass": grass}
    with pytest.raises(ValueError, match="already"):
        grass.grid.add_layer("grass")
    with pytest.raises(ValueError, match="off the grid"):
        grass[0, 2]
    del grass
    gc.collect()
    assert array.sum() == 12


@pytest.mark.parametrize("torus", [False, True])
@pytest.mark.parametrize("count", [50, 1500])
def test_neighbours_on_a_plane(torus, count):
    plane, bodies, draw = Plane(30, 20, torus), crowd(count), random.Random(2)
    for body in bodies:
        plane.place(body, (draw.uniform(0, 30), draw.uniform(0, 20)))
    for body in bodies[:10]:
        x, y = body.position
        ways = {b: (gap(x, b.position[0], 30, torus), gap(y, b.position[1], 20, torus)) for b in bodies}
        near = {other for other in bodies if math.hypot(*ways[other]) <= 6}
        assert set(plane.near((x, y), 6)) == near
        assert sorted(plane.neighbours(body, 6), key=hash) == sorted(near - {body}, key=hash)
        assert [other for other, _ in plane.offsets(body, 6)] == plane.neighbours(body, 6)
        for other, way in plane.offsets(body, 6):
            assert way == pytest.approx(ways[other]) == plane.offset(body, other)


def test_a_torus_wraps_points():
    plane, (body,) = Plane(10, 10, torus=True), crowd(1)
    plane.place(body, (-1, 21))
    assert (body.position, plane.distance(body, (32, -5))) == ((9, 1), 5)
    with pytest.raises(ValueError, match="finite"):
        plane.move(body, (math.inf, 0))


def test_a_network_follows_its_edges():
    network, (a, b, c) = Network(4, [(1, 0), (1, 2)], capacity=1, positions={n: (n, 0) for n in range(4)}), crowd(3)
    for body, node in ((a, 0), (b, 1), (c, 3)):
        network.place(body, node)
    assert (network.neighbours(b), network.links(1), network.edges) == ([a], [0, 2], [(0, 1), (1, 2)])
    network.link(3, 1)
    network.unlink(0, 1)
    assert (network.neighbours(b), network.is_linked(1, 3), network.at(3)) == ([c], True, [c])
    assert _native.call_with_key(1, network.random_empty) == 2
    with pytest.raises(ValueError, match="no node 4"):
        network.links(4)


def test_a_cell_that_removes_its_body_while_it_is_read():
    grid, (body,) = Grid(2, 2), crowd(1)
    grid.place(body, (0, 0))

    class Index:
        def __index__(self):
            _native.remove_body(body)
            return 1

    with pytest.raises(ValueError, match="removed"):
        grid.move(body, (Index(), 1))
    assert grid.is_empty((1, 1))
