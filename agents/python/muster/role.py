"""The table of an agent's functions, which the decorators of `Agent` fill in."""

import dataclasses
from collections.abc import Callable
from typing import Any

from muster.concepts import Concept, Concepts, Description
from muster.config import Config
from muster.errors import MusterError, hint
from muster.turn import Callback


@dataclasses.dataclass
class Role:
    memory: type[Any]
    own_settings: type[Any]
    configure: Callable[[Config], object] | None = None
    starters: list[Callback] = dataclasses.field(default_factory=list)
    handlers: dict[tuple[str, str], Callback] = dataclasses.field(default_factory=dict)
    """By performative and subject."""
    actors: list[Callback] = dataclasses.field(default_factory=list)
    callbacks: dict[str, Callback] = dataclasses.field(default_factory=dict)
    """By name, which is all that a memory can hold of a function."""
    topics: list[str] = dataclasses.field(default_factory=list)
    """The subjects that it publishes."""
    classes: list[type[Concept]] = dataclasses.field(default_factory=list)
    """Generated classes, which take the place of those made at run time."""

    def learn(self, descriptions: list[Description]) -> Concepts:
        """The classes of an ontology. It refuses one in which a handler or a topic could never be used."""
        carriers = {description["name"]: description["performatives"] for description in descriptions}
        uses = [("a handler takes", *kind) for kind in self.handlers]
        for use, performative, subject in uses + [("the agent publishes", "inform", topic) for topic in self.topics]:
            if subject not in carriers:
                remedy = hint(subject, carriers) or '; add its file to the scenario\'s "ontologies"'
                raise MusterError(f'{use} the unknown concept "{subject}"{remedy}')
            if performative not in carriers[subject]:
                allowed = ", ".join(carriers[subject]) or "nothing"
                raise MusterError(f'{use} {performative} of "{subject}", which is carried by {allowed}')
        return Concepts(descriptions, self.classes)
