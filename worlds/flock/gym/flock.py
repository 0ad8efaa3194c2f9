"""Walkers in the flock, which are rewarded for progress along their bearings."""

import math
import os
from collections.abc import Mapping
from typing import Any

import gymnasium
from muster.gym.env import MusterEnv
from muster.gym.episode import View, to_environment
from muster.message import Frame

_HALF_TURN = 180


class FlockEnv(MusterEnv):
    WORLD = "flock"
    TOPICS = ("outlook",)

    def __init__(
        self,
        *,
        agents: int = 1,
        scenario: str | os.PathLike[str] = "flock",
        changes: Mapping[str, object] | None = None,
        ticks_per_step: int = 1,
        max_steps: int | None = 300,
    ) -> None:
        if scenario == "flock":  # a process for each walker would take most of a short episode to start
            changes = {"agents.walker.per_process": "all", **(changes or {})}
        super().__init__(
            {"role": "walker"},
            agents=agents,
            scenario=scenario,
            changes=changes,
            ticks_per_step=ticks_per_step,
            max_steps=max_steps,
        )
        self._settings = self.scenario["settings"]
        self.observation_space = self.box(3 + 3 * self._settings["max_neighbours"])
        self.action_space = self.box(2)

    def observe(self, view: View) -> list[float]:
        outlook = view.percepts["outlook"]
        speed, sight, places = (self._settings[key] for key in ("speed", "sight", "max_neighbours"))
        seen = [outlook["turn"] / _HALF_TURN, outlook["pace"], outlook["speed"] / (speed or 1)]
        for neighbour in outlook["neighbours"][:places]:
            seen += [1, neighbour["distance"] / (sight or 1), neighbour["angle"] / _HALF_TURN]
        return seen + [0] * (3 + 3 * places - len(seen))

    def intend(self, action: Any, view: View) -> list[Frame]:
        turn, pace = action.tolist()
        return [to_environment("request", "steering", turn=turn * _HALF_TURN, pace=(pace + 1) / 2)]

    def reward(self, before: View, after: View) -> float:
        outlook = after.percepts["outlook"]
        return float(outlook["speed"] * math.cos(math.radians(outlook["turn"])) / self.scenario["tick_rate"])


gymnasium.register("muster/Flock-v0", f"{__name__}:FlockEnv")
