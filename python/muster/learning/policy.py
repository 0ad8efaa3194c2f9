"""A trained policy as an ordinary agent."""

from collections.abc import Callable
from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import ArrayLike, NDArray

from muster.agent import Agent
from muster.arguments import read_optional_count
from muster.core import LearnerAction, LearnerObservation, LearnerSubscription, Reason
from muster.errors import MusterError
from muster.message import ENVIRONMENT, Message
from muster.turn import Turn

Policy = Callable[[NDArray[np.float32], NDArray[np.bool_]], ArrayLike]
"""From an observation and a mask to an action. The mask is empty unless the action is a choice."""

_MAX_TICKS_PER_STEP = 100_000


def _write_action(action: ArrayLike, choices: int) -> LearnerAction:
    """Rounds and clips it as a batch does."""
    numbers = np.asarray(action, np.float32).ravel()
    if not np.isfinite(numbers).all():
        raise MusterError(f"the policy's action {action!r} is not finite")
    if choices == 0:
        return LearnerAction(values=(numbers.clip(-1, 1) + 0).tolist())
    if numbers.size != 1 or numbers[0] not in range(choices):
        raise MusterError(f"the policy's action {action!r} is not a whole number from 0 to {choices - 1}")
    return LearnerAction(choice=int(numbers[0]))


def policy_agent(policy: Policy, ticks_per_step: SupportsIndex | None = None) -> Agent[dict[str, Any]]:
    """An agent that plays `policy` through its world's learning interface. Call its `run()`, or give it to `players`.

    With the environment's own `ticks_per_step` argument, it gives the environment's episode and digest.
    """
    ticks = read_optional_count(ticks_per_step, "ticks_per_step")
    if ticks and ticks > _MAX_TICKS_PER_STEP:
        raise MusterError(f"ticks_per_step is from 1 to {_MAX_TICKS_PER_STEP}, not {ticks}")
    agent = Agent()

    @agent.start
    def subscribe(turn: Turn[Any]) -> None:
        turn.send("subscribe", ENVIRONMENT, LearnerSubscription(ticks_per_step=ticks))

    @agent.on("inform", LearnerObservation)
    def act(turn: Turn[Any], message: Message[LearnerObservation]) -> None:
        if message.sender == ENVIRONMENT:
            seen = message.content
            action = policy(np.array(seen.values, np.float32), np.array(seen.mask, np.bool_))
            turn.send("request", ENVIRONMENT, _write_action(action, len(seen.mask)))

    @agent.on("refuse", Reason)
    def give_up(turn: Turn[Any], message: Message[Reason]) -> None:
        if message.sender == ENVIRONMENT:
            raise MusterError(f"the environment refuses the policy: {message.content.text}")

    return agent
