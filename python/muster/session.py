"""An agent's own process. The library speaks the protocol."""

import json
import os
import re
import shlex
import shutil
import signal
import sys
import threading
from typing import NoReturn

from muster import global_random, labels
from muster.config import Welcome
from muster.errors import MusterError
from muster.message import Frame
from muster.role import Role
from muster.runtime import Runtime


class Session(Runtime):
    """An exception ends the process."""

    _error: BaseException | None = None

    def welcome(self, frame: Frame) -> Welcome:
        if frame["is_shared"]:
            labels.label_output()
        return super().welcome(frame)

    def fail(self, error: BaseException, agent: str | None, tick: int) -> str:
        labels.blame(agent)
        if isinstance(error, MusterError):
            moment = f"tick {tick}: " if agent else ""
            print(f"{os.environ['MUSTER_AGENT']}: {moment}{self.explain(error)}", file=sys.stderr)
        else:
            self._error = error
            if agent:
                # Before the traceback, since a fault quotes the last line that a process wrote.
                print(f"In the turn of {agent} at tick {tick}:", file=sys.stderr)
        return ""

    def check(self) -> None:
        """Called before answers leave the process."""

    def explain(self, error: MusterError) -> str:
        return str(error)

    def run(self) -> int:
        """Takes turns in the deployment that the MUSTER_* variables name. Returns an exit status."""
        die_on_interrupt()
        status = self.serve()
        if self._error:
            raise self._error
        return status


def die_on_interrupt() -> None:
    """Python's own handler could not run while the library waits."""
    is_main = threading.current_thread() is threading.main_thread()
    if is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)


def _command_for_script() -> str:
    """With this very interpreter, since another may lack the script's libraries."""
    words = "python3" if shutil.which("python3") == sys.executable else sys.executable, sys.argv[0]
    listed = (word if re.fullmatch(r"[\w./-]+", word) else json.dumps(word, ensure_ascii=False) for word in words)
    change = f"agents.mine={{role: mine, command: [{', '.join(listed)}]}}"
    return f"muster run empty --set {shlex.quote(change)}"


class Captured(BaseException):
    """Ends a script at its `agent.run()`, when a simulation loads it."""

    is_wanted = False

    def __init__(self, role: Role) -> None:
        self.role = role


def main(role: Role) -> NoReturn:
    if Captured.is_wanted:
        raise Captured(role)
    if not os.environ.get("MUSTER_ENDPOINT") or not os.environ.get("MUSTER_AGENT"):
        print(f"This is a Muster agent, which a run starts: {_command_for_script()}", file=sys.stderr)
        sys.exit(2)
    global_random.end_loading()
    sys.exit(Session(role).run())
