"""A value comes back from the memory as its annotated type, or is refused in the turn that stores it."""

import enum
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, make_dataclass
from pathlib import Path
from typing import Any, Generic, Literal, NamedTuple, NewType, Optional, TypedDict, TypeVar

import pytest
from muster import Agent, Message, MusterError, Ping
from muster.annotated import Source
from muster.plain import from_plain
from muster.testing import Rehearsal

T = TypeVar("T")
Metres = NewType("Metres", float)
Mood = enum.Enum("Mood", {"CALM": "calm", "CROSS": "cross"})
Way = enum.Enum("Way", {"NORTH": (0, 1), "EAST": (1, 0)})
Rank = enum.IntEnum("Rank", "LOW HIGH")
Sense = enum.Flag("Sense", "SIGHT SOUND")


class Place(NamedTuple):
    x: int
    y: float


class Sighting(TypedDict):
    at: Place


class Bag(list):
    pass


@dataclass(frozen=True, slots=True)
class Idle:
    since: int = 0


@dataclass
class Busy:
    since: int = 0


@dataclass
class Overworked(Busy):
    hours: int = 0


@dataclass
class Box(Generic[T]):
    items: list[T]


def stored(annotation, value):
    """A rehearsal after the one turn that has stored the value."""
    agent = Agent(make_dataclass("Memory", [("kept", annotation, field(default_factory=lambda: None))]))
    agent.start(lambda turn: setattr(turn.memory, "kept", value))
    rehearsal = Rehearsal(agent)
    rehearsal.turn()
    return rehearsal


@pytest.mark.parametrize(
    ("annotation", "value"),
    [
        (Place, Place(3, 4.5)),
        (list[Place] | None, [Place(3, 4.5)]),
        (Optional[Mood], None),  # noqa: UP007, UP045
        (tuple[Mood, Way, Rank, Sense], (Mood.CROSS, Way.EAST, Rank.HIGH, Sense.SIGHT | Sense.SOUND)),
        (tuple[tuple[int, ...], bytes], ((1, 2), b"\0")),
        (set[int], {3, 1, 2}),
        (frozenset[Place], frozenset([Place(1, 2.0)])),
        (dict[int, Idle], {7: Idle(1), -1: Idle(2)}),
        (dict[tuple[int, str], dict[Mood, Way]], {(1, "a"): {Mood.CALM: Way.NORTH}}),
        (Counter[str], Counter("abb")),
        (OrderedDict[str, int], OrderedDict(b=1, a=2)),
        (defaultdict[str, list[Place]], defaultdict(list, a=[Place(1, 2.0)])),
        (deque[Place], deque([Place(1, 2.0)], maxlen=3)),
        (Sighting, {"at": Place(1, 2.0)}),
        (Box[Place], Box([Place(1, 2.0)])),
        (Message[Ping], Message("inform", Ping(text="hi"))),
        (list[int | float | str | bool], [1, 1.0, "1", True]),
        (list[Idle | Busy | None], [Busy(1), Idle(1), None]),
        (list[Mood | str], [Mood.CALM, "calm"]),
        (list[Place | list[int]], [Place(1, 2.0), [1, 2]]),
        (list[Literal["far"] | Place], ["far", Place(1, 2.0)]),
    ],
    ids=str,
)
def test_value_comes_back_as_it_was(annotation, value):
    assert repr(stored(annotation, value).memory.kept) == repr(value)


@pytest.mark.parametrize(
    ("annotation", "value", "expected"),
    [
        (float, 3, 3.0),
        (Metres, 3, 3.0),
        (int, 6 / 2, 3),
        (int, True, 1),
        (Place, (3, 4), Place(3, 4.0)),
        (Mood, "calm", Mood.CALM),
        (Sequence[Place], ([1, 2],), [Place(1, 2.0)]),
        (Mapping[str, float], Counter("a"), {"a": 1.0}),
        (Any, (Busy(1),), [{"since": 1}]),
    ],
    ids=str,
)
def test_value_takes_the_type_of_its_annotation(annotation, value, expected):
    assert repr(stored(annotation, value).memory.kept) == repr(expected)


# The last two columns follow the remedy.
@pytest.mark.parametrize(
    ("annotation", "value", "complaint", "better_annotation", "better"),
    [
        (int, 2.5, "is of type float (2.5), which its annotation (int) does not allow", float, 2.5),
        (str, None, "is None, which its annotation (str)", str | None, None),
        (Literal["a"], "b", "its annotation (Literal['a'])", Literal["a", "b"], "b"),
        (Mood, Way.EAST, "is of type Way", Mood | Way, Way.EAST),
        (Busy, Overworked(), "is of type Overworked", Busy | Overworked, Overworked()),
        (Place, (1, 2, 3), "has 3 items", tuple[int, ...], (1, 2, 3)),
        (list[int], {2, 1}, "use a sorted list", list[int], [1, 2]),
        (set, {(1, 2)}, "as in set[tuple[int, int]]", set[tuple[int, int]], {(1, 2)}),
        (dict[str, int], {1: 2}, "use str(key)", dict[str, int], {"1": 2}),
        (dict[bytes, int], {b"a": 2}, "use their hex(), and annotate it as str", dict[str, int], {"61": 2}),
        (defaultdict[str, int], defaultdict(lambda: 5), "use a dict", dict[str, int], {}),
        (Bag, Bag([1]), "is annotated as Bag, which cannot be serialised; use a built-in type", list[int], [1]),
        (Path, Path("a"), "is annotated as Path", str, "a"),
        (float, float("inf"), "use None for no value, and let its annotation allow that", float | None, None),
        (int, 2**63, "use a string, and let its annotation allow that", str, str(2**63)),
        (str, "\0", "use bytes, and let its annotation allow that", bytes, b"\0"),
        (Any, Place(1, 2), "is of type Place, which would come back as a plain list; use list()", Any, [1, 2]),
        (dict, {"a": Counter()}, "would come back as a plain dict; use dict()", dict, {"a": {}}),
        (list, [Rank.LOW], "would come back as a plain int; use its value", list, [1]),
    ],
    ids=lambda each: each[:30] if isinstance(each, str) and len(each) > 9 else "",
)
def test_refusal_comes_at_once_and_its_remedy_works(annotation, value, complaint, better_annotation, better):
    with pytest.raises(MusterError, match=r"^memory\.kept") as caught:
        stored(annotation, value)
    assert complaint in str(caught.value)
    assert stored(better_annotation, better).memory.kept == better


def test_post_init_runs_once_and_its_fields_are_kept():
    @dataclass
    class Memory:
        speed: int = 1
        goal: str | None = None
        twice: int = field(init=False)

        def __post_init__(self):
            self.speed, self.goal, self.twice = self.speed + 1, "home", 0

    agent = Agent(Memory)

    @agent.act
    def act(turn):
        turn.memory.goal = None
        turn.memory.twice += 2

    rehearsal = Rehearsal(agent)
    for _ in range(3):
        rehearsal.turn()
    assert vars(rehearsal.memory) == {"speed": 2, "goal": None, "twice": 6}


def test_default_of_none_allows_none_whatever_the_annotation():
    agent = Agent(make_dataclass("Memory", [("target", str, None), ("file", Path, None)]))
    rehearsal = Rehearsal(agent)
    rehearsal.turn()
    assert vars(rehearsal.memory) == {"target": None, "file": None}


def test_memory_stored_without_regard_to_its_annotations_is_read_by_them():
    kind = make_dataclass("Memory", [("at", Place), ("speed", float), ("by", dict[int, Rank | str])])
    data = {"at": [1, 2], "speed": 3, "by": {"7": "none"}}
    assert repr(from_plain(kind, data, "memory", Source.MEMORY)) == repr(kind(Place(1, 2.0), 3.0, {7: "none"}))


def test_own_settings_are_read_as_the_rest_of_a_scenario_is():
    own = make_dataclass(
        "Own", [("every", int, 1), ("mood", Mood, Mood.CALM), ("label", str, ""), ("tag", str | int, 0)]
    )
    given = {"Every": 1e3, "mood": "CROSS", "label": 1.5, "tag": 7}
    read = Rehearsal(Agent(own_settings=own), own_settings=given).config.own_settings
    assert repr(read) == repr(own(1000, Mood.CROSS, "1.5", 7))


def test_own_settings_take_their_annotated_types_or_are_refused():
    own = make_dataclass("Own", [("rate", float, 1.0), ("mood", Mood, Mood.CALM), ("is_shy", bool, False)])
    agent = Agent(own_settings=own)
    read = Rehearsal(agent, own_settings={"rate": 2, "mood": "cross"}).config.own_settings
    assert repr(read) == repr(own(2.0, Mood.CROSS))
    with pytest.raises(MusterError, match=r"own_settings.is_shy is of type str \('no'\)"):
        Rehearsal(agent, own_settings={"is_shy": "no"})
    with pytest.raises(MusterError, match=r'own_settings has the unknown key "rtae" \(did you mean "rate"\?\)'):
        Rehearsal(agent, own_settings={"rtae": 2})
    of_another_role = {"kind": "planner", "shy": True, "max_rate": 3, "rate2": 1}
    assert Rehearsal(agent, own_settings=of_another_role).config.own_settings == own()
