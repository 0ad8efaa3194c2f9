"""The generators of `random` and `numpy.random` follow the run's seed."""

import random
import sys

import numpy as np
import pytest
from faults import PATIENT
from muster import Agent
from muster._native import Random, turn_key
from muster.testing import Rehearsal

DRAWS = {
    "random": random.random,
    "gauss": lambda: random.gauss(0, 1),
    "Random": lambda: random.Random().random(),
    "reseeded": lambda: random.seed() or random.random(),
    "numpy": np.random.random,
    "normal": np.random.normal,
    "default_rng": lambda: np.random.default_rng().random(),
    "RandomState": lambda: np.random.RandomState().rand(),
}


def drawn(draw, **options):
    """Three draws in each of two turns. An odd number leaves a normal variate waiting in the generator."""
    agent = Agent()
    agent.act(lambda turn: [turn.report("drawn", draw()) for _ in range(3)])
    rehearsal = Rehearsal(agent, **options)
    return [report.content.value for report in rehearsal.turn() + rehearsal.turn()]


@pytest.mark.parametrize("draw", DRAWS.values(), ids=DRAWS)
def test_draws_depend_on_the_seed_the_agent_and_the_turn_alone(draw):
    first = drawn(draw)
    draw()
    assert drawn(draw) == first
    assert len({*first, *drawn(draw, seed=2), *drawn(draw, name="other")}) == 18


def test_explicit_seed_and_the_turns_own_draws_are_left_alone():
    agent, seen = Agent(), []

    @agent.start
    def start(turn):
        for draw in DRAWS.values():
            draw()
        random.seed(7)
        seen.extend([random.random(), np.random.default_rng(7).random(), turn.random.bits()])

    Rehearsal(agent).turn()
    assert seen == [
        random.Random(7).random(),
        np.random.default_rng(7).random(),
        Random(turn_key(1, "agent", 0, 0)).bits(),
    ]


def test_rehearsal_leaves_the_generators_of_its_test_as_they_were():
    random.seed(3)
    np.random.seed(3)
    drawn(lambda: random.random() + np.random.random())
    assert (random.random(), np.random.random()) == (random.Random(3).random(), np.random.RandomState(3).rand())
    assert random.Random().getrandbits(128) != random.Random().getrandbits(128)


# NumPy is loaded at the top, or else by whichever turn comes first in a process.
DICE = """
from random import random as early
import random, sys
import muster

random.seed(42)
loaded = random.random() + random.Random().random()
own = random.Random()
if "top" in sys.argv:
    import numpy
    numpy.random.seed(42)
    loaded += numpy.random.default_rng().random()
    own, legacy = numpy.random.default_rng(), numpy.random.RandomState()
agent = muster.Agent()

@agent.configure
def configure(config):
    return random.random(), numpy.random.default_rng() if "top" in sys.argv else random.Random()

@agent.act
def roll(turn):
    import numpy
    draws = {"early": early(), "own": own.random(), "cached": turn.cache[1].random(), "numpy": numpy.random.random()}
    draws |= {"fresh": numpy.random.default_rng().random()} | ({"legacy": legacy.randn()} if "top" in sys.argv else {})
    import late
    draws |= {"late": late.generator.random(), "late-own": late.own.random(), "after": random.random()}
    turn.memory["late"] = late.DRAWN
    for name, value in draws.items():
        turn.report(f"{name}-{turn.config.name}-{turn.tick}", value)
    turn.report(f"configured-{turn.config.name}", turn.cache[0])
    turn.memory["loaded"] = loaded
    turn.wake_at(turn.tick + 1)

agent.run()
"""
LATE = """
import random, numpy
generator, own, DRAWN = numpy.random.default_rng(), random.Random(), random.random() + numpy.random.random()
"""


@pytest.mark.parametrize("numpy_at", ["top", "turn"])
@pytest.mark.unsanitized
def test_one_seed_gives_one_digest_however_the_agents_are_hosted_or_killed(cli, numpy_at):
    def words(seed, per_process):
        entry = {"role": "mine", "command": [sys.executable, "dice.py", numpy_at], "count": 2}
        scenario = cli.scenario({"mine": {**entry, "per_process": per_process}}, seed=seed)
        return scenario, "--fast", "--ticks", 6, *PATIENT

    cli.write("dice.py", DICE)
    cli.write("late.py", LATE)
    calm, reseeded = cli.json("run", *words(1, 1)), cli.json("run", *words(2, 2))
    draws = [*calm["metrics"]["reports"].values(), *reseeded["metrics"]["reports"].values()]
    assert len(set(draws)) == len(draws) == 2 * 2 * (1 + 6 * (9 if numpy_at == "top" else 8))
    run = cli.start_run(*words(1, 2))
    cli("step", 3)
    cli.kill_9("mine-1")
    cli("resume")
    assert run.json()["digest"] == calm["digest"]
