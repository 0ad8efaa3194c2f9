"""A client of the control socket, for what starting `muster` would be too slow or too well-behaved to do."""

import contextlib
import os
import signal
import time
import uuid

import msgpack
import zmq

# Only a failure ever waits this long.
PATIENCE_S = 120


class Peer:
    """One connection to a socket in a deployment's folder."""

    def __init__(self, folder, name):
        self._folder = os.open(folder, os.O_PATH)  # the folder's own path may be too long for a socket's name
        self.socket = zmq.Context.instance().socket(zmq.DEALER)
        self.socket.probe_router = self.socket.immediate = True
        self.socket.reconnect_ivl = 1
        self.socket.linger = 0
        self.socket.rcvtimeo = self.socket.sndtimeo = PATIENCE_S * 1000
        self.socket.connect(f"ipc:///proc/self/fd/{self._folder}/{name}")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()
        os.close(self._folder)

    def send(self, frame):
        self.socket.send(msgpack.packb(frame))

    def receive(self):
        return msgpack.unpackb(self.socket.recv())


class Control:
    def __init__(self, folder):
        self.folder = folder

    def reply(self, command, **fields):
        """Sends a request, again to each new environment process, until one replies."""
        request = {"frame": "request", "protocol": 1, "id": uuid.uuid4().hex, "command": command, **fields}
        with Peer(self.folder, "control.sock") as peer:
            while (frame := peer.receive())["frame"] != "reply":
                with contextlib.suppress(zmq.Again):  # the connection has gone, and the next one will ask again
                    peer.socket.send(msgpack.packb(request), zmq.DONTWAIT)
            return frame

    def __call__(self, command, **fields):
        reply = self.reply(command, **fields)
        assert not reply.get("error"), reply["error"]
        return reply.get("result")

    def change(self, **event):
        return self("change", event={"tick": 0, **event})

    def ps(self):
        return {row["name"]: row for row in self("ps")}

    def memory(self, agent):
        return self("inspect", agent=agent)["memory"]

    def await_successors(self, pids):
        """Waits until each name in `pids` is up with another pid than the one given."""
        end = time.monotonic() + PATIENCE_S
        while True:
            rows = self.ps()
            if all(rows[name]["state"] == "up" and rows[name]["pid"] not in (pid, None) for name, pid in pids.items()):
                return
            assert time.monotonic() < end, f"{sorted(pids)} never came back: {rows}"

    def kill_9(self, *names):
        """Returns the seconds from the kills until every successor is up."""
        rows = self.ps()
        pids = {name: rows[name]["pid"] for name in names}
        began = time.monotonic()
        for pid in pids.values():
            os.kill(pid, signal.SIGKILL)
        self.await_successors(pids)
        return time.monotonic() - began
