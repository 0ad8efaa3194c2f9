"""Many sniffers watch one run. Each filter's output is compared with the same selection from the whole traffic."""

import re
from collections import Counter

import pytest
from harness import Muster

ROUTINE = ("neighbourhood", "move")
FILTERS = {
    "--from red-soldier-2": lambda m: m["sender"] == "red-soldier-2",
    "--to team:blue": lambda m: m["receiver"] == "team:blue",
    "--agent *-spawn": lambda m: m["sender"].endswith("-spawn") or m["receiver"].endswith("-spawn"),
    "--performative cfp,propose": lambda m: m["performative"] in ("cfp", "propose"),
    "--subject claim --subject bid": lambda m: m["subject"] in ("claim", "bid"),
    "--conversation chat": lambda m: m["conversation"] == "chat",
    "--exclude environment,refuse,bid": lambda m: (
        "environment" not in (m["sender"], m["receiver"]) and m["performative"] != "refuse" and m["subject"] != "bid"
    ),
    "--from environment --subject goals": lambda m: m["sender"] == "environment" and m["subject"] == "goals",
}


@pytest.fixture(scope="module")
def sniffed(tmp_path_factory):
    """The finished sniffers by their flags, and the run's summary."""
    muster = Muster(tmp_path_factory.mktemp("sniffed"))
    try:
        muster.start_run("goal-game")
        uses = ["", "--all", "--subject move", "--json", "--json --count 5", *(f"--json {flags}" for flags in FILTERS)]
        sniffers = {flags: muster.sniff(*flags.split()) for flags in uses}
        muster("step", 40)
        muster("send", "--to", "red-spawn", "--performative", "request", "--subject", "ping", "--conversation", "chat")
        sniffers["--json --count 5"].finish()
        summary = muster.json("stop")
        return {flags: sniffer.finish() for flags, sniffer in sniffers.items()}, summary
    finally:
        muster.close()


@pytest.fixture
def sniffers(sniffed):
    return sniffed[0]


@pytest.fixture
def traffic(sniffers):
    return sniffers["--json"].lines()


def lines_by_id(sniffer):
    return {int(found[1]): line for line in sniffer.stdout.splitlines() if (found := re.search(r"#(\d+)", line))}


def test_json_has_every_message_once(sniffed, traffic):
    assert [message["id"] for message in traffic] == list(range(1, sniffed[1]["messages"] + 1))
    fields = {"id", "tick", "performative", "sender", "receiver", "conversation", "in_reply_to", "subject", "content"}
    assert all(fields <= set(message) for message in traffic)


def test_a_whole_auction_is_shown(sniffers, traffic):
    award = next(message for message in traffic if message["performative"] == "accept-proposal")
    auction = [message for message in traffic if message["conversation"] == award["conversation"]]
    call = auction[0]
    assert (call["performative"], call["sender"]) == ("cfp", award["sender"])
    answers = [message for message in auction if message["in_reply_to"] == call["id"]]
    assert len(answers) == 6  # five other soldiers and the spawn
    bids = [answer for answer in answers if answer["performative"] == "propose"]
    best = min(bids, key=lambda bid: (bid["content"]["distance"], bid["sender"]))
    assert (award["receiver"], award["in_reply_to"], award["tick"]) == (best["sender"], best["id"], call["tick"])
    shown = lines_by_id(sniffers[""])
    for message in (call, *bids, award):
        assert call["content"]["name"] in shown[message["id"]]
        assert call["conversation"] in shown[message["id"]]


def test_a_request_is_shown_with_its_inform(sniffers, traffic):
    request = next(message for message in traffic if message["subject"] == "goals")
    [inform] = [message for message in traffic if message["in_reply_to"] == request["id"]]
    shown = lines_by_id(sniffers[""])
    assert re.search(rf"{request['sender']} +-> +environment +request +goals", shown[request["id"]])
    assert re.search(rf"environment +-> +{request['sender']} +inform +goals.*#{request['id']}\b", shown[inform["id"]])


def test_routine_messages_are_counted_unless_asked_for(sniffers, traffic):
    assert list(lines_by_id(sniffers[""])) == [m["id"] for m in traffic if m["subject"] not in ROUTINE]
    counted = Counter()
    for count, subject in re.findall(r"(?:\.\.\.|,) +(\d+) (neighbourhood|move)\b", sniffers[""].stdout):
        counted[subject] += int(count)
    assert counted == Counter(m["subject"] for m in traffic if m["subject"] in ROUTINE)
    assert list(lines_by_id(sniffers["--subject move"])) == [m["id"] for m in traffic if m["subject"] == "move"]
    shown = lines_by_id(sniffers["--all"])
    for m in traffic:
        assert re.search(rf"{m['sender']} +-> +{m['receiver']} +{m['performative']} +{m['subject']}", shown[m["id"]])


@pytest.mark.parametrize("flags", FILTERS)
def test_a_filter_selects_its_messages(sniffers, traffic, flags):
    expected = list(filter(FILTERS[flags], traffic))
    assert 0 < len(expected) < len(traffic)
    assert sniffers[f"--json {flags}"].lines() == expected


def test_count_ends_the_sniffer(sniffers, traffic):
    assert sniffers["--json --count 5"].lines() == traffic[:5]
