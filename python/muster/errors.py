"""Errors that are reported as one line, without a traceback."""

import difflib
from collections.abc import Iterable


class MusterError(Exception):
    """Its text is one line that says what to fix."""


class ContentError(MusterError, ValueError):
    """A content breaks a rule of its concept, whose class has the name `concept`."""

    def __init__(self, text: str, concept: str = "") -> None:
        super().__init__(text)
        self.concept = concept


def hint(word: str, choices: Iterable[str]) -> str:
    """What to add to the complaint about an unknown word: the nearest choice, if one is near."""
    nearest = difflib.get_close_matches(word, list(choices), n=1)
    return f' (did you mean "{nearest[0]}"?)' if nearest else ""
