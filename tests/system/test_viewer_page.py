"""Serves the viewer, and lets the Playwright tests in tests/viewer drive its page."""

import os
import re
import shutil

import pytest
from harness import MUSTER, ROOT, SANITIZED, until

pytestmark = pytest.mark.skipif(SANITIZED, reason="the page is the same in every build")


def serve(muster, *operands):
    viewer = muster.start("view", *operands, "--port", 0)
    until(lambda: viewer.stdout.endswith("\n") or viewer.process.poll() is not None, "the viewer prints its URL")
    assert viewer.stdout.startswith("http://"), viewer.stderr
    return viewer.stdout


def start_script(muster, script, url, **settings):
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert chromium, "these tests need chromium on the PATH, or in $CHROMIUM"
    settings |= {"VIEWER_URL": url.strip(), "MUSTER": str(MUSTER), "CHROMIUM": chromium}
    return muster.spawn(["node", "--test-reporter=tap", ROOT / "tests" / "viewer" / script], env=muster.env | settings)


def expect_passes(node):
    assert node.process.wait(600) == 0, node.stdout + node.stderr
    assert re.search(r"^# pass [1-9]", node.stdout, re.MULTILINE) and "not ok" not in node.stdout, node.stdout


def drive_page(muster, script, *operands):
    expect_passes(start_script(muster, script, serve(muster, *operands)))


def record(muster, ticks):
    muster("run", "goal-game", "--fast", "--ticks", ticks, "--record", "run.trace")
    return "run.trace"


def test_the_page_shows_and_controls_a_live_run(muster):
    run = muster.start_run("goal-game")
    drive_page(muster, "live.test.js")
    run.finish()


def test_the_page_plays_a_trace(muster):
    drive_page(muster, "trace.test.js", record(muster, 600))


def test_the_page_draws_any_world_from_its_description(muster):
    drive_page(muster, "worlds.test.js", record(muster, 1))


def test_the_page_charts_steers_and_draws_crowds_for_any_world(muster):
    drive_page(muster, "flat.test.js", record(muster, 1))


def test_the_page_shows_a_ball_game_and_charts_its_emotions(muster):
    muster("run", "ball-game", "--fast", "--ticks", 1500, "--record", "run.trace")
    run = muster.start_run("ball-game")
    expect_passes(start_script(muster, "ball-game.test.js", serve(muster), TRACE_URL=serve(muster, "run.trace")))
    run.finish()


def test_people_steer_g_bots_by_keyboard_mouse_and_gamepad(muster):
    humans = [f"--set=agents.{bot}.settings.kind=human" for bot in ("blue", "green", "red", "yellow")]
    run = muster.start_run("g-bots", *humans)
    drive_page(muster, "g-bots.test.js")
    run.finish()


def test_the_page_shows_each_walker_of_a_flock(muster):
    run = muster.start_run("flock", "--set", "settings.area=40")
    drive_page(muster, "flock.test.js")
    run.finish()


def test_a_stroke_aimed_in_the_page_scores_and_its_replay_shows_the_contact(muster, tmp_path):
    run = muster.start_run("billiards", "--set", "agents.white.settings.kind=human", "--record", "run.trace")
    trace_url = tmp_path / "trace-url"
    node = start_script(muster, "billiards.test.js", serve(muster), TRACE_URL_FILE=str(trace_url))
    until(lambda: run.process.poll() is not None or node.process.poll() is not None, "the game ends")
    if run.process.poll() == 0:
        trace_url.write_text(serve(muster, "run.trace"))
    expect_passes(node)
