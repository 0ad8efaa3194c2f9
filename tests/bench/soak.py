"""Runs the goal game for a long time, and fails if memory, open descriptors or the run folder grow.

Each sample is taken with the clock held. The first tenth of the run is warm-up. A figure has grown if its peak is above
its first sample by more than the slack, which allows for a late high-water mark in a buffer and for a control
connection that is still closing. The folder's size swings with the checkpoint's, which depends on what the agents are
doing. So it has grown if its least size in the second half of the samples is above that in the first.
"""

import argparse
import os
import sys
import time

from deployment import goal_game, private_kib

SLACK = {"private KiB": 512, "descriptors": 1, "KiB on disk": 32}


def sample(run):
    """A map from (what, unit) to a figure."""
    pids = {"supervisor": run.process.pid} | {name: row["pid"] for name, row in run.control.ps().items()}
    time.sleep(0.05)  # for the environment to close its end of the control connections
    figures = {}
    for name, pid in pids.items():
        figures[name, "private KiB"] = private_kib(pid)
        figures[name, "descriptors"] = len(os.listdir(f"/proc/{pid}/fd"))
    # A draft exists only while a file is written, and then replaces it.
    files = (path for path in run.folder.rglob("*") if path.suffix != ".draft")
    figures["run folder", "KiB on disk"] = sum(path.stat().st_size for path in files) // 1024
    return figures


def growth(series, unit):
    half = (len(series) + 1) // 2
    if unit == "KiB on disk" and series[half:]:
        return min(series[half:]) - min(series[:half])
    return max(series) - series[0]


def read_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ticks", type=int, default=1_000_000, help="default 1000000")
    parser.add_argument("--samples", type=int, default=100, help="default 100")
    options = parser.parse_args()
    if not 2 <= options.samples <= options.ticks:
        parser.error("it takes at least two samples, and a tick for each")
    return options


def main():
    options = read_options()
    samples = []
    with goal_game() as run:
        tick = 0
        for number in range(1, options.samples + 1):
            goal = options.ticks * number // options.samples
            while tick < goal:  # in steps that end well within the client's patience
                tick = run.control("step", count=min(goal - tick, 10_000))["tick"]
            if tick * 10 >= options.ticks:
                samples.append(sample(run))
        run.control("stop")
        summary = run.summary()
    print(f"{summary['ticks']} ticks, {summary['messages']} messages, {summary['restarts']} restarts")
    print(f"\n{'':30} {'first':>8} {'last':>8} {'peak':>8}")
    failed = summary["restarts"] > 0  # a new process would hide a leak
    for what, unit in sorted(samples[0], key=lambda key: key[1]):
        series = [figures[what, unit] for figures in samples]
        grew = growth(series, unit) > SLACK[unit]
        failed = failed or grew
        print(f"{what:16} {unit:13} {series[0]:8} {series[-1]:8} {max(series):8}{'  GREW' if grew else ''}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
