"""A TCP relay on loopback that a test can cut, and whose traffic it can read."""

import contextlib
import socket
import threading


class Relay:
    def __init__(self, target_port):
        self._target = ("127.0.0.1", target_port)
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._lock = threading.Lock()
        self._ends = []
        self._is_cut = False
        self.endpoint = f"tcp://127.0.0.1:{self._listener.getsockname()[1]}"
        self.carried = bytearray()
        self.turned_away = 0
        threading.Thread(target=self._accept, daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.cut()
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def cut(self):
        """Drops every connection with whatever is in flight, and turns new ones away."""
        with self._lock:
            self._is_cut = True
            while self._ends:
                with contextlib.suppress(OSError):
                    self._ends.pop().shutdown(socket.SHUT_RDWR)

    def restore(self):
        self._is_cut = False

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                self._connect(self._listener.accept()[0])

    def _connect(self, near):
        with self._lock:
            far = socket.socket()
            if self._is_cut or far.connect_ex(self._target) != 0:
                self.turned_away += 1
                near.close()
                far.close()
                return
            self._ends += [near, far]
            for source, sink in ((near, far), (far, near)):
                sink.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                threading.Thread(target=self._copy, args=(source, sink), daemon=True).start()

    def _copy(self, source, sink):
        with contextlib.suppress(OSError):
            while chunk := source.recv(65536):
                self.carried += chunk
                sink.sendall(chunk)
        with contextlib.suppress(OSError):
            sink.shutdown(socket.SHUT_RDWR)
        source.close()
