"""Plays a trained team against the shipped one, in 200 whole matches on seeds that no training uses."""

import argparse
import math
from pathlib import Path

import muster
import numpy as np

from actor import TICKS_PER_STEP, Actor


def play(actor: Actor, side: str, seeds: range, record: Path | None = None) -> list[tuple[int, str]]:
    """The team's lead in goals and the digest, for each seed. `record` gets the trace of the first."""
    with muster.Batch("ball-game", f"{side}-*", len(seeds), ticks_per_step=TICKS_PER_STEP) as batch:
        batch.reset(seeds, record=[record] + [None] * (len(seeds) - 1))
        while not batch.terminated.all():
            actions = actor.choose(np.concatenate(batch.observations), np.concatenate(batch.masks))
            batch.step(actions.reshape(batch.copies, batch.places), which=~batch.terminated)
        return [(batch.metrics(copy)["teams"][side]["lead"], batch.digest(copy)) for copy in range(batch.copies)]


def wilson_interval(successes: int, trials: int, z: float = 1.959964) -> tuple[float, float]:
    centre = successes + z**2 / 2
    margin = z * math.sqrt(successes * (trials - successes) / trials + z**2 / 4)
    return max(0, (centre - margin) / (trials + z**2)), (centre + margin) / (trials + z**2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("actor", type=Path, help="the actor.npz that train.py saved")
    parser.add_argument("--record", type=Path, metavar="TRACE", help="records the first match, for muster view")
    parser.add_argument("--tuning", action="store_true", help="plays seeds 201 to 400, and so keeps 1 to 200 unseen")
    arguments = parser.parse_args()

    actor = Actor(arguments.actor)
    seeds = range(201, 401) if arguments.tuning else range(1, 201)
    matches = play(actor, "red", seeds[:100], arguments.record) + play(actor, "blue", seeds[100:])
    leads = np.array([lead for lead, _ in matches])
    wins, draws, losses = int((leads > 0).sum()), int((leads == 0).sum()), int((leads < 0).sum())
    low, high = wilson_interval(wins, len(leads))
    print(f"Seeds {seeds[0]} to {seeds[-1]}: {wins} wins, {draws} draws, {losses} losses")
    print(f"Won {wins / len(leads):.1%}, with a 95% interval of {low:.1%} to {high:.1%}")
    print(f"Mean lead in goals: {leads[:100].mean():+.2f} as red, {leads[100:].mean():+.2f} as blue")
    print(f"Digest of seed {seeds[0]}, as red: {matches[0][1]}")


if __name__ == "__main__":
    main()
