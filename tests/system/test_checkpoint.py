"""`run --checkpoint`: what outlasts the loss of the machine. test_checkpoint_file.py has the care of the file."""

import os
import signal
import sys

import pytest
from checkpoints import DRAFT, FILE, KEEP, RESUME, FrailDisk, entries, kill_everything, start_journaled
from faults import PING, SMALL_GAME, Gate, faults_in, finish, puppet, start, undisturbed
from harness import until, wait_for_exit
from modelling import MARKET, outcome, simulated
from projects import make_project, own, take_marks
from service import Service

RUNNER = "red-runner-1"
COMMANDS = [
    ("step", {"count": 40}),
    ("change", {"event": {"tick": 0, "kill": RUNNER}}),
    ("step", {"count": 10}),
    ("change", {"event": {"tick": 0, "restart": RUNNER, "fresh": True}}),
    ("change", {"event": {"tick": 0, "set": {"settings.speed": 3}}}),
    ("change", {"event": {"tick": 0, "send": {"to": RUNNER, **PING}}}),
    ("step", {"count": 20}),
]


def state(control):
    status = control("status")
    return {key: status[key] for key in ("tick", "digest", "messages", "agents_down", "faults", "metrics", "paused")}


def play(control, commands=COMMANDS):
    for command, fields in commands:
        control(command, **fields)
    return state(control)


@pytest.mark.unsanitized
@pytest.mark.parametrize("begin", [start, start_journaled])
def test_a_power_cut_after_each_command_loses_none(muster, begin):
    run, control = start(muster, *SMALL_GAME)
    expected = [play(control, [command]) for command in COMMANDS]
    finish(run, control)
    assert expected[-1]["digest"] != undisturbed(muster, *SMALL_GAME, ticks=70)["digest"]
    disk = FrailDisk(muster)
    run, control = begin(muster, *SMALL_GAME, *KEEP)
    for (command, fields), after in zip(COMMANDS, expected, strict=True):
        control(command, **fields)
        disk.cut_power()
        run, control = begin(muster, *RESUME)
        assert state(control) == after


def test_a_journal_of_many_commands_resumes_in_either_mode_and_is_recorded(muster):
    run, control = start(muster, *SMALL_GAME)
    play(control, [*COMMANDS, ("step", {"count": 30})])
    expected = finish(run, control)["digest"]
    _, control = start_journaled(muster, *SMALL_GAME, *KEEP)
    play(control)
    control.kill_9("environment")
    kill_everything(muster)
    before = (muster.cwd / FILE).read_bytes()
    assert "already at tick 70" in muster("run", *RESUME, "--ticks", 69, status=2).stderr
    assert undisturbed(muster, *RESUME, "--checkpoint", "copy", "--in-process", ticks=100)["digest"] == expected
    assert (muster.cwd / FILE).read_bytes() == before
    outputs = ("--record", "rest.trace", "--series", "rest.csv")
    assert undisturbed(muster, *RESUME, *outputs, ticks=100)["digest"] == expected
    assert muster.json("replay", "rest.trace")["digest"] == expected
    assert [row.split(",")[0] for row in (muster.cwd / "rest.csv").read_text().split()[1:]] == [*map(str, range(101))]


@pytest.mark.unsanitized
def test_a_crash_at_each_step_of_a_replacement_leaves_a_whole_run(muster):
    scenario = muster.scenario({"runner": {"role": "runner", "team": "red"}})
    run, control = start(muster, scenario, "--in-process")
    expected = play(control, [("step", {"count": 5}), COMMANDS[4]])
    finish(run, control)
    disk = FrailDisk(muster)
    for step in range(1, 6):  # before and after the draft's sync, after the rename, before and after the folder's sync
        (muster.cwd / FILE).unlink(missing_ok=True)
        run, control = start_journaled(muster, scenario, "--in-process", *KEEP)
        play(control, [("step", {"count": 5}), COMMANDS[4]])
        environment = control.ps()["environment"]["pid"]
        os.kill(run.pid, signal.SIGSTOP)
        (disk.folder / "fuse").write_bytes(b"." * step)
        (muster.cwd / DRAFT).rmdir()
        muster.start("stop")
        wait_for_exit(environment)
        assert (disk.folder / "fuse").read_bytes() == b""
        kill_everything(muster)
        for survivor in {(muster.cwd / FILE).read_bytes(), disk.synced()}:
            (muster.cwd / FILE).write_bytes(survivor)
            assert undisturbed(muster, *RESUME, "--in-process", ticks=5)["digest"] == expected["digest"]
        assert [path.name for path in muster.cwd.glob(f"*{FILE}*")] == [FILE]


@pytest.mark.unsanitized
def test_a_command_that_cannot_be_synced_is_not_acknowledged_and_ends_the_run(muster):
    disk = FrailDisk(muster)
    run, _ = start_journaled(muster, *SMALL_GAME, *KEEP)
    (disk.folder / "broken").touch()
    assert "cannot sync" in muster("set", "settings.speed=3", status=1).stderr
    assert f"muster run --from {muster.cwd / FILE}" in run.finish(1).stderr


def test_a_run_keeps_its_end_and_its_pace_and_may_be_given_its_flags_again(muster):
    words = (*SMALL_GAME, "--seed", 7, "--set", "settings.speed=3")
    expected = undisturbed(muster, *words, ticks=60)["digest"]
    _, control = start_journaled(muster, *words, *KEEP, "--ticks", 60)
    control("step", count=10)
    control("speed", speed=500.0)
    kill_everything(muster)
    run = muster.start("run", *words, *KEEP, *RESUME, "--name", "test", "--paused")
    run.wait_for("running")
    assert muster.json("status")["speed"] == 500
    kill_everything(muster)
    assert muster.json("run", *RESUME)["digest"] == expected
    assert entries(muster.cwd / FILE) == []
    assert muster.json("run", *RESUME)["digest"] == expected
    assert undisturbed(muster, *RESUME, ticks=90)["digest"] == undisturbed(muster, *words, ticks=90)["digest"]


def test_answers_that_are_not_deterministic_are_taken_from_the_journal(muster):
    scenario = muster.scenario({"gambler": puppet("dice", deterministic=False), "slow": puppet("gate", 12)})
    _, control = start_journaled(muster, scenario, *KEEP)
    control("step", count=12)
    expected = state(control), control.memory("gambler")
    kill_everything(muster)
    _, control = start_journaled(muster, *RESUME)
    assert (state(control), control.memory("gambler")) == expected
    gate = Gate(muster)
    control("resume")
    gate.await_arrival()
    until(lambda: any(entry["tick"] == 12 and "answer_of" in entry for entry in entries(muster.cwd / FILE)), "in 12")
    kill_everything(muster)
    gate.open()
    digests = {undisturbed(muster, *RESUME, "--checkpoint", copy, ticks=13)["digest"] for copy in ("a", "b")}
    assert len(digests) == 1


def test_a_fault_that_no_checkpoint_holds_yet_is_not_forgotten(muster):
    _, control = start_journaled(muster, muster.scenario({"quitter": puppet("exit", 3)}), *KEEP)
    control("step", count=5)
    kill_everything(muster)
    mended = ("--set", f"agents.quitter.command={puppet()['command']}")
    assert faults_in(undisturbed(muster, *RESUME, *mended, ticks=8, status=1)) == [("agent-down", "quitter")]


def test_a_run_that_no_longer_fits_its_journal_has_a_fault(muster):
    _, control = start_journaled(muster, muster.scenario({"changed": puppet()}), *KEEP)
    control("step", count=5)
    kill_everything(muster)
    other = ("--set", f"agents.changed.command={puppet('chatty')['command']}")
    assert faults_in(undisturbed(muster, *RESUME, *other, ticks=8, status=1)) == [("recovery-differs", "environment")]


@pytest.fixture
def service():
    mock = Service()
    yield mock
    mock.switch_off()


def askers(muster, service, count, **settings):
    agents = {"a": service.askers(count, "all", **settings)}
    return muster.write("scenario.yaml", {"version": 1, "world": "empty", "agents": agents})


@pytest.mark.unsanitized
@pytest.mark.parametrize("flags", [(), ("--in-process",)])
def test_only_the_calls_in_flight_are_made_again_after_each_power_cut(muster, service, flags):
    """An agent asks its second question once the first is answered, which the whole round must be."""
    scenario = askers(muster, service, 4, questions=2)
    disk = FrailDisk(muster)
    _, control = start(muster, scenario, *KEEP, "--ticks", 3, *flags)
    control("resume")
    service.release("a-1 1", "a-2 1", "a-3 1", "a-4 1")
    service.await_questions(8)
    disk.cut_power()

    _, control = start(muster, *RESUME, *flags)
    service.await_questions(12)
    service.release("a-1 2", "a-3 2")
    until(lambda: len(control("status")["calling"]) == 2, "two more outcomes are in")
    control("speed", speed=0.0)  # an acknowledged command has all before it synced
    disk.cut_power()

    service.release()
    summary = muster.json("run", *RESUME, *flags)
    assert service.asked == {f"a-{n} 1": 1 for n in (1, 2, 3, 4)} | {"a-1 2": 2, "a-2 2": 3, "a-3 2": 2, "a-4 2": 3}
    assert summary["calls"] == {"made": 8, "failed": 0, "open": 0}
    assert summary["digest"] == undisturbed(muster, scenario, ticks=3)["digest"]


@pytest.mark.parametrize("begin", [start, start_journaled])
def test_a_call_that_the_world_did_not_wait_for_keeps_its_tick_of_arrival(muster, service, begin):
    _, control = begin(muster, askers(muster, service, 2, waits=False), *KEEP)
    control("step", count=5)
    service.release("a-2 1")
    until(lambda: len(control("status")["calling"]) == 1, "one outcome is in")
    expected = play(control, [("step", {"count": 3})])
    service.await_questions(2)
    kill_everything(muster)
    _, control = start(muster, *RESUME)
    assert (state(control), control.memory("a-2")["answers"]) == (expected, ["re: a-2 1"])
    service.await_questions(3)
    assert service.asked == {"a-1 1": 2, "a-2 1": 1}


def test_a_snapshot_can_be_taken_while_a_call_holds_the_tick(muster, service):
    scenario = askers(muster, service, 1)
    _, control = start(muster, scenario, *KEEP)
    control("resume")
    service.await_questions(1)
    assert muster.json("snapshot", "before.snapshot")["tick"] == 0
    service.release()
    resumed = undisturbed(muster, "--from", "before.snapshot", ticks=2)
    assert resumed["digest"] == undisturbed(muster, scenario, ticks=2)["digest"]


@pytest.mark.parametrize("begin", [start, start_journaled])
def test_a_fork_of_a_trace_goes_on_with_the_recorded_commands(muster, begin):
    run, control = start(muster, *SMALL_GAME, "--in-process", "--record", "run.trace")
    play(control)
    expected = finish(run, control)["digest"]
    _, control = begin(muster, "--from", "run.trace", "--at", 30, "--in-process", *KEEP)
    control("step", count=20)
    kill_everything(muster)
    assert muster.json("run", *RESUME, "--in-process")["digest"] == expected


@pytest.mark.unsanitized
def test_a_model_goes_on(muster):
    model = muster.write("market.py", MARKET)
    _, control = start_journaled(muster, model, "--seed", 1, "--in-process", *KEEP)
    control("step", count=3)
    control.kill_9("environment")
    kill_everything(muster)
    assert outcome(undisturbed(muster, *RESUME, "--in-process", ticks=5)) == simulated(model, 5)


def test_an_added_agent_moves_with_its_project_and_needs_a_strangers_trust(muster):
    folder = make_project(muster, "old", {"first": own()})
    _, control = start_journaled(muster, "scenario.yaml", *KEEP)
    control("step", count=2)
    muster("add", "late", "--role", "counter", "--", sys.executable, "late.py")
    control.kill_9("environment")
    control("step", count=2)
    expected = state(control)["digest"]
    kill_everything(muster)
    take_marks(muster)
    assert str(folder).encode() not in (folder / FILE).read_bytes()
    muster.cwd = folder.rename(muster.folder / "new")
    assert undisturbed(muster, *RESUME, "--checkpoint", "copy", ticks=4)["digest"] == expected
    assert take_marks(muster) == ["new/agent", "new/late"]
    muster.env["XDG_STATE_HOME"] = str(muster.folder / "stranger")
    refusal = muster("run", *RESUME, status=2).stderr
    assert "\n  first: " in refusal and "\n  late: " in refusal and take_marks(muster) == []
    assert undisturbed(muster, *RESUME, "--trust", ticks=4)["digest"] == expected
