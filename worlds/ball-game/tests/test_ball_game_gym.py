"""The ball game as a Gymnasium environment, with real deployments."""

import math

import learners
import pytest
from learners import inside, play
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


def test_recorded_episode_replays_though_its_processes_were_killed(muster, make_gym):
    learners.assert_episode_replays_after_kills(muster, make_gym(BALL_GAME, changes=SMALL, max_steps=20), "referee")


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
    assert muster("sniff", "match.trace", "--to", "learner-1", "--performative", "refuse", "--json").stdout == ""


def test_learner_takes_the_places_of_other_agents(muster, make_gym):
    entries = {"agents.red.count": 6}
    env = make_gym(BALL_GAME, agents=4, changes=entries)
    env.reset(seed=1)
    red = [row["name"] for row in muster.json("ps", **inside(muster, env)) if row.get("team") == "red"]
    assert sorted(red) == ["learner-1", "learner-2", "learner-3", "learner-4", "red-1", "red-2"]


@pytest.mark.parametrize(("options", "complaint"), [({"agents": 7}, "team_size"), ({"team": "green"}, "green")])
def test_bad_option_is_refused_before_anything_runs(make_gym, options, complaint):
    with pytest.raises((MusterError, ValueError), match=complaint):
        make_gym(BALL_GAME, **options)
