"""lodgers.py [AGENT QUIRK TICK]: hosts agents as docs/protocol.md says. One of them shows a quirk from TICK on."""

import os
import sys

import msgpack
import wire

ODD_ONE, QUIRK, TICK = sys.argv[1:] or (None, None, 0)


def take_turn(name, memory, turn):
    memory["turns"] = memory.get("turns", 0) + 1
    memory["mail"] = memory.get("mail", 0) + len(turn["inbox"])
    done = {"frame": "done", **{key: turn[key] for key in ("epoch", "tick", "round")}, "wake": turn["tick"] + 1}
    if turn.get("restarted"):
        print(f"[{name}] restarted")
    if turn["round"] == 0:
        done["outbox"] = [wire.message("inform", "all", "ping", {"text": str(turn["seed"])})]
    if QUIRK == "bulky":
        done["outbox"] = [wire.message("inform", "user", "ping", {"text": "x" * 65536})] * 63
    if name == ODD_ONE and turn["tick"] >= int(TICK):
        print(f"[{name}] {QUIRK} at tick {turn['tick']}")
        if QUIRK == "crash":
            os.abort()
        if QUIRK == "dice":
            memory["dice"] = int.from_bytes(os.urandom(4))
    return msgpack.packb({**done, "memory": memory})


def main():
    socket = wire.connect(os.environ["MUSTER_ENDPOINT"])
    hello = {"frame": "hello", "protocol": 1, "name": os.environ["MUSTER_AGENT"], "token": os.environ["MUSTER_TOKEN"]}
    names, memories = [], {}

    def answer(name, turn):
        memories[name] = turn.get("memory", memories.get(name))
        return take_turn(name, memories[name], turn)

    while (frame := msgpack.unpackb(socket.recv()))["frame"] != "bye":
        if frame["frame"] == "identify":
            socket.send(msgpack.packb({**hello, "can_host": True}))
        elif frame["frame"] == "welcome":
            names = frame.get("agents", [frame["name"]])
        elif frame["frame"] == "turn":
            socket.send(answer(names[0], frame))
        elif frame["frame"] == "turns":
            for place, turn in zip(frame["agents"], frame["frames"], strict=True):
                done = answer(names[place], msgpack.unpackb(turn))
                socket.send(msgpack.packb({"frame": "answers", "agents": [place], "frames": [done]}))


main()
