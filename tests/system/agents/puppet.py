"""puppet.py [QUIRK [TICK]]: an agent that wakes on every tick, answers pings, and shows its quirk from TICK on."""

import os
import sys
import time
from pathlib import Path

import wire

FOLDER = Path(os.environ["MUSTER_TEST_FOLDER"])


def is_first_time():
    """True in one process only, of all that ever run this agent."""
    try:
        (FOLDER / f"{os.environ['MUSTER_AGENT']}.once").touch(exist_ok=False)
    except FileExistsError:
        return False
    return True


class Puppet:
    def __init__(self, quirk="steady", tick="0"):
        self.quirk, self.tick = getattr(self, quirk), int(tick)
        self.turns_here = 0

    def take_turn(self, config, memory, turn):
        self.turns_here += 1
        memory["turns"] = memory.get("turns", 0) + 1
        memory["settings"] = config["own_settings"]
        outbox = []
        for mail in turn["inbox"]:
            memory[mail["performative"]] = memory.get(mail["performative"], 0) + 1
            if mail["performative"] == "request":
                outbox.append(wire.message("inform", mail["sender"], "ping", mail["content"], in_reply_to=mail["id"]))
        if turn["tick"] >= self.tick:
            outbox += self.quirk(memory, turn) or []
        return {"outbox": outbox, "wake": turn["tick"] + 1}

    def steady(self, memory, turn):
        pass

    def chatty(self, memory, turn):
        return [wire.message("request", "all", "ping")] if turn["round"] == 0 else []

    def flood(self, memory, turn):
        return [wire.message("inform", "all", "ping")] * 500

    def gate(self, memory, turn):
        if (FOLDER / "gate").exists():
            (FOLDER / "gate.reached").touch()
        while (FOLDER / "gate").exists():
            time.sleep(0.002)

    def loop(self, memory, turn):
        print("entering the loop")
        while True:
            pass

    def loop_once(self, memory, turn):
        if is_first_time():
            self.loop(memory, turn)

    def exit(self, memory, turn):
        print(f"giving up at tick {turn['tick']}")
        os._exit(7)

    def crash(self, memory, turn):
        print(f"giving up at tick {turn['tick']}")
        os.abort()

    def leak(self, memory, turn):
        memory["leaked"] = self.turns_here

    def recall_birth(self, memory, turn):
        """Has the same answer twice in one process, and another in the next."""
        memory["born"] = self.__dict__.setdefault("born", turn["tick"])

    def narrate(self, memory, turn):
        print(f"turn {turn['tick']} after {memory['turns'] - 1}")

    def gate_after_report(self, memory, turn):
        if turn["round"] > 0:
            return self.gate(memory, turn)
        report = wire.message("inform", "environment", "report", {"name": "ticks", "value": 1, "mode": "add"})
        return [report, wire.message("request", "environment", "ping")]

    def babble(self, memory, turn):
        print("x" * 2000)

    def dice(self, memory, turn):
        memory["sum"] = memory.get("sum", 0) + int.from_bytes(os.urandom(4))


wire.serve(Puppet(*sys.argv[1:]).take_turn)
