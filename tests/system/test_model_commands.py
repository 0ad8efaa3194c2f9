"""The commands work on a model as on a shipped world."""

import json

import pytest
from faults import undisturbed
from modelling import MARKET, TALLY, Simulation, edited, outcome, simulated
from studies import rows_of

FIXED = "settings.voters cannot change during a run"


def test_a_live_run_takes_every_command_and_its_trace_replays(muster):
    model = muster.write("market.py", MARKET)
    run = muster.start_run(model, "--seed", 1, "--fast", "--record", "run.trace", "--set", "settings.most=0")
    sniffer = muster.sniff("--json", "--subject", "work")
    muster("step")
    assert muster.json("inspect", "trader-1")["memory"]["percepts"] == 1
    muster("set", "settings.wage=10")
    assert "settings.traders cannot change" in muster("set", "settings.traders=9", status=2).stderr
    muster("add", "guest", "--role", "trader")
    muster("kill", "trader-1")
    muster("remove", "trader-2")
    muster("step")
    assert muster.json("status")["metrics"]["coins"] == (5 + 2) + (5 + 2 + 10) + (5 + 10)  # trader-1, trader-3, guest
    muster("restart", "trader-1")
    reply = muster.json("send", "--to", "environment", "--performative", "query-ref", "--subject", "treasury")
    muster("snapshot", "run.snapshot")
    summary = muster.json("stop")
    run.finish()
    work = sniffer.lines()
    assert [each["sender"] for each in work] == ["trader-1", "trader-2", "trader-3", "trader-3", "guest"]
    assert abs(reply["content"]["coins"] - 0.1 * sum(each["content"]["effort"] for each in work)) < 1e-12
    assert outcome(muster.json("replay", "run.trace")) == outcome(summary)
    chain = muster("why", work[-1]["id"], "run.trace", "--json").stdout.splitlines()
    assert {"purse", "work"} <= {json.loads(line)["subject"] for line in chain}
    with Simulation.resume(muster.folder / "run.snapshot") as sim:
        assert (sim.tick, sim.digest, sim.metrics) == outcome(summary)


@pytest.mark.unsanitized
def test_a_scenario_names_a_model_and_plans_changes(muster):
    muster.write("tally.py", TALLY)
    events = [{"tick": 2, "set": {"settings.weight": 10}}, {"tick": 3, "remove": "red-voter-1"}]
    keys = {"version": 1, "plugin": "tally.py", "settings": {"voters": 3}, "events": events}
    scenario = muster.write("plan.yaml", keys)
    summary = undisturbed(muster, scenario, "--seed", 1, ticks=4)
    assert summary["metrics"] == {"total": 3 + 3 + 30 + 20}
    assert outcome(summary) == simulated(scenario, 4)


def test_a_planned_change_of_what_setup_has_read_is_refused_before_the_run(muster):
    model = muster.write("tally.py", TALLY)
    plan = "--set", "events=[{tick: 500, set: {settings.voters: 5}}]"
    assert FIXED in muster("check", model, *plan, status=2).stderr
    muster.write("tally.py", edited(TALLY, "voters: int = 2", "voters: int = muster.field(2, live=True)"))
    assert muster("check", model, *plan).stdout == "ok: tally with 2 agents\n"
    muster.write("tally.py", edited(TALLY, "weight: int = 1", "weight: int = muster.field(1, live=False)"))
    plan = "--set", "events=[{tick: 500, set: {settings.weight: 5}}]"
    assert "settings.weight cannot change" in muster("check", model, *plan, status=2).stderr


def test_an_agent_is_added_only_to_a_model_that_admits(muster):
    plan = "--set", "events=[{tick: 1, add: {late: {role: voter}}}]"
    assert "admit(self, body)" in muster("check", muster.write("tally.py", TALLY), *plan, status=2).stderr


@pytest.mark.unsanitized
def test_a_study_sweeps_a_model_and_notices_an_edit_to_it_or_to_its_module(muster):
    helper = muster.write("rates.py", "RATE = 7\n")
    model = muster.write(
        "tally.py", edited(TALLY, "import muster", "import muster, rates", "+= m", "+= rates.RATE * m")
    )
    factors = {"voters": {"path": "settings.voters", "levels": [1, 3]}}
    keys = {"version": 1, "scenario": "tally.py", "ticks": 2, "factors": factors, "metrics": ["total"]}
    words = "study", muster.write("study.yaml", {**keys, "in_process": True}), "--out", "out"
    muster(*words)
    assert [float(row["total"]) for row in rows_of(muster.folder / "out/runs.csv")] == [14, 42]
    for path in (model, helper):
        saved = path.read_text()
        path.write_text(saved + "\n")
        assert f"{path.name} has changed" in muster(*words, status=2).stderr
        path.write_text(saved)
    assert muster.json(*words)["resumed"] == 2


@pytest.mark.unsanitized
def test_a_file_runs_as_python_would_run_it(muster):
    """With a BOM, CRLF, spaces in its path, postponed annotations, a module, a data file and a main part."""
    (muster.folder / "my models").mkdir()
    muster.write("my models/rates.py", "RATE = 7\n")
    muster.write("bonus.txt", "100")
    muster.write("my models/bonus.txt", "not from the working folder")
    source = edited(
        TALLY,
        *("from dataclasses", "from __future__ import annotations\nfrom dataclasses"),
        *("import muster", "import muster, rates\nBONUS = int(open('bonus.txt').read())"),
        *("    settings: Settings", "    settings: Settings\n    other: OnlyForTheTypeChecker"),
        *("Vote(turn.c", "Vote(BONUS + rates.RATE * turn.c"),
    )
    source += 'if __name__ == "__main__":\n    raise SystemExit("the main part has run")\n'
    muster.write("my models/é tally.py", source.replace("\n", "\r\n").encode("utf-8-sig"))
    for mode in (), ("--in-process",):
        assert undisturbed(muster, "my models/é tally.py", *mode, ticks=1)["metrics"] == {"total": 214}


def test_a_simulation_gets_the_module_that_lies_beside_its_model_now(muster):
    source = edited(TALLY, "import muster", "import muster, tally_rates", "+= m", "+= tally_rates.RATE * m")
    for folder, rate in (("a", 1), ("b", 20), ("b", 300)):
        (muster.folder / folder).mkdir(exist_ok=True)
        muster.write(f"{folder}/tally_rates.py", f"RATE = {rate}\n")
        assert simulated(muster.write(f"{folder}/tally.py", source), 1)[2] == {"total": 2 * rate}
