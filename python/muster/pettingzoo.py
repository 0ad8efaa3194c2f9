"""Any world with a learning interface as a parallel environment of PettingZoo. See docs/pettingzoo.md."""

import functools
from collections.abc import Iterable, Mapping
from typing import Any, SupportsIndex

try:
    import gymnasium
    import numpy as np
    import pettingzoo
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"muster.pettingzoo needs {error.name}; install it with `pip install pettingzoo`", name=error.name
    ) from None

from numpy.typing import ArrayLike, NDArray

from muster.arguments import anchor, read_optional_count
from muster.changes import Changes
from muster.errors import MusterError
from muster.language import Source
from muster.learning import spaces
from muster.learning.arguments import read_patterns
from muster.learning.batch import Batch, Learner
from muster.learning.parallel import Infos, Observation, Parallel, Step
from muster.learning.render import rgb_array
from muster.simulation import Players

__all__ = ["ParallelEnv", "parallel_env"]


def _make_spaces(learner: Learner) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
    seen: gymnasium.Space[Any] = spaces.observation_space(learner)
    if learner.choices:
        mask = gymnasium.spaces.Box(0, 1, (learner.choices,), np.int8)
        seen = gymnasium.spaces.Dict({"observation": seen, "action_mask": mask})
    return seen, spaces.action_space(learner)


class ParallelEnv(pettingzoo.ParallelEnv):  # type: ignore[misc]
    """The agents that match `learners` are PettingZoo's, and the others play their own roles.

    An episode is truncated after `max_cycles` steps. The other arguments are as for a `muster.Batch`.
    """

    def __init__(
        self,
        source: Source,
        learners: str | Iterable[str] = "all",
        *,
        changes: Changes | None = None,
        players: Players | None = None,
        ticks_per_step: SupportsIndex | None = None,
        max_cycles: SupportsIndex | None = 10_000,
        threads: SupportsIndex | None = None,
        render_mode: str | None = None,
    ) -> None:
        if render_mode not in (None, "rgb_array"):
            raise MusterError(f'render_mode is None or "rgb_array", not {render_mode!r}')
        self._arguments: dict[str, Any] = {
            "source": anchor(source),
            "learners": read_patterns(learners),
            "changes": changes and dict(changes),
            "players": players and dict(players),
            "ticks_per_step": ticks_per_step,
            "threads": threads,
        }
        self._batch = batch = Batch(**self._arguments)
        self._run = Parallel(batch)
        self._spaces = functools.cache(_make_spaces)
        self.max_cycles, self.render_mode = max_cycles, render_mode
        self.possible_agents = self._run.possible_agents
        self.agents: list[str] = []
        self._first_scene: list[dict[str, Any]] | None = None
        self.metadata = {
            "name": f"muster_{batch.scenario['world']}".replace("-", "_"),
            "render_modes": ["rgb_array"],
            "render_fps": batch.steps_per_second,
        }
        if batch.state_size:
            self.state_space = gymnasium.spaces.Box(-np.inf, np.inf, (batch.state_size,), np.float32)

    @property
    def max_cycles(self) -> SupportsIndex | None:
        return self._batch.max_steps

    @max_cycles.setter
    def max_cycles(self, steps: SupportsIndex | None) -> None:
        self._batch.max_steps = read_optional_count(steps, "max_cycles")

    def observation_space(self, agent: str) -> gymnasium.Space[Any]:
        """The agents of a role share their spaces, so a newborn's are seeded already."""
        return self._spaces(self._run.learner(agent)._replace(name=""))[0]

    def action_space(self, agent: str) -> gymnasium.Space[Any]:
        return self._spaces(self._run.learner(agent)._replace(name=""))[1]

    def reset(
        self, seed: SupportsIndex | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        """The option `record` is the file for a trace of the episode. Any other is ignored."""
        try:
            begun = self._run.reset(seed, (options or {}).get("record"))
            self._first_scene = self._batch.scene() if self.render_mode else None
            return begun
        finally:
            self.agents = self._run.agents

    def step(self, actions: Mapping[str, ArrayLike | None]) -> Step:
        try:
            return self._run.step(actions)
        finally:
            self.agents = self._run.agents

    def state(self) -> NDArray[np.float32]:
        if not self._batch.state_size:
            raise NotImplementedError("this world declares no state")
        return self._batch.state()

    def render(self) -> NDArray[np.uint8] | None:
        return rgb_array(self._batch.scenery(), self._batch.scene(), self._first_scene) if self.render_mode else None

    def close(self) -> None:
        self.agents = []
        self._run.close()

    def __reduce__(self) -> Any:
        """A copy has the same arguments, and needs a reset."""
        own: dict[str, Any] = {"max_cycles": self.max_cycles, "render_mode": self.render_mode}
        return functools.partial(type(self), **self._arguments, **own), ()


parallel_env = ParallelEnv
