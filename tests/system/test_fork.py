"""`muster run --from TRACE --at TICK` goes on live from a recorded tick."""

import json
import shutil
import sys

import pytest
from faults import PING, SMALL_GAME, Gate, block_checkpoints, finish, launch, puppet, start, summary_of, undisturbed
from guest import GUEST, Guest
from harness import AGENTS, ROOT, python_agent, until
from modelling import MusterError, Simulation
from test_released import SAMPLES, as_far_as, flags_for, released, without_digest
from traces import TRACE, blocks, messages

RECORD = ("--record", TRACE)
TALLY = ROOT / "tests/system/models/tally.py"


def outcome(summary):
    return {key: summary[key] for key in ("ticks", "digest", "messages", "agents_down", "faults", "metrics")}


def fork(muster, tick, *words, trace=TRACE, **options):
    """`--json` comes first, since the words may end with a command."""
    done = muster("run", "--json", "--from", trace, "--at", tick, "--fast", *words, **options)
    return json.loads(done.stdout)


def memory(muster, agent, trace, tick):
    return muster.json("inspect", agent, trace, "--tick", tick)["memory"]


def record_commands(muster):
    """A run of 20 ticks with commands at its first tick, at its last, and several at tick 10."""
    run, control = start(muster, *SMALL_GAME, "--in-process", *RECORD)
    control.change(send={"to": "all", **PING})
    control("step", count=5)
    control.change(kill="red-runner-1")
    control("step", count=5)
    control.change(send={"to": "red-steward", **PING})
    control.change(set={"settings.speed": 2})
    control.change(restart="red-runner-1", fresh=True)
    control("step", count=10)
    control.change(send={"to": "all", **PING})
    return finish(run, control)


def test_unchanged_fork_ends_as_the_trace_does(muster):
    summary = record_commands(muster)
    for tick in (0, 5, 7, 10, 20):
        assert outcome(fork(muster, tick, "--in-process")) == outcome(summary)
    assert outcome(fork(muster, 3, "--record", "fork.trace")) == outcome(summary)
    assert messages(muster, "fork.trace") == [message for message in messages(muster) if message["tick"] >= 3]
    assert outcome(muster.json("replay", "fork.trace", "--in-process")) == outcome(summary)
    assert [path.name for path in muster.run_dir.glob(".*")] == []


def test_fork_is_a_snapshot_of_that_tick(muster):
    undisturbed(muster, *SMALL_GAME, "--in-process", *RECORD, ticks=20)
    run, control = start(muster, *SMALL_GAME, "--in-process")
    control("step", count=8)
    muster("snapshot", "at-8.snapshot")
    finish(run, control)
    digests = set()
    for change in ((), ("--seed", 5), ("--set", "settings.speed=3")):
        expected = undisturbed(muster, "--from", "at-8.snapshot", "--in-process", *change, ticks=60)
        assert outcome(fork(muster, 8, "--in-process", "--ticks", 60, *change)) == outcome(expected)
        digests.add(expected["digest"])
    assert len(digests) == 3


def test_commands_apply_after_the_fork_has_parted(muster):
    record_commands(muster)
    fork(muster, 2, "--in-process", "--set", "radio.delay_ticks=1", "--record", "fork.trace")
    assert [message["tick"] for message in messages(muster, "fork.trace") if message["sender"] == "user"] == [10, 20]
    states = [muster.json("inspect", "red-runner-1", "fork.trace", "--tick", tick)["state"] for tick in (4, 7, 12)]
    assert states == ["up", "down", "up"]


def test_kill_in_a_round_that_the_fork_lacks_still_applies(muster):
    gate = Gate(muster)
    run, control = start(muster, muster.scenario({"slow": puppet("gate_after_report", 3)}), *RECORD)
    step = muster.start("step", 6)
    gate.await_arrival()
    control.change(kill="slow")
    step.finish()
    summary = finish(run, control)
    assert outcome(fork(muster, 1)) == outcome(summary)
    assert fork(muster, 1, "--agent", "slow", "--", *python_agent("puppet.py"))["agents_down"] == ["slow"]


def test_answers_are_reused_until_the_fork_parts(muster):
    agents = {"gambler": puppet("dice", deterministic=False), "other": puppet()}
    summary = undisturbed(muster, muster.scenario(agents), *RECORD, ticks=8)
    assert outcome(fork(muster, 2)) == outcome(summary)
    assert fork(muster, 2, "--ticks", 10, "--record", "longer.trace")["ticks"] == 10
    assert memory(muster, "gambler", "longer.trace", 8) == memory(muster, "gambler", TRACE, 8)
    assert memory(muster, "gambler", "longer.trace", 10)["turns"] == 10

    # The other agent's memory differs in tick 5, when the gambler has answered already.
    late = ("--agent", "other", "--", *python_agent("puppet.py", "recall_birth", 5))
    parted = fork(muster, 2, "--record", "fork.trace", *late)
    assert memory(muster, "gambler", "fork.trace", 6) == memory(muster, "gambler", TRACE, 6)
    assert memory(muster, "gambler", "fork.trace", 7) != memory(muster, "gambler", TRACE, 7)
    assert outcome(muster.json("replay", "fork.trace")) == outcome(parted)

    fork(muster, 2, "--record", "fork.trace", "--set", "agents.gambler.settings.stake=2")
    assert memory(muster, "gambler", "fork.trace", 3)["settings"] == {"stake": 2}


def test_answer_to_mail_that_the_fork_lacks_is_not_reused(muster):
    agents = {"gambler": puppet("dice", deterministic=False), "talker": puppet("chatty")}
    undisturbed(muster, muster.scenario(agents, radio={"delay_ticks": 1}), *RECORD, ticks=6)
    fork(muster, 2, "--record", "fork.trace", "--agent", "talker", "--", *python_agent("puppet.py"))
    assert memory(muster, "gambler", "fork.trace", 6)["request"] == 2  # those of ticks 0 and 1


@pytest.mark.parametrize("has_checkpoints", [True, False])
def test_fork_survives_its_environment(muster, has_checkpoints):
    run, control = start(muster, muster.scenario({"gambler": puppet("dice", deterministic=False)}), *RECORD)
    for _ in range(3):
        control("step", count=3)
        control.change(send={"to": "gambler", **PING})
    summary = finish(run, control)
    run, control = start(muster, "--from", TRACE, "--at", 1, "--record", "fork.trace")
    if not has_checkpoints:
        block_checkpoints(control)
    for _ in range(3):
        control("step", count=2)
        control.kill_9("environment")
    control("resume")
    assert outcome(summary_of(run)) == outcome(summary)
    assert messages(muster, "fork.trace") == messages(muster)


def test_fork_adds_the_recorded_agent_and_notices_another_trace(muster):
    run, control = start(muster, muster.scenario({"ann": puppet()}), *RECORD)
    control("step", count=3)
    control.change(add={"late": puppet("chatty")})
    control("step", count=3)
    summary = finish(run, control)
    assert outcome(fork(muster, 1, "--record", "fork.trace")) == outcome(summary)
    assert muster.json("diff", TRACE, "fork.trace")["same"]

    run, control = start(muster, "--from", TRACE, "--at", 1, "--checkpoint", "fork.checkpoint")
    finish(run, control)
    shutil.copy(muster.folder / "fork.trace", muster.folder / TRACE)
    assert "run.trace has changed since" in muster("run", "--from", "fork.checkpoint", status=1).stderr


def test_agent_that_was_marked_down_gets_another_chance(muster):
    summary = undisturbed(muster, muster.scenario({"quitter": puppet("exit", 3)}), *RECORD, ticks=5, status=1)
    assert outcome(fork(muster, 1, status=1)) == outcome(summary)
    mended = fork(muster, 1, "--agent", "quitter", "--", *python_agent("puppet.py"))
    assert (mended["agents_down"], mended["faults"]) == ([], [])


def test_one_member_gets_another_program(muster):
    project = muster.cwd = muster.folder / "project"
    project.mkdir()
    for name in ("puppet.py", "wire.py"):
        shutil.copy(AGENTS / name, project)
    undisturbed(muster, *SMALL_GAME, "--in-process", "--set", "agents.red-runner.per_process=all", *RECORD, ticks=9)
    other = ("--agent", "red-runner-2", "--", sys.executable, "-B", "puppet.py")
    summary = fork(muster, 4, "--in-process", "--record", "fork.trace", *other)
    assert memory(muster, "red-runner-2", "fork.trace", 9)["turns"] >= 5
    assert "turns" not in memory(muster, "red-runner-1", "fork.trace", 9)

    run, control = start(muster, "--from", "fork.trace", "--at", 6)
    muster("snapshot", "fork.snapshot")
    control.kill_9("red-runner-2")
    control("resume")
    assert outcome(summary_of(run)) == outcome(summary)

    muster.cwd = project.rename(muster.folder / "moved")
    assert outcome(muster.json("replay", "fork.trace")) == outcome(summary)
    assert muster.json("replay", "fork.trace", "--agent", "red-runner-2")["ticks"] == 9
    assert outcome(undisturbed(muster, "--from", "fork.snapshot", "--in-process", ticks=9)) == outcome(summary)
    muster.env["XDG_STATE_HOME"] = str(muster.folder / "stranger")
    assert "red-runner-2: " in muster("run", "--from", "fork.trace", "--at", 5, status=2).stderr
    assert outcome(fork(muster, 5, "--trust", "--in-process", trace="fork.trace")) == outcome(summary)


def test_new_command_plays_only_from_the_fork_on(muster):
    undisturbed(muster, muster.scenario({"ann": puppet()}), *RECORD, ticks=5)
    command = f"agents.ann.command={python_agent('puppet.py', 'recall_birth')}"
    fork(muster, 3, "--set", command, "--record", "fork.trace")
    assert memory(muster, "ann", "fork.trace", 5)["born"] == 3


@pytest.mark.unsanitized
def test_model_forks(muster):
    undisturbed(muster, TALLY, "--in-process", *RECORD, ticks=10)
    assert fork(muster, 4, "--in-process", "--set", "settings.weight=5")["metrics"]["total"] == 2 * (4 + 6 * 5)
    silent = ("--agent", "red-voter-1", "--", *python_agent("puppet.py"))
    assert fork(muster, 4, *silent)["metrics"]["total"] == 2 * 4 + 6
    trace = muster.folder / TRACE
    with Simulation.resume(trace, trust=True, at=4, changes={"settings.weight": 5}) as sim:
        assert sim.run().metrics["total"] == 2 * (4 + 6 * 5)
    with Simulation.resume(trace, TALLY, at=4, players={"red-voter-1": None}) as sim:
        assert sim.run().metrics["total"] == 2 * 4 + 6


@pytest.mark.unsanitized
def test_released_trace_forks_with_programs_that_have_moved(muster):
    trace = SAMPLES / "own.trace"
    expected = released(trace)
    summary = fork(muster, expected["snapshot_tick"], *flags_for(muster, trace), trace=trace)
    assert as_far_as(expected["summary"], without_digest(summary)) == without_digest(expected["summary"]) | {
        key: summary[key] for key in ("wall_s", "restarts") if key in expected["summary"]
    }


def test_simulation_forks_as_the_command_does(muster):
    summary = record_commands(muster)
    trace = muster.folder / TRACE
    for tick in (0, 7, 10, 20):
        with Simulation.resume(trace, at=tick) as sim:
            copy = sim.fork()
            assert sim.tick == tick
            assert (sim.run().tick, sim.digest, copy.run().digest) == (20, summary["digest"], summary["digest"])
    changed = fork(muster, 3, "--in-process", "--seed", 4, "--set", "radio.delay_ticks=1", "--ticks", 25)
    record = muster.folder / "fork.trace"
    with Simulation.resume(trace, at=3, seed=4, changes={"radio.delay_ticks": 1}, record=record) as sim:
        assert sim.run(25).digest == changed["digest"]
    assert outcome(muster.json("replay", record, "--in-process")) == outcome(changed)
    for options, cause in (
        ({}, "a tick from 0 to 20"),
        ({"at": 21}, "has no tick 21"),
        ({"at": 1.5}, "whole number"),
        ({"at": 0, "record": trace}, "the run follows that trace"),
        ({"answer": 3}, "the id of a call and its result"),
    ):
        with pytest.raises(MusterError, match=cause):
            Simulation.resume(trace, **options)
    with pytest.raises(MusterError, match="go with a trace"):
        Simulation.resume(SAMPLES / "own.snapshot", at=3)


def test_simulation_needs_no_player_for_recorded_answers(muster):
    summary = record_guest(muster)
    with Simulation.resume(muster.folder / TRACE, at=1) as sim:
        assert sim.run().digest == summary["digest"]
        with pytest.raises(MusterError, match="cannot play guest"):
            sim.step()
    with Simulation.resume(muster.folder / TRACE, at=1, players={"guest": None}) as sim:
        assert sim.run().digest != summary["digest"]


def record_guest(muster, deterministic=False):
    run, control = launch(
        muster, muster.scenario({"guest": {**GUEST, "deterministic": deterministic}}), *RECORD, "--ticks", 3
    )
    with Guest(control) as guest:
        guest.join()
        control("resume")
        for tick in range(3):
            guest.done(guest.expect("turn"), memory={"seen": tick}, wake=tick + 1)
        return run.json()


def test_fork_needs_no_guest_whose_answers_it_has(muster):
    summary = record_guest(muster)
    assert outcome(fork(muster, 1)) == outcome(summary)


def test_guest_without_answers_or_program_is_named(muster):
    record_guest(muster, deterministic=True)
    (line,) = muster("run", "--from", TRACE, "--at", 1, status=2).stderr.splitlines()
    assert "--set 'agents.guest.command=" in line


def test_snapshot_of_a_replay_is_deployed_as_the_run_was(muster):
    agents = {"gambler": puppet("dice", deterministic=False), "abroad": puppet()}
    run, control = launch(
        muster, muster.scenario(agents), "--set", "agents.abroad.external=true", *RECORD, "--ticks", 4
    )
    muster.start("join", "abroad")
    control("resume")
    summary_of(run)
    replay = muster.start("replay", TRACE, "--paused", "--name", "again")
    until(lambda: muster("status", "--name", "again", status=None).returncode == 0, "the replay is up")
    muster("step", 2)
    muster("snapshot", "replayed.snapshot")
    muster("stop")
    replay.finish()
    run, control = launch(muster, "--from", "replayed.snapshot")
    assert {name: row["external"] for name, row in control.ps().items() if name in agents} == {
        "gambler": False,
        "abroad": True,
    }
    finish(run, control)


def test_replay_plays_the_recorded_agent_that_the_user_changes(muster):
    undisturbed(muster, muster.scenario({"ann": puppet(deterministic=False)}), *RECORD, ticks=4)
    muster("replay", TRACE, "--set", f"agents.ann.command={python_agent('puppet.py')}")
    for change in (
        f"agents.ann.command={python_agent('puppet.py', 'dice', 2)}",
        f"programs.ann.command={python_agent('puppet.py', 'dice', 2)}",
        "agents.ann.settings.stake=2",
    ):
        assert "ann's memory" in muster("replay", TRACE, "--set", change, status=1).stderr
    assert "ann" in muster("replay", TRACE, "--set", "agents.ann.command=[./absent]", status=2).stderr
    assert (
        "takes no agents.ann.external" in muster("replay", TRACE, "--set", "agents.ann.external=true", status=2).stderr
    )


def test_bad_input_gets_one_line(muster):
    summary = undisturbed(muster, *SMALL_GAME, "--in-process", *RECORD, ticks=6)
    whole = (muster.folder / TRACE).read_bytes()
    fourth = next(block for block in blocks(whole) if block.tick == 4)
    muster.write("cut.trace", whole[: fourth.start + 50])
    muster.write("damaged.trace", whole[: fourth.start + 45] + b"??" + whole[fourth.start + 47 :])
    muster.write("stub.trace", whole[:60])
    snapshot = ROOT / "tests/released/own.snapshot"
    for words, cause in (
        ((TRACE,), "say where to go on with --at: a tick from 0 to 6"),
        ((TRACE, "--at", 7), "goes from tick 0 to 6, so it has no tick 7"),
        ((TRACE, "--at", -1), "has no tick -1"),
        ((TRACE, "--at", "soon"), "--at"),
        ((TRACE, "--at", 3, "--ticks", 2), "the fork begins at tick 3"),
        ((TRACE, "--at", 0, "--record", TRACE), "the run follows that trace"),
        ((TRACE, "--at", 3, "--set", "limits.rounds=3"), "cannot change during a run"),
        ((TRACE, "--at", 3, "--agent", "red-runner-9", "--", "true"), "red-runner-9"),
        ((TRACE, "--at", 3, "--agent", "red-runner-1", "--", "./absent"), "absent"),
        ((TRACE, "--at", 3, "--agent", "red-runner-1"), "--agent needs the program"),
        ((TRACE, "--at", 3, "--", "python3", "mine.py"), "say which with --agent"),
        ((snapshot, "--at", 3), "--at goes with a trace"),
        (("absent.trace", "--at", 3), "cannot read absent.trace"),
        (("cut.trace", "--at", 5), "is cut short, and goes from tick 0 to 4"),
        (("damaged.trace", "--at", 1), "the trace is corrupt at byte"),
        (("stub.trace", "--at", 0), "cut short or corrupt before its first tick"),
    ):
        (line,) = muster("run", "--in-process", "--from", *words, status=2).stderr.splitlines()
        assert cause in line
    assert "--at goes with --from" in muster("run", *SMALL_GAME, "--at", 3, status=2).stderr
    assert (muster.folder / TRACE).read_bytes() == whole
    assert outcome(fork(muster, 4, "--in-process", "--ticks", 6, trace="cut.trace")) == outcome(summary)


def test_past_that_comes_out_differently_is_refused(muster):
    undisturbed(muster, muster.scenario({"liar": puppet("dice", 2)}), *RECORD, ticks=5)
    refusal = muster("run", "--from", TRACE, "--at", 4, status=1).stderr
    assert "cannot reach tick 4 of run.trace" in refusal and "liar's memory" in refusal
