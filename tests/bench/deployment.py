"""A deployment to measure, in a run folder of its own. MUSTER_BUILD names the build folder."""

import collections
import contextlib
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("MUSTER_BUILD", ROOT / "build")).resolve()
MUSTER = BUILD / "bin" / "muster"

sys.path.append(str(ROOT / "tests" / "system"))
from control import Control  # noqa: E402


def has_world(name: str) -> bool:
    """Says what is skipped if the world's folder has been deleted."""
    if not (there := (ROOT / "worlds" / name).exists()):
        print(f"skipped what needs worlds/{name}, which is absent", file=sys.stderr)
    return there


def cpu_s(pids: Iterable[int]) -> float:
    threads = [path for pid in pids for path in Path(f"/proc/{pid}/task").glob("*/schedstat")]
    return sum(int(path.read_text().split()[0]) for path in threads) / 1e9


def family_of(pid: int) -> list[int]:
    """A process and its descendants. Unlike `muster ps`, this is quick with a million agents."""
    children = collections.defaultdict(list)
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError):  # it has just ended
            children[int(path.read_text().rpartition(")")[2].split()[1])].append(int(path.parent.name))
    family = [pid]
    for member in family:
        family.extend(children[member])
    return family


def status_kib(pid: int, *keys: str) -> int:
    """The sum of those lines of the process's status, such as VmRSS."""
    lines = (line.split() for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return sum(int(words[1]) for words in lines if words[0].rstrip(":") in keys)


def private_kib(pid: int) -> int:
    """Not all that is resident: the kernel drops idle pages of the libraries, which would hide a slow leak."""
    return status_kib(pid, "RssAnon", "VmSwap")


class Deployment:
    def __init__(self, process, folder):
        self.process = process
        self.folder = folder
        self.control = Control(folder)
        self.tick = 0

    def step(self, ticks):
        self.control("step", count=ticks)
        self.tick += ticks

    @contextlib.contextmanager
    def sniffed(self):
        """While `muster sniff` listens, with its output thrown away."""
        variables = {**os.environ, "MUSTER_RUN_DIR": str(self.folder.parent)}
        words = [MUSTER, "sniff"]
        with subprocess.Popen(words, env=variables, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as sniffer:
            sniffer.stderr.readline()
            try:
                yield
            finally:
                sniffer.kill()

    def summary(self):
        """Waits for the run's end."""
        output = self.process.communicate()[0]
        if self.process.returncode != 0:
            sys.exit(f"the run failed:\n{(self.folder / 'logs' / 'environment.log').read_text()[-2000:]}")
        return json.loads(output)


@contextlib.contextmanager
def deploy(scenario, *flags, muster=MUSTER, awaits_agents=True):
    """Yields a paused, unpaced Deployment. Unless it awaits the agents, the first step does."""
    with tempfile.TemporaryDirectory() as run_dir, tempfile.TemporaryFile("w+") as errors:
        words = [muster, "run", scenario, "--name", "bench", "--paused", "--fast", "--json"]
        variables = {**os.environ, "MUSTER_RUN_DIR": run_dir}
        process = subprocess.Popen([*words, *map(str, flags)], env=variables, stdout=subprocess.PIPE, stderr=errors)
        try:
            deployment = Deployment(process, Path(run_dir) / "bench")
            while not (deployment.folder / "control.sock").exists() or (
                awaits_agents and any(row["state"] != "up" for row in deployment.control.ps().values())
            ):
                if process.poll() is not None:
                    errors.seek(0)
                    sys.exit(errors.read())
                time.sleep(0.02)
            yield deployment
            errors.seek(0)
            if "running in processes" in (said := errors.read()):
                sys.exit(f"not every agent was loaded: {said}")
        finally:
            if process.returncode is None:
                process.terminate()
                process.communicate()  # a large run's summary does not fit in the pipe


def goal_game(*flags):
    if not has_world("goal-game"):
        sys.exit()
    return deploy("goal-game", *flags)
