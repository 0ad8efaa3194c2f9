"""What an environment plays: a scenario, and a fixed list of learners with the same spaces."""

import copy
import functools
from collections.abc import Iterable
from typing import Any, SupportsIndex

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space

from muster.arguments import anchor, read_optional_count
from muster.changes import Changes
from muster.errors import MusterError
from muster.language import Source
from muster.learning import spaces as learner_spaces
from muster.learning.arguments import read_patterns
from muster.learning.batch import Batch, Learner


class Task:
    def __init__(
        self,
        source: Source,
        learners: str | Iterable[str],
        agents: SupportsIndex | None,
        world: str | None,
        changes: Changes | None,
        **options: Any,
    ) -> None:
        """`world` is the one that the scenario must have, if any. The `options` are those of a `Batch`."""
        patterns = read_patterns(learners)
        wanted = read_optional_count(agents, "agents")
        with Batch(source, patterns, changes=changes, **options) as batch:
            found = [each for each in batch.learners() if each]
        if world not in (None, batch.scenario["world"]):
            raise MusterError(f"{source} is a scenario of {batch.scenario['world']}, not of {world}")
        if wanted and wanted > len(found):
            raise MusterError(f"agents is {wanted}, but the scenario has only {len(found)} of {', '.join(patterns)}")
        chosen = set(sorted(found, key=_by_number)[:wanted])
        self.learners = _check_alike([each for each in found if each in chosen])
        self.scenario, self.ticks_per_step, self.max_steps = batch.scenario, batch.ticks_per_step, batch.max_steps
        self.steps_per_second = batch.steps_per_second
        names = [each.name for each in self.learners]  # and not the patterns, which newborns would match too
        self.open = functools.partial(Batch, anchor(source), names, changes=copy.deepcopy(changes), **options)

    def observation_space(self, agents: int, size: int | None = None) -> spaces.Box:
        learner = self.learners[0] if size is None else self.learners[0]._replace(observation_size=size)
        one = learner_spaces.observation_space(learner)
        return one if agents == 1 else spaces.Box(-learner.bound, learner.bound, (agents, *one.shape), np.float32)

    def action_space(self, agents: int) -> spaces.Space[Any]:
        one = learner_spaces.action_space(self.learners[0])
        return one if agents == 1 else batch_space(one, agents)


def _by_number(learner: Learner) -> tuple[str, int]:
    """Puts walker-2 before walker-10."""
    return learner.name.rstrip("0123456789"), len(learner.name)


def _check_alike(learners: list[Learner]) -> list[Learner]:
    first = learners[0]
    for other in learners:
        if other._replace(name=first.name, role=first.role) != first:
            raise MusterError(
                f"{first.name} and {other.name} have different spaces; choose learners of one role, such as "
                f'learners="role:{first.role}", or use muster.pettingzoo'
            )
    return learners
