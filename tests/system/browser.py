"""Serves the viewer, and lets a file of Playwright tests drive its page."""

import os
import re
import shutil

from harness import MUSTER, until


def serve(muster, *operands):
    viewer = muster.start("view", *operands, "--port", 0)
    until(lambda: viewer.stdout.endswith("\n") or viewer.process.poll() is not None, "the viewer prints its URL")
    assert viewer.stdout.startswith("http://"), viewer.stderr
    return viewer.stdout


def start_script(muster, script, url, **settings):
    names = [os.environ["CHROMIUM"]] if "CHROMIUM" in os.environ else ["chromium-headless-shell", "chromium"]
    chromium = next(filter(None, map(shutil.which, names)), None)
    assert chromium, "these tests need chromium-headless-shell or chromium on the PATH, or in $CHROMIUM"
    settings |= {"VIEWER_URL": url.strip(), "MUSTER": str(MUSTER), "CHROMIUM": chromium}
    return muster.spawn(["node", "--test-reporter=tap", script], env=muster.env | settings)


def expect_passes(node):
    assert node.process.wait(600) == 0, node.stdout + node.stderr
    assert re.search(r"^# pass [1-9]", node.stdout, re.MULTILINE) and "not ok" not in node.stdout, node.stdout


def drive_page(muster, script, *operands):
    expect_passes(start_script(muster, script, serve(muster, *operands)))
