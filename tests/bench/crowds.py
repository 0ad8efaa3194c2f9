"""Runs the flock and the boids through one exercise each, and returns what was measured."""

import contextlib
import os
import statistics
import subprocess
from pathlib import Path

from builds import example
from contenders import Figures, seconds_for, ticks_a_second
from deployment import MUSTER, Deployment, deploy, family_of, status_kib
from flock import WARM_UP_TICKS, flock

BOIDS_TICKS = 100
BOIDS_SEEDS = 5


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
            stop(run, walkers)
    return {name: walkers * rate for name, rate in zip(runs, rates, strict=True)}


def peak_kib_of_preparing(walkers: int) -> int:
    """A run begins with the short-lived process that `muster check` runs too."""
    with subprocess.Popen([MUSTER, "check", *flock(walkers, walkers)], stdout=subprocess.DEVNULL) as check:
        _, status, usage = os.wait4(check.pid, 0)
        check.returncode = os.waitstatus_to_exitcode(status)
    if check.returncode != 0:
        raise SystemExit(f"the flock of {walkers} was refused")
    return usage.ru_maxrss


def resident_kib(run: Deployment) -> int:
    return sum(status_kib(pid, "VmRSS") for pid in family_of(run.process.pid))


def peak_kib(run: Deployment, walkers: int) -> int:
    """Over all processes of the run. The supervisor has its own peak while the run is being prepared, and
    has given that memory back before it starts the others."""
    supervisor, *others = family_of(run.process.pid)
    preparing = status_kib(supervisor, "VmHWM") + peak_kib_of_preparing(walkers)
    running = status_kib(supervisor, "VmRSS") + sum(status_kib(pid, "VmHWM") for pid in others)
    return max(preparing, running)


def stop(run: Deployment, walkers: int) -> None:
    run.control("stop")
    if (metrics := run.summary()["metrics"])["walkers"] != walkers:
        raise SystemExit(f"expected {walkers} walkers: {metrics}")


def run_crowds(sizes: tuple[int, int]) -> list[Figures]:
    """Two flocks in process, which go through the same ticks in turn: two to warm up, and six that are timed."""
    with contextlib.ExitStack() as stack:
        runs = [stack.enter_context(deploy(*flock(size, size), "--in-process", awaits_agents=False)) for size in sizes]
        for run in runs:
            run.step(2)
        slices, resident = [], []
        for _ in range(2):
            slices.append([seconds_for(run, 3) / 3 for run in runs])
            resident.append(resident_kib(runs[1]))  # twice, since it is lower just after a checkpoint
        figures = [{"ms": 1000 * statistics.mean(times)} for times in zip(*slices, strict=True)]
        figures[1] |= {"steady_kib": max(resident) / sizes[1], "peak_kib": peak_kib(runs[1], sizes[1]) / sizes[1]}
        for run, size in zip(runs, sizes, strict=True):
            stop(run, size)
        return figures


def run_boids(scenario: str) -> float:
    """The median over some seeds of the milliseconds for a run's first ticks, without its start-up."""
    times = []
    for seed in range(1, BOIDS_SEEDS + 1):
        with deploy(*example("boids", scenario), "--in-process", "--seed", seed) as run:
            times.append(1000 * seconds_for(run, BOIDS_TICKS))
    return statistics.median(times)
