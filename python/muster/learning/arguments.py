"""Checks the arguments that only a `Batch` is given."""

import operator
import os
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from muster.errors import MusterError

_SEEDS = range(-(2**63), 2**63)


def as_array(given: object) -> NDArray[Any]:
    """What is no array, such as rows of different lengths, gives one that has no shape and no numbers."""
    try:
        return np.asarray(given)
    except ValueError:
        return np.asarray(None)


def read_patterns(learners: str | Iterable[str]) -> tuple[str, ...]:
    patterns = tuple(learners) if isinstance(learners, Iterable) and not isinstance(learners, str) else (learners,)
    if not all(isinstance(pattern, str) for pattern in patterns):
        raise MusterError(f'learners are names or patterns, such as ["red-*", "role:walker"], not {learners!r}')
    return patterns


def read_flags(which: ArrayLike | None, copies: int) -> bytes | None:
    if which is None:
        return None
    flags = as_array(which)
    if flags.dtype != np.bool_ or flags.shape != (copies,):
        raise MusterError(f"`which` has True or False for each of the {copies} copies, and is not {which!r:.100}")
    return flags.tobytes()


def read_seeds(seed: Any, copies: int) -> NDArray[np.int64]:
    try:
        if isinstance(seed, Sequence) or np.ndim(seed) > 0:
            seeds = [operator.index(each) for each in seed]
        else:
            seeds = [operator.index(seed) + copy for copy in range(copies)]
        if len(seeds) == copies and all(each in _SEEDS for each in seeds):
            return np.array(seeds, np.int64)
    except TypeError:
        pass
    raise MusterError(f"a seed is a whole number of 64 bits, or a list with one for each copy, not {seed!r:.100}")


def read_traces(record: Any, copies: int) -> tuple[bytes | None, ...]:
    if record is None:
        return ()
    paths = [record] if isinstance(record, str | os.PathLike) else record
    if (
        not isinstance(paths, Sequence)
        or len(paths) != copies
        or not all(isinstance(path, str | os.PathLike | None) for path in paths)
    ):
        raise MusterError(f"record needs a file, or None, for each of the {copies} copies, and is not {record!r:.100}")
    files = [os.path.realpath(path) for path in paths if path is not None]
    if len(set(files)) < len(files):
        raise MusterError("two copies cannot record to one file")
    return tuple(None if path is None else os.fsencode(path) for path in paths)
