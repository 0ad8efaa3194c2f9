"""Traces of runs in which agents are born and removed.

In the colony, each agent has one child in its second tick and is removed at the end of its third. So generation G is
alive in the ticks 2G to 2G + 2, and an entry with a count of C gives it the numbers GC + 1 to GC + C.
"""

import os
import signal

import pytest
from faults import finish, start
from harness import BUILD, until
from test_view_server import view
from traces import TRACE, json_lines, messages, module_muster

TICKS = 140  # more than a chunk
COUNTS = {"lone": 2, "red": 4}
FAST = ("--in-process", "--fast")
RANDOM = ("--set", f"plugin={BUILD}/libexec/muster/colony/random.so")


def generation(number, entries=COUNTS):
    return {f"{entry}-{number * COUNTS[entry] + i + 1}" for entry in entries for i in range(COUNTS[entry])}


def alive(tick):
    return set().union(*(generation(number) for number in range(tick // 2 + 1) if tick <= 2 * number + 2))


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    with module_muster(tmp_path_factory) as muster:
        summary = muster.json("run", "colony", *FAST, "--ticks", TICKS, "--record", TRACE)
        return muster.folder / TRACE, summary


def test_viewer_is_told_who_is_alive_at_any_tick(muster, recorded):
    site = view(muster, recorded[0], "--port", 0)
    listed = {agent["name"] for agent in site.get("/api/run")["agents"]}
    assert listed == generation(0)
    for first in (0, 125, 135):
        for tick in site.get(f"/api/ticks?from={first}&count=6")["ticks"]:
            assert listed - set(tick["removed"]) | set(tick["spawned"]) == alive(tick["tick"])
            assert tick["agents_down"] == []


def test_inspect_knows_an_agent_from_its_birth_to_its_removal(muster, recorded):
    def refusal(agent, tick):
        return muster("inspect", agent, recorded[0], "--tick", tick, status=2).stderr

    agent = min(generation(64, ["red"]))
    born, last = (muster.json("inspect", agent, recorded[0], "--tick", tick) for tick in (128, 130))
    assert born == {"name": agent, "role": "spore", "team": "red", "state": "up", "tick": 128, "memory": {}}
    assert last["memory"]["sum"] > 0
    assert f"{agent} has not been born by tick 127" in refusal(agent, 127)
    for name, tick in (agent, 131), ("red-1", 3), ("red-1", 135), ("red-9", 135):
        assert f"{name} has been removed by tick {tick}" in refusal(name, tick)


def test_filters_and_why_know_spawned_agents(muster, recorded):
    def senders(*flags):
        return {message["sender"] for message in messages(muster, recorded[0], "--subject", "division", *flags)}

    assert senders("--from", "team:red", "--ticks", 131) == generation(65, ["red"])
    assert senders("--agent", "role:cell", "--ticks", 131) == generation(65, ["lone"])
    assert senders("--from", "lone-131") == {"lone-131"}
    [division] = messages(muster, recorded[0], "--from", "lone-131", "--subject", "division")
    pulse, asked = json_lines(muster("why", division["id"], recorded[0], "--json"))
    assert (pulse["receiver"], pulse["content"]["age"], asked["turn"]["agent"]) == ("lone-131", 2, "lone-131")


def test_replay_has_the_same_births(muster, recorded):
    assert muster.json("replay", recorded[0], "--in-process")["digest"] == recorded[1]["digest"]


@pytest.mark.parametrize("activation", [(), RANDOM], ids=["simultaneous", "random"])
def test_one_agent_replays_from_its_birth_to_its_removal(muster, activation):
    """A cell's memory depends on the size of its team, which changes in its lifetime."""
    events = "events=[{tick: 2, remove: red-4}, {tick: 3, add: {late: {role: cell, team: red, count: 1}}}]"
    muster("run", "colony", *activation, *FAST, "--set", events, "--ticks", 10, "--record", TRACE)
    for agent, last_tick in ("red-1", 2), ("red-5", 4), ("red-4", 2), ("red-10", 6):
        replayed = muster.json("replay", TRACE, "--agent", agent)
        assert (replayed["ticks"], replayed["turns"] > 0) == (last_tick, True)
    changed = muster("replay", TRACE, "--agent", "red-10", "--set", "settings.divide_at=1", status=1)
    assert "red-10 differs at tick 4" in changed.stderr
    assert 'no agent is called "red-999"' in muster("replay", TRACE, "--agent", "red-999", status=2).stderr


def test_recovery_records_each_birth_once_and_live_filters_follow(muster, recorded):
    run, control = start(muster, "colony", "--in-process", "--record", TRACE)
    control("step", count=5)
    pid = control.ps()["environment"]["pid"]
    os.kill(pid, signal.SIGKILL)
    until(lambda: control.ps()["environment"]["pid"] != pid, "the environment is back")
    sniffer = muster.start("sniff", "--json", "--from", "team:red", "--subject", "division", "--ticks", 9)
    sniffer.wait_for("sniffing")
    control("step", count=6)
    assert {message["sender"] for message in sniffer.lines()} == generation(4, ["red"])
    control.change(remove="lone-11")
    finish(run, control)
    assert messages(muster, TRACE, "--ticks", "..10") == messages(muster, recorded[0], "--ticks", "..10")
    assert muster.json("inspect", "lone-12", TRACE) == muster.json("inspect", "lone-12", recorded[0], "--tick", 11)
    assert "lone-11 has been removed by tick 11" in muster("inspect", "lone-11", TRACE, status=2).stderr


@pytest.mark.unsanitized
def test_a_tick_of_very_many_turns_can_be_read(muster):
    crowd = ("--set", "agents.lone.count=130000", "--set", "agents.lone.settings.talks=false")
    muster("run", "colony", *FAST, *crowd, "--ticks", 1, "--record", TRACE)
    assert muster.json("inspect", "lone-130000", TRACE)["memory"]["sum"] > 0
