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


@pytest.mark.unsanitized
def test_every_measure_gives_a_figure_for_every_contender(muster):
    path = f"{muster.env['PATH']}:/usr/sbin"
    if not (BUILD / "tests/bench/peer_nats").exists() or not shutil.which("nats-server", path=path):
        pytest.skip("NATS is absent; tests/bench/run.sh installs it")
    words = ("--small", "--laps", 1, "--seconds", 0.02, "--cores", "one", "--json", "results.json")
    script = ROOT / "tests/bench/speed.py"
    done = muster.spawn([sys.executable, "-B", script, *words], env={**muster.env, "PATH": path}).finish()
    results = json.loads((muster.folder / "results.json").read_text())["results"]["one"]
    has_game = (WORLDS / "goal-game").exists()
    assert (len(results), "skipped" in done.stderr) == ((20, False) if has_game else (14, True))
    for result in results:
        assert f"| {result['measure']} |" in done.stdout
        if result["ratio"]:  # all but the paused run, which may use no time at all
            assert all(0 < figure["median"] < math.inf for figure in result["figures"].values()), result
