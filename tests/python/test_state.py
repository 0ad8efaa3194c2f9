"""A restored world must be the saved one, in its bytes and in all that its code can notice."""

import array
import collections
import contextlib
import dataclasses
import datetime
import decimal
import enum
import fractions
import itertools
import math
import pathlib
import random
import types
import typing

import muster
import mutation
import numpy as np
import pandas as pd
import pytest
from muster import Body, Grid, MusterError, Network, Plane, _native
from muster.state import Store

sheep = muster.Agent()


class Town:
    def graze(self):
        return self


class Mood(enum.Enum):
    CALM = 1


class Needs(enum.Flag):
    FOOD = 1
    REST = 2


class Pair(typing.NamedTuple):
    left: object
    right: object


@dataclasses.dataclass(frozen=True)
class Key:
    part: object


@dataclasses.dataclass(slots=True)
class Slotted:
    part: object


class Plain:
    def __init__(self, part=None):
        self.part = part


class Node(Plain):
    def __hash__(self):
        return self.part


class Queue(list):
    pass


class Count(int):
    pass


class Box(typing.Generic[typing.AnyStr], Plain):
    def __repr__(self):
        return f"Box({self.part})"


def helper():
    return 7


WOLF = Plain("wolf")
ROUTES = {"north": [1, 2]}
TABLE = np.arange(6)


def town_of(**attributes):
    town = Town()
    vars(town).update(attributes)
    return town


def crowd(count):
    return tuple(Body(f"sheep-{slot + 1}", "sheep", None, slot, slot) for slot in range(count))


def restored(town, bodies=()):
    data, copy = Store(globals()).save(town, bodies, {"tick": 3}), Town()
    copies, extra = Store(globals()).load(data, copy)
    assert Store(globals()).save(copy, copies, extra) == data == Store(globals()).save(town, bodies, extra)
    return (copy, copies) if bodies else copy


def values():
    zone = datetime.timezone(datetime.timedelta(hours=2), "east")
    return [
        *(None, True, 0, -1, 2**63 - 1, -(2**63), 2**63, -(7**99), -0.0, math.inf, math.nan, 1 + 2j),
        *("", "é\0\ud800", b"\0", bytearray(b"ab"), (), (1, (2,)), [1, [2]], {"b": 1, (1, 2): {3: 4}}, range(1, 9, 2)),
        *({1, 2}, frozenset({3}), collections.deque([1], 3), collections.defaultdict(list, a=[1]), slice(1, None)),
        *(collections.Counter("abb"), collections.OrderedDict(b=1, a=2), types.SimpleNamespace(a=1), Queue([1])),
        *(Pair(1, [2]), Mood.CALM, Needs.FOOD | Needs.REST, Needs(0), Key(1), Slotted([1]), {Key((1, "a")): 2}),
        *(fractions.Fraction(1, 3), decimal.Decimal("1.50"), datetime.date(2020, 2, 29), datetime.timedelta(1, 2)),
        *(datetime.datetime(2020, 1, 2, 3, tzinfo=zone, fold=1), pathlib.Path("a/b"), itertools.count(3, 2)),
        *(array.array("d", [1.5]), helper, Plain, int, sheep, muster.Ping(text="a"), Count(3), Box[str]("a")),
        *(np.float64(1.5), np.int64(3), np.float32("nan"), np.bool_(True), np.str_(""), np.datetime64("2020-01-01")),
        *(np.eye(2), np.zeros((0, 3)), np.array(5), np.array(["ab", "c"]), np.array([[1], None], object)),
        *(np.arange(9)[::-2], np.ones(2, np.dtype([("a", "i1"), ("b", "f8", (2,))], align=True)), np.dtype("u2")),
    ]


def frames():
    columns = {"a": [1, 2], "b": ["x", None], "c": pd.Categorical(["u", "v"]), "d": pd.array([1, None], "Int64")}
    frame = pd.DataFrame(columns)
    return [frame, frame.set_index(["a", "c"]), pd.DataFrame(), pd.Series([1.5, 2], pd.date_range("2020", periods=2))]


def generators():
    kinds = np.random.MT19937, np.random.PCG64, np.random.Philox, np.random.SFC64
    return [random.Random(1), np.random.RandomState(1), *(np.random.Generator(kind(1)) for kind in kinds)]


@pytest.mark.parametrize("value", values(), ids=lambda value: type(value).__name__)
def test_a_value_comes_back(value):
    copy = restored(town_of(value=value)).value
    assert (type(copy), repr(copy)) == (type(value), repr(value))


@pytest.mark.parametrize("frame", frames())
def test_a_table_comes_back(frame):
    compare = pd.testing.assert_frame_equal if frame.ndim == 2 else pd.testing.assert_series_equal
    compare(restored(town_of(frame=frame)).frame, frame)


@pytest.mark.parametrize("generator", generators())
def test_a_generator_goes_on_where_it_was(generator):
    name = "gauss" if isinstance(generator, random.Random) else "normal"
    getattr(generator, name)(0, 1)
    copy = restored(town_of(generator=generator)).generator
    assert [getattr(copy, name)(0, 1) for _ in range(3)] == [getattr(generator, name)(0, 1) for _ in range(3)]


def test_musters_own_random_numbers_go_on_too():
    stream = muster.Random(5)
    stream.bits()
    copy = restored(town_of(stream=stream, worlds=_native.WORLD_RANDOM))
    assert (copy.stream.bits(), copy.worlds) == (stream.bits(), _native.WORLD_RANDOM)


def test_the_bytes_are_those_of_the_documented_format():
    items = [-2, "a"]
    data = Store({}).save(town_of(x=(items, items, 0.5)), (Body("b", "r", None, 1, 2),), None)
    body, half = b"B\1\2s\1bs\1rN", b"d\0\0\0\0\0\0\xe0\x3f"
    assert data == b"MPS\1t\4t\1" + body + b"t\1s\1xt\1t\3lr\2" + half + b"N" + b"\0\0" + b"\2i\3s\1a"


def test_aliases_and_cycles_stay():
    items, (living, dead) = [], crowd(2)
    items.append((items,))
    _native.remove_body(dead)
    town = town_of(a=items, b=Plain(items), dead=dead)
    town.me, town.action, living.mother, dead.child = town, town.graze, dead, living
    copy, (body,) = restored(town, (living,))
    assert copy.a is copy.b.part is copy.a[0][0]
    assert copy.me is copy.action() is copy
    assert (body.mother, copy.dead.child, copy.dead.is_removed) == (copy.dead, body, True)


def test_the_identity_of_an_immutable_value_does_not_count():
    def saved(make):
        return Store(globals()).save(town_of(a=make(), b=make()), (), None)

    def make():
        return Key(int("9" * 30)), "".join("ab"), frozenset([1]), float("nan")

    once = (*make()[:3], -math.nan)
    assert saved(make) == saved(lambda: once)


def test_a_long_chain_is_not_too_deep():
    chain = None
    for _ in range(5000):
        chain = Plain([chain])
    link, length = restored(town_of(chain=chain)).chain, 0
    while link:
        link, length = link.part[0], length + 1
    assert length == 5000


def test_objects_with_a_hash_of_their_own_may_hold_each_other_in_sets():
    a, b = Node(1), Node(2)
    a.near, b.near = {a, b}, {a: 1}
    copy = restored(town_of(a=a)).a
    assert copy in copy.near
    assert [each.near for each in copy.near if each is not copy] == [{copy: 1}]


def test_a_global_stays_itself():
    copy = restored(town_of(kind=WOLF, route=ROUTES["north"], half=TABLE[:3]))
    assert (copy.kind is WOLF, copy.route is ROUTES["north"], copy.half.base is TABLE) == (True, True, True)


def test_a_global_that_the_state_shares_must_not_change():
    start = [1]
    store, town = Store({"START": start}), town_of(items=start)
    town.items.append(2)
    with pytest.raises(MusterError, match="self.items cannot be saved, since it is shared with the global START"):
        store.save(town, (), None)


def test_a_set_behaves_the_same_whatever_its_history():
    draw = random.Random(1)
    for _ in range(30):
        members = set(draw.sample(range(1000), 200))
        for _ in range(draw.randrange(195)):
            members.pop()
        frozen = [frozenset(draw.sample(range(0, 800, 8), 4)) for _ in range(5)]
        town = town_of(members=members, a=frozen[0], b=[Pair(frozen[1], Key(frozen[2]))], c={frozen[3]: {frozen[4]}})
        copy = restored(town)
        assert repr(vars(copy)) == repr(vars(town))
        assert [copy.members.pop() for _ in range(5)] == [members.pop() for _ in range(5)]


def test_views_stay_views():
    grass, whole = Grid(3, 2).add_layer("grass"), np.arange(24.0).reshape(2, 3, 4).transpose(1, 0, 2).copy("K")
    copy = restored(town_of(row=whole[1, ::-1], whole=whole, edge=np.asarray(grass)[2], grass=grass))
    copy.row[0, 1], copy.edge[1] = -1, 5
    assert (copy.whole[1, 1, 1], copy.whole.strides, copy.grass[2, 1]) == (-1, whole.strides, 5)


def test_an_array_that_shares_nothing_is_saved_alone():
    store = Store({})
    views = np.arange(1000)[:6].reshape(2, 3), np.array([[0, 1, 2], [3, 4, 5]])
    store.save(town_of(a=views[0], whole=views[0].base), (), None)
    assert store.save(town_of(a=views[0]), (), None) == store.save(town_of(a=views[1]), (), None)


def test_a_view_that_comes_before_its_array_stays_a_view():
    whole = np.arange(6)
    copy = restored(town_of(a=whole[:4], b=whole[3:]))
    copy.a[3] = -1
    assert copy.b.tolist() == [-1, 4, 5]


def test_all_nans_are_saved_alike():
    def saved(nan):
        arrays = [np.full(size, nan, kind) for size in (1, 1000) for kind in ("f4", "f8", "c16")]
        return Store({}).save(town_of(arrays=arrays, layer=Grid(1, 1).add_layer("a", nan)), (), None)

    assert saved(math.nan) == saved(-math.nan)


def spacious(count):
    town = town_of(grid=Grid(5, 4, torus=True), plane=Plane(9, 9), network=Network(5, [(3, 1), (0, 1)]))
    town.grid.add_layer("grass", 2)
    return town, crowd(count)


def wander(town, bodies):
    spaces = [(town.plane, town.plane.random_position), (town.grid, town.grid.random_cell)]
    spaces.append((town.network, town.network.random_node))
    for body in bodies:
        for space, draw in spaces[:: 1 if body.slot % 2 else -1]:
            space.place(body, draw())
    near = [(town.grid.neighbours(b), town.plane.offsets(b, 1), town.network.neighbours(b)) for b in bodies[:5]]
    return repr((near, bodies, town.network.links(1), town.grid.layers["grass"].sum()))


def test_spaces_answer_in_the_same_order():
    town, bodies = spacious(1500)
    for key in (1, 2):
        _native.call_with_key(key, lambda: wander(town, bodies[:900]))
    copy, copies = restored(town, bodies)
    assert repr(copies) == repr(bodies)
    assert _native.call_with_key(3, lambda: wander(copy, copies[800:])) == _native.call_with_key(
        3, lambda: wander(town, bodies[800:])
    )
    assert Store({}).save(copy, copies, None) == Store({}).save(town, bodies, None)


def test_a_fingerprint_sees_changes_and_takes_anything():
    store, (body,) = Store(globals()), crowd(1)
    nested = ()
    for _ in range(300):
        nested = (nested,)
    value = {"parts": [lambda: 1, iter([]), pytest, body, {Plain()}, Plain([])], "array": np.zeros(2)}
    prints = [store.fingerprint(value)]
    body.energy = 1
    assert store.fingerprint(value) == prints[0] != store.fingerprint(nested)
    for change in (lambda: value["parts"][5].part.append(1), value["parts"][4].clear, lambda: value["array"].fill(1)):
        change()
        prints.append(store.fingerprint(value))
    assert len(set(prints)) == 4


@pytest.mark.filterwarnings("ignore")
def test_damaged_bytes_are_refused_or_give_a_sound_world():
    store, draw, (town, bodies) = Store(globals()), random.Random(1), spacious(4)
    _native.call_with_key(1, lambda: wander(town, bodies))
    samples = [store.save(town_of(value=each), (), None) for each in [*values(), *frames(), *generators()[3:]]]
    samples += [store.save(town, bodies, None)] * 30
    refused = 0
    for _ in mutation.rounds(6000):
        data, copy = mutation.of_bytes(draw, draw.choice(samples), draw.choice(samples)), Town()
        try:
            copies, _ = store.load(data, copy)
        except MusterError as error:
            refused += 1
            assert str(error).isprintable() and not vars(copy)
        else:
            assert all(body.name in repr(body) for body in copies)
            with contextlib.suppress(MusterError):
                store.save(copy, copies, None)
    assert refused > 3000
    for size in range(len(samples[-1])):
        with pytest.raises(MusterError):
            store.load(samples[-1][:size], Town())


def text(word):
    return b"s" + bytes([len(word)]) + word.encode()


@pytest.mark.parametrize(
    "head",
    [
        ("name", "posixpath", "join"),
        ("name", "builtins", "print"),
        ("name", "", "join"),
        ("name", "numpy", "load"),
        ("name", "colorsys", "rgb_to_hsv"),
        ("object", "argparse", "Namespace"),
        ("object", "muster.state", "Store"),
    ],
)
def test_a_file_cannot_name_the_standard_library_or_a_librarys_function(head):
    import posixpath

    data = b"MPS\1t\4t\0t\0t\0v\3" + b"".join(map(text, head))
    with pytest.raises(MusterError, match="the saved state needs"):
        Store({"__name__": "model", "join": posixpath.join}).load(data, Town())
