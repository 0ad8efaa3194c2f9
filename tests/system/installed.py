"""An install of the build under test, moved away from where it was put."""

import fcntl
import os
import shlex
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


def output(*words, **options):
    done = subprocess.run([*map(str, words)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def pkg_config(prefix, *words):
    env = {**os.environ, "PKG_CONFIG_PATH": str(prefix / "lib" / "pkgconfig")}
    return shlex.split(output("pkg-config", *words, "muster", env=env))
