"""Soldiers and medics as learners."""

import math

import numpy as np
import pytest
from episodes import at_random, check_digest_under_chaos, check_one_digest, close_to, entities, living, play, steps
from harness import WORLDS
from muster import Batch, Place

STAND, GIVE_UP, AHEAD, LEFT, PURSUE = 0, 1, 2, 4, 10
OWN, SLOTS, ORDERS = 13, 5, 15
TEAM_GOALS = {
    "red": ["flag", "chest", "red-roam-1", "red-roam-2", "red-roam-3"],
    "blue": ["chest", "flag", "blue-roam-1", "blue-roam-2", "blue-roam-3"],
}


def goals_of(observation):
    return observation[OWN : OWN + 9 * SLOTS].reshape(SLOTS, 9)


def courier(observation, mask):
    """Keeps to its goal, or else takes the nearest payload or patient. It attacks the weakest if it can."""
    goals = goals_of(observation)
    wanted = [slot for slot in range(SLOTS) if mask[PURSUE + slot] and (goals[slot, 3] or observation[1])]
    order = PURSUE + min(wanted, key=lambda slot: (-goals[slot, 1], goals[slot, 7])) if wanted else STAND
    return order + ORDERS * (len(mask) > ORDERS and mask[ORDERS])


def as_seen_by(team, start, end):
    """Red starts in the west of the fort and blue in the east, and y is up."""
    x, y, z = np.subtract(end, start)
    return np.array([x, -z, y] if team == "red" else [-x, z, y])


@pytest.fixture(scope="module")
def span():
    lines = (WORLDS / "goal-game/maps/fort.obj").read_text().splitlines()
    points = np.array([line.split()[1:4] for line in lines if line.startswith("v ")], float)
    return math.dist(points.min(0), points.max(0)), (points.min(0) + points.max(0)) / 2


def test_an_observation_and_a_mask_say_what_the_scene_and_the_percept_do(span):
    diagonal, centre = span
    seen = set()
    with Batch("goal-game-combat", ["red-soldier-*", "blue-soldier-*"], max_steps=150) as batch:
        for step, _ in enumerate(steps(batch, courier)):
            scene = entities(batch)
            for place, name in living(batch) if step % 12 == 0 else []:
                own, observation, mask = scene[name], batch.observations[0, place], batch.masks[0, place]
                team, at = own["team"], own["position"]
                expected = [own["details"]["health"] / 100, 0, *as_seen_by(team, centre, at) / (diagonal / 2)]
                assert observation[:5] == close_to(expected)

                for slot, (goal, row) in enumerate(zip(TEAM_GOALS[team], goals_of(observation), strict=True)):
                    owner, payload = scene[goal]["details"].get("owner"), scene.get(f"{goal}.payload")
                    is_ours = scene[goal]["team"] == team
                    assert mask[PURSUE + slot] == (is_ours and owner in (None, name))
                    if not is_ours:
                        assert not row.any()
                        continue
                    lies = bool(payload) and "carrier" not in payload["details"]
                    offset = as_seen_by(team, at, (payload if lies else scene[goal])["position"])
                    expected = [owner is None, owner == name, owner not in (None, name), bool(payload)]
                    assert row[:7] == close_to([*expected, *offset / diagonal])
                    assert (row[8] > 0) == lies
                    if owner == name:
                        corners = [at, *own["path"]]
                        way = sum(map(math.dist, corners, corners[1:]))
                        assert way - 2 * diagonal / 10 < row[7] * 2 * diagonal <= way + 1e-4
                        seen.add("fetches" if lies else "carries")
                assert mask[GIVE_UP] == ("goal" in own["details"])

                others = batch.view(0, place)["percepts"]["neighbourhood"]["neighbours"]
                expected = np.zeros((13, 6))
                for row, other in zip(expected, others, strict=False):
                    side, offset = 1 if other["team"] == team else -1, as_seen_by(team, at, other["position"])
                    row[:] = [side, *offset / 15, other["health"] / 100, other.get("exposed", False)]
                    seen.add("enemy" if other.get("exposed") else "other")
                assert observation[OWN + 9 * SLOTS :] == close_to(expected.ravel())
    assert seen == {"fetches", "carries", "enemy", "other"}


def test_the_state_has_every_soldier_and_goal(span):
    diagonal, centre = span
    with Batch("goal-game", "red-soldier-1", max_steps=20) as batch:
        play(batch, courier)
        rows, scene = batch.state().reshape(-1, 7), batch.scene()
    soldiers = [each for each in scene if each["kind"] == "soldier"]
    assert len(rows) == len(soldiers) + 10
    for row, soldier in zip(rows, soldiers, strict=False):
        details, offset = soldier["details"], as_seen_by("blue", centre, soldier["position"]) / (diagonal / 2)
        expected = [soldier["team"] == "red", *offset, details["health"] / 100, "goal" in details, details["carrying"]]
        assert row == close_to(expected)
    assert list(rows[12:, 5]) == ["owner" in each["details"] for each in scene if each["kind"] == "goal"]


@pytest.mark.parametrize(("scenario", "team"), [("goal-game", "red"), ("goal-game-combat", "blue")])
def test_a_script_delivers_more_than_chance_and_each_delivery_rewards_the_whole_team(scenario, team):
    delivered = []
    with Batch(scenario, f"team:{team}", max_steps=250) as batch:
        for policy in (courier, at_random(batch)):
            rewards = play(batch, policy)
            delivered.append(batch.metrics()["teams"][team]["deliveries"])
            assert (rewards == delivered[-1]).all()
    assert delivered[0] > delivered[1]


def test_a_heading_is_the_teams_own_and_a_soldier_keeps_to_the_speed_limit():
    changes = {"settings.spawn_radius": 0}
    with Batch("goal-game", ["red-soldier-1", "blue-soldier-1"], changes=changes, max_steps=2) as batch:
        play(batch, lambda *_: AHEAD)
        scene = entities(batch)
        assert scene["red-soldier-1"]["position"] == pytest.approx([-48 + 2 * 6 * 6 / 30, 0, 0])
        assert scene["blue-soldier-1"]["position"] == pytest.approx([48 - 2 * 6 * 6 / 30, 0, 0])


def test_a_wall_of_a_grid_stops_a_walk_and_is_masked(muster):
    muster.write("bend.map", "type octile\nheight 3\nwidth 5\nmap\n@@@@.\n@@@@.\n.....\n")
    settings = {"map": "bend.map", "starts": {"red": [0, 2, 0]}, "spawn_radius": 0}
    agents = {"red": {"role": "soldier", "team": "red"}}
    scenario = muster.scenario(agents, world="goal-game", settings=settings)
    with Batch(scenario, ticks_per_step=30) as batch:
        batch.reset(1)
        assert list(batch.observations[0, 0, 5:OWN]) == list(batch.masks[0, 0, AHEAD:]) == [1, 1, 0, 0, 0, 0, 0, 1]
        for order, end in ((LEFT, [0, 2, 0]), (AHEAD, [4, 2, 0]), (LEFT, [4, 0, 0])):
            batch.step([[order]])
            assert entities(batch)["red"]["position"] == pytest.approx(end)


def test_a_goal_is_claimed_by_one_of_two_and_can_be_given_up():
    with Batch("goal-game", "red-soldier-*") as batch:
        batch.reset(1)
        batch.step([[PURSUE] * 2 + [STAND] * 4])
        (owner,) = np.flatnonzero(batch.masks[0, :, GIVE_UP])
        assert entities(batch)["flag"]["details"]["owner"] == f"red-soldier-{owner + 1}" and owner < 2
        batch.step([[GIVE_UP] * 6])
        assert "owner" not in entities(batch)["flag"]["details"]


@pytest.mark.parametrize(("attack", "victim"), [(0, None), (1, "weak"), (2, "near")])
def test_an_attack_hurts_the_weakest_or_the_nearest_enemy(muster, attack, victim):
    muster.write("row.map", "type octile\nheight 1\nwidth 9\nmap\n.........\n")
    starts = {"red": [0, 0, 0], "near": [2, 0, 0], "weak": [8, 0, 0]}
    settings = {"map": "row.map", "starts": starts, "spawn_radius": 0, "fatigue_per_s": 0, "combat": {"enabled": True}}
    agents = {team: {"role": "soldier", "team": team} for team in starts}
    with Batch(muster.scenario(agents, world="goal-game", settings=settings)) as batch:
        batch.reset(1)
        names = [name for _, name in living(batch)]
        batch.step([[AHEAD if name == "weak" else STAND for name in names]])
        before = entities(batch)
        batch.step([[10 * attack if name == "red" else STAND for name in names]])
        lost = {name: before[name]["details"]["health"] - entities(batch)[name]["details"]["health"] for name in names}
    assert lost == pytest.approx({name: 15 * 6 / 30 * (name == victim) for name in names})


def test_a_medic_is_unarmed_and_treats_its_patients():
    with Batch("goal-game-combat", "red-medic", max_steps=300) as batch:
        play(batch, courier)
        assert not batch.masks[0, 0, ORDERS:].any() and batch.observations[0, 0, 1] == 1
        red = batch.metrics()["teams"]["red"]
    assert red["heals"] + red["revivals"] > 0


def test_the_dead_wait_for_their_wave_and_are_out_if_none_can_come():
    changes = {"settings.health": 1, "settings.goals.red-base.respawn_s": 2, "settings.goals.blue-base.respawn_s": 3}
    with Batch("goal-game", ["red-soldier-1", "blue-soldier-1"], changes=changes, max_steps=12) as batch:
        waits = set()
        for _ in steps(batch, lambda *_: STAND):
            for place, name in living(batch):
                is_alive = entities(batch)[name]["details"]["alive"]
                assert batch.status[0, place] == (Place.ACTS if is_alive else Place.WAITS)
                waits |= set() if is_alive else {name}
        assert len(waits) == 2
    changes = {"settings.health": 1, "settings.goals.red-base.team": "blue", "settings.starts.red": [-48, 0, 0]}
    with Batch("goal-game", "red-soldier-1", changes=changes, max_steps=12) as batch:
        play(batch, lambda *_: STAND)
        assert batch.terminated[0] and batch.status[0, 0] == Place.LEFT


@pytest.mark.unsanitized
def test_an_episode_has_one_digest_with_shipped_teammates_and_enemies(muster):
    check_one_digest(muster, "goal-game-combat", ["red-soldier-*", "blue-medic"], 30)


@pytest.mark.unsanitized
def test_killed_processes_leave_the_digest_as_it_is(muster):
    check_digest_under_chaos(muster, "goal-game-combat", ["red-soldier-*"])
