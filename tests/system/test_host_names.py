"""Host names in tcp:// endpoints. The commands see a hosts file of the test's own, and no name server."""

import re
from pathlib import Path

import pytest
from faults import BLUE_ABROAD, SMALL_GAME, undisturbed
from harness import MUSTER

HOSTS = "127.0.0.1 localhost\n::1 six\n::1 both\n127.0.0.1 both\n"
RUN = ("run", *BLUE_ABROAD, "--fast", "--ticks", 3, "--json", "--key", "server.key_secret", "--allow", "lab.key")


@pytest.fixture
def start(muster):
    muster("keygen", "server")
    muster("keygen", "lab", "--agents", "blue-*")
    files = {"hosts": HOSTS, "nsswitch.conf": "passwd: files\nhosts: files\n", "host.conf": "multi on\n"}
    binds = [word for name, text in files.items() for word in ("--ro-bind", muster.write(name, text), f"/etc/{name}")]
    return lambda *words, program=MUSTER: muster.spawn(["bwrap", "--dev-bind", "/", "/", *binds, program, *words])


@pytest.mark.parametrize(
    ("listened", "address", "joined"),
    [
        ("localhost", "127.0.0.1", "localhost"),
        ("six", "[::1]", "six"),
        ("both", "127.0.0.1", "both"),
        ("lo", "127.0.0.1", "both"),
    ],
)
def test_a_name_works_on_both_sides(muster, start, listened, address, joined):
    addresses = Path("/proc/net/if_inet6")
    if listened == "six" and not (addresses.exists() and " lo" in addresses.read_text()):
        pytest.skip("this machine has no IPv6 loopback")
    run = start(*RUN, "--listen", f"tcp://{listened}:*")
    run.wait_for(f"listening on tcp://{address}:")
    port = re.search(r"listening on \S+:(\d+)", run.stderr)[1]
    start("join", f"tcp://{joined}:{port}", "--key", "lab.key_secret", "--server-key", "server.key").finish()
    assert run.json()["digest"] == undisturbed(muster, *SMALL_GAME, "--in-process", ticks=3)["digest"]


def test_an_unknown_name_is_bad_input(start):
    assert 'cannot find the host "nowhere"' in start(*RUN, "--listen", "tcp://nowhere:7450").finish(2).stderr
