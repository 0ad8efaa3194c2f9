"""The ball game with real processes: whole matches, faults, and rules files."""

import itertools
import re
from pathlib import Path

import pytest
import yaml
from browser import expect_passes, serve, start_script
from faults import PATIENT, finish, start, undisturbed
from harness import FULL_SIZE
from studies import rows_of
from world_checks import (
    TRACE,
    assert_admits_only_agents_that_talk,
    assert_ends_undisturbed,
    assert_no_fused_multiply_add,
    play_league,
)

WORLD = Path(__file__).parents[1]
PAPER = (WORLD / "rules/paper.yaml").read_text()
PAIRS = ("ball-game-contagion", "--set", "settings.team_size=2", "--set", "settings.duration_s=30")


def own_rules(muster, text):
    return ("--set", f"settings.rules=!include {muster.write('mine.yaml', text)}")


@pytest.mark.parametrize(("size", "seconds"), [(6, 180), (1, 60), (50, 180 if FULL_SIZE else 6)])
@pytest.mark.unsanitized
def test_a_match_is_played_to_its_end(muster, size, seconds):
    changes = (f"--set=settings.team_size={size}", f"--set=settings.duration_s={seconds}")
    summary = muster.json("run", "ball-game", *changes, "--fast", "--check-invariants", *PATIENT)
    metrics = summary["metrics"]
    assert (metrics["period"], summary["restarts"], summary["agents_down"]) == ("over", 0, [])
    assert seconds <= metrics["played_s"] <= seconds + 0.5
    assert metrics["rules"]["neutral_2"] > 0
    assert metrics["goals"] == sum(team["goals"] for team in metrics["teams"].values())


def test_kill_9_a_snapshot_and_a_replay_leave_the_emotions_and_the_digest_unchanged(muster):
    expected = undisturbed(muster, *PAIRS, ticks=10000)["digest"]
    run, control = start(muster, *PAIRS, "--record", TRACE)
    control("step", count=200)
    for name in ("red-1", "red-2", "blue-1", "blue-2", "referee", "environment"):
        control("step", count=37)
        felt = control.memory("red-1")["emotions"]
        control.kill_9(name)
        assert control.memory("red-1")["emotions"] == felt != dict.fromkeys(felt, 0)
    assert_ends_undisturbed(muster, run, control, expected, 6)


@pytest.mark.unsanitized
def test_a_fourth_emotion_needs_only_the_file_which_the_trace_holds_whole(muster):
    fearful = (
        PAPER.replace("\nemotions:\n", "\nemotions:\n  fear: {upper: 0.1}\n")
        .replace("links: {joy: D, pride: D},", "links: {joy: D, pride: D, fear: U},")
        .replace("\nemotion_rules:\n", "\nemotion_rules:\n  fright: {event: pickup_succeeded, opponents: {fear: 1}}\n")
    )
    plain = undisturbed(muster, *PAIRS, *own_rules(muster, PAPER), ticks=600)["metrics"]
    summary = undisturbed(muster, *PAIRS, *own_rules(muster, fearful), "--record", "fear.trace", ticks=600)
    assert max(team["mean_emotions"]["fear"] for team in summary["metrics"]["teams"].values()) > 0
    assert summary["metrics"]["rules"] != plain["rules"]
    (muster.folder / "mine.yaml").unlink()
    assert muster.json("replay", "fear.trace")["digest"] == summary["digest"]


def test_the_shipped_study_fits_the_scenario_and_its_metrics(muster):
    plan = muster.json("study", WORLD / "studies/ball-game.yaml", "--check")
    assert (plan["points"], plan["runs"]) == (2, 200)


def variation(muster, scenario):
    """Of both teams' joy and pride: the share of the match spent beyond 0.8, and the swings between the thresholds."""
    muster("run", scenario, "--in-process", "--fast", "--series", "felt.csv", "--series-every", 20)
    rows = rows_of(muster.folder / "felt.csv")
    extreme, swings = [], 0
    for team, emotion in itertools.product(("red", "blue"), ("joy", "pride")):
        levels = [float(row[f"teams.{team}.emotions.{emotion}"]) for row in rows]
        extreme += [abs(level) > 0.8 for level in levels]
        swings += len(list(itertools.groupby(level > 0 for level in levels if abs(level) > 0.3))) - 1
    return sum(extreme) / len(extreme), swings


@pytest.mark.unsanitized
def test_emotions_vary_in_the_contagion_study_where_without_decay_they_stick(muster):
    study = yaml.safe_load((WORLD / "studies/ball-game-contagion.yaml").read_text())
    extreme, swings = variation(muster, study["scenario"])
    extreme_without_decay, swings_without_decay = variation(muster, "ball-game-contagion")
    assert extreme < 0.2 < extreme_without_decay
    assert swings > 2 * swings_without_decay


def test_a_team_takes_a_new_file_in_a_live_match(muster):
    run, control = start(muster, *PAIRS)
    muster.write("blue.yaml", PAPER.replace("added_go_to_ball", "fetch"))
    muster("set", "settings.team_rules.blue=!include blue.yaml")
    control("step", count=5)
    fired = [control.memory(name)["intention"]["fired"] for name in ("red-1", "blue-1")]
    assert fired == ["added_go_to_ball", "fetch"]
    assert finish(run, control)["metrics"]["rules"]["fetch"] == 2


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("version: 1", "version: 2", "above the maximum of 1"),
        ("{joy: D, pride: U, appreciation: D}", "{joy: D, pirde: U}", 'emotion "pirde" (did you mean "pride"?)'),
        ("own: {joy: -0.2, appreciation", "own: {fear: -0.2, appreciation", 'unknown emotion "fear"'),
        ("action: tackle", "action: trip", "expected nothing, get_up, tackle"),
        ("to_ball > far", "to_ball > very_far", 'column 11: unknown name "very_far"'),
        ("ahead: ball_to_goal", "ahead: ball_to_gaol", '(did you mean "ball_to_goal"?)'),
        ("pride:        {upper: 0.3", "pride: {upper: -0.5", "the lower threshold, -0.3, is above the upper, -0.5"),
        ("get_up,   strength: 1", "get_up, strength: -1", "-1 is below the minimum of 0"),
        ("to_ball > far", "near < to_ball < far", "column 16: comparisons do not chain"),
        ("neutral_1:", "tie: {mode: free, action: nothing}\n  Tie:", "reactive.tie: it is given twice"),
        (PAPER[PAPER.index("reactive:") :], "reactive: {}", 'the mode "defending" needs a rule'),
    ],
    ids=["version", "link", "emotion", "action", "band", "name", "thresholds", "strength", "chain", "twice", "empty"],
)
def test_a_faulty_rules_file_is_refused_with_its_name_and_line(muster, old, new, error):
    line = PAPER[: PAPER.index(old)].count("\n") + 1
    stderr = muster("run", "ball-game", *own_rules(muster, PAPER.replace(old, new, 1)), status=2).stderr
    assert f"mine.yaml:{line}: " in stderr
    assert error in stderr


def test_bands_out_of_order_are_refused_with_their_line(muster):
    text = (WORLD / "scenarios/ball-game.yaml").read_text().replace("../rules", str(WORLD / "rules"))
    line = text[: text.index("bands:")].count("\n") + 1
    stderr = muster("run", muster.write("bad.yaml", text.replace("middle: 12", "middle: 7")), status=2).stderr
    assert f"bad.yaml:{line}: settings.bands: middle, 7, must be beyond mid_near, 8" in stderr


def test_the_declared_rules_format_is_the_newest_that_is_read(muster):
    declared = int(re.search(r"^rules format (\d+)$", muster("--version").stdout, re.MULTILINE)[1])
    muster("check", "ball-game", "--set", f"settings.rules.version={declared}")
    newer = muster("check", "ball-game", "--set", f"settings.rules.version={declared + 1}", status=2)
    assert "settings.rules.version" in newer.stderr


@pytest.mark.unsanitized
def test_a_newcomer_can_only_talk(muster):
    assert_admits_only_agents_that_talk(muster, "ball-game", "player")


@pytest.mark.unsanitized
def test_the_digest_is_the_same_without_fused_multiply_add(muster):
    assert_no_fused_multiply_add(muster, "ball-game", 300)


@pytest.mark.unsanitized
def test_the_page_shows_a_ball_game_and_charts_its_emotions(muster):
    muster("run", "ball-game", "--fast", "--ticks", 1500, "--record", "run.trace")
    run = muster.start_run("ball-game")
    expect_passes(
        start_script(
            muster, Path(__file__).with_name("page.test.js"), serve(muster), TRACE_URL=serve(muster, "run.trace")
        )
    )
    run.finish()


@pytest.mark.unsanitized
def test_a_tournament_goes_by_goals(muster):
    player = Path(__file__).parents[1] / "leagues/ball-game/runner"
    entrants = {"shipped": {}, "runner": {"folder": str(player), "command": ["/usr/bin/python3", "player.py"]}}
    short = {"settings.team_size": 1, "settings.duration_s": 20}
    for match, metrics in play_league(muster, "ball-game", ["red", "blue"], entrants, set=short):
        assert [side["score"] for side in match["sides"]] == [
            metrics["teams"][team]["goals"] for team in ("red", "blue")
        ]
        assert match["winner"] == match["sides"][metrics["winner"] == "blue"]["name"]
