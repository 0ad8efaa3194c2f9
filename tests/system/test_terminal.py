"""What is drawn on a terminal, and what never is."""

import contextlib
import os
import re
import select
import signal
import subprocess
import unicodedata

import pytest
from harness import MUSTER, PATIENCE_S, python_agent, until

COLOUR = re.compile(r"\x1b\[[0-9;]*m")
ERASURE = "\x1b[J"
PING = ("--performative", "request", "--subject", "ping")


class Terminal:
    """A command in a session of its own, on a pseudo-terminal."""

    def __init__(self, words, folder, env):
        self.master, slave = os.openpty()
        self._bytes = b""
        self.process = subprocess.Popen(
            ["setsid", "--ctty", *map(str, words)], stdin=slave, stdout=slave, stderr=slave, cwd=folder, env=env
        )
        os.close(slave)

    @property
    def text(self):
        return self._bytes.decode(errors="replace")

    def _read(self):
        assert select.select([self.master], [], [], PATIENCE_S)[0], self.text
        with contextlib.suppress(OSError):  # how a pseudo-terminal says that its last user has gone
            self._bytes += (more := os.read(self.master, 65536))
            return more

    def expect(self, pattern):
        until(lambda: re.search(pattern, self.text) or not self._read(), pattern)
        assert re.search(pattern, self.text), self.text

    def finish(self):
        while self._read():
            pass
        assert self.process.wait(PATIENCE_S) == 0, self.text
        return self.text

    def press_ctrl_c(self):
        os.write(self.master, b"\x03")
        return self.finish()


@pytest.fixture
def terminal(muster):
    opened = []

    def start(*words, **variables):
        opened.append(Terminal(words, muster.folder, {**muster.env, "TERM": "xterm", "NO_COLOR": "", **variables}))
        return opened[-1]

    yield start
    for each in opened:
        each.process.kill()
        each.process.wait()
        os.close(each.master)


def test_a_scoreboard_follows_the_run_and_gives_way_to_the_summary(muster, terminal):
    screen = terminal(MUSTER, "run", "testbed", "--paused")
    screen.expect("tick 0 +paused")
    muster("step", 30)
    muster("kill", "red-steward")
    red = muster.json("status")["metrics"]["teams"]["red"]
    screen.expect(r"tick 30 +paused +down: red-steward(?s:.*)\nred +" + " +".join(map(str, red.values())))
    drawn, summary = screen.press_ctrl_c().rsplit(ERASURE, 1)
    assert COLOUR.search(drawn)
    assert re.match(r"seed 1 +ticks 30 +digest", summary)
    assert muster.processes() == []


def test_a_run_with_an_end_has_a_progress_bar(muster, terminal):
    screen = terminal(MUSTER, "run", "testbed", "--paused", "--ticks", 40, NO_COLOR="1")
    screen.expect(r"\[\.+\] +0% +tick 0/40")
    muster("step", 20)
    screen.expect(r"\[#{15}\.{15}\] +50% +tick 20/40")
    muster("step", 20)
    assert not COLOUR.search(screen.finish())


def test_a_pipe_gets_only_the_summary(muster):
    done = muster("run", "testbed", "--ticks", 3, env={**muster.env, "TERM": "xterm"})
    assert "tick" not in done.stderr
    assert re.match(r"seed 1 +ticks 3 +digest", done.stdout)
    assert "\x1b" not in done.stdout + done.stderr


def test_a_dumb_terminal_gets_only_the_summary(terminal):
    shown = terminal(MUSTER, "run", "testbed", "--ticks", 3, TERM="dumb").finish()
    assert "digest" in shown
    assert "\x1b" not in shown


def test_a_background_job_does_not_draw_over_the_shell(terminal):
    shown = terminal("bash", "-c", 'set -m; "$0" run testbed --ticks 3 & wait $!', MUSTER).finish()
    assert "digest" in shown
    assert "\x1b" not in shown


def test_a_resumed_run_does_not_erase_what_the_shell_wrote_meanwhile(terminal):
    screen = terminal(MUSTER, "run", "testbed", "--paused")
    screen.expect("tick 0")
    screen.process.send_signal(signal.SIGSTOP)
    screen.process.send_signal(signal.SIGCONT)
    shown = screen.press_ctrl_c()
    assert shown.count(ERASURE) == shown.count("tick 0") - 1


def test_messages_are_coloured_only_on_a_terminal_that_wants_it(muster, terminal):
    muster.start_run("testbed")
    words = ("send", "--to", "red-steward", *PING)
    assert COLOUR.search(terminal(MUSTER, *words).finish())
    for plain in (terminal(MUSTER, *words, NO_COLOR="1").finish(), muster(*words).stdout):
        assert "inform" in plain
        assert "\x1b" not in plain


def assert_harmless(command):
    """`command` showed the text of garish.py, without its control characters."""
    shown = command.stdout + command.stderr
    assert re.search("before.*title.*after", shown), shown
    assert [c for c in shown if unicodedata.category(c) in ("Cc", "Cf") and c != "\n"] == [], shown


def test_an_agents_control_characters_are_escaped(muster):
    muster.start_run(muster.scenario({"garish": {"role": "guest", "command": python_agent("garish.py")}}))
    sniffers = [muster.sniff("--from", "garish", "--count", 1, *form) for form in ((), ("--json",))]
    for form in ((), ("--json",)):
        assert_harmless(muster("send", "--to", "garish", *PING, *form))
        assert_harmless(muster("inspect", "garish", *form))
    for sniffer in sniffers:
        assert_harmless(sniffer.finish())
    muster("stop")
    assert_harmless(muster("logs", "garish"))


def test_a_crashed_agents_last_lines_are_escaped(muster):
    scenario = muster.scenario({"garish": {"role": "guest", "command": python_agent("garish.py", "crash")}})
    assert_harmless(muster("run", scenario, status=1))
