"""Runs the flock and the boids through one exercise each, and returns what was measured."""

import contextlib
import json
import os
import statistics
from pathlib import Path

from builds import example
from contenders import Figures, seconds_for, ticks_a_second
from deployment import Deployment, deploy, family_of, status_kib
from flock import WARM_UP_TICKS, flock

BOIDS_TICKS = 100
BOIDS_SEEDS = 5


def check_walkers(summary: dict[str, dict[str, object]], walkers: int) -> None:
    if summary["metrics"]["walkers"] != walkers:
        raise SystemExit(f"expected {walkers} walkers: {summary['metrics']}")


def run_flocks(walkers: int, seconds: float, earlier: Path | None) -> Figures:
    """Turns a second. All go through the same ticks."""
    words = flock(walkers, walkers // 2)
    with contextlib.ExitStack() as stack:
        runs = {
            "loaded": stack.enter_context(deploy(*words, "--in-process")),
            "two": stack.enter_context(deploy(*words)),
        }
        if earlier:
            runs["earlier"] = stack.enter_context(deploy(*words, muster=earlier))
        every = list(runs.values())
        for run in every:
            run.step(WARM_UP_TICKS)
        rates = ticks_a_second(every, seconds, alike=every)
        for run in every:
            run.control("stop")
            check_walkers(run.summary(), walkers)
    return {name: walkers * rate for name, rate in zip(runs, rates, strict=True)}


def weigh_and_stop(run: Deployment, walkers: int) -> Figures:
    """KiB an agent, over all processes of the run. The peak is an upper bound: it adds up each one's own peak, and in
    place of the environment's takes that of the largest process that the run ever had, which may be the one that
    prepared it."""
    pids = family_of(run.process.pid)
    steady = sum(status_kib(pid, "VmRSS") for pid in pids)
    peaks = sorted(status_kib(pid, "VmHWM") for pid in pids)
    run.control("stop")
    check_walkers(json.load(run.process.stdout), walkers)
    _, status, usage = os.wait4(run.process.pid, 0)
    run.process.returncode = os.waitstatus_to_exitcode(status)
    if run.process.returncode != 0:
        raise SystemExit(f"the flock of {walkers} ended with status {run.process.returncode}")
    return {"steady_kib": steady / walkers, "peak_kib": (sum(peaks[:-1]) + max(peaks[-1], usage.ru_maxrss)) / walkers}


def run_crowds(sizes: tuple[int, int]) -> list[Figures]:
    """Two flocks in process, which go through the same ticks in turn: two to warm up, and six that are timed."""
    with contextlib.ExitStack() as stack:
        runs = [stack.enter_context(deploy(*flock(size, size), "--in-process", awaits_agents=False)) for size in sizes]
        for run in runs:
            run.step(2)
        slices = [[seconds_for(run, 3) / 3 for run in runs] for _ in range(2)]
        return [
            {"ms": 1000 * statistics.mean(times), **weigh_and_stop(run, size)}
            for run, size, *times in zip(runs, sizes, *slices, strict=True)
        ]


def run_boids(scenario: str) -> float:
    """The median over some seeds of the milliseconds for a run's first ticks, without its start-up."""
    times = []
    for seed in range(1, BOIDS_SEEDS + 1):
        with deploy(*example("boids", scenario), "--in-process", "--seed", seed) as run:
            times.append(1000 * seconds_for(run, BOIDS_TICKS))
    return statistics.median(times)
