"""A DEALER socket that carries frames. ZeroMQ connects it again whenever it drops."""

import contextlib
import os
import socket
from collections.abc import Mapping

from muster.errors import MusterError
from muster.gym.libraries import msgpack, zmq
from muster.message import Frame

PROTOCOL_VERSION = 1

_RECONNECT_MS = 10
_RECONNECT_MAX_MS = 100
_HEARTBEAT_MS = 2000
_HEARTBEAT_TIMEOUT_MS = 10000
_KEY_LENGTH = 40
_KEY_OPTIONS = {
    "MUSTER_SERVER_KEY": zmq.CURVE_SERVERKEY,
    "MUSTER_PUBLIC_KEY": zmq.CURVE_PUBLICKEY,
    "MUSTER_SECRET_KEY": zmq.CURVE_SECRETKEY,
}


def hello(name: str, token: str) -> Frame:
    return {"frame": "hello", "protocol": PROTOCOL_VERSION, "name": name, "token": token, "pid": os.getpid()}


def _needs_ipv6(endpoint: str) -> bool:
    """ZeroMQ looks a name up in one family only. As the environment does, this prefers IPv4."""
    host = endpoint.removeprefix("tcp://").rpartition(":")[0] if endpoint.startswith("tcp://") else ""
    if not host or "[" in host:
        return "[" in host
    try:
        return all(found[0] == socket.AF_INET6 for found in socket.getaddrinfo(host, None))
    except (OSError, UnicodeError):
        return False


class Connection:
    def __init__(self, context: "zmq.Context[zmq.Socket[bytes]]", endpoint: str, keys: Mapping[str, str]) -> None:
        """For a tcp:// endpoint, `keys` has the three MUSTER_*_KEY variables. Destroying `context` closes it."""
        self.socket = context.socket(zmq.DEALER)
        self._monitor: zmq.Socket[bytes] | None = None
        self.socket.set(zmq.LINGER, 0)
        self.socket.set(zmq.IMMEDIATE, 1)
        self.socket.set(zmq.PROBE_ROUTER, 1)
        self.socket.set(zmq.RECONNECT_IVL, _RECONNECT_MS)
        self.socket.set(zmq.IPV6, _needs_ipv6(endpoint))
        try:
            if endpoint.startswith("tcp://"):
                self._secure(keys)
            self.socket.connect(endpoint)
        except zmq.ZMQError as error:
            raise MusterError(f"cannot connect to {endpoint}: {zmq.strerror(error.errno or 0)}") from None

    def _secure(self, keys: Mapping[str, str]) -> None:
        for variable, option in _KEY_OPTIONS.items():
            if len(keys.get(variable, "")) != _KEY_LENGTH:
                raise MusterError(f"tcp:// needs a key of {_KEY_LENGTH} characters in {variable}")
            self.socket.set(option, keys[variable].encode())
        self.socket.set(zmq.RECONNECT_IVL_MAX, _RECONNECT_MAX_MS)
        self.socket.set(zmq.HEARTBEAT_IVL, _HEARTBEAT_MS)
        self.socket.set(zmq.HEARTBEAT_TIMEOUT, _HEARTBEAT_TIMEOUT_MS)
        self._monitor = self.socket.get_monitor_socket(zmq.EVENT_HANDSHAKE_FAILED_AUTH)

    def send(self, frame: Frame) -> None:
        """Drops the frame if there is no connection, since the broker asks again on the next one."""
        with contextlib.suppress(zmq.Again):
            self.socket.send(msgpack.packb(frame), zmq.DONTWAIT)

    def receive(self) -> Frame:
        if self._monitor and self._monitor in zmq.select([self.socket, self._monitor], [], [])[0]:
            raise MusterError("the environment refused this key")
        frame: Frame = msgpack.unpackb(self.socket.recv())
        return frame
