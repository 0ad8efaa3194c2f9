"""The agents of one C program are forked from one loaded copy of it, and are otherwise like any others."""

import json
import os
import signal
from pathlib import Path

import pytest
from harness import BUILD, until

PROGRAM = str(BUILD / "tests" / "system" / "agents" / "forked_agent")
NAMES = ["agent-1", "agent-2", "agent-3"]


def start(muster, command, *flags):
    run = muster.start_run(muster.scenario({"agent": {"role": "agent", "command": command, "count": 3}}), *flags)
    muster("step")
    return run


def was_forked(pid):
    """The kernel keeps the variables with which a program was loaded."""
    try:
        return b"MUSTER_FORK_SERVER=" in Path(f"/proc/{pid}/environ").read_bytes()
    except (FileNotFoundError, ProcessLookupError):
        return False


def pids(muster):
    return [row["pid"] for name, row in muster.ps().items() if name != "environment"]


def await_no_fork_server(muster):
    until(
        lambda: not [pid for pid in muster.processes() if was_forked(pid) and pid not in pids(muster)], "no fork server"
    )


def test_siblings_share_their_addresses_and_a_restart_loads_the_program_anew(muster):
    def libraries(pid):
        return {line for line in Path(f"/proc/{pid}/maps").read_text().splitlines() if "r-xp" in line}

    start(muster, [PROGRAM])
    first, *others = pids(muster)
    assert was_forked(first) and all(libraries(pid) == libraries(first) for pid in others)
    muster.kill_9("agent-1")
    assert [was_forked(pid) for pid in pids(muster)] == [False, True, True]


@pytest.mark.parametrize("quirk", ["none", "thread", "stall", "die"])
def test_each_enters_main_as_itself_whatever_becomes_of_the_fork_server(muster, quirk):
    run = start(muster, [PROGRAM, quirk])
    rows = muster.ps()
    for name in NAMES:
        pid = rows[name]["pid"]
        log = muster("logs", name).stdout.splitlines()
        assert log.count("loading") == 1
        lines = [json.loads(line) for line in log if line.startswith("{")]
        assert lines == [{"name": name, "is_fork_server": 0, "constructed_in": pid, "parent": run.pid, "group": pid}]
        assert (was_forked(pid), rows[name]["restarts"]) == (quirk == "none", 0)
    await_no_fork_server(muster)


def forked_among(muster, commands):
    agents = {name: {"role": "agent", "command": command} for name, command in commands.items()}
    muster.start_run(muster.scenario(agents))
    muster("step")
    rows = muster.ps()
    await_no_fork_server(muster)
    assert all(rows[name]["restarts"] == 0 for name in commands)
    return [name for name in commands if was_forked(rows[name]["pid"])]


@pytest.mark.unsanitized
def test_after_a_fork_server_that_stalls_no_other_is_waited_for(muster):
    assert forked_among(muster, {"a": [PROGRAM], "b": [PROGRAM, "stall"], "c": [PROGRAM, "sound"]}) == ["a"]


@pytest.mark.unsanitized
def test_wrappers_take_no_fork_server_from_a_program(muster):
    wrappers = {f"a{number}": ["sh", "-c", f'exec "{PROGRAM}" {number}'] for number in range(16)}
    assert forked_among(muster, wrappers | {"z": [PROGRAM]}) == ["z"]


def test_a_forked_agent_holds_no_descriptor_of_the_fork_server(muster):
    def kinds(pid):
        return sorted(os.readlink(path).split(":")[0] for path in Path(f"/proc/{pid}/fd").iterdir())

    start(muster, [PROGRAM])
    muster.kill_9("agent-1")
    loaded, forked, _ = pids(muster)
    assert kinds(forked) == kinds(loaded)


def test_forked_agents_end_with_their_supervisor(muster):
    run = muster.start_run("testbed")
    assert all(map(was_forked, pids(muster)))
    run.process.send_signal(signal.SIGKILL)
    until(lambda: not muster.processes(), "no process is left")


def test_a_wrapper_runs_once_for_each_agent(muster):
    start(muster, ["sh", "-c", f'echo "$MUSTER_AGENT" >> started; exec "{PROGRAM}"'])
    assert sorted((muster.folder / "started").read_text().split()) == NAMES


def test_under_verify_agents_are_loaded_one_by_one(muster):
    start(muster, [PROGRAM], "--verify")
    assert len(pids(muster)) == 3 and not any(map(was_forked, muster.processes()))
