"""What the tests of `run --slurm` share, on the private cluster and with stand-ins. Both have the same two nodes."""

import os
import signal
from pathlib import Path

NODES = {"first", "second"}


def agents_on(control, node):
    return {name: row["pid"] for name, row in control.ps().items() if row.get("node") == node}


def parent_of(pid):
    return int(Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[1])


def variables_of(pid):
    return dict(item.split("=", 1) for item in Path(f"/proc/{pid}/environ").read_text().split("\0") if item)


def kill_node(control, node):
    """Kills the node's `muster join`, which takes its agents along. Returns how many those were, once they are back."""
    pids = agents_on(control, node)
    os.kill(parent_of(next(iter(pids.values()))), signal.SIGKILL)
    control.await_successors(pids)
    return len(pids)
