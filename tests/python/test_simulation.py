"""muster.Simulation gives what the command gives."""

import copy
import dataclasses
import gc
import json
import os
import pickle
import pty
import signal
import subprocess
import sys
import threading
from pathlib import Path

import muster
import numpy
import pandas
import pytest
from harness import PATIENCE_S, PYTHON_PATH
from muster import MusterError, Simulation
from tables import flat, memory_of, memory_row, read_csv, rows, sniffed_rows

LOGGING = {"agents.lone.settings.logs": True}
FAULTY = {"limits.mailbox": 1}
KILLED = {"events": [{"tick": 2, "kill": "red-runner-1"}]}


def flags(changes):
    return [word for path, value in changes.items() for word in ("--set", f"{path}={json.dumps(value)}")]


def summary(cli, *words, status=0):
    return json.loads(cli("run", *words, "--fast", "--json", status=status).stdout)


def readings(sim):
    return {"ticks": sim.tick, "digest": sim.digest, "metrics": sim.metrics, "faults": sim.faults}


def assert_same(sim, printed):
    assert readings(sim) == {key: printed[key] for key in readings(sim)}


def python(cli, source, **options):
    words = [sys.executable, "-B", "-c", f"import muster\n{source}"]
    env = {**cli.env, "PYTHONPATH": str(PYTHON_PATH), "TERM": "xterm"}
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
    return subprocess.run(words, env=env, cwd=cli.folder, text=True, timeout=PATIENCE_S, **options)


@pytest.mark.parametrize("scenario", ["testbed", "colony"])
@pytest.mark.unsanitized
def test_it_reads_as_the_summary_does(cli, scenario):
    with Simulation(scenario, seed=7, changes={"radio.loss": 1e-5}) as sim:
        sim.step()
        sim.step(numpy.int8(9))
        assert_same(sim.run(40), summary(cli, scenario, "--seed", 7, "--set", "radio.loss=0.00001", "--ticks", 40))
        assert not sim.is_finished


@pytest.mark.world("ball-game")
def test_run_goes_on_until_the_world_finishes(cli):
    changes = {"settings.duration_s": 1, "settings.pause_s": 0}
    sim = Simulation("ball-game", changes=changes).run()
    sim.step(5)
    assert sim.is_finished
    assert_same(sim, summary(cli, "ball-game", *flags(changes)))
    assert list(sim.series().tick) == list(range(sim.tick + 1))


def test_changes_are_pythons_values(cli, monkeypatch):
    @dataclasses.dataclass
    class Task:
        team: str
        at: object

    monkeypatch.chdir(cli.folder)
    name = 'a "map": \x85\u2028é😀#'
    cli.write(name, "12345")
    changes = {"settings.speed": numpy.float32(2.5), "agents.red-runner.count": numpy.int64(3)}
    changes |= {"settings.map": Path(name), "settings.tasks": {"null": Task("red", numpy.array([1.0, 2.0]))}}
    sim = Simulation("testbed", numpy.int32(4), changes).run(30)
    plain = {"settings.speed": 2.5, "agents.red-runner.count": 3, "settings.map": str(cli.write("plain", "12345"))}
    plain["settings.tasks"] = {"null": {"team": "red", "at": [1, 2]}}
    assert sim.metrics == summary(cli, "testbed", "--seed", 4, *flags(plain), "--ticks", 30)["metrics"]
    assert sim.metrics["map_bytes"] == 5


def give_commands(sim):
    sim.step(3)
    sim.set("settings.speed", 11)
    sim.kill("red-runner-1")
    sim.step(2)
    replies = sim.send("request", "environment", muster.Ping(text="hi"))
    replies += sim.send("request", "red-steward", "tasks", {"tasks": []}, conversation="mine")
    sim.restart("red-runner-1", fresh=True)
    sim.step(2)
    sim.set({"settings.spread": 5, "radio.loss": 0.25})
    sim.remove("blue-runner-2")
    sim.step(5)
    return replies


def test_commands_and_their_trace_are_those_of_the_command_line(cli):
    run = cli.start_run("testbed", "--record", "theirs.trace")
    cli("step", 3)
    cli("set", "settings.speed=11")
    cli("kill", "red-runner-1")
    cli("step", 2)
    ask = ("send", "--json", "--performative", "request", "--to")
    sent = [cli(*ask, "environment", "--subject", "ping", "--content", '{"text": "hi"}', status=None)]
    sent.append(cli(*ask, "red-steward", "--subject", "tasks", "--conversation", "mine", status=1))
    cli("restart", "red-runner-1", "--fresh")
    cli("step", 2)
    cli("set", "settings.spread=5", "radio.loss=0.25")
    cli("remove", "blue-runner-2")
    cli("step", 5)
    cli("stop")
    theirs = muster.Trace(cli.folder / "theirs.trace")

    with Simulation("testbed", record=cli.folder / "live.trace") as sim:
        replies = give_commands(sim)
        assert replies == [json.loads(each.stdout) for each in sent]
        assert_same(sim, run.json())
        again = sim.trace(cli.folder / "again.trace")
    for ours in (muster.Trace(cli.folder / "live.trace"), again):
        assert sniffed_rows(cli, ours.path) == sniffed_rows(cli, theirs.path)
        assert rows(ours.agents()) == rows(theirs.agents())
        assert cli.json("replay", ours.path)["digest"] == run.json()["digest"]
        assert cli("why", 40, ours.path).stdout == cli("why", 40, theirs.path).stdout


@pytest.mark.unsanitized
def test_snapshots_go_both_ways_and_forks_match_them(cli):
    sim = Simulation("testbed").run(10)
    sim.snapshot(cli.folder / "ours.snapshot")
    cli.start_run("--from", "ours.snapshot")
    cli("snapshot", "theirs.snapshot")
    cli("stop")
    changes = {"settings.speed": 3}
    printed = summary(cli, "--from", "ours.snapshot", "--seed", 5, *flags(changes), "--ticks", 30)
    resumed = Simulation.resume(cli.folder / "theirs.snapshot", seed=5, changes=changes)
    for each in (resumed, sim.fork(changes, seed=5)):
        assert_same(each.run(30), printed)
        assert list(each.series().tick) == list(each.trace().ticks) == list(range(10, 31))
    twin = sim.fork()
    sim.close()
    del sim
    gc.collect()
    assert_same(twin.run(30), summary(cli, "testbed", "--ticks", 30))


@pytest.mark.parametrize("scenario", ["testbed", "colony"])
def test_the_series_is_that_of_the_command(cli, scenario):
    cli("run", scenario, "--fast", "--ticks", 60, "--series", "series.csv")
    sim = Simulation(scenario).run(60)
    assert rows(sim.series()) == rows(sim.trace().metrics()) == rows(read_csv(cli.folder / "series.csv"))
    with pytest.raises(MusterError, match="series=False"):
        Simulation(scenario, series=False).series()


@pytest.mark.parametrize("scenario, changes", [("testbed", KILLED), ("colony", {})])
def test_agents_have_their_bodies_and_memories(cli, scenario, changes):
    cli.start_run(scenario, *flags(changes))
    cli("step", 5)
    sim = Simulation(scenario, changes=changes).run(5)
    bodies = {entity["name"]: entity for entity in sim.scene()}
    found = {row["name"]: row for row in rows(sim.agents())}
    listed = {name: row for name, row in cli.ps().items() if name != "environment"}
    assert found.keys() == listed.keys()
    for name, row in listed.items():
        expected = {"tick": 5, "name": name, "role": row["role"], "team": row.get("team"), "down": row["state"] != "up"}
        if body := bodies.get(name):
            expected |= dict(zip("xyz", body["position"], strict=True)) | body["details"]
        assert found[name] == flat(expected) | memory_row(cli.json("inspect", name)["memory"])
    assert any(map(memory_of, found.values()))
    pandas.testing.assert_frame_equal(sim.agents(), sim.trace().agents(ticks=5))


def test_a_fault_stops_the_run_unless_it_is_allowed(cli):
    printed = summary(cli, "testbed", *flags(FAULTY), "--ticks", 20, status=1)
    sim = Simulation("testbed", changes=FAULTY)
    for _ in range(2):
        with pytest.raises(muster.FaultError, match="mail-dropped.*cannot be trusted") as raised:
            sim.step(20)
        assert sim.tick == printed["faults"][0]["tick"] + 1
    assert pickle.loads(pickle.dumps(raised.value)).faults[0] == printed["faults"][0]
    sim.allow_faults = True
    assert_same(sim.run(20), printed)
    with pytest.warns(UserWarning, match="has a fault"):
        sim.messages()


def test_a_world_that_fails_leaves_its_trace(cli):
    with Simulation("colony", changes={"settings.fail_at": 4}, record=cli.folder / "run.trace") as sim:
        for _ in range(2):
            with pytest.raises(MusterError):
                sim.step(10)
    cli("run", "colony", "--fast", "--set", "settings.fail_at=4", "--record", "theirs.trace", status=1)
    assert sniffed_rows(cli, "run.trace") == sniffed_rows(cli, "theirs.trace") != []


@pytest.mark.parametrize(
    "act, complaint",
    [
        (lambda sim: sim.step(-1), "whole number"),
        (lambda sim: sim.step(1.5), "whole number"),
        (lambda sim: sim.run(1), "counts from tick 0"),
        (lambda sim: sim.set("settings.sped", 1), 'did you mean "speed"'),
        (lambda sim: sim.set({"settings.speed": 2, "settings.radius": 9}), "cannot change"),
        (lambda sim: sim.set("settings.speed"), "a path and a value"),
        (lambda sim: sim.set("settings.speed", float("nan")), "settings.speed"),
        (lambda sim: sim.set("settings.speed", b"1"), "bytes"),
        (lambda sim: sim.set("settings.speed", object()), "settings.speed"),
        (lambda sim: sim.set({1: 2}), "no path"),
        (lambda sim: sim.kill("red-runer-1"), 'did you mean "red-runner-1"'),
        (lambda sim: sim.kill(7.5), "kill"),
        (lambda sim: sim.send("ask", "environment", "ping"), "performative"),
        (lambda sim: sim.send("request", "environment", "ping", {"txet": ""}), "txet"),
        (lambda sim: sim.send("request", "environment", muster.Ping), "instance"),
        (lambda sim: sim.fork({"settings.sped": 1}), "sped"),
        (lambda sim: sim.fork(seed=2**64), "64 bits"),
        (lambda sim: sim.snapshot(__file__), "left as it is"),
        (lambda sim: sim.trace(__file__), "left as it is"),
        (lambda sim: Simulation("testbed", record=__file__), "left as it is"),
        (lambda sim: Simulation("tesbed"), 'did you mean "testbed"'),
        (lambda sim: Simulation("testbed", seed="1"), "seed"),
        (lambda sim: Simulation("testbed", threads=-1), "threads"),
        (lambda sim: Simulation("testbed", changes=["seed=1"]), "a dict"),
        (lambda sim: Simulation.resume(__file__), "snapshot"),
    ],
)
def test_bad_input_is_one_line_and_changes_nothing(act, complaint):
    sim = Simulation("testbed").run(2)
    with pytest.raises(MusterError, match=complaint) as raised:
        act(sim)
    assert "\n" not in str(raised.value)
    assert sim.run(5).digest == Simulation("testbed").run(5).digest
    assert sim.trace().ticks == range(6)


def test_a_closed_simulation_refuses_all_but_closing():
    sim = Simulation("testbed")
    sim.close()
    sim.close()
    acts = [sim.step, sim.fork, sim.agents, sim.series, sim.trace, sim.scene, lambda: sim.tick, lambda: sim.kill("a")]
    for act in acts:
        with pytest.raises(MusterError, match="closed"):
            act()
    assert "closed" in repr(sim)
    with pytest.raises(TypeError, match="fork"):
        copy.deepcopy(sim)


def test_a_trace_of_another_run_is_refused(cli):
    scenario = cli.scenario({"ann": {"role": "runner", "team": "red"}})
    sim = Simulation(scenario).run(3)
    cli.scenario({"bob": {"role": "runner", "team": "red"}})
    with pytest.raises(MusterError, match="came out differently"):
        sim.trace(cli.folder / "run.trace")
    assert not (cli.folder / "run.trace").exists()


def test_a_trace_without_a_path_goes_with_its_object():
    trace = Simulation("testbed").run(1).trace()
    folder = Path(trace.path).parent
    assert folder.exists()
    del trace
    assert not folder.exists()


def test_two_runs_cannot_record_to_one_file(cli):
    with Simulation("testbed", record=cli.folder / "run.trace"), pytest.raises(MusterError, match="another run"):
        Simulation("testbed", record=cli.folder / "run.trace")
    Simulation("testbed", record=cli.folder / "run.trace").close()


def test_the_trace_is_completed_at_exit_and_only_by_its_own_process(cli):
    source = """
import os, sys
sim = muster.Simulation("testbed", record="run.trace").run(2)
if os.fork() == 0:
    sys.exit()
os.wait()
sim.run(4)
"""
    assert python(cli, source).stderr == ""
    assert cli.json("replay", "run.trace")["ticks"] == 4
    assert muster.Trace(cli.folder / "run.trace").is_complete


def test_log_lines_go_to_stderr_once(capsys):
    Simulation("colony", changes=LOGGING).run(1).messages()
    assert capsys.readouterr() == ("", "lone-1: lone-1 is born\nlone-2: lone-2 is born\n")


@pytest.fixture
def within_tick(monkeypatch):
    """Calls a function in the first tick of a colony that logs."""

    def arrange(act):
        def write(text):
            if "lone-1 " in text:
                act()

        monkeypatch.setattr("muster.history.write_log", lambda agent, text: write(text.decode()))
        return Simulation("colony", changes=LOGGING)

    return arrange


def test_only_one_call_uses_it_at_a_time(within_tick):
    errors = []

    def attempt(act):
        try:
            act()
        except MusterError as error:
            errors.append(str(error))

    def intrude():
        attempt(sim.close)
        for act in (sim.step, sim.close, lambda: sim.tick):
            other = threading.Thread(target=attempt, args=[act])
            other.start()
            other.join()
        errors.append(sim.tick)

    sim = within_tick(intrude)
    sim.step(2)
    assert "its own simulation" in errors[0] and all("another thread" in error for error in errors[1:4])
    assert (errors[4:], sim.tick) == ([0], 2)


def test_ctrl_c_stops_at_the_end_of_the_tick(within_tick):
    expected = Simulation("colony", changes=LOGGING).run(9).digest
    sim = within_tick(lambda: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        sim.run()
    assert sim.tick == 1
    assert sim.run(9).digest == expected
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)


PROGRESS = """
import muster.progress
muster.progress.QUIET_SECONDS = 0
shown = muster.progress.Progress.show
def show(self, tick):
    shown(self, tick)
    raise SystemExit
muster.progress.Progress.show = show
muster.Simulation("testbed").step(10**9)
"""


@pytest.mark.unsanitized
def test_progress_shows_on_a_terminal_and_nowhere_else(cli):
    piped = python(cli, PROGRESS)
    assert (piped.returncode, piped.stdout, piped.stderr) == (0, "", "")
    ours, theirs = pty.openpty()
    python(cli, PROGRESS, stderr=theirs)
    shown = os.read(ours, 4096).decode()
    os.close(ours)
    os.close(theirs)
    assert "ticks/s" in shown and shown.endswith("\r\x1b[K")


def test_pandas_is_needed_only_for_frames(cli):
    source = """
import sys
sim = muster.Simulation("testbed").run(2)
assert not {"pandas", "numpy"} & set(sys.modules)
sys.modules["pandas"] = None
sim.agents()
"""
    assert "data frames need pandas: pip install pandas" in python(cli, source).stderr.splitlines()[-1]


def test_a_scripts_ending_may_be_in_capitals(tmp_path):
    script = tmp_path / "AGENT.PY"
    script.write_text(
        "import muster\nagent = muster.Agent()\nagent.start(lambda turn: turn.report('n', 3))\nagent.run()"
    )
    with muster.Simulation("empty", changes={"agents.a": {"role": "a", "command": ["python3", script]}}) as sim:
        assert sim.run(1).metrics["reports"] == {"n": 3}
