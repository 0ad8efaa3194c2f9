"""Records a long goal game, and measures what its trace costs to write, to seek in and to sniff.

A seek is one request to `muster view`, so its time includes HTTP and JSON. It depends on the tick's place in its chunk,
so each median is over ticks spread across a few chunks around the position.
"""

import argparse
import contextlib
import http.client
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from deployment import MUSTER, goal_game

SEEK_SPREAD_TICKS = 512


def time_run(ticks, *flags):
    with goal_game("--ticks", ticks, *flags) as run:
        began = time.monotonic()
        run.control("resume")
        summary = run.summary()
        seconds = time.monotonic() - began
    kind = "recorded" if flags else "not recorded"
    print(f"{kind}: {ticks} ticks, {summary['messages']} messages, {seconds:.2f} s, {ticks / seconds:.0f} ticks/s")


@contextlib.contextmanager
def viewer(trace):
    """Yields a function that gets a path of the API."""
    with subprocess.Popen([MUSTER, "view", trace, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            url = urlsplit(server.stdout.readline().strip() or sys.exit("the viewer did not start"))
            connection = http.client.HTTPConnection(url.hostname, url.port)

            def get(path):
                connection.request("GET", path, headers={"X-Muster-Token": parse_qs(url.query)["token"][0]})
                answer = json.load(connection.getresponse())
                return sys.exit(answer["error"]) if "error" in answer else answer

            yield get
        finally:
            server.terminate()


def time_seeks(get, first, last, seeks):
    spread = min(SEEK_SPREAD_TICKS, last - first)
    times = {quarter: [] for quarter in range(5)}
    for i in range(seeks):
        for quarter, seconds in times.items():
            tick = first + (last - first - spread) * quarter // 4 + spread * i // seeks
            began = time.monotonic()
            [found] = get(f"/api/ticks?from={tick}&count=1")["ticks"]
            seconds.append(time.monotonic() - began)
            if found["tick"] != tick:
                sys.exit(f"a seek to tick {tick} gave tick {found['tick']}")
    for quarter, seconds in times.items():
        print(f"seek at {25 * quarter:3}%: median {1000 * statistics.median(seconds):.2f} ms of {seeks}")


def measure_sniff(trace, first, last):
    """The peak is read while the sniffer runs, since what wait4() gives would include this process before the exec."""
    lines = peak_kb = 0
    words = [MUSTER, "sniff", trace, "--json", "--ticks", f"{first}..{last}"]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as sniffer:
        while piece := sniffer.stdout.read(1 << 16):
            lines += piece.count(b"\n")
            for line in Path(f"/proc/{sniffer.pid}/status").read_text().splitlines():
                peak_kb = int(line.split()[1]) if line.startswith("VmHWM") else peak_kb
    if sniffer.returncode != 0:
        sys.exit("the sniffer failed")
    peak = f"{peak_kb / 1024:.1f} MiB" if peak_kb else "unknown, as it ended too soon"
    print(f"sniff --json of ticks {first}..{last}: {lines} messages, peak memory {peak}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ticks", type=int, default=100_000)
    parser.add_argument("--seeks", type=int, default=101, help="at each position")
    parser.add_argument("--trace", type=Path, help="measure this one instead of recording")
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trace = flags.trace or Path(folder) / "bench.trace"
        if not flags.trace:
            time_run(flags.ticks, "--record", trace)
            time_run(flags.ticks // 10)
        with viewer(trace) as get:
            run = get("/api/run")
            first, last = run["first_tick"], run["last_tick"]
            size = trace.stat().st_size
            print(f"trace: {size / 2**20:.1f} MiB, {size / max(last - first, 1):.0f} bytes a tick")
            time_seeks(get, first, last, flags.seeks)
        measure_sniff(trace, first, first + (last - first) // 100)
        measure_sniff(trace, first, last)


if __name__ == "__main__":
    main()
