"""Whatever a peer sends, it is told what was wrong and the run goes on."""

import math

import msgpack
import pytest
from agents.wire import message
from control import Peer
from faults import SMALL_GAME, finish, launch, start, undisturbed
from guest import GUEST, Guest

MALFORMED = [
    ([b"\xc1"], "not MessagePack"),
    ([b"GET / HTTP/1.1"], "not MessagePack"),
    ([b"\xdd\xff\xff\xff\xff"], "announces more items"),
    ([b"\x91" * 100 + b"\x00"], "nested more than"),
    ([b"\x81\xa5frame\xa2\xff\xfe"], "not UTF-8"),
    ([b"\x82\xa5frame\xa1a\xa5frame\xa1b"], "given twice"),
    ([msgpack.packb([1, 2])], "a frame is a map"),
    ([msgpack.packb({"frame": "hello", "name": bytes(5 << 20)})], "too large"),
    ([b"part"] * 1000, "one part, and this has 1000"),
]


@pytest.fixture
def visit(muster):
    """A run that waits in its first turn for a guest: the Control, the Guest and that turn."""
    _, control = launch(muster, muster.scenario({"guest": GUEST}))
    with Guest(control) as guest:
        guest.join()
        control("resume")
        yield control, guest, guest.expect("turn")


def test_malformed_frames_are_refused_on_every_socket_and_change_nothing(muster):
    run, control = start(muster, *SMALL_GAME)
    for name, key in (("agents.sock", "reason"), ("tap.sock", "reason"), ("control.sock", "error")):
        with Peer(control.folder, name) as peer:
            assert peer.receive()["frame"] == "identify"
            for parts, cause in MALFORMED:
                peer.socket.send_multipart(parts)
                assert cause in peer.receive()[key], name
                control("step")
    summary = finish(run, control)
    assert summary["digest"] == undisturbed(muster, *SMALL_GAME, ticks=3 * len(MALFORMED))["digest"]
    assert summary["restarts"] == 0


def test_bad_hello_is_refused_with_its_cause(muster):
    run, control = start(muster, *SMALL_GAME)
    with Guest(control) as guest:
        for fields, cause in [
            ({"name": "red-spawn", "protocol": 2}, "protocol version 2 is not supported"),
            ({"name": "red-spawn"}, "duplicate name"),
            ({"name": "red-spwan"}, 'did you mean "red-spawn"'),
            ({"name": "environment"}, 'no agent is called "environment"'),
            ({"name": "red-spawn", "colour": "red"}, 'unknown key "colour"'),
            ({"name": "red-spawn", "token": "é" * 128}, "token"),
        ]:
            guest.hello(**fields)
            refused = guest.expect("refused")
            assert cause in refused["reason"] and refused["fatal"]
        guest.send({"frame": "é" * 31 + "aéé"})
        assert "unknown frame" in guest.refusal()
        guest.done({"epoch": 1, "tick": 0, "round": 0})
        guest.expect("identify")
    control("step", count=5)
    assert finish(run, control)["digest"] == undisturbed(muster, *SMALL_GAME, ticks=5)["digest"]


def test_bad_request_is_declined_with_its_cause(muster):
    _, control = start(muster, *SMALL_GAME)
    for command, fields, cause in [
        ("status", {"protocol": 2}, "protocol version 2"),
        ("explode", {}, "command"),
        ("step", {"count": 0}, "count"),
        ("change", {}, "exactly one of"),
        ("inspect", {}, "no agent is called"),
    ]:
        assert cause in control.reply(command, **fields)["error"]
    assert control("step")["tick"] == 1


def test_bad_message_earns_an_error_and_the_rest_of_the_turn_counts(visit):
    _, guest, turn = visit
    bad = [
        (message("inform", "guest", "ping", sender="environment"), "not-understood", 'cannot send as "environment"'),
        (message("inform", "guest", "ping", {"text": 5}), "not-understood", "ping.text"),
        (message("inform", "environment", "report", {"name": "x", "value": math.nan}), "not-understood", "finite"),
        (message("inform", "guest", "ping", id=1), "not-understood", 'unknown key "id"'),
        (7, "not-understood", "map"),
        (message("inform", "nobody", "ping"), "failure", '"nobody"'),
    ]
    *errors, good = guest.answer(turn, outbox=[*(row[0] for row in bad), message("inform", "guest", "ping")])["inbox"]
    for error, (_, performative, cause) in zip(errors, bad, strict=True):
        assert error["performative"] == performative and cause in error["content"]["text"]
    assert (good["sender"], good["subject"]) == ("guest", "ping")


def test_stale_and_repeated_answers_are_ignored(visit):
    control, guest, turn = visit
    for key in ("epoch", "tick", "round"):
        guest.done({**turn, key: turn[key] + 1}, memory={"from": key})
    guest.done(turn, memory={"from": "the first"})
    guest.done(turn, memory={"from": "the repeat"})
    assert guest.answer(guest.expect("turn"))["tick"] == 2
    assert control.memory("guest") == {"from": "the first"}


def test_invalid_answer_is_refused_and_the_turn_comes_again(visit):
    control, guest, turn = visit
    for fields, cause in [
        ({"memory": {"x": math.nan}}, "finite"),
        ({"memory": [1]}, "memory: expected a map"),
        ({"memory": {"x": bytes(2 << 20)}}, "limits.memory_bytes"),
        ({"outbox": "none"}, "outbox: expected a list"),
        ({"wake": -2}, "wake"),
        ({"colour": "red"}, 'unknown key "colour"'),
    ]:
        committed = control.memory("guest")
        guest.done(turn, **fields)
        assert cause in guest.refusal()
        again = guest.expect("turn")
        assert (again["tick"], again["memory"]) == (turn["tick"], committed)
        turn = guest.answer(again, memory={"after": cause})


def test_answer_that_cannot_be_decoded_is_refused_and_the_turn_comes_again(visit):
    _, guest, turn = visit
    for parts, cause in [*MALFORMED, ([msgpack.packb({"frame": "Done"})], "unknown frame")]:
        guest.socket.send_multipart(parts)
        assert cause in guest.refusal()
        again = guest.expect("turn")
        assert (again["tick"], again["seed"]) == (turn["tick"], turn["seed"])
        turn = guest.answer(again)


def test_a_double_holds_every_number_of_a_turn(visit):
    _, guest, turn = visit
    turns = [turn := guest.answer(turn) for _ in range(50)]
    assert all(0 <= each[key] < 2**53 for each in turns for key in ("seed", "seed_high"))
    assert len({each["seed"] for each in turns}) == 50


def test_three_invalid_answers_mark_an_agent_down(visit):
    control, guest, turn = visit
    for _ in range(3):
        guest.done(turn, memory=[])
    control("step", count=3)
    assert control("status")["agents_down"] == ["guest"]


def test_hello_with_the_token_supersedes_the_old_connection(visit):
    control, guest, turn = visit
    turn = guest.answer(turn, memory={"kept": 1})
    with Guest(control) as successor:
        successor.hello(token="another")
        assert "duplicate name" in successor.refusal()
        successor.join()
        assert successor.expect("turn") == {**turn, "memory": {"kept": 1}}
        guest.done(turn, memory={"kept": "by the old connection"})
        assert successor.answer(turn, memory={"kept": 2})["tick"] == turn["tick"] + 1
        assert control.memory("guest") == {"kept": 2}


def test_connection_cannot_take_a_second_name(visit):
    _, guest, turn = visit
    guest.hello("other")
    assert 'cannot be "other" too' in guest.refusal()
    assert guest.answer(turn)["tick"] == 1
