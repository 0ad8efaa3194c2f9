"""Whatever a peer sends, it is told what was wrong and the run goes on. See also
tests/broker/server/protocol_test.c."""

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


def test_answer_that_cannot_be_decoded_is_refused_and_the_turn_comes_again(visit):
    _, guest, turn = visit
    for parts, cause in [*MALFORMED, ([msgpack.packb({"frame": "Done"})], "unknown frame")]:
        guest.socket.send_multipart(parts)
        assert cause in guest.refusal()
        again = guest.expect("turn")
        assert (again["tick"], again["seed"]) == (turn["tick"], turn["seed"])
        turn = guest.answer(again)
