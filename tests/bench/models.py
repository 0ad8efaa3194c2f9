"""The contenders that are written in Python: models beside Mesa, and an empty turn beside an earlier commit."""

import contextlib
import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

from contenders import ticks_a_second
from deployment import BUILD, deploy

HERE = Path(__file__).parent
MESA = BUILD / "mesa" / "bin" / "python"

laps = itertools.count()


def classics(*words: str) -> list[str]:
    paths = f"PYTHONPATH={BUILD}/share/muster/python"
    return ["env", paths, "OPENBLAS_NUM_THREADS=1", str(MESA), "-B", str(HERE / "classics.py"), *words]


def run_classics() -> dict[str, float]:
    """Each lap has other seeds."""
    if not MESA.exists():
        print(
            "skipped the models, since Mesa is absent; tests/bench/run.sh installs it with micromamba", file=sys.stderr
        )
        return {}
    figures: dict[str, float] = json.loads(subprocess.check_output(classics("time", str(next(laps)))))
    return figures


def run_empty_turns(agents: int, seconds: float, earlier: Path | None) -> dict[str, float]:
    """Microseconds of the whole run for each turn, with all agents in one process."""
    entry = {
        "role": "idler",
        "command": [sys.executable, str(HERE / "idler.py")],
        "count": agents,
        "per_process": agents,
    }
    words = ["empty", f"--set=agents.idler={json.dumps(entry)}"]
    with contextlib.ExitStack() as stack:
        runs = {"process": stack.enter_context(deploy(*words))}
        if earlier:
            runs["earlier"] = stack.enter_context(deploy(*words, muster=earlier))
        rates = ticks_a_second(list(runs.values()), seconds)
        for run in runs.values():
            if (wake := run.control("inspect", agent=f"idler-{agents}")["memory"]["_muster"]["wake"]) < run.tick:
                raise SystemExit(f"the agents took no turn after tick {wake}, of {run.tick}")
    return {name: 1e6 / (agents * rate) for name, rate in zip(runs, rates, strict=True)}


if __name__ == "__main__":
    words = classics("agree")
    os.execvp(words[0], words)
