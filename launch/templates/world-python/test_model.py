from pathlib import Path

import muster

MODEL = Path(__file__).with_name("model.py")


def test_every_berry_is_picked_or_left() -> None:
    with muster.Simulation(MODEL, seed=1, changes={"settings.growth": 5}) as simulation:
        simulation.step(100)
        assert simulation.metrics["picked"] > 0
        assert simulation.metrics["picked"] + simulation.metrics["left"] == 5 * 100


def test_the_seed_decides_the_run() -> None:
    def digest(seed: int) -> str:
        with muster.Simulation(MODEL, seed=seed) as simulation:
            simulation.step(20)
            return simulation.digest

    assert digest(1) == digest(1) != digest(2)
