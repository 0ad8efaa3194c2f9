"""What the writing and the reading of a state share."""

from typing import Any

Parts = tuple[Any, ...]

Description = tuple[Parts, Parts, int]
"""A head, from which an object is made, and which begins with its kind; a content, which fills it; and a manner."""

BY_VALUE = 0
"""It has no content and no identity."""
FILLED_NOW = 1
"""Its content comes at once, since its hash needs it."""
FILLED_LATER = 2

MOST_DEPTH = 250
MOST_PLACES = 1 << 26
"""The cells, nodes and buckets of all spaces together, which take memory that the size of a file does not show."""


class Unsavable(Exception):
    def __init__(self, value: object, what: str, remedy: str) -> None:
        self.value, self.what, self.remedy = value, what, remedy


def require(condition: object, complaint: str) -> None:
    """For what a file claims."""
    if not condition:
        raise ValueError(complaint)
