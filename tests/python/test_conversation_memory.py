"""What an async function sees of the memory, the settings and the random numbers, and what its history keeps."""

import json
import random

import muster
import mutation
import numpy as np
import pytest
from conversing import (
    BID,
    LOT,
    Forgetful,
    Shop,
    customers,
    rehearse,
    shop_with,
    tell,
    texts,
)
from muster import MusterError, Ping
from muster.testing import Rehearsal


def test_conversations_share_the_memory_and_keep_what_they_read_before_an_await(play):
    async def serve(turn, message):
        memory, name = turn.memory, message.sender
        before = memory.sold
        memory.baskets[name] = []
        for _ in range(2):
            await turn.sleep(1)
            memory.sold += 1
            memory.baskets[name].append(memory.sold)
        turn.memory.seen.add((before, turn.memory.sold))

    shop = play(lambda _: None, shop_with(serve))
    shop.turn(*customers("a", "b"))
    shop.wait(2)
    assert shop.memory == Shop(4, {"a": [1, 3], "b": [2, 4]}, {(0, 3), (0, 4)})


def test_a_write_to_a_part_of_the_memory_that_has_been_replaced_is_refused(play):
    async def serve(turn, message):
        basket = turn.memory.baskets.setdefault("shared", [])
        await turn.sleep(1)
        basket.append(1)

    shop = play(lambda _: None, shop_with(serve))
    shop.turn(*customers("a", "b"))
    with pytest.raises(
        MusterError, match=r"test_conversation_memory.py:\d+: serve\(\) changes a part of the memory's 'baskets'"
    ):
        shop.wait(1)


def test_an_empty_list_of_one_record_is_not_taken_for_that_of_the_next(play):
    async def fill(turn):
        turn.memory["now"] = {"who": "ann", "cart": []}
        cart = turn.memory["now"]["cart"]
        await turn.sleep(1)
        cart.append("book")

    agent = muster.Agent()
    agent.on("inform", Ping)(lambda turn, _: turn.memory.update(now={"who": "bob", "cart": []}))
    shop = play(fill, agent)
    shop.turn(*customers("bob"))
    with pytest.raises(MusterError, match="changes a part of the memory's 'now'"):
        shop.wait(1)


def test_a_history_grows_by_what_changes_and_not_by_the_size_of_the_memory(play):
    async def serve(turn, message):
        for _ in range(3):
            turn.memory.baskets["log"].append(1)
            await turn.sleep(1)

    shop = play(lambda _: None, shop_with(serve))
    shop.memory = Shop(baskets={"log": list(range(2000))})
    shop.turn(*customers("a"))
    shop.turn(*customers("b"))
    shop.wait(2)
    assert max(len(each["history"]) for each in shop._stored["_muster"]["conversations"].values()) < 500
    assert len(shop.memory.baskets["log"]) == 2006


def test_settings_and_the_cache_are_those_of_each_step():
    agent = muster.Agent()
    agent.configure(lambda config: 10 * config.own_settings["price"])

    @agent.start
    async def quote(turn):
        seen = []
        for _ in range(3):
            seen += [turn.config.own_settings["price"], turn.cache]
            await turn.sleep(1)
        tell(turn, *seen)

    ann = rehearse(Forgetful, agent, own_settings={"price": 1})
    ann.wait(1)
    ann.frame["own_settings"] = {"price": 2}
    assert texts(ann.wait(2)) == ["1 10 1 10 2 20"]


def test_draws_do_not_depend_on_whether_a_conversation_was_made_again():
    def draws(kind):
        agent = muster.Agent()
        agent.configure(lambda _: random.Random())

        def draw(turn):
            return [
                turn.random.unit(),
                random.random(),
                np.random.random(),
                turn.cache.random(),
                random.Random().random(),
            ]

        @agent.start
        async def gamble(turn):
            drawn = []
            for _ in range(3):
                drawn += draw(turn)
                await turn.sleep(1)
            tell(turn, *drawn)

        agent.on("inform", Ping)(lambda turn, _: tell(turn, *draw(turn)))
        agent.act(lambda turn: tell(turn, *draw(turn)))
        ann = rehearse(kind, agent)
        out = ann.turn()
        for _ in range(3):
            ann.tick += 1
            out += ann.send("inform", Ping())
        return " ".join(texts(out)).split()

    kept = draws(Rehearsal)
    assert kept == draws(Forgetful)
    assert len(set(kept)) == len(kept) == 5 * (3 + 3 + 4)


FAILURES_OF_A_TURN = MusterError, LookupError, TypeError, AttributeError, ValueError
"""Saved files have checksums, so only a forged one can have a damaged agenda. That must fail no more than the agent."""


async def trade(turn):
    turn.memory.baskets["ann"] = list(range(99))
    await turn.sleep(1)
    turn.memory.sold += turn.config.ticks(1)
    auction = await turn.call_for_proposals(["a", "b"], LOT, timeout=2, about=b"\0")
    order = await turn.receive("inform", Ping)
    await turn.first(turn.award(auction, auction.proposals[0], timeout=5), turn.call(str, order.content.text))
    tell(turn, turn.memory.sold)


def suspended_trade():
    """A function that resumes it from a stored memory, and the memory itself."""
    agent = muster.Agent(Shop)
    agent.start(trade)
    ann = rehearse(Forgetful, agent)
    ann.reply(ann.wait(1)[0], "propose", BID)
    ann.wait(2)
    ann.memory = Shop(7, {"ann": list(range(98))}, {(1, 2)})
    acceptance, _ = ann.send("inform", Ping(text="now"))

    def resume(stored):
        ann._stored, ann.tick = stored, 3
        return texts(ann.reply(acceptance, "inform", Ping()))

    return resume, ann._stored


def test_a_damaged_history_fails_the_turn_or_changes_nothing():
    draw, (resume, stored) = random.Random(1), suspended_trade()
    assert resume(stored) == ["7"]
    ((key, entry),) = stored["_muster"]["conversations"].items()
    steps, text = [json.loads(line) for line in entry["history"].splitlines()], entry["history"].encode()
    refused = 0
    for number in mutation.rounds(150):
        if number % 2:
            damaged = mutation.of_bytes(draw, text, text).decode(errors="replace").replace("\0", "?")
        else:
            lines = [*steps[: (at := draw.randrange(len(steps)))], mutation.of_value(draw, steps[at]), *steps[at + 1 :]]
            damaged = "".join(f"{json.dumps(line)}\n" for line in lines)
        agenda = stored["_muster"] | {"conversations": {key: entry | {"history": damaged}}}
        try:
            assert resume(stored | {"_muster": agenda}) == ["7"]
        except FAILURES_OF_A_TURN as error:
            refused += str(error).endswith("`muster restart agent --fresh`")
    assert refused > 75


def test_a_step_of_a_history_is_never_taken_for_a_new_one():
    resume, stored = suspended_trade()
    (entry,) = stored["_muster"]["conversations"].values()
    entry["history"] = entry["history"].rpartition(',{"memory":')[0] + ",null]\n"
    with pytest.raises(MusterError, match="does not repeat what it did"):
        resume(stored)


def test_a_damaged_memory_is_played_or_fails_only_the_turn():
    """The user's own fields get an error of one line."""
    draw, (resume, stored) = random.Random(1), suspended_trade()
    refused = 0
    for _ in mutation.rounds(150):
        key = draw.choice(["_muster", *stored])
        try:
            resume(stored | {key: mutation.of_value(draw, stored[key])})
        except FAILURES_OF_A_TURN as error:
            refused += 1
            assert isinstance(error, MusterError) or key == "_muster"
    assert refused > 40
    assert resume(stored) == ["7"]
