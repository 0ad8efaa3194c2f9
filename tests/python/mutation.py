"""Seeded damage to saved data, for the readers that libFuzzer cannot reach. MUSTER_FUZZ_SECONDS makes a test go on."""

import itertools
import os
import time

_ODD_VALUES = None, True, 0, -1, 2**62, 0.5, "", "a#1", "\0", [], [[]], {}, {"a": 1}


def rounds(count):
    """The first `count` are the same however long it lasts."""
    end = time.monotonic() + float(os.environ.get("MUSTER_FUZZ_SECONDS", 0))
    for done in itertools.count():
        if done >= count and time.monotonic() >= end:
            print(f"{done} inputs")
            return
        yield done


def of_bytes(draw, sample, other):
    data = bytearray(sample)
    for _ in range(draw.randint(1, 3)):
        at, start = draw.randrange(len(data) + 1), draw.randrange(len(other))
        pieces = draw.randbytes(1), b"\xff" * 4, b"\1", data[at - 3 : at], other[start : start + draw.randrange(12)]
        data[at : at + draw.choice([1, 1, 1, 0, 3])] = draw.choice(pieces)
    return bytes(data)


def of_value(draw, value):
    """A copy of plain data, with one part replaced, repeated or left out."""
    if not (isinstance(value, dict | list) and value) or draw.random() < 0.05:
        return value + draw.choice([-1, 1]) if type(value) is int and draw.random() < 0.5 else draw.choice(_ODD_VALUES)
    copy, keys = value.copy(), list(value) if isinstance(value, dict) else range(len(value))
    key, kind = draw.choice(keys), draw.randrange(10)
    if kind == 0:
        del copy[key]
    else:
        copy[key] = value[draw.choice(keys)] if kind == 1 else of_value(draw, value[key])
    return copy
