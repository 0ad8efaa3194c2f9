"""Errors that are reported as one line, without a traceback."""

import difflib
from collections.abc import Iterable


class MusterError(Exception):
    """Its text is one line that says what to fix."""


class ArgumentError(MusterError, ValueError):
    """A count is no whole number, or is too low."""


class ContentError(MusterError, ValueError):
    """A content breaks a rule of its concept, whose class has the name `concept`."""

    def __init__(self, text: str, concept: str = "") -> None:
        super().__init__(text)
        self.concept = concept


class CallError(MusterError):
    """An outside call gave no result. `type` is the name of the exception that it raised, or "" if it raised none."""

    def __init__(self, text: str, type: str) -> None:
        self.args, self.type = (text,), type

    def __str__(self) -> str:
        return str(self.args[0])

    def __repr__(self) -> str:
        return f"CallError({str(self)!r}, {self.type!r})"

    def __getattr__(self, name: str) -> object:
        raise AttributeError(f"an exception from an outside call keeps only its type and its text, and not {name!r}")


def hint(word: str, choices: Iterable[str]) -> str:
    """What to add to the complaint about an unknown word: the nearest choice, if one is near."""
    nearest = difflib.get_close_matches(word, list(choices), n=1)
    return f' (did you mean "{nearest[0]}"?)' if nearest else ""
