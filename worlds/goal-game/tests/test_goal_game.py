"""The goal game with real processes: whole games, faults, a poor radio, newcomers and bad input."""

import json
import shutil
from pathlib import Path

import pytest
from browser import drive_page
from faults import finish, start, undisturbed
from installed import output, pkg_config
from world_checks import (
    TRACE,
    assert_edit_is_refused,
    assert_ends_undisturbed,
    assert_no_fused_multiply_add,
    play_league,
)

WORLD = Path(__file__).parents[1]
AGENT_NAMES = {f"{team}-{rest}" for team in ("red", "blue") for rest in ["spawn", *map("soldier-{}".format, "123456")]}
COUNTERS = ("deliveries", "roams", "auctions", "deaths", "respawns")

# Six agents, and still auctions between teammates.
SMALL_GAME = ("goal-game", "--set", "agents.red-soldier.count=2", "--set", "agents.blue-soldier.count=2")

# At this speed a payload crosses the fort within a hundred ticks.
BRISK_GAME = (*SMALL_GAME, "--check-invariants", "--set", "settings.speed=40", "--set", "settings.fatigue_per_m=0.01")

# Soldiers die and come back, one is killed and two are added, and mail is late or lost.
EVENTFUL_GAME = (
    *(*SMALL_GAME, "--set", "settings.speed=60", "--set", "settings.fatigue_per_s=20"),
    *("--set", "settings.goals.red-base.respawn_s=1", "--set", "settings.goals.blue-base.respawn_s=1"),
    *("--set", "radio={loss: 0.1, delay_ticks: 2, jitter_ticks: 3}", "--check-invariants", "--set"),
    "events=[{tick: 20, kill: red-soldier-1}, {tick: 30, add: {pair: {role: soldier, team: blue, count: 2}}},"
    " {tick: 50, set: {settings.speed: 40}}, {tick: 70, restart: red-soldier-1}]",
)


@pytest.mark.unsanitized
def test_the_goal_game_is_fifteen_processes(muster):
    muster.start_run("goal-game")
    rows = muster.ps()
    assert set(rows) == AGENT_NAMES | {"environment"}
    assert len({row["pid"] for row in rows.values()}) == 15
    for name, row in rows.items():
        assert row["role"] in name
        assert Path(f"/proc/{row['pid']}/exe").resolve().name == row["role"]
        assert (row["state"], row["restarts"]) == ("up", 0)


@pytest.mark.unsanitized
def test_both_teams_deliver_roam_bid_die_and_respawn(muster):
    ticks, hosted = 9000, [f"--set=agents.{team}-soldier.per_process=all" for team in ("red", "blue")]
    summary = muster.json("run", "goal-game", *hosted, "--fast", "--ticks", ticks, "--seed", 1)
    assert (summary["seed"], summary["ticks"], summary["agents_down"]) == (1, ticks, [])
    assert summary["messages"] >= 12 * (ticks - 1)  # a percept for each soldier, once it has subscribed
    assert summary["wall_s"] > 0
    teams = summary["metrics"]["teams"]
    for counter in COUNTERS:
        assert min(teams["red"][counter], teams["blue"][counter]) > 0, counter
        assert summary["metrics"][counter] == teams["red"][counter] + teams["blue"][counter]
    assert 0 <= summary["metrics"]["deaths"] - summary["metrics"]["respawns"] <= 12


def entities(muster):
    return {entity["name"]: entity for entity in muster.json("status")["entities"]}


def test_a_killed_soldier_stays_down_and_a_teammate_wins_its_goal(muster):
    muster.start_run("goal-game", "--deadline", 600)
    muster("step", 60)
    owner = entities(muster)["flag"]["details"]["owner"]
    pid, place = muster.ps()[owner]["pid"], entities(muster)[owner]["position"]

    muster("kill", owner)
    assert pid not in muster.processes()
    muster("step", 120)
    assert muster.ps()[owner]["state"] == "down"
    assert muster.json("status")["agents_down"] == [owner]
    scene = entities(muster)
    assert scene[owner]["position"] == place
    heir = scene["flag"]["details"]["owner"]
    assert heir != owner
    assert scene[heir]["team"] == scene[owner]["team"]
    assert muster.json("inspect", heir)["memory"]["intention"]["goal"] == "flag"

    muster("restart", owner)
    assert muster.ps()[owner]["state"] == "up"
    muster("step", 120)
    assert entities(muster)[owner]["details"]["health"] < scene[owner]["details"]["health"]
    assert muster.json("inspect", owner)["memory"]["beliefs"]["health"] < scene[owner]["details"]["health"]
    assert muster.json("stop")["agents_down"] == []


def test_kill_9_snapshots_and_a_replay_leave_the_digest_unchanged(muster):
    expected = undisturbed(muster, *EVENTFUL_GAME, ticks=200)
    assert expected["metrics"]["respawns"] > 0
    run, control = start(muster, *EVENTFUL_GAME, "--ticks", 200, "--record", TRACE)
    victims = ("red-spawn", "environment", "pair-1", "red-soldier-2", "environment")
    for name in victims:
        control("step", count=17)
        control.kill_9(name)
        muster("snapshot", f"{name}.snapshot")
    assert_ends_undisturbed(muster, run, control, expected["digest"], len(victims) + 1, "--ticks", 200)
    for name in ("red-spawn", "pair-1"):
        assert undisturbed(muster, "--from", f"{name}.snapshot", ticks=200)["digest"] == expected["digest"]
    assert muster.json("replay", TRACE, "--agent", "red-soldier-2")["turns"] >= 199


@pytest.mark.unsanitized
def test_its_agents_keep_to_the_contract(muster):
    verified = undisturbed(muster, *SMALL_GAME, "--verify", ticks=16)
    assert verified["metrics"]["auctions"] > 0
    assert (verified["digest"], verified["restarts"]) == (undisturbed(muster, *SMALL_GAME, ticks=16)["digest"], 0)


@pytest.mark.unsanitized
def test_it_delivers_with_three_in_ten_messages_lost(muster):
    lossy = (*BRISK_GAME, "--set", "radio.loss=0.3")
    summary = undisturbed(muster, *lossy, ticks=500)
    assert summary["metrics"]["deliveries"] >= 2
    assert summary["digest"] == undisturbed(muster, *lossy, ticks=500)["digest"]
    assert summary["digest"] != undisturbed(muster, *BRISK_GAME, ticks=500)["digest"]


@pytest.mark.unsanitized
def test_it_delivers_during_and_after_a_partition(muster):
    partition = "radio.partitions=[{until: 300, isolate: [red-soldier-1, blue-soldier-1]}]"
    run, control = start(muster, *BRISK_GAME, "--set", partition)
    sniffer = muster.sniff("--json", "--performative", "cfp")
    control("step", count=300)
    during = control("status")["metrics"]["deliveries"]
    control("step", count=300)
    assert 0 < during < finish(run, control)["metrics"]["deliveries"]
    assert {(call["tick"] < 300, "lost" in call) for call in sniffer.lines()} == {(True, True), (False, False)}


@pytest.mark.unsanitized
def test_a_team_of_five_hundred_holds_an_auction(muster):
    team = ("--set", "agents.red-soldier.count=500", "--set", "agents.red-soldier.per_process=all")
    muster("run", "goal-game", *team, "--fast", "--ticks", 3, "--record", "run.trace")
    calls = muster("sniff", "run.trace", "--performative", "cfp", "--from", "red-*", "--json").stdout.splitlines()
    talk = muster("sniff", "run.trace", "--conversation", json.loads(calls[0])["conversation"], "--json").stdout
    said = [json.loads(line)["performative"] for line in talk.splitlines()]
    assert said.count("propose") > 400
    assert said.count("accept-proposal") + said.count("reject-proposal") == said.count("propose")


def test_the_medic_builds_from_the_installed_headers_alone(muster, prefix):
    shutil.copytree(WORLD / "agents/medic", muster.folder / "agents/medic")
    shutil.copy(WORLD / "agents/rejection.h", muster.folder / "agents")
    (muster.folder / "concepts").mkdir()
    generator, shipped = prefix / "libexec/muster/concepts", prefix / "share/muster/ontology"
    game = [shipped / "core.yaml", shipped / "goal-game.yaml"]
    output(generator, "concepts", *game, cwd=muster.folder)
    output(generator, "concepts", *game, shipped / "agenda.yaml", "agents/medic/medic-memory.yaml", cwd=muster.folder)
    sources = [*muster.folder.glob("agents/medic/*.c"), *muster.folder.glob("concepts/*.c")]
    output("gcc", "-I.", *sources, *pkg_config(prefix, "--cflags", "--libs"), "-o", "medic", cwd=muster.folder)
    words = ("run", "goal-game-combat", "--fast", "--ticks", 300, "--set", "settings.care.heal_below=1")
    own = muster.json(*words, "--set", f"agents.red-medic.command={json.dumps([str(muster.folder / 'medic')])}")
    assert own["metrics"]["teams"]["red"]["heals"] > 0
    assert own["digest"] == muster.json(*words)["digest"]


def test_a_newcomer_needs_a_team_that_plays(muster):
    start(muster, *SMALL_GAME)
    assert "teams that play: blue, red" in muster("add", "x", "--role", "soldier", "--team", "green", status=2).stderr


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [("respawn_s: 10", "respwan_s: 10", 'did you mean "respawn_s"'), ("[-48, 0, 0]", "[900, 0, 0]", "waypoint")],
)
def test_a_faulty_scenario_is_refused_with_its_file_and_line(muster, old, new, error):
    assert_edit_is_refused(muster, "goal-game", old, new, error)


def test_a_faulty_map_is_refused_with_its_line(muster):
    muster.write("wrong.obj", "v 0 0 0\nv 1 0 0\nl 1 3\n")
    stderr = muster("run", "goal-game", "--set", "settings.map=wrong.obj", status=2).stderr
    assert "wrong.obj:3: there is no vertex 3" in stderr


@pytest.mark.unsanitized
def test_the_digest_is_the_same_without_fused_multiply_add(muster):
    assert_no_fused_multiply_add(muster, "goal-game", 50)


@pytest.mark.unsanitized
def test_the_page_shows_the_fort_and_what_a_soldier_intends(muster):
    run = muster.start_run("goal-game", "--record", TRACE)
    drive_page(muster, Path(__file__).with_name("page.test.js"))
    run.finish()


@pytest.mark.unsanitized
def test_a_tournament_goes_by_deliveries(muster):
    sides, quick = ["blue-soldier", "red-soldier"], {"settings.speed": 30}
    for match, metrics in play_league(muster, "goal-game", sides, {"a": {}, "b": {}}, ticks=300, set=quick):
        blue, red = (metrics["teams"][team]["deliveries"] for team in ("blue", "red"))
        assert [side["score"] for side in match["sides"]] == [blue, red] and blue != red
        assert match["winner"] == match["sides"][red > blue]["name"]
