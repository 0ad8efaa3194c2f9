"""`--in-process`: the same run with the agents loaded in the environment, whatever they do there."""

import json
import os
import resource
import shutil
import signal

import pytest
from harness import BUILD, MUSTER, ROOT, shipped, until

COLONY = BUILD.resolve() / "libexec/muster/colony"
EXAMPLES = [pytest.param(path, id=path.stem) for path in sorted(ROOT.glob("examples/*/scenarios/*.yaml"))]
STILL = ["--set", "settings.divide_at=0", "--set", "settings.lifespan=0"]


def digest(muster, *words, ticks=8):
    return muster.json("run", *words, "--fast", "--ticks", ticks)["digest"]


def vice(kind, entry="lone", **more):
    return ["--set", f"agents.{entry}.settings={json.dumps({'vice': kind, **more})}"]


def test_loaded_agents_have_no_process_and_take_commands(muster):
    def play(*mode):
        running = muster.start_run("testbed", *mode)
        muster("step", 5)
        muster("kill", "red-runner-1")
        muster("set", "settings.spread=10")
        muster("step", 5)
        down = muster.ps()["red-runner-1"]
        muster("restart", "red-runner-1")
        muster("add", "late", "--role", "runner", "--team", "red")
        muster("step", 5)
        seen = (down["state"], down["pid"], muster.json("inspect", "late"))
        rows, processes = muster.ps(), muster.processes()
        muster("stop")
        return (*seen, running.json()["digest"]), rows, processes

    seen, rows, processes = play("--in-process")
    assert seen == play()[0]
    assert len(processes) == 2
    assert {row["pid"] for row in rows.values()} == {rows["environment"]["pid"]}
    assert all(row.get("loaded") for name, row in rows.items() if name != "environment")


def test_one_line_says_which_entries_run_in_processes_and_why(muster):
    agents = {
        "loaded": {"role": "runner"},
        "timed": {"role": "runner", "deadline": 60},
        "moody": {"role": "runner", "deterministic": False},
        "wrapped": {"role": "runner", "command": ["env", str(COLONY.parent / "testbed/runner")]},
    }
    words = ["run", muster.scenario(agents), "--fast", "--ticks", 5, "--json"]
    mixed = muster(*words, "--in-process")
    (line,) = [line for line in mixed.stderr.splitlines() if "running in processes" in line]
    assert "loaded" not in line
    assert "timed (a deadline needs a process)" in line
    assert "moody (not deterministic)" in line
    assert "wrapped (its command is not just the path of a program)" in line
    assert json.loads(mixed.stdout)["digest"] == json.loads(muster(*words).stdout)["digest"]
    assert "--verify needs processes" in muster("run", "colony", "--ticks", 1, "--in-process", "--verify").stderr


def test_a_trace_of_one_mode_replays_in_the_other(muster):
    for recording, replaying in ([["--in-process"], []], [[], ["--in-process", "--threads", 2]]):
        expected = digest(muster, "colony", "--record", "run.trace", *recording)
        assert muster.json("replay", "run.trace", *replaying)["digest"] == expected
        os.remove(muster.folder / "run.trace")


def test_a_sniffer_sees_the_mail_of_loaded_agents(muster):
    muster.start_run("colony", "--in-process", "--ticks", 6, "--fast")
    sniffer = muster.sniff("--subject", "division", "--json")
    muster("resume")
    assert [message["tick"] for message in sniffer.lines()] == [1] * 6 + [3] * 6 + [5] * 6


def test_what_roles_write_goes_to_the_logs_and_not_into_the_summary(muster):
    running = muster.start_run("colony", "--in-process", *STILL, *vice("print", logs=True))
    muster("step", 4)
    assert muster("logs", "lone-2").stdout == "tick 0: lone-2 is born\n"
    assert muster("logs", "red-1").stdout == ""
    assert muster("logs", "environment").stdout.count("chatter on stdout") == 2
    muster("stop")
    assert running.json()["ticks"] == 4


@pytest.mark.parametrize("kind", ["crash", "abort", "exit"])
def test_an_entry_that_crashes_the_environment_moves_to_processes(muster, kind):
    words = ["colony", *vice(kind, only_loaded=True)]
    done = muster("run", *words, "--fast", "--ticks", 8, "--in-process", "--json")
    assert "running in processes: lone (it crashed the environment)" in done.stderr
    assert json.loads(done.stdout)["digest"] == digest(muster, *words)


def test_more_entries_can_crash_than_the_environment_has_tries(muster):
    entry = {"role": "cell", "count": 1, "settings": {"vice": "abort", "only_loaded": True}}
    scenario = muster.scenario(dict.fromkeys("abcd", entry), world="colony")
    assert digest(muster, scenario, "--in-process") == digest(muster, scenario)


def test_a_crash_of_the_world_blames_no_entry(muster):
    failed = muster("run", "colony", "--fast", "--in-process", "--set", "settings.crash_at=3", status=1)
    assert "the environment keeps failing" in failed.stderr
    assert "running in processes" not in failed.stderr


def test_chaos_kills_the_environment_and_blames_no_entry(muster):
    words = ["colony", "--in-process", "--set", "agents.lone.count=200"]
    running = muster.start("run", *words, "--fast", "--chaos", 20, "--json")
    until(lambda: running.stderr.count("was killed") >= 5, "five kills")
    summary = muster.json("stop")
    assert "running in processes" not in running.finish().stderr
    assert summary["digest"] == digest(muster, *words, ticks=summary["ticks"])


def test_an_agent_that_misuses_the_library_is_dealt_with_by_processes(muster):
    words = ["run", "colony", *STILL, *vice("misuse"), "--fast", "--ticks", 6, "--json"]
    loaded = muster(*words, "--in-process", status=1)
    assert "running in processes: lone (lone-1 failed in tick 3: " in loaded.stderr
    assert json.loads(loaded.stdout)["agents_down"] == ["lone-1", "lone-2"]
    assert json.loads(loaded.stdout)["digest"] == json.loads(muster(*words, status=1).stdout)["digest"]


@pytest.mark.parametrize("threads", [1, 2])
def test_a_role_that_writes_to_a_global_moves_to_processes_before_that_counts(muster, threads):
    words = ["colony", *STILL, *vice("count"), "--set", "agents.other={role: cell, count: 1}", "--check-invariants"]
    done = muster("run", *words, "--fast", "--ticks", 8, "--in-process", "--threads", threads, "--json")
    assert "running in processes: lone, other (its role writes to a global variable" in done.stderr
    assert json.loads(done.stdout)["digest"] == digest(muster, *words)


def test_a_loop_ends_at_the_turn_timeout(muster):
    failed = muster("run", "colony", *vice("loop"), "--fast", "--in-process", "--turn-timeout", 0.3, status=1)
    assert "raise --turn-timeout" in failed.stderr


def test_a_loop_hangs_neither_stop_nor_ctrl_c(muster):
    words = ["run", "colony", *vice("loop"), "--fast", "--in-process", "--json", "--name"]
    runs = {name: muster.start(*words, name) for name in ("stopped", "interrupted")}
    for name in runs:
        until(
            lambda name=name: "looping" in muster("logs", "environment", "--name", name, status=None).stdout, "a loop"
        )
    runs["interrupted"].process.send_signal(signal.SIGINT)
    assert muster.json("stop", "--name", "stopped")["ticks"] == 3
    runs["interrupted"].process.wait()
    assert json.loads(runs["interrupted"].stdout)["ticks"] == 3


def test_a_debugger_takes_a_loaded_agent_and_gives_it_back(muster):
    running = muster.start_run("testbed", "--in-process")
    muster("step", 3)
    debugger = muster.start("debug", "red-runner-1")
    row = until(lambda: (row := muster.ps()["red-runner-1"])["state"] == "up" and "loaded" not in row and row, "moved")
    muster("step", 3)
    os.kill(row["pid"], signal.SIGKILL)
    debugger.finish(1)
    muster("step", 3)
    assert muster.ps()["red-runner-1"]["loaded"]
    muster("stop")
    assert running.json()["digest"] == digest(muster, "testbed", ticks=9)


def own_cell(muster):
    """A scenario whose entry has a copy of the cell as a program of its own."""
    (muster.folder / "cell").symlink_to(COLONY / "cell")
    shutil.copy(COLONY / "cell.so", muster.folder)
    return muster.scenario({"own": {"role": "cell", "count": 2, "command": ["./cell"]}}, world="colony")


@pytest.mark.parametrize("restart", [["restart", "own-1"], ["step", 2]], ids=["command", "event"])
def test_a_restart_after_a_rebuild_runs_the_new_program(muster, restart):
    running = muster.start_run(own_cell(muster), "--in-process", "--set", "events=[{tick: 1, restart: own-1}]")
    muster("restart", "own-1")
    assert muster.ps()["own-1"]["loaded"]
    os.replace(shutil.copy(COLONY / "cell.so", muster.folder / "new.so"), muster.folder / "cell.so")
    muster(*restart)
    rows = muster.ps()
    assert rows["own-1"]["pid"] not in (None, rows["environment"]["pid"])
    running.wait_for("running in processes: own (it has been built again")


def test_a_module_of_a_later_version_is_refused(muster):
    scenario = own_cell(muster)
    shutil.copy(COLONY / "later.so", muster.folder / "cell.so")
    failed = muster("run", scenario, "--in-process", status=1)
    assert "cell.so was built against a later Muster than this one" in failed.stderr


def test_an_entry_too_large_for_a_process_each_is_refused_at_once(muster):
    words = ["run", "colony", "--set", "agents.lone.count=70000", "--fast", "--ticks", 1]
    assert "at most 65536" in muster(*words, status=2).stderr
    failed = muster(*words, "--in-process", "--set", "agents.lone.deadline=60", status=1)
    assert "cannot have a process" in failed.stderr
    assert [path.name for path in (muster.run_dir / "colony" / "logs").iterdir()] == ["environment.log"]


def descriptors(limit):
    return lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit))


def test_only_the_descriptors_limit_ten_thousand_planned_processes(muster):
    failed = muster("run", "colony", "--set", "agents.lone.count=10000", status=1, preexec_fn=descriptors(99))
    assert "too few file descriptors: at least 10050 " in failed.stderr


@pytest.mark.parametrize(("count", "litter"), [(9000, 1), (4, 3)], ids=["large", "growing"])
def test_a_moved_entry_shares_processes_when_it_cannot_have_one_for_each_agent(muster, count, litter):
    words = ["colony", f"--set=agents.lone.count={count}", f"--set=settings.litter={litter}", "--in-process"]
    crash = vice("abort", only_loaded=True, vice_at=1)
    done = muster("run", *words, *crash, "--fast", "--ticks", 7, "--json", preexec_fn=descriptors(90))
    assert "running in processes: lone (it crashed the environment)" in done.stderr
    assert json.loads(done.stdout)["digest"] == digest(muster, *words, ticks=7)


def test_a_turn_that_waits_for_a_processor_is_not_stalled(muster):
    def pin():
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    scenario = muster.scenario({"meek": {"role": "cell", "settings": {"vice": "yield", "vice_at": 1}}}, world="colony")
    words = [MUSTER, "run", scenario, *STILL, "--fast", "--ticks", 2, "--in-process", "--turn-timeout", 0.3, "--json"]
    # One shell starts both, since the kernel shares a processor fairly between sessions whatever their priorities.
    crowded = ["sh", "-c", '(while :; do :; done) & "$@"; status=$?; kill $!; exit $status', "sh", *words]
    assert json.loads(muster.spawn(crowded, preexec_fn=pin).finish().stdout)["restarts"] == 0


def test_the_status_of_a_very_large_run_has_no_scene(muster):
    muster("run", "colony", "--set", "agents.lone.count=200000", "--in-process", "--paused", "--detach")
    status = muster.json("status")
    assert (status["entities"], status["unlisted"]) == ([], 200004)


def test_a_run_too_large_to_record_is_refused_before_it_starts(muster):
    words = ["run", "colony", "--set=agents.lone.count=500000", "--in-process", "--ticks=0", "--record=big.trace"]
    assert "at most 500000 agents, and this run has 500004" in muster(*words, status=2).stderr
    assert not (muster.folder / "big.trace").exists()


def test_the_lists_of_a_large_run_are_bounded(muster):
    muster("run", "colony", "--set", "agents.lone.count=12000", "--in-process", "--paused", "--detach")
    rows = muster.json("ps")
    assert (len(rows), rows[0]["unlisted"]) == (10001, 2004)
    assert muster("ps").stdout.endswith("and 2004 more\n")


@pytest.mark.parametrize("scenario", shipped("scenarios/*.yaml") + EXAMPLES)
def test_a_shipped_scenario_has_one_digest_in_every_mode(muster, scenario):
    entries = muster.json("check", scenario)["agents"]
    words = [scenario, *(f"--set=agents.{name}.per_process=all" for name in entries)]
    ticks = 2 if sum(entry.get("count", 1) for entry in entries.values()) > 300 else 10
    loaded = muster("run", *words, "--fast", "--ticks", ticks, "--in-process", "--threads", 1, "--json")
    assert "running in processes" not in loaded.stderr
    threaded = ["--in-process", "--threads", 2, "--check-invariants"]
    mixed = [*threaded, "--set", f"agents.{next(iter(entries))}.deadline=600"]
    for mode in (threaded, mixed, []):
        assert digest(muster, *words, *mode, ticks=ticks) == json.loads(loaded.stdout)["digest"]


@pytest.mark.skipif(not (ROOT / "examples/wolves-and-sheep").exists(), reason="the example is absent")
def test_wolves_and_sheep_keep_their_digest_under_chaos(muster):
    mixed = ["--in-process", "--set", "agents.wolf.deadline=600"]
    running = muster.start("run", "wolves-and-sheep", *mixed, "--chaos", 10, "--json")
    until(lambda: running.stderr.count("was killed") >= 6 and muster.json("status")["tick"] >= 10, "six kills")
    summary = muster.json("stop")
    assert summary["digest"] == digest(muster, "wolves-and-sheep", "--in-process", ticks=summary["ticks"])
