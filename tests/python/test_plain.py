from dataclasses import dataclass, field

import pytest
from muster import MusterError
from muster.plain import from_plain, to_plain


@dataclass
class Stop:
    at: tuple[float, float]
    note: str | None = None


@dataclass
class Tour:
    stops: list[Stop] = field(default_factory=list)
    by_name: dict[str, Stop] = field(default_factory=dict)
    next: "Tour | None" = None
    budget: int | None = 5


def test_nested_dataclasses_come_back_as_they_were():
    tour = Tour([Stop((1.5, 2.0))], {"home": Stop((0.0, 0.0), "größe")}, next=Tour(), budget=None)
    data = to_plain(tour, "memory")
    assert data["stops"] == [{"at": [1.5, 2.0]}]
    assert from_plain(Tour, data, "memory") == tour


def test_edited_class_takes_over_the_fields_that_it_still_has():
    assert from_plain(Tour, {"gone": 1, "budget": 9}, "memory") == Tour(budget=9)


def circle():
    items = []
    items.append(items)
    return items


def with_stray_attribute():
    tour = Tour()
    tour.bugdet = 1
    return tour


@pytest.mark.parametrize(
    ("value", "complaint"),
    [
        ({"seen": {1}}, "memory['seen'] is of type set, which cannot be serialised; use a sorted list"),
        (Tour([Stop((1, print))]), "memory.stops[0].at[1] is of type builtin_function_or_method, which cannot be"),
        ({"cost": {3: 1}}, "memory['cost'] has the key 3, but keys must be strings"),
        ({"best": float("inf")}, "memory['best'] is inf, but numbers must be finite"),
        ({"hash": 2**63}, "memory['hash'] does not fit a signed 64-bit integer"),
        ({"text": "a\0b"}, "memory['text'] has a zero byte"),
        ({"text": "\udc80"}, "is not Unicode text"),
        ({"loop": circle()}, "is nested more than 24 deep"),
        (with_stray_attribute(), "memory.bugdet would be lost; declare it as a field of Tour"),
    ],
    ids=lambda each: each[:24] if isinstance(each, str) else "",
)
def test_what_cannot_be_serialised_is_named_with_its_place(value, complaint):
    with pytest.raises(MusterError) as caught:
        to_plain(value, "memory")
    assert complaint in str(caught.value)


@pytest.mark.parametrize(
    ("data", "complaint"),
    [
        ({"stops": 3}, "memory.stops is of type int"),
        ({"next": {"stops": [{}]}}, "memory.next.stops.at is missing"),
        ({"stops": [{"at": [1]}]}, "memory.stops.at has 1 items"),
    ],
)
def test_data_that_does_not_fit_its_annotation_is_named(data, complaint):
    with pytest.raises(MusterError, match=complaint):
        from_plain(Tour, data, "memory")
