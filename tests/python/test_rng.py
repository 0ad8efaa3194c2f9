"""muster.Random."""

import collections
import itertools
import math

import pytest
from muster._native import Random, turn_key


def test_stream_gives_the_published_splitmix64_values():
    random = Random(1234567)
    assert [random.bits() for _ in range(3)] == [6457827717110365317, 3203168211198807973, 9817491932198370423]


def test_each_kind_of_draw_follows_from_the_bits():
    ours, bits = Random(99), Random(99)
    for _ in range(100):
        assert ours.unit() == (bits.bits() >> 11) / 2**53
        assert ours.between(-2.5, 7) == -2.5 + 9.5 * ((bits.bits() >> 11) / 2**53)
        assert ours.below(1000) == bits.bits() % 1000
        assert ours.choice("abcdefgh") == "abcdefgh"[bits.bits() % 8]
    assert sorted(order := ours.shuffled(range(50))) == list(range(50)) != order


def test_normal_is_the_box_muller_transform():
    ours, units = Random(7), Random(7)
    for _ in range(20000):
        drawn = ours.normal()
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


def test_the_draws_with_pythons_names_follow_from_the_same_stream():
    ours, plain = Random(5), Random(5)
    for _ in range(100):
        assert ours.random() == plain.unit()
        assert ours.uniform(2, b=5) == 2 + 3 * plain.unit()
        assert ours.randint(-1, 4) == plain.below(6) - 1
        assert ours.randrange(7) == plain.below(7)
        assert ours.randrange(10, 0, -3) == (10, 7, 4, 1)[plain.below(4)]
        assert ours.gauss(3, sigma=2) == 3 + 2 * plain.normal()
        assert ours.expovariate(4) == pytest.approx(-math.log(1 - plain.unit()) / 4, rel=1e-15)
        assert ours.choices("abcd", [0, 1, 3, 0]) == ["b" if plain.unit() < 0.25 else "c"]
        assert ours.choices("abc", k=2) == [plain.choice("abc"), plain.choice("abc")]
        ours.shuffle(items := list(range(9)))
        assert items == plain.shuffled(range(9))


def test_every_sample_is_equally_likely():
    random = Random(3)
    counts = collections.Counter(tuple(random.sample("abcd", 3)) for _ in range(4800))
    assert counts.keys() == set(itertools.permutations("abcd", 3))
    assert sum((count - 200) ** 2 / 200 for count in counts.values()) < 49.7  # chi-squared with 23 degrees, at 0.1%


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("randint", (3, 2), "no number to draw"),
        ("randrange", (2.5,), "whole numbers"),
        ("expovariate", (0,), "above 0"),
        ("shuffle", ((1, 2),), "shuffled"),
        ("sample", ("ab", 3), "from 0 to 2"),
        ("sample", ({1, 2}, 1), "sorted"),
        ("choices", ("ab", [1]), "2 items and 1 weights"),
        ("choices", ("ab", [2, -1]), "not negative"),
    ],
)
def test_a_draw_that_cannot_be_made_says_why(name, arguments, cause):
    with pytest.raises((TypeError, ValueError), match=cause):
        getattr(Random(1), name)(*arguments)
