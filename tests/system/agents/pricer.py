"""Quotes a price to `buyer` in every tick. The tests copy it with one constant changed."""

import wire

MARKUP = 3
SALE_FROM_TICK = 5


def take_turn(_config, memory, turn):
    if turn["round"] > 0:
        return {"wake": turn["tick"] + 1}
    memory["markup"] = MARKUP
    price = turn["tick"] + (MARKUP if turn["tick"] >= SALE_FROM_TICK else 0)
    return {"outbox": [wire.message("request", "buyer", "ping", {"text": str(price)})], "wake": turn["tick"] + 1}


wire.serve(take_turn)
