"""`muster diff` names the first thing in which two traces differ."""

import pytest
from faults import PING, SMALL_GAME, finish, puppet, start, undisturbed
from harness import ROOT, python_agent, shipped
from test_released import diverges, released
from traces import TRACE, blocks, lone_muster, messages

FORK = "fork.trace"
GAME = (*SMALL_GAME, "--in-process")


def fork(muster, tick, *words, trace=TRACE):
    (muster.folder / FORK).unlink(missing_ok=True)
    muster("run", "--from", trace, "--at", tick, "--fast", "--in-process", "--record", FORK, *words)


def parting(muster, first=TRACE, second=FORK, *keys):
    found = muster.json("diff", first, second, status=1)["parting"]
    return tuple(found[key] for key in ("tick", "kind", *keys))


def record_with(muster, trace, tick, *changes):
    run, control = start(muster, *GAME, "--record", trace)
    if tick:
        control("step", count=tick)
    for change in changes:
        control.change(**change)
    control("step", count=8 - tick)
    finish(run, control)


@pytest.mark.parametrize("tick", [0, 3])
def test_fork_that_begins_after_commands_is_the_same(muster, tick):
    changes = (
        {"send": {"to": "all", **PING}},
        {"set": {"settings.speed": 2}},
        {"kill": "red-runner-1"},
        {"restart": "blue-runner-1", "fresh": True},
    )
    record_with(muster, TRACE, tick, *changes)
    for begins in (tick, 5):
        fork(muster, begins, "--ticks", 10)
        for order in ((TRACE, FORK), (FORK, TRACE)):
            same = f"The traces are the same from tick {begins} to 8.\nfork.trace goes on to tick 10.\n"
            assert muster("diff", *order).stdout == same


def test_setting_is_named_with_its_value_of_that_tick(muster):
    events = "events=[{tick: 2, set: {settings.speed: 2}}]"
    undisturbed(muster, *GAME, "--set", events, "--record", TRACE, ticks=8)
    fork(muster, 4)
    assert muster.json("diff", TRACE, FORK)["same"]
    fork(muster, 4, "--set", "settings.speed=3")
    assert parting(muster, TRACE, FORK, "text") == (
        4,
        "setting",
        "settings.speed is 2 in run.trace and 3 in fork.trace",
    )
    fork(muster, 4, "--seed", 9)
    assert parting(muster, FORK, TRACE, "a", "b") == (4, "setting", 9, 1)


def test_commands_are_named_before_their_effects(muster):
    undisturbed(muster, *GAME, "--record", TRACE, ticks=8)
    send = {"send": {"to": "red-steward", **PING}}
    record_with(muster, "sent.trace", 3, send)
    found = muster.json("diff", TRACE, "sent.trace", status=1)
    assert (found["parting"]["tick"], found["parting"]["a"], found["parting"]["b"]) == (3, None, send)
    injected = next(message for message in messages(muster, "sent.trace") if message["sender"] == "user")
    assert (found["effect"]["kind"], found["effect"]["b"]) == ("message", injected)
    for tick in (0, 3):
        record_with(muster, "killed.trace", tick, {"kill": "red-runner-1"})
        text = "the command {kill: red-runner-1} is only in killed.trace"
        assert parting(muster, "killed.trace", TRACE, "text") == (tick, "command", text)
    record_with(muster, "other.trace", 3, {"kill": "red-runner-2"})
    assert parting(muster, "killed.trace", "other.trace", "b") == (3, "command", {"kill": "red-runner-2"})


def test_memory_and_message_are_named(muster):
    undisturbed(muster, muster.scenario({"ann": puppet(), "bob": puppet()}), "--record", TRACE, ticks=6)
    fork(muster, 1, "--agent", "bob", "--", *python_agent("puppet.py", "recall_birth", 4))
    assert parting(muster, TRACE, FORK, "agent") == (4, "memory", "bob")
    fork(muster, 1, "--agent", "bob", "--", *python_agent("puppet.py", "chatty", 3))
    text = "message #1 (bob -> all, request ping): it is only in fork.trace"
    assert parting(muster, TRACE, FORK, "id", "text") == (3, "message", 1, text)


@pytest.mark.unsanitized
def test_metrics_differ_from_a_tick_and_at_the_end(muster):
    undisturbed(muster, ROOT / "tests/system/models/tally.py", "--in-process", "--record", TRACE, ticks=10)
    fork(muster, 4, "--set", "settings.weight=5")
    found = muster.json("diff", TRACE, FORK, status=1)
    assert found["metrics"] == [{"metric": "total", "a": 2 * 10, "b": 2 * (4 + 6 * 5), "from_tick": 5}]
    assert (found["parting"]["kind"], found["effect"]["kind"], found["effect"]["tick"]) == ("setting", "message", 4)
    alone = muster.spawn([lone_muster(muster), "diff", TRACE, FORK]).finish(1)
    assert alone.stdout.splitlines()[-1].split() == ["total", "20", "68", "5"]


def test_runs_that_parted_before_the_later_trace_differ_in_their_state(muster):
    undisturbed(muster, *GAME, "--record", TRACE, ticks=8)
    record_with(muster, "sent.trace", 2, {"send": {"to": "red-steward", **PING}})
    fork(muster, 5, trace="sent.trace")
    assert parting(muster) == (5, "state")


@pytest.mark.parametrize("trace", shipped("tests/released/*.trace"))
def test_released_trace_is_the_same_as_its_fork(muster, trace):
    if diverges(trace):
        pytest.skip("it goes differently today")
    fork(muster, released(trace)["snapshot_tick"], trace=trace)
    done = muster("diff", trace, FORK)
    assert "the digests are not compared" in done.stderr
    assert done.stdout.endswith(f" to {released(trace)['summary']['ticks']}.\n")


def test_trouble_gets_one_line(muster):
    undisturbed(muster, *GAME, "--record", TRACE, ticks=6)
    whole = (muster.folder / TRACE).read_bytes()
    third = next(block for block in blocks(whole) if block.tick == 3)
    muster.write("damaged.trace", whole[: third.start + 45] + b"??" + whole[third.start + 47 :])
    muster.write("cut.trace", whole[: third.start + 50])
    fork(muster, 5)
    for other, cause in (
        ("absent", "cannot read absent"),
        ("damaged.trace", "corrupt at byte"),
        (__file__, "not a Muster trace"),
    ):
        (line,) = muster("diff", TRACE, other, status=2).stderr.splitlines()
        assert cause in line
    assert "from tick 0 to 2." in muster("diff", TRACE, "cut.trace").stdout
    assert "share no tick" in muster("diff", "cut.trace", FORK, status=2).stderr
