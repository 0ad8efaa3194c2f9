"""The class from which a model's world derives."""

import typing
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, Literal, TypeVar

from muster import _native
from muster._native import Body, Random
from muster.agent import Agent
from muster.concepts import Content, subject_of
from muster.core import Reason
from muster.declarations import Program, Spaces
from muster.message import Message, Performative, check_performative
from muster.role import check_runs_when_called

if TYPE_CHECKING:
    from muster.model.run import Run

F = TypeVar("F", bound=Callable[..., None])

Activation = Literal["simultaneous", "random", "random-by-role"]


class Handled(typing.NamedTuple):
    performative: str
    concept: type[Any]
    takes_anyone: bool


def on(performative: Performative, concept: type[Content], *, anyone: bool = False) -> Callable[[F], F]:
    """Makes a method of a world the handler of one kind of message. It is given the sender's body and the message.

    A sender that has no body, such as the user, is refused. With `anyone`, the body is then None.
    """
    check_performative(performative)
    if isinstance(concept, str):
        raise TypeError(f'a handler of a world names a concept by its class, and not as "{concept}"')
    subject_of(concept)

    def mark(method: F) -> F:
        check_runs_when_called(method)
        vars(method).setdefault("__muster_handles__", []).append(Handled(performative, concept, anyone))
        return method

    return mark


class World:
    """Holds the only copy of the truth: agents send intentions, and the world decides what happens.

    Its attributes, and those of its bodies, are the state of the run, which is saved and restored for you. Declare the
    settings as `settings: YourDataclass`. Every method that you may write is optional.
    """

    __slots__ = ("__dict__", "__weakref__", "_run", "settings")

    settings: Any
    _run: "Run"

    activation: ClassVar[Activation] = "simultaneous"
    teams: ClassVar[tuple[str, ...]] = ()
    """Needed only for a team whose first agent is born after `setup`."""
    tick_rate: ClassVar[float] = 10
    """Ticks in a second, when a run is paced."""

    random: ClassVar[Random] = _native.WORLD_RANDOM

    def setup(self) -> None:
        """Builds the world at tick 0, and spawns its first agents."""

    def sense(self, body: Body) -> Content | None:
        """What the body's agent is told in this tick. With None it gets no percept, and so no turn."""
        return None

    def step(self) -> None:
        """Ends each tick."""

    def metrics(self) -> dict[str, Any]:
        """Numbers about the whole run, by name."""
        return {}

    def finished(self) -> bool:
        """Whether the run is over."""
        return False

    def admit(self, body: Body) -> None:
        """Sets up the body of an agent that the user has added, with one of the model's roles."""

    def learner_spaces(self, role: str) -> Spaces | None:
        """Lets learners play a role, unless it returns None. It may read only the settings.

        The world then needs `observe(body)`, `act(body, action)`, and `reward(body)` or `score(body)`. It may have
        `mask(body)`, `waits(body)`, `is_out(body)` and `state()`.
        """
        return None

    @property
    def tick(self) -> int:
        """How many ticks are complete."""
        return self._run.tick

    @property
    def bodies(self) -> tuple[Body, ...]:
        """The living, in the order of their birth."""
        return self._run.list_bodies()

    def body(self, name: str) -> Body | None:
        """The living body of that name."""
        return self._run.bodies.get(name)

    def spawn(
        self, role: Agent[Any] | Program, count: int = 1, *, team: str | None = None, **attributes: Any
    ) -> list[Body]:
        """Makes agents, and returns their bodies, with these attributes. After `setup`, they act from the next tick."""
        return self._run.spawn(role, count, team, attributes)

    def remove(self, body: Body) -> None:
        """Takes a body out of its spaces, and its agent out of the run."""
        self._run.remove(body)

    def send(self, performative: Performative, receiver: Body | str, content: Content) -> None:
        """`receiver` is a body, a name, or a group: `all`, `team:NAME` or `role:NAME`."""
        self._run.send(performative, receiver.name if isinstance(receiver, Body) else receiver, content)

    def reply(self, message: Message[Any], performative: Performative, content: Content) -> None:
        self._run.reply(message, performative, content)

    def refuse(self, message: Message[Any], reason: str) -> None:
        self._run.reply(message, "refuse", Reason(text=reason))
