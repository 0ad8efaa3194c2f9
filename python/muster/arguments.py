"""Checks the arguments that a `Simulation` is given."""

import operator
from typing import SupportsIndex

from muster.changes import write_changes
from muster.errors import MusterError
from muster.history import ENDLESS


def check_count(value: SupportsIndex, what: str) -> int:
    try:
        if (number := operator.index(value)) >= 0:
            return min(number, ENDLESS)
    except TypeError:
        pass
    raise MusterError(f"{what} is a whole number from 0 up, not {value!r}")


def check_call_limits(calls: int | None, timeout: float | None) -> tuple[int, float]:
    """Zero stands for the usual limit."""
    if calls is not None and check_count(calls, "calls") == 0:
        raise MusterError("calls is how many outside calls may run at once, so at least 1")
    if timeout is not None and not (isinstance(timeout, int | float) and timeout > 0):
        raise MusterError(f"call_timeout is a number of seconds above 0, not {timeout!r}")
    return check_count(calls or 0, "calls"), timeout or 0.0


def write_answer(answer: tuple[int, object] | None) -> str | None:
    if answer is None:
        return None
    if not isinstance(answer, tuple) or len(answer) != 2:
        raise MusterError(f'an answer is the id of a call and its result, as in (17, "yes"), not {answer!r}')
    return write_changes({str(check_count(answer[0], "the id of a call")): answer[1]})[0]
