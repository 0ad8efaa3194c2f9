"""Times learners: each Gymnasium environment beside an earlier commit's, and a batch beside the engine alone."""

import json
import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from deployment import BUILD, MUSTER, ROOT, has_world

ENVIRONMENTS = {"flock": "muster/Flock-v0", "ball-game": "muster/BallGame-v0"}
PACKAGE = BUILD / "share" / "muster" / "python"
PYTHON = ROOT / "build" / "tools" / "bin" / "python"
COPIES, TICKS = 64, 300


def time_environment(name: str, seconds: float, package: Path, command: Path) -> dict[str, float]:
    variables = {**os.environ, "PYTHONPATH": str(package), "MUSTER_COMMAND": str(command)}
    words = [PYTHON, "-B", Path(__file__).with_name("learner.py"), name, str(seconds)]
    return json.loads(subprocess.run(words, env=variables, stdout=subprocess.PIPE, check=True).stdout)


def run_environments(seconds: float, earlier: Path | None) -> dict[str, float]:
    if not PYTHON.exists():
        print("skipped the Gymnasium environments, since build/tools is absent", file=sys.stderr)
        return {}
    sides = {"muster": (PACKAGE, MUSTER)} | (
        {"earlier": (earlier.parents[2] / "agents/python", earlier)} if earlier else {}
    )
    return {
        f"{world}.{side}.{key}": figure
        for world, name in ENVIRONMENTS.items()
        if has_world(world)
        for side, places in sides.items()
        for key, figure in time_environment(name, seconds, *places).items()
    }


def run_batch(copies: int = COPIES) -> dict[str, float]:
    """Turns a second in the shipped flock: with every walker learning, and with the shipped walkers, in one run after
    another and in as many at once as there are cores."""
    sys.path.insert(0, str(PACKAGE))
    import muster
    import numpy as np

    with muster.Batch("flock", copies=copies) as batch:
        actions = np.random.default_rng(0).uniform(-1, 1, (16, *batch.action_shape)).astype(np.float32)
        turns = copies * batch.places * TICKS
        batch.reset(seed=0)
        began = time.perf_counter()
        for step in range(TICKS):
            batch.step(actions[step % len(actions)])
        rates = {"batch": turns / (time.perf_counter() - began)}
        if batch.tick(copies - 1) != TICKS + 1 or not (batch.status == muster.Place.ACTS).all():
            raise SystemExit("not every walker of the batch had its turns")
    for name, threads in (("engine", 1), ("engines", len(os.sched_getaffinity(0)))):
        runs = [muster.Simulation("flock", seed=seed, series=False) for seed in range(copies)]
        with ThreadPoolExecutor(threads) as pool:
            began = time.perf_counter()
            list(pool.map(lambda run: run.step(TICKS), runs))
            rates[name] = turns / (time.perf_counter() - began)
    return rates
