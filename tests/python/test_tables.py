"""muster.Trace and `muster export` hold what `sniff`, `inspect` and `--series` show."""

import json
import lzma
import resource
import shutil

import pandas
import pytest
from harness import ROOT, shipped
from muster import MusterError, Ping, Simulation, Trace
from tables import memory_of, memory_row, message_row, read_csv, rows, sniffed_rows

OWN = ROOT / "tests/released/own.trace"
ALL_FILES = ["--agents", "agents.csv", "--messages", "messages.csv", "--metrics", "metrics.csv"]


@pytest.fixture
def record(cli):
    def run(scenario, ticks, *words):
        cli("run", scenario, "--fast", "--ticks", ticks, "--record", "run.trace", *words)
        return Trace(cli.folder / "run.trace")

    return run


@pytest.fixture
def remembering(cli, script, record):
    """The trace of an agent whose memory is each of these in turn, from tick 1 on."""

    def run(*memories):
        source = f"""
        @agent.act
        def remember(turn):
            turn.memory.clear()
            turn.memory.update({memories!r}[turn.tick])
            turn.wake_at(turn.tick + 1)
        """
        return record(cli.scenario({"ann": script(source)}), len(memories))

    return run


def test_messages_are_those_that_sniff_shows(cli, record):
    trace = record("testbed", 30, "--set", "radio.loss=0.3")
    frame = trace.messages()
    assert rows(frame) == sniffed_rows(cli, trace.path)
    assert frame.lost.notna().any()
    assert [str(frame[name].dtype) for name in ("id", "in_reply_to", "distance")] == ["int64", "Int64", "float64"]
    selected = trace.messages(range(6, 21), ["team:red", "blue-runner-?"], ["bid", "task*", Ping])
    flags = ["--ticks", "6..20", "--agent", "team:red,blue-runner-?", "--subject", "bid,task*"]
    assert rows(selected) == sniffed_rows(cli, trace.path, *flags) != []


def test_an_empty_selection_keeps_its_columns_and_types(record):
    trace = record("testbed", 3)
    for read, count in ((trace.agents, 8), (trace.messages, 14), (trace.metrics, 1)):
        assert len(read(range(0))) == len(read(99)) == 0
        assert list(read(99).dtypes.items()) == list(read().dtypes.items())[:count]


def test_agents_come_and_go_as_in_the_run(cli, record):
    """Past a keyframe, with births, an agent that comes later and one that is removed."""
    changes = {"events": [{"tick": 3, "add": {"late": {"role": "cell", "count": 1}}}, {"tick": 1, "remove": "red-2"}]}
    trace = record("colony", 140, "--in-process", "--set", f"events={json.dumps(changes['events'])}")
    whole = trace.agents()
    assert list(whole.groupby("tick").size()) == list(trace.metrics().population)
    sim = Simulation("colony", changes=changes)
    for tick in (0, 1, 2, 3, 4, 127, 128, 129, 140):
        assert rows(whole[whole.tick == tick]) == rows(trace.agents(tick)) == rows(sim.run(tick).agents())
    for row in rows(trace.agents(131)):
        assert memory_of(row) == memory_row(cli.json("inspect", row["name"], trace.path, "--tick", 131)["memory"])
    some = whole[(whole.tick >= 100) & (whole.tick % 20 == 0) & (whole.team == "red")]
    assert rows(trace.agents(slice(100, None, 20), "team:red")) == rows(some) != []


def test_columns_get_types_by_their_values_and_never_collide(remembering):
    first = {"n": 2**60 + 1, "x": 1, "yes": True, "any": 1, "a": {"b": 1}, "a.b": 2, "path": [[1, 2]], "raw": b"\1"}
    frame = remembering(first, {"x": 0.5, "any": "one", "a": None}, {"any": False}).agents()
    assert {name: str(kind) for name, kind in frame.dtypes.items() if name.startswith("memory")} == {
        "memory.n": "Int64",
        "memory.x": "float64",
        "memory.yes": "boolean",
        "memory.any": "object",
        "memory.a": "object",
        "memory.a.b": "Int64",
        "memory.a.b~2": "Int64",
        "memory.path": "object",
        "memory.raw": "object",
    }
    assert [(type(cell), cell) for cell in frame["memory.any"][1:]] == [(int, 1), (str, "one"), (bool, False)]
    assert [frame[f"memory.{key}"][1] for key in ("n", "path", "raw")] == [2**60 + 1, [[1, 2]], b"\1"]
    assert {frame["memory.a.b"][1], frame["memory.a.b~2"][1]} == {1, 2}


def test_too_many_columns_are_refused(remembering):
    with pytest.raises(MusterError, match="tick 1: a table has at most 10000 columns"):
        remembering({f"k{number}": 0 for number in range(10000)}).agents()


@pytest.mark.parametrize("path", [pytest.param(OWN, id="own"), *shipped("tests/released/*.trace")])
def test_released_traces_hold_what_their_version_printed(path):
    printed = json.loads(lzma.decompress(path.with_suffix(".json.xz").read_bytes()))
    trace = Trace(path)
    assert rows(trace.messages()) == [message_row(message) for message in printed["sniff"]]
    agents = {row["name"]: row for row in rows(trace.agents(printed["snapshot_tick"]))}
    for name, shown in printed["inspect"].items():
        assert memory_of(agents[name]) == memory_row(shown["memory"])
        assert (agents[name]["role"], agents[name]["down"]) == (shown["role"], shown["state"] == "down")
    assert trace.metrics().tick.iloc[-1] == printed["summary"]["ticks"]


def test_a_cut_trace_is_read_as_far_as_it_is_whole(cli, record):
    whole = record("testbed", 40)
    content = (cli.folder / "run.trace").read_bytes()
    with pytest.warns(UserWarning, match="cut short"):
        cut = Trace(cli.write("cut.trace", content[: len(content) * 2 // 3]))
    assert not cut.is_complete and 0 < len(cut.ticks) < 40
    for table in ("agents", "messages", "metrics"):
        assert rows(getattr(cut, table)()) == rows(getattr(whole, table)(cut.ticks))
    assert "cut short" in cli("export", "cut.trace", "--metrics", "metrics.csv").stderr
    assert list(read_csv(cli.folder / "metrics.csv").tick) == list(cut.ticks)


@pytest.mark.parametrize(
    "act, complaint",
    [
        (lambda trace: trace.agents(agents="anne"), '^agents: nothing .* "anne" .*"ann"'),
        (lambda trace: trace.messages(subjects="pnig"), '^subjects: nothing .*"ping"'),
        (lambda trace: trace.agents(agents=[]), "is empty"),
        (lambda trace: trace.agents(agents=3), "names or patterns"),
        (lambda trace: trace.agents(-1), "count up from 0"),
        (lambda trace: trace.metrics((1, 2)), "a range or a slice"),
        (lambda trace: Trace(__file__), "not a Muster trace"),
        (lambda trace: Trace("absent.trace"), "No such file"),
    ],
)
def test_bad_input_is_named(act, complaint):
    with pytest.raises(MusterError, match=complaint):
        act(Trace(OWN))


def test_export_writes_the_same_tables(cli, record):
    trace = record("testbed", 60, "--series", "series.csv")
    assert cli("export", "run.trace", *ALL_FILES).stderr == ""
    assert (cli.folder / "metrics.csv").read_text() == (cli.folder / "series.csv").read_text()
    for table in ("agents", "messages"):
        written, frame = read_csv(cli.folder / f"{table}.csv"), getattr(trace, table)()
        assert list(written.columns) == list(frame.columns)
        parsed = written.apply(lambda cells: cells.map(lambda c: json.loads(c) if str(c)[0] == "[" else c))
        assert rows(parsed) == rows(frame)
    cli("export", "run.trace", *ALL_FILES, "--ticks", "10..30", "--every", 10, "--agent", "role:steward")
    assert list(read_csv(cli.folder / "agents.csv").tick) == [10, 10, 20, 20, 30, 30]


def test_exported_text_stays_text(cli, remembering):
    remembering({"=a,b": '=1+"2"\n', "code": "007", "word": "NA", "raw": b"\xab"})
    cli("export", "run.trace", "--agents", "agents.csv")
    row = pandas.read_csv(cli.folder / "agents.csv").iloc[1]
    cells = [row[f"memory.{key}"] for key in ("=a,b", "code", "word", "raw")]
    assert cells == ['\'=1+"2"\\n', "'007", "'NA", "ab"]


def test_export_replaces_only_what_muster_wrote(cli):
    shutil.copy(OWN, cli.folder / "run.trace")
    for _ in range(2):
        cli("export", "run.trace", *ALL_FILES)
    cli.write("metrics.csv", (cli.folder / "metrics.csv").read_text() + "mine\n")
    before = {path: path.read_bytes() for path in cli.folder.iterdir()}
    for words, complaint in [
        ([*ALL_FILES, "--ticks", 1], "metrics.csv: it is not a table as Muster wrote it"),
        (["--agents", "run.trace"], "left as it is"),
        (["--agents", "."], "not a regular file"),
        (["--agents", "absent/a.csv"], "No such file"),
        (["--agents", "a.csv", "--metrics", "a.csv"], "a file each"),
        (["--agents", "agents.csv", "--messages", "b.csv", "--subject", "pnig"], 'did you mean "ping"'),
        (["--metrics", "a.csv", "--agent", "ann"], "--agents names a file"),
        ([], "name a file"),
    ]:
        assert complaint in cli("export", "run.trace", *words, status=2).stderr
    full_disk = lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))  # noqa: E731
    assert "cannot write" in cli("export", "run.trace", "--agents", "agents.csv", status=1, preexec_fn=full_disk).stderr
    assert {path: path.read_bytes() for path in cli.folder.iterdir()} == before
