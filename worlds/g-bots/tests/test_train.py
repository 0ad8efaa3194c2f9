"""`muster train`, on runs too small to learn much, and on the shipped weights."""

import os
import re
from pathlib import Path

import pytest
from harness import FULL_SIZE, MUSTER
from test_terminal import Terminal

SHIPPED = Path(__file__).parents[1] / "networks/g-bots.weights"
TINY = ("--examples", 2000, "--cases", 1)


def use_one_core():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


def test_the_seed_alone_decides_the_weights(muster):
    muster("train", *TINY, "--seed", 5)
    muster("train", *TINY, "--seed", 5, "--out", "again", preexec_fn=use_one_core)
    muster("train", *TINY, "--seed", 6, "--out", "other")
    first, again, other = ((muster.folder / name).read_bytes() for name in ("g-bots.weights", "again", "other"))
    assert first == again != other


@pytest.mark.unsanitized
def test_a_short_training_already_beats_the_simple_methods(muster):
    result = muster.json("train", "--examples", 120_000, "--cases", 20, "--out", "short")
    assert (result["file"], result["seed"], result["layouts"], result["cases"]) == ("short", 1, 20, 400)
    assert result["methods"]["neural"]["hit_rate"] > result["methods"]["straight"]["hit_rate"]
    assert result["methods"]["neural"]["error"] < result["constant_acceleration_error"]


def test_judging_prints_one_table_and_writes_nothing(muster):
    before = set(muster.folder.glob("*.weights"))
    rows = muster("train", "--judge", SHIPPED, "--cases", 2).stdout.splitlines()
    assert rows[0].startswith("40 targets")
    assert [row.split()[0] for row in rows[2:]] == ["AIM", "straight", "simulate", "neural", "constant"]
    assert set(muster.folder.glob("*.weights")) == before


def test_the_declared_format_is_the_newest_that_is_read(muster):
    declared = int(re.search(r"^weights format (\d+)$", muster("--version").stdout, re.MULTILINE)[1])
    magic = b"muster-weights"
    for version in (declared, declared + 1):
        muster.write(f"v{version}", magic + version.to_bytes(2, "little") + SHIPPED.read_bytes()[len(magic) + 2 :])
    refusal = muster("train", "--judge", f"v{declared + 1}", status=2).stderr
    assert f"format version {declared + 1}, and this Muster reads versions 1 to {declared}" in refusal
    muster("train", "--judge", f"v{declared}", "--cases", 1)


def test_no_scenario_can_start_it_as_a_role(muster):
    for role, cause in [("train", 'has no role "train"'), ("train.command", "agents.x.role")]:
        assert cause in muster("check", "g-bots", "--set", f"agents.x={{role: {role}}}", status=2).stderr


def test_progress_is_drawn_only_on_a_terminal(muster):
    assert muster("train", *TINY).stderr == ""
    assert "#] 100%" in Terminal([MUSTER, "train", *TINY], muster.folder, muster.env).finish()


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--judge cut", "cut: the weights are truncated"),
        ("--judge text", "text: this is not a file of weights"),
        ("--judge absent", "absent: No such file"),
        ("--judge cut --seed 2", "--judge trains nothing"),
        ("--out absent/mine", "cannot write absent/mine: No such file"),
        ("--out absent/", "cannot write absent/: No such file"),
        ("--out text/mine", "cannot write text/mine: Not a directory"),
        ("--out .", "not a regular file"),
        ("--examples 0", "--examples"),
        ("--cases 50001", "--cases"),
    ],
)
def test_bad_input_is_refused_before_any_training(muster, flags, cause):
    (muster.folder / "cut").write_bytes(SHIPPED.read_bytes()[:5000])
    muster.write("text", "version: 1\n")
    done = muster("train", *flags.split(), status=2)
    assert done.stdout == ""
    assert cause in done.stderr


@pytest.mark.skipif(not FULL_SIZE, reason="the whole training takes minutes")
@pytest.mark.unsanitized
def test_the_defaults_make_the_shipped_weights(muster):
    assert muster.start("train", "--cases", 1).process.wait() == 0
    assert (muster.folder / "g-bots.weights").read_bytes() == SHIPPED.read_bytes()
