"""Players as learners."""

import math

import numpy as np
import pytest
from episodes import at_random, check_one_digest, close_to, entities, living, play, steps
from muster import Batch, policy_agent

ACTIONS = ["nothing", "get_up", "tackle", "chase", "retreat", "run", "support", "throw", "get_ball", "go_to_ball"]
MODES = {
    "defending": ["tackle", "chase", "retreat"],
    "attacking": ["run", "support"],
    "carrying": ["run", "throw"],
    "free": ["get_ball", "go_to_ball"],
    "fallen": ["get_up"],
}
FIELD = np.array([70, 44])
SMALL = {"settings.team_size": 3}


def runner(observation, mask):
    """Makes for the ball, takes it when it is near, and runs with it."""
    is_near = math.hypot(*observation[11:13] * FIELD) < 2
    wishes = ["get_ball", "tackle"] * is_near + ["get_up", "run", "go_to_ball", "chase"]
    return next(choice for choice in map(ACTIONS.index, wishes) if mask[choice])


def test_an_observation_a_mask_and_the_state_say_what_the_percepts_do():
    modes, leads = set(), set()
    with Batch("ball-game", changes=SMALL, max_steps=200) as batch:
        for step, _ in enumerate(steps(batch, runner)):
            scene = entities(batch)
            for place, name in living(batch) if step % 5 == 0 else []:
                percepts, mode = batch.view(0, place)["percepts"], scene[name]["details"]["mode"]
                pitch, standing = percepts["pitch"], percepts["standing"]
                (own,) = (player for player in pitch["players"] if player["name"] == name)
                forward = 1 if own["team"] == "red" else -1
                match = [standing["period"] == "playing", standing["played_s"] / 180]
                lead = (standing["red"] - standing["blue"]) / 10
                expected = [mode == each for each in MODES] + ["outlook" in percepts, *match, forward * lead]
                expected += [*forward / FIELD * own["at"], *forward / FIELD * np.subtract(pitch["ball"], own["at"])]
                others = [player for player in pitch["players"] if player is not own]
                for other in sorted(
                    others, key=lambda each: (each["team"] != own["team"], math.dist(each["at"], own["at"]))
                ):
                    expected += [*forward / FIELD * np.subtract(other["at"], own["at"]), 1 if other["standing"] else -1]
                assert batch.observations[0, place] == close_to(expected)
                assert list(batch.masks[0, place]) == [action in ["nothing", *MODES[mode]] for action in ACTIONS]

                expected = [*match, lead, *pitch["ball"] / FIELD]
                for each in pitch["players"]:
                    expected += [*each["at"] / FIELD, *np.divide(each["velocity"], 6), each["standing"]]
                    expected += [pitch.get("carrier") == each["name"]]
                assert batch.state() == close_to(expected)
                modes.add(mode)
                leads.add(lead)
    assert modes == set(MODES) and len(leads) > 1


@pytest.mark.parametrize("team", ["red", "blue"])
def test_a_script_beats_chance_and_the_rewards_add_up_to_the_lead(team):
    leads = []
    with Batch("ball-game", f"team:{team}", 2, changes=SMALL | {"settings.duration_s": 30}) as batch:
        for policy in (runner, at_random(batch)):
            rewards = play(batch, policy)
            teams = [batch.metrics(copy)["teams"][team] for copy in range(2)]
            assert batch.terminated.all() and rewards.tolist() == [[each["lead"]] * 3 for each in teams]
            leads.append((sum(each["lead"] for each in teams), sum(each["goals"] for each in teams)))
    assert leads[0][0] > leads[1][0] and leads[0][1] > 0


def test_an_action_that_the_mode_forbids_leaves_the_choice_open():
    with Batch("ball-game", "red-*", changes={"settings.team_size": 2}) as batch:
        batch.reset(1)
        while not batch.observations[0, :, 5].all():
            batch.step([[ACTIONS.index("throw")] * 2])
        batch.step([[ACTIONS.index("throw"), ACTIONS.index("go_to_ball")]])
        assert list(batch.observations[0, :, 5]) == [1, 0]
        assert [entities(batch)[name]["details"]["action"] for name in ("red-1", "red-2")] == ["nothing", "go_to_ball"]


@pytest.mark.unsanitized
def test_an_episode_has_one_digest(muster):
    check_one_digest(muster, "ball-game", ["blue-*"], 30, SMALL)


@pytest.mark.parametrize("opponent", [policy_agent(runner), None], ids=["frozen", "silent"])
def test_a_recorded_episode_replays_without_the_callers_own_opponent(muster, opponent):
    with Batch("ball-game", "red-*", 2, changes=SMALL, players={"blue-*": opponent}, max_steps=3) as batch:
        batch.reset([1, 1], record=[muster.folder / "episode.trace", None])
        for _ in range(3):
            batch.step(np.ones(batch.action_shape))
        assert muster.json("replay", "episode.trace")["digest"] == batch.digest(0) == batch.digest(1)
