"""A learner for any world, whose action follows from a hash of all that it sees: `erratic.py ACTION_SIZE`."""

import sys
import zlib

import muster
import numpy as np


def erratic(action_size):
    def policy(observation, mask):
        chance = np.random.default_rng(zlib.crc32(observation.tobytes()))
        return chance.choice(np.flatnonzero(mask)) if len(mask) else chance.uniform(-1, 1, action_size)

    return policy


if __name__ == "__main__":
    muster.policy_agent(erratic(int(sys.argv[1]))).run()
