"""The commands that look at a run and steer it."""

import json
import re

import pytest
from harness import python_agent, until

PING = ("--performative", "request", "--subject", "ping")


@pytest.fixture
def tally(muster):
    """A paused run whose one agent has had two messages."""
    muster.start_run(muster.scenario({"tally": {"role": "guest", "command": python_agent("tally.py")}}))
    for _ in range(2):
        muster("send", "--to", "tally", *PING)
    return muster


@pytest.mark.unsanitized
def test_every_command_has_help_with_an_example(muster):
    overview = muster("--help")
    commands = re.findall(r"^  (\w+)  ", overview.stdout, re.MULTILINE)
    promised = (
        "run check ps status kill restart logs inspect pause resume step stop set send sniff ontology snapshot map"
    )
    assert set(promised.split()) <= set(commands)
    for command in commands:
        shown = muster(command, "--help")
        assert shown.stderr == ""
        usage, example = shown.stdout.split("\nExample:\n")
        assert f"muster {command}" in example
        assert set(re.findall(r" (--[a-z-]+)", example.split(" -- ")[0])) <= set(re.findall(r"--[a-z-]+", usage))
    assert muster("help", "run").stdout == muster("run", "-h").stdout
    assert re.match(r"muster \d+\.\d+\.\d+\nprotocol 1\n(.*\n)*study format 1\n", muster("--version").stdout)


def test_the_clock_is_stepped_resumed_paused_and_stopped(muster):
    run = muster.start_run("testbed", "--speed", 2)
    assert muster.json("status")["tick"] == 0
    assert muster.json("step") == {"tick": 1, "paused": True}
    assert muster("step", 9).stdout == "paused at tick 10\n"
    assert muster.json("resume")["paused"] is False
    until(lambda: muster.json("status")["tick"] > 10, "the clock goes on")
    held = muster.json("pause")
    status = muster.json("status")
    assert (status["tick"], status["paused"]) == (held["tick"], True)
    summary = muster.json("stop")
    assert summary == run.json()
    assert (summary["ticks"], summary["digest"]) == (status["tick"], status["digest"])
    assert summary["metrics"] == status["metrics"]


def test_a_step_past_the_last_tick_ends_the_run(muster):
    run = muster.start_run("testbed", "--ticks", 5)
    assert muster.json("step", 100)["tick"] == 5
    assert run.json()["ticks"] == 5


def test_readable_output_agrees_with_json(muster):
    muster.start_run("goal-game")
    muster("step", 30)
    table = [line.split() for line in muster("ps").stdout.splitlines()[1:]]
    assert [(row[0], int(row[3])) for row in table] == [(name, row["pid"]) for name, row in muster.ps().items()]
    status, shown = muster.json("status"), muster("status").stdout
    assert re.search(rf"tick 30 +paused +digest {status['digest']}", shown)
    assert {entity["kind"] for entity in status["entities"]} == {"soldier", "spawn", "goal", "payload"}
    for entity in status["entities"]:
        assert len(entity["position"]) == 3
        assert re.search(rf"^{entity['name']} +{entity['kind']} ", shown, re.MULTILINE)
    assert re.search(r"beliefs:.*health:.*intention:", muster("inspect", "red-soldier-1").stdout, re.DOTALL)
    assert f"digest {status['digest']}" in muster("stop").stdout


@pytest.mark.unsanitized
def test_restart_keeps_the_memory_and_fresh_drops_it(tally):
    pids = {tally.ps()["tally"]["pid"]}
    for flags, count in [((), 3), (("--fresh",), 1)]:
        tally("restart", "tally", *flags)
        pids.add(tally.ps()["tally"]["pid"])
        tally("send", "--to", "tally", *PING)
        assert tally.json("inspect", "tally")["memory"] == {"count": count}
    assert len(pids) == 3


@pytest.mark.unsanitized
def test_an_agent_that_is_down_can_be_inspected_and_keeps_its_mail(tally):
    killed = tally("kill", "tally")
    assert (killed.stdout, killed.stderr) == ("", "muster: tally is down at tick 0\n")
    tally("send", "--to", "tally", *PING)
    seen = tally.json("inspect", "tally")
    assert (seen["state"], seen["memory"], seen["mail"]) == ("down", {"count": 2}, 1)
    tally("restart", "tally")
    tally("step")
    assert tally.json("inspect", "tally")["memory"] == {"count": 3}


def test_logs_hold_what_an_agent_printed_and_outlast_the_run(tally):
    until(lambda: "message 2" in tally("logs", "tally").stdout, "the log is written")
    assert tally("logs", "tally", "--lines", 1).stdout == "message 2\n"
    assert tally("stop").stdout
    assert "message 1\nmessage 2\n" in tally("logs", "tally").stdout
    assert "nobody" in tally("logs", "nobody", status=2).stderr


def test_send_prints_the_replies(muster):
    muster.start_run("testbed")
    words = ("send", *PING, "--content", '{"text": "hi"}', "--conversation", "chat")
    reply = muster.json(*words, "--to", "red-steward")
    expected = {"performative": "inform", "sender": "red-steward", "receiver": "user", "conversation": "chat"}
    assert reply.items() >= {**expected, "subject": "ping", "content": {"text": "hi"}, "tick": 0}.items()
    lines = muster(*words, "--to", "role:steward").stdout.splitlines()
    assert [re.search(r"(\S+) +-> +user +inform +ping .*hi", line)[1] for line in lines] == [
        "blue-steward",
        "red-steward",
    ]


@pytest.mark.unsanitized
def test_send_takes_every_example_of_the_ontology(muster):
    muster.start_run(muster.scenario({"tally": {"role": "guest", "command": python_agent("tally.py")}}))
    concepts = [concept for concept in muster.json("ontology") if concept["performatives"]]
    assert {"ping", "task", "bid", "move", "claim", "sight"} <= {concept["name"] for concept in concepts}
    outcomes = ("call-result", "call-failure")  # which only the environment may send
    for concept in concepts:
        example = re.search(r"example: (.*)", muster("ontology", concept["name"]).stdout)[1]
        assert json.loads(example) == concept["example"]
        message = ("--performative", concept["performatives"][0], "--subject", concept["name"], "--content", example)
        muster("send", "--to", "tally", *message, status=2 if concept["name"] in outcomes else 0)
    assert muster.json("inspect", "tally")["memory"] == {"count": len(concepts) - len(outcomes)}


def test_ontology_needs_no_run(muster):
    [bid] = muster.json("ontology", "bid", "--scenario", "testbed")
    assert bid["performatives"] == ["inform", "propose"]
    assert [field["name"] for field in bid["fields"]] == ["task", "distance"]
    assert bid in muster.json("ontology")


def test_check_fills_in_defaults_and_applies_overrides(muster):
    assert muster("check", "goal-game").stdout == "ok: goal-game with 14 agents\n"
    overrides = ("--set", "agents.red-soldier.count=50", "--set=settings.goals.flag.to=[-48, 0, 0]", "--seed", 7)
    filled = muster.json("check", "goal-game", *overrides)
    assert (filled["seed"], filled["agents"]["red-soldier"]["count"]) == (7, 50)
    assert filled["settings"]["goals"]["flag"]["to"] == [-48, 0, 0]
    assert (filled["settings"]["health"], filled["settings"]["speed"]) == (100, 6)
    assert muster.json("check", muster.write("filled.yaml", filled)) == filled
    assert not muster.run_dir.exists()


@pytest.mark.unsanitized
def test_settings_are_overridden_at_the_start_and_changed_live(muster):
    def healths():
        return [each["details"]["health"] for each in muster.json("status")["entities"] if each["kind"] == "soldier"]

    overrides = ["agents.red-soldier.count=1", "settings.fatigue_per_s=0", "settings.fatigue_per_m=0"]
    muster.start_run("goal-game", *(f"--set={override}" for override in overrides))
    muster("step", 30)
    assert healths() == [100] * 7
    muster("set", "settings.fatigue_per_s=10")
    muster("step", 30)
    assert healths() == pytest.approx([90] * 7)
