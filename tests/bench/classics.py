"""Runs the models of examples/models beside Mesa's. It needs a Python that has Mesa, which tests/bench/run.sh makes.

`time LAP` prints one lap's milliseconds as JSON. `agree` compares the main curves over 30 seeds.
"""

import gc
import json
import statistics
import sys
import time
from pathlib import Path
from typing import NamedTuple

sys.path.append(str(Path(__file__).parents[2] / "examples" / "models"))

import boids
import frames
import muster
import schelling
import wolf_sheep
from peers import mesa_models

SEEDS = 30


class Case(NamedTuple):
    world: type
    peer: type
    ticks: int
    settings: dict
    runs: int  # in a lap


WOLVES = {"side": 100, "sheep": 1000, "wolves": 500, "regrowth": 10, "sheep_breeding": 0.4, "wolf_breeding": 0.2}
CASES = {
    "schelling.small": Case(schelling.Town, mesa_models.Town, 20, {}, 10),
    "schelling.large": Case(
        schelling.Town, mesa_models.Town, 20, {"side": 100, "residents": 8000, "radius": 2, "wanted": 8}, 1
    ),
    "wolves.small": Case(wolf_sheep.Pasture, mesa_models.Pasture, 100, {}, 30),
    "wolves.large": Case(wolf_sheep.Pasture, mesa_models.Pasture, 100, WOLVES, 1),
    "boids.small": Case(boids.Sky, mesa_models.Sky, 100, {}, 2),
    "boids.large": Case(boids.Sky, mesa_models.Sky, 100, {"side": 150, "birds": 400, "sight": 15}, 1),
}


def run_muster(case, seed):
    """The metrics after each tick."""
    changes = {f"settings.{name}": value for name, value in case.settings.items()}
    curves = []
    with muster.Simulation(case.world, seed=seed, changes=changes) as sim:
        for _ in range(case.ticks):
            sim.step()
            curves.append(sim.metrics)
    return curves


def run_mesa(case, seed):
    model, curves = case.peer(seed, **case.settings), []
    for _ in range(case.ticks):
        model.step()
        curves.append(model.metrics())
    return curves


def ms_of(run, case, seed):
    gc.collect()  # or one side would pay for the other's garbage
    began = time.perf_counter()
    run(case, seed)
    return 1000 * (time.perf_counter() - began)


def time_lap(lap):
    figures = {}
    for name, case in CASES.items():
        for run in (run_muster, run_mesa):  # each imports something when it is first used
            run(case._replace(ticks=1, settings={}), 1)
        seeds = range(1 + lap * case.runs, 1 + (lap + 1) * case.runs)
        times = [(ms_of(run_muster, case, seed), ms_of(run_mesa, case, seed)) for seed in seeds]
        figures[f"{name}.muster"], figures[f"{name}.mesa"] = map(statistics.fmean, zip(*times, strict=True))
    _, run, _, frame = frames.measure(*frames.SOURCES["schelling.py"], repeats=3)
    print(json.dumps(figures | {"frame.run": 1000 * run, "frame.read": 1000 * frame}))


def compare(own, peer):
    """For one metric, by seed and tick: the widest gap between the means, in the spread between seeds, and its tick."""
    gaps = []
    for tick, (ours, theirs) in enumerate(zip(zip(*own, strict=True), zip(*peer, strict=True), strict=True), 1):
        spread = ((statistics.variance(ours) + statistics.variance(theirs)) / 2) ** 0.5
        gap = abs(statistics.fmean(ours) - statistics.fmean(theirs))
        gaps.append((gap / spread if spread else float("inf") if gap else 0, tick))
    return max(gaps)


def agree():
    print("| Model | Curve | Muster at the end | Mesa at the end | Widest gap, in standard deviations |")
    print("|---|---|---|---|---|")
    widest = 0
    for name, case in CASES.items():
        sides = [[run(case, seed) for seed in range(1, SEEDS + 1)] for run in (run_muster, run_mesa)]
        for metric in sides[1][0][0]:
            own, peer = ([[metrics[metric] for metrics in curves] for curves in side] for side in sides)
            ends = [[curve[-1] for curve in side] for side in (own, peer)]
            shown = " | ".join(
                f"{statistics.fmean(end):.4g} ± {float(f'{statistics.stdev(end):.2g}'):g}" for end in ends
            )
            gap, tick = compare(own, peer)
            widest = max(widest, gap)
            print(f"| {name.replace('.', ', ')} | {metric} | {shown} | {gap:.2f}, at tick {tick} |", flush=True)
    sys.exit("a gap is wider than the spread between seeds" if widest > 1 else 0)


if __name__ == "__main__":
    if sys.argv[1:2] == ["time"]:
        time_lap(int(sys.argv[2]))
    elif sys.argv[1:] == ["agree"]:
        agree()
    else:
        sys.exit(__doc__)
