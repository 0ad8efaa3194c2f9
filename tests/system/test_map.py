"""`muster map`, against published maps and small ones that can be solved by eye."""

import csv
import heapq
import itertools
import math
import random

import pytest

GRID = "type octile\nheight 3\nwidth 5\nmap\n...@.\n.@.@.\n...@.\n"


def test_obj_files_have_their_published_counts(muster, shared_data):
    with (shared_data / "obj" / "expected.tsv").open() as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    assert rows
    for row in rows:
        path = shared_data / "obj" / row.pop("file")
        assert muster.json("map", path) == {key: int(count) for key, count in row.items()}, path


def test_every_moving_ai_length_is_met_to_its_last_digit(muster, shared_data):
    files = sorted((shared_data / "movingai").glob("*.scen"))
    assert files
    for queries in files:
        published = [line.split()[8] for line in queries.read_text().splitlines()[1:] if line.strip()]
        lengths = muster("map", queries.with_suffix(""), "--queries", queries).stdout.splitlines()
        for length, expected in zip(lengths, published, strict=True):
            assert f"{float(length):.6g}" == expected, queries


def dijkstra(terrain, start):
    """The length to each cell that `start` reaches. A step, and both cells beside a diagonal one, keep its terrain."""
    lengths, queue = {}, [(0.0, start)]
    while queue:
        length, (x, y) = heapq.heappop(queue)
        if (x, y) not in lengths:
            lengths[x, y] = length
            for u, v in itertools.product((x - 1, x, x + 1), (y - 1, y, y + 1)):
                if terrain.get((u, v)) == terrain.get((u, y)) == terrain.get((x, v)) == terrain[start]:
                    heapq.heappush(queue, (length + math.dist((x, y), (u, v)), (u, v)))
    return lengths


@pytest.mark.parametrize(("width", "height"), [(14, 9), (31, 20), (9, 13)])
def test_lengths_over_land_and_water_are_those_of_dijkstra_on_the_scaled_map(muster, width, height):
    draw = random.Random(1)
    rows = ["".join(draw.choice("WWWWWWW.T" if x < 7 else "....GSSW@") for x in range(14)) for _ in range(9)]
    kinds = {".": "land", "G": "land", "S": "land", "W": "water"}
    cells = {(x, y): rows[y * 9 // height][x * 14 // width] for x in range(width) for y in range(height)}
    terrain = {cell: kinds[mark] for cell, mark in cells.items() if mark in kinds}
    starts = draw.sample(sorted(terrain), 12)
    assert {terrain[start] for start in starts} == {"land", "water"}
    expected = {(*start, *goal): length for start in starts for goal, length in dijkstra(terrain, start).items()}
    lines = [f"0 lake.map {width} {height} {x} {y} {u} {v} 0" for x, y, u, v in expected]
    lake = muster.write("lake.map", "\n".join(["type octile", "height 9", "width 14", "map", *rows]))
    done = muster("map", lake, "--queries", muster.write("lake.scen", "\n".join(lines)))
    assert [float(length) for length in done.stdout.split()] == pytest.approx(list(expected.values()))
    assert ("scaling the map from 14 by 9" in done.stderr) == (width != 14)


@pytest.mark.parametrize("ends", [("0,0", "1,0"), ("1,0", "0,0")])
def test_no_path_leads_into_water_or_out_of_it(muster, ends):
    shore = muster.write("shore.map", "type octile\nheight 1\nwidth 3\nmap\n.WW\n")
    assert (
        "one is on land and the other in water"
        in muster("map", shore, "--from", ends[0], "--to", ends[1], status=1).stderr
    )


def test_a_lattice_is_described_and_crossed(muster):
    points = [f"v {x} 0 {z}" for z in range(0, 50, 10) for x in range(0, 50, 10)]
    edges = [f"l {n} {n + 1}" for n in range(1, 25) if n % 5] + [f"l {n} {n + 5}" for n in range(1, 21)]
    yard = muster.write("yard.obj", "\n".join(points + edges))
    assert muster("map", yard).stdout == "waypoints: 25\nedges: 40\ncomponents: 1\n"
    found = muster.json("map", yard, "--from", "-1,0,1", "--to", "40,0,40")
    assert (found["length"], found["path"][0], found["path"][-1]) == (80, [0, 0, 0], [40, 0, 40])
    assert [math.dist(*step) for step in itertools.pairwise(found["path"])] == [10] * 8


def test_a_path_on_a_grid_cuts_no_corner(muster):
    heading, *cells = muster("map", muster.write("grid.map", GRID), "--from", "0,0", "--to", "2,1").stdout.splitlines()
    assert float(heading.removeprefix("length")) == 3
    assert cells == ["0,0,0", "1,0,0", "2,0,0", "2,1,0"]


@pytest.mark.parametrize(
    ("flags", "status", "cause"),
    [
        ("--from 0,0 --to 4,0", 1, "no path"),
        ("--from 0,0 --to 1,1", 2, "blocked"),
        ("--from 0,0 --to 9,9", 2, "outside"),
        ("--from 0 --to 1,0", 2, "expected X,Y"),
        ("--from 0,0", 2, "both --from and --to"),
        ("--queries short.scen", 2, "short.scen:2:"),
    ],
)
def test_a_path_that_cannot_be_given_is_explained(muster, flags, status, cause):
    muster.write("short.scen", "version 1\n0 grid.map 5 3 0 0\n")
    done = muster("map", muster.write("grid.map", GRID), *flags.split(), status=status)
    assert done.stdout == ""
    assert cause in done.stderr
