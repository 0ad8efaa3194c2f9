"""FIPA's request and contract net between C and Python. The Python here does what agents/contractor.c does."""

import sys

import pytest
from harness import BUILD, ROOT
from traces import TRACE, messages

IN_C = [str(BUILD / "tests/system/agents/contractor")]
IN_PYTHON = [sys.executable, "worker.py"]

WORKER = """
import muster

agent = muster.Agent()

def promise(turn, message):
    turn.memory["owed"] = [message.sender, message.conversation, message.id, message.protocol]
    turn.after(2, deliver)

@agent.callback
def deliver(turn):
    to, conversation, asked, protocol = turn.memory["owed"]
    turn.send("inform", to, muster.Ping(), conversation=conversation, in_reply_to=asked, protocol=protocol)

@agent.on("request", "ping")
def take_request(turn, request):
    if turn.config.own_settings["rate"]:
        turn.reply(request, "agree", muster.Reason())
        promise(turn, request)
    else:
        turn.refuse(request, "no rate")

@agent.on("cfp", "job")
def bid(turn, call):
    if rate := turn.config.own_settings["rate"]:
        turn.reply(call, "propose", turn.concepts.Price(amount=rate * call.content.size))
    else:
        turn.refuse(call, "no rate")

@agent.on("accept-proposal", "job")
def perform(turn, award):
    promise(turn, award)

agent.run()
"""

BOSS = """
import muster

agent = muster.Agent()

def ask(turn, performative, content, protocol):
    turn.send(performative, "role:worker", content, conversation=protocol, protocol=protocol, reply_by=turn.tick + 5)
    turn.send("query-ref", muster.ENVIRONMENT, muster.core.MailReceipt())

@agent.start
def start(turn):
    turn.memory.update(history="", offers=[])
    ask(turn, "request", muster.Ping(), "fipa-request")

@agent.on("inform", "mail-receipt")
def take_receipt(turn, receipt):
    turn.memory["awaited"] = receipt.content.agents

@agent.on("inform", "ping")
@agent.on("refuse", "reason")
@agent.on("propose", "price")
def take_reply(turn, reply):
    memory = turn.memory
    if (reply.performative, reply.protocol) != ("refuse", "fipa-contract-net"):
        memory["history"] += f"{reply.sender}:{reply.performative} "
    if reply.performative == "propose":
        memory["offers"].append([reply.content.amount, reply.sender, reply.id])
    memory["awaited"].remove(reply.sender)
    if memory["awaited"]:
        return
    if reply.protocol == "fipa-request":
        ask(turn, "cfp", turn.concepts.Job(size=3), "fipa-contract-net")
    elif memory["offers"]:
        (_, winner, won), (_, loser, lost) = sorted(memory["offers"])
        same = {"conversation": reply.conversation, "protocol": reply.protocol}
        turn.send("accept-proposal", winner, turn.concepts.Job(size=3), in_reply_to=won, reply_by=turn.tick + 5, **same)
        turn.send("reject-proposal", loser, muster.Reason(), in_reply_to=lost, **same)
        memory.update(awaited=[winner], offers=[])

agent.run()
"""

AWAITING_WORKER = """
import muster

agent = muster.Agent()

@agent.on("request", "ping")
async def take_request(turn, request):
    if not turn.config.own_settings["rate"]:
        return turn.refuse(request, "no rate")
    turn.reply(request, "agree", muster.Reason())
    await turn.sleep(2)
    turn.reply(request, "inform", muster.Ping())

@agent.on("cfp", "job")
async def bid(turn, call):
    if not (rate := turn.config.own_settings["rate"]):
        return turn.refuse(call, "no rate")
    verdict = await turn.propose(call, turn.concepts.Price(amount=rate * call.content.size), timeout=5)
    if verdict.performative == "accept-proposal":
        await turn.sleep(2)
        turn.reply(verdict, "inform", muster.Ping())

agent.run()
"""

AWAITING_BOSS = """
import muster

agent = muster.Agent()

@agent.start
async def start(turn):
    asked = await turn.request("role:worker", muster.Ping(), timeout=5)
    call = await turn.call_for_proposals("role:worker", turn.concepts.Job(size=3), timeout=5)
    work = await turn.award(call, min(call.proposals, key=lambda offer: offer.content.amount), timeout=5)
    heard = asked.replies + call.proposals + work.replies
    turn.memory["history"] = "".join(f"{reply.sender}:{reply.performative} " for reply in heard)

agent.run()
"""

# Who says what to whom, and when. The request ends at tick 2 and the contract at tick 4, long before either timeout.
TALK = [
    (0, "boss", "request", "role:worker", "fipa-request"),
    (0, "ann", "agree", "boss", "fipa-request"),
    (0, "bob", "agree", "boss", "fipa-request"),
    (0, "cy", "refuse", "boss", "fipa-request"),
    (2, "ann", "inform", "boss", "fipa-request"),
    (2, "bob", "inform", "boss", "fipa-request"),
    (2, "boss", "cfp", "role:worker", "fipa-contract-net"),
    (2, "ann", "propose", "boss", "fipa-contract-net"),
    (2, "bob", "propose", "boss", "fipa-contract-net"),
    (2, "cy", "refuse", "boss", "fipa-contract-net"),
    (2, "boss", "accept-proposal", "bob", "fipa-contract-net"),
    (2, "boss", "reject-proposal", "ann", "fipa-contract-net"),
    (4, "bob", "inform", "boss", "fipa-contract-net"),
]
HISTORY = "cy:refuse ann:inform bob:inform ann:propose bob:propose bob:inform "


def check(muster, boss, worker):
    rates = {"ann": 5, "bob": 2, "cy": 0}
    agents = {name: {"role": "worker", "command": worker, "settings": {"rate": rate}} for name, rate in rates.items()}
    agents["boss"] = {"role": "boss", "command": boss}
    scenario = muster.scenario(agents, world="empty", ontologies=[str(ROOT / "tests/agents/market.yaml")])
    muster("run", scenario, "--fast", "--ticks", 5, "--verify", "--record", TRACE)
    said = messages(muster, TRACE, "--exclude", "mail-receipt")
    assert [
        tuple(each.get(key) for key in ("tick", "sender", "performative", "receiver", "protocol")) for each in said
    ] == TALK
    assert [each["reply_by"] for each in said if "reply_by" in each] == [5, 7, 7]
    assert muster.json("inspect", "boss", TRACE, "--tick", 5)["memory"]["history"] == HISTORY


def test_c_asks_c(muster):
    check(muster, IN_C, IN_C)


@pytest.mark.parametrize("source", [WORKER, AWAITING_WORKER], ids=["handlers", "await"])
@pytest.mark.unsanitized
def test_c_asks_python(muster, source):
    muster.write("worker.py", source)
    check(muster, IN_C, IN_PYTHON)


@pytest.mark.parametrize("source", [BOSS, AWAITING_BOSS], ids=["handlers", "await"])
@pytest.mark.unsanitized
def test_python_asks_c(muster, source):
    muster.write("boss.py", source)
    check(muster, [sys.executable, "boss.py"], IN_C)
