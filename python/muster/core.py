"""Made from the ontology by `python3 -m muster.generate`. Run that again instead of editing this."""

import dataclasses
from typing import Any, Literal

from muster.concepts import Concept


@dataclasses.dataclass(kw_only=True)
class Reason(Concept):
    """Why something was refused, failed or was not understood. It also serves a bare answer, such as an agree."""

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


@dataclasses.dataclass(kw_only=True)
class MailReceipt(Concept):
    """Asks the environment about the message that the sender has sent just before this one."""

    SUBJECT = "mail-receipt"
    tag: str = ""
    """It comes back as it was."""
    id: int = 0
    """That message's, or 0 if it was ill-typed or there is none."""
    agents: list[str] = dataclasses.field(default_factory=list)
    """Those who should answer it."""


@dataclasses.dataclass(kw_only=True)
class OutsideCall(Concept):
    """Has the sender's process run slow or random code once. A call-result or a call-failure answers it."""

    SUBJECT = "outside-call"
    key: str
    """By which the agent finds the function and its arguments in its memory."""
    function: str = ""
    """Its name, for those who watch."""
    waits: bool = True
    """The tick does not go on until the outcome is in."""


@dataclasses.dataclass(kw_only=True)
class CallResult(Concept):
    """What an outside call returned. Only the environment can send it."""

    SUBJECT = "call-result"
    key: str
    value: Any | None = None


@dataclasses.dataclass(kw_only=True)
class CallFailure(Concept):
    """Why an outside call gave no result. Only the environment can send it."""

    SUBJECT = "call-failure"
    key: str
    type: str = ""
    """The kind of failure, such as the class of an exception."""
    text: str = ""


@dataclasses.dataclass(kw_only=True)
class LearnerSubscription(Concept):
    """Has the environment send the sender an observation at each step, if its world has a learning interface."""

    SUBJECT = "learner-subscription"
    ticks_per_step: int | None = None
    """Absent means the world's own."""


@dataclasses.dataclass(kw_only=True)
class LearnerObservation(Concept):
    """What a learner sees when it has a move."""

    SUBJECT = "learner-observation"
    values: list[float]
    mask: list[bool] = dataclasses.field(default_factory=list)
    """For each choice, whether it makes sense now."""


@dataclasses.dataclass(kw_only=True)
class LearnerAction(Concept):
    """Answers an observation, and holds until the step is over. It has a choice or values, as the role's action does."""

    SUBJECT = "learner-action"
    choice: int | None = None
    values: list[float] = dataclasses.field(default_factory=list)
