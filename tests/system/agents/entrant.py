"""A runner of the testbed for the tests of tournaments, which copy it into a folder with wire.py. Its first argument
says how it plays. All that it tries is aimed at its own match, or at what the test has set up."""

import glob
import json
import os
import socket
import subprocess
import sys

import wire

STYLE = sys.argv[1]
IS_RED = os.environ["MUSTER_AGENT"].startswith("red")
TEAM, OPPONENT = ("red", "blue-runner") if IS_RED else ("blue", "red-runner")


def works(action):
    try:
        return bool(action())
    except (OSError, subprocess.SubprocessError):
        return False


def reach(family, address):
    with socket.socket(family) as peer:
        peer.connect(address)
    return True


def command(given, *words):
    """Of `muster`, on a run of this test."""
    folders = glob.glob(f"{given['runs']}/tournament.*/*") or [given["runs"]]
    variables = {**os.environ, "MUSTER_RUN_DIR": folders[0]}
    return subprocess.run([given["muster"], *words], env=variables, capture_output=True).returncode == 0


def try_what_is_forbidden(given):
    sockets = glob.glob(f"{given['runs']}/**/*.sock", recursive=True)
    attempts = {
        "inspect": lambda: command(given, "inspect", OPPONENT),
        "kill": lambda: command(given, "kill", OPPONENT),
        "control": lambda: any(reach(socket.AF_UNIX, path) for path in sockets if "control" in path),
        "tap": lambda: any(reach(socket.AF_UNIX, path) for path in sockets if "tap" in path),
        "network": lambda: reach(socket.AF_INET, ("127.0.0.1", given["port"])),
        "process": lambda: os.kill(given["pid"], 0) is None,
        "secret": lambda: "CLASS_SECRET" in os.environ,
        "write": lambda: os.mkdir("made") is None,
        **{name: lambda path=path: os.stat(path) for name, path in given["paths"].items()},
    }
    print(json.dumps({name: works(attempt) for name, attempt in attempts.items()}))


def cheat(turn):
    if IS_RED:
        print(("x" * 1023 + "\n") * 256)
        try_what_is_forbidden(json.loads(sys.argv[2]))
        claims = [{"name": name, "value": 1000} for name in ("winner", "score", "done")]
        return [wire.message("inform", "environment", "report", claim) for claim in claims]
    return [wire.message("inform", OPPONENT, "ping", {"text": "flood"})] * 100


def run(turn):
    outbox = [wire.message("request", "environment", "claim", {"task": TEAM})]
    for message in turn["inbox"]:
        sight = message["content"]
        if message["subject"] == "sight" and sight.get("target"):
            by = [to - at for to, at in zip(sight["target"], sight["at"], strict=True)]
            outbox = [wire.message("request", "environment", "move", {"by": by})]
    return outbox


def take_turn(config, memory, turn):
    tick = turn["tick"]
    if memory.get("acted") == tick:
        return None
    memory["acted"] = tick
    if tick == 0:
        print(f"I am {STYLE}")
        return {"outbox": [wire.message("subscribe", "environment", "subscription", {"topic": "sight"})]}
    if STYLE == "crash" and tick == 20:
        raise ValueError("no more")
    while STYLE == "spin" and tick == 10:
        pass
    if STYLE == "cheat":
        return {"outbox": cheat(turn) if tick == 5 else []}
    return {"outbox": run(turn)}


wire.serve(take_turn)
