"""Async functions of an agent. Each test runs twice: with them kept alive, and made again before every turn."""

import asyncio
import dataclasses
import io
import random
import re
import urllib.error

import muster
import numpy as np
import pytest
from auction import Bid, Goal
from muster import CallError, Message, MusterError, Ping, Reason, _native
from muster.conversations import history
from muster.testing import Rehearsal

LOT, BID = Goal(name="flag"), Bid(goal="flag", distance=1)


class Forgetful(Rehearsal):
    """As if the process were killed before each turn."""

    def turn(self, *inbox):
        self._agent = None
        self._runtime = type(self._runtime)(self._runtime.role)
        self._runtime.mail.learn(self.concepts)
        self._agent = _native.Rehearsal(self._runtime, self._runtime.welcome(self.frame), self._name)
        return super().turn(*inbox)


def rehearse(kind, agent, **options):
    agent.role.classes += [Bid, Goal]
    made = kind(agent, **options)
    made.frame = {"world": "none", "tick_rate": 30.0, "settings": {}, "role": "agent", "team": None, "teammates": ""}
    made.frame["own_settings"] = options.get("own_settings", {})
    return made


@pytest.fixture(params=[Rehearsal, Forgetful])
def play(request):
    def start(function, agent=None, **options):
        agent = agent or muster.Agent()
        agent.start(function)
        return rehearse(request.param, agent, **options)

    return start


def said(messages):
    return [(each.performative, each.receiver, getattr(each.content, "text", None)) for each in messages]


def tell(turn, *values):
    turn.send("inform", "user", Ping(text=" ".join(map(str, values))))


def texts(messages):
    return [each.content.text for each in messages if each.receiver == "user"]


def test_the_turn_follows_the_agent_and_all_steps_have_one_conversation(play):
    async def talk(turn):
        began = turn.tick
        await turn.sleep(5)
        outcome = await turn.request("bob", Ping(text="well?"), timeout=10)
        tell(turn, began, turn.tick, outcome.reply.content.text)

    ann = play(talk)
    assert ann.wait(4) == []
    (ask,) = ann.wait(1)
    assert (ask.protocol, ask.reply_by) == ("fipa-request", 15)
    ann.wait(2)
    (end,) = ann.reply(ask, "inform", Ping(text="fine"))
    assert (end.content.text, end.conversation) == ("0 7 fine", ask.conversation)
    assert (ann.wake, ann._stored) == (None, {})


@pytest.mark.parametrize("last", ["inform", "failure", None])
def test_an_agree_is_followed_by_the_result(play, last):
    async def ask(turn):
        outcome = await turn.request("bob", Ping(), timeout=3)
        tell(turn, outcome.reply and outcome.reply.performative, outcome.agreed, outcome.silent)

    ann = play(ask)
    (request,) = ann.turn()
    assert ann.reply(request, "agree", Reason()) == []
    assert texts(ann.reply(request, last, Reason()) if last else ann.wait(3)) == [
        f"{last} ['bob'] {[] if last else ['bob']}"
    ]


def test_a_handler_that_has_agreed_and_gives_no_result_sends_a_failure(play):
    agent = muster.Agent()

    @agent.on("request", Ping)
    async def serve(turn, request):
        turn.reply(request, "agree", Reason())
        await turn.sleep(1)
        if request.content.text:
            turn.reply(request, "inform", request.content)

    bob = play(lambda _: None, agent)
    bob.turn(
        Message("request", Ping(text="a"), "ann", conversation="1"), Message("request", Ping(), "cy", conversation="2")
    )
    assert [(each.performative, each.conversation) for each in bob.wait(1)] == [("inform", "1"), ("failure", "2")]


def test_a_late_reply_is_not_taken_for_that_of_the_next_request(play):
    async def ask_twice(turn):
        await turn.request("bob", Ping(text="1"), timeout=1)
        tell(turn, (await turn.request("bob", Ping(text="2"), timeout=5)).reply.content.text)

    ann = play(ask_twice)
    first, second = ann.wait(1)
    assert ann.reply(first, "inform", Ping(text="one")) == []
    assert texts(ann.reply(second, "inform", Ping(text="two"))) == ["two"]


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 1, 0), (1, 2, 0)])
def test_gather_gives_each_request_to_one_agent_its_own_reply(play, order):
    async def ask(turn, word):
        return (await turn.request("bob", Ping(text=word), timeout=5)).reply.content.text

    async def ask_all(turn):
        tell(turn, *await turn.gather(*(ask(turn, word) for word in "abc")))

    ann = play(ask_all)
    asks = ann.turn()
    out = [each for i in order for each in ann.reply(asks[i], "inform", Ping(text=asks[i].content.text.upper()))]
    assert texts(out) == ["A B C"]


def test_first_cancels_the_others(play):
    async def race(turn):
        tell(turn, *await turn.first(turn.receive("inform", Ping), turn.sleep(2)))
        await turn.sleep(10)

    agent = muster.Agent()
    agent.on("inform", Ping)(lambda turn, _: tell(turn, "handled"))
    ann = play(race, agent)
    assert texts(ann.wait(2)) == ["1 None"]
    assert texts(ann.send("inform", Ping())) == ["handled"]


def test_receive_takes_only_what_matches_and_times_out(play):
    async def listen(turn):
        turn.memory["least"] = 3
        long = await turn.receive(
            "inform", Ping, sender="bob", where=lambda m: len(m.content.text) >= turn.memory["least"]
        )
        tell(turn, long.content.text, await turn.receive(timeout=2), turn.tick)

    ann = play(listen)
    for sender, text in (("cy", "other"), ("bob", "no"), ("bob", "yes")):
        assert ann.send("inform", Ping(text=text), sender) == []
    assert texts(ann.wait(2)) == ["yes None 2"]


def test_mail_for_a_busy_conversation_waits_for_its_receive_and_reaches_no_other(play):
    agent = muster.Agent()

    @agent.on("inform", Ping)
    async def pair(turn, first):
        await turn.sleep(2)
        tell(turn, first.content.text, (await turn.receive("inform", Ping)).content.text)

    ann = play(lambda _: None, agent)
    ann.turn(*(Message("inform", Ping(text=text), "bob", conversation=text[0]) for text in ("a1", "b1", "b2", "a2")))
    assert texts(ann.wait(2)) == ["a1 a2", "b1 b2"]


def test_a_contract_net_answers_every_bidder_and_hears_the_winner(play):
    async def buy(turn):
        auction = await turn.call_for_proposals(["a", "b", "c"], LOT, timeout=3)
        result = await turn.award(auction, auction.proposals[1])
        tell(turn, auction.silent, result.reply.performative, result.reply.sender)

    ann = play(buy)
    a, b, c = ann.turn()
    assert (a.protocol, a.reply_by) == ("fipa-contract-net", 3)
    ann.reply(a, "inform", Ping())
    ann.reply(a, "propose", BID)
    ann.reply(b, "propose", BID)
    accept, reject = ann.wait(3)
    assert [each[:2] for each in said([accept, reject])] == [("accept-proposal", "b"), ("reject-proposal", "a")]
    assert said(ann.reply(c, "propose", BID)) == [("reject-proposal", "c", "the auction is over")]
    assert ann.reply(reject, "inform", Ping()) == []
    assert texts(ann.reply(accept, "failure", Reason())) == ["['c'] failure b"]


def test_proposals_that_a_conversation_leaves_unanswered_are_rejected(play):
    async def look(turn):
        await turn.call_for_proposals("a", LOT, timeout=3)

    ann = play(look)
    (cfp,) = ann.turn()
    assert said(ann.reply(cfp, "propose", BID)) == [("reject-proposal", "a", "the auction is over")]


@dataclasses.dataclass
class Shop:
    sold: int = 0
    baskets: dict[str, list[int]] = dataclasses.field(default_factory=dict)
    seen: set[tuple[int, int]] = dataclasses.field(default_factory=set)


def shop_with(serve):
    agent = muster.Agent(Shop)
    agent.on("inform", Ping)(serve)
    return agent


def customers(*names):
    return [Message("inform", Ping(text=name), name) for name in names]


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
        MusterError, match=r"test_conversations.py:\d+: serve\(\) changes a part of the memory's 'baskets'"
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


def test_handlers_that_share_a_conversation_overlap_and_get_their_own_replies(play):
    agent = muster.Agent()

    @agent.on("request", Ping)
    async def pass_on(turn, request):
        outcome = await turn.request("cy", request.content, timeout=5)
        tell(turn, request.content.text, outcome.reply.content.text)

    bob = play(lambda _: None, agent)
    slow, fast = bob.turn(*(Message("request", Ping(text=text), "ann", conversation="1") for text in "sf"))
    assert texts(bob.reply(fast, "inform", Ping(text="F")) + bob.reply(slow, "inform", Ping(text="S"))) == [
        "f F",
        "s S",
    ]


def test_the_error_of_an_earlier_message_does_not_end_a_request(play):
    async def ask(turn):
        turn.send("inform", "nobody", Ping())
        tell(turn, (await turn.request("bob", Ping(), timeout=5)).reply.sender)

    ann = play(ask)
    lost, request = ann.turn()
    assert ann.reply(lost, "failure", Reason(), sender="environment") == []
    assert ann.turn(Message("not-understood", Reason(), "environment", conversation=lost.conversation)) == []
    assert texts(ann.reply(request, "inform", Ping())) == ["bob"]


def test_mail_that_loses_in_first_is_kept(play):
    async def read(turn):
        tell(turn, "ready")
        await turn.sleep(1)
        for _ in range(2):
            place, message = await turn.first(turn.receive(sender="a"), turn.receive(sender="b"))
            tell(turn, place, message.sender)

    ann = play(read)
    (ready,) = ann.turn()
    for sender in "ab":
        ann.reply(ready, "inform", Ping(), sender=sender)
    assert texts(ann.wait(1)) == ["0 a", "1 b"]


def test_gather_raises_as_soon_as_one_fails(play):
    async def ask(turn):
        try:
            await turn.gather(turn.receive(), turn.call(print))
        except urllib.error.HTTPError as error:
            tell(turn, repr(error))

    ann = play(ask)
    (call,) = ann.turn()
    refusal = urllib.error.HTTPError("", 429, "Slow down", None, io.BytesIO())
    assert texts(ann.answer(call, refusal)) == [
        "CallError('print() raised HTTPError: HTTP Error 429: Slow down', 'HTTPError')"
    ]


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


class Busy(OSError):
    pass


def test_a_call_gives_its_result_as_annotated_or_raises_as_the_function_did(play):
    def think(question) -> tuple[int, int]:
        raise AssertionError("a rehearsal runs no call")

    async def ask(turn):
        tell(turn, await turn.call(think, "a"))
        try:
            await turn.call(think, "b")
        except Busy as error:
            tell(turn, isinstance(error, CallError), error.type, error)

    ann = play(ask)
    (call,) = ann.turn()
    assert (call.content.function, call.content.waits) == ("think", True)
    first, call = ann.answer(call, (1, 2))
    assert texts([first, *ann.answer(call, Busy("later"))]) == ["(1, 2)", "True Busy think() raised Busy: later"]


def test_start_begins_a_conversation_of_its_own(play):
    agent = muster.Agent()

    @agent.callback
    async def count(turn, left):
        tell(turn, left)
        await turn.sleep(1)
        if left:
            turn.start(count, left - 1)

    out = play(lambda turn: turn.start(count, 2), agent).wait(5)
    assert texts(out) == ["2", "1", "0"]
    assert len({each.conversation for each in out}) == 3


def test_a_function_that_is_thrown_away_sends_nothing_from_its_finally(play, capsys):
    async def guarded(turn):
        try:
            await turn.gather(turn.sleep(1), turn.sleep(2), turn.sleep(3))
        finally:
            tell(turn, "end", turn.tick)

    assert texts(play(guarded).wait(5)) == ["end 3"]


async def sleeps_elsewhere(turn):
    await asyncio.sleep(1)  # here


async def yields_elsewhere(turn):
    await turn.gather(turn.sleep(1), asyncio.sleep(0))  # here


async def lingers(turn):
    async def loser():
        try:
            await turn.sleep(5)
        finally:
            await turn.sleep(1)  # here

    await turn.first(loser(), turn.sleep(1))


async def forgets(turn):  # here
    turn.sleep(1)


async def goes_on_for_ever(turn):
    while True:
        await turn.sleep(1)  # here


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (sleeps_elsewhere, "awaits something that is not Muster's"),
        (yields_elsewhere, "awaits something that is not Muster's"),
        (lingers, "awaits while it is being cancelled"),
        (forgets, "ends without awaiting its turn.sleep"),
        (goes_on_for_ever, "has a history of more than 20 steps"),
    ],
)
def test_a_mistake_is_one_line_with_its_place(play, monkeypatch, function, cause):
    monkeypatch.setattr(history, "MOST_STEPS", 20)
    with pytest.raises(MusterError, match=re.escape(f"{function.__name__}() {cause}")) as raised:
        play(function).wait(30)
    line = int(re.fullmatch(r".*test_conversations.py:(\d+): .*", str(raised.value))[1])
    with open(__file__) as source:
        assert source.readlines()[line - 1].endswith("# here\n")


EDITS = {
    "another message": ('"a"', '"b"'),
    "another wait": ("sleep(1)", "sleep(2)"),
    "another write": ("= 1", "= 2"),
    "another question": ('"q"', '"r"'),
    "one more await": ("    tell", "    await turn.sleep(1)\n    tell"),
    "an early end": ("    await turn.call", "    return\n    await turn.call"),
    "another name": ("def talk", "def chat"),
}
PROGRAM = """
@agent.start
async def talk(turn):
    tell(turn, "a")
    turn.memory["x"] = 1
    await turn.sleep(1)
    await turn.call(str, "q")
    tell(turn, "end")
"""


def resumed_with(old, new):
    rehearsals = []
    for source in (PROGRAM, PROGRAM.replace(old, new, 1)):
        exec(source, {"agent": (agent := muster.Agent()), "tell": tell})
        rehearsals.append(Rehearsal(agent))
    before, after = rehearsals
    _, call = before.wait(1)
    after._stored, after._is_first, after.tick = before._stored, False, 1
    return after.answer(call, "q")


@pytest.mark.parametrize("edit", EDITS.values(), ids=EDITS)
def test_an_edit_to_what_a_conversation_has_done_is_refused(edit):
    with pytest.raises(MusterError, match=r"(its code has changed|no longer has).*muster restart agent --fresh"):
        resumed_with(*edit)


def test_an_edit_to_what_it_has_yet_to_do_takes_effect():
    assert texts(resumed_with('"end"', '"finish"')) == ["finish"]


def test_only_an_async_function_can_wait():
    agent = muster.Agent()
    agent.start(lambda turn: turn.request("bob", Ping(), timeout=1))
    with pytest.raises(TypeError, match="make this function an async def"):
        Rehearsal(agent).turn()
