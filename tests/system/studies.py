"""Small studies of the testbed, whose runs take two processes and a few milliseconds."""

import contextlib
import csv
import fcntl
import sys

import yaml
from harness import BUILD, until

SCENARIO = "testbed-stroll"
FIXED = {"settings.radius": 3}
SPEED = {"path": "settings.speed", "range": [0.15, 0.35]}
SPREAD = {"path": "settings.spread", "range": [90, 270]}
GAIT = {"path": "settings.gait", "levels": ["steady", "halting"]}


def write_study(muster, name="study.yaml", **keys):
    usual = {"version": 1, "scenario": SCENARIO, "ticks": 10, "set": FIXED, "factors": {"gait": GAIT}}
    return muster.write(name, {**usual, "metrics": ["progress"], **keys})


def rows_of(path):
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def stored(out):
    """Each finished run's file, with what shows whether it has been written again."""
    return {path.name: (path.stat().st_ino, path.stat().st_mtime_ns) for path in out.glob("runs/*.json")}


def wrapped(script):
    """A level whose runners start only after `script`, which runs in their shell."""
    return {"agents.runner.command": ["sh", "-c", f'{script}; exec "$0"', str(BUILD / "libexec/muster/testbed/runner")]}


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


def write_agent(muster, turn, name="agent.py", head=""):
    """A Python agent whose one turn runs the lines of `turn`."""
    body = "".join(f"    {line}\n" for line in turn.splitlines())
    start = "import os, sys\nimport muster\nagent = muster.Agent()\n@agent.start\ndef start(turn):\n"
    (muster.folder / name).parent.mkdir(parents=True, exist_ok=True)
    return muster.write(name, f"{head}\n{start}{body}agent.run()\n")


def write_own_study(muster, command=(sys.executable, "agent.py"), folder=".", settings=None, **keys):
    """Two runs of the empty world with one agent, whose setting x is 1 and then 2, and which reports y."""
    entry = {"role": "probe", "command": list(map(str, command)), "settings": settings or {"x": 0}}
    muster.write(f"{folder}/scenario.yaml", {"version": 1, "world": "empty", "agents": {"a": entry}})
    usual = {"scenario": "scenario.yaml", "ticks": 2, "set": {}, "metrics": ["reports.y"]}
    factors = {"x": {"path": "agents.a.settings.x", "levels": [1, 2]}}
    return write_study(muster, f"{folder}/study.yaml", **{**usual, "factors": factors, **keys})


def reported(out):
    return [float(row["reports.y"]) for row in rows_of(out / "runs.csv")]


def contents(out):
    return {path: path.read_bytes() for path in out.rglob("*") if path.is_file()}


def write_edited_study(muster):
    """Its y is x times a module's FACTOR, which the run with x = 2 has read when it stands at the gate."""
    muster.write("tuning.py", "FACTOR = 10\n")
    turn = """import fcntl, tuning
x = turn.config.own_settings["x"]
if x == 2:
    open("waiting", "w").close()
    fcntl.flock(open("gate", "a"), fcntl.LOCK_SH)
turn.report("y", x * tuning.FACTOR)"""
    write_agent(muster, turn)
    return write_own_study(muster)


def save_sorted(path):
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text())))


def stand_in(muster, program, script):
    """Puts a shell script of that name first on the PATH."""
    folder = muster.folder / "stand-ins"
    if not folder.exists():
        folder.mkdir()
        muster.env["PATH"] = f"{folder}:{muster.env['PATH']}"
    muster.write(f"stand-ins/{program}", f"#!/bin/sh\n{script}\n").chmod(0o755)
