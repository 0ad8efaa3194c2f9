"""The models of examples/conversations/ that need no service."""

import ast

import pytest
from faults import undisturbed
from harness import ROOT
from modelling import Simulation, outcome, simulated
from traces import TRACE, messages

AUCTION = ROOT / "examples/conversations/english_auction.py"
BOOKS = ROOT / "examples/conversations/book_trading.py"

# A process kills itself whenever a conversation has come to an await, or to its end, for the first time.
SELF_DESTRUCTION = """
import os, signal
from muster.conversations.conversation import Conversation

def advance_and_die(self, host, event, advance=Conversation.advance):
    is_taken = advance(self, host, event)
    if not os.path.exists(mark := f"killed.{host.name}.{len(self.history.splitlines())}"):
        open(mark, "w").close()
        os.kill(os.getpid(), signal.SIGKILL)
    return is_taken

Conversation.advance = advance_and_die
"""


def test_each_party_of_the_auction_is_one_short_function():
    functions = [each for each in ast.parse(AUCTION.read_text()).body if "FunctionDef" in type(each).__name__]
    assert [(each.name, each.end_lineno - each.lineno < 23) for each in functions] == [("sell", True), ("bid", True)]


@pytest.mark.parametrize("limits", [[25, 60, 35], [200, 20, 139, 70], [15], [9, 5]], ids=str)
def test_the_highest_limit_wins_at_the_first_price_above_the_second(limits):
    *_, second, highest = sorted([0, *limits])
    price = second // 10 * 10 + 10
    with Simulation(AUCTION, 1, {"settings.limits": limits}) as sim:
        hammer = sim.run(20).world.hammer
    expected = (f"bidder-{limits.index(highest) + 1}", price) if highest >= price else (None, 0)
    assert (hammer.winner, hammer.price) == expected


@pytest.mark.unsanitized
def test_the_auction_is_one_conversation_with_one_digest_in_every_mode(muster):
    expected = outcome(undisturbed(muster, AUCTION, "--record", TRACE, ticks=20))
    assert expected[2] == {"price": 40, "reports": {"surplus": 20}}
    talk = [each for each in messages(muster) if "environment" not in (each["sender"], each["receiver"])]
    assert len({(each["conversation"], each["protocol"]) for each in talk}) == 1
    assert [each["content"]["amount"] for each in talk if each["performative"] == "cfp"] == [10, 20, 30, 40]
    assert outcome(undisturbed(muster, AUCTION, "--in-process", ticks=20)) == expected
    assert outcome(undisturbed(muster, AUCTION, "--verify", ticks=20)) == expected
    assert simulated(AUCTION, expected[0]) == expected


def test_a_snapshot_in_mid_auction_goes_on_in_another_mode(muster):
    with Simulation(AUCTION, 1, {"limits.rounds": 4}) as sim:
        sim.step(1)
        assert sim.metrics["price"] == 0
        sim.snapshot(muster.folder / "half.snapshot")
        expected = sim.run(20).tick, sim.digest, sim.metrics
    assert expected[2]["price"] == 40
    for mode in ((), ("--in-process",)):
        assert outcome(undisturbed(muster, "--from", "half.snapshot", *mode, ticks=20)) == expected


@pytest.mark.unsanitized
def test_the_auction_keeps_its_digest_when_killed_at_every_await(muster):
    muster.write("self_destruction.py", SELF_DESTRUCTION)
    model = muster.write(AUCTION.name, AUCTION.read_text() + "import self_destruction\n")
    words = "--set", "settings.limits=[15, 30]", "--set", "agents.bidder.per_process=1"
    summary = undisturbed(muster, model, *words, ticks=20)
    assert summary["digest"] == undisturbed(muster, AUCTION, *words, ticks=20)["digest"]
    # Each has a beginning. Then there are two calls; and for the bidders, one or two verdicts and the hammer.
    assert summary["restarts"] == len(list(muster.folder.glob("killed.*"))) >= 3 + 5 + 6


@pytest.mark.parametrize("buyers", [2, 4])
def test_the_cheapest_books_are_sold_once_each(muster, buyers):
    summary = undisturbed(muster, BOOKS, "--set", f"settings.buyers={buyers}", "--record", TRACE, ticks=20)
    cheapest = [10, 20, 30][:buyers]
    assert summary["metrics"] == {"sold": len(cheapest), "paid": sum(cheapest)}
    failures = [each for each in messages(muster) if each["performative"] == "failure"]
    assert len(failures) == sum(buyers - sold for sold in range(1, len(cheapest) + 1))
    assert simulated(BOOKS, summary["ticks"], changes={"settings.buyers": buyers}) == outcome(summary)
