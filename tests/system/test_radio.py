import pytest
from faults import finish, puppet, start

pytestmark = pytest.mark.unsanitized

PAIR = {"caller": puppet("chatty"), "other": puppet()}


def traffic(muster, radio, ticks):
    run, control = start(muster, muster.scenario(PAIR, radio=radio))
    sniffer = muster.sniff("--json")
    control("step", count=ticks)
    heard = control.memory("other").get("request", 0)
    finish(run, control)
    return sniffer.lines(), heard


def test_sniffer_shows_exactly_what_was_lost(muster):
    messages, heard = traffic(muster, {"loss": 0.3}, 300)
    lost = [message["lost"] for message in messages if message["performative"] == "request" and "lost" in message]
    assert lost == [["other"]] * (300 - heard)
    assert 60 < len(lost) < 120


def test_radio_is_perfect_by_default(muster):
    messages, heard = traffic(muster, {}, 20)
    assert heard == 20
    assert not any("lost" in message for message in messages)


def test_delay_stays_within_its_jitter(muster):
    messages, _ = traffic(muster, {"delay_ticks": 2, "jitter_ticks": 2}, 60)
    sent_at = {message["id"]: message["tick"] for message in messages}
    replies = [message for message in messages if message["performative"] == "inform"]
    assert {reply["tick"] - sent_at[reply["in_reply_to"]] for reply in replies} == {2, 3, 4}


def test_loss_can_be_set_live_and_the_readable_sniffer_shows_it(muster):
    _, control = start(muster, muster.scenario(PAIR))
    control("step", count=5)
    muster("set", "radio.loss=1")
    sniffer = muster.sniff("--count", 1)
    control("step", count=5)
    assert control.memory("other")["request"] == 5
    assert "lost to [" in sniffer.finish().stdout


def test_a_partition_loses_mail_until_it_ends(muster):
    messages, heard = traffic(muster, {"partitions": [{"until": 10, "isolate": ["other"]}]}, 20)
    requests = [message for message in messages if message["performative"] == "request"]
    assert (heard, ["lost" in request for request in requests]) == (10, [True] * 10 + [False] * 10)
