"""Runs wolves and sheep until ten million have been born, and fails unless population and memory stay level.

Each sample is taken with the clock held, and the first tenth of the births is warm-up. Memory is the resident pages
that no file backs, over all processes of the run.
"""

import argparse
import sys

from builds import example
from deployment import Deployment, deploy, family_of, private_kib

SAMPLES = 20
SLACK_KIB = 1024  # for a late high-water mark; one byte kept for each birth would be nine times that
STEP_TICKS = 25


def sample(run: Deployment, births: int) -> dict[str, int]:
    """Runs on until there have been so many births."""
    while (metrics := run.control("status")["metrics"])["births"] < births:
        if metrics["sheep"] == 0 or metrics["wolves"] == 0:
            sys.exit(f"a species has died out by tick {run.tick}: {metrics}")
        run.step(STEP_TICKS)
    kib = sum(map(private_kib, family_of(run.process.pid)))
    return {"tick": run.tick, "births": metrics["births"], "agents": metrics["sheep"] + metrics["wolves"], "KiB": kib}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--births", type=int, default=10_000_000, help="default 10000000")
    parser.add_argument("--processes", action="store_true", help="run the agents in processes")
    options = parser.parse_args()
    flags = [] if options.processes else ["--in-process"]
    with deploy(*example("wolves-and-sheep", "wolves-and-sheep-steady"), *flags) as run:
        samples = [sample(run, options.births * number // SAMPLES) for number in range(SAMPLES // 10, SAMPLES + 1)]
        run.control("stop")
        restarts = run.summary()["restarts"]
    for row in ({key: key for key in samples[0]}, *samples):
        print(*(f"{figure:>12}" for figure in row.values()))
    agents = [row["agents"] for row in samples]
    growth = max(row["KiB"] for row in samples) - samples[0]["KiB"]
    if restarts > 0:
        sys.exit(f"{restarts} processes were replaced, which would hide a leak")
    if max(agents) > 2 * min(agents):
        sys.exit(f"the population was not steady: from {min(agents)} to {max(agents)}")
    if growth > SLACK_KIB:
        sys.exit(f"memory grew by {growth} KiB")


if __name__ == "__main__":
    main()
