"""A recorded run as data frames."""

import operator
import os
import re
import warnings
from collections.abc import Iterable
from typing import SupportsIndex

from muster import _native
from muster.arguments import ENDLESS
from muster.concepts import Concept
from muster.errors import MusterError
from muster.frames import DataFrame, import_pandas, make_frame

Ticks = SupportsIndex | range | slice | None
"""One tick; a range or a slice of them, which leaves out its end; or None for all."""

Names = str | Iterable[str] | None
"""Shell patterns for agents' names, or groups such as "role:sheep" and "team:red"."""

Subjects = str | type[Concept] | Iterable[str | type[Concept]] | None

_AGENTS, _MESSAGES, _METRICS = range(3)  # of muster_table_kind_t


def _read_ticks(ticks: Ticks) -> tuple[int, int, int]:
    """The first, the last and the step."""
    if ticks is None:
        return 0, ENDLESS, 1
    try:
        span = ticks if isinstance(ticks, range | slice) else range(ticks, operator.index(ticks) + 1)
        first, end, step = (
            usual if part is None else min(operator.index(part), ENDLESS)
            for part, usual in zip((span.start, span.stop, span.step), (0, ENDLESS, 1), strict=True)
        )
    except TypeError:
        raise MusterError(f"ticks are a whole number, a range or a slice, not {ticks!r}") from None
    if first < 0 or end < 0 or step < 1:
        raise MusterError(f"ticks count up from 0, which {ticks!r} does not")
    return first, end - 1, step


def _read_words(given: Subjects, what: str) -> tuple[str, ...]:
    if given is None:
        return ()
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str | type) else [given]
    words = tuple(getattr(each, "SUBJECT", each) for each in listed)
    if not words:
        raise MusterError(f"{what} is empty; leave it out to select all")
    for word in words:
        if not isinstance(word, str) or not word.isprintable():
            raise MusterError(f"{what} are names or patterns, not {word!r}")
    return words  # type: ignore[return-value]


class Trace:
    """A file that `muster run --record` or a `Simulation` wrote. Reading it loads and runs nothing that it names."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.path.abspath(path)
        self.world, self.seed, first, last, cut = _native.describe_trace(os.fsencode(path))
        self.ticks = range(first, last + 1)
        """Those that can be read. The last is the run as it ended."""
        self.is_complete = cut is None
        """False if the run was cut short, or is still going."""
        if cut:
            warnings.warn(cut, stacklevel=2)

    def __repr__(self) -> str:
        return f"<muster.Trace {self.path!r}: {self.world}, ticks {self.ticks.start} to {self.ticks.stop - 1}>"

    def __fspath__(self) -> str:
        return self.path

    def agents(self, ticks: Ticks = None, agents: Names = None) -> DataFrame:
        """A row for each living agent as each tick begins."""
        return self._read(_AGENTS, ticks, agents, None)

    def messages(self, ticks: Ticks = None, agents: Names = None, subjects: Subjects = None) -> DataFrame:
        """A row for each message. `agents` selects those that they sent, or that were addressed to them by name."""
        return self._read(_MESSAGES, ticks, agents, subjects)

    def metrics(self, ticks: Ticks = None) -> DataFrame:
        """A row for each tick, as in `muster run --series`."""
        return self._read(_METRICS, ticks, None, None)

    def _read(self, kind: int, ticks: Ticks, agents: Names, subjects: Subjects) -> DataFrame:
        import_pandas()
        selection = _read_ticks(ticks), _read_words(agents, "agents"), _read_words(subjects, "subjects")
        try:
            table, fault = _native.read_trace(os.fsencode(self.path), kind, *selection)
        except MusterError as error:  # the filter names the flags of `muster sniff`
            raise MusterError(re.sub("^--(agent|subject):", r"\1s:", str(error))) from None
        if fault:
            warnings.warn(fault, stacklevel=3)
        return make_frame(table)
