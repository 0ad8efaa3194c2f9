"""The crossing is safe and keeps traffic moving, its judge sees collisions, and its signal obeys the oracle."""

import itertools
import re
import runpy
from pathlib import Path

import pytest
from harness import FULL_SIZE
from modelling import Simulation, outcome, simulated
from muster import ENVIRONMENT, Agent

pytestmark = pytest.mark.unsanitized

MODEL = Path(__file__).parents[1] / "crossing.py"
SEEDS = range(1, 101) if FULL_SIZE else (2,)  # with which a manager that did not wait after a restart causes a crash
ROLES = {"signal": "signal", "reservation": "manager"}
RADIOS = {
    "perfect": {},
    "lossy": {"radio.loss": 0.3},
    "lossy-and-slow": {"radio.loss": 0.3, "radio.delay_ticks": 2, "radio.jitter_ticks": 3},
}
BUSY = {"demand": 450, "turning": 0.5, "lorries": 0.25}
each_policy = pytest.mark.parametrize("policy", ROLES)


def settings(**values):
    return {f"settings.{name}": value for name, value in values.items()}


def flags(changes):
    return [word for path, value in changes.items() for word in ("--set", f"{path}={value}")]


def expect_safe_flow(results, least):
    """`pytest -s` shows the figures."""
    arrivals = [each["arrived"] for each in results]
    print(f"{len(results)} runs, {sum(arrivals)} arrived, at least {min(arrivals)} in each")
    assert [seed for seed, each in zip(SEEDS, results, strict=True) if each["collisions"]] == []
    assert min(arrivals) >= least


@each_policy
@pytest.mark.parametrize("radio", RADIOS)
def test_nobody_collides_whatever_the_radio(policy, radio):
    changes = settings(policy=policy, **BUSY) | RADIOS[radio]
    expect_safe_flow([simulated(MODEL, 360, seed, changes)[2] for seed in SEEDS], least=5)


def with_outages(policy, seed):
    """The eastern crossing forgets all in full traffic. Later it is down for 25 s, and comes back with its memory."""
    name = f"{ROLES[policy]}-2"
    with Simulation(MODEL, seed, settings(policy=policy, columns=2, **BUSY)) as sim:

        def entered_during(ticks):
            lanes = {body: body.lane for body in sim.world.list_vehicles() if body.lane[:2] == (1, 0) and body.at < 0}
            sim.step(ticks)
            return sum(body.lane != lane or body.at > 0 for body, lane in lanes.items())

        sim.run(80).kill(name)
        sim.restart(name, fresh=True)
        sim.run(180)
        assert entered_during(80) > 0
        sim.kill(name)
        sim.step(40)
        entered_while_down = entered_during(60)
        assert entered_while_down == 0 or policy == "signal"  # whose cycle the waiting vehicles know
        sim.restart(name)
        assert entered_during(120) > 0
        return sim.metrics


@each_policy
def test_nobody_collides_when_a_crossing_is_down_or_loses_its_memory(policy):
    expect_safe_flow([with_outages(policy, seed) for seed in SEEDS], least=10)


@each_policy
def test_nobody_collides_when_a_crossings_process_is_killed(muster, policy):
    changes, results = settings(policy=policy, **BUSY), []
    apart = {f"agents.{ROLES[policy]}.deadline": 600}  # which gives it a process
    for seed in SEEDS:
        run = muster.start_run(MODEL, "--in-process", "--fast", "--seed", seed, *flags(changes | apart))
        muster("step", 100)
        muster.kill_9(f"{ROLES[policy]}-1")
        muster("step", 140)
        muster("stop")
        results.append((summary := run.json())["metrics"])
        assert summary["unplanned_restarts"] == 1
        assert seed != SEEDS[0] or outcome(summary) == simulated(MODEL, 240, seed, changes)
    expect_safe_flow(results, least=2)


reckless = Agent()


@reckless.on("inform", "view")
def speed_on(turn, view):
    turn.send("request", ENVIRONMENT, turn.concepts.Accelerate(rate=100))


def recklessly(**values):
    return Simulation(MODEL, 1, settings(**values), players={"role:vehicle": reckless})


def test_the_judge_counts_an_overlap_that_begins_and_ends_between_two_ticks():
    """Four cars come at once. Each overlaps the one from its right while their fronts are from 0.85 to 3.65 m past the
    middle. At this spacing the ticks find them at 0.3 and 3.8 m."""
    with recklessly(arrivals="even", demand=150, turning=0, lorries=0, spacing_m=149.7) as sim:
        assert sim.run(190).metrics == {
            "arrived": 4,
            "mean_delay_s": pytest.approx(0, abs=1e-9),
            "collisions": 4,
            "longest_queue": 0,
        }


def corners(entity):
    middle, way = (complex(*entity[key][:2]) for key in ("position", "heading"))
    length, width, _ = entity["look"]["size"]
    return [middle + way * complex(x * length, y * width) / 2 for x, y in ((1, 1), (-1, 1), (-1, -1), (1, -1))]


def have_crossing_sides(a, b):
    def divides(p, q, r, s):
        return ((r - p) / (q - p)).imag * ((s - p) / (q - p)).imag < 0

    sides = (itertools.pairwise([*each, each[0]]) for each in (a, b))
    return any(divides(*one, *other) and divides(*other, *one) for one, other in itertools.product(*sides))


def test_the_judge_counts_the_turning_lorries_that_overlap_in_the_picture():
    seen, counted = set(), set()
    with recklessly(demand=900, turning=1, lorries=1) as sim:
        for _ in range(240):
            shapes = {each["name"]: each for each in sim.scene() if each["kind"] == "vehicle"}
            turning = {name: corners(each) for name, each in shapes.items() if all(each["heading"][:2])}
            seen |= {
                (a, b) for a, b in itertools.combinations(turning, 2) if have_crossing_sides(turning[a], turning[b])
            }
            sim.step()
            counted |= {(a.name, b) for a in sim.world.list_vehicles() for b in a.hit}
        assert len(seen) >= 3 and seen <= counted
        assert sim.metrics["collisions"] == len(counted) / 2


def test_a_crossing_that_agrees_to_everything_causes_collisions():
    lax = Agent()
    lax.on("request", "passage")(lambda turn, request: turn.reply(request, "agree", request.content))
    with Simulation(MODEL, 1, settings(**BUSY), players={"role:manager": lax}) as sim:
        assert sim.run(360).metrics["collisions"] > 0


def test_a_vehicle_that_meets_nobody_has_no_delay_though_it_turns():
    with Simulation(MODEL, 1, settings(demand=30, turning=1, lorries=0.5)) as sim:
        while not sim.metrics["arrived"]:
            sim.step()
        assert abs(sim.metrics["mean_delay_s"]) < 0.1


def test_the_signals_wait_is_within_a_tenth_of_the_oracle():
    oracle = runpy.run_path(MODEL.with_name("oracle.py"))
    saturation, lost_s = oracle["measure_discharge"]()
    for demand, cycles in ((66, 10), (138, 10), (234, 10), (342, 10)) if FULL_SIZE else ((195, 4),):
        expected = 60 * (1 - (15 - lost_s) / 60) ** 2 / (2 * (1 - demand / 3600 / saturation))
        assert oracle["measure_wait"](demand, cycles) == pytest.approx(expected, rel=0.1)


def test_nine_crossings_give_one_digest_in_process_and_over_tcp(muster):
    changes = settings(rows=3, columns=3, demand=300) | {"radio.loss": 0.1}
    muster("keygen", "server")
    muster("keygen", "lab", "--agents", "manager-*")
    network = "--listen", "tcp://127.0.0.1:*", "--key", "server.key_secret", "--allow", "lab.key"
    abroad = flags(changes | {"agents.manager.external": "true"})
    run = muster.start("run", MODEL, "--fast", "--ticks", 200, "--json", *abroad, *network)
    run.wait_for("tcp://127.0.0.1:")
    address = re.search(r"tcp://127.0.0.1:\d+", run.stderr)[0]
    muster("join", address, "--key", "lab.key_secret", "--server-key", "server.key", "--model", MODEL)
    assert outcome(run.json()) == simulated(MODEL, 200, 1, changes)
    assert run.json()["metrics"]["arrived"] > 0


@pytest.mark.parametrize("words", [("missing.py",), (MODEL.with_name("study.yaml"),), (MODEL, "--", "true")])
def test_join_refuses_what_is_no_model(muster, words):
    assert muster("join", "--model", *words, status=2).stderr.startswith("muster: --model ")


def test_the_study_is_shipped(muster):
    assert muster.json("study", "crossing", "--check")["points"] == 8
