"""Lets NumPy's scalars stand for Python's, without importing NumPy."""

import sys
from typing import Any

_BY_KIND: dict[str, type] = {"b": bool, "i": int, "u": int, "f": float, "U": str, "S": bytes}


def python_type(kind: type) -> type | None:
    """What a class of NumPy's scalars stands for. None for any other class, and for dates and complex numbers."""
    numpy = sys.modules.get("numpy")  # none of its values can exist before it is loaded
    if numpy is None or kind not in numpy.ScalarType or not issubclass(kind, numpy.generic):
        return None
    return _BY_KIND.get(numpy.dtype(kind).kind)


def native(value: Any) -> Any:
    """Python's value for a scalar of NumPy, and any other value as it is."""
    kind = python_type(type(value))
    return kind(value.item()) if kind else value


def whole_number(value: object, what: str, least: int | None = None, remedy: str = "") -> int:
    """`value` as an int, or a ValueError that calls it `what`."""
    number = value if type(value) is int else native(value)
    if not isinstance(number, int) or (least is not None and number < least):
        bound = "" if least is None else f" from {least} up"
        raise ValueError(f"{what}{bound}, not {value!r}{remedy}")
    return int(number)
