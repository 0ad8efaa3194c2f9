"""The flock with real processes: the shipped scenario, faults, and bad input."""

import itertools
import math
from pathlib import Path

import pytest
from browser import drive_page
from faults import finish, start, undisturbed
from world_checks import TRACE, assert_edit_is_refused, assert_ends_undisturbed, assert_no_fused_multiply_add

HUDDLE = ("flock", "--set", "settings.area=6", "--set", "settings.utilisation=0.2", "--set", "settings.rules=fuzzy")


def least_gap(entities, side):
    def gap(a, b):
        x, y = (math.remainder(a["position"][axis] - b["position"][axis], side) for axis in (0, 1))
        return math.hypot(x, y) - a["details"]["radius"] - b["details"]["radius"]

    return min(itertools.starmap(gap, itertools.combinations(entities, 2)))


@pytest.mark.unsanitized
def test_the_shipped_flock_has_a_process_for_each_walker_and_no_overlap(muster):
    run, control = start(muster, "flock", "--set", "settings.warm_up_s=0", "--check-invariants")
    pids = {row["pid"] for row in control.ps().values() if row["role"] == "walker"}
    control("step", count=20)
    entities = control("status")["entities"]
    metrics = finish(run, control)["metrics"]
    assert len(pids) == len(entities) == metrics["walkers"] == 75
    assert least_gap(entities, side=10) >= 0
    assert 0 < metrics["effective_speed"] < 1


@pytest.mark.unsanitized
def test_a_lone_walker_makes_its_desired_speed(muster):
    lone = ("flock", "--set", "agents.walker.count=1", "--set", "settings.speed=1.4")
    assert undisturbed(muster, *lone, ticks=150)["metrics"]["effective_speed"] == pytest.approx(1.4, abs=1e-12)


@pytest.mark.unsanitized
def test_the_walkers_keep_to_the_contract(muster):
    assert (
        undisturbed(muster, *HUDDLE, "--verify", ticks=15)["digest"] == undisturbed(muster, *HUDDLE, ticks=15)["digest"]
    )


def test_kill_9_a_snapshot_and_a_replay_leave_the_digest_unchanged(muster):
    expected = undisturbed(muster, *HUDDLE, ticks=120)["digest"]
    run, control = start(muster, *HUDDLE, "--ticks", 120, "--record", TRACE)
    for name in ("walker-2", "environment"):
        control("step", count=25)
        control.kill_9(name)
    assert_ends_undisturbed(muster, run, control, expected, 2, "--ticks", 120)


@pytest.mark.unsanitized
def test_the_digest_is_the_same_however_the_walkers_are_hosted_and_after_kill_9_of_a_host(muster):
    def hosted(number):
        return (*HUDDLE, "--set", "settings.area=12", "--set", f"agents.walker.per_process={number}")

    alone, together = (undisturbed(muster, *hosted(number), ticks=30) for number in (1, "all"))
    run, control = start(muster, *hosted(10), "--ticks", 30)
    assert len({row["pid"] for row in control.ps().values() if row["role"] == "walker"}) == 2
    control("step", count=15)
    control.kill_9("walker-2")
    control("resume")
    summary = run.json()
    assert (summary["digest"], together["digest"], summary["restarts"]) == (alone["digest"], alone["digest"], 1)


@pytest.mark.parametrize(
    ("old", "new", "error"),
    [
        ("utilisation: 0.15", "utilisation: 0.95", "0.95 cannot be packed; the most is 0.75"),
        ("distance: far, angle: aside", "distance: far, angle: asdie", 'no set "asdie" (did you mean "aside"?)'),
        ("ahead: [[0, 1], [90, 0]]", "ahead: [[0, 2], [90, 0]]", "from 0 to 1, not 2"),
    ],
)
def test_a_faulty_scenario_is_refused_with_its_file_and_line(muster, old, new, error):
    assert_edit_is_refused(muster, "flock", old, new, error)


@pytest.mark.unsanitized
def test_the_digest_is_the_same_without_fused_multiply_add(muster):
    assert_no_fused_multiply_add(muster, "flock", 30, "--set", "agents.walker.per_process=all")


@pytest.mark.unsanitized
def test_the_page_shows_each_walker_of_a_flock(muster):
    run = muster.start_run("flock", "--set", "settings.area=40")
    drive_page(muster, Path(__file__).with_name("page.test.js"))
    run.finish()
