"""Small studies of the flock, whose runs take two processes and a few milliseconds."""

import contextlib
import csv
import fcntl

from harness import BUILD, until

FIXED = {"settings.area": 3, "settings.warm_up_s": 0, "agents.walker.per_process": 1000}
UTILISATION = {"path": "settings.utilisation", "range": [0.15, 0.35]}
SPREAD = {"path": "settings.spread", "range": [90, 270]}
RULES = {"path": "settings.rules", "levels": ["crisp", "fuzzy"]}


def write_study(muster, name="study.yaml", **keys):
    usual = {"version": 1, "scenario": "flock", "ticks": 10, "set": FIXED, "factors": {"rules": RULES}}
    return muster.write(name, {**usual, "metrics": ["effective_speed"], **keys})


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def stored(out):
    """Each finished run's file, with what shows whether it has been written again."""
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in out.glob("runs/*.json")}


def wrapped(script):
    """A level whose walkers start only after `script`, which runs in their shell."""
    return {"agents.walker.command": ["sh", "-c", f'{script}; exec "$0"', str(BUILD / "libexec/muster/flock/walker")]}


def write_gated_study(muster):
    """Six runs, of which the even ones wait while the gate is shut."""
    waits = wrapped(f"touch {muster.folder}/waiting; flock -s {muster.folder}/gate true")
    levels = [{"label": "free"}, {"label": "'; touch $(pwned) #\n", "set": waits}]
    return write_study(muster, factors={"gate": {"levels": levels}}, replications=3)


@contextlib.contextmanager
def gate_shut(muster):
    (muster.folder / "waiting").unlink(missing_ok=True)
    with (muster.folder / "gate").open("w") as gate:
        fcntl.flock(gate, fcntl.LOCK_EX)
        yield


def await_gate(muster, out):
    """Waits until one run has finished, and another stands at the gate."""
    until(lambda: (muster.folder / "waiting").exists() and stored(out), "a run is at the gate")
