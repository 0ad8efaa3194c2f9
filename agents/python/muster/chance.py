"""Counter-based random numbers (SplitMix64), draw for draw those of the C library."""

import math
from collections.abc import Sequence
from typing import TypeVar

T = TypeVar("T")

_MASK = 2**64 - 1
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15


def _mix(bits: int) -> int:
    bits &= _MASK
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
    return bits ^ bits >> 31


def turn_key(seed: int, agent: str, tick: int, round: int) -> int:
    """The key that the broker gives `agent` at one moment of a run."""
    key = 0
    for part in (seed, *agent.encode(), 0, tick, round):
        key = _mix((key ^ part) + _GOLDEN_GAMMA)
    return key >> 1


class Random:
    """Draw n depends on the key and n alone, so nothing has to be kept between turns."""

    def __init__(self, key: int) -> None:
        self._key = key
        self._drawn = 0

    def bits(self) -> int:
        """64 of them, which also make a seed for another generator."""
        self._drawn += 1
        return _mix(self._key + self._drawn * _GOLDEN_GAMMA)

    def unit(self) -> float:
        """Uniform in [0, 1)."""
        return (self.bits() >> 11) * 2.0**-53

    def between(self, low: float, high: float) -> float:
        """Uniform in [low, high)."""
        return low + (high - low) * self.unit()

    def normal(self) -> float:
        """With mean 0 and variance 1."""
        radius = math.sqrt(-2 * math.log(1 - self.unit()))
        return radius * math.cos(2 * math.pi * self.unit())

    def below(self, bound: int) -> int:
        """Uniform in [0, bound); 0 when `bound` is 0."""
        if not 0 <= bound <= _MASK:
            raise ValueError(f"the bound must be from 0 to 2**64 - 1, not {bound}")
        if bound == 0:
            return 0
        while (bits := self.bits()) < 2**64 % bound:
            pass
        return bits % bound

    def choice(self, items: Sequence[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Sequence[T]) -> list[T]:
        """A new list, every arrangement being equally likely."""
        order = list(items)
        for index in range(len(order)):
            place = self.below(index + 1)
            order[index], order[place] = order[place], order[index]
        return order
