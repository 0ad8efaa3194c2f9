"""A scenario is the same experiment however it was saved."""

import json
import random

import pytest
import yaml
from harness import BUILD, python_agent, shipped


def compose(path):
    """Includes are put in before anything is constructed, since PyYAML merges only what is already a map."""

    class Loader(yaml.SafeLoader):
        def compose_node(self, parent, index):
            node = super().compose_node(parent, index)
            return compose(path.parent / node.value) if node.tag == "!include" else node

    return yaml.compose(path.read_text(), Loader)


def load(path):
    return yaml.SafeLoader("").construct_document(compose(path))


def reordered(data, order):
    if isinstance(data, dict):
        return {key: reordered(data[key], order) for key in order(list(data))}
    return [reordered(item, order) for item in data] if isinstance(data, list) else data


def savings(data):
    chance = random.Random(1)
    yield yaml.safe_dump(data, width=30)
    yield json.dumps(reordered(data, reversed), indent="\t")
    yield yaml.safe_dump(reordered(data, lambda keys: chance.sample(keys, len(keys))), sort_keys=False, canonical=True)


def outcome(muster, scenario, *words, ticks=60):
    summary = muster.json("run", scenario, "--fast", "--ticks", ticks, *words)
    return json.dumps([summary["digest"], summary["metrics"]])


def hoarder(**keys):
    return {"role": "hoarder", "command": python_agent("hoarder.py"), **keys}


def kept(muster, agent):
    return json.dumps(muster.json("inspect", agent)["memory"]["settings"])


@pytest.mark.parametrize("path", shipped("scenarios/*.yaml"))
@pytest.mark.unsanitized
def test_a_shipped_scenario_gives_one_result_in_any_order(muster, path):
    (muster.folder / "scenarios").mkdir()
    for data in path.parents[1].iterdir():
        if data.is_dir() and data.name not in ("scenarios", "environment"):
            (muster.folder / data.name).symlink_to(data)
    crowds = [name for name, entry in load(path)["agents"].items() if entry.keys() & {"count", "fill"}]
    hosted = [f"--set=agents.{name}.per_process=all" for name in crowds]
    expected = outcome(muster, path, *hosted)
    for text in savings(load(path)):
        assert outcome(muster, muster.write("scenarios/saved.yaml", text), *hosted) == expected, text


@pytest.mark.unsanitized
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


def test_the_order_of_an_ontologys_concepts_does_not_matter(muster):
    concepts = {
        "note": {"performatives": ["inform"], "fields": {"at": "whereabouts"}},
        "whereabouts": {"fields": {"x": {"type": "int", "default": 1}}},
    }
    send = {"to": "ann", "performative": "inform", "subject": "note", "content": {"at": {}}}
    scenario = muster.scenario({"ann": hoarder()}, ontologies=["notes.yaml"], events=[{"tick": 1, "send": send}])
    outcomes = set()
    for order in (list, reversed):
        muster.write("notes.yaml", {"version": 1, "concepts": reordered(concepts, order)})
        outcomes.add(outcome(muster, scenario, ticks=3))
    assert len(outcomes) == 1


def test_whatever_python_saves_reaches_an_agent_as_it_was(muster):
    shared = [1, 2]
    settings = {
        "numbers": [1e-05, 1e17, -0.0, 5e-324, 2**63 - 1, -(2**63), 3.0],
        "texts": ["007", "1.5", "0xff", "true", "null", "~", "", " a ", "yes", "2001-01-01", ".inf", "a: b", "a/b"],
        "escapes": ["\U0001f600", "\\ud83d\\ude00", "\\0", "\t\n\x7f\x85\u2028\ufeff", "long words " * 30, "a\n\nb\n"],
        "others": [True, None, {}, [], shared, shared],
        "keys": {"1": 0, "": 0, "long key " * 30: 0, "two\nlines": 0, "\U0001f600": 0},
    }
    scenario = {"version": 1, "world": "empty", "agents": {"ann": hoarder(settings=settings)}}
    for text in savings(scenario):
        read = muster.json("check", muster.write("s.yaml", text))["agents"]["ann"]["settings"]
        assert json.dumps(read) == json.dumps(settings, sort_keys=True), text


def test_own_settings_read_scalars_as_the_rest_of_the_file_does(muster):
    written = "[0xff, 007, 1e3, TRUE, ~, '0xff', yes, !!str 1]"
    meant = [255, 7, 1000.0, True, None, "0xff", "yes", "1"]
    command = json.dumps(python_agent("hoarder.py"))
    scenario = muster.write(
        "s.yaml",
        f"version: 1\nworld: empty\nagents: {{ann: {{role: own, command: {command}, settings: {{a: {written}}}}}}}\n"
        f"events: [{{tick: 0, set: {{agents.ann.settings.c: {written}}}}}]",
    )
    muster.start_run(scenario, "--set", f"agents.ann.settings.b={written}")
    muster("set", f"agents.ann.settings.d={written}")
    muster("step", 1)
    assert json.loads(kept(muster, "ann")) == dict.fromkeys("abcd", meant)
    refused = muster("check", scenario, "--set", "agents.ann.settings.b=.inf", status=2)
    assert "agents.ann.settings.b: expected a finite number" in refused.stderr


def test_a_c_agent_reads_its_own_settings_as_a_shipped_role_does(muster):
    scenario = muster.scenario({"ann": {"role": "own", "command": [str(BUILD / "tests/system/agents/creature")]}})
    muster.start_run(scenario, "--set", "agents.ann.settings={Every: 1e3, colour: 0xff, label: 1.5, temper: CROSS}")
    muster("step", 1)
    assert muster.json("inspect", "ann")["memory"] == {"every": 1000, "colour": 255, "label": "1.5", "temper": "cross"}


@pytest.mark.unsanitized
def test_the_order_of_what_a_command_sends_does_not_matter(muster):
    muster.write("notes.yaml", "version: 1\nconcepts: {note: {performatives: [inform], fields: {marks: any}}}")
    scenario = muster.scenario({"ann": hoarder()}, ontologies=["notes.yaml"])
    digests = set()
    for marks in ({"a": 1, "z": 2}, {"z": 2, "a": 1}):
        run = muster.start_run(scenario)
        content = json.dumps({"marks": marks})
        muster("send", "--to", "ann", "--performative", "inform", "--subject", "note", "--content", content)
        muster("step", 1)
        digests.add(muster.json("stop")["digest"])
        run.finish()
    assert len(digests) == 1
