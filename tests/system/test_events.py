"""Changes that a scenario plans, and the same ones made live."""

import json

import pytest
from faults import PING, SMALL_GAME, await_agents, finish, puppet, start, undisturbed

pytestmark = pytest.mark.unsanitized

EVENTS = [
    {"tick": 10, "kill": "red-runner-1"},
    {"tick": 20, "set": {"settings.speed": 2}},
    {"tick": 30, "restart": "red-runner-1"},
    {"tick": 40, "restart": "blue-runner-1", "fresh": True},
]
PLANNED_GAME = (*SMALL_GAME, "--set", f"events={json.dumps(EVENTS)}")


def test_planned_events_give_the_run_that_the_same_commands_give(muster):
    run, control = start(muster, *SMALL_GAME)
    for event in EVENTS:
        control("step", count=10)
        control("change", event=event)
    control("step", count=20)
    planned = undisturbed(muster, *PLANNED_GAME, ticks=60)
    assert finish(run, control)["digest"] == planned["digest"]
    assert planned["digest"] != undisturbed(muster, *SMALL_GAME, ticks=60)["digest"]


def test_planned_events_apply_once_across_crashes(muster):
    run, control = start(muster, *PLANNED_GAME)
    (control.folder / "checkpoint.draft").mkdir()  # so that each recovery goes through all the events so far
    for _ in range(4):
        control("step", count=11)
        await_agents(control)
        control.kill_9("environment")
    summary = finish(run, control)
    expected = undisturbed(muster, *PLANNED_GAME, ticks=44)
    assert (summary["digest"], summary["restarts"]) == (expected["digest"], expected["restarts"] + 4)


def test_each_kind_of_event_takes_effect_at_its_tick(muster):
    events = [
        {"tick": 2, "send": {"to": "one", **PING}},
        {"tick": 4, "set": {"agents.one.settings": {"mood": "calm"}}},
        {"tick": 6, "kill": "one"},
        {"tick": 8, "restart": "one"},
        {"tick": 10, "restart": "one", "fresh": True},
    ]
    _, control = start(muster, muster.scenario({"one": puppet()}, events=events))
    seen = []
    for count in (2, 1, 2, 2, 2, 2):
        control("step", count=count)
        memory = control.memory("one")
        seen.append((memory["turns"], memory.get("request"), memory["settings"], control("status")["agents_down"]))
    calm = {"mood": "calm"}
    assert seen == [
        (2, None, {}, []),
        (3, 1, {}, []),
        (5, 1, calm, []),
        (6, 1, calm, ["one"]),
        (7, 1, calm, []),
        (1, None, calm, []),
    ]


def test_event_that_cannot_apply_is_refused_before_the_run(muster):
    for event, cause in [
        ({"kill": "onee"}, 'did you mean "one"'),
        ({"kill": "one", "restart": "one"}, "exactly one of"),
        ({"set": {"radio.loss": 2}}, "loss"),
    ]:
        scenario = muster.scenario({"one": puppet()}, events=[{"tick": 1, **event}])
        assert cause in muster("run", scenario, "--ticks", 3, status=2).stderr


def test_set_reaches_the_agent_whole_or_not_at_all(muster):
    _, control = start(muster, muster.scenario({"one": puppet(settings={"mood": "glum"})}))
    muster("set", "agents.one.settings.mood=calm")
    for bad in ("radio.loss=2", "settings.radius=5", "settings.sped=1"):
        refusal = muster("set", "agents.one.settings.mood=wild", bad, status=2)
        assert bad.split("=")[0].split(".")[1] in refusal.stderr
    control("step")
    assert control.memory("one")["settings"] == {"mood": "calm"}


def test_killed_agent_stays_down_and_its_mail_waits(muster):
    _, control = start(muster, muster.scenario({"one": puppet()}))
    control("step", count=3)
    pid = control.ps()["one"]["pid"]
    muster("kill", "one")
    assert pid not in muster.processes()
    assert control.change(send={"to": "one", **PING}) == []
    control("step", count=3)
    assert (control.ps()["one"]["state"], control.memory("one")["turns"]) == ("down", 3)
    muster("restart", "one")
    control("step")
    assert control.memory("one") == {"turns": 4, "request": 1, "settings": {}}
