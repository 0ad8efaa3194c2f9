"""A trace has every message of its run, and a replay gives the run's digest, whatever happened in it."""

import re

import pytest
from faults import PATIENT, PING, SMALL_GAME, Gate, await_agents, finish, launch, puppet, start, undisturbed
from guest import GUEST, Guest
from harness import AGENTS, python_agent, until
from traces import TRACE, messages

RECORD = ("--record", TRACE)


def outcome(summary, keys=("ticks", "digest", "messages", "agents_down", "faults", "metrics")):
    return {key: summary[key] for key in keys}


def assert_faithful(muster, summary, first_id=1):
    recorded = messages(muster)
    assert [message["id"] for message in recorded] == list(range(first_id, summary["messages"] + 1))
    assert outcome(muster.json("replay", TRACE, status=1 if summary["faults"] else 0)) == outcome(summary)
    return recorded


def start_replay(muster, *words):
    replay = muster.start("replay", TRACE, *PATIENT, "--name", "again", "--paused", "--json", *words)
    until(lambda: muster("status", "--name", "again", status=None).returncode == 0, "the replay is up")
    return replay


def test_commands_events_and_crashes_are_replayed(muster):
    events = "events=[{tick: 3, kill: blue-steward}, {tick: 27, restart: blue-steward}]"
    run, control = start(muster, *SMALL_GAME, "--set", events, *RECORD)
    for change in (
        {"kill": "red-runner-1"},
        {"set": {"settings.speed": 2}},
        {"restart": "red-runner-1"},
        {"send": {"to": "red-steward", **PING}},
        {"restart": "blue-runner-1", "fresh": True},
    ):
        control("step", count=7)
        control.change(**change)
        if "send" in change or "kill" in change:
            control.kill_9("environment")
    control("step", count=140)
    control.change(send={"to": "all", **PING})
    summary = finish(run, control)
    recorded = assert_faithful(muster, summary)
    assert [message["tick"] for message in recorded if message["sender"] == "user"] == [28, 175]

    replay = start_replay(muster)
    assert "takes no kill" in muster("kill", "red-steward", status=1).stderr
    for _ in range(2):
        muster("step", 17)
        muster.kill_9("environment")
    muster("resume")
    assert outcome(replay.json()) == outcome(summary)


@pytest.mark.unsanitized
def test_recovery_records_no_message_twice(muster):
    run, control = start(muster, *SMALL_GAME, *RECORD)
    control("step", count=10)
    (control.folder / "checkpoint.draft").mkdir()  # so that the recovery goes through ticks that are in the file
    control("step", count=20)
    control.kill_9("environment")
    control("step", count=10)
    assert_faithful(muster, finish(run, control))


@pytest.mark.unsanitized
def test_chaos_leaves_the_trace_as_it_would_have_been(muster):
    run, control = start(muster, *SMALL_GAME, *RECORD, "--chaos", 12)
    control("speed", speed=2)
    control("resume")
    until(lambda: control.ps()["environment"]["restarts"] >= 2, "the environment has been killed twice")
    control("step", count=5)
    control("pause")  # for its checkpoint: `stop` would cut a slow recovery short, in mid-tick
    control("status")
    muster("stop")
    summary = run.json()
    undisturbed(muster, *SMALL_GAME, "--record", "calm.trace", ticks=summary["ticks"])
    assert assert_faithful(muster, summary) == messages(muster, "calm.trace")


def test_kill_in_mid_round_is_replayed(muster):
    gate = Gate(muster)
    run, control = start(muster, muster.scenario({"slow": puppet("gate", 3), "talker": puppet("chatty")}), *RECORD)
    step = muster.start("step", 6)
    gate.await_arrival()
    until(lambda: control("status")["waiting_for"] == ["slow"], "the talker has answered")
    control.change(kill="talker")
    control.change(kill="slow")
    step.finish()
    summary = finish(run, control)
    assert summary["agents_down"] == ["slow", "talker"]
    assert_faithful(muster, summary)


def test_crash_loops_and_dice_are_replayed(muster):
    agents = {"quitter": puppet("exit", 2), "gambler": puppet("dice", deterministic=False)}
    events = [{"tick": 4, "send": {"to": "gambler", **PING}}]
    summary = undisturbed(muster, muster.scenario(agents, events=events), *RECORD, ticks=6, status=1)
    assert summary["agents_down"] == ["quitter"]
    assert [message["sender"] for message in assert_faithful(muster, summary)] == ["user", "gambler"]


def test_external_agent_is_replayed_from_its_answers(muster):
    run, control = launch(muster, muster.scenario({"guest": {**GUEST, "deterministic": False}}), *RECORD, "--ticks", 3)
    with Guest(control) as guest:
        guest.join()
        control("resume")
        for tick in range(3):
            note = {**PING, "performative": "inform", "receiver": "user"}
            guest.done(guest.expect("turn"), outbox=[note], memory={"seen": tick})
        summary = run.json()
    assert len(assert_faithful(muster, summary)) == 3


@pytest.mark.unsanitized
def test_external_agent_with_a_program_is_replayed_here(muster):
    run, control = launch(muster, *SMALL_GAME, "--set", "agents.red-steward.external=true", *RECORD)
    muster.start("join", "red-steward")
    await_agents(control)
    control("step", count=35)
    assert any(message["sender"] == "red-steward" for message in assert_faithful(muster, finish(run, control)))


def test_run_stopped_in_mid_tick_is_replayed_to_its_last_whole_tick(muster):
    gate = Gate(muster)
    events = [{"tick": tick, "send": {"to": "slow", **PING}} for tick in (1, 3)]
    run, control = start(muster, muster.scenario({"slow": puppet("gate", 3)}, events=events), *RECORD)
    control("resume")
    gate.await_arrival()
    summary = finish(run, control)
    assert [message["tick"] for message in messages(muster)] == [1, 1, 3]
    assert (summary["ticks"], summary["messages"]) == (3, 2)
    assert outcome(muster.json("replay", TRACE)) == outcome(summary)


def test_run_from_a_snapshot_is_replayed_from_there(muster):
    run, control = start(muster, *SMALL_GAME)
    control("step", count=20)
    muster("snapshot", "saved")
    before = finish(run, control)
    summary = undisturbed(muster, "--from", "saved", "--seed", 9, *RECORD, ticks=40)
    assert assert_faithful(muster, summary, first_id=before["messages"] + 1)[0]["tick"] == 20


def first_difference(muster, other):
    return next(pair for pair in zip(messages(muster), messages(muster, other), strict=False) if pair[0] != pair[1])


@pytest.fixture
def market(muster):
    """Records the pricer, and returns a function that gives the flags for a copy of it with one line changed."""
    agents = {"seller": {"role": "seller", "command": python_agent("pricer.py")}, "buyer": puppet(deterministic=False)}
    undisturbed(muster, muster.scenario(agents), *RECORD, ticks=8)
    muster.env["PYTHONPATH"] = str(AGENTS)

    def edit(old, new):
        source = (AGENTS / "pricer.py").read_text()
        assert old in source
        return "--set", f"agents.seller.command={python_agent(muster.write('edited.py', source.replace(old, new)))}"

    return edit


def test_changed_constant_is_named_by_the_first_message_that_differs(muster, market):
    edited = market("MARKUP = 3", "MARKUP = 4")
    undisturbed(muster, "scenario.yaml", *edited, "--record", "edited.trace", ticks=8)
    old, new = first_difference(muster, "edited.trace")
    verdict = muster("replay", TRACE, *edited, status=1).stderr
    assert f"differs at tick {old['tick']}, message #{old['id']} (seller -> buyer, request ping)" in verdict
    assert re.search(
        rf'content.text is "?{old["content"]["text"]}"? in the trace and "?{new["content"]["text"]}', verdict
    )
    assert "at tick 0, seller's memory.markup is 3 in the trace and 4 in the replay" in verdict

    only_memory = market('["markup"] = MARKUP', '["markup"] = 0')
    assert "no message differs, but" in muster("replay", TRACE, *only_memory, status=1).stderr


def test_replay_that_differs_waits_for_no_answer_that_the_trace_lacks(muster):
    agents = {"seller": puppet(), "buyer": puppet(deterministic=False)}
    undisturbed(muster, muster.scenario(agents), *RECORD, ticks=3)
    edited = ("--set", f"agents.seller.command={python_agent('pricer.py')}")
    verdict = muster("replay", TRACE, *edited, "--join-timeout", 1000, status=1).stderr
    assert "message #1 (seller -> buyer, request ping): it is only in the replay" in verdict


@pytest.mark.unsanitized
def test_changed_setting_of_the_runners_is_named_too(muster):
    changed = ("--set", "settings.review_s=0.9")
    undisturbed(muster, *SMALL_GAME, *RECORD, ticks=40)
    undisturbed(muster, *SMALL_GAME, *changed, "--record", "other.trace", ticks=40)
    earlier = min(first_difference(muster, "other.trace"), key=lambda message: message["tick"])
    verdict = muster("replay", TRACE, *changed, status=1).stderr
    assert f"differs at tick {earlier['tick']}, message #{earlier['id']} ({earlier['sender']} -> " in verdict


@pytest.mark.unsanitized
def test_snapshot_does_not_replace_the_trace_being_recorded(muster):
    run, control = start(muster, *SMALL_GAME, "--record", TRACE)
    control("step", count=5)
    assert "is a trace" in muster("snapshot", TRACE, status=2).stderr
    control("step", count=5)
    assert_faithful(muster, finish(run, control))
