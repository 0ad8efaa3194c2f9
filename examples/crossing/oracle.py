"""Compares a signal's mean wait with C(1 - g)^2 / (2(1 - q/s)). Run it as `python3 oracle.py [DEMAND]...`."""

import itertools
import statistics
import sys
from pathlib import Path

import muster

CYCLE_S, TICK_RATE = 60, 4
CYCLE = CYCLE_S * TICK_RATE


def even_cars(demand: float) -> muster.Simulation:
    settings = {
        "policy": "signal",
        "cycle_s": CYCLE_S,
        "arrivals": "even",
        "turning": 0,
        "lorries": 0,
        "demand": demand,
    }
    changes = {f"settings.{name}": value for name, value in settings.items()}
    return muster.Simulation(Path(__file__).with_name("crossing.py"), changes=changes)


def measure_discharge() -> tuple[float, float]:
    """The saturation flow in vehicles a second, and the lost time of a phase, from a queue that outlasts its green."""
    times = []
    with even_cars(600) as sim:
        sim.step(CYCLE)
        queue = [body for body in sim.world.bodies if body.role == "vehicle" and body.lane.heading == 0]
        for _ in range(CYCLE // 2):
            sim.step()
            while queue[0].lane.column == 1 and queue[0].at > -80:  # 50 m beyond the crossing, where it has its speed
                car = queue.pop(0)
                times.append(sim.tick / TICK_RATE - (car.at + 80) / car.speed)
    headway_s = statistics.mean(b - a for a, b in itertools.pairwise(times[1:]))
    return 1 / headway_s, CYCLE_S / 4 - len(times) * headway_s


def predict_wait(demand: float, saturation: float, lost_s: float) -> float:
    red_share = 1 - (CYCLE_S / 4 - lost_s) / CYCLE_S
    return CYCLE_S * red_share * red_share / (2 * (1 - demand / 3600 / saturation))


def measure_wait(demand: float, cycles: int = 10) -> float:
    """After two cycles, in which the roads fill."""
    with even_cars(demand) as sim:
        first, last = sim.run(2 * CYCLE).metrics, sim.run((2 + cycles) * CYCLE).metrics
    delay_s = last["mean_delay_s"] * last["arrived"] - first["mean_delay_s"] * first["arrived"]
    return float(delay_s / (last["arrived"] - first["arrived"]))


if __name__ == "__main__":
    saturation, lost_s = measure_discharge()
    print(f"saturation flow {3600 * saturation:.0f} an hour, lost time {lost_s:.2f} s")
    for demand in map(float, sys.argv[1:] or (66, 138, 198, 234)):
        expected, found = predict_wait(demand, saturation, lost_s), measure_wait(demand)
        print(f"demand {demand:.0f}: oracle {expected:.1f} s, measured {found:.1f} s, {found / expected - 1:+.1%}")
