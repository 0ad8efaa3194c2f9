"""The ball game as a Gymnasium environment."""

import math

import learners
import pytest
from learners import play
from muster import MusterError

pytestmark = learners.MARKS

BALL_GAME = "muster/BallGame-v0"
SMALL = {"settings.team_size": 2}
FIELD = {"length": 60, "width": 40}


@pytest.mark.parametrize("options", [{}, {"agents": 2, "changes": SMALL}], ids=["one agent", "two"])
def test_gymnasiums_own_checker_finds_nothing(make_gym, options):
    learners.assert_passes_gymnasiums_checker(make_gym(BALL_GAME, **options))


def test_seed_and_actions_decide_the_episode(make_gym):
    learners.assert_seed_and_actions_decide_the_episode(make_gym(BALL_GAME, agents=2, changes=SMALL, max_steps=25))


def test_recorded_episode_replays(muster, make_gym):
    learners.assert_recorded_episode_replays(muster, make_gym(BALL_GAME, changes=SMALL, max_steps=20))


def test_deployed_policy_gives_the_episodes_digest(make_gym):
    env = make_gym(BALL_GAME, changes=SMALL, max_steps=40)
    learners.assert_deployed_policy_gives_the_digest(env, "ball-game", lambda _, mask: mask.nonzero()[0][-1], SMALL)


def eagerly(observation, info):
    from muster.gym.ball_game import ACTIONS

    wishes = [ACTIONS.index(name) for name in ("get_up", "run", "go_to_ball", "chase")]
    if math.hypot(observation[11] * FIELD["length"], observation[12] * FIELD["width"]) < 2:
        wishes = [ACTIONS.index("get_ball"), ACTIONS.index("tackle"), *wishes]
    return next(wish for wish in wishes if info["action_mask"][wish])


@pytest.mark.parametrize("team", ["red", "blue"])
def test_match_terminates_at_full_time_and_its_rewards_add_up_to_the_lead(muster, make_gym, team):
    env = make_gym(
        BALL_GAME, team=team, changes={"settings.team_size": 1, "settings.duration_s": 25, "settings.field": FIELD}
    )
    history, (terminated, truncated, info) = play(env, 1, eagerly, record=muster.folder / "match.trace")
    assert (terminated, truncated) == (True, False)
    assert history[0][0][9] < 0 < history[0][0][11]  # it starts in its own half, with the ball ahead
    rewards, teams = [reward for _, reward in history], info["metrics"]["teams"]
    assert (rewards.count(1), sum(rewards)) == (teams[team]["goals"], teams[team]["lead"])
    assert info["metrics"]["goals"] > 0
    assert muster("sniff", "match.trace", "--to", f"{team}-1", "--performative", "refuse", "--json").stdout == ""


def test_learners_are_the_first_players_of_their_team(make_gym):
    env = make_gym(BALL_GAME, agents=3, team="blue")
    observation, info = env.reset(seed=1)
    assert env.unwrapped.learners == ["blue-1", "blue-2", "blue-3"]
    assert (observation.shape, env.action_space.nvec.tolist()) == ((3, 13 + 3 * 11), [10] * 3)
    assert [(mask.dtype, mask.shape) for mask in info["action_mask"]] == [("int8", (10,))] * 3


def test_subclass_sees_the_percepts_that_the_observation_is_made_of():
    from muster.gym.ball_game import BallGameEnv

    class Check(BallGameEnv):
        def observe(self, view):
            own = next(each for each in view.percepts["pitch"]["players"] if each["name"] == view.agent)
            seen = super().observe(view)
            assert seen[5] == ("outlook" in view.percepts)
            assert seen[6] == (view.percepts["standing"]["period"] == "playing")
            assert seen[9] == pytest.approx(own["at"][0] / FIELD["length"], abs=1e-6)
            return seen

    options = {"changes": SMALL | {"settings.field": FIELD}, "max_steps": 40}
    assert play(Check(**options), 1, eagerly)[0] == play(BallGameEnv(**options), 1, eagerly)[0]


@pytest.mark.parametrize(("options", "complaint"), [({"agents": 7}, "has only 6"), ({"team": "green"}, "green")])
def test_bad_option_is_refused_before_anything_runs(make_gym, options, complaint):
    with pytest.raises((MusterError, ValueError), match=complaint):
        make_gym(BALL_GAME, **options)
