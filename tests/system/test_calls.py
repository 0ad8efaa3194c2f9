"""Outside calls: they overlap, are made once, and hold up no command."""

import json
import os
import signal
import threading

import muster as package
import pytest
from faults import faults_in, finish, start, summary_of, undisturbed
from harness import until
from service import Service

MODES = {"processes": (1, ()), "shared": ("all", ()), "loaded": (1, ("--in-process",))}


@pytest.fixture
def service():
    mock = Service()
    yield mock
    mock.switch_off()


def askers(muster, service, count, per_process=1, **settings):
    return muster.write(
        "scenario.yaml",
        {"version": 1, "world": "empty", "agents": {"a": service.askers(count, per_process, **settings)}},
    )


def first_questions(count):
    return [f"a-{number} 1" for number in range(1, count + 1)]


def calling(control):
    return sorted(call["agent"] for call in control("status").get("calling", []))


def held(muster, service, scenario, count, *words):
    """A run whose first tick waits for `count` calls."""
    run, control = start(muster, scenario, *words)
    control("resume")
    service.await_questions(count)
    return run, control


@pytest.mark.parametrize("mode", MODES)
def test_the_limit_is_kept_and_the_order_of_the_answers_changes_nothing(muster, service, mode):
    per_process, flags = MODES[mode]
    scenario = askers(muster, service, 6, per_process, questions=2)
    run, control = held(muster, service, scenario, 3, "--ticks", 2, "--calls", 3, *flags)
    for number, asked in ((3, 4), (2, 5), (5, 6)):
        service.release(f"a-{number} 1")
        service.await_questions(asked)
    assert calling(control) == ["a-1", "a-4", "a-6"]
    service.release()
    limited = summary_of(run)
    assert service.most_at_once == 3
    with package.Simulation(scenario) as simulation:
        assert limited["digest"] == undisturbed(muster, scenario, ticks=2)["digest"] == simulation.run(2).digest


@pytest.mark.parametrize("mode", MODES)
def test_twenty_calls_overlap_outlast_kills_and_replay_without_the_service(muster, service, mode):
    per_process, flags = MODES[mode]
    scenario = askers(muster, service, 20, per_process)
    questions = first_questions(20)
    run, control = held(muster, service, scenario, 20, "--ticks", 3, "--record", "run.trace", *flags)
    assert service.most_at_once == 20 and "running in processes" not in run.stderr
    service.release(*questions[:10])
    until(lambda: len(calling(control)) == 10, "ten outcomes are in")

    pid = control.ps()["environment"]["pid"]
    os.kill(pid, signal.SIGKILL)
    control.await_successors({"environment": pid})
    again = set(questions[10:]) if mode == "loaded" else set()  # those that ran within it
    service.await_questions(20 + len(again))
    service.release(*questions[10:15])
    until(lambda: len(calling(control)) == 5, "five more are in")
    if mode != "loaded":
        control.kill_9(*{"processes": ("a-1", "a-15", "a-20"), "shared": ("a-1",)}[mode])
        again = {"a-20 1"} if mode == "processes" else set(questions[15:])
        service.await_questions(20 + len(again))
    service.release()
    summary = summary_of(run)
    assert service.asked == {question: 1 + (question in again) for question in questions}
    assert summary["digest"] == undisturbed(muster, scenario, ticks=3)["digest"]

    service.switch_off()
    assert muster.json("replay", "run.trace", *flags)["digest"] == summary["digest"]
    muster("replay", "run.trace", "--agent", "a-20")


def test_an_outcome_that_comes_while_there_is_no_environment_is_kept(muster, service):
    run, control = held(muster, service, askers(muster, service, 1), 1, "--ticks", 1)
    pid = control.ps()["environment"]["pid"]
    os.kill(pid, signal.SIGSTOP)
    service.release()
    os.kill(pid, signal.SIGKILL)
    assert summary_of(run)["calls"] == {"made": 1, "failed": 0, "open": 0}
    assert service.asked == {"a-1 1": 1}


def test_verify_makes_each_call_once(muster, service):
    service.release()
    undisturbed(muster, askers(muster, service, 2, questions=2), "--verify", ticks=1)
    assert service.asked == {f"a-{agent} {number}": 1 for agent in (1, 2) for number in (1, 2)}


def test_the_world_goes_on_and_the_trace_keeps_the_tick_of_arrival(muster, service):
    run, control = start(muster, askers(muster, service, 2, waits=False), "--record", "run.trace")
    control("step", count=5)
    service.release("a-2 1")
    until(lambda: calling(control) == ["a-1"], "one outcome is in")
    muster("snapshot", "open.snapshot")
    control.kill_9("environment")
    control("step", count=3)
    assert [control.memory(name)["answers"] for name in ("a-1", "a-2")] == [[], ["re: a-2 1"]]
    summary = finish(run, control)
    assert summary["calls"] == {"made": 2, "failed": 0, "open": 1}
    assert muster.json("replay", "run.trace")["digest"] == summary["digest"]
    lines = muster("sniff", "run.trace", "--json").stdout.splitlines()
    assert [each["tick"] for each in map(json.loads, lines) if each["subject"] == "call-result"] == [5]
    assert service.asked == {"a-1 1": 1, "a-2 1": 1}

    run, control = start(muster, "--from", "open.snapshot")
    service.await_questions(3)
    assert finish(run, control)["calls"]["open"] == 2
    assert service.asked == {"a-1 1": 2, "a-2 1": 1}


@pytest.mark.parametrize("flags", [("--deadline", 1000), ("--in-process",)])
def test_commands_work_while_a_call_holds_the_tick(muster, service, flags):
    run, control = held(muster, service, askers(muster, service, 2), 2, "--turn-timeout", 1000, *flags)
    assert [row.get("calls") for row in control("ps")] == [None, 1, 1]
    assert "2 made, 0 failed, 2 open" in muster("status").stdout
    assert control("pause") == {"tick": 0, "paused": False, "pauses_at": 1}
    assert muster.json("snapshot", "before.snapshot")["tick"] == 0
    service.release("a-1 1")
    control.change(kill="a-2")
    until(lambda: control("status")["tick"] == 1, "the tick ends without a-2")
    control.change(restart="a-2")
    control("resume")
    until(lambda: calling(control) == ["a-2"], "its call runs again")
    os.kill(run.pid, signal.SIGINT)
    assert summary_of(run)["calls"] == {"made": 2, "failed": 0, "open": 1}
    service.release()
    assert undisturbed(muster, "--from", "before.snapshot", ticks=1)["calls"]["made"] == 2


def test_a_call_misses_no_deadline_but_has_its_own_limit(muster, service):
    scenario = askers(muster, service, 1)
    failed = muster("run", scenario, "--fast", "--turn-timeout", 1000, "--call-timeout", 0.2, status=1)
    assert "call #1 of a-1 (ask) did not end within 0.2 s at tick 0; if it needs longer, raise --call-timeout" in (
        failed.stderr
    )
    with pytest.raises(package.MusterError, match="did not end within 0.1 s"):
        package.Simulation(scenario, call_timeout=0.1).step()


@pytest.mark.parametrize("flags", [(), ("--in-process",)])
def test_a_call_that_crashes_takes_only_its_agent_down(muster, service, flags):
    service.answers["a-1 1"] = "abort"
    service.release()
    summary = undisturbed(muster, askers(muster, service, 2), *flags, ticks=2, status=1)
    assert faults_in(summary) == [("agent-down", "a-1")]
    assert summary["calls"] == {"made": 2, "failed": 0, "open": 1}


def test_a_key_in_the_environment_reaches_no_file(muster, service):
    muster.env["SERVICE_API_KEY"] = key = "sk-0123456789"
    service.answers = {"a-1 1": f"yours is {key}", "a-1 2": f"!{key} is wrong"}
    service.release()
    run, control = start(muster, askers(muster, service, 1, questions=2), "--record", "run.trace")
    control("step")
    assert control.memory("a-1")["answers"] == ["yours is <SERVICE_API_KEY>", "!<SERVICE_API_KEY> is wrong"]
    muster("snapshot", "run.snapshot")
    assert not [path for path in muster.folder.rglob("*") if path.is_file() and key.encode() in path.read_bytes()]
    assert finish(run, control)["calls"] == {"made": 2, "failed": 1, "open": 0}
    sniffed = muster("sniff", "run.trace", "--json").stdout
    assert key not in sniffed and sniffed.count("<SERVICE_API_KEY>") == 2


def test_a_simulation_calls_nothing_for_its_trace_or_that_of_a_fork(muster, service):
    service.release()
    scenario = askers(muster, service, 2, questions=12)
    with package.Simulation(scenario, record=muster.folder / "live.trace") as simulation:
        simulation.step()
        with simulation.fork() as fork:
            fork.step(3)
            asked = service.asked.total()
            assert fork.calls == {"made": 24, "failed": 0, "open": 0} and asked == 24
            service.switch_off()
            fork.trace(muster.folder / "fork.trace")
            simulation.trace(muster.folder / "again.trace")
            digests = {"fork": fork.digest, "again": simulation.digest, "live": simulation.digest}
    assert {name: muster.json("replay", f"{name}.trace")["digest"] for name in digests} == digests


def test_ctrl_c_ends_the_wait_of_a_simulation_and_the_next_step_goes_on(muster, service):
    def press():
        service.await_questions(1)
        os.kill(os.getpid(), signal.SIGINT)

    if threading.current_thread() is not threading.main_thread():
        pytest.skip("only the main thread gets Ctrl-C")
    with package.Simulation(askers(muster, service, 1)) as simulation:
        threading.Thread(target=press).start()
        with pytest.raises(KeyboardInterrupt):
            simulation.step(5)
        with pytest.raises(package.MusterError, match="the next step goes on"):
            simulation.kill("a-1")
        service.release()
        simulation.step()
        assert (simulation.tick, simulation.calls["open"], service.asked) == (1, 0, {"a-1 1": 1})


def test_a_study_says_that_runs_with_calls_need_not_repeat(muster, service):
    service.release()
    factors = {"n": {"path": "agents.a.settings.questions", "levels": [1, 2]}}
    study = {"version": 1, "scenario": askers(muster, service, 1).name, "ticks": 1, "factors": factors}
    words = "study", muster.write("study.yaml", study | {"metrics": ["reports.answers"]}), "--out", "out", "--calls", 4
    assert "2 of the 2 runs made outside calls" in muster(*words).stderr
    service.answers["a-1 1"] = "another"
    assert "as it may: the run makes outside calls" in muster(*words, "--rerun", 1).stderr
