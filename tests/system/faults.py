"""What the tests of faults share: small deployments, and ways to disturb one at a chosen moment."""

import contextlib
import ctypes
import fcntl
import json
import os
import signal

from control import Control
from harness import has_settled, python_agent, until

# No healthy agent misses this, however loaded the machine is.
PATIENT = ("--deadline", 1000)

# Two teams, each of two runners and a steward: see tests/testbed/.
SMALL_GAME = ("testbed",)
BLUE_ABROAD = (*SMALL_GAME, "--set", "agents.blue-runner.external=true", "--set", "agents.blue-steward.external=true")

PING = {"performative": "request", "subject": "ping", "content": {"text": "hello"}}

ON_MODIFY = 0x2  # from <sys/inotify.h>


def puppet(*arguments, **keys):
    """A scenario's entry for agents/puppet.py."""
    return {"role": "puppet", "command": python_agent("puppet.py", *arguments), **keys}


def undisturbed(muster, *words, ticks, status=0):
    return muster.json("run", *words, "--fast", "--ticks", ticks, status=status)


def control_of(muster):
    """For the deployment called "test", once it has a control socket."""
    until((muster.run_dir / "test" / "control.sock").exists, "the control socket is there")
    return Control(muster.run_dir / "test")


def launch(muster, *words):
    """Starts a paused run without waiting for its agents."""
    run = muster.start("run", *words, "--name", "test", "--paused", "--fast", "--json")
    until(lambda: run.process.poll() is not None or (muster.run_dir / "test" / "control.sock").exists(), "it starts")
    assert run.process.poll() is None, run.stderr
    return run, control_of(muster)


def await_agents(control):
    until(lambda: all(map(has_settled, control.ps().values())), "every agent is up")


def start(muster, *words):
    """Starts a paused run, and returns it and its Control once every agent is up."""
    run, control = launch(muster, *words)
    await_agents(control)
    return run, control


def summary_of(run, status=0):
    return json.loads(run.finish(status).stdout)


def finish(run, control, status=0):
    control("stop")
    return summary_of(run, status)


def faults_in(summary):
    return [(fault["kind"], fault["agent"]) for fault in summary["faults"]]


def block_checkpoints(control):
    """Leaves the journal as the only record of a run that has not yet begun."""
    (control.folder / "checkpoint.draft").mkdir()


def await_tick(control, tick):
    until(lambda: control("status")["tick"] >= tick, f"tick {tick}")


class Gate:
    """Holds a puppet with the quirk `gate` in mid-turn."""

    def __init__(self, muster):
        self._shut, self._reached = muster.folder / "gate", muster.folder / "gate.reached"
        self._shut.touch()

    def await_arrival(self):
        until(self._reached.exists, "the puppet is at the gate")
        self._reached.unlink()

    def open(self):
        self._shut.unlink()


@contextlib.contextmanager
def tripwire(path, event, pid):
    """The kernel sends SIGKILL to `pid` from within the very system call that causes `event` on `path`."""
    libc = ctypes.CDLL(None)
    descriptor = libc.inotify_init1(os.O_CLOEXEC)
    assert libc.inotify_add_watch(descriptor, os.fsencode(path), event) >= 0
    fcntl.fcntl(descriptor, fcntl.F_SETFL, os.O_ASYNC)
    fcntl.fcntl(descriptor, fcntl.F_SETSIG, signal.SIGKILL)
    fcntl.fcntl(descriptor, fcntl.F_SETOWN, pid)
    try:
        yield
    finally:
        os.close(descriptor)
