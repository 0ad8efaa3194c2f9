"""What the networks see of an observation. The ball game's README lists an observation's numbers."""

import numpy as np
from numpy.typing import NDArray

DEFENDING, ATTACKING, CARRYING, FREE, FALLEN = range(5)
FLAGS, OWN_PLACE, BALL, OTHERS = slice(0, 7), slice(9, 11), slice(11, 13), slice(13, None)
FIELD_M = np.array([70.0, 44.0])
CHOICES = 10


def features(observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.float64]:
    """A row for each player, which begins with its mask. The clock and the score are left out.

    An observation gives offsets in lengths of the field, so that a metre is about 0.01. Here they are in tens of
    metres, and each comes with a closeness, which is 4 at no distance and 2 at three metres.
    """
    rows = len(observations)
    others = observations[:, OTHERS].reshape(rows, -1, 3)
    offsets = np.concatenate([observations[:, None, BALL], others[:, :, :2]], axis=1) * FIELD_M
    closeness = 36 / (9 + offsets[:, :, 0] ** 2 + offsets[:, :, 1] ** 2)
    place = observations[:, OWN_PLACE] * FIELD_M
    parts = [
        masks,
        observations[:, FLAGS],
        place / 10,
        offsets.reshape(rows, -1) / 10,
        closeness,
        others[:, :, 2] < 0,
    ]
    return np.concatenate(parts, axis=1, dtype=np.float64)
