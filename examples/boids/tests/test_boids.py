"""Boids with real processes."""

import pytest
from test_engine import engines, run


@pytest.mark.unsanitized
@pytest.mark.parametrize("scenario", ["boids", "boids-large"])
def test_the_engine_a_run_and_a_snapshot_give_one_digest(muster, scenario):
    expected = run(muster, scenario, ticks=12)
    words = ("open", scenario, "step", 7, "save", "mid", "step", 5, "resume", "mid", "step", 5)
    assert engines(muster, *words) == [expected, expected]
    assert run(muster, "--from", "mid", ticks=12) == expected
