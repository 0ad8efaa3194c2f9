"""G-Bots with real processes: whole episodes, faults in mid-flight, a person's moves, and bad input."""

import json
import re
from pathlib import Path

import pytest
from browser import drive_page, expect_passes, start_script
from faults import PATIENT, finish, start, undisturbed
from harness import FULL_SIZE, until
from test_overwriting import assert_others_are_kept
from world_checks import (
    TRACE,
    assert_admits_only_agents_that_talk,
    assert_edit_is_refused,
    assert_ends_undisturbed,
    assert_no_fused_multiply_add,
    play_league,
)

HUMAN = ("g-bots", "--set", "agents.red.settings.kind=human")
WEIGHTS = Path(__file__).parents[1] / "networks/g-bots.weights"


def entities(control):
    return {entity["name"]: entity for entity in control("status")["entities"]}


def step_to_mid_flight(control):
    """Until a thrown rock and a bot are both in the air."""
    for _ in range(200):
        control("step", count=3)
        details = [entity["details"] for entity in entities(control).values()]
        if any(each.get("status") == "thrown" for each in details) and any(
            each.get("grounded") is False for each in details
        ):
            return
    pytest.fail("nothing flies")


def steer(muster, status=0, **levers):
    words = ("--to", "red", "--performative", "request", "--subject", "steering", "--content", json.dumps(levers))
    return muster("send", *words, status=status)


@pytest.mark.unsanitized
def test_four_bots_cross_between_planets_and_play_to_a_winner(muster):
    summary = muster.json("run", "g-bots", "--fast", "--check-invariants", *PATIENT)
    metrics = summary["metrics"]
    assert [name for name, bot in metrics["bots"].items() if not bot["ejections"]] == [metrics["winner"]]
    assert metrics["ejections"] == 3
    assert metrics["throws"] >= metrics["hits"] >= 9
    assert metrics["launches"] >= metrics["crossings"] > 0
    assert (summary["restarts"], summary["agents_down"]) == (0, [])


@pytest.mark.unsanitized
def test_every_kind_of_player_keeps_to_the_contract(muster):
    kinds = {"blue": "{aim: neural}", "green": "{aim: straight}", "red": "{kind: random}"}
    flags = [f"--set=agents.{name}.settings={settings}" for name, settings in kinds.items()]
    summary = muster.json("run", "g-bots", *flags, "--fast", "--verify", "--ticks", 100, *PATIENT)
    assert summary["metrics"]["throws"] > 0
    assert (summary["restarts"], summary["agents_down"]) == (0, [])


def test_kill_9_a_snapshot_and_a_replay_in_mid_flight_leave_the_digest_unchanged(muster):
    expected = undisturbed(muster, "g-bots", ticks=700)
    run, control = start(muster, "g-bots", "--ticks", 700, "--record", TRACE)
    victims = ("blue", "referee", "green", "environment", "red", "yellow")
    for name in victims:
        step_to_mid_flight(control)
        control.kill_9(name)
    step_to_mid_flight(control)
    assert_ends_undisturbed(muster, run, control, expected["digest"], len(victims), "--ticks", 700)


def start_and_change_the_physics(muster, *flags):
    run, control = start(muster, "g-bots-orbits", "--set", "agents.red.settings.aim=neural", "--ticks", 120, *flags)
    control("step", count=20)
    muster("set", "settings.gravitational_constant=0.9", "settings.air_resistance=0.1", "settings.bot.throw_speed=19")
    return run, control


@pytest.mark.unsanitized
def test_live_physics_among_moving_planets_outlasts_a_kill_a_snapshot_and_a_replay(muster):
    run, control = start_and_change_the_physics(muster)
    control("resume")
    expected = run.json()
    assert expected["metrics"]["throws"] > 0
    run, control = start_and_change_the_physics(muster, "--record", TRACE)
    for name in ("environment", "red"):
        control("step", count=10)
        control.kill_9(name)
    control("step", count=10)
    assert_ends_undisturbed(muster, run, control, expected["digest"], 2, "--ticks", 120)


@pytest.mark.unsanitized
def test_aims_that_know_gravity_beat_straight_aim_in_the_shipped_league(muster):
    league = Path(__file__).parents[1] / "leagues/g-bots.yaml"
    if not FULL_SIZE:
        league = muster.write("league.yaml", league.read_text().replace("seeds: 100", "seeds: 2"))
    played = muster.start("tournament", league, "--out", "league", "--json")
    played.process.wait()
    duels = [played.json()["cross_table"][aim]["straight"] for aim in ("simulate", "neural")]
    assert [sum(each.values()) for each in duels] == [200 if FULL_SIZE else 4] * 2
    if not FULL_SIZE:  # So few say something only together.
        duels = [{key: sum(each[key] for each in duels) for key in ("won", "lost")}]
    assert all(each["won"] >= 0.6 * (each["won"] + each["lost"]) > 0 for each in duels), duels


def test_a_persons_moves_outlast_the_environment_and_replay(muster):
    run, control = start(muster, *HUMAN, "--record", "human.trace")
    control("step")
    assert [pad["to"] for pad in control("status")["pads"]] == ["red"]
    assert "agree" in steer(muster, drive=1, launch=1).stdout
    control("step", count=30)
    control.kill_9("environment")
    assert entities(control)["red"]["details"]["launch_charge"] == 1
    steer(muster)
    control("step", count=5)
    summary = finish(run, control)
    assert summary["metrics"]["bots"]["red"]["launches"] == 1
    assert muster.json("replay", "human.trace")["digest"] == summary["digest"]


def test_an_impossible_lever_never_reaches_the_physics(muster):
    run, control = start(muster, *HUMAN)
    control("step")
    assert "drive: 2 is above the maximum" in steer(muster, status=2, drive=2).stderr
    for drive in (float("nan"), float("inf")):
        message = {"to": "red", "performative": "request", "subject": "steering", "content": {"drive": drive}}
        assert "finite" in control.reply("change", event={"tick": 0, "send": message})["error"]
    control("step", count=10)
    assert entities(control)["red"]["details"]["speed"] == 0
    finish(run, control)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("at: [7, -13]", "at: [-9, -13]", "planet moss overlaps planet ember"),
        ("red: {role: player}", "red: {role: player, settings: {at: [16, 8]}}", "bot red is inside planet slate"),
        ("bot: {material: rubber}", "bot: {material: ruber}", 'unknown material "ruber" (did you mean "rubber"?)'),
        ("mass: 175", "mass: -175", "mass: -175 is below the minimum"),
        ("seed: 1", "tick_rate: 4", "at least 5 ticks a second"),
    ],
)
def test_a_faulty_scenario_is_refused_with_its_file_and_line(muster, old, new, error):
    assert_edit_is_refused(muster, "g-bots", old, new, error)


def test_truncated_weights_are_refused_before_any_player_starts(muster):
    (muster.folder / "half.weights").write_bytes(WEIGHTS.read_bytes()[:5000])
    stderr = muster("check", "g-bots", "--set", "settings.weights=half.weights", status=2).stderr
    assert "half.weights" in stderr
    assert "truncated" in stderr


@pytest.mark.unsanitized
def test_a_newcomer_can_only_talk(muster):
    assert_admits_only_agents_that_talk(muster, "g-bots", "player")


@pytest.mark.unsanitized
def test_the_digest_is_the_same_without_fused_multiply_add(muster):
    assert_no_fused_multiply_add(muster, "g-bots", 300)


def test_train_replaces_only_weights_and_no_snapshot_replaces_them(muster):
    train = ("train", "--examples", 1, "--cases", 1, "--out")
    muster.start_run("empty")
    muster("snapshot", "snapshot")
    assert_others_are_kept(muster, train, "snapshot")
    weights = muster.write("old.weights", WEIGHTS.read_bytes())
    assert "left as it is" in muster("snapshot", weights, status=2).stderr
    muster(*train, "old.weights")
    assert weights.read_bytes() != WEIGHTS.read_bytes()


@pytest.mark.unsanitized
def test_people_steer_g_bots_by_keyboard_mouse_and_gamepad(muster):
    humans = [f"--set=agents.{bot}.settings.kind=human" for bot in ("blue", "green", "red", "yellow")]
    run = muster.start_run("g-bots", *humans)
    drive_page(muster, Path(__file__).with_name("page.test.js"))
    run.finish()


@pytest.mark.unsanitized
def test_a_tournament_goes_to_the_last_bot_left(muster):
    entrants = {"shipped": {}, "idle": {"settings": {"kind": "idle"}}}
    duel = {"agents.green.count": 0, "agents.yellow.count": 0, "settings.hits_to_eject": 1}
    for match, metrics in play_league(muster, "g-bots", ["red", "blue"], entrants, set=duel):
        assert match["winner"] == match["sides"][metrics["winner"] == "blue"]["name"] == "shipped"


@pytest.mark.unsanitized
def test_the_documented_game_waits_for_a_person_who_opens_it_late(muster, tmp_path):
    run = muster.start("run", "g-bots", "--view", "--set", "agents.blue.settings.kind=human", "--port", 0)
    url = until(lambda: "running" in run.stderr and re.search(r"http://\S+", run.stderr), "the run has started")[0]
    muster("pause")
    muster("step", 900 - muster.json("status")["tick"])  # to 30 s; a game that did not wait ejects blue after 7
    ended = tmp_path / "ended"
    node = start_script(muster, Path(__file__).with_name("late.test.js"), url, ENDED_FILE=str(ended))
    until(lambda: run.process.poll() is not None or node.process.poll() is not None, "the game ends")
    ended.touch()
    expect_passes(node)
    assert run.process.poll() == 0
