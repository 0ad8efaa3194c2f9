"""The traces and snapshots of Muster 0.1.0 open whole. Every expected value is that version's own output."""

import json
import lzma
import re
import shutil
import sys

import msgpack
import pytest
from harness import ROOT, shipped
from test_view_server import view
from traces import TRACE, inflated, json_lines, messages, with_altered_record

SAMPLES = ROOT / "tests" / "released"
# One agent of own.trace runs /usr/bin/python3, which cannot load a sanitized extension.
OWN = pytest.param(SAMPLES / "own.trace", id="own", marks=pytest.mark.unsanitized)
TRACES = [OWN, *shipped("tests/released/*.trace")]
each_sample = pytest.mark.parametrize("trace", TRACES)


def released(trace):
    return json.loads(lzma.decompress(trace.with_suffix(".json.xz").read_bytes()))


def diverges(trace):
    """Whether the sample's run goes differently today. Its NAME.diverges says why."""
    return trace.with_suffix(".diverges").exists()


def plays_alike(trace):
    """Whether its metrics and messages are as they were, but for the words of its rejections."""
    return not diverges(trace) or "The play is the same." in trace.with_suffix(".diverges").read_text()


def without_words(mail):
    return [{**each, "content": None} if each["performative"] == "reject-proposal" else each for each in mail]


def without_digest(summary):
    """The digest had another definition then."""
    return {key: value for key, value in summary.items() if key != "digest"}


def as_far_as(expected, found):
    """`found` without the keys that a later version has added."""
    if isinstance(expected, dict) and isinstance(found, dict):
        return {key: as_far_as(expected[key], found[key]) for key in found if key in expected}
    if isinstance(expected, list) and isinstance(found, list) and len(expected) == len(found):
        return [as_far_as(*pair) for pair in zip(expected, found, strict=True)]
    return found


def flags_for(muster, trace):
    """The folder in which the project lay is gone, and its Python may be too."""
    if trace.stem != "own":
        return []
    shutil.copy(SAMPLES / "own" / "agent.py", muster.folder)
    muster.env["PYTHONPATH"] = str(muster.folder)
    sets = [("--set", f"agents.{agent}.command=[{sys.executable}, agent.py]") for agent in ("ann", "bob")]
    return ["--trust", *sets[0], *sets[1]]


@each_sample
def test_trace_reads_as_it_did(muster, trace):
    expected = released(trace)
    site = view(muster, trace, "--port", 0)
    tick = expected["snapshot_tick"]
    found = {
        **expected,
        "sniff": messages(muster, trace),
        "why": json_lines(muster("why", expected["summary"]["messages"], trace, "--json")),
        "inspect": {agent: muster.json("inspect", agent, trace, "--tick", tick) for agent in expected["inspect"]},
        "view": {path: site.get(path) for path in expected["view"]},
    }
    assert as_far_as(expected, found) == expected
    assert len(found["sniff"]) == expected["summary"]["messages"] > 0


@each_sample
def test_snapshot_resumes_where_it_was_taken(muster, trace):
    expected = released(trace)
    [then] = [
        tick
        for tick in expected["view"]["/api/ticks?count=64&routine=1"]["ticks"]
        if tick["tick"] == expected["snapshot_tick"]
    ]
    run = muster.start_run("--from", trace.with_suffix(".snapshot"), *flags_for(muster, trace), "--record", TRACE)
    status = muster.json("status")
    assert (status["tick"], status["digest"], status["agents_down"]) == (
        then["tick"],
        then["digest"],
        then["agents_down"],
    )
    assert {agent: muster.json("inspect", agent)["memory"] for agent in expected["inspect"]} == {
        agent: inspected["memory"] for agent, inspected in expected["inspect"].items()
    }
    muster("step", expected["summary"]["ticks"] - then["tick"])
    summary = muster.json("stop")
    run.finish()
    keys = ("ticks", "messages", "agents_down") if not plays_alike(trace) else without_digest(expected["summary"])
    wanted = {key: expected["summary"][key] for key in keys}
    assert as_far_as(wanted, summary) == wanted
    if plays_alike(trace):
        later = messages(muster)
        earlier = expected["sniff"][-len(later) :]
        if diverges(trace):
            later, earlier = without_words(later), without_words(earlier)
        assert later and as_far_as(earlier, later) == earlier
        assert later[0]["id"] == status["messages"] + 1
    if not diverges(trace):
        for agent in expected["inspect"]:
            assert muster.json("inspect", agent, TRACE) == muster.json("inspect", agent, trace)


@each_sample
def test_trace_replays_to_its_end_or_to_its_first_difference(muster, trace):
    if diverges(trace):
        verdict = muster("replay", trace, status=1).stderr
        assert "was made by Muster 0.1.0" in verdict and re.search(r"the replay (differs|does) at tick \d+", verdict)
    else:
        expected = without_digest(released(trace)["summary"])
        done = muster("replay", trace, *flags_for(muster, trace), "--json")
        assert as_far_as(expected, json.loads(done.stdout)) == expected
        [note] = [line for line in done.stderr.splitlines() if "digest" in line]
        assert "was made by Muster 0.1.0" in note and note.endswith("the digest is not compared")


def alter_message(record):
    message = msgpack.unpackb(record["messages"][0])
    record["messages"][0] = msgpack.packb({**message, "conversation": "another"})


def alter_memory(record):
    record["memories"][0]["memory"] = msgpack.packb({"another": 1})


def drop_memory(record):
    del record["memories"][-1]


def add_memory(record):
    record["memories"].append(record["memories"][-1])


def alter_metrics(record):
    record["metrics"] = msgpack.packb({**msgpack.unpackb(record["metrics"]), "another": 1})


@pytest.mark.unsanitized
@pytest.mark.parametrize(
    ("alter", "verdict"),
    [
        (alter_message, r"differs at tick 3, message #\d+ .*conversation is .*another"),
        (alter_memory, r"does at tick 3, \w+'s memory\S* is .* in the trace"),
        (drop_memory, r"does at tick 3, \w+'s memory changes only in the replay"),
        (add_memory, r"does at tick 3, \w+'s memory changes only in the trace"),
        (alter_metrics, r"does at tick 2, metrics\.another is 1 in the trace"),
    ],
)
def test_replay_without_the_digest_still_finds_a_difference(muster, alter, verdict):
    trace = SAMPLES / "own.trace"
    altered = muster.write("own.trace", with_altered_record(trace.read_bytes(), 3, alter))
    assert re.search(verdict, muster("replay", altered, *flags_for(muster, trace), status=1).stderr)


def test_commands_of_a_file_without_a_seal_are_listed_with_their_absolute_paths(muster):
    for words in (("replay", SAMPLES / "own.trace"), ("run", "--from", SAMPLES / "own.snapshot")):
        listed = muster(*words, status=2).stderr
        assert "  ann: python3 agent.py (in /srv/samples)\n" in listed
        assert "  cy: /usr/bin/python3 -Bm agent (in /)\n" in listed


def test_files_of_the_first_format_may_be_replaced_by_their_kind(muster):
    for name in ("own.trace", "own.snapshot"):
        shutil.copy(SAMPLES / name, muster.folder)
    muster.start_run("empty", "--record", "own.trace")
    muster("snapshot", "own.snapshot")
    muster("stop")
    assert (muster.folder / "own.trace").read_bytes().startswith(b"\x93\xacmuster-trace\x03")
    assert msgpack.unpackb((muster.folder / "own.snapshot").read_bytes())["version"] == 3


@each_sample
def test_samples_have_the_first_format_and_no_path_of_a_machine(trace):
    recording, snapshot = trace.read_bytes(), trace.with_suffix(".snapshot").read_bytes()
    assert recording.startswith(b"\x93\xacmuster-trace\x01") and msgpack.unpackb(snapshot)["version"] == 1
    for content in (inflated(recording), snapshot):
        assert b"/srv/samples" in content
        assert not re.search(rb"/(home|root|tmp|work|Users|var)/", content)
