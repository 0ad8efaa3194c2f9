"""Times `reset` and `step` in each Gymnasium environment, with its defaults and random actions."""

import argparse
import statistics
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "python"))

import gymnasium
import muster.gym  # noqa: F401

EPISODES = 20
STEPS = 200


def measure(world):
    resets, steps = [], []
    with gymnasium.make(world) as env:
        env.action_space.seed(0)
        for seed in range(EPISODES):
            began = time.perf_counter()
            _, info = env.reset(seed=seed)  # with the end of the episode before
            ready = time.perf_counter()
            for _ in range(STEPS):
                *_, info = env.step(env.action_space.sample(info.get("action_mask")))
            resets.append(ready - began)
            steps.append(STEPS / (time.perf_counter() - ready))
    print(f"{world}: reset {1000 * statistics.median(resets):.0f} ms, {statistics.median(steps):.0f} steps/s (medians)")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_args()
    for name in gymnasium.registry:
        if name.startswith("muster/"):
            measure(name)
