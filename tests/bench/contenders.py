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
SLICES = 4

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


def ticks_that_fill(run: Deployment, seconds: float) -> int:
    """Finding that out also warms it up."""
    ticks = 2
    while (took := seconds_for(run, ticks)) < WARM_UP_SHARE * seconds / 2:
        ticks *= 2
    return max(2, round(ticks * seconds / took))


def ticks_a_second(run: Deployment, seconds: float) -> float:
    ticks = ticks_that_fill(run, seconds)
    return ticks / seconds_for(run, ticks)


def ticks_a_second_in_turn(runs: list[Deployment], seconds: float) -> list[float]:
    """All go through the same ticks, a slice at a time, so that they meet the same moods of the machine."""
    ticks = ticks_that_fill(runs[0], seconds / SLICES)
    for run in runs[1:]:
        run.control("step", count=runs[0].control("status")["tick"] - run.control("status")["tick"])
    slices = [[seconds_for(run, ticks) for run in runs] for _ in range(SLICES)]
    return [SLICES * ticks / sum(times) for times in zip(*slices, strict=True)]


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


def check_answers(run: Deployment, awake: int) -> None:
    status = run.control("status")
    if status["metrics"]["received"] != awake * (status["tick"] - 1):
        raise SystemExit(f"not every agent answered every tick: {status}")


def run_ticks(count: int, seconds: float, per_process: int = 1) -> Figures:
    with treadmill({"awake": {"count": count, "per_process": per_process}}) as run:
        figure = ticks_a_second(run, seconds)
        check_answers(run, count)
        own = {row["pid"] for name, row in run.control.ps().items() if name != "environment"}
        return {"figure": figure, "agent_kib": pss_kib(own) / count}


def run_sleepers(awake: int, asleep: int, seconds: float) -> list[float]:
    """Ticks a second without the sleepers, and with them."""
    few: dict[str, dict[str, object]] = {"awake": {"count": awake}}
    sleepers: dict[str, object] = {"count": asleep, "settings": {"exercise": "sleep"}}
    with treadmill(few) as alone, treadmill(few | {"asleep": sleepers}) as crowd:
        figures = ticks_a_second_in_turn([alone, crowd], seconds)
        check_answers(alone, awake)
        check_answers(crowd, awake)
        return figures


def run_stream(seconds: float, burst: int) -> float:
    agents: dict[str, dict[str, object]] = {
        "source": {"settings": {"exercise": "pour", "partner": "sink", "burst": burst}},
        "sink": {"settings": {"exercise": "sleep"}},
    }
    with treadmill(agents, limits={"outbox": burst, "mailbox": burst}) as run:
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
        medians: list[float] = []
        end = time.perf_counter() + seconds
        while not medians or time.perf_counter() < end:
            run.control("step", count=130)  # more than a thousand trips, at eight a tick
            medians.append(run.control("status")["metrics"]["reports"]["trip_us"])
        return float(sorted(medians)[len(medians) // 2])


def run_goal_game(seconds: float, soldiers: int) -> Figures:
    flags = [f"--set=agents.{team}-soldier.count={soldiers // 2}" for team in ("red", "blue")]
    with deploy("goal-game", "--deadline", 60, *flags) as run:
        run.control("step", count=31)  # every soldier has looked for a goal
        return {"figure": ticks_a_second(run, seconds), "total_kib": pss_kib(pids_of(run))}


def run_watched_games(seconds: float) -> list[float]:
    """Ticks a second of the shipped goal game: as it is, recorded, and with a sniffer."""
    with contextlib.ExitStack() as stack:
        record = ("--record", f"{stack.enter_context(tempfile.TemporaryDirectory())}/trace")
        runs = [stack.enter_context(deploy("goal-game", "--deadline", 60, *flags)) for flags in ((), record, ())]
        stack.enter_context(runs[2].sniffed())
        runs[0].control("step", count=31)
        figures = ticks_a_second_in_turn(runs, seconds)
    return figures


def run_paused(seconds: float) -> float:
    """The percentage of one core that all processes of a paused goal game take."""
    with deploy("goal-game") as run:
        run.control("step", count=30)
        pids = pids_of(run)
        before = cpu_s(pids)
        time.sleep(seconds)
        return 100 * (cpu_s(pids) - before) / seconds
