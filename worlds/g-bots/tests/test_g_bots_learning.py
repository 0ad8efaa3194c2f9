"""Bots as learners."""

import cmath
import math

import numpy as np
import pytest
from episodes import at_random, check_one_digest, close_to, entities, living, play, steps
from muster import Batch, Place

SCENARIOS = ["g-bots", "g-bots-uniform", "g-bots-zero"]
ENEMIES, LOOSE, THROWN, OBSTACLES = 14, 44, 64, 79
IDLE = {"role": "player", "settings": {"kind": "idle"}}
DUEL = {"agents": {"red": {"role": "player"}, "blue": IDLE, "referee": {"role": "referee"}}}


def vector(observation, index):
    """The real size of a vector, with x to the bot's right."""
    seen = complex(*observation[index : index + 2])
    return 10 * seen / (1 - abs(seen))


def thrower(observation, _):
    """Fetches the nearest rock, drives or leaps to the nearest enemy, and throws straight at it from close by."""
    is_holding, charge = observation[8:10]
    enemy = vector(observation, ENEMIES + 1)
    target = enemy if is_holding else vector(observation, LOOSE + 1)
    push = target / max(abs(target), 3) - vector(observation, 0) / 3
    drive = 0 if is_holding and abs(enemy) < 4 else np.sign(target.real)
    aim = enemy / max(abs(enemy), 1)
    lets_go = charge == 1 and abs(enemy) < 7
    is_overhead = is_holding and abs(enemy) > 12 and aim.imag > 0.8
    launch = 1 if is_overhead and observation[11] < 1 else -1
    return [drive, push.real, push.imag, aim.real, aim.imag, launch, -1 if lets_go else 1, 1, 1]


def expect(batch, name, sky):
    """The observation, but for the share of the time that is played."""
    settings, tallies = batch.scenario["settings"], batch.metrics()["bots"]
    (own,) = (bot for bot in sky["bots"] if bot["name"] == name)
    at, velocity, right = complex(*own["at"]), complex(*own["velocity"]), complex(*own["up"]) * -1j

    def turned(seen):
        return [(seen / right).real, (seen / right).imag]

    def squeezed(seen):
        return turned(seen / (abs(seen) + 10))

    def motion(body):
        return [1, *squeezed(complex(*body["at"]) - at), *squeezed(complex(*body["velocity"]) - velocity)]

    def arm(bot):
        taken = tallies[bot["name"]]["hits_taken"] / 3
        return [*turned(cmath.rect(1, math.radians(bot["aim_deg"]))), bot["holding"], bot["throw_charge"], taken]

    def obstacle(body):
        offset, radius = complex(*body["at"]) - at, body["radius"]
        pull = body.get("mass", 0) / radius**2
        return [1, *squeezed(offset * (1 - radius / abs(offset))), radius / (radius + 10), pull / (pull + 10)]

    def nearest(bodies, most, describe, size):
        bodies = sorted(bodies, key=lambda body: abs(complex(*body["at"]) - at) - body.get("radius", 0))[:most]
        return [number for body in bodies for number in describe(body)] + [0] * size * (most - len(bodies))

    planets, rocks = list(settings["planets"].values()), sky["rocks"]
    offsets = [complex(*planet["at"]) - at for planet in planets]
    pull = sum(
        planet.get("mass", 0) * offset / abs(offset) ** 3 for planet, offset in zip(planets, offsets, strict=True)
    )
    pull += -8j * (settings["gravity"] == "uniform")
    enemies = [bot for bot in sky["bots"] if bot is not own and not bot["ejected"]]
    return [
        *squeezed(velocity),
        *squeezed(pull),
        *turned(-at / settings["recovery_radius"]),
        *arm(own),
        own["launch_charge"],
        own["grounded"],
        batch.tick() / 30 / 300,
        *nearest(enemies, 3, lambda bot: motion(bot) + arm(bot), 10),
        *nearest([rock for rock in rocks if rock["status"] == "loose" and rock["radius"] <= 0.7], 4, motion, 5),
        *nearest([rock for rock in rocks if rock["status"] == "thrown" and rock["bot"] != name], 3, motion, 5),
        *nearest(planets + [rock for rock in rocks if rock["radius"] > 0.7], 4, obstacle, 5),
    ]


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_an_observation_and_the_state_say_what_the_sky_does(scenario):
    has_seen_a_throw = False
    with Batch(scenario, ["red", "blue"], max_steps=150) as batch:
        for step, _ in enumerate(steps(batch, thrower)):
            for place, name in living(batch) if step % 10 == 0 else []:
                sky = batch.view(0, place)["percepts"]["sky"]
                assert batch.observations[0, place] == close_to(expect(batch, name, sky))
                has_seen_a_throw |= batch.observations[0, place, THROWN] == 1
                bots, rocks = np.split(batch.state()[1:], [4 * 12])
                for row, bot in zip(bots.reshape(4, 12), sky["bots"], strict=True):
                    assert vector(row, 1) == pytest.approx(complex(*bot["at"]), abs=1e-3)
                    assert (row[0], row[7], row[11]) == (not bot["ejected"], bot["holding"], bot["grounded"])
                for row, rock in zip(rocks.reshape(-1, 6), sky["rocks"], strict=True):
                    assert vector(row, 2) == pytest.approx(complex(*rock["velocity"]), abs=1e-3)
                    assert list(row[4:]) == [rock["status"] == "held", rock["status"] == "thrown"]
    assert has_seen_a_throw


def test_a_launch_goes_the_way_that_it_is_aimed_with_the_power_that_is_asked():
    """On flat ground, after a full charge, at 45 degrees to the left and half of 14 m/s."""
    changes = DUEL | {"settings.rocks": {}, "settings.air_resistance": 0, "agents.red.settings.kind": "human"}
    with Batch("g-bots-uniform", "red", changes=changes, ticks_per_step=1) as batch:
        batch.reset(1)
        for launch in [1] * 30 + [-1]:
            batch.step([[[0, 0, 0, -1, 1, launch, -1, 0, -1]]])
        assert vector(batch.observations[0, 0], 0) == pytest.approx(cmath.rect(7, 0.75 * math.pi) - 8j / 30, abs=0.05)
        assert entities(batch)["red"]["details"]["aim_deg"] == pytest.approx(135)


@pytest.mark.parametrize("scenario", SCENARIOS)
def test_a_script_beats_chance_and_the_rewards_add_up_to_the_hits_and_the_win(scenario):
    earned = []
    with Batch(scenario, "red", changes=DUEL | {"settings.time_limit_s": 60}) as batch:
        for policy in (thrower, at_random(batch)):
            earned.append(play(batch, policy)[0, 0])
            metrics = batch.metrics()
            red = metrics["bots"]["red"]
            assert earned[-1] == red["hits"] - red["hits_taken"] + 3 * 2 * (metrics.get("winner") == "red")
    assert earned[0] == 3 + 3 * 2 > earned[1]


def test_an_ejected_bot_is_out_while_the_others_play_on():
    idle = [0, 0, 0, 0, 0, -1, -1, -1, -1]
    with Batch("g-bots-uniform", ["red", "blue"], changes={"settings.hits_to_eject": 1}) as batch:
        left, earned = [], 0
        for _ in steps(batch, lambda *_: idle):
            earned += batch.rewards[0]
            for place in np.flatnonzero(batch.status[0] == Place.LEFT):
                left.append(batch.tick())
                assert batch.metrics()["bots"][batch.learners()[place].name]["ejections"] == 1
        assert batch.terminated[0] and left[0] < left[1] and list(earned) == [-1, -1]


@pytest.mark.unsanitized
def test_an_episode_has_one_digest(muster):
    check_one_digest(muster, "g-bots", ["red"], 40)
