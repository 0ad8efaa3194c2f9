"""Times the frame of 1,000 agents by 100 ticks from a trace, beside the recorded run in one process that wrote it."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import muster
import muster.frames

TICKS = 100


def measure(source, changes=None, repeats=9):
    """The frame's shape, and the median seconds of the run and of the frame."""
    muster.frames.import_pandas()
    runs, frames = [], []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.trace"
        for _ in range(repeats):
            with muster.Simulation(source, changes=changes, record=path, series=False) as sim:
                began = time.perf_counter()
                sim.step(TICKS)
                runs.append(time.perf_counter() - began)
            began = time.perf_counter()
            frame = muster.Trace(path).agents()
            frames.append(time.perf_counter() - began)
    return frame.shape, statistics.median(runs), statistics.median(frames)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", nargs="?", default="boids", help="a scenario or a model")
    parser.add_argument("count", nargs="?", default="agents.bird.count", help="the setting that becomes 1000")
    arguments = parser.parse_args()
    (rows, columns), run, frame = measure(arguments.source, {arguments.count: 1000})
    print(f"{rows} rows of {columns}: run {1000 * run:.0f} ms, frame {1000 * frame:.0f} ms, ratio {frame / run:.2f}")


if __name__ == "__main__":
    main()
