"""The environment's own death: the journal, checkpoints, and what an observer sees of it. See also
recovery_test.c and the fault simulation in tests/broker/server/."""

import os
import signal

import pytest
from faults import (
    ON_MODIFY,
    SMALL_GAME,
    await_agents,
    block_checkpoints,
    finish,
    start,
    tripwire,
    undisturbed,
)

RUNNER = "red-runner-1"
COMMANDS = [
    ("step", 40),
    ("kill", RUNNER),
    ("step", 10),
    ("restart", RUNNER),
    ("step", 10),
    ("set", "settings.speed=3"),
    ("send", "--to", RUNNER, "--performative", "request", "--subject", "ping"),
    ("restart", "blue-runner-2", "--fresh"),
    ("step", 20),
]


def play(muster, after_each):
    run, control = start(muster, *SMALL_GAME)
    statuses = []
    for command in COMMANDS:
        muster(*command)
        after_each(control)
        statuses.append(control("status"))
    finish(run, control)
    return statuses


def test_acknowledged_commands_survive_the_environment(muster):
    expected = play(muster, lambda _: None)
    assert play(muster, lambda control: control.kill_9("environment")) == expected
    assert expected[1]["agents_down"] == [RUNNER]
    assert expected[-1]["digest"] != undisturbed(muster, *SMALL_GAME, ticks=80)["digest"]


def test_kill_as_the_journal_is_written(muster):
    run, control = start(muster, *SMALL_GAME)
    control("step", count=30)
    with tripwire(control.folder / "journal", ON_MODIFY, control.ps()["environment"]["pid"]):
        assert control("step", count=30)["tick"] == 60
    summary = finish(run, control)
    assert (summary["digest"], summary["restarts"]) == (undisturbed(muster, *SMALL_GAME, ticks=60)["digest"], 1)


@pytest.mark.unsanitized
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


def test_corrupt_checkpoint_ends_the_run_with_its_cause(muster):
    run, control = start(muster, *SMALL_GAME)
    checkpoint = control.folder / "checkpoint"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-10])
    os.kill(control.ps()["environment"]["pid"], signal.SIGKILL)
    assert "cannot load the checkpoint: the snapshot is truncated or corrupt" in run.finish(1).stderr
    assert muster.processes() == []
