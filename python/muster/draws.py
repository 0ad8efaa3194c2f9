"""The methods of `muster.Random` that have the names and the arguments of Python's `random`.

They use only the generator's own draws and exact arithmetic, so they too are the same on every machine.
"""

import bisect
import itertools
import math
from collections.abc import Iterable, MutableSequence, Sequence
from typing import Any, TypeVar

from muster import maths
from muster._native import Random
from muster.scalars import whole_number

T = TypeVar("T")


def random(self: Random) -> float:
    return self.unit()


def uniform(self: Random, a: float, b: float) -> float:
    return self.between(a, b)


def randrange(self: Random, start: int, stop: int | None = None, step: int = 1) -> int:
    given = (0, start, step) if stop is None else (start, stop, step)
    numbers = range(*(whole_number(each, "a range has whole numbers") for each in given))
    if not numbers:
        raise ValueError(f"there is no number to draw in {numbers}")
    return numbers[self.below((numbers[-1] - numbers[0]) // numbers.step + 1)]


def randint(self: Random, a: int, b: int) -> int:
    return randrange(self, a, whole_number(b, "a range has whole numbers") + 1)


def gauss(self: Random, mu: float = 0.0, sigma: float = 1.0) -> float:
    return float(mu) + float(sigma) * self.normal()


def expovariate(self: Random, lambd: float = 1.0) -> float:
    if not lambd > 0:
        raise ValueError(f"the rate must be above 0, not {lambd}")
    return abs(maths.log(1 - self.unit())) / float(lambd)


def shuffle(self: Random, x: MutableSequence[Any]) -> None:
    if not hasattr(x, "__setitem__"):
        raise TypeError(f"a {type(x).__name__} cannot be shuffled in place; shuffled(items) returns a new list")
    x[:] = self.shuffled(x)  # NumPy copies rows before it assigns them


def sample(self: Random, population: Sequence[T], k: int) -> list[T]:
    """The first `k` steps of a Fisher-Yates shuffle, which notes only the places that have changed."""
    count, k = _count(population), whole_number(k, "k is a whole number")
    if not 0 <= k <= count:
        raise ValueError(f"a sample of {count} items has from 0 to {count} of them, not {k}")
    moved: dict[int, int] = {}
    chosen = []
    for first in range(k):
        place = first + self.below(count - first)
        chosen.append(population[moved.get(place, place)])
        moved[place] = moved.get(first, first)
    return chosen


def choices(self: Random, population: Sequence[T], weights: Iterable[float] | None = None, *, k: int = 1) -> list[T]:
    count, k = _count(population), whole_number(k, "k is a whole number", 0)
    if weights is None:
        return [self.choice(population) for _ in range(k)]
    shares = [float(each) for each in weights]
    if len(shares) != count:
        raise ValueError(f"there are {count} items and {len(shares)} weights")
    sums = list(itertools.accumulate(shares))
    if not sums or min(shares) < 0 or not 0 < sums[-1] < math.inf:
        raise ValueError("weights are finite and not negative, and at least one is above 0")
    last = sums.index(sums[-1])
    return [population[bisect.bisect(sums, self.unit() * sums[-1], 0, last)] for _ in range(k)]


def _count(population: Sequence[object]) -> int:
    if isinstance(population, dict) or not hasattr(population, "__getitem__"):
        raise TypeError(f"the items must be a sequence, not a {type(population).__name__}; use sorted(items)")
    return len(population)
