"""Agents on scripted turns."""

import random
from dataclasses import dataclass, field

import auction
import pytest
from auction import Bid, Goal
from muster import Agent, Message, MusterError, Ping, Reason
from muster.core import Subscription
from muster.testing import Rehearsal

FLAG = Goal(name="flag")


@pytest.fixture
def agent():
    return Agent(concepts=auction)


def gist(outbox):
    return [(message.performative, message.receiver) for message in outbox]


def test_turn_runs_start_handlers_timers_and_act_in_that_order(agent):
    def note(word):
        return lambda turn, *_: turn.memory.setdefault("order", []).append(word)

    timer = agent.callback(note("timer"))
    agent.act(note("act"))
    agent.on("inform", Ping)(note("handler"))
    agent.start(note("start"))
    agent.start(lambda turn: turn.after(1, timer))
    rehearsal = Rehearsal(agent)
    rehearsal.send("inform", Ping())
    rehearsal.tick = 1
    rehearsal.send("inform", Ping())
    assert rehearsal.memory == {"order": ["start", "handler", "act", "handler", "timer", "act"]}


def test_messages_without_a_handler_are_treated_as_in_c(agent, capsys):
    rehearsal = Rehearsal(agent, name="me")
    (pong,) = rehearsal.turn(Message("request", Ping(text="hi"), "you", conversation="c"))
    assert (pong.performative, pong.receiver, pong.conversation, pong.in_reply_to) == ("inform", "you", "c", 1)
    assert pong.content == Ping(text="hi")
    (shrug,) = rehearsal.send("cfp", FLAG)
    assert (shrug.performative, shrug.content.text) == ("not-understood", 'me takes no cfp of "goal"')
    assert rehearsal.send("inform", Ping()) == rehearsal.send("failure", Reason(text="oh"), "you") == []
    assert capsys.readouterr().err == "tick 0: failure from you: oh\n"


def test_memory_is_read_anew_each_turn_as_a_successor_would_read_it(agent):
    seen = []

    @agent.act
    def look(turn):
        seen.append(turn.memory.get("pair"))
        turn.memory["pair"] = (1, 2)

    rehearsal = Rehearsal(agent)
    rehearsal.turn()
    rehearsal.turn()
    assert seen == [None, [1, 2]]


def test_typed_memory_and_settings_reach_the_agent(cli):
    @dataclass
    class Own:
        step: int = 1

    @dataclass
    class Memory:
        totals: list[float] = field(default_factory=list)

    agent = Agent(Memory, own_settings=Own)
    agent.configure(lambda config: config.settings.map.content.count(b"\nv "))
    agent.act(lambda turn: turn.memory.totals.extend([turn.config.own_settings.step, turn.config.settings.speed]))
    agent.act(lambda turn: turn.report("corners", turn.cache))
    scenario = cli.scenario({}, tick_rate=30, settings={"map": cli.write("two.obj", "#\nv 0 0 0\nv 1 0 0\n").name})
    rehearsal = Rehearsal(agent, str(scenario), own_settings={"step": 4}, settings={"speed": 2.5})
    rehearsal.memory = Memory([9])
    (report,) = rehearsal.turn()
    assert rehearsal.memory == Memory([9, 4, 2.5])
    assert report.content.value == 2
    assert [rehearsal.config.ticks(seconds) for seconds in (0, 0.25, 2)] == [1, 8, 60]


def test_timers_and_the_wake_time_share_one_alarm(agent):
    @agent.callback
    def beat(turn):
        turn.report("beat", turn.tick)

    @agent.callback
    def stop(turn):
        turn.cancel_timer(beat)

    @agent.start
    def start(turn):
        turn.every(3, beat)
        turn.after(10, stop)
        turn.wake_at(4)

    agent.act(lambda turn: turn.memory.setdefault("turns", []).append(turn.tick))
    rehearsal = Rehearsal(agent)
    assert [message.content.value for message in rehearsal.wait(50)] == [3, 6, 9]
    assert (rehearsal.memory["turns"], rehearsal.wake) == ([0, 3, 4, 6, 9, 10], None)


def asking(agent, to, **options):
    """A rehearsal of an agent that has made a request, the request's messages, and the outcomes so far."""
    outcomes = []
    note = agent.callback(lambda turn, outcome: outcomes.append(outcome))
    agent.start(lambda turn: turn.request(to, Ping(text="?"), note, timeout=5, **options))
    rehearsal = Rehearsal(agent, role="guard", team="red", teammates=["mate"])
    return rehearsal, rehearsal.turn(), outcomes


def test_request_ends_with_the_reply_of_its_receiver(agent):
    rehearsal, (request,), outcomes = asking(agent, "you", about=FLAG)
    rehearsal.reply(request, "inform", Ping(text="meddling"), sender="stranger")
    rehearsal.reply(request, "inform", Ping(text="!"))
    rehearsal.reply(request, "inform", Ping(text="again"))
    assert [(each.asked.text, each.reply.content.text, each.about) for each in outcomes] == [("?", "!", FLAG)]
    assert rehearsal.wake is None


def test_request_times_out_once_and_names_the_silent(agent):
    rehearsal, requests, outcomes = asking(agent, ["a", "b"], about={"try": 1})
    rehearsal.reply(requests[0], "refuse", Reason())
    rehearsal.wait(4)
    assert outcomes == []
    rehearsal.wait(1)
    assert [(len(each.replies), each.silent, each.about) for each in outcomes] == [(1, ["b"], {"try": 1})]
    rehearsal.wait(100)
    assert len(outcomes) == 1


def test_error_from_the_environment_ends_a_request_at_once(agent):
    rehearsal, (request,), outcomes = asking(agent, "nobody")
    rehearsal.reply(request, "failure", Reason(text="unknown receiver"), sender="environment")
    assert [each.reply.performative for each in outcomes] == ["failure"]


def test_request_to_an_unknown_group_gathers_replies_until_its_timeout(agent):
    rehearsal, (request,), outcomes = asking(agent, "role:clerk")
    for sender in ("a", "b", "a"):
        rehearsal.reply(request, "inform", Ping(), sender)
    assert outcomes == []
    rehearsal.wait(5)
    assert [reply.sender for reply in outcomes[0].replies] == ["a", "b"]


@pytest.mark.parametrize(
    ("to", "heard"),
    [
        ("all", ["mate", "other"]),
        ("role:guard", ["mate", "other"]),
        ("role:clerk", ["other"]),
        ("team:blue", ["other"]),
        ("team:red", ["mate"]),
        (["team:red", "user"], ["user", "mate"]),
    ],
)
def test_request_to_a_group_takes_no_reply_from_one_known_to_be_outside_it(agent, to, heard):
    rehearsal, (request, *_), outcomes = asking(agent, to)
    for sender in ("user", "environment", "agent", "other", "mate"):
        rehearsal.reply(request, "inform", Ping(), sender)
    rehearsal.wait(5)
    assert sorted(reply.sender for reply in outcomes[0].replies) == sorted(heard)


def test_error_about_another_message_of_the_conversation_leaves_the_request_open(agent):
    rehearsal, (request,), outcomes = asking(agent, "you")
    (echo,) = rehearsal.reply(request, "request", Ping(), sender="stranger")
    rehearsal.reply(echo, "failure", Reason(text="the mailbox of stranger is full"), sender="environment")
    assert outcomes == []
    rehearsal.reply(request, "inform", Ping())
    assert [reply.sender for reply in outcomes[0].replies] == ["you"]


def test_error_about_another_receiver_is_not_the_answer_of_the_environment(agent):
    rehearsal, requests, outcomes = asking(agent, ["nobody", "environment"])
    rehearsal.reply(requests[0], "failure", Reason(), sender="environment")
    rehearsal.reply(requests[1], "inform", Ping())
    assert [reply.performative for reply in outcomes[0].replies] == ["failure", "inform"]


def test_new_process_answers_a_turn_as_its_predecessor_did(agent):
    agent.configure(lambda config: random.random())
    agent.act(lambda turn: turn.memory.setdefault("draws", []).append([turn.cache, random.random()]))
    whole, successor = Rehearsal(agent), Rehearsal(agent)
    whole.turn()
    successor.turn()
    successor._stored, successor._agent = whole._stored, Rehearsal(agent)._agent
    for rehearsal in (whole, successor):
        rehearsal.turn()
        rehearsal.turn()
    assert successor.memory == whole.memory
    assert [len(set(column)) for column in zip(*whole.memory["draws"], strict=True)] == [1, 3]


def test_booleans_are_reported_as_one_and_zero(agent):
    agent.start(lambda turn: [turn.report("won", value) for value in (2 > 1, 2 < 1)])
    assert [repr(report.content.value) for report in Rehearsal(agent).turn()] == ["1.0", "0.0"]


def test_rehearsal_goes_on_from_a_tick_that_was_set_past_a_timer(agent):
    beat = agent.callback(lambda turn: turn.report("beat", turn.tick))
    agent.start(lambda turn: turn.every(3, beat))
    rehearsal = Rehearsal(agent)
    rehearsal.turn()
    rehearsal.tick = 100
    assert [report.content.value for report in rehearsal.wait(5)] == [101, 104]


@pytest.mark.parametrize(
    "use",
    [
        lambda old: old["turn"].memory,
        lambda old: setattr(old["turn"], "memory", {}),
        lambda old: old["turn"].wake_at(9),
        lambda old: old["send"]("inform", "you", Ping()),
        lambda old: old["random"].unit(),
    ],
)
def test_turn_that_has_ended_raises(agent, use):
    old = {}
    agent.start(lambda turn: old.update(turn=turn, send=turn.send, random=turn.random))
    agent.on("inform", Ping)(lambda turn, message: use(old))
    rehearsal = Rehearsal(agent)
    rehearsal.turn()
    with pytest.raises(RuntimeError, match="after its turn has ended"):
        rehearsal.send("inform", Ping())


def test_contract_net_accepts_one_proposal_and_rejects_the_others_and_the_late(agent):
    @agent.callback
    def decide(turn, auction):
        turn.award(auction, min(auction.proposals, key=lambda proposal: proposal.content.distance))

    agent.start(lambda turn: turn.call_for_proposals("team:red", FLAG, decide, timeout=2))
    rehearsal = Rehearsal(agent, team="red", teammates=["a", "b", "c", "d"])
    (call,) = rehearsal.turn()
    assert rehearsal.reply(call, "propose", Bid(goal="flag", distance=9), "a") == []
    assert rehearsal.reply(call, "propose", Bid(goal="flag", distance=4), "b") == []
    assert rehearsal.reply(call, "refuse", Reason(), "c") == []
    verdicts = rehearsal.wait(2)
    assert gist(verdicts) == [("accept-proposal", "b"), ("reject-proposal", "a")]
    assert (verdicts[0].content, verdicts[0].conversation) == (FLAG, call.conversation)
    assert gist(rehearsal.reply(call, "propose", Bid(goal="flag", distance=1), "d")) == [("reject-proposal", "d")]


def test_bidder_proposes_or_refuses(agent):
    agent.bid(Goal)(lambda turn, call: Bid(goal="flag", distance=3) if call.sender == "friend" else "not for you")
    rehearsal = Rehearsal(agent)
    assert gist(rehearsal.send("cfp", FLAG, "friend")) == [("propose", "friend")]
    assert [message.content for message in rehearsal.send("cfp", FLAG, "foe")] == [Reason(text="not for you")]


def test_subscribers_hear_a_topic_at_their_own_pace_until_they_cancel(agent):
    agent.topics(Ping)
    agent.on("inform", Ping)(lambda turn, news: turn.publish(news.content))
    rehearsal = Rehearsal(agent)
    assert gist(rehearsal.send("subscribe", Subscription(topic="ping"), "bob")) == [("agree", "bob")]
    assert gist(rehearsal.send("subscribe", Subscription(topic="ping", every=3), "cy")) == [("agree", "cy")]
    assert gist(rehearsal.send("subscribe", Subscription(topic="goal"), "dee")) == [("refuse", "dee")]
    heard = []
    for tick in range(4):
        if tick == 2:
            rehearsal.send("cancel", Subscription(topic="ping"), "bob")
        heard += [(message.receiver, message.tick) for message in rehearsal.send("inform", Ping())]
        rehearsal.wait()
    assert heard == [("bob", 0), ("cy", 0), ("bob", 1), ("cy", 3)]


@pytest.mark.parametrize(
    ("mistake", "complaint"),
    [
        (lambda turn: turn.send("infrom", "you", Ping()), 'did you mean "inform"'),
        (lambda turn: turn.send("inform", "you", {"text": ""}), "a content is an instance of a concept"),
        (lambda turn: turn.send("inform", "you", Ping(text={1})), "Ping.text is of type set"),
        (lambda turn: turn.after(1, print), "print needs the decorator @agent.callback"),
        (lambda turn: turn.publish(Ping()), "first declare agent.topics"),
        (lambda turn: turn.wake_at(turn.tick + 2.5), "a whole number of ticks"),
        (lambda turn: turn.after(1, lambda turn: None), "write a def at the top level"),
        (lambda turn: turn.report("hit rate", 1), "'hit rate' is none"),
        (lambda turn: turn.report("x" * 65, 1), "1 to 64"),
        (lambda turn: turn.report("mean", float("nan")), "takes a finite number or a boolean, not nan"),
        (lambda turn: turn.report("mean", 10**400), "takes a finite number"),
        (lambda turn: turn.report("mean", "3"), "takes a finite number or a boolean, not '3'"),
        (lambda turn: turn.report("mean", 3, "sum"), 'mode is "set" or "add"'),
        (lambda turn: turn.memory.update(_muster=1), "rename yours"),
        (lambda turn: setattr(turn, "memory", [1]), "memory must stay a dict"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_mistake_says_what_to_fix(agent, mistake, complaint):
    agent.start(mistake)
    with pytest.raises((TypeError, ValueError, MusterError), match=complaint):
        Rehearsal(agent).turn()
