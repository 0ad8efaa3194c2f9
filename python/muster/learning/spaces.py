"""A learner's spaces, as Gymnasium and PettingZoo describe them."""

import numpy as np
from gymnasium import spaces

from muster.learning.batch import Learner


def observation_space(learner: Learner) -> spaces.Box:
    return spaces.Box(-learner.bound, learner.bound, (learner.observation_size,), np.float32)


def action_space(learner: Learner) -> "spaces.Discrete[np.int64] | spaces.Box":
    if learner.choices:
        return spaces.Discrete(learner.choices)
    return spaces.Box(-1, 1, (learner.action_size,), np.float32)
