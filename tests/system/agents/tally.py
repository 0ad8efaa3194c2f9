"""Counts the messages that it gets, in its memory and in its log."""

import wire


def take_turn(_config, memory, turn):
    for _ in turn["inbox"]:
        memory["count"] = memory.get("count", 0) + 1
        print("message", memory["count"])


wire.serve(take_turn)
