"""Sends the user a megabyte in every tick, so that a listener that has stopped soon falls behind."""

import wire

OUTBOX = [wire.message("inform", "user", "ping", {"text": "x" * 65536})] * 16

wire.serve(lambda _config, _memory, turn: {"outbox": OUTBOX, "wake": turn["tick"] + 1})
