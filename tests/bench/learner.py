"""Prints, as JSON, the times of one Gymnasium environment with its defaults and random actions.

It uses only what 3a36de9 had too, and whichever `muster` package is on the path. Drawing an action is not timed.
"""

import argparse
import json
import statistics
import time

import gymnasium
import muster.gym  # noqa: F401

STEPS = 200


def measure(name: str, seconds: float) -> dict[str, float]:
    resets, rates = [], []
    with gymnasium.make(name) as env:
        env.action_space.seed(0)
        end = time.perf_counter() + seconds
        while len(resets) < 3 or time.perf_counter() < end:
            began = time.perf_counter()
            _, info = env.reset(seed=len(resets))  # with the end of the episode before
            resets.append(time.perf_counter() - began)
            stepping = 0.0
            for _ in range(STEPS):
                action = env.action_space.sample(info.get("action_mask"))
                began = time.perf_counter()
                *_, info = env.step(action)
                stepping += time.perf_counter() - began
            rates.append(STEPS / stepping)
    return {"reset_ms": 1000 * statistics.median(resets), "steps": statistics.median(rates)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", help="such as muster/Flock-v0")
    parser.add_argument("seconds", type=float)
    print(json.dumps(measure(**vars(parser.parse_args()))))
