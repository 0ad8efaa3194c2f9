"""The `info` of a vector environment, in Gymnasium's form: an array for each key, and under _KEY who has it."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from muster.gym.episode import Info


def stack(infos: Mapping[int, Info], rows: int) -> Info:
    """From the infos of some rows. Unlike Gymnasium's own, it gives a key the type that fits all of its values."""
    columns: dict[str, dict[int, Any]] = {}
    for row, info in infos.items():
        for key, value in info.items():
            columns.setdefault(key, {})[row] = value
    stacked: Info = {}
    for key, column in columns.items():
        stacked[key] = _stack_values(column, rows, are_objects=key == "final_obs")
        stacked[f"_{key}"] = np.zeros(rows, np.bool_)
        stacked[f"_{key}"][list(column)] = True
    return stacked


def _stack_values(column: Mapping[int, Any], rows: int, are_objects: bool) -> Any:
    values = list(column.values())
    if all(isinstance(value, dict) for value in values):
        return stack(column, rows)
    if not are_objects and all(isinstance(value, int | float | np.generic | np.ndarray) for value in values):
        given = np.array(values)
        array = np.zeros((rows, *given.shape[1:]), given.dtype)
        array[list(column)] = given
        return array
    array = np.full(rows, None, object)
    for row, value in column.items():
        array[row] = value
    return array
