"""A slow service on loopback, for the outside calls of tests/testbed/asker.c."""

import collections
import contextlib
import socketserver
import threading

from harness import BUILD, PATIENCE_S


class Service(socketserver.ThreadingTCPServer):
    """Holds each question until the test lets it go, and answers "ann 1" with "re: ann 1" unless `answers` has it."""

    daemon_threads = True
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), None)
        self.asked = collections.Counter()
        self.answers = {}
        self.most_at_once = self._at_once = 0
        self._free, self._frees_all, self._changed = set(), False, threading.Condition()
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def finish_request(self, connection, _):
        question = connection.recv(256).decode()
        self.hold(question)
        with contextlib.suppress(OSError):  # the asker may have been killed
            connection.sendall(self.answers.get(question, f"re: {question}").encode())

    def hold(self, question):
        with self._changed:
            self.asked[question] += 1
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
            self._changed.notify_all()
            self._changed.wait_for(lambda: self._frees_all or question in self._free)
            self._at_once -= 1

    def await_questions(self, count):
        """Waits until it has been asked so often in all."""
        with self._changed:
            assert self._changed.wait_for(lambda: self.asked.total() >= count, PATIENCE_S), self.asked

    def release(self, *questions):
        """Lets these be answered from now on; or, without any, all."""
        with self._changed:
            self._free.update(questions)
            self._frees_all = self._frees_all or not questions
            self._changed.notify_all()

    def switch_off(self):
        self.release()
        self.shutdown()
        self.server_close()

    def askers(self, count, per_process=1, **settings):
        """A scenario's entry."""
        command = [str(BUILD / "libexec/muster/testbed/asker")]
        settings = {"port": self.server_address[1], **settings}
        return {"role": "asker", "command": command, "count": count, "per_process": per_process, "settings": settings}
