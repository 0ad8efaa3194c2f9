"""What all Gymnasium environments share. Each world tests its own."""

import copy
import importlib
import pickle
import sys

import pytest
from harness import WORLDS
from learners import MARKS, at_random, play
from muster import MusterError

pytestmark = MARKS

FLOCK = "muster/Flock-v0"
SMALL = {"settings.area": 25}
with_flock = pytest.mark.world("flock")


def ahead(*_):
    return [0, 1]


@with_flock
@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"changes": {"settings.sped": 2}}, 'did you mean "speed"'),
        ({"scenario": "empty"}, "declares no learning interface"),
        ({"agents": 1000}, "agents is 1000, but the scenario has only"),
        ({"max_episode_steps": 0}, "max_episode_steps must be a whole number from 1 up"),
        ({"agents": 0}, "agents must be a whole number from 1 up"),
    ],
)
def test_bad_option_is_refused_before_anything_runs(make_gym, options, complaint):
    with pytest.raises((MusterError, ValueError), match=complaint):
        make_gym(FLOCK, **options)


@pytest.mark.world("flock", "ball-game")
def test_any_scenario_is_an_environment(make_gym):
    from muster.gym import MusterEnv

    env = MusterEnv("ball-game", ["blue-2", "red-[12]"], max_steps=2)
    assert sorted(env.learners) == ["blue-2", "red-1", "red-2"]
    history, (_, truncated, _) = play(env, 1, at_random(env, 1))
    assert len(history) == 3 and truncated
    with pytest.raises(MusterError, match='"walker-\\*" matches nobody'):
        MusterEnv("ball-game", "walker-*")
    with pytest.raises(MusterError, match='"role:walker" matches nobody'):
        make_gym(FLOCK, scenario="ball-game")


@with_flock
def test_bad_input_leaves_the_environment_usable(make_gym):
    from gymnasium.error import ResetNeeded

    env = make_gym(FLOCK, agents=2, changes=SMALL, max_steps=2).unwrapped
    good = [[0, 1], [0, 1]]
    with pytest.raises(ResetNeeded):
        env.step(good)
    expected = play(env, 1, lambda *_: good)
    with pytest.raises(ResetNeeded, match="call reset"):
        env.step(good)
    env.reset(seed=1)
    for action, complaint in [
        ([[0, 1]], "is not an action of Box"),
        ([0, 1, 0, 1], "is not an action of Box"),
        ([[0, 1], [0]], "is not an action of Box"),
        (None, "is not an action of Box"),
        ([[0, 1], [0, float("nan")]], "the action of walker-2 is nan"),
        ([["a", "b"], ["c", "d"]], "must be numbers"),
    ]:
        with pytest.raises(MusterError, match=complaint):
            env.step(action)
    assert env.step(good)[0].tolist() == expected[0][1][0]
    for arguments, complaint in [({"options": {"record": "/nowhere/a.trace"}}, "nowhere"), ({"seed": 1.5}, "a seed")]:
        with pytest.raises((MusterError, ValueError), match=complaint):
            env.reset(**arguments)
    env.close()
    assert play(env, 1, lambda *_: good) == expected


@with_flock
@pytest.mark.parametrize(
    ("options", "steps"),
    [
        ({}, 300),
        ({"max_episode_steps": 310}, 310),
        ({"max_episode_steps": 5}, 5),
        ({"max_steps": 310}, 310),
        ({"max_steps": 7, "max_episode_steps": 9}, 7),
        ({"max_steps": None}, None),
        ({"max_episode_steps": -1}, None),
    ],
)
def test_either_step_limit_replaces_the_default(make_gym, options, steps):
    env = make_gym(FLOCK, changes={"agents.walker.count": 1}, **options)
    env.reset(seed=1)
    results = (env.step([0, 1]) for _ in range(320))
    ends = ((step, "digest" in info) for step, (*_, truncated, info) in enumerate(results, 1) if truncated)
    assert next(ends, (None, True)) == (steps, True)
    if options.get("max_episode_steps") != -1:  # which a spec does not keep
        assert make_gym(env.spec).unwrapped.max_steps == steps


@with_flock
def test_numpys_scalars_give_the_episode_of_pythons(make_gym):
    np = importlib.import_module("numpy")

    def episode(whole, real):
        changes = {"settings.area": whole(25), "settings.speed": real(0.5)}
        env = make_gym(FLOCK, agents=whole(1), changes=changes, ticks_per_step=whole(2), max_steps=whole(3))
        history, (*_, info) = play(env, whole(4), ahead)
        return history, info["digest"]

    assert episode(np.int64, np.float32) == episode(int, float)


@with_flock
def test_paths_are_arguments_and_a_long_tmpdir_does_no_harm(make_gym, tmp_path, monkeypatch):
    folder = tmp_path / ("long" * 50)
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr("tempfile.tempdir", None)
    env = make_gym(FLOCK, scenario=WORLDS / "flock/scenarios/flock.yaml", max_steps=2, render_mode=None)
    assert play(env, 1, ahead, record=folder / "a.trace") == play(make_gym(FLOCK, max_steps=2), 1, ahead)
    assert [path.name for path in folder.iterdir()] == ["a.trace"]
    monkeypatch.chdir(WORLDS / "flock")
    relative = make_gym(FLOCK, scenario="scenarios/flock.yaml", max_steps=2)
    monkeypatch.chdir(folder)
    assert play(relative, 1, ahead) == play(env, 1, ahead)


@with_flock
def test_unseeded_episode_can_be_repeated_from_its_info(make_gym):
    env = make_gym(FLOCK, changes=SMALL, max_steps=1)
    env.reset(seed=1)
    seed = env.reset()[1]["seed"]
    drawn = env.step([0, 1])[4]["digest"]
    assert seed != 1 and env.reset(seed=seed)[1] == {"seed": seed, "tick": 1}
    assert env.step([0, 1])[4]["digest"] == drawn


@with_flock
def test_later_steps_leave_an_observation_alone(make_gym):
    env = make_gym(FLOCK, changes=SMALL)
    env.reset(seed=1)
    assert [each[0] for each in [env.step([turn, 1])[0] for turn in (0.25, 0.5)]] == [0.25, 0.5]


@with_flock
@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_copy_has_the_arguments_and_no_episode(make_gym, duplicate):
    from gymnasium.error import ResetNeeded

    env = make_gym(FLOCK, changes=SMALL, max_steps=3)
    expected = play(env, 1, ahead)
    env.reset(seed=1)
    other = duplicate(env)
    with pytest.raises(ResetNeeded):
        other.step([0, 1])
    assert play(other, 1, ahead) == expected
    assert env.step([0, 1])[0].tolist() == expected[0][1][0]


@with_flock
def test_rgb_array_follows_the_episode_at_the_worlds_own_rate(make_gym):
    env = make_gym(FLOCK, changes=SMALL, render_mode="rgb_array_list", ticks_per_step=2, max_steps=1)
    play(env, 1, ahead)
    first, second = env.render()
    assert (first.dtype, first.shape, env.metadata["render_fps"]) == ("uint8", second.shape, 5)
    assert (first != second).any()
    with pytest.raises(MusterError, match="render_mode is None or one of"):
        type(env.unwrapped)(render_mode="ansi")


@with_flock
def test_overrides_get_each_tick_and_can_call_the_worlds_own():
    from muster.gym.flock import FlockEnv

    pairs = []

    class Doubled(FlockEnv):
        def observe(self, view):
            return [*super().observe(view)[:-1], 7]

        def reward(self, before, after):
            pairs.append((before, after))
            return 2 * super().reward(before, after)

    options = {"agents": 2, "changes": SMALL, "ticks_per_step": 3, "max_steps": 4}
    plain, end = play(FlockEnv(**options), 1, lambda *_: [[0, 1], [0.25, 0]])
    doubled, same_end = play(Doubled(**options), 1, lambda *_: [[0, 1], [0.25, 0]])
    assert same_end == end
    assert [seen for seen, _ in doubled] == [[[*row[:-1], 1] for row in seen] for seen, _ in plain]
    assert [reward for _, reward in doubled] == pytest.approx([2 * reward for _, reward in plain])
    second = [pair for pair in pairs if pair[0].agent == "walker-2"]
    assert [before for before, _ in second[1:]] == [after for _, after in second[:-1]] and len(second) == 3 * 4
    assert [view.percepts["outlook"]["turn"] for view in second[0]] == [0, 45]


@with_flock
def test_observation_of_another_length_asks_for_its_space(make_gym):
    env = make_gym(FLOCK, changes=SMALL).unwrapped
    env.observe = lambda view: [0, 1]
    with pytest.raises(ValueError, match=r"set self.observation_space = self.box\(2\)"):
        env.reset(seed=1)
    env.observation_space = env.box(2)
    assert env.reset(seed=1)[0] in env.observation_space


def assert_has_every_worlds_module(muster, folder):
    """Each must load from `folder` itself, and register an id."""
    source = """if True:
        import gymnasium, json, muster.gym, sys
        points = [spec.entry_point for spec in gymnasium.registry.values() if spec.namespace == "muster"]
        print(json.dumps([sys.modules[point.split(":")[0]].__file__ for point in points]))"""
    files = muster.spawn([sys.executable, "-B", "-c", source], env={**muster.env, "PYTHONPATH": str(folder)}).json()
    assert sorted(files) == sorted(str(folder / "muster/gym" / path.name) for path in WORLDS.glob("*/gym/*.py"))


def test_an_install_has_the_worlds_environments(muster, prefix):
    assert_has_every_worlds_module(muster, prefix / "share/muster/python")
