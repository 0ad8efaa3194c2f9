"""Puts control characters wherever an agent can put text. With the argument `crash` it then exits."""

import sys

import wire

TEXT = "before\x1b]0;title\x07\x1b[41m\x9b2J\r\x08\u202eafter"


def take_turn(_config, memory, turn):
    memory[TEXT] = [TEXT, {TEXT: TEXT}]
    answers = [
        wire.message("inform", asked["sender"], "ping", {"text": TEXT}, in_reply_to=asked["id"], conversation=TEXT)
        for asked in turn["inbox"]
        if asked["performative"] == "request"
    ]
    return {"outbox": answers}


print(TEXT)
sys.stdout.buffer.write(b"raw \x9b\xff bytes\n")
if sys.argv[1:] == ["crash"]:
    sys.exit(1)
wire.serve(take_turn)
