"""muster.Simulation and muster.Trace on models: in a file, as a class, and in a notebook's cells."""

import gc
import itertools
import json
import signal
import sys
import traceback
import types
import weakref
from xml.etree import ElementTree

import muster
import pandas
import pytest
from harness import ROOT
from muster import MusterError, Simulation, Trace
from tables import read_csv, rows, sniffed_rows

MODELS = ROOT / "examples/models"

CONCEPTS = """
from dataclasses import dataclass
import muster

@dataclass
class Settings:
    miners: int = 3
    seam: int = 2

@muster.concept("inform")
class Seam:
    depth: int

@muster.concept("request")
class Dig:
    amount: int

@muster.concept("request")
class Gift:
    amount: int

miner = muster.Agent()
"""

HANDLER = """
@miner.on("inform", Seam)
def dig(turn, seam):
    turn.memory["turns"] = turn.memory.get("turns", 0) + 1
    turn.send("request", muster.ENVIRONMENT, Dig(seam.content.depth))
"""

WORLD = """
class Mine(muster.World):
    settings: Settings

    def setup(self):
        self.grid = muster.Grid(4, 3)
        self.gifts = 0
        for body in self.spawn(miner, self.settings.miners, gold=0):
            self.grid.place(body, (2, 1))

    def sense(self, body):
        return Seam(self.settings.seam)

    @muster.on("request", Dig)
    def pay(self, body, message):
        body.gold += message.content.amount

    @muster.on("request", Gift, anyone=True)
    def take(self, body, message):
        self.gifts += message.content.amount
        self.reply(message, "inform", Seam(self.gifts))

    def step(self):
        self.luck = self.random.unit()

    def metrics(self):
        return {"gold": sum(body.gold for body in self.bodies) + self.gifts}
"""

MINE = CONCEPTS + HANDLER + WORLD


@pytest.fixture
def cells(monkeypatch):
    """Runs sources as a notebook does: in one module that has no file, each under a name of its own."""
    module, numbers = types.ModuleType("__main__"), itertools.count(1)
    monkeypatch.setitem(sys.modules, "__main__", module)

    def run(*sources):
        for source in sources:
            exec(compile(source, f"cell-{next(numbers)}", "exec"), vars(module))
        return module

    return run


@pytest.fixture(params=["file", "class", "cells"])
def mine(request, cli, cells, monkeypatch):
    """The model in each form that a Simulation takes."""
    path = cli.write("mine.py", MINE)
    if request.param == "class":
        module = types.ModuleType("mine")
        module.__file__ = str(path)
        monkeypatch.setitem(sys.modules, "mine", module)
        exec(compile(MINE, path, "exec"), vars(module))
        return module.Mine
    return path if request.param == "file" else cells(CONCEPTS, HANDLER, WORLD).Mine


def digest_of(cli, *words):
    return cli.json("run", *words, "--fast")["digest"]


@pytest.mark.unsanitized
def test_every_form_of_a_model_gives_the_run_of_the_command(cli, mine):
    sim = Simulation(mine, seed=3, changes={"settings.miners": 4}).run(5)
    assert sim.digest == digest_of(cli, "mine.py", "--seed", 3, "--set", "settings.miners=4", "--ticks", 5)
    assert list(sim.series().gold) == [4 * 2 * tick for tick in range(6)]
    assert [body.gold for body in sim.world.bodies] == [10] * 4
    alike = {"tick": 5, "role": "miner", "down": False, "x": 2, "y": 1, "z": 0, "gold": 10, "memory.turns": 5}
    assert rows(sim.agents()) == [{"name": f"miner-{number}", **alike} for number in range(1, 5)]
    assert sim.messages().groupby("subject").size().to_dict() == {"dig": 20, "seam": 20}


def test_commands_reach_the_model_its_forks_and_its_trace(mine):
    sim = Simulation(mine).run(1)
    sim.set("settings.seam", 10)
    (reply,) = sim.send("request", "environment", "gift", {"amount": 100})
    assert reply["content"] == {"depth": 100}
    twin, richer, other = sim.fork(), sim.fork({"settings.seam": 20}), sim.fork(seed=9)
    for each in (sim, twin, richer, other):
        each.step(2)
    assert [each.metrics["gold"] for each in (sim, twin, richer, other)] == [166, 166, 226, 166]
    assert (sim.digest, sim.world.luck) == (twin.digest, twin.world.luck) and sim.world.luck != other.world.luck
    sim.kill("miner-1")
    sim.remove("miner-2")
    assert sim.run(4).agents().set_index("name").gold.to_dict() == {"miner-1": 22, "miner-3": 32}
    for each in (sim, richer):
        pandas.testing.assert_frame_equal(each.agents(), each.trace().agents(each.tick))


@pytest.mark.unsanitized
def test_a_snapshot_of_the_command_goes_on_in_every_form(cli, mine):
    cli.start_run("mine.py")
    cli("step", 3)
    cli("snapshot", "theirs.snapshot")
    cli("stop")
    expected = Simulation(mine).run(6)
    for source in (None, mine):
        resumed = Simulation.resume(cli.folder / "theirs.snapshot", source).run(6)
        assert (resumed.digest, rows(resumed.agents())) == (expected.digest, rows(expected.agents()))
        assert resumed.trace().ticks == range(3, 7)


@pytest.mark.unsanitized
def test_the_command_takes_the_snapshot_and_the_trace_of_a_file(cli):
    sim = Simulation(cli.write("mine.py", MINE)).run(3)
    sim.snapshot(cli.folder / "ours.snapshot")
    assert digest_of(cli, "--from", "ours.snapshot", "--ticks", 6) == sim.run(6).digest
    assert cli.json("replay", sim.trace(cli.folder / "ours.trace").path)["digest"] == sim.digest


def test_the_snapshot_of_a_class_asks_for_it(cli, cells):
    sim = Simulation(cells(MINE).Mine).run(3)
    sim.snapshot(cli.folder / "ours.snapshot")
    with pytest.raises(MusterError, match='unknown world "mine".*`source`'):
        Simulation.resume(cli.folder / "ours.snapshot")
    expected = sim.run(6).digest
    assert Simulation.resume(cli.folder / "ours.snapshot", cells(MINE).Mine).run(6).digest == expected


def test_a_snapshot_goes_on_under_the_model_that_it_is_given(cli, cells):
    path, snapshot = cli.write("mine.py", MINE), cli.folder / "run.snapshot"
    Simulation(path).run(1).snapshot(snapshot)
    resumed, doubled = Simulation.resume(snapshot).run(2), MINE.replace("gold += ", "gold += 2 * ")
    cli.write("mine.py", doubled)
    assert list(resumed.trace().metrics().gold) == [6, 12]
    path.rename(cli.folder / "doubled.py")
    for source in (cells(doubled).Mine, cli.folder / "doubled.py"):
        sim = Simulation.resume(snapshot, source).run(2)
        assert sim.metrics == {"gold": 18}
    sim.snapshot(cli.folder / "later.snapshot")
    assert digest_of(cli, "--from", "later.snapshot", "--ticks", 4) == sim.run(4).digest
    with pytest.raises(MusterError, match="a model's file or a class"):
        Simulation.resume(snapshot, "testbed")


def test_players_take_over_a_models_agents(mine):
    greedy = muster.Agent()

    @greedy.on("inform", "seam")
    def dig(turn, seam):
        turn.send("request", muster.ENVIRONMENT, turn.concepts.Dig(amount=7 * seam.content.depth))

    sim = Simulation(mine, players={"miner-1": greedy, "miner-2": None}).run(2)
    assert list(sim.agents().gold) == list(sim.trace().agents(2).gold) == [28, 0, 4]


def test_a_setting_without_its_prefix_gets_a_hint(mine):
    for act in (lambda: Simulation(mine, changes={"seam": 1}), lambda: Simulation(mine).set("seam", 1)):
        with pytest.raises(MusterError, match='did you mean "settings.seam"'):
            act()
    with pytest.raises(MusterError, match="radio: unknown key"):
        Simulation(mine, changes={"radio.seam": 1})


@pytest.mark.parametrize(
    "meddle",
    [
        lambda world: setattr(world, "gifts", 5),
        lambda world: setattr(world, "unsavable", lambda: 1),
        lambda world: setattr(world.settings, "seam", 5),
        lambda world: setattr(world.bodies[0], "gold", 5),
        lambda world: world.grid.move(world.bodies[0], (0, 0)),
    ],
)
def test_a_change_to_the_world_from_outside_is_undone(cli, meddle):
    sim = Simulation(cli.write("mine.py", MINE))
    world = sim.world
    sim.snapshot(cli.folder / "start.snapshot")
    resumed = Simulation.resume(cli.folder / "start.snapshot")
    for act in (sim.step, sim.fork, sim.agents, sim.trace, lambda: sim.snapshot(cli.folder / "run.snapshot")):
        meddle(world)
        with pytest.raises(MusterError, match="only for reading"):
            act()
        sim.step()
    meddle(resumed.world)
    with pytest.raises(MusterError, match="only for reading"):
        resumed.step()
    assert sim.digest == resumed.run(5).digest == Simulation(cli.folder / "mine.py").run(5).digest


def test_a_world_in_c_has_no_object():
    with pytest.raises(MusterError, match="not written in Python"):
        Simulation("testbed").world  # noqa: B018


def test_a_cell_that_runs_again_replaces_its_functions(cells):
    steps = '@miner.act\ndef first(turn): turn.memory["log"] = "a"\n'
    later = '@miner.act\ndef second(turn): turn.memory["log"] += "b"\n'
    book = cells(CONCEPTS, HANDLER, WORLD, steps, later)
    cells(HANDLER, HANDLER.replace("Dig(", "Dig(3 * "), steps.replace('"a"', '"c"'), later)
    frame = Simulation(book.Mine).run(1).agents()
    assert (list(frame.gold), list(frame["memory.log"])) == ([6] * 3, ["cb"] * 3)
    with pytest.raises(ValueError, match="two handlers"):
        cells(HANDLER.replace("def dig", "def other"))


def test_a_concept_that_is_defined_again_needs_its_handlers_again(cells):
    again = '@muster.concept("inform")\nclass Seam:\n    depth: float\n'
    book = cells(MINE, again)
    with pytest.raises(MusterError, match="cell-1:.* Seam has been defined again"):
        Simulation(book.Mine)
    cells(HANDLER.replace("seam.content.depth", "int(seam.content.depth)"))
    assert Simulation(book.Mine).run(1).metrics == {"gold": 6}


@pytest.mark.parametrize("edit", [MINE, HANDLER, "BONUS = 1", "TABLE.append(1)"])
def test_an_older_simulation_is_only_read_after_an_edit(cli, cells, edit):
    book = cells("BONUS, TABLE = 0, []", MINE.replace("Seam(self.settings.seam)", "Seam(2 + BONUS + len(TABLE))"))
    sim = Simulation(book.Mine).run(2)
    cells(edit)
    for act in (sim.step, sim.fork, sim.messages, lambda: sim.set("settings.seam", 1)):
        with pytest.raises(MusterError, match="defined again since this simulation began"):
            act()
    assert (sim.tick, list(sim.agents().gold), list(sim.series().gold)) == (2, [4] * 3, [0, 6, 12])
    sim.snapshot(cli.folder / "run.snapshot")
    assert Simulation.resume(cli.folder / "run.snapshot", book.Mine).run(3).metrics["gold"] >= 18


def test_a_notebooks_other_variables_are_not_kept(cells):
    book = cells(MINE, "sim = muster.Simulation(Mine)")
    earlier = weakref.ref(book.sim)
    cells("sim = muster.Simulation(Mine)")
    gc.collect()
    assert earlier() is None


def test_a_sweep_leaves_no_runtime_behind(mine):
    def count_after_a_run():
        Simulation(mine).run(1).close()
        gc.collect()
        return sum(type(each) is muster._native.Form for each in gc.get_objects())

    first = count_after_a_run()
    assert count_after_a_run() <= first


def test_a_global_that_only_a_listed_function_names_keeps_its_identity(cells):
    rules = "ORE = []\ndef mark(world): world.ore = ORE\nRULES = [mark]\n"
    book = cells(rules, MINE.replace("self.gifts = 0", "self.gifts = 0; RULES[0](self)"))
    assert Simulation(book.Mine).fork().world.ore is book.ORE


@pytest.mark.parametrize(
    "line, function",
    [("body.gold += message.content.amount", "pay"), ('turn.memory["turns"] =', "dig"), ("self.luck =", "step")],
)
def test_an_exception_comes_with_the_users_frames_and_leaves_the_run_readable(cli, line, function):
    tick = "turn.tick" if function == "dig" else "self.tick"
    source = MINE.replace(line, f"1 / ({tick} - 2); {line}")
    with Simulation(cli.write("mine.py", source), record=cli.folder / "run.trace") as sim:
        world = sim.world
        with pytest.raises(ZeroDivisionError) as raised:
            sim.step(5)
        last = traceback.extract_tb(raised.value.__traceback__)[-1]
        assert (last.name, line in last.line) == (function, True)
        assert (world.tick, len(sim.agents()), list(sim.series().gold)) == (2, 3, [0, 6, 12])
        assert len(sim.messages(range(2))) == 12
        with pytest.raises(MusterError, match="has failed.*ZeroDivisionError"):
            sim.step()
    assert list(Trace(cli.folder / "run.trace").metrics(range(3)).gold) == [0, 6, 12]


def test_the_messages_of_a_failed_run_reach_to_the_one_that_failed_it(cli):
    sim = Simulation(cli.write("mine.py", MINE.replace("self.gifts += ", "self.gifts += 1 // "))).run(1)
    with pytest.raises(ZeroDivisionError):
        sim.send("request", "environment", "gift", {"amount": 0})
    assert list(sim.messages().subject) == ["seam"] * 3 + ["dig"] * 3 + ["gift"]


def test_ctrl_c_ends_the_tick_and_a_second_ends_an_endless_loop(cli):
    def mine_with(line):
        source = MINE.replace("self.luck =", f"if self.tick == 2: {line}\n        self.luck =")
        return Simulation(cli.write("mine.py", f"import signal\npress = signal.raise_signal\n{source}"))

    sim = mine_with(f"press({signal.SIGINT:d})")
    with pytest.raises(KeyboardInterrupt):
        sim.run()
    assert sim.tick == 3
    assert sim.run(6).digest == mine_with("pass").run(6).digest
    sim = mine_with(f"[press({signal.SIGINT:d}) for _ in iter(int, 1)]")
    with pytest.raises(KeyboardInterrupt):
        sim.run()
    with pytest.raises(MusterError, match="has failed"):
        sim.step()


def test_a_simulation_shows_as_a_picture_until_it_is_closed():
    with Simulation(MODELS / "schelling.py", changes={"settings.residents": 60}) as sim:
        legend = ElementTree.fromstring(sim._repr_svg_()).iter("{http://www.w3.org/2000/svg}text")
        assert ["".join(each.itertext()) for each in legend] == ["blue resident30", "red resident30"]
    assert sim._repr_svg_() is None


def test_a_body_has_its_true_place_in_every_space(cli):
    setup = """
        self.grid, self.plane, self.network = muster.Grid(4, 3), muster.Plane(9, 9), muster.Network(3)
        one, two, three, _ = self.spawn(miner, 4, gold=0)
        self.grid.place(one, (3, 2))
        self.plane.place(two, (0.5, 7.25))
        self.network.place(three, 2)
        self.gifts = 0
"""
    sim = Simulation(cli.write("mine.py", f"{MINE}\nclass Spaces(Mine):\n    def setup(self):{setup}")).run(1)
    expected = [{"x": 3, "y": 2}, {"x": 0.5, "y": 7.25}, {"position": 2}, {}]
    for frame in (sim.agents(), sim.trace().agents(1)):
        assert rows(frame[["x", "y", "position"]]) == expected


def test_the_tables_of_a_recorded_model_are_those_of_its_world(cli):
    model = MODELS / "wolf_sheep.py"
    cli.env["MUSTER_PYTHON"] = sys.executable  # which has NumPy
    cli("run", model, "--fast", "--ticks", 8, "--record", "run.trace", "--series", "series.csv")
    cli("export", "run.trace", "--agents", "agents.csv", "--messages", "messages.csv", "--metrics", "metrics.csv")
    trace, sim, expected = Trace(cli.folder / "run.trace"), Simulation(model), []
    for tick in range(9):
        expected += ((tick, body.name, *body.position, body.energy) for body in sim.run(tick).world.bodies)
    for frame in (trace.agents(), read_csv(cli.folder / "agents.csv")):
        assert sorted(frame[["tick", "name", "x", "y", "energy"]].itertuples(False, None)) == sorted(expected)
    series = rows(read_csv(cli.folder / "series.csv"))
    assert rows(trace.metrics()) == rows(read_csv(cli.folder / "metrics.csv")) == rows(sim.series()) == series
    assert rows(trace.messages()) == rows(sim.messages()) == sniffed_rows(cli, "run.trace")
    written = read_csv(cli.folder / "messages.csv")
    parsed = written.apply(lambda cells: cells.map(lambda cell: json.loads(cell) if str(cell)[0] == "[" else cell))
    assert rows(parsed) == rows(trace.messages()) != []


GENERATORS = """
import random
import muster, numpy

holder = muster.Agent()

class Dice(muster.World):
    def setup(self):
        self.plain, self.own, self.old = random.Random(), muster.Random(7), numpy.random.RandomState()
        self.old.normal()  # which keeps a second number for the next call
        self.spawn(holder, rngs=[numpy.random.default_rng()])
        self.draws = {}

    def step(self):
        new = self.bodies[0].rngs[0].random()
        self.draws = {"plain": self.plain.random(), "own": self.own.unit(), "old": self.old.normal(), "new": new}

    def metrics(self):
        return self.draws
"""


def test_another_seed_reaches_the_generators_in_the_state(tmp_path):
    (tmp_path / "dice.py").write_text(GENERATORS)
    sim = Simulation(tmp_path / "dice.py", seed=3).run(2)
    sim.snapshot(tmp_path / "dice.snapshot")
    same, five, six = (sim.fork(seed=seed).run(3) for seed in (3, 5, 6))
    assert (same.metrics, same.digest) == (sim.run(3).metrics, sim.digest)
    assert len({draw for each in (sim, five, six) for draw in each.metrics.values()}) == 12
    assert Simulation.resume(tmp_path / "dice.snapshot", seed=5).run(3).digest == five.digest
    assert five.fork().run(5).digest == five.run(5).digest
    pandas.testing.assert_frame_equal(five.trace().metrics(), five.series())
