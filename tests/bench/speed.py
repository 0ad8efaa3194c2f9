"""Measures Muster beside bare libzmq, plain socket pairs and NATS, on all cores and pinned to one.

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
from dataclasses import dataclass

from contenders import (
    run_armies,
    run_hosted,
    run_launches,
    run_pair,
    run_paused,
    run_ping,
    run_sleepers,
    run_stream,
    run_ticks,
    run_watched_games,
)
from deployment import has_world

Lap = dict[str, float]

UNDER_WAY = 8000  # messages in a stream, as many as peers/peer.c lets a peer have
BURST = 1000


@dataclass(frozen=True)
class Sizes:
    processes: tuple[int, int, int] = (14, 100, 1000)
    hosted: int = 10000
    soldiers: tuple[int, int] = (50, 500)


@dataclass(frozen=True)
class Row:
    """Its first figure is Muster's, which is divided by the second, if there is one."""

    title: str
    figures: dict[str, str]
    target: str = ""
    holds: Callable[[float], bool] | None = None
    only_pinned: bool = False


def measure_ticks(sizes: Sizes, seconds: float) -> Lap:
    lap: Lap = {}
    for count in sizes.processes:
        for name, got in run_ticks(count, seconds).items():
            lap |= {f"{name}.{count}.{key}": figure for key, figure in got.items()}
    most = sizes.processes[-1]
    lap |= {f"{name}.joined_s": took for name, took in run_launches(most).items()}
    lap["ten"], lap["sleepers"] = run_sleepers(10, most - 10, seconds)
    lap["hosted"] = run_hosted(sizes.hosted, seconds)
    lap["zeromq.turns"] = most * lap[f"zeromq.{most}.figure"]
    return lap


def measure_messages(_: Sizes, seconds: float) -> Lap:
    def peers(job: str) -> Lap:
        names = ("zeromq", "nats", "socketpair")
        return {f"{peer}.{job}": run_pair(peer, job, seconds) for peer in names}

    lap = {"muster.stream": run_stream(seconds, UNDER_WAY), **peers("stream"), "bursts": run_stream(seconds, BURST)}
    return lap | {"muster.ping": run_ping(seconds), **peers("ping")}


def measure_games(sizes: Sizes, seconds: float) -> Lap:
    lap = dict(zip(("game.", "game.record", "game.sniff", "game.peer"), run_watched_games(seconds), strict=True))
    for name, got in zip(("few", "many"), run_armies(seconds, sizes.soldiers), strict=True):
        lap |= {f"{name}.{key}": figure for key, figure in got.items()}
    return lap | {"paused": run_paused(2 * seconds)}


GROUPS = {"ticks": measure_ticks, "messages": measure_messages, "games": measure_games}


def at_least(bound: float) -> tuple[str, Callable[[float], bool]]:
    return f"≥ {bound}", lambda ratio: ratio >= bound


def at_most(bound: float) -> tuple[str, Callable[[float], bool]]:
    return f"≤ {bound}", lambda ratio: ratio <= bound


def rows(sizes: Sizes) -> list[Row]:
    def all_three(key: str) -> dict[str, str]:
        return {"Muster": f"muster.{key}", "libzmq": f"zeromq.{key}", "socket pairs": f"socketpair.{key}"}

    def all_four(key: str) -> dict[str, str]:
        return all_three(key) | {"libzmq forked": f"forked.{key}"}

    def against(own: str, name: str, other: str) -> dict[str, str]:
        return {"Muster": own, name: other}

    def against_forked(key: str) -> dict[str, str]:
        return against(f"muster.{key}", "libzmq forked", f"forked.{key}")

    most, (few, many) = sizes.processes[-1], sizes.soldiers
    ahead = ("> 1", lambda ratio: ratio > 1)
    return [
        *(Row(f"Ticks a second, {n:,} processes", all_three(f"{n}.figure"), *at_least(0.85)) for n in sizes.processes),
        *(Row(f"{n:,} processes, against forked", against_forked(f"{n}.figure")) for n in sizes.processes),
        Row("Goal game, ticks a second", against("game.", "libzmq", "game.peer"), *at_least(0.7)),
        Row("Messages a second", all_three("stream"), *ahead),
        Row("The same, against NATS", against("muster.stream", "NATS", "nats.stream"), *ahead),
        Row(f"The same, {BURST:,} a tick", against("bursts", "libzmq", "zeromq.stream")),
        Row("Request and reply, µs", all_three("ping") | {"NATS": "nats.ping"}, *at_most(1.2), only_pinned=True),
        Row(f"Launch of {most:,}, s", all_four("joined_s"), *at_most(1.3)),
        Row(f"KiB for each of {most:,} agents", all_four(f"{most}.agent_kib"), *at_most(1.3)),
        Row(f"Ticks a second, 10 of {most:,} awake", against("sleepers", "10 alone", "ten"), *at_least(0.8)),
        Row(
            f"Turns a second, {sizes.hosted:,} in two processes",
            against("hosted", "libzmq", "zeromq.turns"),
            *at_least(20),
        ),
        Row("Goal game with `--record`", against("game.record", "without", "game."), *at_least(0.85)),
        Row("Goal game with a sniffer", against("game.sniff", "without", "game."), *at_least(0.85)),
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
    own, *others = row.figures.values()
    figures = {name: spread([lap[key] for lap in laps]) for name, key in row.figures.items()}
    ratio = spread([lap[own] / lap[others[0]] for lap in laps]) if others else None
    met = row.holds((ratio or figures["Muster"])["median"]) if row.holds and (pinned or not row.only_pinned) else None
    peers = ", ".join(f"{name} {short(figure['median'])}" for name, figure in figures.items() if name != "Muster")
    line = f"| {row.title} | {show(figures['Muster'])} | {peers} | {show(ratio) if ratio else ''} |"
    return {"measure": row.title, "figures": figures, "ratio": ratio, "target": row.target, "met": met}, line


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--laps", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=1, help="how long each contender is timed in a lap")
    parser.add_argument("--only", choices=GROUPS, action="append", help="a group of measures; may be repeated")
    parser.add_argument("--cores", choices=["all", "one"], action="append", help="by default both")
    parser.add_argument("--small", action="store_true", help="a few agents only, to try the benchmark itself")
    parser.add_argument("--json", type=argparse.FileType("w"), metavar="FILE", help="write the results there too")
    options = parser.parse_args()
    sizes = Sizes((2, 4, 12), 20, (2, 4)) if options.small else Sizes()
    hard = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 8192), hard))

    groups = [group for group in options.only or GROUPS if group != "games" or has_world("goal-game")]
    every_core = os.sched_getaffinity(0)
    laps: dict[str, list[Lap]] = {cores: [] for cores in options.cores or ("all", "one")}
    for number in range(options.laps):
        for cores, done in laps.items():
            print(f"lap {number + 1} of {options.laps}, on {cores} of the cores", file=sys.stderr)
            os.sched_setaffinity(0, every_core if cores == "all" else {max(every_core)})
            done.append({})
            for group in groups:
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
