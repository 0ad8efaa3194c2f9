"""A frozenset cannot be refilled as a set is, so one whose order shows its history is replaced where it is held."""

from collections.abc import Iterable
from typing import Any

from muster._native import Body
from muster.saving.describer import Describer, is_alike, optional_part
from muster.saving.objects import is_frozen


def _tidy(value: Any, describer: Describer) -> Any:
    """The same object, if no frozenset in it had to be replaced."""
    if type(value) is frozenset:
        tidy = frozenset(_tidy(describer.ordered(value), describer))
        return value if is_alike(value, tidy) else tidy
    if isinstance(value, tuple):
        old = tuple(tuple.__iter__(value))
        items = [_tidy(each, describer) for each in old]
        if any(a is not b for a, b in zip(items, old, strict=True)):
            replacement = tuple.__new__(type(value), items)
            getattr(replacement, "__dict__", {}).update(getattr(value, "__dict__", {}))
            value = replacement
    if is_frozen(type(value)):
        replace_in([value], describer)
    return value


def replace_in(holders: Iterable[Any], describer: Describer) -> None:
    for holder in holders:
        if id(holder) in describer.constants:
            continue
        if type(holder) is Body:
            holder = vars(holder)
        if type(holder).__module__ == "numpy" and holder.dtype == "O" and holder.flags.writeable:
            for index in optional_part("arrays").np.ndindex(holder.shape):
                holder[index] = _tidy(holder[index], describer)
        if not (layout := describer.classes.layout(type(holder))):
            continue
        for name, value in list(layout.attributes(holder).items()):
            layout.set_attribute(holder, name, _tidy(value, describer))
        items = (describer.ordered(holder),) if layout.base is set else layout.items(holder)
        if (tidy := _tidy(items, describer)) is not items:
            layout.set_items(holder, tidy)
