"""What the tests of Python models share. The fixture `muster` hides the package, so they get its names from here."""

import re
from pathlib import Path

import pytest
from harness import SHARED
from muster import MusterError, Simulation

__all__ = [
    "MARKET",
    "MODELS",
    "TALLY",
    "MusterError",
    "Simulation",
    "designed",
    "edited",
    "line_of",
    "outcome",
    "simulated",
]

MODELS = Path(__file__).parent / "models"
MARKET = (MODELS / "market.py").read_text()
TALLY = (MODELS / "tally.py").read_text()


def designed():
    """The design's schelling.py, as written."""
    if not (SHARED / "design.md").exists():
        pytest.skip("../shared/design.md is absent")
    return re.search(r"### A model in Python.*?```python\n(.*?)```", (SHARED / "design.md").read_text(), re.S)[1]


def edited(source, *changes):
    """`changes` are each old text, which must occur once, and then its new one."""
    for old, new in zip(changes[::2], changes[1::2], strict=True):
        assert source.count(old) == 1, old
        source = source.replace(old, new)
    return source


def line_of(source, text):
    return source[: source.index(text)].count("\n") + 1


def outcome(summary):
    assert summary["faults"] == []
    return summary["ticks"], summary["digest"], summary["metrics"]


def simulated(model, ticks, seed=1, changes=None):
    with Simulation(model, seed, changes) as sim:
        sim.step(ticks)
        return sim.tick, sim.digest, sim.metrics
