"""Runs the built `muster` as a user would, in a run folder of the test's own."""

import contextlib
import json
import os
import re
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MUSTER_BUILD", ROOT / "build"))
PYTHON_PATH = BUILD / "share/muster/python"
MUSTER = BUILD / "bin" / "muster"
STATE_HOME = BUILD.resolve() / "test-state"  # for the secret that seals files, which is otherwise in the home folder
SHARED = ROOT.parent / "shared"
WORLDS = ROOT / "worlds"
AGENTS = Path(__file__).parent / "agents"
SANITIZED = "MUSTER_SANITIZE:BOOL=ON" in (BUILD / "CMakeCache.txt").read_text()
FULL_SIZE = bool(os.environ.get("MUSTER_FULL_SIZE"))

# Only a failing test ever waits this long.
PATIENCE_S = 120

SANITIZER_REPORT = re.compile(r"ERROR: \w+Sanitizer|runtime error:")

# The worlds that a test outside them may need. Listing them keeps a misspelt name from skipping a test for ever.
KNOWN_WORLDS = ("ball-game", "billiards", "flock", "g-bots", "goal-game")


def needs_world(*names):
    """Skips the test if one of these worlds has been deleted. The marker `world(NAME)` does the same."""
    for name in names:
        assert name in KNOWN_WORLDS, f"no world is called {name!r}"
        if not (WORLDS / name).exists():
            import pytest  # the benchmark uses this module without it

            pytest.skip(f"worlds/{name} is absent")


def needs_worlds_in(words):
    """A shipped scenario or study is called after its world, as goal-game-combat is."""
    needs_world(*(name for name in KNOWN_WORLDS for word in words if f"{word}-".startswith(f"{name}-")))


def shipped(pattern):
    """The files of the worlds that are there, as parameters of a test."""
    import pytest

    return [pytest.param(path, id=path.stem) for path in sorted(WORLDS.glob(f"*/{pattern}"))]


def until(condition, what):
    """Returns the first true result of `condition`, for a state that gives no event to wait on."""
    began = time.monotonic()
    while not (result := condition()):
        waited = time.monotonic() - began
        assert waited < PATIENCE_S, f"never happened: {what}"
        select.select([], [], [], min(0.005 + waited / 8, 0.05))  # asking takes time from what is awaited
    return result


def wait_for_exit(pid):
    if not hasattr(os, "pidfd_open"):  # conda-forge's Python lacks it
        until(lambda: not os.path.exists(f"/proc/{pid}/cwd"), f"process {pid} has ended")
        return
    with contextlib.suppress(ProcessLookupError):
        descriptor = os.pidfd_open(pid)
        ended = select.select([descriptor], [], [], PATIENCE_S)[0]
        os.close(descriptor)
        assert ended, f"process {pid} is still there"


def is_running(row):
    """Of a row of `ps`. An agent may join before its host has reported its pid, and with that its restarts."""
    return row["state"] == "up" and row["pid"] is not None


def has_settled(row):
    return row["state"] == "down" or is_running(row)


def python_agent(script, *arguments):
    """The `command` for one of the scripts in agents/."""
    return [sys.executable, "-B", str(AGENTS / script), *map(str, arguments)]


class Background:
    """A command that goes on while the test does. Its output goes to files, so it never blocks on a pipe."""

    def __init__(self, words, stem, **options):
        self._out, self._err = stem.with_suffix(".out"), stem.with_suffix(".err")
        with self._out.open("wb") as out, self._err.open("wb") as err:
            self.process = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=out, stderr=err, **options)
        self.pid = self.process.pid

    @property
    def stdout(self):
        return self._out.read_text()

    @property
    def stderr(self):
        """Without the notice that comes only if the agents are slow to join."""
        return re.sub(r"^muster: waiting up to .*\n", "", self._err.read_text(), flags=re.MULTILINE)

    def wait_for(self, text):
        """Waits until `text` is on its stderr."""
        until(lambda: text in self._err.read_text() or self.process.poll() is not None, f"{text!r} on stderr")
        assert text in self._err.read_text(), self.stderr

    def finish(self, status=0):
        assert self.process.wait(PATIENCE_S) == status, self.stderr
        return self

    def json(self):
        return json.loads(self.finish().stdout)

    def lines(self):
        return [json.loads(line) for line in self.finish().stdout.splitlines()]


class Muster:
    def __init__(self, folder):
        self.folder = folder
        self.cwd = folder
        self.run_dir = folder / "run"
        self.env = {**os.environ, "MUSTER_RUN_DIR": str(self.run_dir), "MUSTER_TEST_FOLDER": str(folder)}
        self.env["XDG_STATE_HOME"] = str(STATE_HOME)
        self.env["MUSTER_PYTHON"] = sys.executable  # which has NumPy, and the sanitizers' runtime if that is needed
        self.options = {}  # for subprocess, with every command that runs to its end
        self._started = []

    def __call__(self, *words, status=0, **options):
        """Runs a command to its end, and checks its exit status unless that is None."""
        needs_worlds_in(words)
        options = {"env": self.env, "cwd": self.cwd, "timeout": PATIENCE_S, **self.options, **options}
        done = subprocess.run([MUSTER, *map(str, words)], capture_output=True, text=True, **options)
        assert not SANITIZER_REPORT.search(done.stderr), done.stderr
        assert status in (None, done.returncode), f"exit status {done.returncode}: {done.stderr}"
        return done

    def json(self, *words, **options):
        return json.loads(self(*words, "--json", **options).stdout)

    def spawn(self, words, **options):
        needs_worlds_in(words)
        options = {"env": self.env, "cwd": self.cwd, **options}
        self._started.append(Background([*map(str, words)], self.folder / f"bg{len(self._started)}", **options))
        return self._started[-1]

    def start(self, *words, **options):
        return self.spawn([MUSTER, *words], **options)

    def start_run(self, *words, name="test", **options):
        """Starts `muster run --paused --json` in the background, and returns once every agent is up."""
        run = self.start("run", *words, "--name", name, "--paused", "--json", **options)

        def is_up():
            assert run.process.poll() is None, run.stderr
            if not (self.run_dir / name / "control.sock").exists():
                return False
            listed = self("ps", "--json", "--name", name, status=None)
            return listed.returncode == 0 and all(map(has_settled, json.loads(listed.stdout)))

        until(is_up, "every agent is up")
        return run

    def sniff(self, *words):
        """Returns once the sniffer is attached."""
        sniffer = self.start("sniff", *words)
        sniffer.wait_for("sniffing")
        return sniffer

    def ps(self, *words):
        return {row["name"]: row for row in self.json("ps", *words)}

    def kill_9(self, name, *words):
        """Kills one process of the deployment, and waits until its successor is up."""
        pid = until(lambda: self.ps(*words)[name]["pid"], f"{name} has a process")
        os.kill(pid, signal.SIGKILL)
        # An environment that is still recovering may not have come to the agent's birth.
        until(lambda: (row := self.ps(*words).get(name)) and is_running(row) and row["pid"] != pid, f"{name} is back")

    def write(self, name, content):
        """Writes a file in the test's folder. JSON is YAML, so a dict will do for a scenario."""
        path = self.folder / name
        text = content if isinstance(content, str | bytes) else json.dumps(content, indent=1)
        if isinstance(text, str):
            needs_worlds_in(re.findall(r'\b(?:world|scenario)"?: "?([\w-]+)', text))
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    def scenario(self, agents, name="scenario.yaml", **keys):
        """The testbed with no tasks, for agents of the test's own."""
        return self.write(name, {"version": 1, "world": "testbed", "agents": agents, **keys})

    def processes(self):
        """Every live process that this test has started, directly or not."""
        mark = f"MUSTER_TEST_FOLDER={self.folder}".encode()
        found = []
        for entry in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if mark in (entry / "environ").read_bytes().split(b"\0"):
                    found.append(int(entry.name))
        return found

    def close(self):
        """Ends what is still running, and fails the test if any process met a sanitizer's report."""
        for socket in self.run_dir.glob("*/control.sock"):
            with contextlib.suppress(subprocess.TimeoutExpired):
                self("stop", "--name", socket.parent.name, status=None, timeout=10)
        while left := self.processes():
            for pid in left:
                with contextlib.suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                wait_for_exit(pid)
        for started in self._started:
            started.process.wait()
        for path in [*self.run_dir.glob("*/logs/*"), *self.folder.glob("bg*.err")]:
            text = path.read_text(errors="replace")
            assert not SANITIZER_REPORT.search(text), f"{path}:\n{text}"
