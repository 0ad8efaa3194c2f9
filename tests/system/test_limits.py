"""No agent can take more than its share, and no other user can come near."""

import contextlib
import socket
import stat
from pathlib import Path

import pytest
import zmq
from agents.wire import message
from control import Peer
from faults import SMALL_GAME, finish, launch, puppet, start, summary_of, undisturbed
from guest import GUEST, Guest
from harness import SANITIZED, python_agent, until


def test_flood_of_frames_starves_nobody_and_fills_no_log(muster):
    run, control = start(muster, *SMALL_GAME)
    variables = {**muster.env, "MUSTER_ENDPOINT": "ipc://agents.sock"}
    flooder = muster.spawn(python_agent("flooder.py"), cwd=control.folder, env=variables)
    log = control.folder / "logs" / "environment.log"
    until(lambda: "refusal 1024," in log.read_text(), "the flood is on")
    control("step", count=100)
    assert flooder.process.poll() is None
    flooder.process.kill()
    summary = finish(run, control)
    assert (summary["digest"], summary["restarts"]) == (undisturbed(muster, *SMALL_GAME, ticks=100)["digest"], 0)
    assert log.read_text().count("refusal") < 64


@pytest.mark.unsanitized
def test_flood_of_messages_starves_nobody(muster):
    agents = {"a-flooder": puppet("flood"), "caller": puppet("chatty"), "other": puppet()}
    _, control = start(muster, muster.scenario(agents, limits={"outbox": 20, "rounds": 4}))
    control("step", count=10)
    other = control.memory("other")
    assert other["request"] == 10
    assert other["inform"] <= 10 * 4 * 20
    assert control.memory("a-flooder")["failure"] > 0


def test_outbox_and_mailbox_limits_earn_failures(muster):
    _, control = launch(muster, muster.scenario({"guest": GUEST, "away": GUEST}, limits={"outbox": 4, "mailbox": 3}))
    control.change(kill="away")
    with Guest(control) as guest:
        guest.join()
        control("resume")
        inbox = guest.answer(guest.expect("turn"), outbox=[message("inform", "away", "ping")] * 6)["inbox"]
    assert [(mail["performative"], mail["content"]["text"]) for mail in inbox] == [
        ("failure", "the mailbox of away is full"),
        ("failure", "only the first 4 of your 6 messages were sent (limits.outbox)"),
    ]
    assert control("inspect", agent="away")["mail"] == 3


def test_frame_too_large_even_to_read_drops_the_connection_and_the_turn_comes_again(muster):
    _, control = launch(muster, muster.scenario({"guest": GUEST}))
    control("resume")
    with Guest(control) as guest:
        guest.join()
        turn = guest.expect("turn")
        guest.done(turn, memory={"hoard": bytes(33 << 20)})
        guest.expect("identify")
        guest.join()
        assert guest.expect("turn") == turn


def test_agent_cannot_hold_the_run_by_reconnecting_for_ever(muster):
    run, control = launch(muster, muster.scenario({"guest": GUEST}), "--ticks", 5)
    control("resume")
    for _ in range(100):
        with Guest(control) as guest:
            guest.join()
            assert guest.expect("turn")["tick"] == 0
    with Guest(control) as guest:
        guest.join()
    assert summary_of(run, 1)["agents_down"] == ["guest"]
    assert "guest was killed or cut off 100 times" in run.stderr


def peak_megabytes(pid):
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


@pytest.mark.parametrize(
    ("name", "size", "count"),
    [("agents.sock", 1000, 50_000), ("agents.sock", 0, 600_000)]
    + [(name, 1 << 20, 200) for name in ("agents.sock", "control.sock", "tap.sock")],
)
@pytest.mark.unsanitized
def test_message_of_many_parts_cuts_its_sender_off(muster, name, size, count):
    run, control = start(muster, *SMALL_GAME)
    environment = control.ps()["environment"]["pid"]
    before = peak_megabytes(environment)
    with Peer(control.folder, name) as peer:
        assert peer.receive()["frame"] == "identify"
        part = zmq.Frame(bytes(size))
        for _ in range(count):
            peer.socket.send(part, zmq.SNDMORE)
        peer.socket.send(b"")
        assert peer.receive()["frame"] == "identify"  # on a new connection
    run.wait_for("cut off a peer")
    assert SANITIZED or peak_megabytes(environment) - before < 32
    control("step", count=20)
    summary = finish(run, control)
    assert (summary["digest"], summary["restarts"]) == (undisturbed(muster, *SMALL_GAME, ticks=20)["digest"], 0)


def test_many_strangers_share_one_bound(muster):
    """ZeroMQ sends no part before the last, so these speak its framing themselves."""
    greeting = b"\xff" + bytes(8) + b"\x7f\x03\x00" + b"NULL".ljust(52, b"\0")
    ready = b"\x05READY\x0bSocket-Type\0\0\0\x06DEALER"
    part = b"\x03" + (1 << 20).to_bytes(8) + bytes(1 << 20)
    run, control = start(muster, *SMALL_GAME)
    environment = control.ps()["environment"]["pid"]
    before = peak_megabytes(environment)
    with contextlib.ExitStack() as stack, contextlib.chdir(control.folder):
        for _ in range(16):
            stranger = stack.enter_context(socket.socket(socket.AF_UNIX))
            stranger.connect("agents.sock")
            with contextlib.suppress(ConnectionError):
                stranger.sendall(greeting + bytes([4, len(ready)]) + ready + part * 12)
        run.wait_for("cut off a peer")
        control("step", count=5)
    assert SANITIZED or peak_megabytes(environment) - before < 80


def test_agent_that_has_joined_is_cut_off_too_and_gets_its_turn_again(muster):
    _, control = launch(muster, muster.scenario({"guest": GUEST}))
    control("resume")
    with Guest(control) as guest:
        guest.join()
        turn = guest.expect("turn")
        guest.socket.send_multipart([zmq.Frame(bytes(1 << 20))] * 200)
        guest.expect("identify")
        guest.join()
        assert guest.expect("turn") == turn


def test_run_folder_is_private_even_if_it_was_not(muster):
    folder = muster.run_dir / "test"
    folder.mkdir(parents=True)
    folder.chmod(0o777)
    start(muster, *SMALL_GAME)
    assert stat.S_IMODE(folder.stat().st_mode) == 0o700
    assert {"agents.sock", "control.sock", "tap.sock", "journal", "checkpoint"} <= {p.name for p in folder.iterdir()}
