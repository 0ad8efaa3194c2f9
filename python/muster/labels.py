"""Marks the output of a process that hosts several agents, so that `muster logs` can tell whose each line is."""

import io
import sys
import typing
from typing import TextIO


class _LabelledStream(io.TextIOBase):
    def __init__(self, stream: TextIO, labels: "Labels") -> None:
        self._stream = stream
        self._labels = labels
        self._is_mid_line = False

    def write(self, text: str) -> int:
        for line in io.StringIO(text):
            self._stream.write(line if self._is_mid_line else self._labels.prefix + line)
            self._is_mid_line = not line.endswith("\n")
        return len(text)

    def flush(self) -> None:
        self._stream.flush()

    def fileno(self) -> int:
        return self._stream.fileno()


class Labels:
    """Takes over the standard streams for good, so that the traceback of an uncaught exception is marked too."""

    def __init__(self) -> None:
        self.prefix = ""
        sys.stdout = typing.cast(TextIO, _LabelledStream(sys.stdout, self))
        sys.stderr = typing.cast(TextIO, _LabelledStream(sys.stderr, self))

    def speak_for(self, agent: str | None) -> None:
        self.prefix = f"[{agent}] " if agent else ""
