"""muster.maths."""

import itertools
import math

import pytest
from muster import maths

NUMBERS = (-1000, -2.5, -1, -0.3, 0, 0.3, 1, 2, 1000, math.inf, math.nan)


def outcome(function, arguments):
    try:
        return function(*arguments)
    except (ValueError, OverflowError) as error:
        return type(error).__name__


def test_each_function_gives_the_results_and_the_exceptions_of_pythons():
    names = [name for name in vars(maths) if not name.startswith("_")]
    assert len(names) == 20
    for name in names:
        for arguments in itertools.product(NUMBERS, repeat=2 if name in ("atan2", "pow", "hypot") else 1):
            expected = pytest.approx(outcome(getattr(math, name), arguments), rel=1e-15, abs=0, nan_ok=True)
            assert outcome(getattr(maths, name), arguments) == expected, (name, arguments)
