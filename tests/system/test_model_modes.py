"""A model gives one run, however it is run and whatever is killed."""

import os
import subprocess
import sys

import pytest
from faults import await_tick, finish, launch, start, undisturbed
from harness import PYTHON_PATH, until
from modelling import MARKET, TALLY, Simulation, designed, edited, outcome, simulated

SEED = ("--seed", 1)


def under_chaos(muster, model, ticks, *words):
    """Stands still after each tick until chaos has had a victim, so that no speed of the machine escapes it."""
    run, control = launch(muster, model, *SEED, "--chaos", 0.5, *words)
    for tick in range(1, ticks + 1):
        control("step")
        await_tick(control, tick)
        until(lambda: any(row["restarts"] for row in control.ps().values()), "chaos has killed")
    summary = finish(run, control)
    assert summary["restarts"] > 0
    return outcome(summary)


def resumed(muster, model, at, ticks, *words):
    with Simulation(model, 1) as sim:
        sim.step(at)
        sim.snapshot(muster.folder / "half.snapshot")
    return outcome(undisturbed(muster, "--from", "half.snapshot", *words, ticks=ticks))


@pytest.mark.unsanitized
def test_the_designs_schelling_has_one_digest(muster):
    model = muster.write("schelling.py", designed())
    expected = simulated(model, 2)
    assert expected[2]["moves"] > 0
    assert outcome(undisturbed(muster, model, *SEED, ticks=2)) == expected
    assert outcome(undisturbed(muster, model, *SEED, "--in-process", ticks=2)) == expected
    assert under_chaos(muster, model, 2) == expected
    assert resumed(muster, model, 1, 2) == expected
    assert outcome(undisturbed(muster, model, *SEED, "--verify", ticks=2)) == expected
    assert simulated(model, 2, seed=2)[1] != expected[1]


@pytest.mark.parametrize("activation", ["simultaneous", "random"])
def test_births_removals_arrays_timers_requests_and_global_generators_have_one_digest(muster, activation):
    model = muster.write("market.py", edited(MARKET, '"simultaneous"', f'"{activation}"'))
    expected = simulated(model, 5)
    assert (expected[2]["births"], expected[2]["deaths"]) == (2, 1)  # at ticks 0 and 3, and at tick 2
    assert outcome(undisturbed(muster, model, *SEED, "--in-process", ticks=5)) == expected
    assert resumed(muster, model, 3, 5) == expected
    if activation == "random":
        assert outcome(undisturbed(muster, model, *SEED, "--verify", ticks=5)) == expected
    else:
        assert under_chaos(muster, model, 5) == expected


@pytest.mark.unsanitized
def test_a_process_for_each_agent_survives_kills_with_the_same_digest(muster):
    model = muster.write("market.py", MARKET)
    few = {"settings.traders": 2, "settings.most": 3}
    words = [word for path, value in few.items() for word in ("--set", f"{path}={value}")]
    run, control = start(muster, model, *SEED, *words, "--set", "agents.trader.per_process=1")
    assert len({row["pid"] for row in control.ps().values()}) == 3
    for tick, victim in ((2, "trader-3"), (4, "environment")):
        control("step", count=2)
        await_tick(control, tick)
        control.kill_9(victim)
    control("step")
    assert outcome(finish(run, control)) == simulated(model, 5, changes=few)


def test_what_is_set_for_a_role_holds_for_its_teams(muster):
    model = muster.write(
        "tally.py", edited(TALLY, "self.total = 0", 'self.total = 0; self.spawn(voter, 4, team="blue")')
    )
    changes = "--set", "agents.voter.per_process=1", "--set", "agents.blue-voter.per_process=2"
    entries = muster.json("check", model, *changes)["agents"]
    assert {name: (each["count"], each["per_process"]) for name, each in entries.items()} == {
        "voter": (0, 1),
        "red-voter": (2, 1),
        "blue-voter": (4, 2),
    }


@pytest.mark.unsanitized
def test_verify_shares_a_twin_among_a_models_agents_also_through_a_kill(muster):
    run, control = start(muster, muster.write("tally.py", TALLY), "--verify", "--set", "settings.voters=50")
    control("step")
    control.kill_9("environment")
    control("step")
    assert finish(run, control)["metrics"] == {"total": 100}
    assert [log.name for log in (control.folder / "logs").glob("*verify*")] == ["red-voter.1-50.verify.log"]


WITH_NAMES = edited(TALLY, "self.total = 0", "self.total, self.names = 0, {'ann', 'bob'}")


@pytest.mark.parametrize(("hash_seed", "warnings"), [("0", 0), ("7", 1)])
def test_a_simulation_warns_once_of_a_set_whose_order_muster_run_would_not_have(muster, hash_seed, warnings):
    muster.write("names.py", WITH_NAMES)
    muster.write("numbers_.py", edited(WITH_NAMES, "{'ann', 'bob'}", "{(1, 2), (3, 4)}"))
    script = "import muster\nfor each in 'names.py', 'numbers_.py':\n muster.Simulation(each).run(1).run(2)"
    env = {**os.environ, "PYTHONHASHSEED": hash_seed, "PYTHONPATH": str(PYTHON_PATH)}
    done = subprocess.run([sys.executable, "-Walways", "-c", script], cwd=muster.folder, env=env, capture_output=True)
    assert (done.returncode, done.stderr.count(b"PYTHONHASHSEED=0")) == (0, warnings), done.stderr
