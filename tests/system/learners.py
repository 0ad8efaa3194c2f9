"""Plays Gymnasium environments, and has the checks that each of them must pass."""

import importlib
import warnings
import weakref

import pytest

MARKS = [pytest.mark.gymnasium, pytest.mark.unsanitized]


@pytest.fixture
def make_gym():
    """`gymnasium.make`, whose environments are closed after the test."""
    importlib.import_module("muster.gym")
    made = weakref.WeakSet()

    def make(world, **options):
        env = importlib.import_module("gymnasium").make(world, **options)
        made.add(env.unwrapped)
        return env

    yield make
    for env in made:
        env.close()


def play(env, seed, choose, **options):
    """The observations and rewards of a whole episode, and its last (terminated, truncated, info)."""
    observation, info = env.reset(seed=seed, options=options)
    history, ends = [(observation.tolist(), 0)], (False, False)
    while not any(ends):
        observation, reward, *ends, info = env.step(choose(observation, info))
        history.append((observation.tolist(), reward))
    return history, (*ends, info)


def at_random(env, seed):
    env.action_space.seed(seed)
    return lambda observation, info: env.action_space.sample(info.get("action_mask"))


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


def assert_recorded_episode_replays(muster, env):
    plain, _ = play(env, 3, at_random(env, 1))
    history, (*_, info) = play(env, 3, at_random(env, 1), record=muster.folder / "episode.trace")
    assert history == plain
    assert muster.json("replay", "episode.trace")["digest"] == info["digest"]


def assert_deployed_policy_gives_the_digest(env, scenario, policy, changes, ticks_per_step=None):
    package = importlib.import_module("muster")
    _, (*_, info) = play(env, 5, lambda observation, info: policy(observation, info.get("action_mask")))
    players = {env.unwrapped.learners[0]: package.policy_agent(policy, ticks_per_step)}
    with package.Simulation(scenario, changes=changes, seed=5, players=players) as run:
        assert run.run(info["tick"]).digest == info["digest"]
