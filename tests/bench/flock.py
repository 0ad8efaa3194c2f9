"""Measures how the flock scales, and prints two Markdown tables.

`size` gives the cost of a tick with 1,000 and with 10,000 walkers at one utilisation, and fails if the second is more
than 12 times the first. `hosting` gives ticks a second for 200 walkers against the agents in each process, over local
sockets and over TCP on the loopback, and fails if any two digests differ. Each figure is the median of five laps.
"""

import argparse
import contextlib
import math
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator

from deployment import MUSTER, Deployment, cpu_s, deploy, has_world

LAPS = 5
WARM_UP_TICKS = 50
MOST_FOR_TENFOLD = 12
FOOTPRINT = math.pi * (0.2**2 + 0.2 * 0.3 + 0.3**2) / 3  # the mean, for radii from 0.2 to 0.3


def flock(walkers: int, per_process: int) -> list[str]:
    """The words for a crowd that covers a quarter of its floor, and keeps moving."""
    changes = {
        "settings.area": walkers * FOOTPRINT / 0.25,
        "settings.utilisation": 0.25,
        "settings.rules": "fuzzy",
        "agents.walker.per_process": per_process,
    }
    return ["flock", *(f"--set={path}={value}" for path, value in changes.items())]


def seconds_a_tick(run: Deployment, ticks: int) -> float:
    began = time.perf_counter()
    run.control("step", count=ticks)
    return (time.perf_counter() - began) / ticks


def warm_up(run: Deployment, walkers: int) -> str:
    """Returns the digest."""
    run.control("step", count=WARM_UP_TICKS)
    status = run.control("status")
    if status["metrics"]["walkers"] != walkers:
        sys.exit(f"expected {walkers} walkers: {status['metrics']}")
    return str(status["digest"])


def measure_size() -> None:
    sizes = (1000, 10000)
    wall: dict[int, list[float]] = {walkers: [] for walkers in sizes}
    cpu: dict[int, list[float]] = {walkers: [] for walkers in sizes}
    with contextlib.ExitStack() as stack:
        runs = {walkers: stack.enter_context(deploy(*flock(walkers, walkers))) for walkers in sizes}
        pids = {walkers: {row["pid"] for row in run.control.ps().values()} for walkers, run in runs.items()}
        for walkers, run in runs.items():
            warm_up(run, walkers)
        for walkers in sizes * LAPS:  # in turn, so that a busy spell slows both
            ticks = 300_000 // walkers
            before = cpu_s(pids[walkers])
            wall[walkers].append(seconds_a_tick(runs[walkers], ticks))
            cpu[walkers].append((cpu_s(pids[walkers]) - before) / ticks)
    print("| Walkers | A tick | CPU for a tick | CPU for a walker's turn |\n|---|---|---|---|")
    for walkers in sizes:
        elapsed, used = statistics.median(wall[walkers]), statistics.median(cpu[walkers])
        print(f"| {walkers:,} | {elapsed * 1e3:.1f} ms | {used * 1e3:.1f} ms | {used / walkers * 1e6:.1f} µs |")
    ratios = [statistics.median(laps[sizes[1]]) / statistics.median(laps[sizes[0]]) for laps in (wall, cpu)]
    print(f"| Ratio | {ratios[0]:.1f} | {ratios[1]:.1f} | |\n", flush=True)
    if max(ratios) > MOST_FOR_TENFOLD:
        sys.exit(f"ten times the walkers cost more than {MOST_FOR_TENFOLD} times as much")


@contextlib.contextmanager
def over_tcp() -> Iterator[list[str]]:
    """Starts a `muster join` for the walkers, and yields the flags of the run that it waits for."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        endpoint = f"tcp://127.0.0.1:{free.getsockname()[1]}"
    with tempfile.TemporaryDirectory() as keys:
        for words in (["server"], ["lab", "--agents", "walker-*"]):
            subprocess.run([MUSTER, "keygen", *words], cwd=keys, check=True, capture_output=True)
        words = ["join", endpoint, "--key", "lab.key_secret", "--server-key", "server.key"]
        with subprocess.Popen([MUSTER, *words], cwd=keys, stderr=subprocess.DEVNULL) as join:
            try:
                listen = [f"--listen={endpoint}", f"--key={keys}/server.key_secret", f"--allow={keys}/lab.key"]
                yield ["--set=agents.walker.external=true", *listen]
            finally:
                join.terminate()


def ticks_a_second(walkers: int, per_process: int, flags: list[str], digests: set[str]) -> float:
    with deploy(*flock(walkers, per_process), *flags) as run:
        digests.add(warm_up(run, walkers))
        ticks = math.ceil(0.4 / seconds_a_tick(run, 10))
        return 1 / statistics.median(seconds_a_tick(run, ticks) for _ in range(LAPS))


def measure_hosting() -> None:
    walkers = 200
    digests: set[str] = set()
    print("| Agents in a process | Processes | Local sockets | TCP with CURVE |\n|---|---|---|---|")
    for per_process in (1, 2, 5, 10, 25, 50, 100, 200):
        local = ticks_a_second(walkers, per_process, [], digests)
        with over_tcp() as flags:
            remote = ticks_a_second(walkers, per_process, flags, digests)
        print(f"| {per_process} | {walkers // per_process} | {local:,.0f} | {remote:,.0f} |", flush=True)
    if len(digests) > 1:
        sys.exit(f"the digests differ: {sorted(digests)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", choices=["size", "hosting"], help="one table in place of both")
    only = parser.parse_args().only
    if not has_world("flock"):
        return
    if only != "hosting":
        measure_size()
    if only != "size":
        measure_hosting()


if __name__ == "__main__":
    main()
