"""`muster why` follows a message back to what began it."""

import pytest
from faults import PING, SMALL_GAME, finish, start
from traces import TRACE, json_lines, messages, module_muster

# From then on, each auction of the red team waits for the dead runner's bid until its timeout.
KILL_TICK = 60


@pytest.fixture(scope="module")
def muster(tmp_path_factory):
    with module_muster(tmp_path_factory) as muster:
        run, control = start(
            muster, *SMALL_GAME, "--set", f"events=[{{tick: {KILL_TICK}, kill: red-runner-2}}]", "--record", TRACE
        )
        control("step", count=140)
        for _ in range(2):
            control.change(send={"to": "red-steward", "conversation": "chat", **PING})
        control.change(kill="red-steward")
        for _ in range(3):
            control.change(send={"to": "red-steward", **PING})
            control("step", count=70)
        control.change(restart="red-steward")
        control("step")
        finish(run, control)
        yield muster


@pytest.fixture(scope="module")
def traffic(muster):
    return messages(muster)


def why(muster, message, *flags):
    return json_lines(muster("why", message["id"], TRACE, "--json", *flags))


def first(traffic, **fields):
    return next(message for message in traffic if fields.items() <= message.items())


def test_auction_is_followed_from_the_claim_to_the_call(muster, traffic):
    award = first(traffic, performative="accept-proposal")
    granted = first(traffic, performative="agree", conversation=award["conversation"])
    chain = why(muster, granted)
    assert [(link["performative"], link["link"]) for link in chain[-5:]] == [
        ("cfp", "inbox"),
        ("propose", "reply"),
        ("accept-proposal", "reply"),
        ("request", "conversation"),
        ("agree", "reply"),
    ]
    assert (chain[0]["subject"], chain[0]["link"], chain[0]["turn"]["inbox"]) == ("tasks", None, [])  # a timer began it
    for cause, effect in zip(chain, chain[1:], strict=False):
        assert traffic[effect["id"] - 1].items() <= effect.items()
        assert effect["sender"] == "environment" or cause["id"] in effect["turn"]["inbox"]
    assert why(muster, granted, "--depth", 2) == chain[-2:]
    readable = muster("why", f"#{granted['id']}", TRACE, "--depth", 3)
    assert f"{award['receiver']}, in round {award['round'] + 1} of tick {award['tick']}, read #" in readable.stdout
    assert "goes further back" in readable.stderr


def test_timeout_leads_back_to_the_auction_of_an_earlier_tick(muster, traffic):
    result = first(
        [message for message in traffic if message["tick"] > KILL_TICK], sender="red-steward", receiver="user"
    )
    call = first(traffic, performative="cfp", conversation=result["conversation"])
    assert result["tick"] > call["tick"]
    chain = why(muster, result)
    assert (chain[-3]["id"], chain[-2]["in_reply_to"], chain[-1]["link"]) == (call["id"], call["id"], "conversation")


def test_chain_ends_at_a_percept(muster, traffic):
    percept, _ = why(muster, first(traffic, subject="move", tick=5))[-2:]
    assert (percept["sender"], percept["subject"], percept["turn"]) == ("environment", "sight", None)


def test_chain_ends_at_the_user(muster, traffic):
    request, answer = [message for message in traffic if message["conversation"] == "chat"][2:]
    assert [link["id"] for link in why(muster, answer)] == [request["id"], answer["id"]]
    assert muster("why", answer["id"], TRACE).stdout.startswith("  user injected:\n")


def test_mail_that_waited_is_found_chunks_earlier(muster, traffic):
    requests = [message for message in traffic if message["sender"] == "user"][2:]
    for request in requests:
        cause, effect = why(muster, first(traffic, in_reply_to=request["id"]))
        assert (cause["id"], effect["tick"]) == (request["id"], 350)
        assert effect["turn"]["inbox"] == [request["id"] for request in requests]


def test_unknown_id_is_an_error(muster, traffic):
    assert why(muster, traffic[-1])[-1]["id"] == len(traffic)
    assert f"has no message #{len(traffic) + 1}" in muster("why", len(traffic) + 1, TRACE, status=2).stderr
    for word in ("0", "first", "1e3"):
        assert "expected a message's id" in muster("why", word, TRACE, status=2).stderr
