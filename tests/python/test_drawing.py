"""A model's picture: the usual one, what draw() chooses, and the SVG for a notebook."""

import base64
import re
import struct
import sys
import textwrap
import zlib
from xml.etree import ElementTree

import pytest
from harness import ROOT
from muster import MusterError, Simulation, picture

MODEL = """import random
import muster
import numpy
ant = muster.Agent()
bee = muster.Agent()
class Meadow(muster.World):
    def setup(self):
        self.grid = muster.Grid(3, 2)
        self.moss = self.grid.add_layer("moss")
        self.damp = self.grid.add_layer("damp")
        self.moss[1, 0], self.moss[2, 1] = 2, 10
        self.ant, self.bee = self.spawn(ant, load=3) + self.spawn(bee)
        self.grid.place(self.ant, (0, 0))
        self.grid.place(self.bee, (2, 1))
        self.luck = 0
    def step(self):
        self.luck += self.random.unit() + random.random() + numpy.random.random()
    def draw(self, picture):
"""
DRAW_LINE = MODEL.count("\n")
MARKUP = '<script>alert("&")</script>'
SVG = "{http://www.w3.org/2000/svg}"


@pytest.fixture(autouse=True)
def python_with_numpy(cli):
    cli.env["MUSTER_PYTHON"] = sys.executable


def meadow(cli, draw=None):
    source = MODEL + textwrap.indent(textwrap.dedent(draw).strip(), " " * 8) if draw else MODEL.rpartition("    def")[0]
    return cli.write("meadow.py", source + "\n")


def with_setup(cli, setup):
    head = "import muster\nant = muster.Agent()\nclass Own(muster.World):\n    def setup(self):\n"
    return cli.write("own.py", head + textwrap.indent(textwrap.dedent(setup), " " * 8))


def scene_of(path):
    with Simulation(path) as sim:
        return {each["name"]: each for each in sim.scene()}


def svg_of(source):
    with Simulation(source) as sim:
        return ElementTree.fromstring(picture.svg(sim.scenery(), sim.scene()))


def texts_of(svg):
    return [list(each.itertext()) for each in svg.iter(f"{SVG}text")]


def cells_of(entity):
    cells = entity["raster"]["cells"]
    return list(bytes.fromhex(cells) if isinstance(cells, str) else cells)


def xy(entity):
    return tuple(entity["position"][:2])


def test_a_grid_is_drawn_with_its_bodies_and_layers(cli):
    scene = scene_of(meadow(cli))
    assert list(scene) == ["layer moss", "layer damp", "ant-1", "bee-1"]
    assert (xy(scene["ant-1"]), xy(scene["bee-1"]), scene["ant-1"]["details"]) == ((0, 0), (2, 1), {"load": 3})
    assert cells_of(scene["layer moss"]) == [0, 51, 0, 0, 0, 255]
    assert (scene["layer moss"].get("overlay"), scene["layer damp"]["overlay"]) == (None, "damp")


def test_a_body_points_along_a_pair_that_is_named_for_it(cli):
    setup = """
        self.plane = muster.Plane(10, 10)
        for given in ({"velocity": (3, 4)}, {"heading": [0, -1.0], "velocity": (1, 1)}, {"heading": 90}, {}):
            self.plane.place(*self.spawn(ant, **given), (2.5, 7))
    """
    bodies = scene_of(with_setup(cli, setup)).values()
    assert [xy(each) for each in bodies] == [(2.5, 7)] * 4
    assert [list(each.get("heading", ())) for each in bodies] == [[3, 4, 0], [0, -1, 0], [], []]
    assert [each.get("look", {}).get("shape") for each in bodies] == ["cone", "cone", None, None]


def test_a_network_is_drawn_with_its_edges(cli):
    setup = """
        self.network = muster.Network(3, [(0, 2)], positions=[(0, 0), (5, 0), (5, 4)])
        self.network.place(*self.spawn(ant), 1)
    """
    scene = scene_of(with_setup(cli, setup))
    assert [xy(scene[name]) for name in ("node 0", "node 1", "node 2", "ant-1")] == [(0, 0), (5, 0), (5, 4), (5, 0)]
    assert [tuple(end[:2]) for end in scene["the edges"]["segments"]] == [(0, 0), (5, 4)]


def test_no_body_covers_another_in_one_cell_in_two_spaces_or_in_none(cli):
    setup = """
        self.grids = [muster.Grid(4, 4), muster.Grid(8, 8)]
        for grid in self.grids * 3:
            grid.place(*self.spawn(ant), (1, 1))
        self.spawn(ant, 5)
    """
    places = [xy(each) for each in scene_of(with_setup(cli, setup)).values() if each["kind"] == "ant"]
    assert len(set(places)) == 11
    assert all(abs(x - 1) < 0.5 and abs(y - 1) < 0.5 for x, y in places[0:6:2])
    assert all(x > 3.5 for x, _ in places[1:6:2]) and all(y < -0.5 for _, y in places[6:])


def test_draw_chooses_looks_and_layers(cli):
    draw = """
        picture.body(self.bodies, colour="teal")
        picture.body(self.ant, color="#f80", shape="square", size=0.5, heading=90, label="worker")
        picture.hide([self.bee, self.damp])
        picture.layer(self.moss, colours=["black", 0x00FF00], min=0, max=5, name="green")
        picture.layer(numpy.array([[0, 1], [3, 5]]), name="table")
    """
    scene = scene_of(meadow(cli, draw))
    assert list(scene) == ["layer green", "layer table", "ant-1", "bee-1"]
    ant, bee, green = scene["ant-1"], scene["bee-1"], scene["layer green"]
    assert (ant["look"]["colour"], ant["look"]["shape"], ant["look"]["size"][0]) == (0xFF8800, "box", 0.4)
    assert (list(ant["heading"]), ant["label"]) == ([0, 1, 0], "worker")
    assert (bee["look"]["colour"], bee["hidden"]) == (0x008080, True)
    assert (cells_of(green), green["raster"]["colours"]) == ([0, 102, 0, 0, 0, 255], [0, 0x00FF00])
    assert cells_of(scene["layer table"]) == [0, 153, 51, 255]


def test_draw_paints_rectangles_below_bodies_of_any_length_and_width(cli):
    draw = """
        picture.hide([self.moss, self.damp])
        picture.rectangle((2, 1), (0, 0.5), colour="red")
        picture.body(self.bodies, size=(2, 0.5), heading=90)
        picture.body(self.bee, size=0.5, shape="square")
    """
    scene = scene_of(meadow(cli, draw))
    assert list(scene) == ["rectangle 1", "ant-1", "bee-1"]
    assert [tuple(each["look"]["size"][:2]) for each in scene.values()] == [(2, 0.5), (2, 0.5), (0.4, 0.4)]
    ground = scene["rectangle 1"]
    assert (xy(ground), ground["look"]["colour"], ground["fixture"]) == ((1, 0.75), 0xFF0000, True)


@pytest.mark.parametrize(
    ("draw", "cause"),
    [
        ("picture.body(self.ant, colour='gren')", "unknown colour 'gren' (did you mean \"green\"?)"),
        ("picture.body(self.ant, colour=(1, 0, 0))", "a colour is a CSS name"),
        ("picture.body(self.ant, colour=1 << 24)", "from 0 to 0xffffff"),
        ("picture.body(self.ant, shape='sqare')", 'did you mean "square"'),
        ("picture.body(self.ant, size=-1)", "size must be from 0"),
        ("picture.body(self.ant, heading=(1, float('nan')))", "heading must be finite"),
        ("picture.body(self.ant, heading='north')", "heading must be two numbers"),
        ("picture.body(self.ant, label='a\\nb')", "printable"),
        ("picture.body('ant-1')", "takes a body"),
        ("picture.body(self.ant, size=(1, 2, 3))", "size must be two numbers"),
        ("picture.rectangle((0, 0), 1)", "a corner must be two numbers"),
        ("picture.rectangle((0, 0), (1, 1), space=muster.Grid(1, 1))", "an attribute of the world"),
        ("picture.layer([1, 2])", "two dimensions"),
        ("picture.layer(self.moss, min=1, max=1)", "must be less than"),
        ("picture.layer([[1]], space=muster.Grid(1, 1))", "an attribute of the world"),
    ],
)
def test_a_wrong_choice_is_one_line_at_the_users_call(cli, draw, cause):
    with pytest.raises(MusterError, match=rf"^\S*meadow.py:{DRAW_LINE + 1}: .*{re.escape(cause)}.*\Z"):
        scene_of(meadow(cli, draw))


def plain_digest(cli, ticks):
    with Simulation(meadow(cli), seed=1) as sim:
        sim.step(ticks)
        return sim.digest


@pytest.mark.unsanitized
def test_drawing_leaves_the_digest_as_it_is(cli):
    expected = plain_digest(cli, 5)
    path = meadow(cli, "picture.body(self.bodies, colour='red')")
    with Simulation(path, seed=1) as sim:
        for _ in range(5):
            sim.scene()
            sim.step()
        assert sim.digest == expected
    assert cli.json("run", path, "--seed", 1, "--fast", "--ticks", 5, "--record", "run.trace")["digest"] == expected


@pytest.mark.parametrize(
    ("draw", "error"),
    [
        ("1 / 0", ZeroDivisionError),
        ("picture.body(self.ant, shape='star')", MusterError),
        ("self.random.unit()", MusterError),
        ("self.spawn(ant)", MusterError),
    ],
)
def test_a_simulation_outlives_an_exception_in_draw(cli, draw, error):
    expected = plain_digest(cli, 5)
    with Simulation(meadow(cli, draw), seed=1) as sim:
        for _ in range(5):
            with pytest.raises(error):
                sim.scene()
            sim.step()
        assert sim.digest == expected


def test_the_command_reports_a_wrong_choice_and_the_run_can_go_on(cli):
    expected = plain_digest(cli, 5)
    path = meadow(cli, "picture.body(self.ant, colour='red' if self.tick < 3 else 'gren')")
    lines = cli("run", path, "--seed", 1, "--fast", "--ticks", 5, "--record", "run.trace", status=1).stderr.splitlines()
    assert len(lines) == 2 and f"meadow.py:{DRAW_LINE + 1}: unknown colour 'gren'" in lines[1], lines
    assert cli.json("run", "--from", lines[0].split()[-1], "--fast", "--ticks", 5)["digest"] == expected


@pytest.mark.parametrize("draw", ["self.luck += 1", "self.moss[0, 0] += 1", "self.ant.load += 1; 1 / 0"])
def test_a_draw_that_changes_the_world_ends_the_run(cli, draw):
    with Simulation(meadow(cli, draw)) as sim:
        with pytest.raises((MusterError, ZeroDivisionError)):
            sim.scene()
        with pytest.raises(MusterError, match=rf"meadow.py:{DRAW_LINE}: draw\(\) has changed the world"):
            sim.step()


def test_the_svg_has_a_disc_for_each_resident_and_a_legend():
    svg = svg_of(ROOT / "examples/models/schelling.py")
    discs = {path.get("stroke"): path.get("d").count("h0") for path in reversed(svg.findall(f"{SVG}path"))}
    assert (discs["#56b4f5"], discs["#ff7a3d"]) == (500, 500)
    assert texts_of(svg) == [["blue resident", "500"], ["red resident", "500"]]


def test_the_svg_has_a_layer_with_y_upwards(cli):
    png = base64.b64decode(svg_of(meadow(cli)).find(f"{SVG}image").get("href").partition(",")[2])
    assert struct.unpack(">II", png[16:24]) == (3, 2)
    assert list(zlib.decompressobj().decompress(png.partition(b"IDAT")[2])) == [0, 0, 0, 255, 0, 0, 51, 0]


def test_a_users_text_stays_text_in_the_svg(cli):
    svg = svg_of(meadow(cli, f"picture.body(self.bodies, label={MARKUP!r}); picture.layer(self.moss, name={MARKUP!r})"))
    assert texts_of(svg) == [[MARKUP, "2"], [MARKUP, "0 to 10"]]
    assert {each.tag.removeprefix(SVG) for each in svg.iter()} == {"svg", "rect", "path", "image", "text", "tspan"}
