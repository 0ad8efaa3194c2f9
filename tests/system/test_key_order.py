"""A scenario is the same experiment however it was saved."""

import json
import random

import pytest
import yaml
from harness import ROOT, python_agent

SHIPPED = sorted((ROOT / "launch" / "scenarios").glob("*.yaml"))


def load(path):
    class Loader(yaml.SafeLoader):
        pass

    Loader.add_constructor("!include", lambda _loader, node: load(path.parent / node.value))
    text = path.read_text()
    if "<<: !include " in text:  # PyYAML merges only what is written as a map
        before, _, after = text.partition("<<: !include ")
        name, _, after = after.partition("\n")
        return load(path.parent / name) | yaml.load(before + after, Loader)
    return yaml.load(text, Loader)


def reordered(data, order):
    if isinstance(data, dict):
        return {key: reordered(data[key], order) for key in order(list(data))}
    return [reordered(item, order) for item in data] if isinstance(data, list) else data


def savings(data):
    chance = random.Random(1)
    yield yaml.safe_dump(data, width=30)
    yield json.dumps(reordered(data, reversed), indent="\t")
    yield yaml.safe_dump(reordered(data, lambda keys: chance.sample(keys, len(keys))), sort_keys=False)


def outcome(muster, scenario, *words, ticks=60):
    summary = muster.json("run", scenario, "--fast", "--ticks", ticks, *words)
    return json.dumps([summary["digest"], summary["metrics"]])


def hoarder(**keys):
    return {"role": "hoarder", "command": python_agent("hoarder.py"), **keys}


def kept(muster, agent):
    return json.dumps(muster.json("inspect", agent)["memory"]["settings"])


@pytest.mark.parametrize("shipped", SHIPPED, ids=lambda path: path.stem)
def test_a_shipped_scenario_gives_one_result_in_any_order(muster, shipped):
    (muster.folder / "scenarios").mkdir()
    for name in ("maps", "networks"):
        (muster.folder / name).symlink_to(ROOT / "launch" / name)
    expected = outcome(muster, shipped)
    for text in savings(load(shipped)):
        assert outcome(muster, muster.write("scenarios/saved.yaml", text)) == expected, text


def test_own_settings_and_events_give_one_result_in_any_order(muster):
    muster.write(
        "notes.yaml",
        "version: 1\nconcepts: {note: {performatives: [inform], fields: {marks: {type: map, of: int}, rest: any}}}",
    )
    note = {"marks": {"z": 1, "a": 2}, "rest": [{"y": 1, "b": 2}]}
    scenario = {
        "version": 1,
        "world": "empty",
        "ontologies": ["notes.yaml"],
        "agents": {"zoe": hoarder(settings={"z": 1, "m": [{"y": 1, "b": 2}], "a": 3}), "abe": hoarder()},
        "events": [
            {"tick": 1, "add": {"yan": hoarder(settings={"q": 1, "c": 2}), "bea": hoarder()}},
            {"tick": 2, "set": {"agents.abe.settings.p": {"k": 1, "d": 2}, "agents.abe.settings": {"x": 1, "e": 2}}},
            {"tick": 3, "send": {"to": "all", "performative": "inform", "subject": "note", "content": note}},
        ],
    }
    texts = [json.dumps(scenario), *savings(scenario)]
    assert len({outcome(muster, muster.write("s.yaml", text), ticks=5) for text in texts}) == 1


def test_an_agent_gets_the_maps_of_flags_and_commands_by_name_and_new_keys_last(muster):
    muster.write("part.yaml", "{y: 1, b: 2}")
    scenario = muster.scenario({"ann": hoarder(settings={"m": 0})})
    muster.start_run(scenario, "--set", "agents.ann.settings.z=!include part.yaml", "--set", "agents.ann.settings.c=1")
    muster("add", "bob", "--role", "hoarder", "--settings", "{z: 1, a: 2}", "--", *python_agent("hoarder.py"))
    muster("step", 1)
    assert kept(muster, "ann") == json.dumps({"c": 1, "m": 0, "z": {"b": 2, "y": 1}})
    assert kept(muster, "bob") == json.dumps({"a": 2, "z": 1})
    muster("set", "agents.bob.settings.d={y: 1, x: 2}", "agents.bob.settings={z: 3, b: 4, a: 5}")
    muster("send", "--to", "bob", "--performative", "request", "--subject", "ping")
    assert kept(muster, "bob") == json.dumps({"a": 5, "z": 3, "b": 4, "d": {"x": 2, "y": 1}})
