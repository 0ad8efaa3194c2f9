"""The parts of examples/learning that need only NumPy: the evaluation and the deployed player."""

import functools
import importlib
import json
import sys
from pathlib import Path

import numpy as np
import pytest
from faults import PATIENT

pytestmark = pytest.mark.unsanitized

EXAMPLE = Path(__file__).parents[1] / "examples/learning"


@pytest.fixture
def evaluate(monkeypatch):
    monkeypatch.syspath_prepend(EXAMPLE)
    yield importlib.import_module("evaluate")
    for name in ("evaluate", "actor", "features"):
        del sys.modules[name]


def test_the_deployed_players_repeat_a_match_of_the_evaluation(muster, evaluate, monkeypatch):
    short = functools.partial(evaluate.muster.Batch, changes={"settings.duration_s": 20})
    monkeypatch.setattr(evaluate.muster, "Batch", short)
    random, path = np.random.default_rng(1), muster.folder / "actor.npz"
    inputs = sys.modules["features"].features(np.zeros((1, 46), np.float32), np.ones((1, 10), bool)).size
    np.savez(path, random.normal(size=(inputs + 1, 16)), random.normal(size=(16 + 1, 10)))
    _, (lead, digest) = evaluate.play(evaluate.Actor(path), "blue", range(1, 3))

    command = json.dumps([sys.executable, str(EXAMPLE / "player.py"), str(path)])
    changes = (
        f"--set=agents.blue.command={command}",
        "--set=agents.blue.per_process=all",
        "--set=settings.duration_s=20",
    )
    summary = muster.json("run", "ball-game", "--seed", 2, *changes, "--fast", "--in-process", *PATIENT)
    assert (summary["digest"], summary["metrics"]["teams"]["blue"]["lead"]) == (digest, lead)


@pytest.mark.parametrize(("wins", "matches"), [(81, 263), (1, 29), (199, 200)])
def test_the_ends_of_the_interval_are_where_the_score_test_rejects(evaluate, wins, matches):
    scores = [(wins / matches - p) / np.sqrt(p * (1 - p) / matches) for p in evaluate.wilson_interval(wins, matches)]
    assert scores == pytest.approx([1.96, -1.96], abs=1e-4)
