"""What an async function can await. Each test runs twice: with it kept alive, and made again before every turn."""

import io
import urllib.error

import muster
import pytest
from conversing import BID, LOT, said, tell, texts
from muster import CallError, Message, Ping, Reason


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
