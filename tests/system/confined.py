"""Entries with a sandbox or a budget, played by agents/inmate.py."""

import shutil

from harness import AGENTS

PYTHON = "/usr/bin/python3"


def inmate(muster, *arguments, folder="own", **keys):
    (muster.folder / folder).mkdir(parents=True, exist_ok=True)
    for file in ("inmate.py", "wire.py"):
        shutil.copy(AGENTS / file, muster.folder / folder)
    command = [PYTHON, "-B", "inmate.py", *map(str, arguments)]
    return {"role": "inmate", "folder": folder, "command": command, "sandbox": True, **keys}


def scenario(muster, agents, **keys):
    return muster.write("scenario.yaml", {"version": 1, "world": "empty", "agents": agents, **keys})


def run(muster, agents, *flags, status=1, **keys):
    return muster.json("run", scenario(muster, agents, **keys), "--fast", "--ticks", 4, *flags, status=status)


def causes(summary):
    return {fault["agent"]: fault["text"] for fault in summary["faults"]}
