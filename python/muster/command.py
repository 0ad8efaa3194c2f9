"""Finds the `muster` command, and asks it things."""

import json
import os
import shutil
import subprocess
from typing import Any

from muster import _native
from muster.errors import MusterError


def find() -> str:
    """MUSTER_COMMAND, or the command that this package came with, or the one on the PATH."""
    if given := os.environ.get("MUSTER_COMMAND"):
        candidates = [given]
    else:
        candidates = [os.path.join(_native.prefix(), "bin/muster"), "muster"]
    for candidate in candidates:
        if found := shutil.which(candidate):
            return os.path.abspath(found)
    remedy = "correct MUSTER_COMMAND" if given else "put muster on the PATH, or its path in MUSTER_COMMAND"
    raise MusterError(f'cannot run "{candidates[-1]}"; {remedy}')


def ask(*words: str) -> Any:
    """What the command prints under --json."""
    done = subprocess.run([find(), *words, "--json"], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    if done.returncode != 0:
        raise MusterError(done.stderr.strip())
    return json.loads(done.stdout)
