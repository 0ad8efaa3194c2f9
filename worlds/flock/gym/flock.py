"""Walkers in the flock, which are rewarded for progress along their bearings."""

from typing import Any, SupportsIndex

import gymnasium
from muster.gym.env import MusterEnv
from muster.language import Source


class FlockEnv(MusterEnv):
    WORLD = "flock"
    MAX_STEPS = 300

    def __init__(self, *, agents: SupportsIndex = 1, scenario: Source = "flock", **options: Any) -> None:
        super().__init__(scenario, "role:walker", agents=agents, **options)


make_vector = FlockEnv.vector
gymnasium.register("muster/Flock-v0", f"{__name__}:FlockEnv", vector_entry_point=f"{__name__}:make_vector")
