"""Measures what `run --checkpoint` costs: the same run with and without it, in turns, in each lap.

The file lies in --folder, so name one on the disk that matters to you. The last line is for a bare fdatasync there.
"""

import argparse
import os
import statistics
import tempfile
import time
from pathlib import Path

from deployment import deploy, has_world
from flock import flock


def in_one_step(ticks):
    def measure(run):
        run.step(ticks)
        return ticks

    return measure


def step_by_step(run):
    for _ in range(300):
        run.step(1)
    return 300


CASES = {
    "Goal game in process, ticks a second": ("goal-game", ["--in-process"], in_one_step(60_000)),
    "Goal game in processes, ticks a second": ("goal-game", [], in_one_step(3_000)),
    "Flock of 10,000 in process, ticks a second": ("flock", ["--in-process", *flock(10_000, 1)[1:]], in_one_step(150)),
    "Goal game in process, `step` commands a second": ("goal-game", ["--in-process"], step_by_step),
}


def rate(scenario, flags, measure):
    with deploy(scenario, *flags) as run:
        began = time.monotonic()
        return measure(run) / (time.monotonic() - began)


def bare_sync_ms(path):
    seconds = []
    with path.open("ab", buffering=0) as file:
        for _ in range(101):
            began = time.monotonic()
            file.write(bytes(100))
            os.fdatasync(file.fileno())
            seconds.append(time.monotonic() - began)
    return statistics.median(seconds) * 1000


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--laps", type=int, default=5, help="(default 5)")
    parser.add_argument("--folder", default=".", help="(default .)")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        file = Path(folder).resolve() / "bench.checkpoint"
        for name, (scenario, flags, measure) in CASES.items():
            laps = []
            for _ in range(options.laps if has_world(scenario) else 0):
                laps.append((rate(scenario, [*flags, "--checkpoint", file], measure), rate(scenario, flags, measure)))
                file.unlink()
            if laps:
                kept, plain = map(statistics.median, zip(*laps, strict=True))
                ratios = [with_flag / without for with_flag, without in laps]
                spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f}–{max(ratios):.2f})"
                print(f"| {name} | {kept:,.0f} | {plain:,.0f} | {spread} |", flush=True)
        print(f"A bare sync takes {bare_sync_ms(file):.2f} ms.")


if __name__ == "__main__":
    main()
