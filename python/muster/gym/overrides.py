"""Runs an environment's own `observe` and `reward`, in place of its world's."""

import dataclasses
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from muster.learning.batch import Batch, Place


@dataclasses.dataclass(frozen=True)
class View:
    """One agent at the end of one tick."""

    agent: str
    percepts: dict[str, dict[str, Any]]
    """By topic."""
    observation: list[float]
    """The world's own."""
    reward: float
    """The world's own, for this tick."""


class Views:
    """Of the learners of one episode, by place. A learner that has left has none."""

    def __init__(self, batch: Batch) -> None:
        self._batch = batch
        self._names = {place: each.name for place, each in enumerate(batch.learners()) if each}
        self._latest = self._look()

    def _look(self) -> dict[int, View]:
        seen = ((place, name, self._batch.view(0, place)) for place, name in self._names.items())
        return {place: View(name, **view) for place, name, view in seen if view}

    def step(self, actions: ArrayLike, reward: Callable[[View, View], float] | None) -> float:
        """Returns the sum of the learners' rewards."""
        batch = self._batch
        total, unseen = 0.0, dict.fromkeys(self._latest, 0.0)
        self._latest = {place: view for place, view in self._latest.items() if batch.status[0, place] != Place.LEFT}
        if reward is None:
            batch.step(actions)
            self._latest |= self._look()
            return float(batch.rewards.sum())

        def earn(copy: int) -> None:
            nonlocal total
            for place, after in self._look().items():
                total += reward(self._latest[place], after)
                unseen[place] -= after.reward
                self._latest[place] = after

        batch.step(actions, after_tick=earn)
        for place, last in self._latest.items():
            if batch.status[0, place] == Place.LEFT and not batch.view(0, place):  # removed, so it perceives no more
                total += reward(last, dataclasses.replace(last, reward=unseen[place] + batch.rewards.item(0, place)))
        return float(total)

    def observe(self, observe: Callable[[View], ArrayLike], size: int, bound: float) -> NDArray[np.float32]:
        """A row for each place."""
        rows = np.zeros((self._batch.places, size), np.float32)
        for place, view in self._latest.items():
            row = np.asarray(observe(view), np.float32)
            if row.shape != (size,):
                raise ValueError(
                    f"observe gives {row.size} numbers, so set self.observation_space = self.box({row.size}) "
                    "in __init__"
                )
            rows[place] = row
        return rows.clip(-bound, bound)
