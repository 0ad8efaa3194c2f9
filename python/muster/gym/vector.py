"""Copies of an environment that step in one call, as a Gymnasium vector environment."""

from collections.abc import Sequence
from typing import Any, SupportsIndex

import gymnasium
import numpy as np
from gymnasium.utils import seeding
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from muster.arguments import read_count
from muster.errors import MusterError
from muster.gym import episode, infos
from muster.gym.episode import Info
from muster.gym.task import Task
from muster.learning.batch import Place

Array = NDArray[Any]
Flags = NDArray[np.bool_]


class MusterVectorEnv(gymnasium.vector.VectorEnv[Array, Any, Array]):
    """`MusterEnv.vector` and `gymnasium.make_vec` make one. It gives the episodes that a `SyncVectorEnv` would.

    With `row_per_learner`, each copy has a row for each of its learners, and these end together.
    """

    def __init__(
        self,
        task: Task,
        copies: SupportsIndex,
        autoreset_mode: "gymnasium.vector.AutoresetMode | str",
        row_per_learner: bool,
        metadata: dict[str, Any],
        render_mode: str | None,
    ) -> None:
        self._task, self.copies = task, read_count(copies, "num_envs")
        self._batch = task.open(copies=self.copies)
        self.learners = [each.name for each in task.learners]
        self._row_per_learner = row_per_learner
        self._rows_per_copy, agents = (len(self.learners), 1) if row_per_learner else (1, len(self.learners))
        self.num_envs = self.copies * self._rows_per_copy
        self._shape = (self.num_envs, -1) if agents == 1 else (self.num_envs, agents, -1)
        self.single_observation_space = task.observation_space(agents)
        self.single_action_space = task.action_space(agents)
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)
        self.autoreset_mode = gymnasium.vector.AutoresetMode(autoreset_mode)
        self.metadata = {**metadata, "autoreset_mode": self.autoreset_mode}
        self.render_mode = render_mode
        self._generators: dict[int, np.random.Generator] = {}
        self._first_scenes: dict[int, list[Info]] = {}
        self._has_begun = np.zeros(self.copies, np.bool_)

    def reset(self, *, seed: Any = None, options: Info | None = None) -> tuple[Array, Info]:
        """Copy i gets `seed + i`, or `seed[i]`. The `options` are `reset_mask`, and `record` as for one copy."""
        seeds, which = self._read_seeds(seed), self._read_mask((options or {}).get("reset_mask"))
        path = episode.read_record(options)
        if np.ndim(seed) == 0:
            super().reset(seed=seeds[0])
        self.closed = False
        begun = self._begin(which, seeds, path)
        shown = np.repeat(which, self._rows_per_copy)
        return self._observations(), self._stack(begun) | _with_flags(self._columns(), shown)

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, Info]:
        batch, modes = self._batch, gymnasium.vector.AutoresetMode
        were_over = batch.terminated | batch.truncated
        if not self._has_begun.all() or (self.autoreset_mode is modes.DISABLED and were_over.any()):
            copy = np.argmax(were_over | ~self._has_begun)
            raise gymnasium.error.ResetNeeded(f"copy {copy}: {episode.NO_EPISODE}")
        batch.step(episode.read_actions(actions, self.action_space).reshape(batch.action_shape), ~were_over)
        events = self._begin(were_over) if were_over.any() else {}
        rewards = batch.rewards.flatten() if self._row_per_learner else batch.rewards.sum(1) / batch.places
        terminated, truncated = (flags.repeat(self._rows_per_copy) for flags in (batch.terminated, batch.truncated))
        are_over = batch.terminated | batch.truncated
        ends = {copy: episode.last_info(batch, copy) for copy in are_over.nonzero()[0].tolist()}
        if ends and self.autoreset_mode is modes.SAME_STEP:
            info = self._final_info(ends)
            info |= self._stack(self._begin(are_over))
        else:
            info = self._stack(events | ends)
        info |= _with_flags(self._columns(), np.ones(self.num_envs, np.bool_))
        return self._observations(), rewards, terminated, truncated, info

    def render(self) -> Any:
        """A picture for each row."""
        if self.render_mode is None:
            episode.warn_of_no_render_mode()
            return None
        pictures = [episode.render(self._batch, copy, self._first_scenes.get(copy)) for copy in range(self.copies)]
        return tuple(picture for picture in pictures for _ in range(self._rows_per_copy))

    def close_extras(self, **_: Any) -> None:
        self._has_begun[:] = False
        self._batch.close()

    def __del__(self) -> None:
        """The batch closes itself, and may not even exist."""

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no episodes until its own `reset`."""
        return vars(self) | {"_batch": None, "_has_begun": np.zeros(self.copies, np.bool_)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._batch = self._task.open(copies=self.copies)

    def _read_seeds(self, seed: Any) -> list[int | None]:
        if np.ndim(seed) == 0:
            first = episode.read_seed(seed)
            return [None if first is None else first + copy for copy in range(self.copies)]
        if len(seed) != self.copies:
            raise MusterError(f"a list of seeds has one for each of the {self.copies} copies, and not {len(seed)}")
        return [episode.read_seed(each) for each in seed]

    def _read_mask(self, mask: Any) -> Flags:
        """From rows to copies."""
        rows = np.ones(self.num_envs, np.bool_) if mask is None else np.asarray(mask)
        if rows.dtype != np.bool_ or rows.shape != (self.num_envs,):
            raise MusterError(f"reset_mask has True or False for each of the {self.num_envs} rows, not {mask!r:.100}")
        which = rows[:: self._rows_per_copy]
        if (which.repeat(self._rows_per_copy) != rows).any():
            raise MusterError("reset_mask must be the same for all the learners of a copy")
        return which

    def _begin(self, which: Flags, seeds: Sequence[int | None] = (), path: str | None = None) -> dict[int, Info]:
        """Returns the infos by copy. Each copy draws its seeds as an environment of its own does."""
        begun: dict[int, Info] = {}
        run_seeds = [0] * self.copies
        for copy in which.nonzero()[0].tolist():
            seed = seeds[copy] if seeds else None
            if seed is not None or copy not in self._generators:
                self._generators[copy] = seeding.np_random(seed)[0]
            run_seeds[copy] = episode.run_seed(seed, self._generators[copy])
            begun[copy] = {"seed": run_seeds[copy]} | ({"record": episode.numbered(path, copy)} if path else {})
        traces = [begun.get(copy, {}).get("record") for copy in range(self.copies)] if path else None
        self._has_begun[which] = False
        self._batch.reset(run_seeds, which, traces)
        self._has_begun[which] = True
        if self.render_mode:
            self._first_scenes |= {copy: self._batch.scene(copy) for copy in begun}
        return begun

    def _observations(self) -> Array:
        return self._batch.observations.reshape(self._shape).copy()

    def _columns(self) -> dict[str, Array]:
        """The infos that every row has in every step."""
        batch = self._batch
        columns = {"tick": np.array([batch.tick(copy) for copy in range(self.copies)]).repeat(self._rows_per_copy)}
        if batch.masks.size:
            columns["action_mask"] = batch.masks.reshape(self._shape).astype(np.int8)
        if self._row_per_learner:
            columns["acts"] = batch.status.ravel() == Place.ACTS
        return columns

    def _by_row(self, by_copy: dict[int, Info]) -> dict[int, Info]:
        size = self._rows_per_copy
        return {row: info for copy, info in by_copy.items() for row in range(copy * size, (copy + 1) * size)}

    def _stack(self, by_copy: dict[int, Info]) -> Info:
        return infos.stack(self._by_row(by_copy), self.num_envs) if by_copy else {}

    def _final_info(self, ends: dict[int, Info]) -> Info:
        observations, columns = self._observations(), self._columns().items()
        finals = {
            row: {"final_obs": observations[row], "final_info": {key: each[row] for key, each in columns} | end}
            for row, end in self._by_row(ends).items()
        }
        return infos.stack(finals, self.num_envs)


def _with_flags(columns: dict[str, Array], rows: Flags) -> Info:
    return columns | {f"_{key}": rows.copy() for key in columns}
