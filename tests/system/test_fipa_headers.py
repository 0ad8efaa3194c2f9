"""FIPA's performatives, and the headers `protocol` and `reply_by`, wherever a message goes."""

import csv
import json
import sys

import pytest
from muster import Message, Ping, Simulation
from muster.message import PERFORMATIVES
from traces import TRACE, messages

# FIPA's 22 communicative acts, as JADE's ACLMessage lists them.
ASKING = ["cfp", "propagate", "proxy", "query-if", "query-ref", "request", "request-when", "request-whenever"]
ASKING += ["subscribe"]
TELLING = ["agree", "cancel", "confirm", "disconfirm", "failure", "inform", "inform-if", "inform-ref", "not-understood"]
FIPA_ACTS = sorted([*ASKING, *TELLING, "propose", "accept-proposal", "reject-proposal", "refuse"])

SPEAKER = """
import muster
from muster.message import PERFORMATIVES

agent = muster.Agent()

@agent.start
def start(turn):
    if turn.config.name == "ann":
        for performative in PERFORMATIVES:
            turn.send(performative, "bob", turn.concepts.Word(), protocol="x-" + performative, reply_by=7)
        turn.send("inform", "bob", turn.concepts.Word())
        turn.send("request", "environment", muster.Ping(), protocol="to-world")
        turn.send("inform", "bob", turn.concepts.Word(), protocol="bad", reply_by=-1)

@agent.on("inform", "word")
def hear(turn, message):
    turn.memory.setdefault("heard", []).append([message.protocol, message.reply_by])

agent.run()
"""


@pytest.fixture
def scenario(muster):
    muster.write("speaker.py", SPEAKER)
    muster.write("words.yaml", {"version": 1, "concepts": {"word": {"performatives": FIPA_ACTS}}})
    entry = {"role": "speaker", "command": [sys.executable, "speaker.py"]}
    return muster.scenario({"ann": entry, "bob": entry}, world="empty", ontologies=["words.yaml"])


def test_python_knows_fipas_acts():
    assert sorted(PERFORMATIVES) == FIPA_ACTS
    assert [act for act in FIPA_ACTS if Message(act, Ping()).asks] == ASKING


def test_headers_reach_the_receiver_the_replies_and_every_tool(muster, scenario):
    summary = muster.json("run", scenario, "--fast", "--ticks", 1, "--record", TRACE)
    sent = messages(muster, TRACE, "--from", "ann", "--to", "bob")
    assert {(each["performative"], each["protocol"], each["reply_by"]) for each in sent[:-1]} == {
        (act, f"x-{act}", 7) for act in FIPA_ACTS
    }
    assert not {"protocol", "reply_by"} & sent[-1].keys()
    assert muster.json("inspect", "bob", TRACE, "--tick", 1)["memory"]["heard"] == [["x-inform", 7], [None, None]]

    unheard = messages(muster, TRACE, "--from", "bob", "--performative", "not-understood")
    assert sorted(each["protocol"] for each in unheard) == [f"x-{act}" for act in ASKING]
    assert not any("reply_by" in each for each in unheard)
    assert [each["sender"] for each in messages(muster, TRACE, "--protocol", "to-*")] == ["ann", "environment"]
    (error,) = messages(muster, TRACE, "--protocol", "bad")
    assert "reply_by" in error["content"]["text"] and error["rejected"]["reply_by"] == -1
    assert muster("sniff", TRACE, "--protocol", "x-confirm").stdout.endswith("x-confirm  by tick 7\n")

    muster("export", TRACE, "--messages", "messages.csv")
    with open(muster.folder / "messages.csv") as table:
        first = next(csv.DictReader(table))
    assert (first["protocol"], first["reply_by"]) == ("x-request", "7")
    assert muster.json("replay", TRACE)["digest"] == summary["digest"]
    muster("replay", TRACE, "--agent", "ann")
    muster.write("speaker.py", SPEAKER.replace("reply_by=7", "reply_by=8"))
    assert "reply_by is 7 in the trace and 8 now" in muster("replay", TRACE, "--agent", "ann", status=1).stderr


@pytest.mark.unsanitized
def test_mail_keeps_its_headers_in_a_snapshot(muster, scenario):
    run = muster.start_run(scenario)
    muster("step")
    words = ["--to", "bob", "--protocol", "mine", "--reply-by", 9]
    ping = muster("send", *words, "--performative", "request", "--subject", "ping", "--json")
    assert json.loads(ping.stdout)["protocol"] == "mine"
    muster("kill", "bob")
    muster("send", *words, "--performative", "inform", "--subject", "word")
    muster("snapshot", "waiting.snapshot")
    muster("stop")
    run.finish()
    run = muster.start_run("--from", "waiting.snapshot")
    muster("restart", "bob")
    muster("step")
    assert muster.json("inspect", "bob")["memory"]["heard"][-1] == ["mine", 9]


def test_a_simulation_sends_them(muster):
    with Simulation(str(muster.scenario({}, world="empty"))) as simulation:
        (reply,) = simulation.send("request", "environment", Ping(), protocol="mine", reply_by=3)
    assert reply["protocol"] == "mine"
