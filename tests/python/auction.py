"""Two concepts, written as muster.generate would."""

import dataclasses

from muster import Concept


@dataclasses.dataclass(kw_only=True)
class Goal(Concept):
    SUBJECT = "goal"
    name: str
    owner: str | None = None


@dataclasses.dataclass(kw_only=True)
class Bid(Concept):
    SUBJECT = "bid"
    goal: str
    distance: float
