"""A whole run within the caller's process."""

import os
import sys
from collections.abc import Mapping
from typing import Any, Self

from muster import _native
from muster.agent import Agent
from muster.changes import Changes, write_changes
from muster.language import Language, Source

Players = Mapping[str, Agent[Any] | None]


def _log(agent: str | None, text: bytes) -> None:
    print(f"{agent or 'muster'}: {text.decode(errors='replace')}", file=sys.stderr)


class Simulation:
    def __init__(
        self,
        source: Source,
        seed: int | None = None,
        changes: Changes | None = None,
        players: Players | None = None,
        *,
        threads: int = 1,
    ) -> None:
        self._language = language = Language(source, players)
        with language.running():
            self._engine = _native.Engine(
                language, os.fsencode(language.path), False, seed, write_changes(changes), threads, False, _log
            )

    @classmethod
    def resume(
        cls,
        path: str | os.PathLike[str],
        source: Source | None = None,
        trust: bool = False,
        seed: int | None = None,
        changes: Changes | None = None,
        players: Players | None = None,
        *,
        threads: int = 1,
    ) -> Self:
        self = cls.__new__(cls)
        self._language = language = Language(source, players)
        with language.running():
            self._engine = _native.Engine(
                language, os.fsencode(path), True, seed, write_changes(changes), threads, trust, _log
            )
        return self

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        with self._language.running():
            self._engine.close()

    def step(self, ticks: int = 1) -> None:
        with self._language.running():
            while ticks := self._engine.step(ticks):
                pass

    def snapshot(self, path: str | os.PathLike[str]) -> None:
        with self._language.running():
            self._engine.save(os.fsencode(path))

    @property
    def tick(self) -> int:
        return self._engine.tick()

    @property
    def digest(self) -> str:
        return f"{self._engine.digest():016x}"

    @property
    def metrics(self) -> dict[str, Any]:
        with self._language.running():
            return self._engine.metrics()
