"""The vector environment, against Gymnasium's own SyncVectorEnv of single ones."""

import copy
import importlib

import numpy as np
import pytest
from learners import MARKS
from muster import MusterError

pytestmark = MARKS

FLOCK, BALL_GAME = "muster/Flock-v0", "muster/BallGame-v0"
SMALL = {
    FLOCK: {"changes": {"settings.area": 25}, "max_episode_steps": 3},
    BALL_GAME: {"changes": {"settings.team_size": 2, "settings.duration_s": 1}, "ticks_per_step": 10},
}
with_flock, with_ball_game = pytest.mark.world("flock"), pytest.mark.world("ball-game")


def make(world, copies, **options):
    importlib.import_module("muster.gym")
    return importlib.import_module("gymnasium").make_vec(world, copies, **SMALL[world] | options)


def plain(value):
    """Lists, with None for the rows of an info that do not have it."""
    if isinstance(value, dict):
        return {
            key: plain(each)
            if isinstance(each, dict) or f"_{key}" not in value
            else [plain(row) if has else None for row, has in zip(each, value[f"_{key}"], strict=True)]
            for key, each in value.items()
        }
    if isinstance(value, tuple | list | np.ndarray):
        return [plain(each) for each in value]
    return value


def play(env, steps=10):
    """Keeps all results as they are until the end. A partial reset puts the copies out of step."""
    env.action_space.seed(1)
    results = [env.reset(seed=7), env.step(env.action_space.sample())]
    results.append(env.reset(seed=[None, 3, None], options={"reset_mask": np.array([False, True, True])}))
    for _ in range(steps):
        results.append(env.step(env.action_space.sample()))
        are_over = results[-1][2] | results[-1][3]
        if env.autoreset_mode.name == "DISABLED" and are_over.any():
            results.append(env.reset(options={"reset_mask": are_over}))
    return plain(results)


@pytest.mark.parametrize("mode", ["NextStep", "SameStep", "Disabled"])
@pytest.mark.parametrize("agents", [1, 2])
@pytest.mark.parametrize(
    "world", [pytest.param(FLOCK, marks=with_flock), pytest.param(BALL_GAME, marks=with_ball_game)]
)
def test_it_gives_what_gymnasiums_own_vector_gives(world, agents, mode):
    native = make(world, 3, agents=agents, autoreset_mode=mode)
    sync = make(world, 3, agents=agents, vectorization_mode="sync", vector_kwargs={"autoreset_mode": mode})
    assert type(native).__name__ == "MusterVectorEnv"
    for name in ("single_observation_space", "single_action_space", "observation_space", "action_space", "metadata"):
        assert getattr(native, name) == getattr(sync, name)
    results = play(native)
    assert results == play(sync) and "digest" in str(results)


@with_ball_game
def test_rows_of_learners_are_the_teams_rows_side_by_side():
    options = {"agents": 2, "max_steps": 2, "autoreset_mode": "SameStep"}
    rows, teams = make(BALL_GAME, 3, row_per_learner=True, **options), make(BALL_GAME, 3, **options)
    assert (rows.num_envs, rows.single_action_space.n, rows.observation_space.shape) == (6, 10, (6, 22))
    assert rows.reset(seed=4)[1]["seed"].tolist() == [4, 4, 5, 5, 6, 6]
    teams.reset(seed=4)
    for actions in np.random.default_rng(1).integers(10, size=(2, 6)):
        (seen, _, _, truncated, info), (team_seen, *_, team_info) = (
            rows.step(actions),
            teams.step(actions.reshape(3, 2)),
        )
        assert (seen == team_seen.reshape(6, 22)).all()
        assert (info["action_mask"] == team_info["action_mask"].reshape(6, 10)).all()
    assert truncated.all() and info["acts"].all()
    assert info["final_info"]["digest"].tolist() == team_info["final_info"]["digest"].repeat(2).tolist()
    assert (np.stack(info["final_obs"]) == np.concatenate(team_info["final_obs"])).all()
    with pytest.raises(MusterError, match="the same for all the learners of a copy"):
        rows.reset(options={"reset_mask": np.arange(6) < 3})


@with_flock
def test_each_row_has_its_learners_own_reward():
    env = make(FLOCK, 2, agents=2, row_per_learner=True, changes={"agents.walker.count": 2})
    env.reset(seed=1)
    assert env.step([[0, 1], [1, 1], [0, -1], [0, 0]])[1] == pytest.approx([0.1, -0.1, 0, 0.05])


@with_flock
@pytest.mark.parametrize("mode", ["vector_entry_point", "sync", "async"])
def test_copies_record_to_files_of_their_own(muster, mode):
    env = make(FLOCK, 2, vectorization_mode=mode)
    options = {"record": muster.folder / "walk.trace"}
    files = env.reset(seed=1, options=options)[1]["record"].tolist()
    assert sorted(files) == [str(muster.folder / name) for name in ("walk-1.trace", "walk.trace")]
    digests = [env.step(np.ones((2, 2), np.float32))[4] for _ in range(3)][-1]["digest"].tolist()
    assert [muster.json("replay", file)["digest"] for file in files] == digests
    assert env.reset(options=options | {"reset_mask": np.array([False, True])})[1]["record"][1] == files[1]
    env.close()


@with_flock
def test_bad_input_leaves_the_copies_usable():
    from gymnasium.error import ResetNeeded

    env, good = make(FLOCK, 2, autoreset_mode="Disabled", max_steps=1), np.ones((2, 2))
    with pytest.raises(ResetNeeded):
        env.step(good)
    env.reset(seed=1)
    expected = plain(env.step(good))
    with pytest.raises(ResetNeeded, match="copy 0"):
        env.step(good)
    env.reset(seed=np.array([1, 2]))
    for actions, complaint in [(good[0], r"whose shape is \(2, 2\)"), ([[1, 1], [np.nan, 1]], "copy 1: .* is nan")]:
        with pytest.raises(MusterError, match=complaint):
            env.step(actions)
    with pytest.raises(MusterError, match="one for each of the 2 copies"):
        env.reset(seed=[1])
    other = copy.deepcopy(env)
    other.reset(seed=np.int64(1))
    assert plain(env.step(good)) == plain(other.step(good)) == expected


@with_flock
def test_copies_that_end_together_begin_together_and_are_drawn():
    env = make(FLOCK, np.int64(2), max_steps=1, render_mode="rgb_array")
    env.reset(seed=1)
    assert [env.step(np.ones((2, 2)))[4]["tick"].tolist() for _ in range(3)] == [[2, 2], [1, 1], [2, 2]]
    first, second = env.render()
    assert first.shape == second.shape and (first != second).any()


@with_flock
def test_subclass_with_its_own_reward_is_not_silently_ignored():
    from muster.gym.flock import FlockEnv

    class Lazy(FlockEnv):
        def reward(self, before, after):
            return 0

    with pytest.raises(MusterError, match="Lazy has its own reward"):
        Lazy.vector(2)


def test_metric_that_is_whole_in_one_copy_keeps_its_fraction_in_another():
    infos = {0: {"mean": 0, "winner": 3}, 2: {"mean": 0.5, "winner": None}}
    stacked = importlib.import_module("muster.gym.infos").stack(infos, 3)
    assert (stacked["mean"].tolist(), stacked["winner"].tolist()) == ([0, 0, 0.5], [3, None, None])
