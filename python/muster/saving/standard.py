"""The values, mostly of the standard library, that are made in one step from plain parts."""

import array
import datetime
import decimal
import fractions
import itertools
import math
import pathlib
import random
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from muster import _native
from muster.saving.basics import BY_VALUE, FILLED_NOW, Parts, Unsavable, require


class Kind(NamedTuple):
    name: str
    split: Callable[[Any], Parts]
    make: Callable[..., Any]
    manner: int = BY_VALUE


def _typed(make: Callable[..., Any], *kinds: type) -> Callable[..., Any]:
    """Other arguments could be costly, such as a count for a bytearray or "1e999999999" for a Fraction."""

    def checked(*parts: Any) -> Any:
        require(tuple(map(type, parts)) == kinds, "a value has parts of the wrong type")
        return make(*parts)

    return checked


def _split_time(time: Any) -> Parts:
    return time.hour, time.minute, time.second, time.microsecond, time.tzinfo, time.fold


def _split_count(count: Any) -> Parts:
    """Only its repr tells where it is."""
    if not (found := re.fullmatch(r"count\((-?\d+)(?:, (-?\d+))?\)", repr(count))):
        raise Unsavable(count, "a count of other than whole numbers", "keep the number itself")
    return int(found[1]), int(found[2] or 1)


def _split_array(items: Any) -> Parts:
    if items.typecode in "fd":
        items = array.array(items.typecode, [math.nan if math.isnan(each) else each for each in items])
    return items.typecode, items.tobytes()


def _make_random(*state: Any) -> random.Random:
    generator = random.Random(0)
    generator.setstate(state)
    return generator


def _split_stream(stream: Any) -> Parts:
    if stream is _native.WORLD_RANDOM:
        return ()
    try:
        _, (key,), drawn = stream.__reduce__()
    except RuntimeError:
        raise Unsavable(stream, "the `random` of a turn that has ended", "use self.random") from None
    return key, drawn


def _make_stream(*parts: int) -> Any:
    if not parts:
        return _native.WORLD_RANDOM
    stream: Any = _native.Random(parts[0])
    stream.__setstate__(parts[1])
    return stream


KINDS: dict[type, Kind] = {
    complex: Kind("complex", lambda z: (z.real, z.imag), _typed(complex, float, float)),
    range: Kind("range", lambda r: (r.start, r.stop, r.step), range),
    slice: Kind("slice", lambda s: (s.start, s.stop, s.step), slice),
    fractions.Fraction: Kind("fraction", lambda f: (f.numerator, f.denominator), _typed(fractions.Fraction, int, int)),
    decimal.Decimal: Kind("decimal", lambda d: (str(d).upper(),), _typed(decimal.Decimal, str)),
    datetime.date: Kind("date", lambda d: (d.year, d.month, d.day), _typed(datetime.date, int, int, int)),
    datetime.time: Kind("time", _split_time, lambda *parts: datetime.time(*parts[:5], fold=parts[5])),
    datetime.datetime: Kind("datetime", lambda d: (d.date(), d.timetz()), datetime.datetime.combine),
    datetime.timedelta: Kind("timedelta", lambda d: (d.days, d.seconds, d.microseconds), datetime.timedelta),
    datetime.timezone: Kind("timezone", lambda zone: tuple(zone.__getinitargs__()), datetime.timezone),
    pathlib.PosixPath: Kind("path", lambda path: (str(path),), _typed(pathlib.PosixPath, str)),
    bytearray: Kind("bytearray", lambda data: (bytes(data),), _typed(bytearray, bytes), FILLED_NOW),
    array.array: Kind("typed-array", _split_array, _typed(array.array, str, bytes), FILLED_NOW),
    itertools.count: Kind("count", _split_count, _typed(itertools.count, int, int), FILLED_NOW),
    _native.Random: Kind("stream", _split_stream, _make_stream, FILLED_NOW),
    random.Random: Kind("random", lambda generator: tuple(generator.getstate()), _make_random, FILLED_NOW),
}
