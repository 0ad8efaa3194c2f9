"""An agent for the tests of sandboxes and budgets, which copy it into a folder with wire.py. Its argument says what it
does at tick 1. Whatever it takes is bounded, so that it is harmless without a sandbox too."""

import ctypes
import json
import os
import signal
import socket
import sys
import time

import msgpack
import wire
import zmq


def outcome(action, *arguments):
    try:
        action(*arguments)
    except OSError as error:
        return error.strerror
    return "done"


def write(path, size=1):
    with open(path, "wb") as file:
        file.write(bytes(size))


def connect(family, address):
    with socket.socket(family) as peer:
        peer.connect(address)


def look_around(asked):
    """`asked` has the files, listeners and process that the test has set up."""
    seen = {
        "exists": [path for path in asked["paths"] if os.path.exists(path)],
        "written": [path for path in asked["folders"] if outcome(write, f"{path}/new") == "done"],
        "large": outcome(write, "/tmp/large" if os.getppid() == 1 else os.devnull, 65 << 20),
        "tcp": outcome(connect, socket.AF_INET, ("127.0.0.1", asked["port"])),
        "abstract": outcome(connect, socket.AF_UNIX, "\0" + asked["abstract"]),
        "signal": outcome(os.kill, asked["pid"], 0),
        "processes": sorted(int(name) for name in os.listdir("/proc") if name.isdigit()),
        "first": outcome(open, "/proc/1/environ"),
        "vsock": outcome(socket.socket, socket.AF_VSOCK),
        "memfd": outcome(os.memfd_create, "unused"),
        "namespace": ctypes.CDLL(None).unshare(0x10000000),
        "variables": dict(os.environ),
    }
    print(json.dumps(seen))


def pose_as(name):
    """Sends what would take over another agent, or an external one, and prints the answers."""
    peer = wire.connect(os.environ["MUSTER_ENDPOINT"])
    offer = {"frame": "host", "protocol": 1, "id": "mine", "agents": [name], "borrow": True, "children": []}
    for frame in (offer, {"frame": "hello", "protocol": 1, "name": name, "token": "dbg-mine"}):
        peer.send(msgpack.packb(frame))
        while (answer := msgpack.unpackb(peer.recv()))["frame"] == "identify":
            pass
        print(answer["frame"], answer.get("reason"))
    peer.close()


def spin(seconds):
    end = time.process_time() + seconds
    while time.process_time() < end:
        pass


def spin_in_children():
    for _ in range(200):
        if (child := os.fork()) == 0:
            spin(0.05)
            os._exit(0)
        os.waitpid(child, 0)


def fork_many():
    for _ in range(300):
        outcome(os.posix_spawn, "/bin/sleep", ["sleep", "60"], {})
    time.sleep(60)


def flood_broker():
    peer = zmq.Context.instance().socket(zmq.DEALER)
    peer.connect(os.environ["MUSTER_ENDPOINT"])
    for _ in range(3000):
        peer.send(msgpack.packb({"frame": "done", "epoch": 0, "tick": 0, "round": 0}))
    time.sleep(60)


def hoard():
    kept = b"x" * (100 << 20)
    time.sleep(60)
    return kept


def make_files():
    for number in range(10100):
        write(f"/tmp/{number}", 0)
    time.sleep(60)


def spin_and_die():
    spin(0.2)
    os.kill(os.getpid(), signal.SIGKILL)


def pings(count, receiver, size=0):
    return [wire.message("inform", receiver, "ping", {"text": "x" * size})] * count


DEEDS = {
    "nothing": lambda: None,
    "spin": lambda: spin(20),
    "work": lambda: spin(0.3),
    "spin-in-children": spin_in_children,
    "spin-and-die": spin_and_die,
    "sleep": lambda: time.sleep(60),
    "hoard": hoard,
    "crash": lambda: 1 / 0,
    "babble": lambda: os._exit(os.write(1, b"\xff\x1b\0" * 500 + "é".encode() * 500) > 0),
    "fork": fork_many,
    "flood-broker": flood_broker,
    "flood-log": lambda: print(("x" * 1023 + "\n") * 8192),
    "make-files": make_files,
    "slow-call": lambda: [wire.message("request", "environment", "outside-call", {"key": "k", "waits": True})],
    "mail": lambda count, receiver, size=0: pings(int(count), receiver, int(size)),
    "report": lambda count: [
        wire.message("inform", "environment", "report", {"name": f"{os.environ['MUSTER_AGENT']}-{number}", "value": 1})
        for number in range(int(count))
    ],
}


stumbled = set()


def take_turn(config, memory, turn):
    for message in turn["inbox"]:
        memory[message["sender"]] = memory.get(message["sender"], 0) + 1
    memory["seed"] = turn["seed"]
    if sys.argv[1] == "stumble" and turn["tick"] not in stumbled:
        stumbled.add(turn["tick"])
        return {"wake": "invalid"}
    if turn["tick"] >= 1 and "acted" not in memory:
        memory["acted"] = True
        outbox = DEEDS[sys.argv[1]](*sys.argv[2:]) if sys.argv[1] in DEEDS else None
        return {"wake": turn["tick"] + 1, "outbox": outbox or []}
    return {"wake": turn["tick"] + 1}


if sys.argv[1] == "look":
    look_around(json.loads(sys.argv[2]))
elif sys.argv[1] == "pose":
    pose_as(sys.argv[2])
elif sys.argv[1] == "stay-away":
    time.sleep(60)
wire.serve(take_turn)
