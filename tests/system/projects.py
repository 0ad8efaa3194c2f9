"""A small project with an agent of its own, for the tests of what snapshots and traces say about programs."""

import os
import shutil
import sys

from faults import finish, start
from harness import BUILD

# It leaves a mark beside itself, which tells whether it ran, and which copy did. The rest is left to an agent in C,
# which starts faster.
AGENT = f"""
import os
open(__file__.removesuffix(".py") + ".ran", "w").close()
os.execl({str(BUILD / "tests/system/agents/clerk_first")!r}, "clerk")
"""
# The tests' own Python may lie in the build. If that is under /tmp too, it would be stored as a part of the project.
PYTHON = shutil.which("python3", path=os.defpath) or sys.executable
TICKS = 4
TO_THE_END = ("--fast", "--ticks", TICKS)


def own(script="agent.py", *arguments, **keys):
    return {"role": "counter", "command": [PYTHON, script, *arguments], **keys}


def make_project(muster, name, agents, **keys):
    """Makes it the working directory too."""
    folder = muster.folder / name
    folder.mkdir(parents=True, exist_ok=True)
    for script in ("agent.py", "late.py"):
        (folder / script).write_text(AGENT)
    muster.write(f"{name}/scenario.yaml", {"version": 1, "world": "empty", "agents": agents, **keys})
    muster.cwd = folder
    return folder


def record(muster, *words, add=(), stem="run"):
    """Writes STEM.trace, and STEM.snapshot at half-time, after `muster add` with the words in `add`."""
    run, control = start(muster, *(words or ["scenario.yaml"]), "--record", f"{stem}.trace")
    control("step", count=1)
    if add:
        muster("add", *add)
    control("step", count=1)
    muster("snapshot", f"{stem}.snapshot")
    control("step", count=TICKS - 2)
    digest = finish(run, control)["digest"]
    take_marks(muster)
    return digest


def openings(stem="run"):
    """The two commands that run what a file names."""
    return [("replay", f"{stem}.trace"), ("run", "--from", f"{stem}.snapshot", *TO_THE_END)]


def take_marks(muster):
    """The scripts that have run since the last call."""
    marks = sorted(muster.folder.rglob("*.ran"))
    for mark in marks:
        mark.unlink()
    return [str(mark.relative_to(muster.folder).with_suffix("")) for mark in marks]
