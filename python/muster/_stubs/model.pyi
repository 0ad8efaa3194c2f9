from collections.abc import Callable
from typing import Any

from muster._stubs.body import Body
from muster._stubs.runtime import Mail, Runtime
from muster.concepts import Content
from muster.message import Message

class Vocabulary:
    def __new__(cls, name: str, text: str, /) -> Vocabulary: ...
    def types(self) -> dict[str, object]: ...

class Model:
    def __init__(
        self,
        name: str,
        vocabulary: Vocabulary,
        mail: Mail,
        roles: tuple[str, ...],
        senses: bool,
        finishes: bool,
        activation: int,
        tick_rate: float,
        learning: frozenset[str],
        /,
    ) -> None: ...

class Run:
    tick: int
    world: Any
    saved: bytes
    learning: Any
    spaces: dict[str, tuple[int, float, int, int]]
    is_looked_at: bool
    has_changed: bool
    """Since it was last settled. Between ticks, that is so only if the run has failed."""
    def __init__(self, model: Model, world: object, sense: Callable[[Body], object], /) -> None: ...
    def bind(self, body: Body, /) -> None: ...
    def list_bodiless(self, first: int, /) -> list[tuple[str, str, str | None]]: ...
    def spawn_agent(self, entry: str, /) -> str: ...
    def remove_agent(self, body: Body, /) -> None: ...
    def send(self, performative: str, receiver: str, content: Content, /) -> None: ...
    def reply(self, message: Message[Any], performative: str, content: Content, /) -> None: ...
    def keep(self, saved: bytes, metrics: Any, is_finished: Any, /) -> None: ...

class Language:
    def __init__(
        self, model: Model | None, text: str | None, players: tuple[tuple[str, Runtime | None], ...], /
    ) -> None: ...
    def run_environment(self, words: list[bytes], /) -> int: ...
