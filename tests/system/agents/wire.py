"""An agent's side of docs/protocol.md, with nothing of Muster's own code."""

import os

import msgpack
import zmq


def connect(endpoint):
    socket = zmq.Context.instance().socket(zmq.DEALER)
    socket.probe_router = True
    socket.immediate = True
    socket.reconnect_ivl = 10
    socket.linger = 0
    if "MUSTER_SERVER_KEY" in os.environ:
        socket.curve_serverkey = os.environ["MUSTER_SERVER_KEY"].encode()
        socket.curve_publickey = os.environ["MUSTER_PUBLIC_KEY"].encode()
        socket.curve_secretkey = os.environ["MUSTER_SECRET_KEY"].encode()
    socket.connect(endpoint)
    return socket


def message(performative, receiver, subject, content=None, **more):
    return {"performative": performative, "receiver": receiver, "subject": subject, "content": content or {}, **more}


def serve(take_turn):
    """Calls take_turn(config, memory, turn), which may change `memory`, and returns more keys for `done`, or None."""
    socket = connect(os.environ["MUSTER_ENDPOINT"])
    token = os.environ.get("MUSTER_TOKEN") or os.urandom(16).hex()
    hello = {"frame": "hello", "protocol": 1, "name": os.environ["MUSTER_AGENT"], "token": token, "pid": os.getpid()}
    config, memory = None, {}
    while (frame := msgpack.unpackb(socket.recv()))["frame"] != "bye":
        if frame["frame"] == "identify":
            socket.send(msgpack.packb(hello))
        elif frame["frame"] == "welcome":
            config = frame
        elif frame["frame"] == "refused":
            print("refused:", frame["reason"])
            if frame["fatal"]:
                raise SystemExit(1)
        elif frame["frame"] == "turn":
            memory = frame.get("memory", memory)
            more = take_turn(config, memory, frame) or {}
            done = {
                "frame": "done",
                **{key: frame[key] for key in ("epoch", "tick", "round")},
                "memory": memory,
                **more,
            }
            socket.send(msgpack.packb(done))
