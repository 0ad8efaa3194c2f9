"""Players in the ball game, which choose among the same actions as the shipped ones, and are rewarded for goals."""

from typing import Any, Literal, SupportsIndex

import gymnasium
from muster.gym.env import MusterEnv
from muster.language import Source

ACTIONS = ("nothing", "get_up", "tackle", "chase", "retreat", "run", "support", "throw", "get_ball", "go_to_ball")


class BallGameEnv(MusterEnv):
    WORLD = "ball-game"

    def __init__(
        self,
        *,
        agents: SupportsIndex = 1,
        team: Literal["red", "blue"] = "red",
        scenario: Source = "ball-game",
        **options: Any,
    ) -> None:
        super().__init__(scenario, f"team:{team}", agents=agents, **options)


make_vector = BallGameEnv.vector
gymnasium.register("muster/BallGame-v0", f"{__name__}:BallGameEnv", vector_entry_point=f"{__name__}:make_vector")
