"""Checks the arguments that a `Simulation` or a `Batch` is given."""

import operator
import os
from typing import Any

from muster.changes import write_changes
from muster.errors import ArgumentError, MusterError

ENDLESS = 2**62
"""More ticks than any run has."""


def read_count(value: Any, name: str, least: int = 1) -> int:
    try:
        if (number := operator.index(value)) >= least:
            return min(number, ENDLESS)
    except TypeError:
        pass
    raise ArgumentError(f"{name} must be a whole number from {least} up, not {value!r}")


def read_optional_count(value: Any, name: str, least: int = 1) -> int | None:
    return None if value is None else read_count(value, name, least)


def anchor(source: Any) -> Any:
    """A file's whole path, which means the same after a change of directory. A plain word may be a shipped name."""
    if isinstance(source, str | os.PathLike) and not {".", os.sep}.isdisjoint(os.fspath(source)):
        return os.path.abspath(source)
    return source


def read_call_timeout(seconds: float | None) -> float:
    """Zero stands for the usual limit."""
    if seconds is not None and not (isinstance(seconds, int | float) and seconds > 0):
        raise MusterError(f"call_timeout is a number of seconds above 0, not {seconds!r}")
    return seconds or 0.0


def write_answer(answer: tuple[int, object] | None) -> str | None:
    if answer is None:
        return None
    if not isinstance(answer, tuple) or len(answer) != 2:
        raise MusterError(f'an answer is the id of a call and its result, as in (17, "yes"), not {answer!r}')
    return write_changes({str(read_count(answer[0], "the id of a call", 0)): answer[1]})[0]
