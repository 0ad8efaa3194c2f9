"""`muster replay --agent`: one agent on its turns from a trace."""

import shlex

import pytest
from faults import PATIENT
from harness import python_agent
from traces import TRACE

REPLAY_AGENT = ("replay", TRACE, "--agent")


def diarists(muster, names, **keys):
    entry = {"role": "diarist", "command": python_agent("diarist.py"), "settings": {"word": "one"}}
    return muster.write("s.yaml", {"version": 1, "world": "empty", "agents": dict.fromkeys(names, entry), **keys})


@pytest.mark.unsanitized
def test_changes_restarts_and_delayed_mail_come_as_they_did(muster):
    events = [
        {"tick": 8, "set": {"agents.ann.settings.word": "planned"}},
        {"tick": 14, "kill": "ann"},
        {"tick": 19, "restart": "ann"},
        {"tick": 23, "restart": "ann", "fresh": True},
    ]
    scenario = diarists(muster, ["ann", "bob"], radio={"delay_ticks": 2, "jitter_ticks": 4, "loss": 0.2}, events=events)
    run = muster.start_run(scenario, *PATIENT, "--record", TRACE)
    muster("step", 4)
    muster("snapshot", "early.snapshot")
    muster("set", "agents.ann.settings.word=live")
    muster("step", 4)
    muster("send", "--to", "ann", "--performative", "request", "--subject", "ping")
    muster("step", 4)
    muster("restart", "ann", "--fresh")
    muster("step", 18)
    muster("stop")
    run.finish()
    assert muster.json(*REPLAY_AGENT, "ann")["ticks"] == 30
    changed = muster(*REPLAY_AGENT, "ann", "--set", "agents.ann.settings.word=two", status=1).stderr
    assert changed == "muster: ann differs at tick 0, round 0: memory.word is one in the trace and two now\n"

    (muster.folder / TRACE).unlink()
    muster("run", "--from", "early.snapshot", *PATIENT, "--fast", "--ticks", 30, "--record", TRACE)
    assert muster.json(*REPLAY_AGENT, "ann")["ticks"] == 30
    assert muster.processes() == []


def test_the_first_turn_that_differs_is_named(muster):
    muster("run", diarists(muster, ["ann"]), *PATIENT, "--fast", "--ticks", 12, "--record", TRACE)
    for fault, verdict in {
        "text": "differs at tick 6, round 0: message #7 (inform ping to all): content.text is ",
        "type": "differs at tick 6, round 0: it sends an ill-typed message: ping.text",
        "more": "differs at tick 6, round 0: it sends inform report to environment, which the trace lacks",
        "fewer": "differs at tick 6, round 0: it does not send inform report to environment, which the trace has",
        "memory": "differs at tick 6, round 0: memory.word is one in the trace and other now",
        "crash": "differs at tick 6, round 0: its program ended in this turn",
    }.items():
        said = muster(*REPLAY_AGENT, "ann", "--", *python_agent("diarist.py", fault), status=1).stderr
        assert said.splitlines()[-1].startswith(f"muster: ann {verdict}"), said
    early = muster.json(
        *REPLAY_AGENT, "ann", "--ticks", 6, "--set", f"agents.ann.command={python_agent('diarist.py', 'text')}"
    )
    assert early["ticks"] == 6


def test_wake_times_are_judged_by_the_turns_that_follow(muster):
    scenario = diarists(muster, ["ann"])
    sleeper = f"agents.ann.command={python_agent('sleeper.py', 3)}"
    muster("run", scenario, "--set", sleeper, *PATIENT, "--fast", "--ticks", 8, "--record", TRACE)
    assert muster.json(*REPLAY_AGENT, "ann")["turns"] == len([0, 3, 6])
    early, late = (
        muster(*REPLAY_AGENT, "ann", "--", *python_agent("sleeper.py", nap), status=1).stderr for nap in (2, 4)
    )
    assert "it asks for a turn at tick 2, and has none then in the trace" in early
    assert "at tick 3, round 0: it is woken for this turn in the trace, and has not asked for it now" in late


def test_a_second_process_gets_the_pending_turn_as_under_a_debugger(muster):
    muster("run", diarists(muster, ["ann"]), *PATIENT, "--fast", "--ticks", 12, "--record", TRACE)
    twice = f"{shlex.join(python_agent('diarist.py', 'crash'))} || {shlex.join(python_agent('diarist.py'))}"
    # Ticks 0, 3, 6 and 9 each have a second turn, for the not-understood.
    assert "8 turns, up to tick 12" in muster(*REPLAY_AGENT, "ann", "--", "sh", "-c", twice).stdout


def test_a_shipped_role_replays_alone_and_mistakes_are_named(muster):
    hosted = ("--set", "agents.red-runner.per_process=all", "--set", "radio.delay_ticks=1")
    muster("run", "testbed", *PATIENT, *hosted, "--fast", "--ticks", 100, "--record", TRACE)
    assert muster.json(*REPLAY_AGENT, "red-runner-2")["turns"] >= 99
    assert 'did you mean "red-steward"?' in muster(*REPLAY_AGENT, "red-stewrad", status=2).stderr
    assert "--view is for a deployment" in muster(*REPLAY_AGENT, "red-steward", "--view", status=2).stderr
    assert "not on the PATH" in muster(*REPLAY_AGENT, "red-steward", "--", "no-such-debugger", status=2).stderr
    assert "say which with --agent" in muster("replay", TRACE, "--", "true", status=2).stderr
    assert (
        "red-steward: its program ended before it joined"
        in muster(*REPLAY_AGENT, "red-steward", "--", "true", status=1).stderr
    )
    assert muster.processes() == []
