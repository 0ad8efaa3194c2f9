"""examples/python/soldier.py among the shipped soldiers."""

import itertools
import json
import sys

import pytest
from faults import PATIENT
from harness import ROOT, SANITIZED

pytestmark = pytest.mark.skipif(SANITIZED, reason="the sanitizers do not see into Python")

RECRUIT = {"role": "soldier", "team": "red", "command": [sys.executable, str(ROOT / "examples/python/soldier.py")]}
CHANGES = [f"agents.recruit={json.dumps(RECRUIT)}", "agents.red-soldier.count=3", "agents.blue-soldier.count=2"]
CHANGES += ["settings.speed=120", "settings.review_s=0.2", "settings.fatigue_per_m=0.01"]
GAME = ("goal-game", "--fast", "--ticks", 400, *PATIENT, *(f"--set={change}" for change in CHANGES))


def auctions_won(messages):
    """Those that a shipped soldier awarded to the recruit, over the bid of another."""
    lost = {each["conversation"] for each in messages if each["performative"] == "reject-proposal"}
    awards = [each for each in messages if (each["performative"], each["receiver"]) == ("accept-proposal", "recruit")]
    return [each for each in awards if each["sender"].startswith("red-soldier") and each["conversation"] in lost]


def deliveries(messages):
    """The times that the recruit held a payload, and next stood at its destination."""
    seen = [each["content"] for each in messages if (each["subject"], each["receiver"]) == ("neighbourhood", "recruit")]
    return [
        goal
        for before, after in itertools.pairwise(seen)
        if (goal := before.get("goal")) and goal["type"] == "carry" and "destination" not in goal
        if after["place"]["from"] == after["place"]["to"] == goal["target"] and after.get("goal") != goal
    ]


def test_soldier_wins_auctions_and_delivers_and_killing_it_changes_nothing(cli):
    calm = cli.json("run", *GAME, "--record", "calm.trace")
    messages = cli.start("sniff", "calm.trace", "--json").lines()
    assert auctions_won(messages)
    assert 1 <= len(deliveries(messages)) <= calm["metrics"]["teams"]["red"]["deliveries"]
    assert any((each["performative"], each["sender"]) == ("cfp", "recruit") for each in messages)
    assert [each for each in messages if each["performative"] in ("failure", "not-understood")] == []

    run = cli.start_run(*GAME)
    for _ in range(3):
        cli("step", 101)
        cli.kill_9("recruit")
    cli("resume")
    assert (run.json()["digest"], run.json()["restarts"]) == (calm["digest"], 3)
