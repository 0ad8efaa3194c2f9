"""The agents of one C program are forked from one loaded copy of it, and are otherwise like any others."""

import json
import os
import signal
from pathlib import Path

import pytest
from harness import BUILD, until

HATCHLING = str(BUILD / "tests" / "system" / "agents" / "hatchling")
NAMES = ["chick-1", "chick-2", "chick-3"]


def start(muster, command, *flags):
    run = muster.start_run(muster.scenario({"chick": {"role": "chick", "command": command, "count": 3}}), *flags)
    muster("step")
    return run


def was_forked(pid):
    """The kernel keeps the variables with which a program was loaded."""
    try:
        return b"MUSTER_NURSERY=" in Path(f"/proc/{pid}/environ").read_bytes()
    except (FileNotFoundError, ProcessLookupError):
        return False


def pids(muster):
    return [row["pid"] for name, row in muster.ps().items() if name != "environment"]


def await_no_nursery(muster):
    until(lambda: not [pid for pid in muster.processes() if was_forked(pid) and pid not in pids(muster)], "no nursery")


def test_siblings_share_their_addresses_and_a_restart_loads_the_program_anew(muster):
    def libraries(pid):
        return {line for line in Path(f"/proc/{pid}/maps").read_text().splitlines() if "r-xp" in line}

    start(muster, [HATCHLING])
    first, *others = pids(muster)
    assert was_forked(first) and all(libraries(pid) == libraries(first) for pid in others)
    muster.kill_9("chick-1")
    assert [was_forked(pid) for pid in pids(muster)] == [False, True, True]


@pytest.mark.parametrize(
    ("linking", "quirk"), [("", "none"), ("_shared", "none"), ("_shared", "thread"), ("", "stall"), ("", "die")]
)
def test_each_enters_main_as_itself_whatever_becomes_of_the_nursery(muster, linking, quirk):
    run = start(muster, [HATCHLING + linking, quirk])
    rows = muster.ps()
    for name in NAMES:
        pid = rows[name]["pid"]
        log = muster("logs", name).stdout.splitlines()
        assert log.count("loading") == 1
        lines = [json.loads(line) for line in log if line.startswith("{")]
        assert lines == [{"name": name, "is_nursery": 0, "constructed_in": pid, "parent": run.pid, "group": pid}]
        assert (was_forked(pid), rows[name]["restarts"]) == (quirk == "none", 0)
    await_no_nursery(muster)


def forked_among(muster, commands):
    agents = {name: {"role": "chick", "command": command} for name, command in commands.items()}
    muster.start_run(muster.scenario(agents))
    muster("step")
    rows = muster.ps()
    await_no_nursery(muster)
    assert all(rows[name]["restarts"] == 0 for name in commands)
    return [name for name in commands if was_forked(rows[name]["pid"])]


def test_after_a_nursery_that_stalls_no_other_is_waited_for(muster):
    assert forked_among(muster, {"a": [HATCHLING], "b": [HATCHLING, "stall"], "c": [HATCHLING, "sound"]}) == ["a"]


def test_wrappers_take_no_nursery_from_a_program(muster):
    wrappers = {f"a{number}": ["sh", "-c", f'exec "{HATCHLING}" {number}'] for number in range(16)}
    assert forked_among(muster, wrappers | {"z": [HATCHLING]}) == ["z"]


def test_a_forked_agent_holds_no_descriptor_of_the_nursery(muster):
    def kinds(pid):
        return sorted(os.readlink(path).split(":")[0] for path in Path(f"/proc/{pid}/fd").iterdir())

    start(muster, [HATCHLING])
    muster.kill_9("chick-1")
    loaded, forked, _ = pids(muster)
    assert kinds(forked) == kinds(loaded)


def test_forked_agents_end_with_their_supervisor(muster):
    run = muster.start_run("goal-game")
    assert all(map(was_forked, pids(muster)))
    run.process.send_signal(signal.SIGKILL)
    until(lambda: not muster.processes(), "no process is left")


def test_a_wrapper_runs_once_for_each_agent(muster):
    start(muster, ["sh", "-c", f'echo "$MUSTER_AGENT" >> started; exec "{HATCHLING}"'])
    assert sorted((muster.folder / "started").read_text().split()) == NAMES


def test_twins_are_loaded_one_by_one(muster):
    start(muster, [HATCHLING], "--verify")
    assert len(pids(muster)) == 3 and not any(map(was_forked, muster.processes()))
