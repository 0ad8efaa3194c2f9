"""An engine with all that was done to it, so that the same run can be had again, with a recorder on."""

import contextlib
import dataclasses
import os
import threading
from collections.abc import Callable, Iterator
from typing import Any

from muster._native import Engine
from muster.arguments import ENDLESS
from muster.errors import MusterError
from muster.language import Language
from muster.progress import Progress, write_log

Event = str | dict[str, Any]
"""As in a scenario, without its tick: YAML, or plain data."""


class Log(threading.local):
    """An engine shares it with its forks, which other threads may run."""

    is_muted = False

    @contextlib.contextmanager
    def muted(self) -> Iterator[None]:
        """For a run that is repeated, which has written its lines before."""
        self.is_muted = True
        try:
            yield
        finally:
            self.is_muted = False

    def __call__(self, agent: str | None, text: bytes) -> None:
        if not self.is_muted:
            write_log(agent, text)


def advance(engine: Engine, ticks: int, stops_at_fault: bool) -> bool:
    """Steps, and shows progress if that takes long. False if it has stopped at a fault."""
    left = engine.step(ticks, stops_at_fault)
    if left > 0:
        progress = Progress(engine.tick(), None if ticks == ENDLESS else engine.tick() + left)
        try:
            while (left := engine.step(left, stops_at_fault)) > 0:
                progress.show(engine.tick())
        finally:
            progress.clear()
    return left == 0


def has_failed(engine: Engine) -> bool:
    try:
        engine.step(0, False)
    except MusterError:
        return True
    return False


@dataclasses.dataclass
class History:
    language: Language
    log: Log
    start: Callable[[], Engine]
    """Makes the engine as it was at first."""
    events: list[tuple[int, Event]] = dataclasses.field(default_factory=list)
    """Each with its tick."""

    def repeat(self, tick: int, outcomes: bytes, record: str | None = None, may_fail: bool = False) -> Engine:
        """A new engine, at `tick` and after the events so far. Call it while the language is running.

        It makes no outside call, but takes the `outcomes` of the first engine's.
        """
        engine = self.start()
        try:
            engine.follow(outcomes)
            if record is not None:
                engine.record(os.fsencode(record))
            for due, event in self.events:
                advance(engine, max(0, due - engine.tick()), False)
                engine.apply(event)
            advance(engine, max(0, tick - engine.tick()), False)
        except BaseException as error:
            if not (may_fail and isinstance(error, Exception) and has_failed(engine)):
                engine.close()
                raise
        return engine

    def branch(self, original: Engine, seed: int | None) -> "History":
        """That of a fork that is made of `original` now."""
        past = dataclasses.replace(self, events=self.events.copy())
        tick, outcomes = original.tick(), original.outcomes()
        return History(self.language, self.log, lambda: past.repeat(tick, outcomes).fork(seed))

    def record(self, path: str, original: Engine) -> None:
        """Writes the trace of the run that `original` has made, and leaves no file of any other run."""
        expected = original.tick(), original.digest()
        with self.log.muted(), self.language.running():
            engine = self.repeat(original.tick(), original.outcomes(), path, has_failed(original))
            found = engine.tick(), engine.digest()
            engine.close()
        if found != expected:
            os.remove(os.path.realpath(path))
            raise MusterError(
                "the run came out differently the second time, so there is no trace of it: one of its files has "
                "changed, or its code keeps state outside the run; Simulation(..., record=PATH) records as it goes"
            )
