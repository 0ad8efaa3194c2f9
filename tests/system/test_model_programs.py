"""A model's role, written in C against the model's own classes, plays as the same rule in Python does."""

import json
import os
import shutil
import subprocess
import sys

import pytest
import yaml
from harness import BUILD

pytestmark = pytest.mark.unsanitized

TICKS = 12
TO_THE_END = ("--fast", "--ticks", TICKS)

WORDS = """
from typing import Literal
import muster

@muster.concept("inform")
class Sight:
    '''What is "near": in cells.'''
    cells: list[tuple[int, int]]
    mood: Literal["calm", "restless"]
    null: str | None = None

@muster.concept("request")
class Walk:
    to: tuple[int, int]
    effort: float = muster.field(min=0)

@muster.concept("inform")
class Gossip:
    steps: int
"""

MODEL = """
from dataclasses import dataclass
import muster
from words import Gossip, Sight, Walk

print("loading")

@dataclass
class Settings:
    haste: float = 0.5

@dataclass
class Memory:
    steps: int = 0

rule = muster.Agent(memory=Memory)

@rule.on("inform", Sight)
def look(turn, message):
    sight = message.content
    if sight.mood == "restless" or turn.random.unit() < turn.config.settings.haste:
        turn.memory.steps += 1
        to = sight.cells[turn.random.below(len(sight.cells))]
        turn.send("request", muster.ENVIRONMENT, Walk(to, turn.memory.steps / 3))
        turn.send("inform", "role:clerk", Gossip(turn.memory.steps))

walker = WALKER
del rule
clerk = muster.Agent()

@clerk.on("inform", Gossip)
def note(turn, message):
    turn.report("heard", message.content.steps, "add")

class Park(muster.World):
    settings: Settings
    activation = "ACTIVATION"

    def setup(self):
        self.grid, self.effort = muster.Grid(6, 6), 0.0
        self.spawn(clerk)
        for team in ("red", "blue"):
            for body in self.spawn(walker, 3, team=team):
                self.grid.place(body, self.grid.random_cell())

    def sense(self, body):
        if body.role == "walker":
            return Sight(self.grid.cells_around(body), "restless" if self.grid.neighbours(body) else "calm")

    @muster.on("request", Walk)
    def walk(self, body, message):
        self.grid.move(body, message.content.to)
        self.effort += message.content.effort

    def step(self):
        if self.tick % 3 == 2:
            self.remove(self.bodies[1])
            self.grid.place(self.spawn(walker, team="blue")[0], self.grid.random_cell())

    def metrics(self):
        return {"effort": self.effort}
"""

WALKER = """
#include "concepts/mind.h"
#include "concepts/park.h"
#include <muster/agent.h>

static void look(muster_turn_t *turn, const muster_message_t *message)
{
    const sight_t *sight = as_sight(message);
    const settings_t *settings = turn->config->settings;
    memory_t *memory = turn->memory;
    if (sight->mood == SIGHT_MOOD_RESTLESS || random_unit(&turn->random) < settings->haste) {
        memory->steps++;
        size_t cell = random_below(&turn->random, sight->cells.count);
        walk_t walk = {.to = {sight->cells.items[cell].items, 2}, .effort = (double)memory->steps / 3};
        muster_send(turn, MUSTER_REQUEST, ENVIRONMENT_NAME, NULL, walk_content(&walk));
        muster_send(turn, MUSTER_INFORM, "role:clerk", NULL, gossip_content(&(gossip_t){memory->steps}));
    }
}

static const muster_role_t walker = {
    .settings = SETTINGS_TYPE,
    .memory = MEMORY_TYPE,
    .handlers = (const muster_handler_t[]){{MUSTER_INFORM, SIGHT_TYPE, look}, {0}},
};

MUSTER_ROLE(walker);
"""

PROJECT = """
cmake_minimum_required(VERSION 3.18)
project(park LANGUAGES C)
find_package(Muster REQUIRED)
muster_concepts(concepts park.py)
muster_concepts(mind mind.yaml USES concepts)
muster_agent(walker walker.c USES mind)
"""


def model(walker='muster.Program("./build/walker")', activation="random"):
    return MODEL.replace("WALKER", walker).replace("ACTIVATION", activation)


def cmake(folder, *words):
    env = {**os.environ, "MUSTER_PYTHON": sys.executable, "CMAKE_PREFIX_PATH": str(BUILD)}
    return subprocess.run(["cmake", *words], cwd=folder, env=env, capture_output=True, text=True)


def build(folder, generator):
    folder.mkdir()
    mind = "{version: 1, concepts: {memory: {fields: {steps: int}}}}"
    files = {"park.py": model(), "words.py": WORDS, "walker.c": WALKER, "mind.yaml": mind, "CMakeLists.txt": PROJECT}
    for name, text in files.items():
        (folder / name).write_text(text)
    for words in (("-B", "build", "-G", generator), ("--build", "build")):
        done = cmake(folder, *words)
        assert done.returncode == 0, done.stdout + done.stderr
    return folder


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return build(tmp_path_factory.mktemp("built") / "the park", "Ninja")


@pytest.fixture
def park(muster, built):
    """The project, in a folder that is not the working one."""
    return shutil.copytree(built, muster.folder / "park")


def simulate(muster, source, changes=None, status=0):
    script = (
        "import json, muster\n"
        f"with muster.Simulation({str(source)!r}, changes={changes!r}) as run:\n"
        f"    run.step({TICKS})\n"
        "    print(json.dumps(run.digest))"
    )
    env = {**muster.env, "PYTHONPATH": str(BUILD / "share/muster/python")}
    done = muster.spawn([sys.executable, "-c", script], env=env).finish(status)
    return done.stderr.splitlines()[-1] if status else json.loads(done.stdout.splitlines()[-1])


@pytest.mark.parametrize("activation", ["simultaneous", "random"])
def test_the_rule_has_one_digest_in_both_languages_and_every_mode(muster, park, activation):
    (park / "park.py").write_text(model("rule", activation))
    wanted = muster.json("run", park / "park.py", *TO_THE_END)
    assert wanted["metrics"]["effort"] == pytest.approx(wanted["metrics"]["reports"]["heard"] / 3)
    assert wanted["metrics"]["effort"] > 0

    (park / "park.py").write_text(model(activation=activation))
    assert simulate(muster, park / "park.py") == wanted["digest"]
    for mode, is_a_process in (((), True), (("--in-process",), False)):
        run = muster.start_run(park / "park.py", *mode)
        muster("step", 5)
        pids = {row["name"]: row["pid"] for row in muster.json("ps")}
        assert (os.readlink(f"/proc/{pids['blue-walker-1']}/exe") == str(park / "build/walker")) == is_a_process
        for victim in ("blue-walker-1", "environment")[not is_a_process :]:
            muster.kill_9(victim)
        muster("step", TICKS - 5)
        assert muster.json("stop")["digest"] == wanted["digest"]
        run.finish()


def test_a_command_gives_one_team_of_a_python_role_to_the_program(muster, park):
    (park / "park.py").write_text(model("rule"))
    wanted = simulate(muster, park / "park.py")
    change = ("--set", "agents.red-walker.command=[build/walker]")
    assert muster.json("run", park / "park.py", *change, *TO_THE_END)["digest"] == wanted
    assert simulate(muster, park / "park.py", {"agents.red-walker.command": ["build/walker"]}) == wanted
    (park / "build/walker").unlink()
    assert "build/walker" in muster("run", park / "park.py", *change, *TO_THE_END, status=2).stderr


def test_a_program_that_is_not_built_is_named_before_the_run(muster, park):
    shutil.rmtree(park / "build")
    [line] = [each for each in muster("run", park / "park.py", status=2).stderr.splitlines() if each != "loading"]
    assert "build/walker" in line
    assert "build/walker" in simulate(muster, park / "park.py", status=1)


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_a_build_follows_a_file_that_the_model_imports(tmp_path, generator):
    park = build(tmp_path / "park", generator)
    assert "Building" not in cmake(park, "--build", "build").stdout
    (park / "words.py").write_text(WORDS + "    long: int = 0\n")
    done = cmake(park, "--build", "build")
    assert done.returncode != 0
    assert 'gossip.fields.long: "long" cannot be a name in C' in done.stdout + done.stderr


def test_the_ontology_file_defines_what_the_model_does(muster):
    muster.write("words.py", WORDS)
    muster.write("park.py", model())
    text = muster("ontology", "--scenario", "park.py", "--yaml").stdout
    assert yaml.safe_load(text)["concepts"]["sight"]["fields"]["null"] == {"type": "string", "optional": True}
    muster.write("park.yaml", text)
    scenario = muster.write(
        "scenario.yaml", {"version": 1, "world": "empty", "agents": {}, "ontologies": ["park.yaml"]}
    )

    def concepts(source):
        return [each for each in muster.json("ontology", "--scenario", source) if each["vocabulary"] == "park"]

    assert concepts(scenario) == concepts("park.py")
    assert {each["name"] for each in concepts(scenario)} == {"settings", "sight", "walk", "gossip"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ((), "--yaml needs a model"),
        (("--scenario", "empty"), "--yaml needs a model"),
        (("--scenario", "bad.py", "--json"), "takes no CONCEPT, --json or --name"),
        (("--scenario", "absent.py"), "absent.py: No such file"),
        (("--scenario", "bad.py"), "bad.py:4: Bag.items is annotated with set"),
    ],
)
def test_what_has_no_ontology_file_gets_one_line(muster, words, cause):
    muster.write(
        "bad.py", 'import muster\n@muster.concept("inform")\nclass Bag:\n    items: set\nclass W(muster.World): pass\n'
    )
    done = muster("ontology", "--yaml", *words, status=2)
    [line] = done.stderr.splitlines()
    assert cause in line and done.stdout == ""
