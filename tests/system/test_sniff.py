"""Many sniffers watch one run. Each filter's output is compared with the same selection from the whole traffic."""

import os
import re
import signal
from collections import Counter
from pathlib import Path

import pytest
from faults import PING, SMALL_GAME, finish, launch, start, undisturbed
from guest import GUEST, Guest
from harness import SANITIZED, python_agent, until
from traces import TRACE, messages, module_muster

ROUTINE = ("sight", "move")
FILTERS = {
    "--from red-runner-2": lambda m: m["sender"] == "red-runner-2",
    "--to team:blue": lambda m: m["receiver"] == "team:blue",
    "--agent *-steward": lambda m: m["sender"].endswith("-steward") or m["receiver"].endswith("-steward"),
    "--performative cfp,propose": lambda m: m["performative"] in ("cfp", "propose"),
    "--subject claim --subject bid": lambda m: m["subject"] in ("claim", "bid"),
    "--conversation chat": lambda m: m["conversation"] == "chat",
    "--exclude environment,refuse,bid": lambda m: (
        "environment" not in (m["sender"], m["receiver"]) and m["performative"] != "refuse" and m["subject"] != "bid"
    ),
    "--where distance<60": lambda m: m["content"].get("distance", 60) < 60,
    "--where tasks.owner=red-* --where tasks.0.name": lambda m: any(
        task.get("owner", "").startswith("red-") for task in m["content"].get("tasks", [])
    ),
    "--ticks 10..12": lambda m: 10 <= m["tick"] <= 12,
    "--from environment --subject tasks": lambda m: m["sender"] == "environment" and m["subject"] == "tasks",
}


@pytest.fixture(scope="module")
def sniffed(tmp_path_factory):
    """The finished sniffers by their flags, the run's summary, and its trace."""
    with module_muster(tmp_path_factory) as muster:
        muster.start_run("testbed", "--record", TRACE)
        uses = ["", "--all", "--subject move", "--diagram", "--json", "--json --stats", "--json --count 5"]
        sniffers = {flags: muster.sniff(*flags.split()) for flags in (*uses, *(f"--json {f}" for f in FILTERS))}
        muster("step", 40)
        muster(
            "send", "--to", "red-steward", "--performative", "request", "--subject", "ping", "--conversation", "chat"
        )
        sniffers["--json --count 5"].finish()
        sniffers["--json --ticks 10..12"].finish()
        summary = muster.json("stop")
        return {flags: sniffer.finish() for flags, sniffer in sniffers.items()}, summary, muster.folder / TRACE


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
    assert len(answers) == 2  # the runners of its team
    bids = [answer for answer in answers if answer["performative"] == "propose"]
    best = min(bids, key=lambda bid: (bid["content"]["distance"], bid["sender"]))
    assert (award["receiver"], award["in_reply_to"], award["tick"]) == (best["sender"], best["id"], call["tick"])
    shown = lines_by_id(sniffers[""])
    for message in (call, *bids, award):
        assert call["content"]["name"] in shown[message["id"]]
        assert call["conversation"] in shown[message["id"]]


def test_a_request_is_shown_with_its_inform(sniffers, traffic):
    request = next(message for message in traffic if message["subject"] == "tasks")
    [inform] = [message for message in traffic if message["in_reply_to"] == request["id"]]
    shown = lines_by_id(sniffers[""])
    assert re.search(rf"{request['sender']} +-> +environment +request +tasks", shown[request["id"]])
    assert re.search(rf"environment +-> +{request['sender']} +inform +tasks.*#{request['id']}\b", shown[inform["id"]])


def test_routine_messages_are_counted_unless_asked_for(sniffers, traffic):
    assert list(lines_by_id(sniffers[""])) == [m["id"] for m in traffic if m["subject"] not in ROUTINE]
    counted = Counter()
    for count, subject in re.findall(r"(?:\.\.\.|,) +(\d+) (sight|move)\b", sniffers[""].stdout):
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


def test_a_routine_message_that_goes_astray_is_shown_whole(muster):
    _, control = launch(muster, muster.scenario({"guest": GUEST}))
    move = {"performative": "request", "receiver": "nobody", "subject": "move", "content": {"by": [4, 5]}}
    with Guest(control) as guest:
        guest.join()
        sniffer = muster.sniff("--count", 1)
        control("resume")
        guest.done(guest.answer(guest.expect("turn"), outbox=[move]))
        assert re.search(r"guest +-> +nobody +request +move +{by: \[4, 5\]}.* undelivered", sniffer.finish().stdout)


def test_count_ends_the_sniffer(sniffers, traffic):
    assert sniffers["--json --count 5"].lines() == traffic[:5]


def test_trace_gives_what_each_live_sniffer_gave(muster, sniffed):
    sniffers, _, trace = sniffed
    for flags, sniffer in sniffers.items():
        if flags:  # live, the counts of routine messages are also printed as time passes
            assert muster("sniff", trace, *flags.split()).stdout == sniffer.stdout, flags


def test_columns_are_aligned(sniffers):
    lines = sniffers["--all"].stdout.splitlines()
    assert len({tuple(word.start() for word in re.finditer(r"\S+", line))[:9] for line in lines}) == 1


def test_stats_count_the_traffic(muster, sniffed, traffic):
    def count(key):
        return Counter(message[key] for message in traffic)

    sent, received = count("sender"), count("receiver")
    assert sniffed[0]["--json --stats"].json() == {
        "messages": len(traffic),
        "agents": {name: {"sent": sent[name], "received": received[name]} for name in sent + received},
        "subjects": count("subject"),
        "performatives": count("performative"),
        "missed": 0,
    }
    assert re.search(rf"^bid +{count('subject')['bid']}$", muster("sniff", sniffed[2], "--stats").stdout, re.M)


def test_diagram_has_an_arrow_for_each_message_that_is_not_routine(sniffers, traffic):
    diagram = sniffers["--diagram"].stdout
    names = dict(re.findall(r"participant (p\d+) as (.*)", diagram))
    arrows = [(names[a], names[b], verb) for a, b, verb in re.findall(r"(p\d+)--?>>(p\d+): (\S+)", diagram)]
    assert diagram.startswith("sequenceDiagram\n")
    assert arrows == [(m["sender"], m["receiver"], m["performative"]) for m in traffic if m["subject"] not in ROUTINE]


def test_bad_flags_say_what_is_wrong(muster, sniffed):
    for flags, cause in [
        ("--from red-runer-1", 'did you mean "red-runner-1"'),
        ("--where distance<far", "not a number"),
        ("--ticks 9..3", "expected a range"),
        ("--diagram --json", "cannot go with"),
        ("--break", "live run"),
    ]:
        assert cause in muster("sniff", sniffed[2], *flags.split(), status=2).stderr


def test_what_went_wrong_is_shown_with_its_reason_and_as_text(muster):
    garish = "<b>;%%\x1b[41m\u202e\nend"
    outbox = [
        {**PING, "receiver": "nobody"},
        {**PING, "receiver": "user", "content": {"text": 5}},
        {"performative": "request", "receiver": "environment", "subject": "claim", "content": {"task": "none"}},
        {**PING, "receiver": garish, "conversation": garish, "content": {"text": garish}},
    ]
    run, control = launch(muster, muster.scenario({"guest": GUEST}), "--record", TRACE, "--ticks", 1)
    with Guest(control) as guest:
        guest.join()
        control("resume")
        guest.done(guest.answer(guest.expect("turn"), outbox=outbox))
        run.finish()
    traffic = messages(muster)
    lines = muster("sniff", TRACE).stdout.splitlines()
    assert len(lines) == len(traffic)
    astray, failure, ill_typed, _, refusal, painted, _ = traffic
    assert "nobody" in astray["undelivered"]
    assert f"undelivered: {astray['undelivered']}" in lines[0]
    assert (failure["performative"], failure["content"]["text"]) == ("failure", astray["undelivered"])
    assert (ill_typed["performative"], ill_typed["rejected"]) == ("not-understood", outbox[1])
    assert re.search(r"ping\.text: .* rejected: .*text: 5", lines[2])
    assert refusal["performative"] == "refuse"
    assert refusal["content"]["text"].split()[0] in lines[4]
    assert painted["content"]["text"] == garish
    for words in (("sniff",), ("sniff", "--stats"), ("sniff", "--diagram"), ("why", len(traffic))):
        shown = muster(words[0], *words[1:], TRACE).stdout
        assert "41m" in shown
        assert shown.replace("\n", "").isprintable()
    plain = r"([\w .,:/()\[\]{}=-]|#\d+;)*"
    for line in muster("sniff", TRACE, "--diagram").stdout.splitlines()[1:]:
        assert re.fullmatch(rf"    (participant p\d as |Note over p\d: |p\d--?(>>|x)p\d: ){plain}", line)


def test_break_pauses_at_the_end_of_the_tick_of_the_first_match(muster):
    run, control = start(muster, *SMALL_GAME, "--record", TRACE)
    gone = muster.sniff("--break", "--subject", "move")
    gone.process.kill()
    gone.process.wait()
    assert control("step", count=3) == {"tick": 3, "paused": True}
    pauses = []
    for first_tick, command in ((3, {"command": "resume"}), (25, {"command": "step", "count": 100000})):
        sniffer = muster.sniff("--break", "--json", "--performative", "cfp", "--ticks", f"{first_tick}..")
        control(**command)
        [hit] = sniffer.lines()
        status = control("status")
        assert (status["tick"], status["paused"]) == (hit["tick"] + 1, True)
        assert f"message #{hit['id']} paused the run at tick {status['tick']}" in sniffer.stderr
        pauses.append((first_tick, hit))
    too_late, in_vain = muster.sniff("--break", "--ticks", "..3"), muster.sniff("--break", "--subject", "ping")
    assert "nothing matched in those ticks" in too_late.finish(1).stderr
    finish(run, control)
    assert "ended without a match" in in_vain.finish(1).stderr
    for first_tick, hit in pauses:
        assert [hit] == messages(muster, TRACE, "--performative", "cfp", "--ticks", f"{first_tick}..", "--count", 1)


def resident_mb(pid):
    return int(re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def test_stopped_listeners_change_nothing_and_learn_what_they_missed(muster):
    events = [{"tick": 79, "send": {"to": "environment", **PING}}]
    scenario = muster.scenario({"bulky": {"role": "bulky", "command": python_agent("bulky.py")}}, events=events)
    run, control = start(muster, scenario)
    viewer = muster.start("view", "--port", 0)
    counter, breaker = muster.sniff("--stats", "--json"), muster.sniff("--break", "--from", "user")
    late = muster.sniff("--stats", "--json")
    until(lambda: viewer.stdout, "the viewer is up")
    for listener in (viewer, counter, breaker, late):
        os.kill(listener.pid, signal.SIGSTOP)
    environment = control.ps()["environment"]["pid"]
    control("step", count=30)
    with_full_queues = resident_mb(environment)
    assert control("step", count=1000) == {"tick": 80, "paused": True}
    # Each listener has been offered 50 MB more. The sanitizer keeps freed memory.
    assert SANITIZED or resident_mb(environment) - with_full_queues < 30
    for listener in (counter, breaker):
        os.kill(listener.pid, signal.SIGCONT)
    assert "too fast to be shown, paused the run at tick 80" in breaker.finish().stderr
    counter.wait_for("missed")
    newcomer = muster.sniff("--stats", "--json")
    newcomer.process.send_signal(signal.SIGINT)
    assert (newcomer.json()["messages"], newcomer.json()["missed"]) == (0, 0)
    summary = finish(run, control)
    assert summary["digest"] == undisturbed(muster, scenario, ticks=80)["digest"]
    for listener in (late, viewer):
        os.kill(listener.pid, signal.SIGCONT)
    viewer.finish()
    for stats in (counter.json(), late.json()):
        assert 0 < stats["missed"] == summary["messages"] - stats["messages"]


@pytest.mark.unsanitized
def test_speed_changes_the_pace_and_nothing_else(muster):
    run, control = start(muster, *SMALL_GAME, "--ticks", 60)
    assert muster.json("speed", 0.001) == {"tick": 0, "paused": True}
    control.kill_9("environment")
    assert control("status")["speed"] == 0.001
    for word in ("0", "-1", "slow", "nan"):
        muster("speed", word, status=2)
    control("resume")  # at this pace the run would take half an hour
    muster("speed", "fast")
    assert run.json()["digest"] == undisturbed(muster, *SMALL_GAME, ticks=60)["digest"]
