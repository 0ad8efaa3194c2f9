"""`python -m muster` is the `muster` command, with this Python as the one that hosts models.

A wheel's entry point runs this file alone, so its top imports nothing of the package.
"""

import os
import signal
import sys


def become_command(prefix: str, called_as: str | None = None) -> None:
    program = os.path.join(prefix, "bin", "muster")
    if not os.environ.get("MUSTER_PYTHON"):
        os.environ["MUSTER_PYTHON"] = sys.executable
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
    try:
        os.execv(program, [called_as or program, *sys.argv[1:]])
    except OSError as error:
        sys.exit(f"muster: cannot run {program}: {error.strerror}")


if __name__ == "__main__":
    from muster import _native

    become_command(_native.prefix())
