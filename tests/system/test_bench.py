"""The benchmark runs, its checks of the work done pass, and its arithmetic is right. Its speed is not judged here."""

import importlib
import json
import math
import shutil
import sys

import pytest
from harness import BUILD, ROOT, WORLDS


@pytest.fixture
def speed(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests" / "bench")
    return importlib.import_module("speed")


def test_a_ratio_is_the_median_of_the_laps_own_ratios(speed):
    laps = [{"own": 10, "peer": 20}, {"own": 30, "peer": 10}, {"own": 2000, "peer": 2500}]  # the medians' ratio is 1.5
    row = speed.Row("Ticks", {"Muster": "own", "libzmq": "peer"}, *speed.at_least(0.85))
    result, line = speed.judge(row, laps, pinned=False)
    assert result["ratio"] == {"median": 0.8, "min": 0.5, "max": 3}
    assert line == "| Ticks | 30 (10–2,000) | libzmq 20 | 0.8 (0.5–3) |"
    assert result["met"] is False


@pytest.mark.parametrize(("own", "pinned", "met"), [(12, True, True), (13, True, False), (13, False, None)])
def test_a_target_for_one_core_is_judged_only_there(speed, own, pinned, met):
    row = speed.Row("Trip", {"Muster": "own", "libzmq": "peer"}, *speed.at_most(1.2), only_pinned=True)
    assert speed.judge(row, [{"own": own, "peer": 10}], pinned)[0]["met"] is met


def test_a_target_for_every_lap_is_missed_by_one_bad_lap(speed):
    row = speed.Row("Messages", {"Muster": "own", "NATS": "peer"}, *speed.at_least(1), judged_by="min")
    result, line = speed.judge(row, [{"own": own, "peer": 10} for own in (9, 20, 30)], pinned=False)
    assert result["met"] is False
    assert line.endswith("| 2 (0.9–3); worst lap 0.9 |")


def test_a_row_without_its_peer_is_not_judged(speed):
    row = speed.Row("Flock", {"Muster": "own", "earlier": "absent"}, *speed.at_least(3.5))
    assert speed.judge(row, [{"own": 10}], pinned=False)[0]["met"] is None


@pytest.mark.unsanitized
def test_every_measure_gives_a_figure_for_every_contender(muster):
    path = f"{muster.env['PATH']}:/usr/sbin"
    if not (BUILD / "tests/bench/peer_nats").exists() or not shutil.which("nats-server", path=path):
        pytest.skip("NATS is absent; tests/bench/run.sh installs it")
    words = (
        "--small",
        "--laps",
        1,
        "--seconds",
        0.02,
        "--cores",
        "one",
        "--baseline",
        "none",
        "--json",
        "results.json",
    )
    script = ROOT / "tests/bench/speed.py"
    done = muster.spawn([sys.executable, "-B", script, *words], env={**muster.env, "PATH": path}).finish()
    results = json.loads((muster.folder / "results.json").read_text())["results"]["one"]
    has_game, has_flock = ((WORLDS / name).exists() for name in ("goal-game", "flock"))
    assert len(results) == 14 + 7 * has_game + 5 * has_flock
    assert ("skipped what needs" in done.stderr) == (not has_game or not has_flock)
    assert "skipped the comparison with commit none" in done.stderr
    for result in results:
        assert f"| {result['measure']} |" in done.stdout
        if not result["measure"].startswith("Paused"):  # which may use no time at all
            assert all(0 < figure["median"] < math.inf for figure in result["figures"].values()), result
