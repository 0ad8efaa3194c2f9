from collections.abc import Callable, Iterable
from typing import Any, Protocol, SupportsFloat, SupportsInt, TypeVar

from muster import runtime
from muster.agenda import Agenda
from muster.concepts import Content
from muster.config import Config, Welcome
from muster.conversations.host import Host, Live
from muster.message import Frame, Message, Performative

_T = TypeVar("_T")
_T_co = TypeVar("_T_co", covariant=True)

class _Indexed(Protocol[_T_co]):
    def __len__(self) -> int: ...
    def __getitem__(self, index: int, /) -> _T_co: ...

class Random:
    """Counter-based random numbers, the same on every machine and in C."""

    def __init__(self, key: SupportsInt) -> None: ...
    def bits(self) -> int:
        """64 of them, which also make a seed for another generator."""
    def unit(self) -> float:
        """Uniform in [0, 1)."""
    def between(self, low: SupportsFloat, high: SupportsFloat) -> float:
        """Uniform in [low, high)."""
    def normal(self) -> float:
        """With mean 0 and variance 1."""
    def below(self, bound: SupportsInt) -> int:
        """Uniform in [0, bound); 0 when `bound` is 0."""
    def choice(self, items: _Indexed[_T]) -> _T: ...
    def shuffled(self, items: Iterable[_T]) -> list[_T]:
        """A new list, every arrangement being equally likely."""
    def random(self) -> float: ...
    def uniform(self, a: float, b: float) -> float: ...
    def randrange(self, start: int, stop: int | None = None, step: int = 1) -> int: ...
    def randint(self, a: int, b: int) -> int: ...
    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float: ...
    def expovariate(self, lambd: float = 1.0) -> float: ...
    def shuffle(self, x: list[Any]) -> None: ...
    def sample(self, population: _Indexed[_T], k: int) -> list[_T]: ...
    def choices(self, population: _Indexed[_T], weights: Iterable[float] | None = None, *, k: int = 1) -> list[_T]: ...

WORLD_RANDOM: Random

def turn_key(seed: int, agent: str, tick: int, round: int, /) -> int: ...

class Form:
    def __new__(
        cls, node: tuple[Any, ...], read: Callable[[Any], Any] | None, write: Callable[[Any], Any] | None, /
    ) -> Form: ...
    def read(self, plain: Any, /) -> Any: ...
    def write(self, value: Any, /) -> Any: ...

class Mail:
    def __init__(self, message: Form, /) -> None: ...

class Turn:
    _opened: int
    cache: Any
    """What the agent's `configure` function returned."""
    memory: Any
    """Kept when the turn ends. Nothing else is."""
    _agenda: Agenda
    _has_agenda: bool
    _host: Host | None
    _live: Live
    _generators: list[tuple[Any, int]]
    _name: str
    _welcome: Welcome
    _runtime: runtime.Runtime
    @property
    def tick(self) -> int: ...
    @property
    def round(self) -> int: ...
    @property
    def config(self) -> Config: ...
    @property
    def random(self) -> Random: ...
    def send(
        self,
        performative: Performative,
        receiver: str,
        content: Content,
        *,
        conversation: str | None = None,
        in_reply_to: int | None = None,
        protocol: str | None = None,
        reply_by: int | None = None,
    ) -> None:
        """`receiver` is an agent, `environment`, `user`, or a group: `all`, `team:NAME` or `role:NAME`."""
    def reply(self, message: Message[Any], performative: Performative, content: Content) -> None: ...
    def wake_at(self, tick: int | None) -> None:
        """Asks for a turn at `tick`, in place of any earlier request. A past tick means the next, and None cancels."""

class Runtime:
    is_playing: bool
    def __init__(
        self,
        mail: Mail,
        turn: type[Turn],
        form: Form,
        memory: type[Any],
        starts: list[Any],
        acts: list[Any],
        topics: list[str],
        /,
    ) -> None: ...
    def serve(self) -> int: ...

class Rehearsal:
    def __new__(cls, runtime: Runtime, welcome: Welcome, name: str, /) -> Rehearsal: ...
    def play(
        self, tick: int, round: int, key: int, is_first: bool, inbox: list[Frame], memory: Frame, /
    ) -> tuple[list[Frame], Frame, int | None]: ...
