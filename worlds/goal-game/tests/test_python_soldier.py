"""The soldier in Python, examples/soldier.py, among the shipped soldiers."""

import importlib
import itertools
import json
import sys
from pathlib import Path

import pytest
from faults import PATIENT
from muster import Concepts, generate
from muster.concepts import by_subject, class_name, classes_in
from muster.plain import from_plain, to_plain

pytestmark = pytest.mark.unsanitized

EXAMPLES = Path(__file__).parents[1] / "examples"
RECRUIT = {"role": "soldier", "team": "red", "command": [sys.executable, str(EXAMPLES / "soldier.py")]}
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


def test_soldier_wins_auctions_and_delivers_and_killing_it_changes_nothing(muster):
    calm = muster.json("run", *GAME, "--record", "calm.trace")
    messages = muster.start("sniff", "calm.trace", "--json").lines()
    assert auctions_won(messages)
    assert 1 <= len(deliveries(messages)) <= calm["metrics"]["teams"]["red"]["deliveries"]
    assert any((each["performative"], each["sender"]) == ("cfp", "recruit") for each in messages)
    assert [each for each in messages if each["performative"] in ("failure", "not-understood")] == []

    run = muster.start_run(*GAME)
    for _ in range(3):
        muster("step", 101)
        muster.kill_9("recruit")
    muster("resume")
    assert (run.json()["digest"], run.json()["restarts"]) == (calm["digest"], 3)


def test_generated_concepts_are_current(muster):
    remedy = "python3 -m muster.generate goal-game > worlds/goal-game/examples/goal_game.py"
    current = generate.source(muster.json("ontology", "--scenario", "goal-game"))
    assert (EXAMPLES / "goal_game.py").read_text() == current, remedy


@pytest.mark.parametrize("is_generated", [True, False])
def test_each_example_of_the_ontology_survives_its_class(muster, monkeypatch, is_generated):
    monkeypatch.syspath_prepend(EXAMPLES)
    descriptions = muster.json("ontology", "--scenario", "goal-game")
    concepts = Concepts(
        descriptions, by_subject(classes_in(importlib.import_module("goal_game")) if is_generated else [])
    )
    sendable = [description for description in descriptions if description["performatives"]]
    assert len(sendable) > 10
    for description in sendable:
        concept = getattr(concepts, class_name(description["name"]))
        assert to_plain(from_plain(concept, description["example"], ""), "") == description["example"]
