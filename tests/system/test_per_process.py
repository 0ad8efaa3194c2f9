"""Many agents in one process: the same run, and faults that stay with one agent. The cases that depend on time are in
tests/broker/server/shared_process_test.c."""

import os
import signal

import pytest
from faults import PATIENT, await_tick, finish, start, undisturbed
from harness import python_agent, until


def game(per_process):
    return ("goal-game", *(word for team in ("red", "blue") for word in hosted(f"{team}-soldier", per_process)))


def hosted(entry, per_process):
    return ("--set", f"agents.{entry}.per_process={per_process}")


def lodgers(muster, *quirk, **keys):
    entry = {"role": "lodger", "count": 4, "per_process": "all", "command": python_agent("lodgers.py", *quirk)}
    return muster.scenario({"guest": {**entry, **keys}})


@pytest.mark.unsanitized
def test_the_digest_is_the_same_for_any_number_in_a_process(muster):
    digests = {undisturbed(muster, *game(number), ticks=150)["digest"] for number in (1, 4, "all")}
    assert len(digests) == 1


@pytest.mark.unsanitized
def test_the_digest_survives_kills_of_a_hosting_process_and_of_the_environment(muster):
    run, control = start(muster, *game("all"))
    rows = control.ps()
    assert rows["red-soldier-1"]["pid"] == rows["red-soldier-2"]["pid"] != rows["blue-soldier-1"]["pid"]
    control("resume")
    for victim in ("red-soldier-1", "environment", "blue-soldier-2"):
        await_tick(control, control("status")["tick"] + 20)
        muster.kill_9(victim)
    summary = finish(run, control)
    assert (summary["restarts"], summary["agents_down"]) == (3, [])
    assert summary["digest"] == undisturbed(muster, "goal-game", ticks=summary["ticks"])["digest"]


@pytest.mark.unsanitized
def test_a_snapshot_and_a_trace_go_on_with_another_number(muster):
    expected = undisturbed(muster, *game(4), "--record", "game.trace", ticks=120)["digest"]
    assert muster.json("replay", "game.trace", *hosted("red-soldier", 1))["digest"] == expected
    run, control = start(muster, "goal-game")
    control("step", count=50)
    muster("snapshot", "half.snap")
    finish(run, control)
    assert undisturbed(muster, "--from", "half.snap", *hosted("red-soldier", "all"), ticks=120)["digest"] == expected


def test_only_the_culprit_is_marked_down(muster):
    words = (lodgers(muster, "guest-3", "crash", 2), "--fast", "--ticks", 5, "--name", "test")
    shared = muster.json("run", *words, status=1)
    assert shared["agents_down"] == ["guest-3"]
    assert "\ncrash at tick 2\n" in muster("logs", "guest-3").stdout
    assert "at tick 2" not in muster("logs", "guest-2").stdout
    alone = undisturbed(muster, lodgers(muster, "guest-3", "crash", 2, per_process=1), ticks=5, status=1)
    assert shared["digest"] == alone["digest"]


def test_a_kill_and_a_restart_leave_the_others_running(muster):
    run, control = start(muster, lodgers(muster))
    pid = control.ps()["guest-1"]["pid"]
    control("step", count=2)
    muster("kill", "guest-2")
    control("step", count=2)
    assert (control.ps()["guest-2"]["state"], control.ps()["guest-2"]["pid"]) == ("down", None)
    assert [muster.json("inspect", name)["memory"]["turns"] for name in ("guest-1", "guest-2")] == [8, 4]
    muster("restart", "guest-2")
    control("step", count=1)
    rows = control.ps()
    assert [(rows[f"guest-{number}"]["pid"], rows[f"guest-{number}"]["restarts"]) for number in (1, 2)] == [
        (pid, 0),
        (pid, 1),
    ]
    assert finish(run, control)["restarts"] == 0
    assert "restarted" in muster("logs", "guest-2").stdout
    assert "restarted" not in muster("logs", "guest-1").stdout


def test_each_hosted_answer_may_be_as_large_as_a_frame(muster):
    summary = undisturbed(muster, lodgers(muster, "-", "bulky", 0, count=3), ticks=1)
    assert (summary["messages"], summary["agents_down"]) == (3 * 63, [])


def test_the_answers_of_hosted_agents_that_are_not_deterministic_are_replayed(muster):
    words = (lodgers(muster, "guest-1", "dice", 0, deterministic=False), "--record", "dice.trace")
    recorded = undisturbed(muster, *words, ticks=5)
    assert muster.json("replay", "dice.trace")["digest"] == recorded["digest"]


def test_verify_compares_a_hosted_agent_with_one_that_is_alone(muster):
    assert undisturbed(muster, *game("all"), "--verify", ticks=2)["agents_down"] == []


def test_a_debugged_agent_leaves_its_process_and_comes_back(muster):
    run, control = start(muster, *game("all"))
    control("step", count=10)
    home = control.ps()["red-soldier-1"]["pid"]
    debugger = muster.start("debug", "red-soldier-2")
    until(lambda: control.ps()["red-soldier-2"]["pid"] not in (home, None), "it has a process of its own")
    own = control.ps()["red-soldier-2"]["pid"]
    control("step", count=10)
    muster.kill_9("environment")
    until(lambda: control.ps()["red-soldier-2"]["pid"] == own, "the debugger has found the new environment")
    control("step", count=10)
    assert control.ps()["red-soldier-1"]["pid"] == home
    os.kill(own, signal.SIGKILL)
    debugger.finish(1)
    control("step", count=10)
    assert control.ps()["red-soldier-2"]["pid"] == home
    assert finish(run, control)["digest"] == undisturbed(muster, "goal-game", ticks=40)["digest"]


@pytest.mark.unsanitized
def test_a_host_that_joins_over_tcp_takes_whole_processes(muster):
    muster("keygen", "server")
    muster("keygen", "lab", "--agents", "blue-soldier-*")
    listen = ("--listen", "tcp://127.0.0.1:*", "--key", "server.key_secret", "--allow", "lab.key")
    words = (*game(4), "--set", "agents.blue-soldier.external=true", *listen, *PATIENT)
    run = muster.start("run", *words, "--fast", "--ticks", 100, "--json")
    run.wait_for("listening on ")
    join = ("join", run.stderr.split("listening on ")[1].split()[0], "--key", "lab.key_secret")
    join += ("--server-key", "server.key")
    assert "the agents of blue-soldier.1-4 share a process" in muster(*join, "blue-soldier-2", status=1).stderr
    muster(*join)
    assert run.json()["digest"] == undisturbed(muster, "goal-game", ticks=100)["digest"]
