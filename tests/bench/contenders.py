"""Runs Muster and its peers through one exercise each, and returns what was measured."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from deployment import BUILD, MUSTER, Deployment, cpu_s, deploy

PROGRAMS = BUILD / "tests" / "bench"
WARM_UP_SHARE = 0.2

Figures = dict[str, float]


def pss_kib(pids: Iterable[int]) -> float:
    lines = (line for pid in pids for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))


@contextlib.contextmanager
def started(*words: object) -> Iterator["subprocess.Popen[str]"]:
    """Ends the process, and those that it has started, afterwards."""
    with subprocess.Popen(
        [*map(str, words)], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, start_new_session=True
    ) as process:
        try:
            yield process
        finally:
            os.killpg(process.pid, signal.SIGKILL)
            assert process.stdout
            process.stdout.read()  # it ends when the last of them has gone


@contextlib.contextmanager
def address_for(peer: str) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as folder:
        if peer != "nats":
            yield f"ipc://{folder}/hub"
            return
        with started("nats-server", "--addr", "127.0.0.1", "--port", -1, "--ports_file_dir", folder) as server:
            ports = Path(folder) / f"nats-server_{server.pid}.ports"
            while not (ports.exists() and ports.read_text()):
                if server.poll() is not None:
                    raise SystemExit("nats-server did not start")
                time.sleep(0.01)
            yield json.loads(ports.read_text())["nats"][0]


def run_peer(peer: str, job: str, members: int, seconds: float) -> Figures:
    with address_for(peer) as address:
        began = time.perf_counter()
        with started(PROGRAMS / f"peer_{peer}", job, address, members, seconds) as hub:
            assert hub.stdout
            pids = [int(word) for word in hub.stdout.readline().split()]
            joined_s = time.perf_counter() - began
            figure = hub.stdout.readline()
            if not figure:
                raise SystemExit(f"the {peer} peer failed at {job} with {members} members")
            return {"figure": float(figure), "joined_s": joined_s, "agent_kib": pss_kib(pids) / members}


def seconds_for(run: Deployment, ticks: int) -> float:
    began = time.perf_counter()
    run.control("step", count=ticks)
    return time.perf_counter() - began


def ticks_a_second(run: Deployment, seconds: float) -> float:
    """The warm-up also finds how many ticks fill the time."""
    ticks = 2
    while (took := seconds_for(run, ticks)) < WARM_UP_SHARE * seconds / 2:
        ticks *= 2
    ticks = max(2, round(ticks * seconds / took))
    return ticks / seconds_for(run, ticks)


def pids_of(run: Deployment) -> set[int]:
    return {run.process.pid, *(row["pid"] for row in run.control.ps().values())}


@contextlib.contextmanager
def scenario_of(agents: dict[str, dict[str, object]], **more: object) -> Iterator[str]:
    entries = {name: {"role": "runner", **entry} for name, entry in agents.items()}
    scenario = {"version": 1, "world": "treadmill", "plugin": str(PROGRAMS / "treadmill.so"), "agents": entries, **more}
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        json.dump(scenario, file)
        file.flush()
        yield file.name


@contextlib.contextmanager
def treadmill(agents: dict[str, dict[str, object]], **more: object) -> Iterator[Deployment]:
    with scenario_of(agents, **more) as scenario, deploy(scenario, "--deadline", 60) as run:
        yield run


def run_launch(count: int) -> float:
    """`--detach` returns when every agent has joined."""
    with scenario_of({"awake": {"count": count}}) as scenario, tempfile.TemporaryDirectory() as folder:
        variables = {**os.environ, "MUSTER_RUN_DIR": folder}
        began = time.perf_counter()
        subprocess.run(
            [MUSTER, "run", scenario, "--paused", "--detach"], env=variables, check=True, capture_output=True
        )
        took = time.perf_counter() - began
        subprocess.run([MUSTER, "stop"], env=variables, check=True, capture_output=True)
        return took


def run_ticks(awake: int, seconds: float, asleep: int = 0, per_process: int = 1) -> Figures:
    agents: dict[str, dict[str, object]] = {
        "awake": {"count": awake, "per_process": per_process},
        "asleep": {"count": asleep, "settings": {"exercise": "sleep"}},
    }
    with treadmill(agents) as run:
        figure = ticks_a_second(run, seconds)
        status = run.control("status")
        if status["metrics"]["received"] != awake * (status["tick"] - 1):
            raise SystemExit(f"not every agent answered every tick: {status}")
        own = {row["pid"] for name, row in run.control.ps().items() if name != "environment"}
        return {"figure": figure, "agent_kib": pss_kib(own) / (awake + asleep)}


def run_stream(seconds: float, burst: int = 1000) -> float:
    agents: dict[str, dict[str, object]] = {
        "source": {"settings": {"exercise": "pour", "partner": "sink", "burst": burst}},
        "sink": {"settings": {"exercise": "sleep"}},
    }
    with treadmill(agents, limits={"outbox": burst}) as run:
        figure = burst * ticks_a_second(run, seconds)
        ticks = run.control("status")["tick"]
        run.control("stop")
        if run.summary()["messages"] != burst * ticks:
            raise SystemExit("the stream was not delivered as it was sent")
        return figure


def run_ping(seconds: float) -> float:
    agents: dict[str, dict[str, object]] = {
        "asker": {"settings": {"exercise": "ping", "partner": "answerer"}},
        "answerer": {"settings": {"exercise": "sleep"}},
    }
    with treadmill(agents) as run:
        medians, end = [], time.perf_counter() + seconds
        while not medians or time.perf_counter() < end:
            run.control("step", count=130)  # more than a thousand trips, at eight a tick
            medians.append(run.control("status")["metrics"]["reports"]["trip_us"])
        return float(sorted(medians)[len(medians) // 2])


def run_goal_game(seconds: float, soldiers: int = 12, watcher: str = "") -> Figures:
    """`watcher` is "record", "sniff" or nothing."""
    flags = [f"--set=agents.{team}-soldier.count={soldiers // 2}" for team in ("red", "blue")]
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        flags += ["--record", f"{folder}/trace"] if watcher == "record" else []
        run = stack.enter_context(deploy("goal-game", "--deadline", 60, *flags))
        if watcher == "sniff":
            stack.enter_context(run.sniffed())
        run.control("step", count=31)  # every soldier has looked for a goal
        return {"figure": ticks_a_second(run, seconds), "total_kib": pss_kib(pids_of(run))}


def run_paused(seconds: float) -> float:
    """The percentage of one core that all processes of a paused goal game take."""
    with deploy("goal-game") as run:
        run.control("step", count=30)
        pids = pids_of(run)
        before = cpu_s(pids)
        time.sleep(seconds)
        return 100 * (cpu_s(pids) - before) / seconds
