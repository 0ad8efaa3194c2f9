"""Plays an emotional ball-game team against one with all its links off, and prints the difference as a Markdown table.

Each seed is played twice, with the sides swapped, and the mean of the two is one observation. The intervals are
Student's, at 95%. The figures depend on the seeds alone, not on the machine.
"""

import argparse
import json
import os
import statistics
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor

from deployment import BUILD
from scipy import stats  # type: ignore[import-untyped]

METRICS = ("goals", "throws", "tackles", "possession")
OTHER_SIDE = {"red": "blue", "blue": "red"}

Team = dict[str, float]


def play(words: list[str], seed: int, emotional: str) -> tuple[Team, Team]:
    """The emotional team's metrics, and the other's."""
    flags = [f"--seed={seed}", f"--set=settings.emotional={emotional}", "--fast", "--json"]
    flags += [f"--set=agents.{side}.per_process=all" for side in OTHER_SIDE]
    with tempfile.TemporaryDirectory() as folder:
        env = {**os.environ, "MUSTER_RUN_DIR": folder}
        summary = json.loads(subprocess.check_output([BUILD / "bin" / "muster", "run", *words, *flags], env=env))
    teams = summary["metrics"]["teams"]
    return teams[emotional], teams[OTHER_SIDE[emotional]]


def row(metric: str, pairs: list[list[tuple[Team, Team]]]) -> str:
    emotional, plain = ([statistics.mean(match[team][metric] for match in pair) for pair in pairs] for team in (0, 1))
    differences = [a - b for a, b in zip(emotional, plain, strict=True)]
    mean = statistics.mean(differences)
    margin = stats.t.ppf(0.975, len(pairs) - 1) * stats.sem(differences)
    cells = f"{statistics.mean(emotional):.2f} | {statistics.mean(plain):.2f} | {mean:+.2f}"
    return f"| `{metric}` | {cells} | {mean - margin:+.2f} to {mean + margin:+.2f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", default="ball-game")
    parser.add_argument("--seeds", type=int, default=100, help="from 1 to this; at least 2")
    parser.add_argument("--set", action="append", default=[], metavar="PATH=VALUE", help="as for muster run")
    options = parser.parse_args()
    if options.seeds < 2:
        parser.error("an interval needs at least 2 seeds")
    words = [options.scenario, *(f"--set={change}" for change in options.set)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        seeds = range(1, options.seeds + 1)
        pairs = list(pool.map(lambda seed: [play(words, seed, side) for side in OTHER_SIDE], seeds))
    print("| In a match | Emotional | Unemotional | Difference | 95% interval |\n|---|---|---|---|---|")
    print("\n".join(row(metric, pairs) for metric in METRICS))


if __name__ == "__main__":
    main()
