"""Walkers as learners."""

import cmath
import math
import signal
import threading

import numpy as np
import pytest
from episodes import at_random, check_one_digest, close_to, entities, living, play
from muster import Batch, MusterError

SMALL = {"settings.area": 25, "settings.warm_up_s": 0}


def swerver(observation, _):
    """Turns away from a neighbour that is close ahead."""
    is_in_the_way = observation[3] and abs(observation[5]) < 0.4
    return [-math.copysign(0.3, observation[5]) * is_in_the_way, 1]


def neighbours_of(own, others):
    """On a floor of 5 by 5 m without edges, with a sight of 0.25 m over the half circle ahead."""
    for other in others:
        x, y = (np.subtract(other["position"], own["position"])[:2] + 2.5) % 5 - 2.5
        gap = math.hypot(x, y) - own["details"]["radius"] - other["details"]["radius"]
        angle = cmath.phase(complex(x, y) / cmath.rect(1, math.radians(own["details"]["bearing"]))) / math.pi
        if other is not own and gap <= 0.25 and abs(angle) <= 0.5:
            yield [1, gap / 0.25, angle]


def test_an_observation_and_the_state_say_what_the_scene_does():
    with Batch("flock", changes=SMALL | {"settings.utilisation": 0.3}, max_steps=5) as batch:
        batch.reset(1)
        batch.step(np.tile([0.25, 0.5], (1, batch.places, 1)))
        scene, state = entities(batch), batch.state().reshape(-1, 6)
        for place, name in living(batch):
            own = scene[name]
            speed, bearing = own["details"]["speed"], math.radians(own["details"]["bearing"])
            expected = [0.25, 0.75, speed, *np.ravel(sorted(neighbours_of(own, scene.values()))[:4])]
            assert batch.observations[0, place] == close_to(expected + [0] * (15 - len(expected)))
            velocity = cmath.rect(speed, bearing + math.pi / 4)
            expected = [
                *np.divide(own["position"][:2], 5),
                math.cos(bearing),
                math.sin(bearing),
                velocity.real,
                velocity.imag,
            ]
            assert state[place] == close_to(expected)
        assert batch.observations[0, :, 6].any()


@pytest.mark.parametrize(("action", "metres"), [((0, 1), 2), ((0, 0), 1), ((1 / 3, 1), 1), ((1, 1), -2), ((0, -1), 0)])
def test_a_lone_walker_earns_its_progress_along_its_bearing(action, metres):
    with Batch("flock", changes={"settings.utilisation": 0}, ticks_per_step=4, max_steps=5) as batch:  # 2 s at 1 m/s
        assert play(batch, lambda *_: action)[0] == pytest.approx([metres], abs=1e-6)


def test_a_script_is_faster_than_chance_and_the_rewards_add_up_to_the_effective_speed():
    speeds = []
    with Batch("flock", changes=SMALL | {"settings.warm_up_s": 0.1}, max_steps=50) as batch:  # without reset's tick
        for policy in (swerver, at_random(batch)):
            speeds.append(play(batch, policy).mean() / 5)
            assert speeds[-1] == pytest.approx(batch.metrics()["effective_speed"])
    assert speeds[0] > 0.5 > speeds[1]


@pytest.mark.unsanitized
def test_an_episode_has_one_digest(muster):
    check_one_digest(muster, "flock", ["walker-*"], 20, SMALL)


def test_a_second_ctrl_c_stops_a_long_step():
    def press_twice_within_the_step():
        with pytest.raises(MusterError, match="in the middle of a step"):
            while True:
                batch.tick()
        signal.raise_signal(signal.SIGINT)
        signal.raise_signal(signal.SIGINT)

    with Batch("flock", "walker-1", 2, ticks_per_step=100_000) as batch:
        batch.reset(1)
        (presser := threading.Thread(target=press_twice_within_the_step)).start()
        with pytest.raises(KeyboardInterrupt):
            batch.step(np.zeros(batch.action_shape))
        presser.join()
        assert batch.tick(0) < 100_000 and batch.tick(1) < 100_000
