"""A deployment to measure, in a run folder of its own. MUSTER_BUILD names the build folder."""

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


class Deployment:
    def __init__(self, process, folder):
        self.process = process
        self.folder = folder
        self.control = Control(folder)

    def step(self, ticks):
        self.control("step", count=ticks)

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
def deploy(scenario, *flags):
    """Yields a paused, unpaced Deployment whose agents are all up."""
    with tempfile.TemporaryDirectory() as run_dir, tempfile.TemporaryFile("w+") as errors:
        words = [MUSTER, "run", scenario, "--name", "bench", "--paused", "--fast", "--json"]
        variables = {**os.environ, "MUSTER_RUN_DIR": run_dir}
        process = subprocess.Popen([*words, *map(str, flags)], env=variables, stdout=subprocess.PIPE, stderr=errors)
        try:
            deployment = Deployment(process, Path(run_dir) / "bench")
            while not (deployment.folder / "control.sock").exists() or any(
                row["state"] != "up" for row in deployment.control.ps().values()
            ):
                if process.poll() is not None:
                    errors.seek(0)
                    sys.exit(errors.read())
                time.sleep(0.02)
            yield deployment
        finally:
            process.terminate()
            process.wait()


def goal_game(*flags):
    if not has_world("goal-game"):
        sys.exit()
    return deploy("goal-game", *flags)
