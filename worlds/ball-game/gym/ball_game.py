"""Players in the ball game, which choose among the same actions as the shipped ones, and are rewarded for goals."""

import math
import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import gymnasium
import numpy as np
from muster.gym.env import Info, MusterEnv
from muster.gym.episode import View, to_environment
from muster.message import Frame

ACTIONS = ("nothing", "get_up", "tackle", "chase", "retreat", "run", "support", "throw", "get_ball", "go_to_ball")

MODES = {
    "defending": ("nothing", "tackle", "chase", "retreat"),
    "attacking": ("nothing", "run", "support"),
    "carrying": ("nothing", "run", "throw"),
    "free": ("nothing", "get_ball", "go_to_ball"),
    "fallen": ("nothing", "get_up"),
}
"""With the actions that each allows."""

_GREATEST_LEAD = 10


def _own_figure(view: View) -> Frame:
    return next(figure for figure in view.percepts["pitch"]["players"] if figure["name"] == view.agent)


def _mode(view: View) -> str:
    """The outlook has it too, but comes only when there is a choice to make."""
    pitch, own = view.percepts["pitch"], _own_figure(view)
    carrier = next((figure for figure in pitch["players"] if figure["name"] == pitch.get("carrier")), None)
    if not own["standing"]:
        return "fallen"
    if carrier is None:
        return "free"
    return "carrying" if carrier is own else "attacking" if carrier["team"] == own["team"] else "defending"


class BallGameEnv(MusterEnv):
    WORLD = "ball-game"
    TOPICS = ("pitch", "standing", "outlook")

    def __init__(
        self,
        *,
        agents: int = 1,
        team: Literal["red", "blue"] = "red",
        scenario: str | os.PathLike[str] = "ball-game",
        changes: Mapping[str, object] | None = None,
        ticks_per_step: int = 5,
        max_steps: int | None = None,
    ) -> None:
        super().__init__(
            {"role": "player", "team": team},
            agents=agents,
            scenario=scenario,
            changes=changes,
            ticks_per_step=ticks_per_step,
            max_steps=max_steps,
        )
        self._settings = self.scenario["settings"]
        self._team, self._rivals, self._forward = ("red", "blue", 1) if team == "red" else ("blue", "red", -1)
        size = self._settings["team_size"]
        if agents > size:
            raise ValueError(f"agents is {agents}, but settings.team_size is only {size}")
        self._places = {self._team: size - 1, self._rivals: size}
        self.observation_space = self.box(len(MODES) + 8 + 3 * sum(self._places.values()))
        self.action_space = (
            gymnasium.spaces.MultiDiscrete([len(ACTIONS)] * agents)
            if agents > 1
            else gymnasium.spaces.Discrete(len(ACTIONS))
        )

    def observe(self, view: View) -> list[float]:
        pitch, standing, own, mode = view.percepts["pitch"], view.percepts["standing"], _own_figure(view), _mode(view)
        return [
            *(each == mode for each in MODES),
            "outlook" in view.percepts,
            standing["period"] == "playing",
            standing["played_s"] / (self._settings["duration_s"] or 1),
            self._lead(view) / _GREATEST_LEAD,
            *self._offset(own["at"], (0, 0)),
            *self._offset(pitch["ball"], own["at"]),
            *self._others(pitch, own, self._team),
            *self._others(pitch, own, self._rivals),
        ]

    def advise(self, view: View) -> Info:
        return {"action_mask": np.isin(ACTIONS, MODES[_mode(view)]).astype(np.int8)}

    def intend(self, action: Any, view: View) -> list[Frame]:
        """An action that the mode does not allow is not sent, so the choice stays open."""
        outlook, name = view.percepts.get("outlook"), ACTIONS[int(action)]
        return [to_environment("request", "play", action=name)] if outlook and name in MODES[outlook["mode"]] else []

    def reward(self, before: View, after: View) -> float:
        return self._lead(after) - self._lead(before)

    def is_finished(self, metrics: Frame) -> bool:
        return bool(metrics["period"] == "over")

    def _lead(self, view: View) -> int:
        return int(view.percepts["standing"][self._team] - view.percepts["standing"][self._rivals])

    def _offset(self, point: Sequence[float], origin: Sequence[float]) -> list[float]:
        """In lengths and widths of the field, turned so that the team heads for positive x."""
        sides = self._settings["field"]["length"], self._settings["field"]["width"]
        return [self._forward * (to - start) / side for to, start, side in zip(point, origin, sides, strict=True)]

    def _others(self, pitch: Frame, own: Frame, team: str) -> list[float]:
        figures = [figure for figure in pitch["players"] if figure["team"] == team and figure is not own]
        figures.sort(key=lambda figure: math.dist(figure["at"], own["at"]))
        seen: list[float] = []
        for figure in figures[: self._places[team]]:
            seen += [*self._offset(figure["at"], own["at"]), 1 if figure["standing"] else -1]
        return seen + [0] * (3 * self._places[team] - len(seen))


gymnasium.register("muster/BallGame-v0", f"{__name__}:BallGameEnv")
