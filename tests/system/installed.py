"""An install of the build under test, moved away from where it was put."""

import fcntl
import subprocess

from harness import BUILD


def install_once(folder):
    """Returns its prefix. The workers of one test run share `folder`."""
    prefix = folder / "moved prefix"
    with (folder / "install.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not prefix.exists():
            subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "first"], check=True, capture_output=True)
            (folder / "first").rename(prefix)
    return prefix
