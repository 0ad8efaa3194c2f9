"""Counter-based random numbers (SplitMix64), draw for draw those of the C library."""

import math
from collections.abc import Iterable
from typing import Protocol, SupportsFloat, SupportsInt, TypeVar

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

_MASK = 2**64 - 1
_GOLDEN_GAMMA = 0x9E3779B97F4A7C15
_LN2 = 0.6931471805599453


class _Indexed(Protocol[T_co]):
    """A sequence or an array."""

    def __len__(self) -> int: ...

    def __getitem__(self, index: int, /) -> T_co: ...


def _whole(number: SupportsInt) -> int:
    """As Python's own int, since arithmetic with NumPy's wraps around or rounds at 64 bits."""
    whole = int(number)
    if whole != number:
        raise ValueError(f"expected a whole number, not {number!r}")
    return whole


def _mix(bits: int) -> int:
    bits &= _MASK
    bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9 & _MASK
    bits = (bits ^ bits >> 27) * 0x94D049BB133111EB & _MASK
    return bits ^ bits >> 31


# The last bits of math.log and math.cos depend on the processor. These two repeat common/random.c step for step.
def _logarithm(x: float) -> float:
    mantissa, exponent = math.frexp(x)
    if mantissa < 0.75:
        mantissa *= 2
        exponent -= 1
    ratio, total = (mantissa - 1) / (mantissa + 1), 0.0
    for power in range(23, 0, -2):
        total = total * (ratio * ratio) + 1 / power
    return exponent * _LN2 + 2 * ratio * total


def _cosine(share_of_turn: float) -> float:
    angle, total = 2 * math.pi * (abs(share_of_turn - 0.5) - 0.25), 1.0
    for power in range(21, 1, -2):
        total = 1 - total * (angle * angle) / (power * (power - 1))
    return angle * total


def turn_key(seed: SupportsInt, agent: str, tick: SupportsInt, round: SupportsInt) -> int:
    """The key that the broker gives `agent` at one moment of a run."""
    key = 0
    for part in (seed, *agent.encode(), 0, tick, round):
        key = _mix((key ^ _whole(part)) + _GOLDEN_GAMMA)
    return key >> 1


class Random:
    """Draw n depends on the key and n alone, so nothing has to be kept between turns."""

    def __init__(self, key: SupportsInt) -> None:
        self._key = _whole(key)
        self._drawn = 0

    def bits(self) -> int:
        """64 of them, which also make a seed for another generator."""
        self._drawn += 1
        return _mix(self._key + self._drawn * _GOLDEN_GAMMA)

    def unit(self) -> float:
        """Uniform in [0, 1)."""
        return (self.bits() >> 11) * 2.0**-53

    def between(self, low: SupportsFloat, high: SupportsFloat) -> float:
        """Uniform in [low, high)."""
        return float(low) + (float(high) - float(low)) * self.unit()

    def normal(self) -> float:
        """With mean 0 and variance 1."""
        radius = math.sqrt(-2 * _logarithm(1 - self.unit()))
        return radius * _cosine(self.unit())

    def below(self, bound: SupportsInt) -> int:
        """Uniform in [0, bound); 0 when `bound` is 0."""
        bound = _whole(bound)
        if not 0 <= bound <= _MASK:
            raise ValueError(f"the bound must be from 0 to 2**64 - 1, not {bound}")
        if bound == 0:
            return 0
        while (bits := self.bits()) < 2**64 % bound:
            pass
        return bits % bound

    def choice(self, items: _Indexed[T]) -> T:
        return items[self.below(len(items))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        """A new list, every arrangement being equally likely."""
        order = list(items)
        for index in range(len(order)):
            place = self.below(index + 1)
            order[index], order[place] = order[place], order[index]
        return order
