"""Billiards with real processes: whole games, redefinition in mid-shot, faults, and the viewer's API."""

import json
import sys
import urllib.error
import urllib.request
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from browser import expect_passes, serve, start_script
from faults import PATIENT, finish, start, undisturbed
from harness import until
from world_checks import (
    TRACE,
    assert_edit_is_refused,
    assert_ends_undisturbed,
    assert_no_fused_multiply_add,
    play_league,
)

SHORT_GAME = ("billiards", "--set", "settings.scoring.stroke_limit=4")

# It asks once at its start, and again when it is told that it may.
MOVER = """
import muster

agent = muster.Agent()

@agent.start
def ask(turn):
    turn.send("request", muster.ENVIRONMENT, turn.concepts.Adjustment(part="table.length", to=[4]))

@agent.on("inform", "situation")
def ask_again(turn, message):
    if any(grant.agent == "mover" for grant in message.content.privileges or []) and not message.content.adjustments:
        ask(turn)

@agent.on("refuse", "reason")
def refused(turn, message):
    turn.memory.setdefault("answers", []).append(message.content.text)

@agent.on("agree", "adjustment")
def agreed(turn, message):
    turn.memory["answers"].append("agreed")

agent.run()
"""

# White grazes the red at about tick 22 and meets the yellow at about tick 35, and that ends the game.
ONE_CANNON = [
    "billiards",
    "--set=agents.white.settings={kind: scripted, strokes: [{angle_deg: 0, speed: 1}]}",
    "--set=settings.scoring.stroke_limit=1",
    "--set=settings.balls.white.at=[1, 0]",
    "--set=settings.balls.red.at=[1.2, 0.052]",
    "--set=settings.balls.yellow.at=[1.4, -0.03]",
]


@pytest.mark.unsanitized
def test_a_game_is_played_to_its_target_score(muster):
    summary = muster.json("run", "billiards", "--fast", "--check-invariants", "--set", "tick_rate=5", *PATIENT)
    metrics = summary["metrics"]
    assert metrics["score"][metrics["winner"]] >= 50
    assert (summary["restarts"], summary["agents_down"]) == (0, [])


@pytest.mark.unsanitized
def test_pinball_scores_by_its_own_rules_and_its_agents_keep_to_the_contract(muster):
    metrics = muster.json("run", "pinball", "--fast", "--verify", "--check-invariants", *PATIENT)["metrics"]
    assert metrics["strokes"] == 10
    assert all(score > 0 and score % 10 == 0 for score in metrics["score"].values())


# White sends the red against the cushion 0.1 m from the middle pocket, which scores nothing.
ONE_NEAR_POT = [
    *ONE_CANNON,
    "--set=agents.white.settings.strokes.0.angle_deg=90",
    "--set=settings.balls.white.at=[1.8845, 0.2]",
    "--set=settings.balls.red.at=[1.8845, 0.6]",
]


@pytest.mark.parametrize(
    ("shot", "change", "score"),
    [
        (ONE_CANNON, "settings.scoring.cannon_points=7", 7),
        (ONE_CANNON, "settings.balls.yellow.at=[3, 0.5]", 0),
        (ONE_NEAR_POT, "settings.table.pocket_width=0.3", 3),
    ],
    ids=["cannon", "ball", "pocket"],
)
@pytest.mark.unsanitized
def test_a_redefinition_in_mid_shot_changes_the_score_and_replays(muster, shot, change, score):
    assert undisturbed(muster, *shot, ticks=1000)["metrics"]["score"]["white"] != score
    run, control = start(muster, *shot, "--record", "shot.trace")
    control("step", count=20)
    assert control("status")["entities"][0]["details"]["speed"] > 0
    muster("set", change)
    control("resume")
    summary = run.json()
    assert summary["metrics"]["score"]["white"] == score
    assert muster.json("replay", "shot.trace")["digest"] == summary["digest"]


def test_kill_9_a_snapshot_and_a_replay_in_mid_shot_leave_the_digest_unchanged(muster):
    expected = undisturbed(muster, *SHORT_GAME, ticks=10000)
    run, control = start(muster, *SHORT_GAME, "--record", TRACE)
    for name in ("referee", "yellow", "environment", "white"):
        control("step", count=25)
        assert control.memory("referee")["beliefs"]["phase"] == "rolling"
        control.kill_9(name)
    assert_ends_undisturbed(muster, run, control, expected["digest"], 4)


def test_a_fork_tells_the_players_of_a_ball_that_it_moves(muster):
    run, control = start(muster, "billiards")
    control("step", count=2)
    muster("snapshot", "aiming.snapshot")
    finish(run, control)
    run, control = start(muster, "--from", "aiming.snapshot", "--set", "settings.balls.red.at=[2, 0.5]")
    control("step")
    assert control.memory("white")["beliefs"]["balls"][2]["at"] == [2, 0.5, 0]
    finish(run, control)


def test_a_change_reaches_a_paused_referee_and_outlasts_the_environment(muster):
    run, control = start(muster, *ONE_CANNON)
    control("step", count=20)
    refused = muster("set", "settings.scoring.cannon_points=gain", status=2)
    assert "a cycle" in refused.stderr
    muster("set", "settings.scoring.cannon_points=red_points + 1")
    expected = {"is": "red_points + 1", "value": 4, "depends_on": ["red_points"]}
    assert control.memory("referee")["definitions"]["cannon_points"] == expected
    control.kill_9("environment")
    control.change(kill="referee")
    control("step", count=300)
    assert "waiting for referee\ndown: referee\n" in muster("status").stdout
    control.change(restart="referee", fresh=True)
    control("resume")
    assert run.json()["metrics"]["score"]["white"] == 4


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("cannon: hit_red &&", "cannon: hit_rde &&", 'column 1: unknown name "hit_rde" (did you mean "hit_red"?)'),
        ("red_potted || opponent_potted", "red_potted || pot", "column 15: a cycle: pot -> pot"),
        ("hazard: pot || in_off", "hazard: pot | in_off", 'column 5: unexpected "|"'),
        ("red: {at: red_spot", "red: {at: white_spot", "overlaps the white"),
        ("red: {at: red_spot", "red: {at: [4, 0]", "is off the table"),
    ],
)
def test_a_faulty_scenario_is_refused_with_its_file_and_line(muster, old, new, error):
    assert_edit_is_refused(muster, "billiards", old, new, error)


def test_a_cast_without_its_referee_or_with_a_third_player_is_refused(muster):
    players = "agents={white: {role: player}, yellow: {role: player}}"
    assert 'needs a referee called "referee"' in muster("check", "billiards", "--set", players, status=2).stderr
    third = "agents.blue={role: player}"
    assert "blue is one player too many" in muster("check", "billiards", "--set", third, status=2).stderr


def test_the_viewers_api_takes_a_move_and_a_redefinition(muster):
    run, control = start(muster, "billiards", "--set", "agents.white.settings.kind=human")
    control("step")
    viewer = muster.start("view", "--port", 0)
    until(lambda: viewer.stdout.endswith("\n"), "the viewer prints its URL")
    url = urlsplit(viewer.stdout.strip())
    headers = {"X-Muster-Token": (url.fragment or url.query).split("=")[-1]}

    def post(**body):
        request = urllib.request.Request(f"http://{url.netloc}/api/control", json.dumps(body).encode(), headers)
        try:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as response:
                return response.status, json.load(response)
        except urllib.error.HTTPError as error:
            return error.code, json.load(error)["error"]

    assert post(command="set", changes={"settings.table.max_speed": "2 + 2"}) == (200, {"tick": 1, "paused": True})
    assert post(command="set", changes={"settings.table.max_speed": "2 +"}) == (
        400,
        "settings.table.max_speed: column 4: the expression is incomplete",
    )
    assert post(command="set")[0] == post(command="send", to="white")[0] == 400
    (offer,) = control("status")["offers"]
    message = {key: offer[key] for key in ("to", "performative", "subject")}
    for speed, answer in ((offer["max"] + 1, "refuse"), (4, "agree")):
        status, replies = post(command="send", **message, content=dict(zip(offer["fields"], (0, speed), strict=True)))
        assert (status, [reply["performative"] for reply in replies]) == (200, [answer])
    assert finish(run, control)["metrics"]["strokes"] == 1


def test_check_judges_a_planned_definition_but_not_the_state_of_its_tick(muster):
    def check(*changes, status):
        events = [{"tick": 10 * number, "set": change} for number, change in enumerate(changes, 1)]
        return muster("check", "billiards", "--set", f"events={events}", status=status).stderr

    defines, uses = {"settings.scoring.bonus": "2"}, {"settings.scoring.cannon_points": "bonus + 1"}
    check(defines, uses, status=0)
    assert "events.0: settings.scoring.cannon_points" in check(uses, defines, status=2)
    check({"settings.balls.white.at": [1, 0]}, {"settings.balls.red.at": [1, 0]}, status=0)


def test_a_setting_that_changes_nothing_is_no_difference_in_a_replay_although_changes_are_announced(muster):
    recorded = muster.json("run", "billiards", "--fast", "--ticks", 30, "--record", TRACE)
    replayed = muster.json("replay", TRACE, "--set", "radio.loss=0")
    assert (replayed["digest"], replayed["messages"]) == (recorded["digest"], recorded["messages"])


@pytest.mark.unsanitized
def test_privileges_granted_in_a_live_run_outlast_kill_9_a_snapshot_and_a_replay(muster):
    mover = muster.write("mover.py", MOVER)

    def play(*flags, victims=()):
        run, control = start(muster, *SHORT_GAME, "--set=agents.white.settings.kind=human", "--ticks", 400, *flags)
        control("step")
        stroke = ("send", "--to", "white", "--performative", "request", "--subject", "stroke", "--content")
        muster(*stroke, '{"angle_deg": 0, "speed": 1}')
        assert "is one player too many" in muster("add", "blue", "--role", "player", status=2).stderr
        muster("add", "mover", "--role", "mover", "--", sys.executable, mover)
        control("step", count=5)
        assert control.memory("mover") == {"answers": ["mover does not have the privilege move_table"]}
        muster("set", "settings.privileges.mover.move_table=true", "settings.privileges.white.cue_moving=true")
        assert "agree" in muster(*stroke, '{"angle_deg": 90, "speed": 0.2}').stdout
        for name in victims:
            control.kill_9(name)
        control("step", count=5)
        assert control.memory("mover")["answers"][1:] == ["agreed"]
        assert control.memory("referee")["definitions"]["length"]["value"] == 4
        muster("set", "settings.privileges.white=null")
        return run, control

    run, control = play()
    control("resume")
    expected = run.json()
    assert expected["metrics"]["strokes"] > 1
    run, control = play("--record", TRACE, victims=("referee", "mover", "environment"))
    assert_ends_undisturbed(muster, run, control, expected["digest"], 3, "--ticks", 400)


@pytest.mark.unsanitized
def test_the_digest_is_the_same_without_fused_multiply_add(muster):
    assert_no_fused_multiply_add(muster, "billiards", 600)


@pytest.mark.unsanitized
def test_a_stroke_aimed_in_the_page_scores_and_its_replay_shows_the_contact(muster, tmp_path):
    run = muster.start_run("billiards", "--set", "agents.white.settings.kind=human", "--record", "run.trace")
    trace_url = tmp_path / "trace-url"
    node = start_script(muster, Path(__file__).with_name("page.test.js"), serve(muster), TRACE_URL_FILE=str(trace_url))
    until(lambda: run.process.poll() is not None or node.process.poll() is not None, "the game ends")
    if run.process.poll() == 0:
        trace_url.write_text(serve(muster, "run.trace"))
    expect_passes(node)


@pytest.mark.unsanitized
def test_a_tournament_goes_by_points(muster):
    entrants = {"planner": {}, "other": {}}
    short = {"settings.scoring.target_score": 2}
    for match, metrics in play_league(muster, "billiards", ["yellow", "white"], entrants, set=short):
        assert [side["score"] for side in match["sides"]] == [metrics["score"]["yellow"], metrics["score"]["white"]]
        assert match["winner"] == match["sides"][metrics["winner"] == "white"]["name"]


def test_a_player_that_never_strikes_forfeits_when_time_runs_out(muster):
    entrants = {"planner": {}, "idle": {"settings": {"kind": "human"}}}
    brief = {"settings.protocol.change_turn": "stopped -> turn = opponent"}
    for match, _ in play_league(muster, "billiards", ["white", "yellow"], entrants, ticks=1000, set=brief):
        forfeits = {side["name"]: side["forfeit"] for side in match["sides"]}
        assert match["winner"] == "planner" and not forfeits["planner"] and "held the game up" in forfeits["idle"]

    # White has the first stroke, so the world waits for it from tick 1, and a snapshot keeps the count.
    idle = ("billiards", "--set", "agents.white.settings.kind=human", "--set", "match={sides: [yellow, white]}")
    muster.start_run(*idle)
    muster("step", 107)
    muster("snapshot", "held.snapshot")
    muster("stop")
    resumed = muster.json("run", "--from", "held.snapshot", "--fast", "--ticks", 120)
    assert resumed["ticks_held_up"] == [0, 120 - 1 - 100]
