"""Ctrl-Z holds the whole run, and the time until `fg` counts against nobody."""

import contextlib
import os
import signal
import time
from pathlib import Path

import pytest
from faults import Gate, puppet, start, undisturbed
from harness import python_agent, until
from studies import await_gate, gate_shut, write_gated_study

TIMEOUT_S = 3


def is_stopped(pid):
    return Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()[0] == "T"


def at_work(muster):
    """Every process of the test but the watchdogs, which only wait."""
    found = []
    for pid in muster.processes():
        with contextlib.suppress(OSError):
            if Path(f"/proc/{pid}/comm").read_text() != "watchdog\n":
                found.append((pid, is_stopped(pid)))
    return dict(found)


def test_ctrl_z_stops_every_process_and_fg_carries_on_unchanged(muster):
    wrapped = {"role": "puppet", "command": ["sh", "-c", '"$@"; true', "-", *python_agent("puppet.py", "babble")]}
    scenario = muster.scenario({"held": puppet("gate", 5), "wrapped": wrapped})
    expected = undisturbed(muster, scenario, ticks=100)
    gate = Gate(muster)
    words = ("run", scenario, "--fast", "--ticks", 100, "--json", "--turn-timeout", TIMEOUT_S)
    run = muster.start(*words, process_group=0)  # as a shell starts a job
    gate.await_arrival()
    os.killpg(run.pid, signal.SIGTSTP)
    until(lambda: is_stopped(run.pid), "the job has stopped")
    until(lambda: list(at_work(muster).values()) == [True] * 5, "every process has stopped")
    time.sleep(TIMEOUT_S + 0.2)  # the time that must not count
    os.killpg(run.pid, signal.SIGCONT)
    gate.open()
    summary = run.json()
    assert (summary["digest"], summary["restarts"]) == (expected["digest"], 0)


@pytest.mark.unsanitized
def test_a_scheduler_may_stop_every_process_itself(muster):
    gate = Gate(muster)
    run, control = start(muster, muster.scenario({"held": puppet("gate", 5)}), "--ticks", 9, "--deadline", TIMEOUT_S)
    pids = [row["pid"] for row in control.ps().values()] + [run.pid]
    control("resume")
    gate.await_arrival()
    for pid in pids:
        os.kill(pid, signal.SIGSTOP)
        until(lambda pid=pid: is_stopped(pid), "it has stopped")
    time.sleep(TIMEOUT_S + 0.2)
    gate.open()
    for pid in reversed(pids):
        os.kill(pid, signal.SIGCONT)
    assert run.json()["restarts"] == 0


@pytest.mark.unsanitized
def test_ctrl_z_holds_a_study_with_its_runs(muster):
    with gate_shut(muster):
        study = muster.start("study", write_gated_study(muster), "--out", "out", "--jobs", 1, "--json", process_group=0)
        await_gate(muster, muster.folder / "out")
        os.killpg(study.pid, signal.SIGTSTP)
        until(lambda: all(at_work(muster).values()), "every process has stopped")
        assert len(at_work(muster)) > 3
    os.killpg(study.pid, signal.SIGCONT)
    assert study.json()["failed"] == []
