from collections.abc import Callable
from typing import Any, Literal, final

from muster.language import Language

@final
class BatchArray:
    def __buffer__(self, flags: int, /) -> memoryview: ...

@final
class Batch:
    """`which` has a byte for each copy, or is None for all. A call that runs them gives a number that grows whenever
    the arrays are replaced."""

    def __new__(
        cls,
        language: Language,
        path: bytes,
        changes: tuple[str, ...],
        threads: int,
        log: Callable[[str | None, bytes], object],
        learners: tuple[str, ...],
        copies: int,
        ticks_per_step: int,
        max_steps: int,
        /,
    ) -> Batch: ...
    def reset(self, which: bytes | None, seeds: bytes, traces: tuple[bytes | None, ...], /) -> int: ...
    def step(self, which: bytes | None, after_tick: Callable[[int], object] | None, /) -> int: ...
    def set_max_steps(self, max_steps: int, /) -> None: ...
    def end(self) -> int: ...
    def arrays(self) -> tuple[tuple[int, int, int, int], dict[str, Any]]:
        """The places, the sizes of an observation, a mask and an action, and each BatchArray by its name."""

    def learners(self, copy: int, /) -> list[tuple[str, str, int, float, int, int] | None]: ...
    def read(self, copy: int, what: Literal["counters", "metrics", "entities", "scenery"], /) -> Any: ...
    def describe(self) -> tuple[dict[str, Any], int, int]:
        """The scenario, the ticks of a step, and the size of the state."""

    def state(self, copy: int, /) -> bytearray: ...
    def view(self, copy: int, place: int, /) -> dict[str, Any] | None: ...
