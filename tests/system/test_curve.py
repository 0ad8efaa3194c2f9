"""Agents that join over TCP, here on loopback."""

import re
import stat

import msgpack
import pytest
import zmq
from faults import BLUE_ABROAD, SMALL_GAME, await_agents, await_tick, finish, launch, undisturbed
from harness import PATIENCE_S, until
from relay import Relay

HELLO = {"frame": "hello", "protocol": 1, "name": "blue-steward", "token": "mine"}


@pytest.fixture
def listening(muster):
    """A paused run that waits for the blue team, its Control, and its address."""
    muster("keygen", "server")
    muster("keygen", "lab", "--agents", "blue-*")
    muster("keygen", "stranger", "--agents", "*")
    muster("keygen", "narrow")
    allowed = ("--allow", "lab.key", "--allow", "narrow.key=blue-runner-1")
    run, control = launch(muster, *BLUE_ABROAD, "--listen", "tcp://127.0.0.1:*", "--key", "server.key_secret", *allowed)
    return run, control, control("status")["listen"]


def join_words(endpoint, *agents, key="lab", server="server"):
    return ("join", endpoint, *agents, "--key", f"{key}.key_secret", "--server-key", f"{server}.key")


def key_in(muster, name, kind):
    return re.search(f'{kind}-key = "(.{{40}})"', (muster.folder / f"{name}.key_secret").read_text())[1].encode()


def dealer(muster, key, server):
    socket = zmq.Context.instance().socket(zmq.DEALER)
    socket.linger = 0
    socket.rcvtimeo = PATIENCE_S * 1000
    if key:
        socket.curve_serverkey = key_in(muster, server, "public")
        socket.curve_publickey = key_in(muster, key, "public")
        socket.curve_secretkey = key_in(muster, key, "secret")
    return socket


@pytest.mark.unsanitized
def test_half_the_agents_over_tcp_give_the_local_digest_also_across_crashes(muster, listening):
    run, control, endpoint = listening
    join = muster.start(*join_words(endpoint))
    for victim in ("environment", "blue-runner-2"):
        control("step", count=40)
        control.kill_9(victim)
    control("step", count=40)
    assert control("status")["listen"] == endpoint
    summary = finish(run, control)
    assert (summary["digest"], summary["restarts"]) == (undisturbed(muster, *SMALL_GAME, ticks=120)["digest"], 2)
    join.finish()


def test_link_that_is_cut_and_restored_leaves_the_digest_and_carries_no_clear_text(muster, listening):
    run, control, endpoint = listening
    with Relay(int(endpoint.rsplit(":", 1)[1])) as relay:
        join = muster.start(*join_words(relay.endpoint))
        control("resume")
        for _ in range(4):
            await_tick(control, control("status")["tick"] + 10)
            refused_before = relay.turned_away
            relay.cut()
            until(lambda before=refused_before: relay.turned_away > before, "somebody tries to come back")
            relay.restore()
        control("step", count=10)
        control.kill_9("blue-steward")  # which only the host can mend, so it is back too
        summary = finish(run, control)
        join.finish()
    assert summary["digest"] == undisturbed(muster, *SMALL_GAME, ticks=summary["ticks"])["digest"]
    assert summary["restarts"] == 1
    assert b"CURVE" in relay.carried
    assert b"blue-runner" not in relay.carried


@pytest.mark.parametrize(("key", "server"), [("stranger", "server"), ("lab", "stranger"), (None, None)])
@pytest.mark.unsanitized
def test_wrong_key_or_none_gets_no_message_in_or_out(muster, listening, key, server):
    _, control, endpoint = listening
    with dealer(muster, key, server) as socket:
        with socket.get_monitor_socket(zmq.EVENT_DISCONNECTED) as monitor:
            socket.connect(endpoint)
            socket.send(msgpack.packb(HELLO))
            assert monitor.poll(PATIENCE_S * 1000), "the environment hangs up"
            socket.disable_monitor()
        assert control.ps()["blue-steward"]["state"] == "starting"
        assert not socket.poll(0)
    with dealer(muster, "lab", "server") as socket:
        socket.connect(endpoint)
        socket.send(msgpack.packb(HELLO))
        assert msgpack.unpackb(socket.recv())["frame"] == "welcome"


def test_join_with_a_wrong_key_is_told_the_cause_and_the_run_goes_on(muster, listening):
    run, control, endpoint = listening
    assert "refused this key" in muster(*join_words(endpoint, key="stranger"), status=1).stderr
    run.wait_for(f"refused a connection with the unknown key {key_in(muster, 'stranger', 'public').decode()}")
    assert "--server-key" in muster(*join_words(endpoint, server="stranger"), "--timeout", 0.1, status=1).stderr
    muster.start(*join_words(endpoint))
    await_agents(control)
    assert control("step", count=3)["tick"] == 3


def test_key_takes_only_its_own_names(muster, listening):
    _, control, endpoint = listening
    refusal = 'this key may not take the name "blue-steward"'
    assert refusal in muster(*join_words(endpoint, "blue-steward", key="narrow"), status=1).stderr
    with dealer(muster, "narrow", "server") as socket:
        socket.connect(endpoint)
        socket.send(msgpack.packb(HELLO))
        assert msgpack.unpackb(socket.recv()) == {"frame": "refused", "reason": refusal, "fatal": True}
        borrow = {"frame": "host", "protocol": 1, "id": "x", "agents": [], "borrow": True, "children": []}
        socket.send(msgpack.packb(borrow))
        assert "only a local user" in msgpack.unpackb(socket.recv())["reason"]
        socket.send(msgpack.packb({"frame": "request", "protocol": 1, "id": "x", "command": "stop"}))
        assert 'unknown frame "request"' in msgpack.unpackb(socket.recv())["reason"]
    muster.start(*join_words(endpoint, key="narrow")).wait_for("joined with blue-runner-1\n")
    assert control.ps()["blue-runner-2"]["state"] == "starting"


def test_tcp_is_never_offered_without_keys(muster):
    assert "always encrypted" in muster("run", "testbed", "--listen", "tcp://127.0.0.1:*", status=2).stderr
    assert "needs --key and --server-key" in muster("join", "tcp://127.0.0.1:1", status=2).stderr


def test_keygen_keeps_the_secret_private_and_overwrites_nothing(muster):
    made = muster.json("keygen", "lab")
    public, secret = muster.folder / made["public_file"], muster.folder / made["secret_file"]
    before = secret.read_text()
    assert stat.S_IMODE(secret.stat().st_mode) == 0o600
    assert zmq.curve_public(key_in(muster, "lab", "secret")).decode() == made["public_key"]
    assert made["public_key"] in public.read_text() and "secret-key" not in public.read_text()
    assert "File exists" in muster("keygen", "lab", status=1).stderr
    assert secret.read_text() == before


def test_file_that_is_no_key_is_refused(muster):
    muster("keygen", "server")
    listen = ("run", "testbed", "--listen", "tcp://127.0.0.1:*", "--key", "server.key", "--allow")
    for content in (b"", b"\xff\x00\xfe", b'curve\n    public-key = "short"\n', b"x" * 5000):
        assert "bad.key" in muster(*listen, muster.write("bad.key", content), status=2).stderr
    assert "names no agents" in muster(*listen, "server.key", status=2).stderr
