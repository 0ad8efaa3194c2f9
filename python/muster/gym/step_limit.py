"""Reconciles `max_steps` with Gymnasium's `max_episode_steps`."""

import sys
from types import EllipsisType
from typing import SupportsIndex

import gymnasium

from muster.arguments import read_count
from muster.scalars import native


def asked_of_make(env: object) -> SupportsIndex | None:
    """The `max_episode_steps` of the `gymnasium.make` that is making `env`, if one is.

    Without it, a default of 300 steps would silently cut `max_episode_steps=1000` short. Gymnasium offers no other way
    to learn it: `make` only puts a TimeLimit around the environment, and tells it nothing. A default limit in the
    registry would in turn cut a longer `max_steps` short, and `make_vec` refuses an id that has wrappers of its own.
    """
    frame = sys._getframe(1)
    while frame.f_locals.get("self") is env and frame.f_back:
        frame = frame.f_back
    if frame.f_code is not gymnasium.make.__code__:
        return None
    given: SupportsIndex | None = frame.f_locals["max_episode_steps"]
    return getattr(frame.f_locals.get("env_spec"), "max_episode_steps", None) if given is None else given


def choose(
    max_steps: SupportsIndex | EllipsisType | None, max_episode_steps: SupportsIndex | None, default: int | None
) -> int | None:
    """The lower of those that were given. To Gymnasium, -1 means no limit."""
    if max_steps is ... and max_episode_steps is None:
        return default
    limits = [] if max_steps is None or isinstance(max_steps, EllipsisType) else [read_count(max_steps, "max_steps")]
    if native(max_episode_steps) not in (None, -1):
        limits.append(read_count(max_episode_steps, "max_episode_steps"))
    return min(limits, default=None)
