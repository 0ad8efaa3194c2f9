"""What the environments of all worlds share."""

import abc
import json
import os
import weakref
from collections.abc import Mapping
from typing import Any, ClassVar

import gymnasium
import numpy as np
from numpy.typing import NDArray

from muster import command
from muster.errors import MusterError
from muster.gym.episode import Episode, View
from muster.message import Frame
from muster.plain import to_plain
from muster.scalars import native, whole_number

Observation = NDArray[np.float32]
Info = dict[str, Any]

ENTRY = "learner"

_TIMEOUTS = ["--turn-timeout=1e7", "--join-timeout=1e7"]  # the maximum; by default a run fails after ten minutes


class MusterEnv(gymnasium.Env[Observation, Any], abc.ABC):
    """Each episode is a deployment, in which the learner plays the agents `learner-1` to `learner-N`.

    With several agents, observations and actions have one more dimension in front, and the reward is their mean.
    """

    WORLD: ClassVar[str]
    TOPICS: ClassVar[tuple[str, ...]]
    """What each agent subscribes to. One of them must come in every tick."""

    def __init__(
        self,
        entry: Mapping[str, object],
        *,
        agents: int,
        scenario: str | os.PathLike[str],
        changes: Mapping[str, object] | None,
        ticks_per_step: int,
        max_steps: int | None,
    ) -> None:
        """`entry` has the role and the team of the agents. The other arguments are those of docs/gymnasium.md."""
        self._episode: Episode | None = None
        self.agents = _count(agents, "agents")
        self.ticks_per_step = _count(ticks_per_step, "ticks_per_step")
        self.max_steps = None if max_steps is None else _count(max_steps, "max_steps")
        self._words = [os.fspath(scenario), *(_setting(path, value) for path, value in (changes or {}).items())]
        self.scenario = command.ask("check", *self._words)
        """As `muster check --json` gives it."""
        if self.scenario["world"] != self.WORLD:
            raise MusterError(f"{scenario} is a scenario of {self.scenario['world']}, not of {self.WORLD}")
        self._take_places(entry)
        self.scenario = command.ask("check", *self._words)
        self._steps = 0

    @abc.abstractmethod
    def observe(self, view: View) -> list[float]:
        """One agent's part of an observation. It is clipped to the range from -1 to 1."""

    @abc.abstractmethod
    def intend(self, action: Any, view: View) -> list[Frame]:
        """The messages of one agent for one tick."""

    @abc.abstractmethod
    def reward(self, before: View, after: View) -> float:
        """For one agent and one tick."""

    def advise(self, view: View) -> Info:
        """One agent's part of `info`."""
        return {}

    def is_finished(self, metrics: Frame) -> bool:
        """Whether a run that is over has reached the end of its game."""
        return False

    @property
    def run_dir(self) -> str | None:
        """The MUSTER_RUN_DIR with which `muster view` or `muster sniff` finds the episode under way."""
        return self._episode.deployment.run_dir if self._episode else None

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Observation, Info]:
        """`options={"record": FILE}` writes a trace of this episode."""
        seed = native(seed)
        super().reset(seed=seed)
        self.close()
        run_seed = int(self.np_random.integers(2**63)) if seed is None or seed >= 2**63 else seed
        words = [*self._words, f"--seed={run_seed}", "--fast", *_TIMEOUTS]
        if self.max_steps:
            words.append(f"--ticks={self.max_steps * self.ticks_per_step + 2}")  # one to subscribe, one to look back
        if trace := (options or {}).get("record"):
            words.append(f"--record={os.fspath(trace)}")
        self._steps = 0
        self._episode = Episode(words, [f"{ENTRY}-{number + 1}" for number in range(self.agents)], self.TOPICS)
        self._abandon = weakref.finalize(self, self._episode.abandon)  # also if nobody calls close()
        self._episode.perceive()
        if self._episode.is_over:
            raise MusterError("the run ended before the learner's first percept")
        observation, info = self._observation(self._episode)
        return observation, info | {"seed": run_seed}

    def step(self, action: Any) -> tuple[Observation, float, bool, bool, Info]:
        episode = self._episode
        if not episode or episode.is_over:
            raise gymnasium.error.ResetNeeded("no episode is under way; call reset()")
        actions = self._split(action)
        reward = 0.0
        for _ in range(self.ticks_per_step):
            reward += 0 if episode.is_over else self._tick(episode, actions)
        self._steps += 1
        observation, info = self._observation(episode)
        if self._steps == self.max_steps:
            episode.run_out()
        if not episode.summary:
            return observation, reward, False, False, info
        terminated = self.is_finished(episode.summary["metrics"])
        info |= {"digest": episode.summary["digest"], "metrics": episode.summary["metrics"]}
        return observation, reward, terminated, not terminated, info

    def close(self) -> None:
        if self._episode:
            self._episode = None
            self._abandon()

    def _take_places(self, entry: Mapping[str, object]) -> None:
        """The learner's agents replace others of their kind, so that the headcount stays the same."""
        entries = self.scenario["agents"].items()
        alike = {name: other for name, other in entries if all(other.get(key) == entry[key] for key in entry)}
        fills = any(other["fill"] and "count" not in other for other in alike.values())
        wanted = 0 if fills else self.agents  # an entry that fills the world's places makes room by itself
        for name, other in alike.items():
            if taken := min(wanted, other.get("count", 1)):
                self._words.append(_setting(f"agents.{name}.count", other.get("count", 1) - taken))
                wanted -= taken
        if wanted > 0:
            raise MusterError(f"the scenario has only {self.agents - wanted} agents with {entry}, not {self.agents}")
        own = {**entry, "count": self.agents, "external": True, "deterministic": False}
        self._words.append(_setting(f"agents.{ENTRY}", own))

    def _split(self, action: Any) -> list[Any]:
        actions = np.asarray(action)
        if isinstance(self.action_space, gymnasium.spaces.Box) and actions.shape == self.action_space.shape:
            actions = actions.astype(np.float32).clip(-1, 1)
        if not self.action_space.contains(actions):
            raise ValueError(f"{action!r} is not an action of {self.action_space}")
        return list(actions) if self.agents > 1 else [actions]

    def _tick(self, episode: Episode, actions: list[Any]) -> float:
        """Returns the reward, which needs percepts. None come after the run's last tick."""
        before = episode.views
        episode.act([self.intend(action, view) for action, view in zip(actions, before, strict=True)])
        episode.perceive()
        return 0 if episode.is_over else sum(map(self.reward, before, episode.views)) / self.agents

    def _observation(self, episode: Episode) -> tuple[Observation, Info]:
        rows = np.array([self.observe(view) for view in episode.views], dtype=np.float32).clip(-1, 1)
        if (self.observation_space.shape or ())[-1:] != rows.shape[-1:]:
            size = rows.shape[-1]
            raise ValueError(
                f"observe gives {size} numbers, so set self.observation_space = self.box({size}) in __init__"
            )
        advice = [self.advise(view) for view in episode.views]
        if self.agents == 1:
            return rows[0], advice[0]
        return rows, {key: tuple(each[key] for each in advice) for key in advice[0]}

    def box(self, size: int) -> gymnasium.spaces.Box:
        """`size` numbers from -1 to 1 for each agent."""
        return gymnasium.spaces.Box(-1, 1, (self.agents, size) if self.agents > 1 else (size,), np.float32)


def _count(value: object, name: str) -> int:
    return whole_number(value, f"{name} must be a whole number", 1)


def _setting(path: str, value: object) -> str:
    return f"--set={path}={json.dumps(value, ensure_ascii=False, default=lambda part: to_plain(part, path))}"
