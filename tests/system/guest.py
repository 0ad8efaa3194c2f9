"""An external agent that the test itself plays, frame by frame."""

from control import Peer

GUEST = {"role": "guest", "external": True}


class Guest(Peer):
    def __init__(self, control):
        super().__init__(control.folder, "agents.sock")
        self.expect("identify")

    def expect(self, kind):
        """The next frame, which must be of this kind. An `identify` may come at any time."""
        while (frame := self.receive())["frame"] == "identify" != kind:
            pass
        assert frame["frame"] == kind, frame
        return frame

    def hello(self, name="guest", **fields):
        self.send({"frame": "hello", "protocol": 1, "name": name, "token": "mine", **fields})

    def join(self):
        self.hello()
        return self.expect("welcome")

    def done(self, turn, **fields):
        echo = {key: turn[key] for key in ("epoch", "tick", "round")}
        self.send({"frame": "done", **echo, "wake": turn["tick"] + 1, **fields})

    def answer(self, turn, **fields):
        """Returns the next turn."""
        self.done(turn, **fields)
        return self.expect("turn")

    def refusal(self):
        return self.expect("refused")["reason"]
