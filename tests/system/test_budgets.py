"""An entry with a budget that fails, or passes it, goes down with a fault, and the run goes on."""

import json

import pytest
from confined import causes, inmate, run, scenario


def test_each_failure_is_a_fault_of_its_own_entry_and_the_trace_replays(muster):
    agents = {
        "good": inmate(muster, "work", budget={"cpu_s": 30, "memory_mb": 500, "wall_s": 100}),
        "spins": inmate(muster, "spin", budget={"cpu_s": 0.4}),
        "delegates": inmate(muster, "spin-in-children", budget={"cpu_s": 0.4}, sandbox=False),
        "dies": inmate(muster, "spin-and-die", budget={"cpu_s": 0.6}),
        "hoards": inmate(muster, "hoard", budget={"memory_mb": 60}),
        "crashes": inmate(muster, "crash"),
        "garbled": inmate(muster, "nothing", folder="garbled"),
    }
    muster.write("garbled/inmate.py", "def (:\n")
    summary = run(muster, agents, "--record", "run.trace")
    found = causes(summary)
    assert summary["ticks"] == 4 and sorted(found) == summary["agents_down"] == sorted(set(agents) - {"good"})
    assert {fault["kind"] for fault in summary["faults"]} == {"agent-down"}
    for name in ("spins", "delegates", "dies"):
        budget = agents[name]["budget"]["cpu_s"]
        assert f"passed its budget of {budget} s of CPU time" in found[name]
        assert summary["cpu_s"][name] >= budget
    assert "passed its budget of 60 MB of memory" in found["hoards"]
    assert "ZeroDivisionError" in found["crashes"]
    assert "before it joined" in found["garbled"] and "SyntaxError" in found["garbled"]
    assert summary["cpu_s"]["good"] >= 0.3
    replayed = muster.json("replay", "run.trace", status=1)
    assert replayed["digest"] == summary["digest"] and causes(replayed) == found


def test_budget_is_for_all_of_an_entrys_processes_together(muster):
    summary = run(muster, {"team": inmate(muster, "hoard", count=2, budget={"memory_mb": 160})})
    assert summary["agents_down"] == ["team-1", "team-2"]
    assert all("160 MB" in text for text in causes(summary).values())


def test_failures_cannot_flood_or_garble_what_the_user_is_told(muster):
    path = scenario(muster, {deed: inmate(muster, deed) for deed in ("stumble", "babble")})
    done = muster("run", path, "--fast", "--ticks", 150, "--json", status=1)
    faults = {fault["agent"]: fault for fault in json.loads(done.stdout)["faults"]}
    assert faults["stumble"]["tick"] == 99 and "failed 100 times" in faults["stumble"]["text"]
    assert "after writing" in faults["babble"]["text"] and "\x1b" not in faults["babble"]["text"] + done.stderr


def test_wall_limit_catches_those_that_sleep(muster):
    """Under load a process may not even have joined by then, which is the same fault."""
    deeds = ("sleep", "stay-away", "slow-call")
    agents = {deed: inmate(muster, deed, budget={"wall_s": 0.7}) for deed in deeds}
    summary = run(muster, agents, "--join-timeout", 0.1, "--turn-timeout", 0.1)
    assert summary["ticks"] == 4 and summary["agents_down"] == sorted(deeds)
    assert all("within 0.7 s" in text for text in causes(summary).values())
    assert "did not join" in causes(summary)["stay-away"]


def test_entry_that_cannot_start_is_a_fault_in_a_run_and_an_error_in_a_check(muster):
    agents = {
        "missing": {"role": "any", "command": ["./absent"], "sandbox": True},
        "unboxed": {"role": "any", "command": ["./absent"], "budget": {}},
        "homeless": {"role": "any", "command": ["true"], "folder": "nowhere", "sandbox": True},
        "crowd": inmate(muster, "nothing", count=2, per_process="all"),
    }
    found = causes(run(muster, agents))
    assert all("absent: No such file" in found[name] for name in ("missing", "unboxed"))
    assert "nowhere: No such file" in found["homeless"]
    assert "cannot host several agents" in found["crowd-1"]
    muster("check", "scenario.yaml", status=2)


def test_ps_shows_cpu_time_across_a_restart(muster):
    muster.start_run(scenario(muster, {"busy": inmate(muster, "work", sandbox=False)}))
    muster("step", 3)
    before = muster.ps()["busy"]["cpu_s"]
    muster.kill_9("busy")
    assert muster.ps()["busy"]["cpu_s"] > before >= 0.3
    assert "CPU_S" in muster("ps").stdout and "cpu_s: busy " in muster("stop").stdout


@pytest.mark.parametrize("key", [{"sandbox": True}, {"budget": {"cpu_s": 1}}])
def test_external_entry_takes_neither(muster, key):
    path = scenario(muster, {"guest": {"role": "any", "external": True, **key}})
    assert f"can give it no {next(iter(key))}" in muster("check", path, status=2).stderr
