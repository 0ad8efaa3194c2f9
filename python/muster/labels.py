"""Marks the output of a process that hosts several agents, so that `muster logs` can tell whose each line is."""

import io
import sys
import typing
from typing import TextIO

from muster import _native


class _LabelledStream(io.TextIOBase):
    culprit: str | None = None

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._is_mid_line = False

    def write(self, text: str) -> int:
        for line in io.StringIO(text):
            agent = None if self._is_mid_line else _native.call_agent() or self.culprit
            self._stream.write(f"[{agent}] {line}" if agent else line)
            self._is_mid_line = not line.endswith("\n")
        return len(text)

    def flush(self) -> None:
        self._stream.flush()

    def fileno(self) -> int:
        return self._stream.fileno()


def label_output() -> None:
    """Takes over the standard streams for good."""
    if not isinstance(sys.stderr, _LabelledStream):
        sys.stdout = typing.cast(TextIO, _LabelledStream(sys.stdout))
        sys.stderr = typing.cast(TextIO, _LabelledStream(sys.stderr))


def blame(agent: str | None) -> None:
    """What is printed outside any turn from now on, such as a traceback, is about this agent."""
    _LabelledStream.culprit = agent
