"""Plays Gymnasium environments, and has the checks that each of them must pass."""

import importlib
import os
import signal
import warnings
import weakref

import pytest
from harness import MUSTER

MARKS = [pytest.mark.gymnasium, pytest.mark.unsanitized]


@pytest.fixture
def make_gym(muster, monkeypatch):
    """`gymnasium.make`, with the environment's processes and files counted as the test's own."""
    importlib.import_module("muster.gym")
    monkeypatch.setenv("MUSTER_COMMAND", str(MUSTER))
    monkeypatch.setenv("MUSTER_TEST_FOLDER", str(muster.folder))
    made = weakref.WeakSet()

    def make(world, **options):
        env = importlib.import_module("gymnasium").make(world, **options)
        made.add(env.unwrapped)
        return env

    yield make
    for env in made:
        env.close()


def play(env, seed, choose, disturb=lambda step: None, **options):
    """The observations and rewards of a whole episode, and its last (terminated, truncated, info)."""
    observation, info = env.reset(seed=seed, options=options)
    history, ends = [(observation.tolist(), 0)], (False, False)
    while not any(ends):
        disturb(len(history))
        observation, reward, *ends, info = env.step(choose(observation, info))
        history.append((observation.tolist(), reward))
    return history, (*ends, info)


def at_random(env, seed):
    env.action_space.seed(seed)
    return lambda observation, info: env.action_space.sample(info.get("action_mask"))


def inside(muster, env):
    """Options with which a command finds the episode under way."""
    return {"env": {**muster.env, "MUSTER_RUN_DIR": env.unwrapped.run_dir}}


def assert_passes_gymnasiums_checker(env):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        importlib.import_module("gymnasium.utils.env_checker").check_env(env.unwrapped)


def assert_seed_and_actions_decide_the_episode(env):
    runs = [play(env, seed, at_random(env, actions)) for seed, actions in [(1, 1), (1, 1), (2, 1), (1, 2)]]
    (first, again, reseeded, reacted) = [(history, end[2]["digest"]) for history, end in runs]
    assert first == again and len(first[0]) == 1 + env.unwrapped.max_steps and runs[0][1][:2] == (False, True)
    for other in (reseeded, reacted):
        assert other[0] != first[0] and other[1] != first[1]


def assert_episode_replays_after_kills(muster, env, agent):
    """Kills `agent` at step 5, and the environment at step 10."""

    def kill(step):
        if victim := {5: agent, 10: "environment"}.get(step):
            rows = muster.json("ps", **inside(muster, env))
            os.kill(next(row["pid"] for row in rows if row["name"] == victim), signal.SIGKILL)

    calm, _ = play(env, 3, at_random(env, 1))
    history, (*_, info) = play(env, 3, at_random(env, 1), kill, record=muster.folder / "episode.trace")
    assert history == calm
    assert muster.json("replay", "episode.trace")["digest"] == info["digest"]
