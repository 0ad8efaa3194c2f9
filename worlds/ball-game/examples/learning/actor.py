"""The trained actor in NumPy alone, so that a player needs no PyTorch."""

from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from features import features

TICKS_PER_STEP = 5
"""For evaluate.py and player.py. With 1 a player reacts as soon as a shipped one, and a match takes longer."""


class Actor:
    def __init__(self, path: Path) -> None:
        try:
            with np.load(path) as saved:
                self.layers = [saved[f"arr_{i}"].astype(np.float64) for i in range(len(saved))]
                """A matrix for each layer, whose last row is the bias."""
        except (OSError, EOFError, KeyError, ValueError, BadZipFile) as error:
            raise SystemExit(f"{path}: expected the actor.npz that train.py saves: {error}") from None

    def choose(self, observations: NDArray[np.float32], masks: NDArray[np.bool_]) -> NDArray[np.intp]:
        """The best allowed action for each row."""
        values = features(observations, masks)
        for layer in self.layers:
            # A product for each row. One for all rows could round differently from a player that has only its own.
            logits = (values[:, None, :] @ layer[:-1])[:, 0] + layer[-1]
            values = np.maximum(logits, 0)
        return np.asarray(np.where(masks, logits, -np.inf).argmax(axis=1))
