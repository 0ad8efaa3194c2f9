"""A Gymnasium environment of a world in which agents are born and die."""

import learners
import numpy as np
import pytest
from learners import play

pytestmark = learners.MARKS

STARVING = {"agents.sheep.count": 0, "agents.wolf.count": 12}  # a wolf begins with energy for 26 ticks at most


def test_a_sheep_that_is_eaten_within_the_reset_keeps_its_row():
    from muster.gym import MusterEnv

    crowded = {"settings.side": 3, "agents.sheep.count": 8, "agents.wolf.count": 4}
    env = MusterEnv("wolves-and-sheep", "role:sheep", changes=crowded)
    observation, _ = env.reset(seed=1)
    alive = {entity["name"] for entity in env._batch.scene()}
    is_shown = observation.any(axis=1).tolist()
    assert is_shown == [name in alive for name in env.learners] != sorted(is_shown, reverse=True)

    alone = MusterEnv("wolves-and-sheep", "role:sheep", agents=1, changes=crowded | {"agents.wolf.count": 99})
    alone.reset(seed=1)
    _, reward, terminated, _, info = alone.step(0)
    assert (reward, terminated, info["tick"]) == (0, True, 1)


def test_rows_stay_with_the_first_wolves_until_all_have_died():
    from muster.gym import MusterEnv

    seen = {}

    class Counting(MusterEnv):
        def observe(self, view):
            return super().observe(view)

        def reward(self, before, after):
            seen[after.agent] = seen.get(after.agent, 0) + 1
            return super().reward(before, after)

    def roam(observation, info):
        return [mask.argmax() for mask in info["action_mask"]]

    env = MusterEnv("wolves-and-sheep", "role:wolf", changes=STARVING, max_steps=30)
    history, (terminated, _, info) = play(env, 1, roam)
    observations, rewards = np.array([each for each, _ in history]), [reward for _, reward in history]
    assert terminated and observations.shape[1:] == env.observation_space.shape
    assert sum(rewards) > 0  # so some had young, which took no row
    is_shown = observations[:, :, 0] == 1
    assert is_shown[0].all() and (is_shown[:-1] >= is_shown[1:]).all() and is_shown[-1].sum() < env.agents

    own, (*_, own_info) = play(Counting("wolves-and-sheep", "role:wolf", changes=STARVING, max_steps=30), 1, roam)
    assert own_info["digest"] == info["digest"]
    assert [each for each, _ in own] == observations.tolist()
    assert [reward for _, reward in own] == pytest.approx(rewards)
    assert [seen[name] for name in env.learners] == is_shown[1:].sum(0).tolist()
