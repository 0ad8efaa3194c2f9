"""Gives an engine the worlds and the roles that are written in Python."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from typing import Any

from muster.agent import Agent

Source = str | os.PathLike[str] | type
"""A shipped scenario's name, a scenario's or a model's file, or a class of `World`."""


class Language:
    def __init__(self, source: Source | None, players: Mapping[str, Agent[Any] | None] | None = None) -> None:
        """`source` is None for a snapshot that names its own world. `players` are by name or by group."""
        self.path = "" if source is None or isinstance(source, type) else os.fspath(source)
        """What the engine opens."""

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        """Surrounds each call that may run the user's code."""
        yield
