"""The Python generator against the C one."""

import ctypes
import math
from types import SimpleNamespace

import pytest
from harness import BUILD
from muster.rng import Random, turn_key

U64, I64, REAL = ctypes.c_uint64, ctypes.c_int64, ctypes.c_double


@pytest.fixture(scope="module")
def c():
    whole = ctypes.CDLL(BUILD / "lib/libmuster.so")
    names = [f"random_{name}" for name in ("key", "bits", "below", "unit", "between", "normal", "order")]
    # Most symbols have a prefix that the header hides.
    library = SimpleNamespace(**{name: getattr(whole, f"muster_{name}", None) or whole[name] for name in names})
    library.random_key.restype = library.random_bits.restype = library.random_below.restype = U64
    library.random_unit.restype = library.random_between.restype = library.random_normal.restype = REAL
    return library


def test_stream_gives_the_published_splitmix64_values():
    random = Random(1234567)
    assert [random.bits() for _ in range(3)] == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_keys_and_every_kind_of_draw_are_those_of_c(c):
    for seed in (0, 1, -1, 2**63 - 1, -(2**63)):
        key = turn_key(seed, "red-1", 10**12, 3)
        assert key == c.random_key(I64(seed), b"red-1", I64(10**12), I64(3))
        ours, theirs = Random(key), (U64 * 2)(key, 0)
        for bound in (0, 1, 6, 1000, 2**63 + 1, 2**64 - 1) * 20:
            assert ours.below(bound) == c.random_below(theirs, U64(bound))
            assert ours.unit() == c.random_unit(theirs)
            assert ours.between(-2.5, 7) == c.random_between(theirs, REAL(-2.5), REAL(7))
            assert ours.normal() == c.random_normal(theirs)
            order = (ctypes.c_size_t * 9)()
            c.random_order(theirs, order, ctypes.c_size_t(9))
            assert ours.shuffled(range(9)) == list(order)
            assert ours.bits() == c.random_bits(theirs)


def test_normal_is_the_box_muller_transform_and_has_the_bits_of_c(c):
    ours, units, theirs = Random(7), Random(7), (U64 * 2)(7, 0)
    for _ in range(20000):
        drawn = ours.normal()
        assert drawn == c.random_normal(theirs)
        radius = math.sqrt(-2 * math.log(1 - units.unit()))
        assert abs(drawn - radius * math.cos(2 * math.pi * units.unit())) <= 2e-15 * radius


def test_numpy_values_give_the_draws_of_pythons_own():
    np = pytest.importorskip("numpy")
    assert turn_key(np.int64(-5), "red-1", np.int32(7), np.uint8(1)) == turn_key(-5, "red-1", 7, 1)
    ours, plain = Random(np.int64(2**62 + 1)), Random(2**62 + 1)
    for bound in (np.int64(2), np.uint8(200), np.uint64(2**64 - 1), np.True_, np.float64(6), np.array(6)) * 20:
        drawn = ours.below(bound)
        assert (type(drawn), drawn) == (int, plain.below(int(bound)))
        for low, high in ((np.float32(0.5), np.float32(3)), (np.int8(-100), np.int8(100))):
            drawn = ours.between(low, high)
            assert (type(drawn), drawn) == (float, plain.between(low.item(), high.item()))
        assert ours.choice(np.arange(9)) == plain.choice(range(9))
        rows = np.arange(8).reshape(4, 2)
        assert np.array(ours.shuffled(rows)).tolist() == plain.shuffled(rows.tolist())


@pytest.mark.parametrize("bound", [2.5, "2", -1, 2**64])
def test_bound_that_is_no_count_is_refused(bound):
    with pytest.raises(ValueError, match=str(bound)):
        Random(1).below(bound)
