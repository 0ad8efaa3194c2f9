"""Measures Muster beside bare libzmq, plain socket pairs, NATS and Mesa, and beside an earlier commit.

Each lap runs every contender, in turn, so that a busy spell slows them all. A figure is the median of the laps, with
its range, and a ratio is the median of the laps' ratios. docs/performance.md explains the measures.
"""

import argparse
import json
import os
import resource
import statistics
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace

from builds import earlier_muster
from contenders import (
    run_armies,
    run_concepts,
    run_games,
    run_launches,
    run_pair,
    run_paused,
    run_ping,
    run_sleepers,
    run_stream,
    run_ticks,
    run_watched_games,
)
from crowds import run_boids, run_crowds, run_flocks
from deployment import has_world
from learning import run_batch, run_environments
from models import run_classics, run_empty_turns

Lap = dict[str, float]

UNDER_WAY = 8000  # messages in a stream, as many as peers/peer.c lets a peer have
BURST = 1000


@dataclass(frozen=True)
class Sizes:
    processes: tuple[int, int, int] = (14, 100, 1000)
    flock: int = 10_000
    crowds: tuple[int, int] = (100_000, 1_000_000)
    soldiers: tuple[int, int] = (50, 500)
    baseline: str = "3a36de9"


@dataclass(frozen=True)
class Row:
    """Its first figure is Muster's, which is divided by the second, if there is one."""

    title: str
    figures: dict[str, str]
    target: str = ""
    holds: Callable[[float], bool] | None = None
    only_pinned: bool = False
    judged_by: str = "median"


def prefixed(prefix: str, figures: Lap) -> Lap:
    return {f"{prefix}.{key}": figure for key, figure in figures.items()}


def measure_game(_: Sizes, seconds: float) -> Lap:
    return dict(zip(("game.loaded", "game.processes", "game.peer"), run_games(seconds), strict=True))


def measure_flock(sizes: Sizes, seconds: float) -> Lap:
    return prefixed("flock", run_flocks(sizes.flock, seconds, earlier_muster(sizes.baseline)))


def measure_million(sizes: Sizes, _: float) -> Lap:
    fewer, more = run_crowds(sizes.crowds)
    return prefixed("fewer", fewer) | prefixed("more", more)


def measure_concepts(_: Sizes, seconds: float) -> Lap:
    figures = run_concepts(seconds, UNDER_WAY) + run_concepts(seconds, UNDER_WAY, "--in-process")
    return dict(zip(("user", "built_in", "user.loaded", "built_in.loaded"), figures, strict=True))


def measure_ticks(sizes: Sizes, seconds: float) -> Lap:
    lap: Lap = {}
    for count in sizes.processes:
        for name, got in run_ticks(count, seconds).items():
            lap |= prefixed(f"{name}.{count}", got)
    return lap


def pairs(job: str, seconds: float) -> Lap:
    return {f"{peer}.{job}": run_pair(peer, job, seconds) for peer in ("nats", "zeromq", "socketpair")}


def measure_messages(_: Sizes, seconds: float) -> Lap:
    lap = {"muster.stream": run_stream(seconds, UNDER_WAY), **pairs("stream", seconds)}
    return lap | {"bursts": run_stream(seconds, BURST)}


def measure_boids(_: Sizes, __: float) -> Lap:
    return {scenario: run_boids(scenario) for scenario in ("boids", "boids-large")}


def measure_python(sizes: Sizes, seconds: float) -> Lap:
    return prefixed("turn", run_empty_turns(sizes.processes[-1], seconds, earlier_muster(sizes.baseline)))


def measure_learning(sizes: Sizes, seconds: float) -> Lap:
    lap = run_environments(seconds, earlier_muster(sizes.baseline))
    return prefixed("learning", lap | (run_batch() if has_world("flock") else {}))


def measure_trips(_: Sizes, seconds: float) -> Lap:
    return {"muster.ping": run_ping(seconds), **pairs("ping", seconds)}


def measure_launch(sizes: Sizes, seconds: float) -> Lap:
    most = sizes.processes[-1]
    lap = {f"{name}.joined_s": took for name, took in run_launches(most).items()}
    lap["ten"], lap["sleepers"] = run_sleepers(10, most - 10, seconds)
    return lap


def measure_armies(sizes: Sizes, seconds: float) -> Lap:
    lap = dict(zip(("game.unwatched", "game.record", "game.sniff"), run_watched_games(seconds), strict=True))
    few, many = run_armies(seconds, sizes.soldiers)
    return lap | prefixed("few", few) | prefixed("many", many) | {"paused": run_paused(2 * seconds)}


GROUPS = {
    "game": measure_game,
    "flock": measure_flock,
    "million": measure_million,
    "concepts": measure_concepts,
    "ticks": measure_ticks,
    "messages": measure_messages,
    "boids": measure_boids,
    "models": lambda *_: run_classics(),
    "python": measure_python,
    "learning": measure_learning,
    "trips": measure_trips,
    "launch": measure_launch,
    "armies": measure_armies,
}
HEADLINE = ("game", "flock", "million", "concepts", "ticks", "messages", "boids")
WORLD_OF = {"game": "goal-game", "armies": "goal-game", "flock": "flock", "million": "flock"}
PINNED_TOO = ("trips",)  # on two cores a trip mostly measures how long an idle core takes to wake


def at_least(bound: float) -> tuple[str, Callable[[float], bool]]:
    return f"≥ {bound}", lambda ratio: ratio >= bound


def at_most(bound: float) -> tuple[str, Callable[[float], bool]]:
    return f"≤ {bound}", lambda ratio: ratio <= bound


def against(own: str, name: str, other: str) -> dict[str, str]:
    return {"Muster": own, name: other}


def all_three(key: str) -> dict[str, str]:
    return {"Muster": f"muster.{key}", "libzmq": f"zeromq.{key}", "socket pairs": f"socketpair.{key}"}


def headline_rows(sizes: Sizes) -> list[Row]:
    fewer, more = (f"{size:,}" for size in sizes.crowds)
    flock = f"Flock of {sizes.flock:,}"
    earlier = f"{sizes.baseline} in two processes"
    return [
        Row("Goal game in process, ticks a second", against("game.loaded", "libzmq", "game.peer"), *at_least(10)),
        Row("Goal game in processes, ticks a second", against("game.processes", "libzmq", "game.peer"), *at_least(0.7)),
        Row(f"{flock} in process, turns a second", against("flock.loaded", earlier, "flock.earlier"), *at_least(3.5)),
        Row(f"{flock} in two processes, turns a second", against("flock.two", earlier, "flock.earlier")),
        Row(f"Flock of {more}, ms a tick", against("more.ms", f"with {fewer}", "fewer.ms"), *at_most(12)),
        Row(f"Flock of {more}, KiB an agent", {"Muster": "more.steady_kib"}, *at_most(1)),
        Row(f"Flock of {more}, KiB an agent at the peak", {"Muster": "more.peak_kib"}, *at_most(1)),
        Row("A user's concept, ns a message", against("user", "built in", "built_in"), *at_most(1.2)),
        Row("A user's concept in process", against("user.loaded", "built in", "built_in.loaded"), *at_most(1.2)),
        *(Row(f"Ticks a second, {n:,} processes", all_three(f"{n}.figure"), *at_least(0.9)) for n in sizes.processes),
        Row(
            "Messages a second",
            against("muster.stream", "NATS", "nats.stream") | all_three("stream"),
            "> 1 in every lap",
            lambda ratio: ratio > 1,
            judged_by="min",
        ),
        Row(f"Messages a second, {BURST:,} a tick", against("bursts", "NATS", "nats.stream")),
        Row("Boids, small, ms for 100 ticks", {"Muster": "boids"}),
        Row("Boids, large, ms for 100 ticks", {"Muster": "boids-large"}),
    ]


def python_rows(sizes: Sizes) -> list[Row]:
    models = {"schelling": ("Schelling", 1), "wolves": ("Wolves and sheep", 1), "boids": ("Boids in Python", 0.2)}
    return [
        *(
            Row(f"{title}, {size}, ms", against(f"{key}.{size}.muster", "Mesa", f"{key}.{size}.mesa"), *at_most(bound))
            for key, (title, bound) in models.items()
            for size in ("small", "large")
        ),
        Row("An empty Python turn, µs", against("turn.process", sizes.baseline, "turn.earlier"), *at_most(0.1)),
        Row("A frame of 1,000 agents by 100 ticks, ms", against("frame.read", "the run", "frame.run"), *at_most(2)),
    ]


def learning_rows(sizes: Sizes) -> list[Row]:
    def beside_earlier(world: str, key: str) -> dict[str, str]:
        return against(f"learning.{world}.muster.{key}", sizes.baseline, f"learning.{world}.earlier.{key}")

    batch = "A batch of flocks with all walkers learning, turns a second"
    return [
        Row("`Flock-v0`, steps a second", beside_earlier("flock", "steps"), *at_least(8)),
        Row("`BallGame-v0`, steps a second", beside_earlier("ball-game", "steps"), *at_least(20)),
        Row("`Flock-v0`, ms for a reset", beside_earlier("flock", "reset_ms"), *at_most(0.05)),
        Row("`BallGame-v0`, ms for a reset", beside_earlier("ball-game", "reset_ms"), *at_most(0.05)),
        Row(batch, against("learning.batch", "an engine with shipped walkers", "learning.engine"), *at_least(0.5)),
        Row(batch, against("learning.batch", "an engine on each core", "learning.engines")),
    ]


def rows(sizes: Sizes) -> list[Row]:
    most, (few, many) = sizes.processes[-1], sizes.soldiers
    return [
        *headline_rows(sizes),
        *python_rows(sizes),
        *learning_rows(sizes),
        Row("Request and reply, µs", all_three("ping") | {"NATS": "nats.ping"}, *at_most(1.2), only_pinned=True),
        Row(f"Launch of {most:,}, s", all_three("joined_s")),
        Row(f"KiB for each of {most:,} processes", all_three(f"{most}.agent_kib"), *at_most(1.3)),
        Row(f"Ticks a second, 10 of {most:,} awake", against("sleepers", "10 alone", "ten"), *at_least(0.8)),
        Row("Goal game with `--record`", against("game.record", "without", "game.unwatched"), *at_least(0.85)),
        Row("Goal game with a sniffer", against("game.sniff", "without", "game.unwatched"), *at_least(0.85)),
        Row(f"{many} soldiers, ms a tick", against("many.ms", f"with {few}", "few.ms"), *at_most(15)),
        Row(f"{many} soldiers, MiB", against("many.mib", f"with {few}", "few.mib"), *at_most(10)),
        Row("Paused, % of a core", {"Muster": "paused"}, "< 1", lambda share: share < 1),
    ]


def spread(values: list[float]) -> dict[str, float]:
    return {"median": statistics.median(values), "min": min(values), "max": max(values)}


def short(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.0f}" if value >= 100 else f"{value:.3g}"


def show(figure: dict[str, float]) -> str:
    return f"{short(figure['median'])} ({short(figure['min'])}–{short(figure['max'])})"


def judge(row: Row, laps: list[Lap], pinned: bool) -> tuple[dict[str, object], str]:
    """The row's result, and the same as a line of a Markdown table."""
    keys = {name: key for name, key in row.figures.items() if key in laps[0]}
    own, *others = keys.values()
    figures = {name: spread([lap[key] for lap in laps]) for name, key in keys.items()}
    ratio = spread([lap[own] / lap[others[0]] for lap in laps]) if others else None
    is_judged = keys == row.figures and (pinned or not row.only_pinned)
    met = row.holds((ratio or figures["Muster"])[row.judged_by]) if row.holds and is_judged else None
    peers = ", ".join(f"{name} {short(figure['median'])}" for name, figure in figures.items() if name != "Muster")
    worst = f"; worst lap {short(ratio['min'])}" if ratio and row.judged_by == "min" else ""
    line = f"| {row.title} | {show(figures['Muster'])} | {peers} | {show(ratio) if ratio else ''}{worst} |"
    return {"measure": row.title, "figures": figures, "ratio": ratio, "target": row.target, "met": met}, line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--laps", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1, help="how long each contender is timed in a lap")
    parser.add_argument(
        "--only",
        choices=[*GROUPS, "headline"],
        action="append",
        help=f"a group of measures; may be repeated. The headline is {', '.join(HEADLINE)}",
    )
    parser.add_argument(
        "--cores", choices=["all", "one"], action="append", help="by default all, and the trips pinned to one as well"
    )
    parser.add_argument("--baseline", default=Sizes.baseline, metavar="COMMIT", help="the earlier commit")
    parser.add_argument("--small", action="store_true", help="a few agents only, to try the benchmark itself")
    parser.add_argument("--json", type=argparse.FileType("w"), metavar="FILE", help="write the results there too")
    options = parser.parse_args()
    sizes = Sizes((2, 4, 12), 20, (20, 200), (2, 4)) if options.small else Sizes()
    sizes = replace(sizes, baseline=options.baseline)
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8192), hard))

    asked = {group for word in options.only or GROUPS for group in (HEADLINE if word == "headline" else [word])}
    groups = [group for group in GROUPS if group in asked and (group not in WORLD_OF or has_world(WORLD_OF[group]))]
    groups = [
        group for group in groups if not (options.small and group in ("models", "learning"))
    ]  # whose sizes are fixed
    pinned = groups if options.cores else [group for group in groups if group in PINNED_TOO]
    every_core = os.sched_getaffinity(0)
    laps: dict[str, list[Lap]] = {cores: [] for cores in options.cores or (("all", "one") if pinned else ("all",))}
    for number in range(options.laps):
        for cores, done in laps.items():
            print(f"lap {number + 1} of {options.laps}, on {cores} of the cores", file=sys.stderr)
            os.sched_setaffinity(0, every_core if cores == "all" else {max(every_core)})
            done.append({})
            for group in groups if cores == "all" else pinned:
                done[-1] |= GROUPS[group](sizes, options.seconds)

    results: dict[str, list[dict[str, object]]] = {}
    for cores, done in laps.items():
        judged = [judge(row, done, cores == "one") for row in rows(sizes) if row.figures["Muster"] in done[0]]
        results[cores] = [result for result, _ in judged]
        print(f"\nOn {len(every_core)} cores:\n" if cores == "all" else "\nPinned to one core:\n")
        print("| Measure | Muster | Beside it | Ratio |\n|---|---|---|---|")
        print("\n".join(line for _, line in judged))
        for result in results[cores]:
            if result["met"] is False:
                print(f"\nMissed its target of {result['target']}: {result['measure']}")
    if options.json:
        json.dump({"version": 1, "laps": options.laps, "cores": len(every_core), "results": results}, options.json)


if __name__ == "__main__":
    main()
