"""The environment's own death: the journal, checkpoints, and what an observer sees of it."""

import os
import signal

import pytest
from faults import (
    ON_CLOSE_WRITE,
    ON_CREATE,
    ON_MODIFY,
    ON_MOVED_TO,
    PING,
    SMALL_GAME,
    await_agents,
    await_tick,
    block_checkpoints,
    finish,
    puppet,
    start,
    tripwire,
    undisturbed,
)

SOLDIER = "red-soldier-1"
COMMANDS = [
    ("step", 40),
    ("kill", SOLDIER),
    ("step", 10),
    ("restart", SOLDIER),
    ("step", 10),
    ("set", "settings.speed=3"),
    ("send", "--to", SOLDIER, "--performative", "request", "--subject", "ping"),
    ("restart", "blue-soldier-2", "--fresh"),
    ("step", 20),
]


def play(muster, after_each, checkpoints=True):
    run, control = start(muster, *SMALL_GAME)
    if not checkpoints:
        block_checkpoints(control)
    statuses = []
    for command in COMMANDS:
        muster(*command)
        after_each(control)
        statuses.append(control("status"))
    finish(run, control)
    return statuses


@pytest.mark.parametrize("checkpoints", [True, False])
def test_acknowledged_commands_survive_the_environment(muster, checkpoints):
    expected = play(muster, lambda _: None)
    assert play(muster, lambda control: control.kill_9("environment"), checkpoints) == expected
    assert expected[1]["agents_down"] == [SOLDIER]
    assert expected[-1]["digest"] != undisturbed(muster, *SMALL_GAME, ticks=80)["digest"]


@pytest.mark.parametrize("checkpoints", [True, False])
def test_pause_and_resume_survive_the_environment(muster, checkpoints):
    run, control = start(muster, *SMALL_GAME)
    if not checkpoints:
        block_checkpoints(control)
    control("resume")
    control.kill_9("environment")
    await_tick(control, control("status")["tick"] + 10)
    tick = control("pause")["tick"]
    control.kill_9("environment")
    status = control("status")
    assert (status["tick"], status["paused"]) == (tick, True)
    assert finish(run, control)["digest"] == undisturbed(muster, *SMALL_GAME, ticks=tick)["digest"]


@pytest.mark.parametrize("checkpoints", [True, False])
def test_repeated_command_applies_once(muster, checkpoints):
    _, control = start(muster, muster.scenario({"one": puppet()}))
    if not checkpoints:
        block_checkpoints(control)
    replies = []
    for crash in (False, True, False):
        assert control("step", id="the-step", count=5)["tick"] == 5
        replies.append(control("change", id="the-ping", event={"tick": 0, "send": {"to": "one", **PING}}))
        if crash:
            control.kill_9("environment")
    assert [reply["content"] for reply in replies[0]] == [PING["content"]]
    assert replies[0] == replies[1] == replies[2]
    assert control.memory("one")["request"] == 1


@pytest.mark.parametrize(
    ("name", "event"),
    [("journal", ON_MODIFY), (".", ON_CREATE), (".", ON_CLOSE_WRITE), (".", ON_MOVED_TO)],
    ids=["journaled", "draft-opened", "draft-written", "checkpoint-renamed"],
)
def test_kill_at_each_step_of_journal_and_checkpoint(muster, name, event):
    run, control = start(muster, *SMALL_GAME)
    control("step", count=30)
    with tripwire(control.folder / name, event, control.ps()["environment"]["pid"]):
        assert control("step", count=30)["tick"] == 60
    summary = finish(run, control)
    assert (summary["digest"], summary["restarts"]) == (undisturbed(muster, *SMALL_GAME, ticks=60)["digest"], 1)


@pytest.mark.parametrize(
    "tail", [lambda record: record[:-1], lambda record: record[:-1] + b"?"], ids=["short", "wrong"]
)
def test_torn_end_of_the_journal_is_dropped(muster, tail):
    _, control = start(muster, *SMALL_GAME)
    block_checkpoints(control)
    journal = control.folder / "journal"
    control("step", count=10)
    whole = journal.read_bytes()
    control.change(kill=SOLDIER)
    journal.write_bytes(whole + tail(journal.read_bytes()[len(whole) :]))
    control.kill_9("environment")
    assert control("status")["agents_down"] == []
    control.change(kill="red-spawn")
    control.kill_9("environment")
    status = control("status")
    assert (status["tick"], status["agents_down"]) == (10, ["red-spawn"])


def test_recovery_is_not_repeated_after_the_next_crash(muster):
    """Or an environment that dies more often than it checkpoints would have ever more to make up."""
    _, control = start(muster, *SMALL_GAME)
    block_checkpoints(control)
    control("step", count=30)
    control("status")
    (control.folder / "checkpoint.draft").rmdir()
    control.kill_9("environment")
    control("status")
    assert "already at tick 30" in muster("run", "--from", control.folder / "checkpoint", "--ticks", 0, status=2).stderr


def test_sniffer_sees_no_message_twice(muster):
    def listen(crashes):
        run, control = start(muster, *SMALL_GAME)
        block_checkpoints(control)
        sniffer = muster.sniff("--json")
        for _ in range(3):
            control("step", count=15)
            if crashes:
                control.kill_9("environment")
        await_agents(control)
        (control.folder / "checkpoint.draft").rmdir()
        finish(run, control)
        return sniffer.lines()

    expected = {message["id"]: message for message in listen(crashes=False)}
    seen = listen(crashes=True)
    ids = [message["id"] for message in seen]
    assert ids == sorted(set(ids))
    assert seen and seen == [expected[number] for number in ids]


def test_answers_of_an_agent_that_is_not_deterministic_are_replayed(muster):
    scenario = muster.scenario({"gambler": puppet("dice", deterministic=False), "other": puppet("chatty")})
    run, control = start(muster, scenario)
    block_checkpoints(control)
    for _ in range(2):
        control("step", count=15)
        before = control("status"), control.memory("gambler")
        control.kill_9("environment")
        assert (control("status"), control.memory("gambler")) == before
    control("resume")
    for _ in range(3):
        control.kill_9("environment")
    control("pause")
    assert control.memory("gambler")["request"] == finish(run, control)["ticks"]
    assert "another digest" not in run.stderr


def test_corrupt_checkpoint_ends_the_run_with_its_cause(muster):
    run, control = start(muster, *SMALL_GAME)
    checkpoint = control.folder / "checkpoint"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-10])
    os.kill(control.ps()["environment"]["pid"], signal.SIGKILL)
    assert "cannot load the checkpoint: the snapshot is truncated or corrupt" in run.finish(1).stderr
    assert muster.processes() == []
