"""make.py RELEASED_CHECKOUT EMPTY_FOLDER: makes the samples with Muster 0.1.0. See README.md."""

import json
import lzma
import os
import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
CHECKOUT, PROJECT = map(Path, sys.argv[1:])
MUSTER = CHECKOUT / "build/bin/muster"
VARIABLES = {"PATH": "/usr/bin:/bin", "PYTHONPATH": str(PROJECT), "MUSTER_RUN_DIR": str(PROJECT / "run")}

# Each sample's flags, and the ticks before and after its snapshot.
WORLDS = {
    "goal-game": (["--set", "settings.scenery=null", "--set", "agents.blue-soldier.count=2"], 20),
    "ball-game": (["--set", "settings.team_size=2"], 20),
    "billiards": ([], 30),
    "flock": (["--set", "settings.area=10"], 10),
    "g-bots": (["--set", "settings.weights=null"], 8),
}


def muster(*words: object, folder: Path = PROJECT) -> str:
    return subprocess.check_output([MUSTER, *map(str, words)], cwd=folder, env=os.environ | VARIABLES, text=True)


def ask(*words: object) -> list[Any]:
    return [json.loads(line) for line in muster(*words, "--json").splitlines()]


def view(trace: str, paths: list[str]) -> dict[str, Any]:
    with subprocess.Popen([MUSTER, "view", trace, "--port", "0"], cwd=PROJECT, stdout=subprocess.PIPE) as server:
        assert server.stdout
        [(site, token)] = re.findall(r"(http://[^/]+)\S*=(\w+)", server.stdout.readline().decode())
        requests = {path: urllib.request.Request(site + path, headers={"X-Muster-Token": token}) for path in paths}
        answers = {path: json.load(urllib.request.urlopen(request)) for path, request in requests.items()}
        server.terminate()
    return answers


def start(name: str, scenario: str, *flags: str) -> None:
    muster("run", scenario, *flags, "--detach", "--paused", "--deadline", 1000, "--record", f"{name}.trace")


def finish(name: str, ticks: int) -> None:
    trace, snapshot = f"{name}.trace", f"{name}.snapshot"
    [saved] = ask("snapshot", snapshot)
    muster("step", ticks)
    [summary] = ask("stop")
    messages = ask("sniff", trace)
    api = view(trace, ["/api/run", "/api/ticks?count=64&routine=1"])
    agents = [agent["name"] for agent in api["/api/run"]["agents"]]
    expected = {
        "summary": {key: summary[key] for key in ("ticks", "digest", "messages", "metrics", "agents_down")},
        "snapshot_tick": saved["tick"],
        "sniff": messages,
        "why": ask("why", messages[-1]["id"], trace),
        "inspect": {agent: ask("inspect", agent, trace, "--tick", saved["tick"])[0] for agent in agents},
        "view": api,
    }
    home = HERE.parents[1] / "worlds" / name / "tests/released" if name in WORLDS else HERE
    (home / f"{name}.json.xz").write_bytes(lzma.compress(json.dumps(expected).encode()))
    for file in (trace, snapshot):
        shutil.copy(PROJECT / file, home)


def main() -> None:
    for folder in ("scenarios", "maps", "rules"):
        shutil.copytree(CHECKOUT / "launch" / folder, PROJECT / folder)
    shutil.copytree(HERE / "own", PROJECT, dirs_exist_ok=True)
    for name, (flags, ticks) in WORLDS.items():
        start(name, f"scenarios/{name}.yaml", *flags)
        muster("step", ticks)
        finish(name, ticks)
    start("own", "scenario.yaml")
    muster("step", 5)
    muster("add", "cy", "--role", "talker", "--", "python3", "-Bm", "agent", folder=Path("/"))
    muster("step", 5)
    muster("kill", "bob")
    muster("set", "radio.loss=0.2")
    muster("send", "--to", "ann", "--performative", "request", "--subject", "ping", "--content", '{"text": "hello"}')
    muster("step", 9)
    finish("own", 20)


main()
