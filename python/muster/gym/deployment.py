"""A `muster run` that cannot outlive this process."""

import contextlib
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from typing import Any

from muster import command
from muster.errors import MusterError

_NAME = "gym"

# The shell waits for a line on its standard input, or for its end, which comes however this process dies. It then
# stops the run and removes the run's folder. Only the run holds the standard output, so that ends when the run does.
_WATCHDOG = """
"$@" </dev/null &
exec >/dev/null
read -r _
trap '' TERM
kill -TERM 0
wait
rm -rf -- "$MUSTER_RUN_DIR"
"""


class Deployment:
    def __init__(self, words: Sequence[str]) -> None:
        """`words` follow `muster run`."""
        run = [command.find(), "run", *words, "--name", _NAME, "--json"]
        self.run_dir = tempfile.mkdtemp(prefix="muster-")
        self.endpoint = f"ipc://{self.run_dir}/{_NAME}/agents.sock"
        self._notices = tempfile.TemporaryFile("w+", errors="replace")  # noqa: SIM115
        self.output, output = os.pipe()
        """Becomes readable when the run has ended."""
        lifeline, self._lifeline = os.pipe()
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "sh", *run],
            stdin=lifeline,
            stdout=output,
            stderr=self._notices,
            env={**os.environ, "MUSTER_RUN_DIR": self.run_dir},
            start_new_session=True,
        )
        os.close(lifeline)
        os.close(output)

    def interrupt(self) -> None:
        """Asks the run to stop after the tick under way."""
        with contextlib.suppress(BrokenPipeError):
            os.write(self._lifeline, b"\n")  # a forked child of ours may hold the pipe too, so closing is not enough

    def finish(self) -> dict[str, Any]:
        """Waits for the run's end, and returns its summary. Call it once; it leaves no process and no file."""
        with open(self.output) as output:
            summary = output.read()
        self.interrupt()
        self._watchdog.wait()
        os.close(self._lifeline)
        with self._notices:
            self._notices.seek(0)
            notices = self._notices.read()
        if not summary:
            raise MusterError(notices.strip() or "the run was killed")
        sys.stderr.write(notices)
        result = dict(json.loads(summary))
        if faults := result.get("faults"):
            more = f" (and {len(faults) - 1} more)" if faults[1:] else ""
            raise MusterError(f"the episode does not follow from its seed and actions: {faults[0]['text']}{more}")
        return result
