"""A fork pays for no recorded call twice, gives none the outcome of another, and can answer one otherwise."""

import muster as package
import pytest
from faults import PING, finish, start, summary_of, undisturbed
from harness import until
from service import Service
from traces import TRACE, messages

FORK = "fork.trace"


@pytest.fixture
def service():
    mock = Service()
    yield mock
    mock.switch_off()


def record(muster, service, **settings):
    """Three agents ask twenty questions each. A tick has four rounds with turns, so that takes several ticks."""
    service.release()
    agents = {"a": service.askers(3, **{"questions": 20, **settings})}
    scenario = {"version": 1, "world": "empty", "limits": {"rounds": 4}, "agents": agents}
    summary = undisturbed(muster, muster.write("scenario.yaml", scenario), "--record", TRACE, "--in-process", ticks=8)
    service.asked.clear()
    return summary


def calls_of(muster, agent, trace=TRACE):
    return [call for call in messages(muster, trace, "--subject", "outside-call") if call["sender"] == agent]


def fork(muster, *words, **options):
    (muster.folder / FORK).unlink(missing_ok=True)
    return muster.json("run", "--from", TRACE, "--fast", "--record", FORK, *words, **options)


def answers(muster, agent, tick=8):
    return muster.json("inspect", agent, FORK, "--tick", tick)["memory"]["answers"]


@pytest.mark.parametrize("mode", [(), ("--in-process",)], ids=["processes", "loaded"])
def test_unchanged_fork_calls_nothing_and_diff_names_the_changed_call(muster, service, mode):
    summary = record(muster, service)
    for tick in (0, 2, 8):
        assert fork(muster, "--at", tick, *mode)["digest"] == summary["digest"]
        assert muster.json("diff", TRACE, FORK)["same"]
    assert not service.asked

    call = calls_of(muster, "a-2")[9]
    assert call["tick"] > 0
    forked = fork(muster, "--answer", f"{call['id']}={{text: otherwise}}", *mode)
    assert answers(muster, "a-2") == [f"re: a-2 {n}" if n != 10 else "otherwise" for n in range(1, 21)]
    # The others' tenth questions had been put before the fork parted.
    assert service.asked == {f"a-{agent} {n}": 1 for agent in (1, 2, 3) for n in range(11, 21)}
    assert muster.json("diff", TRACE, FORK, status=1)["parting"] == {
        "tick": call["tick"],
        "kind": "call",
        "id": call["id"],
        "agent": "a-2",
        "function": "ask",
        "a": {"value": {"text": "re: a-2 10"}},
        "b": {"value": {"text": "otherwise"}},
        "text": f'call #{call["id"]} of a-2 (ask): it returns {{text: "re: a-2 10"}} in run.trace, '
        "and returns {text: otherwise} in fork.trace",
    }
    service.switch_off()
    assert muster.json("replay", FORK, *mode)["digest"] == forked["digest"] != summary["digest"]


def test_changed_setting_has_only_other_questions_asked(muster, service):
    record(muster, service)
    fork(muster, "--at", 0, "--in-process", "--seed", 2, "--set", "agents.a.settings.questions=21")
    assert service.asked == {f"a-{agent} 21": 1 for agent in (1, 2, 3)}
    other = Service()
    try:
        other.release()
        other.answers = {f"a-1 {n}": "elsewhere" for n in range(1, 21)}
        fork(muster, "--at", 0, "--in-process", "--set", f"agents.a.settings.port={other.server_address[1]}")
    finally:
        other.switch_off()
    assert answers(muster, "a-1") == ["elsewhere"] * 20
    assert calls_of(muster, "a-1", FORK) == calls_of(muster, "a-1")


def test_answered_fork_survives_its_environment_and_the_machine(muster, service):
    record(muster, service)
    answer = ("--answer", f"{calls_of(muster, 'a-2')[15]['id']}={{text: otherwise}}")
    expected = fork(muster, *answer, "--in-process")["digest"]
    asked = dict(service.asked)
    service.asked.clear()
    run, control = start(muster, "--from", TRACE, "--at", 1, *answer, "--checkpoint", "fork.checkpoint")
    control("step")
    control.kill_9("environment")
    assert finish(run, control)["ticks"] == 2
    run, control = start(muster, "--from", "fork.checkpoint")
    control("step", count=2)
    control.kill_9("environment")
    control("resume")
    assert summary_of(run)["digest"] == expected
    assert service.asked == asked


def test_call_that_does_not_wait_ends_at_its_recorded_tick(muster, service):
    scenario = {"version": 1, "world": "empty", "agents": {"a": service.askers(1, questions=2, waits=False)}}
    run, control = start(muster, muster.write("scenario.yaml", scenario), "--record", TRACE)
    control("step", count=4)
    service.release("a-1 1")
    until(lambda: not control("status").get("calling"), "the outcome is in")
    control("step", count=4)
    service.await_questions(2)
    summary = finish(run, control)
    service.asked.clear()
    first, second = (call["id"] for call in calls_of(muster, "a-1"))
    for tick in (0, 2, 4, 6):
        assert fork(muster, "--at", tick)["digest"] == summary["digest"]
    fork(muster, "--answer", f"{second}={{text: never came}}", "--ticks", 11)
    assert answers(muster, "a-1", 11) == ["re: a-1 1", "never came"]
    assert not service.asked
    fork(muster, "--answer", f"{first}={{text: otherwise}}")
    assert (answers(muster, "a-1", 4), answers(muster, "a-1", 5)) == ([], ["otherwise"])


def test_bad_answers_get_one_line(muster, service):
    record(muster, service)
    call = calls_of(muster, "a-1")[9]
    outcome = next(message for message in messages(muster) if message.get("in_reply_to") == call["id"])
    report = messages(muster, TRACE, "--subject", "report")[0]
    for words, cause in (
        (("yes",), "expected ID=VALUE"),
        (("99999=yes",), "run.trace has no message #99999"),
        ((f"{report['id']}=yes",), "is no call; `muster sniff"),
        ((f"{outcome['id']}=yes",), f"is no call, but the outcome of call #{call['id']}"),
        ((f"{call['id']}=[",), "--answer"),
        ((f"{call['id']}=yes", "--at", 7), f"is made at tick {call['tick']}, so the fork cannot begin later"),
    ):
        (line,) = muster("run", "--from", TRACE, "--answer", *words, status=2).stderr.splitlines()
        assert cause in line
    early = ("--answer", f"{call['id']}=yes", "--at", 0, "--set", "agents.a.settings.questions=2", "--fast")
    assert f"before call #{call['id']}" in muster("run", "--from", TRACE, *early, status=1).stderr


def test_simulation_answers_a_call_otherwise(muster, service):
    summary = record(muster, service)
    trace = muster.folder / TRACE
    with package.Simulation.resume(trace, trust=True, at=1) as same:
        assert same.run().digest == summary["digest"]
    assert not service.asked
    call = calls_of(muster, "a-2")[9]["id"]
    expected = fork(muster, "--answer", f"{call}={{text: otherwise}}", "--in-process")
    asked = dict(service.asked)
    service.asked.clear()
    with package.Simulation.resume(trace, trust=True, answer=(call, {"text": "otherwise"})) as other:
        assert other.run().digest == expected["digest"]
        other.trace(muster.folder / "simulated.trace")
    assert service.asked == asked
    assert muster.json("diff", FORK, "simulated.trace")["same"]


def test_call_that_a_command_causes_before_the_first_tick_is_answered(muster, service):
    service.release()
    scenario = muster.write("scenario.yaml", {"version": 1, "world": "empty", "agents": {"a": service.askers(1)}})
    run, control = start(muster, scenario, "--record", TRACE)
    control.change(send={"to": "a-1", **PING})
    control("step", count=2)
    finish(run, control)
    (call,) = calls_of(muster, "a-1")
    forked = fork(muster, "--answer", f"{call['id']}={{text: otherwise}}")
    assert answers(muster, "a-1", 2) == ["otherwise"]
    assert muster.json("diff", TRACE, FORK, status=1)["parting"]["id"] == call["id"]
    with package.Simulation.resume(
        muster.folder / TRACE, trust=True, answer=(call["id"], {"text": "otherwise"})
    ) as sim:
        assert sim.run().digest == forked["digest"]
    assert service.asked == {"a-1 1": 1}
