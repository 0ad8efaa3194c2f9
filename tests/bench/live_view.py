"""Measures the viewer on a live flock, in headless Chromium, and prints a Markdown table.

A frame is a new tick on the page. The run goes in process at its own pace, of 10 ticks a second. Its CPU for a frame is
what it uses beyond the same number of ticks with no page. The browser draws in software, which is listed apart.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from deployment import MUSTER, Deployment, cpu_s, deploy, family_of, has_world
from flock import flock

UNWATCHED_TICKS = 50


def with_word(pids: list[int], word: bytes) -> list[int]:
    return [pid for pid in pids if word in Path(f"/proc/{pid}/cmdline").read_bytes()]


def watch(run: Deployment, seconds: float, speed: float) -> tuple[dict[str, int], dict[str, float]]:
    """What the page counted, and the CPU seconds of each party."""
    chromium = os.environ.get("CHROMIUM") or shutil.which("chromium-headless-shell") or shutil.which("chromium") or ""
    variables = {**os.environ, "MUSTER_RUN_DIR": str(run.folder.parent), "CHROMIUM": chromium}
    pipe = subprocess.PIPE
    with subprocess.Popen([MUSTER, "view", "--port", "0"], env=variables, stdout=pipe, text=True) as server:
        try:
            assert server.stdout
            words = ["node", str(Path(__file__).with_suffix(".js")), server.stdout.readline().strip(), str(seconds)]
            with subprocess.Popen(words, env=variables, stdin=pipe, stdout=pipe, text=True) as node:
                assert node.stdin and node.stdout
                if node.stdout.readline() != "open\n":
                    sys.exit("the page did not open")
                browser = family_of(node.pid)
                parties = {
                    "run": family_of(run.process.pid),
                    "server": [server.pid],
                    "page": with_word(browser, b"--type=renderer"),
                    "drawing": with_word(browser, b"--type=gpu-process"),
                }
                run.control("speed", speed=speed)
                run.control("resume")
                before = {name: cpu_s(pids) for name, pids in parties.items()}
                print(file=node.stdin, flush=True)
                counts = json.loads(node.stdout.readline())
                return counts, {name: cpu_s(pids) - before[name] for name, pids in parties.items()}
        finally:
            server.terminate()


def measure(walkers: int, seconds: float, speed: float) -> str:
    with deploy(*flock(walkers, walkers), "--in-process") as run:
        run.step(UNWATCHED_TICKS)
        pids = family_of(run.process.pid)
        before = cpu_s(pids)
        run.step(UNWATCHED_TICKS)
        tick_s = (cpu_s(pids) - before) / UNWATCHED_TICKS
        counts, used = watch(run, seconds, speed)
    used["run"] -= tick_s * counts["ticks"]
    frames = counts["frames"]
    if frames == 0:
        sys.exit("the page showed no new tick")
    rates = [f"{frames / seconds:.1f}", f"{counts['ticks'] / seconds:.1f}", f"{counts['bytes'] / frames / 1e3:,.0f} kB"]
    return " | ".join([f"{walkers:,}", *rates, *(f"{1e3 * each / frames:.0f} ms" for each in used.values())])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--walkers", type=int, nargs="+", default=[1000, 10000])
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--speed", type=float, default=1, help="a slow machine sees every tick of a slow run")
    flags = parser.parse_args()
    if has_world("flock"):
        print("| Walkers | Frames a second | Ticks a second | A frame | CPU for it: run | Server | Page | Drawing |")
        print("|---" * 8 + "|")
        for walkers in flags.walkers:
            print(f"| {measure(walkers, flags.seconds, flags.speed)} |", flush=True)


if __name__ == "__main__":
    main()
