"""The benchmark runs, and its checks of the work done pass. Its figures are not judged here."""

import json
import shutil
import sys

import pytest
from harness import BUILD, ROOT


@pytest.mark.unsanitized
def test_every_measure_gives_a_figure_for_every_contender(muster):
    path = f"{muster.env['PATH']}:/usr/sbin"
    if not (BUILD / "tests/bench/peer_nats").exists() or not shutil.which("nats-server", path=path):
        pytest.skip("NATS is absent; tests/bench/run.sh installs it")
    words = ("--small", "--laps", 1, "--seconds", 0.02, "--cores", "one", "--json", "results.json")
    script = ROOT / "tests/bench/speed.py"
    done = muster.spawn([sys.executable, "-B", script, *words], env={**muster.env, "PATH": path}).finish()
    results = json.loads((muster.folder / "results.json").read_text())["results"]["one"]
    assert len(results) == 20
    for result in results[:-1]:
        assert f"| {result['measure']} |" in done.stdout
        own, other, *_ = (figure["median"] for figure in result["figures"].values())
        assert result["ratio"]["median"] == pytest.approx(own / other)
