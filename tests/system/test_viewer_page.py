"""Serves the viewer, and lets the Playwright tests in tests/viewer drive its page."""

import os
import re
import shutil

import pytest
from harness import MUSTER, ROOT, SANITIZED, until

pytestmark = pytest.mark.skipif(SANITIZED, reason="the page is the same in every build")


def drive_page(muster, script, *operands):
    chromium = shutil.which(os.environ.get("CHROMIUM", "chromium"))
    assert chromium, "these tests need chromium on the PATH, or in $CHROMIUM"
    viewer = muster.start("view", *operands, "--port", 0)
    until(lambda: viewer.stdout.endswith("\n") or viewer.process.poll() is not None, "the viewer prints its URL")
    assert viewer.stdout.startswith("http://"), viewer.stderr
    settings = {"VIEWER_URL": viewer.stdout.strip(), "MUSTER": str(MUSTER), "CHROMIUM": chromium}
    node = muster.spawn(["node", "--test-reporter=tap", ROOT / "tests" / "viewer" / script], env=muster.env | settings)
    assert node.process.wait(600) == 0, node.stdout + node.stderr
    assert re.search(r"^# pass [1-9]", node.stdout, re.MULTILINE) and "not ok" not in node.stdout, node.stdout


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
