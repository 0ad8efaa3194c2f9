"""Made from the ontology by `python3 -m muster.generate`. Run that again instead of editing this."""

import dataclasses
from typing import Literal

from muster.concepts import Concept


@dataclasses.dataclass(kw_only=True)
class Reason(Concept):
    """Why something was refused, failed or was not understood."""

    SUBJECT = "reason"
    text: str = ""


@dataclasses.dataclass(kw_only=True)
class Ping(Concept):
    """Any agent, and the environment, answers a request with an inform of the same text."""

    SUBJECT = "ping"
    text: str = ""


@dataclasses.dataclass(kw_only=True)
class Subscription(Concept):
    """Asks the environment for a percept, which then arrives as an inform in the first round of a tick."""

    SUBJECT = "subscription"
    topic: str
    """The concept to receive."""
    every: int = 1
    """Ticks from one percept to the next."""


@dataclasses.dataclass(kw_only=True)
class Report(Concept):
    """A named number for the environment, which shows it among the metrics under "reports"."""

    SUBJECT = "report"
    name: str
    value: float
    mode: Literal["set", "add"] = "set"
    """Whether the value replaces the number or is added to it."""


@dataclasses.dataclass(kw_only=True)
class Service(Concept):
    """A request enters the sender in the environment's directory as offering it, and a cancel takes it out."""

    SUBJECT = "service"
    name: str


@dataclasses.dataclass(kw_only=True)
class Providers(Concept):
    """Asks the environment who offers a service. The answer lists those that are up, by name, with added agents last."""

    SUBJECT = "providers"
    service: str
    most: int = 65536
    """The longest list that is wanted."""
    agents: list[str] = dataclasses.field(default_factory=list)
