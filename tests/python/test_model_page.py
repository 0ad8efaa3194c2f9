"""A model in the viewer's page, in a browser."""

import json
import re

import pytest
from browser import drive_page, expect_passes, serve, start_script
from harness import ROOT
from muster import Simulation

pytestmark = pytest.mark.unsanitized

SCRIPTS = ROOT / "tests/viewer"
SCHELLING = ROOT / "examples/models/schelling.py"
SIDE, TICKS = 12, 12
CHANGES = {"settings.side": SIDE, "settings.residents": 100}
WORDY = """import muster
MARKUP = '<img src="logo.svg" class="injected"><b class="injected">x</b>'
ant = muster.Agent()
class Wordy(muster.World):
    def setup(self):
        self.grid = muster.Grid(2, 1)
        self.grid.place(*self.spawn(ant), (0, 0))
    def metrics(self):
        return {MARKUP: self.tick}
    def draw(self, picture):
        picture.body(self.bodies, label=MARKUP)
        picture.layer([[0], [1]], name=MARKUP)
        picture.layer([[1], [0]], name=MARKUP * 2)
"""


def expected(mode):
    with Simulation(SCHELLING, seed=1, changes=CHANGES) as sim:
        sim.step(TICKS)
        teams = {"{},{}".format(*body["place"]): body["team"] for body in sim.scene()}
        series = {name: sim.series()[name].tolist() for name in ("happy", "moves")}
    return json.dumps({"mode": mode, "side": SIDE, "teams": teams, "series": series})


def test_the_page_shows_schellings_grid_and_chart_live_and_in_a_trace(cli):
    flags = [word for path, value in CHANGES.items() for word in ("--set", f"{path}={value}")]
    run = cli.start_run(SCHELLING, *flags, "--seed", 1, "--fast", "--record", "run.trace", "--view", "--port", 0)
    run.wait_for("token=")
    cli("step", TICKS)
    cli.kill_9("environment")
    url = re.search(r"http://\S+", run.stderr)[0]
    expect_passes(start_script(cli, SCRIPTS / "model.test.js", url, EXPECTED=expected("live")))
    cli("stop")
    run.finish()
    expect_passes(start_script(cli, SCRIPTS / "model.test.js", serve(cli, "run.trace"), EXPECTED=expected("trace")))


def test_a_users_text_stays_text_in_the_page(cli):
    cli("run", cli.write("wordy.py", WORDY), "--fast", "--ticks", 2, "--record", "run.trace")
    drive_page(cli, SCRIPTS / "words.test.js", "run.trace")


CROWD = """
import muster

dot = muster.Agent()


class Crowd(muster.World):
    def setup(self):
        self.plane = muster.Plane(100, 100)
        for i, body in enumerate(self.spawn(dot, 200)):
            self.plane.place(body, (i / 3, i / 7))
            body.mixed = [i, i / 3, None, "é", [i, "a"], list(range(i))][i % 6]
            body.keyed = {f"key {i % 20}": i}
            body.odd = {"__proto__": {"a": i}, "id": i % 2 == 0}
            if i % 4 == 0:
                body.rare = float("inf") if i % 8 else 0.1

    def step(self):
        for body in self.bodies:
            self.plane.move(body, (body.position[0] + 0.1, body.position[1] + 0.2))
        if self.tick == 1:
            self.remove(next(iter(self.bodies)))
"""


def test_a_live_crowd_is_sent_in_columns(cli):
    cli.write("crowd.py", CROWD)
    run = cli.start_run("crowd.py")
    drive_page(cli, SCRIPTS / "columns.test.js")
    run.finish()
