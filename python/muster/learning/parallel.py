"""One run whose learners are stepped together, with a dict by agent for everything."""

import secrets
from collections.abc import Mapping
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from muster.errors import MusterError, hint
from muster.learning.arguments import as_array
from muster.learning.batch import Batch, Learner, Place
from muster.simulation import Path

Observation = NDArray[np.float32] | dict[str, NDArray[Any]]
"""For a role with choices, a dict of the `observation` and the `action_mask`."""
Infos = dict[str, dict[str, Any]]


class Step(NamedTuple):
    observations: dict[str, Observation]
    rewards: dict[str, float]
    terminations: dict[str, bool]
    truncations: dict[str, bool]
    infos: Infos


def _read_action(learner: Learner, action: ArrayLike) -> NDArray[Any]:
    """Numbers beyond -1 and 1 are clipped here, since they may be too large for a batch's array."""
    numbers = as_array(action)
    if numbers.dtype.kind in "fiub":
        if learner.choices and numbers.shape in ((), (1,)) and numbers.item() in range(learner.choices):
            return numbers
        if not learner.choices and numbers.shape == (learner.action_size,) and np.isfinite(numbers).all():
            return np.asarray(np.minimum(np.maximum(numbers, -1.0), 1.0))
    wanted = (
        f"a whole number from 0 to {learner.choices - 1}"
        if learner.choices
        else f"finite numbers in the shape ({learner.action_size},)"
    )
    raise MusterError(f"the action of {learner.name} must be {wanted}, and is {' '.join(repr(action).split()):.100}")


class Parallel:
    """Has the meaning of PettingZoo's parallel API, over a batch of one copy."""

    def __init__(self, batch: Batch) -> None:
        self.batch = batch
        self._first = {each.name: each for each in batch.learners() if each}
        self._known = dict(self._first)
        self.possible_agents = list(self._first)
        """Those that the scenario begins with, and those born so far in this episode."""
        self._places: dict[str, int] = {}
        """Of the living."""
        self._arrivals = 0
        self._is_seeded = False

    @property
    def agents(self) -> list[str]:
        return list(self._places)

    def learner(self, agent: str) -> Learner:
        if agent not in self._known:
            raise MusterError(f"no learner is called {agent!r:.100}{hint(str(agent), self._known)}")
        return self._known[agent]

    def reset(
        self, seed: SupportsIndex | None = None, record: Path | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """Until it is given a seed it takes the system's, so that copies of an environment differ."""
        if seed is not None and not hasattr(seed, "__index__"):
            raise MusterError(f"a seed is a whole number, not {seed!r:.100}")
        self._places = {}
        self.batch.reset(secrets.randbits(63) if seed is None and not self._is_seeded else seed, record=record)
        self._is_seeded, self._known = True, dict(self._first)
        self.possible_agents[:] = self._first  # wrappers keep the list
        self._take_in_newcomers()
        step = self._report()
        return step.observations, step.infos

    def step(self, actions: Mapping[str, ArrayLike | None]) -> Step:
        """A bad action changes nothing. An agent that waits needs none."""
        if not self._places:
            raise MusterError("no episode is under way; call reset() first")
        batch, rows = self.batch, self._read_actions(actions)
        places, self._places = self._places, {}  # which a failure leaves empty
        batch.step(rows)
        self._places = places
        if batch.arrivals[0] != self._arrivals and not (batch.terminated[0] or batch.truncated[0]):
            self._take_in_newcomers()
        step = self._report()
        self._places = {
            name: place for name, place in places.items() if not (step.terminations[name] or step.truncations[name])
        }
        return step

    def close(self) -> None:
        self._places = {}
        self.batch.close()

    def _read_actions(self, actions: Mapping[str, ArrayLike | None]) -> NDArray[np.float32]:
        if not isinstance(actions, Mapping):
            raise MusterError(f"step() takes a dict of actions by agent, not a {type(actions).__name__}")
        for name in actions:
            if name not in self._places:
                raise MusterError(f"{self.learner(name).name} has left the episode, and takes no more actions")
        rows, status = np.zeros(self.batch.action_shape, np.float32), self.batch.status[0].tolist()
        for name, place in self._places.items():
            if (action := actions.get(name)) is not None:
                learner = self._known[name]
                rows[0, place, : learner.action_size or 1] = _read_action(learner, action)
            elif status[place] == Place.ACTS:
                raise MusterError(f"there is no action for {name}, which has a move")
        return rows

    def _take_in_newcomers(self) -> None:
        self._arrivals, status = int(self.batch.arrivals[0]), self.batch.status[0].tolist()
        for place, learner in enumerate(self.batch.learners()):
            if learner and learner.name not in self._places and status[place] != Place.LEFT:
                self.possible_agents += [] if learner.name in self._known else [learner.name]
                self._known[learner.name], self._places[learner.name] = learner, place

    def _report(self) -> Step:
        batch, step = self.batch, Step({}, {}, {}, {}, {})
        seen, masks = batch.observations[0].copy(), batch.masks[0].astype(np.int8)
        rewards, status = batch.rewards[0].tolist(), batch.status[0].tolist()
        is_terminated, is_truncated = bool(batch.terminated[0]), bool(batch.truncated[0])
        info = {"seed": int(batch.seeds[0]), "tick": batch.tick(), "digest": batch.digest(), "metrics": batch.metrics()}
        for name, place in self._places.items():
            learner, has_ended = self._known[name], is_terminated or status[place] == Place.LEFT
            numbers = seen[place, : learner.observation_size]
            step.observations[name] = (
                {"observation": numbers, "action_mask": masks[place, : learner.choices]} if learner.choices else numbers
            )
            step.rewards[name] = rewards[place]
            step.terminations[name] = has_ended
            step.truncations[name] = is_truncated and not has_ended
            step.infos[name] = {**info, "has_move": status[place] == Place.ACTS and not (has_ended or is_truncated)}
        return step
