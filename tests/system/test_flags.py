"""What a command line means by its files, and what it says to the usual slips."""

import sys

import pytest
from faults import PATIENT
from traces import TRACE

IDLE = "import muster\nmuster.Agent().run()"
BRIEF = (*PATIENT, "--fast", "--ticks", 4)


def test_a_planned_newcomer_in_a_flag_finds_its_script_from_here(muster):
    muster.write("idle.py", IDLE)
    event = {"tick": 1, "add": {"late": {"role": "own", "command": [sys.executable, "idle.py"]}}}
    assert muster.json("run", "empty", *BRIEF, "--set", f"events=[{event}]")["agents_down"] == []


def test_a_snapshot_or_a_trace_in_place_of_a_scenario_is_told_apart(muster):
    muster("run", "empty", "--detach", "--paused", "--record", TRACE)
    muster("snapshot", "saved")
    muster("stop")
    assert "`muster run --from` resumes it" in muster("run", "saved", status=2).stderr
    assert "`muster replay` runs it again" in muster("run", TRACE, status=2).stderr


@pytest.mark.unsanitized
def test_an_agent_replayed_alone_learns_the_concepts_that_a_newcomer_brings(muster):
    muster.write("idle.py", IDLE)
    muster.write("gossip.yaml", "version: 1\nconcepts: {rumour: {performatives: [request], fields: {}}}")
    entry = {"role": "own", "command": [sys.executable, "idle.py"]}
    events = [
        {"tick": 1, "add": {"late": entry}, "ontologies": ["gossip.yaml"]},
        {"tick": 2, "send": {"to": "old", "performative": "request", "subject": "rumour"}},
    ]
    muster("run", muster.scenario({"old": entry}, events=events), *BRIEF, "--record", TRACE)
    assert muster.json("replay", TRACE, "--agent", "old")["turns"] == len([0, 2])


def test_a_word_too_many_gets_a_hint(muster):
    assert "did you mean --name lab?" in muster("stop", "lab", status=2).stderr
    assert "go after --" in muster("add", "x", "--role", "own", "python3", "x.py", status=2).stderr


def test_an_agent_replayed_alone_runs_in_its_own_folder(muster):
    (muster.folder / "home").mkdir()
    muster.write("home/idle.py", IDLE)
    scenario = muster.scenario({"own": {"role": "own", "folder": "home", "command": [sys.executable, "idle.py"]}})
    muster("run", scenario, *BRIEF, "--record", TRACE)
    assert muster.json("replay", TRACE, "--agent", "own")["turns"] == 1


def test_no_deployment_is_guessed_among_several_and_logs_are_of_the_last_to_end(muster):
    muster.write("idle.py", IDLE)
    scenario = muster.scenario({"own": {"role": "own", "command": [sys.executable, "idle.py"]}})
    muster("run", scenario, *PATIENT, "--detach", "--paused", "--name", "long")
    muster("run", "empty", "--detach", "--paused", "--name", "short")
    assert "pick one with --name" in muster("ontology", status=2).stderr
    muster("stop", "--name", "short")
    muster("step", 100)
    muster("stop")
    assert "started" in muster("logs", "own").stdout


def test_a_key_file_of_a_later_version_is_refused(muster):
    muster("keygen", "server")
    later = muster.write("later.key", (muster.folder / "server.key").read_text().replace('"1"', '"2"'))
    words = ("run", "empty", "--ticks", 0, "--listen", "tcp://127.0.0.1:*", "--key", "server.key", "--allow")
    assert "later.key: the key file has version 2" in muster(*words, f"{later}=x", status=2).stderr
    plain = muster.write("plain.key", later.read_text().replace('version = "2"', ""))
    muster(*words, f"{plain}=x")
