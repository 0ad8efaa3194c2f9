"""Times the frame of 1,000 agents by 100 ticks from a trace, beside the run in one process, in CPU time."""

import argparse
import statistics
import tempfile
import time
from pathlib import Path

import muster
import muster.frames

TICKS = 100
SOURCES = {
    "schelling.py": (Path(__file__).parents[2] / "examples/models/schelling.py", {"settings.residents": 1000}),
    "boids": ("boids", {"agents.bird.count": 1000}),
}


def seconds_of(act):
    began = time.process_time()
    act()
    return time.process_time() - began


def measure(source, changes, repeats):
    """The frame's shape, and the median seconds of the run, of the run with a recorder, and of the frame."""
    muster.frames.import_pandas()
    times = []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "run.trace"

        def run(record):
            with muster.Simulation(source, changes=changes, record=record, series=False) as sim:
                return seconds_of(lambda: sim.step(TICKS))

        for _ in range(repeats):
            times.append((run(None), run(path), seconds_of(lambda: muster.Trace(path).agents())))
        return muster.Trace(path).agents().shape, *map(statistics.median, zip(*times, strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=9)
    repeats = parser.parse_args().repeats
    for name, (source, changes) in SOURCES.items():
        (rows, columns), run, recorded, frame = measure(source, changes, repeats)
        print(
            f"{name}: run {1000 * run:.0f} ms, recorded {1000 * recorded:.0f} ms, "
            f"frame of {rows} by {columns} {1000 * frame:.0f} ms, which is {frame / run:.2f} of the run"
        )


if __name__ == "__main__":
    main()
