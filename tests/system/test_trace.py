"""Trace files: what can be read from them, and what happens when they are cut, damaged or in the way."""

import os
import re
import resource
import signal

import pytest
from faults import PING, SMALL_GAME, finish, start
from harness import until
from traces import TRACE, blocks, json_lines, lone_muster, messages, module_muster

AGENT = "red-runner-1"


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    """The trace's path, its messages, and what `inspect` said live as some ticks began."""
    changes = {
        20: {"kill": AGENT},
        40: {"restart": AGENT},
        60: {"restart": AGENT, "fresh": True},
        140: {"send": {"to": AGENT, **PING}},
    }
    with module_muster(tmp_path_factory) as muster:
        run, control = start(muster, *SMALL_GAME, "--record", TRACE)
        seen = {0: control("inspect", agent=AGENT)}
        for tick in (20, 21, 40, 60, 61, 122, 123, 124, 125, 126, 127, 128, 140):
            control("step", count=tick - max(seen))
            if tick in changes:
                control.change(**changes[tick])
            seen[tick] = control("inspect", agent=AGENT)
        finish(run, control)
        return muster.folder / TRACE, messages(muster), seen


def test_inspect_of_a_trace_says_what_it_said_live(muster, recorded):
    path, _, seen = recorded
    for tick, live in seen.items():
        recalled = muster.json("inspect", AGENT, path, "--tick", tick)
        assert recalled == {key: live[key] for key in ("name", "role", "team", "state", "tick", "memory")}
    assert (seen[20]["state"], seen[60]["memory"]) == ("down", {})
    assert muster.json("inspect", AGENT, path) == recalled
    assert "runs from 0 to 140" in muster("inspect", AGENT, path, "--tick", 141, status=2).stderr
    assert f'did you mean "{AGENT}"' in muster("inspect", "red-runer-1", path, status=2).stderr


def test_reading_needs_no_other_program(muster, recorded):
    path, traffic, _ = recorded
    lone = lone_muster(muster)
    assert muster.spawn([lone, "sniff", path, "--json"]).lines() == traffic
    assert muster.spawn([lone, "why", 2, path, "--json"]).lines()[-1]["id"] == 2


def test_cut_trace_opens_up_to_its_last_whole_tick(muster, recorded):
    path, traffic, _ = recorded
    data = path.read_bytes()
    framing = blocks(data)
    chosen = [*framing[1:3], *framing[21:24], *framing[128:131], *framing[-3:]]
    for size in sorted({size for block in chosen for size in (block.start, block.start + 17, block.end - 1)}):
        last = max((block.tick for block in framing if block.ends_tick and block.end <= size), default=-1)
        done = muster("sniff", muster.write("cut.trace", data[:size]), "--json")
        assert json_lines(done) == [message for message in traffic if message["tick"] <= last]
        assert (f"its last whole tick is {last}\n" if last >= 0 else "holds no whole tick") in done.stderr


def assert_cut_trace_replays(muster, least_ticks):
    note = muster("sniff", TRACE, "--count", 0).stderr
    ticks = int(re.search(r"cut short; its last whole tick is (\d+)", note)[1]) + 1
    assert ticks >= least_ticks
    replay = muster("replay", TRACE, "--json")
    assert "cut short" in replay.stderr
    [summary] = json_lines(replay)
    assert (summary["ticks"], summary["messages"]) == (ticks, len(messages(muster)))
    return summary


def test_trace_outlives_a_kill_of_every_process(muster):
    run, control = start(muster, *SMALL_GAME, "--record", TRACE)
    control("step", count=12)
    digest = control("status")["digest"]
    os.kill(control.ps()["environment"]["pid"], signal.SIGSTOP)  # or it might notice in time to end the trace
    os.kill(run.pid, signal.SIGKILL)
    until(lambda: not muster.processes(), "every process has gone")
    assert assert_cut_trace_replays(muster, 12)["digest"] == digest


def test_full_disk_ends_the_run_and_leaves_a_trace(muster):
    run, control = start(muster, *SMALL_GAME, "--record", TRACE)
    control("step", count=12)
    room = (muster.folder / TRACE).stat().st_size + 3000
    resource.prlimit(control.ps()["environment"]["pid"], resource.RLIMIT_FSIZE, (room, resource.RLIM_INFINITY))
    control("resume")
    assert f"cannot record to {muster.folder / TRACE}: File too large" in run.finish(1).stderr
    assert_cut_trace_replays(muster, 13)


@pytest.mark.parametrize("command", [("sniff",), ("why", 1), ("inspect", AGENT), ("view",), ("replay",)], ids=str)
def test_what_is_no_readable_trace_is_a_clear_error(muster, recorded, command):
    data = recorded[0].read_bytes()
    os.mkfifo(muster.folder / "pipe")
    for path, cause in [
        (muster.write("empty", ""), "not a Muster trace"),
        (muster.write("text", "version: 1\nworld: testbed\n"), "not a Muster trace"),
        (muster.write("newer", data[:14] + b"\x04" + data[15:]), "version 4, and this Muster reads up to version 3"),
        (muster.write("stump", data[:200]), "cut short or corrupt before its first tick"),
        (muster.folder / "pipe", "not a Muster trace"),
        (muster.folder / "absent", "No such file"),
    ]:
        done = muster(*command, path, status=2)
        assert (done.stdout, cause in done.stderr, str(path) in done.stderr) == ("", True, True), done.stderr


def test_flipped_byte_is_reported_where_it_is_and_spares_other_chunks(muster, recorded):
    path, traffic, _ = recorded
    data = bytearray(path.read_bytes())
    hit = next(block for block in blocks(data) if block.tick == 10)
    data[hit.end - 5] ^= 0x10
    muster.write(TRACE, bytes(data))
    done = muster("sniff", TRACE, "--json", status=2)
    assert f"corrupt at byte {hit.start}" in done.stderr
    assert json_lines(done) == [message for message in traffic if message["tick"] < 10]
    assert messages(muster, TRACE, "--ticks", "135..") == [message for message in traffic if message["tick"] >= 135]
    assert f"corrupt at byte {hit.start}" in muster("replay", TRACE, status=1).stderr


def test_record_replaces_only_a_trace_that_is_not_in_use(muster, recorded):
    def refusal(path):
        return muster("run", *SMALL_GAME, "--ticks", 1, "--record", path, status=2).stderr

    notes = muster.write("notes.txt", "my thesis")
    assert "left as it is" in refusal(notes)
    assert notes.read_text() == "my thesis"
    assert "cannot record to nowhere/run.trace: No such file" in refusal("nowhere/run.trace")
    assert "Is a directory" in refusal(muster.folder)
    assert muster.processes() == []

    muster.write(TRACE, recorded[0].read_bytes())
    run, control = start(muster, *SMALL_GAME, "--record", TRACE)
    control("step", count=2)
    assert "another run is recording to it" in refusal(TRACE)
    assert finish(run, control)["messages"] == len(messages(muster))
