"""Runs Muster and its peers through one exercise each, and returns what was measured."""

import contextlib
import json
import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from deployment import BUILD, MUSTER, ROOT, Deployment, cpu_s, deploy

PROGRAMS = BUILD / "tests" / "bench"
SETTLING_TICKS = 31  # after which every soldier has looked for a goal
SLICES = 8
TICKING_PEERS = ("zeromq", "socketpair")

Figures = dict[str, float]


def pss_kib(pids: Iterable[int]) -> float:
    lines = (line for pid in pids for line in Path(f"/proc/{pid}/smaps_rollup").read_text().splitlines())
    return sum(int(line.split()[1]) for line in lines if line.startswith("Pss:"))


@contextlib.contextmanager
def started(*words: object) -> Iterator["subprocess.Popen[str]"]:
    """Ends the process, and those that it has started, afterwards."""
    with subprocess.Popen(
        [*map(str, words)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
        start_new_session=True,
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


@dataclass
class Peer:
    name: str
    hub: "subprocess.Popen[str]"
    members: list[int]
    joined_s: float

    def read(self) -> float:
        assert self.hub.stdout
        if not (line := self.hub.stdout.readline()):
            raise SystemExit(f"the {self.name} peer failed with {len(self.members)} members")
        return float(line)

    def step(self, ticks: int) -> None:
        print(ticks, file=self.hub.stdin, flush=True)
        self.read()


@contextlib.contextmanager
def peer(name: str, job: str, members: int, seconds: float = 0) -> Iterator[Peer]:
    with address_for(name) as address:
        began = time.perf_counter()
        with started(PROGRAMS / f"peer_{name}", job, address, members, seconds) as hub:
            assert hub.stdout
            pids = [int(word) for word in hub.stdout.readline().split()]
            yield Peer(name, hub, pids, time.perf_counter() - began)


def run_pair(name: str, job: str, seconds: float) -> float:
    with peer(name, job, 2, seconds) as pair:
        return pair.read()


def seconds_for(run: Deployment | Peer, ticks: int) -> float:
    began = time.perf_counter()
    run.step(ticks)
    return time.perf_counter() - began


def ticks_that_fill(run: Deployment | Peer, seconds: float) -> int:
    """Finding that out also warms it up."""
    ticks = 2
    while (took := seconds_for(run, ticks)) < seconds / 2:
        ticks *= 2
    return max(2, round(ticks * seconds / took))


def ticks_a_second(runs: Sequence[Deployment | Peer], seconds: float, alike: Sequence[Deployment] = ()) -> list[float]:
    """They are timed in turn, a slice at a time, so that they meet the same moods of the machine. Those that are
    `alike` go through the very same ticks."""
    sizes = {id(run): ticks_that_fill(run, seconds / SLICES) for run in runs}
    furthest = max((run.tick for run in alike), default=0)
    for run in alike:
        run.step(1 + furthest - run.tick)
        sizes[id(run)] = sizes[id(alike[0])]
    slices = [[seconds_for(run, sizes[id(run)]) for run in runs] for _ in range(SLICES)]
    return [SLICES * sizes[id(run)] / sum(times) for run, *times in zip(runs, *slices, strict=True)]


def pids_of(run: Deployment) -> set[int]:
    return {run.process.pid, *(row["pid"] for row in run.control.ps().values())}


@contextlib.contextmanager
def scenario_of(agents: dict[str, dict[str, object]]) -> Iterator[str]:
    entries = {name: {"role": "runner", **entry} for name, entry in agents.items()}
    scenario = {
        "version": 1,
        "world": "treadmill",
        "plugin": str(PROGRAMS / "treadmill.so"),
        "ontologies": [str(ROOT / "tests/bench/treadmill/parcel.yaml")],
        "agents": entries,
    }
    with tempfile.NamedTemporaryFile("w", suffix=".yaml") as file:
        json.dump(scenario, file)
        file.flush()
        yield file.name


@contextlib.contextmanager
def treadmill(agents: dict[str, dict[str, object]], *flags: str) -> Iterator[Deployment]:
    with scenario_of(agents) as scenario, deploy(scenario, *flags) as run:
        yield run


def launch_muster(count: int) -> float:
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


def run_launches(count: int) -> Figures:
    """Each has the machine to itself: one that starts beside another's processes takes up to twice as long."""
    seconds = {"muster": launch_muster(count)}
    for name in TICKING_PEERS:
        with peer(name, "ticks", count) as launched:
            seconds[name] = launched.joined_s
    return seconds


def check_answers(run: Deployment, awake: int) -> None:
    status = run.control("status")
    if status["metrics"]["received"] != awake * (status["tick"] - 1):
        raise SystemExit(f"not every agent answered every tick: {status}")


def run_ticks(count: int, seconds: float) -> dict[str, Figures]:
    with contextlib.ExitStack() as stack:
        run = stack.enter_context(treadmill({"awake": {"count": count}}))
        peers = {name: stack.enter_context(peer(name, "ticks", count)) for name in TICKING_PEERS}
        own, *others = ticks_a_second([run, *peers.values()], seconds)
        check_answers(run, count)
        agents = {row["pid"] for name, row in run.control.ps().items() if name != "environment"}
        return {"muster": {"figure": own, "agent_kib": pss_kib(agents) / count}} | {
            name: {"figure": figure, "agent_kib": pss_kib(each.members) / count}
            for (name, each), figure in zip(peers.items(), others, strict=True)
        }


def run_sleepers(awake: int, asleep: int, seconds: float) -> list[float]:
    """Ticks a second without the sleepers, and with them."""
    few: dict[str, dict[str, object]] = {"awake": {"count": awake}}
    sleepers: dict[str, object] = {"count": asleep, "settings": {"exercise": "sleep"}}
    with treadmill(few) as alone, treadmill(few | {"asleep": sleepers}) as crowd:
        figures = ticks_a_second([alone, crowd], seconds, alike=[alone, crowd])
        check_answers(alone, awake)
        check_answers(crowd, awake)
        return figures


@contextlib.contextmanager
def stream(burst: int, *flags: str, built_in: bool = False) -> Iterator[Deployment]:
    agents: dict[str, dict[str, object]] = {
        "source": {"settings": {"exercise": "pour", "partner": "sink", "burst": burst, "built_in": built_in}},
        "sink": {"settings": {"exercise": "sleep"}},
    }
    with treadmill(agents, *flags) as run:
        yield run
        run.control("stop")
        if run.summary()["messages"] != burst * run.tick:
            raise SystemExit("the stream was not delivered as it was sent")


def run_stream(seconds: float, burst: int) -> float:
    with stream(burst) as run:
        return burst * ticks_a_second([run], seconds)[0]


def run_concepts(seconds: float, burst: int, *flags: str) -> list[float]:
    """Nanoseconds for a message of a user's concept, and for one of the world's."""
    with stream(burst, *flags) as users, stream(burst, *flags, built_in=True) as worlds:
        return [1e9 / (burst * rate) for rate in ticks_a_second([users, worlds], seconds, alike=[users, worlds])]


def run_ping(seconds: float) -> float:
    agents: dict[str, dict[str, object]] = {
        "asker": {"settings": {"exercise": "ping", "partner": "answerer"}},
        "answerer": {"settings": {"exercise": "sleep"}},
    }
    with treadmill(agents) as run:
        medians: list[float] = []
        end = time.perf_counter() + seconds
        while not medians or time.perf_counter() < end:
            run.step(130)  # more than a thousand trips, at eight a tick
            medians.append(run.control("status")["metrics"]["reports"]["trip_us"])
        return float(sorted(medians)[len(medians) // 2])


def run_armies(seconds: float, sizes: Sequence[int]) -> list[Figures]:
    """The goal game with each number of soldiers. The smallest comes first, to be weighed before others share its
    libraries."""
    with contextlib.ExitStack() as stack:
        runs, weights = [], []
        for soldiers in sizes:
            flags = [f"--set=agents.{team}-soldier.count={soldiers // 2}" for team in ("red", "blue")]
            runs.append(stack.enter_context(deploy("goal-game", *flags)))
            runs[-1].step(SETTLING_TICKS)
            weights.append(pss_kib(pids_of(runs[-1])) / 1024)
        rates = ticks_a_second(runs, seconds)
    return [{"ms": 1000 / rate, "mib": mib} for rate, mib in zip(rates, weights, strict=True)]


def run_games(seconds: float) -> list[float]:
    """Ticks a second of the shipped goal game in process and in processes; then those of bare libzmq."""
    with contextlib.ExitStack() as stack:
        games = [stack.enter_context(deploy("goal-game", *flags)) for flags in (["--in-process"], [])]
        for game in games:
            game.step(SETTLING_TICKS)
        bare = stack.enter_context(peer("zeromq", "ticks", len(games[1].control.ps()) - 1))
        return ticks_a_second([*games, bare], seconds)


def run_watched_games(seconds: float) -> list[float]:
    """Ticks a second of the shipped goal game as it is, recorded, and with a sniffer."""
    with contextlib.ExitStack() as stack:
        record = ("--record", f"{stack.enter_context(tempfile.TemporaryDirectory())}/trace")
        games = [stack.enter_context(deploy("goal-game", *flags)) for flags in ((), record, ())]
        stack.enter_context(games[2].sniffed())
        games[0].step(SETTLING_TICKS)
        return ticks_a_second(games, seconds, alike=games)


def run_paused(seconds: float) -> float:
    """The percentage of one core that all processes of a paused goal game take."""
    with deploy("goal-game") as run:
        run.step(SETTLING_TICKS)
        pids = pids_of(run)
        before = cpu_s(pids)
        time.sleep(seconds)
        return 100 * (cpu_s(pids) - before) / seconds
