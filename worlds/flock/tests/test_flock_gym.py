"""The flock as a Gymnasium environment."""

import learners
import pytest
from learners import play

pytestmark = learners.MARKS

FLOCK = "muster/Flock-v0"
SMALL = {"settings.area": 25}


@pytest.mark.parametrize("options", [{}, {"agents": 2, "changes": SMALL}], ids=["one agent", "two"])
def test_gymnasiums_own_checker_finds_nothing(make_gym, options):
    learners.assert_passes_gymnasiums_checker(make_gym(FLOCK, **options))


def test_seed_and_actions_decide_the_episode(make_gym):
    learners.assert_seed_and_actions_decide_the_episode(make_gym(FLOCK, agents=2, changes=SMALL, max_steps=25))


def test_recorded_episode_replays(muster, make_gym):
    learners.assert_recorded_episode_replays(muster, make_gym(FLOCK, changes=SMALL, max_steps=20))


@pytest.mark.parametrize("ticks", [None, 3])
def test_deployed_policy_gives_the_episodes_digest(make_gym, ticks):
    env = make_gym(FLOCK, changes=SMALL, max_steps=20, ticks_per_step=ticks)
    learners.assert_deployed_policy_gives_the_digest(env, "flock", lambda seen, _: [-seen[5], 1], SMALL, ticks)


@pytest.mark.parametrize(("action", "metres"), [((0, 1), 2), ((0, 0), 1), ((1 / 3, 1), 1), ((1, 1), -2), ((0, -1), 0)])
def test_lone_walker_earns_its_progress_along_its_bearing(make_gym, action, metres):
    env = make_gym(FLOCK, changes={"agents.walker.count": 1}, ticks_per_step=4, max_steps=5)  # 2 s at 1 m/s
    history, (*_, info) = play(env, 1, lambda *_: list(action))
    assert sum(reward for _, reward in history) == pytest.approx(metres, abs=1e-6)
    assert (info["metrics"]["walkers"], info["tick"]) == (1, 1 + 4 * 5)
