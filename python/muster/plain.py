"""Turns Python values into the plain data that a frame can carry, and back into what a type annotation asks for."""

from typing import Any

from muster.annotated import Source, converter_for
from muster.errors import MusterError
from muster.untyped import Misfit, write_sent


def to_plain(value: object, root: str) -> Any:
    """A copy of `value` for another program to read. An error calls it `root`."""
    try:
        return write_sent(value, 0)
    except Misfit as misfit:
        raise MusterError(f"{root}{misfit.path} {misfit.complaint}") from None


def to_stored(annotation: Any, value: object, root: str) -> Any:
    """A copy of `value` that `from_plain` is sure to give back as `annotation` says."""
    try:
        return converter_for(annotation, Source.MEMORY).write(value, 0)
    except Misfit as misfit:
        remedy = misfit.substitute and f"; {misfit.substitute}"
        raise MusterError(f"{root}{misfit.path} {misfit.complaint}{remedy}") from None


def from_plain(annotation: Any, data: object, root: str, source: Source = Source.BROKER) -> Any:
    """Builds what `annotation` names. The parts that it leaves open are those of `data` itself."""
    try:
        return converter_for(annotation, source).read(data)
    except Misfit as misfit:
        raise MusterError(f"{root}{misfit.path} {misfit.complaint}") from None
