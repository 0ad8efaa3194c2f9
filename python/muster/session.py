"""An agent process's side of the protocol."""

import json
import os
import re
import shlex
import shutil
import sys
import time

from muster import global_random
from muster.concepts import Concepts, Description
from muster.config import Welcome
from muster.connection import Connection, hello
from muster.errors import MusterError
from muster.labels import Labels
from muster.libraries import msgpack, zmq
from muster.message import Frame
from muster.role import Role
from muster.runtime import Runtime

_FLUSH_SECONDS = 0.02  # a host sends the answers that it has by then, since the deadline is each agent's own
_FRAME_MAX_BYTES = 4 * 2**20
_DESCRIBE: Frame = {"frame": "describe"}


class Session:
    def __init__(self, role: Role, connection: Connection, name: str, token: str) -> None:
        self._role = role
        self._connection = connection
        self._hello = hello(name, token) | {"can_host": True}
        self._owes_hello = False
        self._descriptions: list[Description] = []
        self._concepts = Concepts()
        self._held: list[Frame] | None = []
        """The frames that wait for the ontology, or None if that is up to date."""
        self._runtimes: list[Runtime] = []
        self._labels: Labels | None = None

    def converse(self) -> None:
        while (frame := self._connection.receive())["frame"] != "bye":
            self._take(frame)

    def _take(self, frame: Frame) -> None:
        """Frames of other kinds are for later versions, and are ignored."""
        match frame["frame"]:
            case "welcome" | "turn" | "turns" if self._held is not None:
                self._held.append(frame)
            case "turn":
                self._connection.send(self._take_turn(0, frame))
            case "turns":
                self._take_turns(frame)
            case "identify":
                self._owes_hello = self._held is not None
                self._connection.send(_DESCRIBE if self._owes_hello else self._hello)
            case "ontology":
                self._learn(frame["concepts"])
            case "welcome" if self._runtimes:  # an agent may have been added, with concepts of its own
                self._held = [frame]
                self._connection.send(_DESCRIBE)
            case "welcome":
                self._configure(frame)
            case "refused" if frame.get("fatal"):
                raise MusterError(f"the environment refused: {frame['reason']}")
            case "refused":
                print(f"the environment refused: {frame['reason']}", file=sys.stderr)

    def _learn(self, descriptions: list[Description]) -> None:
        if descriptions != self._descriptions:
            self._descriptions, self._concepts = descriptions, self._role.learn(descriptions)
        if self._owes_hello:
            self._owes_hello = False
            self._connection.send(self._hello)
        held, self._held = self._held or [], None
        for frame in held:
            if frame["frame"] == "welcome":
                self._configure(frame)
            else:
                self._take(frame)

    def _configure(self, frame: Frame) -> None:
        global_random.follow(global_random.LOADING_KEY)  # the defaults of the own settings may draw
        welcome = Welcome(frame, self._concepts, self._role.own_settings)
        for place, name in enumerate(welcome.names):
            if place < len(self._runtimes):
                self._runtimes[place].configure(welcome, name)
            else:
                self._runtimes.append(Runtime(self._role, welcome, name))

    def _take_turn(self, place: int, frame: Frame) -> Frame:
        runtime = self._runtimes[place]
        try:
            return runtime.take_turn(frame)
        except MusterError as error:
            raise MusterError(f"tick {frame['tick']}: {error}") from None
        except Exception as error:
            error.add_note(f"in the turn of {runtime.name} at tick {frame['tick']}")
            raise

    def _take_turns(self, turns: Frame) -> None:
        self._labels = self._labels or Labels()
        answers: dict[int, bytes] = {}
        size, flush_at = 0, time.monotonic() + _FLUSH_SECONDS
        for place, encoded in zip(turns["agents"], turns["frames"], strict=True):
            self._labels.speak_for(self._runtimes[place].name)
            done = msgpack.packb(self._take_turn(place, msgpack.unpackb(encoded)))
            self._labels.speak_for(None)
            if size + len(done) > _FRAME_MAX_BYTES:
                self._flush(answers)
                size = 0
            answers[place] = done
            size += len(done)
            if time.monotonic() > flush_at:
                self._flush(answers)
                size, flush_at = 0, time.monotonic() + _FLUSH_SECONDS
        self._flush(answers)

    def _flush(self, answers: dict[int, bytes]) -> None:
        if answers:
            self._connection.send({"frame": "answers", "agents": list(answers), "frames": list(answers.values())})
            answers.clear()


def _command_for_script() -> str:
    """With this very interpreter, since another may lack the libraries."""
    words = "python3" if shutil.which("python3") == sys.executable else sys.executable, sys.argv[0]
    listed = (word if re.fullmatch(r"[\w./-]+", word) else json.dumps(word, ensure_ascii=False) for word in words)
    change = f"agents.mine={{role: mine, command: [{', '.join(listed)}]}}"
    return f"muster run empty --set {shlex.quote(change)}"


def main(role: Role) -> int:
    """Takes turns in the deployment that the MUSTER_* variables name. Returns an exit status."""
    endpoint, name = os.environ.get("MUSTER_ENDPOINT"), os.environ.get("MUSTER_AGENT")
    if not endpoint or not name:
        print(f"This is a Muster agent, which a run starts: {_command_for_script()}", file=sys.stderr)
        return 2
    global_random.end_loading()
    context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
    try:
        token = os.environ.get("MUSTER_TOKEN") or os.urandom(16).hex()
        Session(role, Connection(context, endpoint, os.environ), name, token).converse()
    except MusterError as error:
        print(f"{name}: {error}", file=sys.stderr)
        return 1
    finally:
        context.destroy()
    return 0
