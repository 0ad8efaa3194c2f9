"""Wolves and sheep through snapshots, with real processes, and in the viewer."""

from pathlib import Path

import pytest
from browser import drive_page
from test_engine import engines, run


@pytest.mark.parametrize("scenario", ["wolves-and-sheep", "wolves-and-sheep-large", "wolves-and-sheep-steady"])
def test_a_snapshot_among_births_and_deaths_leaves_the_digest_unchanged(muster, scenario):
    words = ("open", scenario, "step", 12, "save", "mid", "step", 8, "resume", "mid", "step", 8)
    whole, resumed = engines(muster, *words)
    assert whole == resumed and whole["faults"] == []
    assert min(whole["metrics"].values()) > 0


@pytest.mark.unsanitized
def test_the_engine_a_run_and_a_snapshot_give_one_digest(muster):
    expected = run(muster, "wolves-and-sheep", ticks=20)
    assert engines(muster, "open", "wolves-and-sheep", "step", 12, "save", "mid", "step", 8) == [expected]
    assert run(muster, "--from", "mid", ticks=20) == expected


@pytest.mark.unsanitized
def test_the_page_shows_the_grass_and_the_animals(muster):
    started = muster.start_run("wolves-and-sheep")
    drive_page(muster, Path(__file__).with_name("page.test.js"))
    started.finish()
