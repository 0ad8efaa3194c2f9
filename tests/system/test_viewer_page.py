"""The viewer's page, in a browser."""

import pytest
from browser import drive_page, expect_passes, serve, start_script
from harness import ROOT

pytestmark = pytest.mark.unsanitized

SCRIPTS = ROOT / "tests/viewer"


def record(muster, ticks):
    muster("run", "testbed", "--fast", "--ticks", ticks, "--record", "run.trace")
    return "run.trace"


def test_the_parts_of_the_page_that_need_no_browser(muster):
    expect_passes(muster.spawn(["node", "--test-reporter=tap", SCRIPTS / "logic.test.js"]))


def test_the_page_shows_and_controls_a_live_run(muster):
    run = muster.start_run("testbed")
    expect_passes(start_script(muster, SCRIPTS / "live.test.js", serve(muster), RUN_PID=str(run.process.pid)))
    run.finish()


def test_the_page_reads_results_and_captions(muster):
    expect_passes(start_script(muster, SCRIPTS / "game.test.js", url=""))


def test_the_page_plays_a_trace(muster):
    trace = record(muster, 600)
    expect_passes(start_script(muster, SCRIPTS / "trace.test.js", serve(muster, trace), TRACE=trace))


def test_the_page_draws_any_world_from_its_description(muster):
    drive_page(muster, SCRIPTS / "worlds.test.js", record(muster, 1))


def test_the_page_charts_steers_and_draws_crowds_for_any_world(muster):
    drive_page(muster, SCRIPTS / "flat.test.js", record(muster, 1))


def test_the_page_draws_spaces_whose_bodies_come_and_go(muster):
    drive_page(muster, SCRIPTS / "spaces.test.js", record(muster, 1))


def test_the_page_fits_any_window_and_works_behind_a_proxy(muster):
    run = muster.start_run("testbed")
    drive_page(muster, SCRIPTS / "window.test.js")
    run.finish()
