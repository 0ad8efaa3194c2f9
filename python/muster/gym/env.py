"""A Gymnasium environment of any scenario or model whose world declares a learning interface."""

from collections.abc import Iterable
from types import EllipsisType
from typing import Any, ClassVar, SupportsIndex

import gymnasium
import numpy as np
from numpy.typing import NDArray

from muster.changes import Changes
from muster.errors import MusterError
from muster.gym import episode, step_limit
from muster.gym.episode import Info
from muster.gym.overrides import View, Views
from muster.gym.task import Task
from muster.gym.vector import MusterVectorEnv
from muster.language import Source
from muster.learning.batch import Batch
from muster.simulation import Players

Observation = NDArray[np.float32]


class MusterEnv(gymnasium.Env[Observation, Any]):
    """Plays the first `agents` of the scenario's own agents that match `learners`. docs/gymnasium.md has the rest.

    With several, observations and actions have one more dimension in front, and the reward is their mean.
    """

    WORLD: ClassVar[str | None] = None
    """The one that a subclass's scenario must have."""
    MAX_STEPS: ClassVar[int | None] = None
    """The default."""

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"]}

    def __init__(
        self,
        scenario: Source,
        learners: str | Iterable[str] = "all",
        *,
        agents: SupportsIndex | None = None,
        changes: Changes | None = None,
        players: Players | None = None,
        ticks_per_step: SupportsIndex | None = None,
        max_steps: SupportsIndex | EllipsisType | None = ...,
        max_episode_steps: SupportsIndex | None = None,
        render_mode: str | None = None,
        threads: SupportsIndex | None = None,
    ) -> None:
        if render_mode is not None and render_mode not in self.metadata["render_modes"]:
            raise MusterError(f"render_mode is None or one of {self.metadata['render_modes']}, not {render_mode!r}")
        if max_episode_steps is None:
            max_episode_steps = step_limit.asked_of_make(self)
        limit = step_limit.choose(max_steps, max_episode_steps, self.MAX_STEPS)
        options = {"players": players, "ticks_per_step": ticks_per_step, "max_steps": limit, "threads": threads}
        self._task = task = Task(scenario, learners, agents, self.WORLD, changes, **options)
        self.learners = [each.name for each in task.learners]
        self.agents, self.ticks_per_step, self.max_steps = len(self.learners), task.ticks_per_step, task.max_steps
        self.scenario = task.scenario
        """As `muster check --json` gives it."""
        self.observation_space = task.observation_space(self.agents)
        self.action_space = task.action_space(self.agents)
        self.metadata = {"render_fps": task.steps_per_second, **self.metadata}
        self.render_mode = render_mode
        self._action_space = self.action_space  # a subclass may offer another, and translate in step()
        self._has_mask = task.learners[0].choices > 0
        self._rows = (0, 0) if self.agents == 1 else (0,)
        self._record_numbers: dict[str, int] = {}
        self._batch: Batch | None = None
        self._running: Batch | None = None
        self._views: Views | None = None
        self._first_scene: list[Info] | None = None

    @classmethod
    def vector(
        cls,
        num_envs: SupportsIndex,
        *arguments: Any,
        autoreset_mode: "gymnasium.vector.AutoresetMode | str" = "NextStep",
        row_per_learner: bool = False,
        **options: Any,
    ) -> MusterVectorEnv:
        """So many copies of `cls(*arguments, **options)`, which step in one call."""
        env = cls(*arguments, **options)
        if own := [name for name in ("observe", "reward", "reset", "step", "render") if env._overrides(name)]:
            raise MusterError(
                f"{cls.__name__} has its own {own[0]}(), which copies that step in C would not call; use "
                'gymnasium.vector.SyncVectorEnv, or make_vec with vectorization_mode="sync" or "async"'
            )
        return MusterVectorEnv(env._task, num_envs, autoreset_mode, row_per_learner, env.metadata, env.render_mode)

    def observe(self, view: View) -> list[float]:
        """One agent's part of an observation. It is clipped to the bounds of the world's own."""
        return list(view.observation)

    def reward(self, before: View, after: View) -> float:
        """For one agent and one tick."""
        return after.reward

    def box(self, size: int) -> gymnasium.spaces.Box:
        """A space of `size` numbers for each agent, with the bounds of the world's own observation."""
        return self._task.observation_space(self.agents, size)

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """`options={"record": FILE}` writes a trace of this episode."""
        seed, path = episode.read_seed(seed), episode.read_record(options)
        super().reset(seed=seed)
        self._running, batch = None, self._open()
        info: Info = {"seed": episode.run_seed(seed, self.np_random)}
        if path:
            number = episode.reset_and_record(batch, info["seed"], path, self._record_numbers.get(path, 0))
            if number:
                self._record_numbers[path] = number
            info["record"] = episode.numbered(path, number)
        else:
            batch.reset(info["seed"])
        self._views = Views(batch) if self._overrides("observe") or self._overrides("reward") else None
        self._first_scene = batch.scene() if self.render_mode else None
        observation = self._observation(batch)
        self._running = batch
        return observation, info | self._info(batch)

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        batch = self._running
        if batch is None:
            raise gymnasium.error.ResetNeeded(episode.NO_EPISODE)
        actions = episode.read_actions(action, self._action_space).reshape(1, self.agents, -1)
        if self._views:
            reward = self._views.step(actions, self.reward if self._overrides("reward") else None) / self.agents
        else:
            batch.step(actions)
            reward = batch.rewards.item() if self.agents == 1 else float(np.add.reduce(batch.rewards[0])) / self.agents
        terminated, truncated, info = batch.terminated.item(), batch.truncated.item(), self._info(batch)
        if terminated or truncated:
            self._running = None
            info |= episode.last_info(batch, 0)
        return self._observation(batch), reward, terminated, truncated, info

    def render(self) -> Any:
        if self.render_mode is None:
            episode.warn_of_no_render_mode()
            return None
        return episode.render(self._open(), 0, self._first_scene)

    def close(self) -> None:
        self._running = None
        if self._batch:
            self._batch.close()

    def __getstate__(self) -> dict[str, Any]:
        """A copy has no episode until its own `reset`."""
        return vars(self) | dict.fromkeys(("_batch", "_running", "_views", "_first_scene"))

    def _open(self) -> Batch:
        self._batch = self._batch or self._task.open()
        return self._batch

    def _overrides(self, method: str) -> bool:
        return getattr(getattr(self, method), "__func__", None) is not getattr(MusterEnv, method)

    def _observation(self, batch: Batch) -> Observation:
        observation: Observation
        if self._views and self._overrides("observe"):
            size = (self.observation_space.shape or (0,))[-1]
            observation = self._views.observe(self.observe, size, self._task.learners[0].bound)[self._rows[1:]]
        else:
            observation = batch.observations[self._rows].copy()
        return observation

    def _info(self, batch: Batch) -> Info:
        if not self._has_mask:
            return {"tick": batch.tick()}
        mask = batch.masks[self._rows].astype(np.int8)
        return {"tick": batch.tick(), "action_mask": mask if self.agents == 1 else tuple(mask)}
