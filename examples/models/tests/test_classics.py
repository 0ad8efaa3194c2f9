"""The three classic models follow their rules, as computed here by brute force."""

import itertools
import json
import math
from pathlib import Path

import numpy as np
import pytest
from muster import Simulation

MODELS = Path(__file__).parents[1]


def simulate(name, seed=1, **settings):
    return Simulation(MODELS / name, seed, {f"settings.{key}": value for key, value in settings.items()})


def test_a_resident_is_told_how_many_of_its_team_are_within_the_radius():
    with simulate("schelling.py", side=9, residents=60, radius=2, wanted=0) as sim:
        sim.step()
        told = sim.messages().set_index("receiver")["alike"]
        for body in sim.world.bodies:
            peers = [other for other in sim.world.bodies if other is not body and other.team == body.team]
            gaps = np.abs(np.array([other.position for other in peers]) - body.position).max(axis=1)
            assert told[body.name] == (gaps <= 2).sum()
        assert sim.metrics == {"happy": 60, "moves": 0}


def test_residents_who_want_more_neighbours_than_fit_all_move_in_every_tick():
    with simulate("schelling.py", side=9, residents=60, wanted=9) as sim:
        sim.step(3)
        assert sim.metrics == {"happy": 0, "moves": 180}
        assert len({body.position for body in sim.world.bodies}) == 60


def test_birds_steer_one_after_another_by_reynolds_rules():
    with simulate("boids.py", side=8, birds=30, sight=3) as sim:
        birds = sim.world.bodies
        places, velocities = (np.array([getattr(body, key) for body in birds]) for key in ("position", "velocity"))
        sim.step()
        order = sim.messages(subjects="steer")["sender"]
        for one in (int(name.partition("-")[2]) - 1 for name in order):
            offsets = (places - places[one] + 4) % 8 - 4
            distances = np.hypot(*offsets.T)
            near = (distances <= 3) & (np.arange(30) != one)
            terms = 0.03 * offsets[near].sum(0) - 0.015 * offsets[distances < 1].sum(0) + 0.05 * velocities[near].sum(0)
            steered = velocities[one] + terms / max(near.sum(), 1)
            velocities[one] = steered / math.hypot(*steered)
            places[one] = (places[one] + velocities[one]) % 8
        assert len(order) == 30
        assert np.array([body.position for body in birds]) == pytest.approx(places)
        assert sim.metrics["order"] == pytest.approx(math.hypot(*velocities.mean(0)))


def test_without_sheep_wolves_starve_as_their_energy_says_and_all_grass_grows():
    with simulate("wolf_sheep.py", sheep=0, wolf_breeding=0) as sim:
        energies = [body.energy for body in sim.world.bodies]
        for tick in range(1, 28):
            sim.step()
            assert sim.metrics["wolves"] == sum(energy >= tick for energy in energies)
        assert sim.metrics == {"sheep": 0, "wolves": 0, "grass": 25 * 25}


def test_the_animals_energy_changes_by_what_they_eat_less_their_moves():
    """With gains this large nobody starves, and breeding only shares energy out."""
    with simulate("wolf_sheep.py", side=6, sheep=60, wolves=5, wolf_gain=10**6, sheep_gain=10**6) as sim:
        for _ in range(3):
            before = {body.name: (body.role, body.energy, body.position) for body in sim.world.bodies}
            sim.step()
            wolves = [energy for role, energy, _ in before.values() if role == "wolf"]
            now = sum(body.energy for body in sim.world.bodies if body.role == "wolf")
            meals = (now - sum(wolves) + len(wolves)) / 10**6
            assert meals == pytest.approx(round(meals), abs=1e-9)
            assert len(before.keys() - {body.name for body in sim.world.bodies}) <= round(meals) <= len(wolves)
            for body in (body for body in sim.world.bodies if body.name in before):
                assert np.abs(np.subtract(body.position, before[body.name][2])).max() == 1


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("schelling.py", {"side": 8, "residents": 40}),
        ("boids.py", {"side": 15, "birds": 15}),
        ("wolf_sheep.py", {"side": 8, "sheep": 15, "wolves": 5}),
    ],
)
def test_processes_give_the_digest_of_a_simulation(muster, name, settings):
    changes = itertools.chain(*(("--set", f"settings.{key}={value}") for key, value in settings.items()))
    summary = json.loads(muster("run", MODELS / name, "--fast", "--ticks", 8, "--seed", 1, "--json", *changes).stdout)
    with simulate(name, **settings) as sim:
        sim.step(8)
        assert (summary["digest"], summary["metrics"]) == (sim.digest, sim.metrics)
