"""Kills processes of running goal games at random, checks that nothing changes, and times each recovery.

A recovery lasts from the kill until the control socket shows the successor as up, which for the environment includes
making up the ticks since its checkpoint. The polling competes with the run, so the times are upper bounds. The peer is
the least that any restart could take: the same program started with nothing to do, until it has exited.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import time

from deployment import goal_game

KINDS = ("agent", "environment")


def disturb(seed, kinds, chance, gap_s, times):
    """Returns the run's summary, and the programs that were killed."""
    programs = []
    with goal_game("--seed", seed) as run:
        rows = run.control.ps()
        program_of = {name: os.readlink(f"/proc/{row['pid']}/exe") for name, row in rows.items()}
        agents = sorted(rows.keys() - {"environment"})
        run.control("resume")
        for kind in kinds:
            time.sleep(chance.uniform(0, gap_s))
            victim = chance.choice(agents) if kind == "agent" else kind
            times[kind].append(run.control.kill_9(victim))
            programs.append((kind, program_of[victim]))
        run.control("pause")
        run.control("stop")
        return run.summary(), programs


def undisturbed(seed, ticks):
    with goal_game("--seed", seed, "--ticks", ticks) as run:
        run.control("resume")
        return run.summary()


def time_bare_start(program):
    began = time.monotonic()
    subprocess.run([program], env={}, stderr=subprocess.DEVNULL, check=False)
    return time.monotonic() - began


def describe(seconds):
    return f"{statistics.median(seconds) * 1000:9.1f} {max(seconds) * 1000:9.1f}"


def read_options():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--kills", type=int, default=1000, help="in all (default 1000)")
    parser.add_argument("--environment-kills", type=int, help="of those (default a tenth)")
    parser.add_argument("--runs", type=int, default=10, help="each with its own seed (default 10)")
    parser.add_argument("--gap", type=float, default=0.05, help="the longest wait before a kill, in s (default 0.05)")
    parser.add_argument("--seed", type=int, default=1, help="of the choice of victims and waits")
    options = parser.parse_args()
    if options.environment_kills is None:
        options.environment_kills = max(options.kills // 10, 1)
    if not 0 < options.environment_kills < options.kills or options.runs < 1:
        parser.error("it takes a run, a kill of the environment and a kill of an agent")
    return options


def main():
    options = read_options()
    chance = random.Random(options.seed)
    kinds = ["environment"] * options.environment_kills + ["agent"] * (options.kills - options.environment_kills)
    chance.shuffle(kinds)
    times, bare = {kind: [] for kind in KINDS}, {kind: [] for kind in KINDS}
    failures = 0
    for seed in range(1, options.runs + 1):
        share = kinds[seed - 1 :: options.runs]
        summary, programs = disturb(seed, share, chance, options.gap, times)
        expected = undisturbed(seed, summary["ticks"])
        holds = summary["digest"] == expected["digest"] and summary["restarts"] == len(share)
        failures += not holds
        print(
            f"seed {seed}: {summary['ticks']} ticks, {len(share)} kills, {summary['restarts']} restarts,"
            f" digest {summary['digest']}, undisturbed {expected['digest']}: {'ok' if holds else 'FAILED'}",
            flush=True,
        )
        for kind, program in programs:
            bare[kind].append(time_bare_start(program))
    print(f"\n{'':18} {'recovery, ms':>19} {'bare start, ms':>19}")
    print(f"{'':12} {'kills':>5}" + f" {'median':>9} {'worst':>9}" * 2)
    for kind in KINDS:
        print(f"{kind:12} {len(times[kind]):5} {describe(times[kind])} {describe(bare[kind])}")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
