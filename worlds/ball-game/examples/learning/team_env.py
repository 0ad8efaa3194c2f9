"""Matches against the shipped team, as a vector environment of Stable-Baselines3 with a row for each red player."""

# mypy: allow-subclassing-any

import itertools
from typing import Any

import gymnasium
import muster
import numpy as np
from numpy.typing import NDArray
from stable_baselines3.common.vec_env import VecEnv

from features import ATTACKING, BALL, CARRYING, CHOICES, DEFENDING, FALLEN, FIELD_M, OWN_PLACE, features

FIRST_TRAINING_SEED = 1_000_000
"""Training with the seed n plays the seeds from n + 1 times this upwards, so every lower seed is held out."""


def potential(observations: NDArray[np.float32]) -> NDArray[np.float64]:
    """How well placed each player is, in goals. A step earns the goals, and also the rise in this.

    Goals alone are too rare to learn from in minutes, and do not tell a player what it did for them.
    """
    ball_x = observations[..., OWN_PLACE.start] + observations[..., BALL.start]  # from -0.5 to 0.5
    possession = observations[..., ATTACKING] + observations[..., CARRYING] - observations[..., DEFENDING]
    to_ball_m = np.linalg.norm(observations[..., BALL] * FIELD_M, axis=-1)
    own_state = observations[..., CARRYING] - observations[..., FALLEN]
    return np.asarray(ball_x + 0.1 * possession + 0.1 * own_state - 0.01 * to_ball_m)


class TeamEnv(VecEnv):
    def __init__(self, copies: int, seed: int) -> None:
        self.batch = muster.Batch("ball-game", "red-*", copies, threads=1)
        self.match_seeds = itertools.count(FIRST_TRAINING_SEED * (1 + seed))
        self.steps = 0
        self.results: list[tuple[int, int]] = []
        """Of each finished match: the steps taken by then, and red's lead in goals."""
        rows, width = self.observe().shape
        super().__init__(rows, gymnasium.spaces.Box(-np.inf, np.inf, (width,)), gymnasium.spaces.Discrete(CHOICES))

    def observe(self) -> NDArray[np.float32]:
        return features(np.concatenate(self.batch.observations), np.concatenate(self.batch.masks)).astype(np.float32)

    def begin_matches(self, which: NDArray[np.bool_]) -> None:
        self.batch.reset([next(self.match_seeds) if begins else 0 for begins in which], which)

    def reset(self) -> NDArray[np.float32]:
        self.begin_matches(np.ones(self.batch.copies, np.bool_))
        return self.observe()

    def step_async(self, actions: NDArray[np.int64]) -> None:
        self.actions = actions.reshape(self.batch.copies, self.batch.places)

    def step_wait(self) -> tuple[NDArray[np.float32], NDArray[np.float64], NDArray[np.bool_], list[dict[str, Any]]]:
        batch = self.batch
        before = potential(batch.observations)
        batch.step(self.actions)
        self.steps += self.num_envs
        rewards = batch.rewards + potential(batch.observations) - before
        over = batch.terminated.copy()
        if over.any():
            self.results += [
                (self.steps, batch.metrics(copy)["teams"]["red"]["lead"]) for copy in np.flatnonzero(over).tolist()
            ]
            self.begin_matches(over)
        return self.observe(), rewards.ravel(), over.repeat(batch.places), [{} for _ in range(self.num_envs)]

    def close(self) -> None:
        self.batch.close()

    # The rest of VecEnv is about one Python object for each row, and there are none.

    def get_attr(self, attr_name: str, indices: object = None) -> list[Any]:
        if attr_name != "render_mode":
            raise AttributeError(attr_name)
        return [None] * self.num_envs

    def env_is_wrapped(self, wrapper_class: object, indices: object = None) -> list[bool]:
        return [False] * self.num_envs

    def set_attr(self, *arguments: object, **keywords: object) -> None:
        raise NotImplementedError("the rows are not separate environments")

    def env_method(self, *arguments: object, **keywords: object) -> list[Any]:
        raise NotImplementedError("the rows are not separate environments")
