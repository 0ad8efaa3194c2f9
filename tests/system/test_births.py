"""Agents that are born and removed, in every mode. tests/testbed/colony/colony.yaml describes the world."""

import os
import resource
import subprocess
import sys

import pytest
from harness import BUILD, MUSTER, until, wait_for_exit

PLUGINS = BUILD.resolve() / "libexec/muster/colony"
SHARED = ["--set", "agents.lone.per_process=all", "--set", "agents.red.per_process=all"]

PYTHON_CELL = """
import muster

agent = muster.Agent()

@agent.on("inform", "pulse")
def feel(turn, pulse):
    turn.memory["turns"] = turn.memory.get("turns", 0) + 1
    assert turn.memory["turns"] == pulse.content.age
    assert turn.memory.setdefault("name", turn.config.name) == turn.config.name
    if pulse.content.age == 2:
        turn.send("request", "environment", turn.concepts.Division())

agent.run()
"""


def run(muster, *words, ticks=12):
    return muster.json("run", "colony", "--fast", "--ticks", ticks, *words)


def census(ticks, founders=6):
    """Each founder's line has a birth in every odd tick, and a death in every even one from tick 2 on."""
    births, deaths = founders * (ticks // 2), founders * ((ticks - 1) // 2)
    return {"population": founders + births - deaths, "births": births, "deaths": deaths}


def logs(muster, name):
    return {path.stem for path in (muster.run_dir / name / "logs").iterdir()}


@pytest.mark.parametrize("plugin", ["world", "random", "random-by-role"])
def test_births_and_removals_give_one_run_in_every_mode(muster, plugin):
    words = ["--set", f"plugin={PLUGINS / plugin}.so"]
    assert run(muster, *words, "--in-process")["metrics"] == census(12)
    words += ["--set", "settings.eats=true", "--set", "settings.sown=lone", "--set", "settings.lifespan=4"]
    modes = [[], SHARED, ["--in-process"], ["--in-process", "--set", "agents.red.deadline=60"]]
    summaries = [run(muster, *words, *mode, ticks=8) for mode in modes]
    assert len({summary["digest"] for summary in summaries}) == 1
    assert [(summary["restarts"], summary["agents_down"]) for summary in summaries] == [(0, [])] * len(modes)


def test_newborns_are_verified_too(muster):
    assert run(muster, "--verify", ticks=4)["digest"] == run(muster, "--in-process", ticks=4)["digest"]


@pytest.mark.parametrize("mode", [[], ["--in-process"]], ids=["processes", "in-process"])
def test_births_outlast_kills_and_snapshots(muster, mode):
    expected = run(muster, "--in-process", ticks=14)["digest"]
    running = muster.start_run("colony", "--ticks", 14, "--fast", *mode)
    for name in ("environment", "lone-5", "environment"):
        muster("step", 2)
        muster.kill_9(name)
    muster("snapshot", "six.snapshot")
    muster("resume")
    assert running.json()["digest"] == expected
    other = [] if mode else ["--in-process"]
    assert muster.json("run", "--from", "six.snapshot", "--fast", "--ticks", 14, *other)["digest"] == expected


def test_births_outlast_chaos(muster):
    running = muster.start("run", "colony", "--fast", "--chaos", 20, "--json")
    until(lambda: running.stderr.count("was killed") >= 8, "eight kills")
    summary = muster.json("stop")
    assert summary["digest"] == run(muster, "--in-process", ticks=summary["ticks"])["digest"]


def test_the_recorded_answers_of_newborns_replay(muster):
    recorded = run(muster, "--set", "agents.lone.deterministic=false", "--record", "run.trace", "--in-process", ticks=6)
    assert muster.json("replay", "run.trace", "--in-process")["digest"] == recorded["digest"]


def test_python_agents_are_born_into_the_places_of_removed_ones(muster):
    script = muster.write("cell.py", PYTHON_CELL)
    entry = {"role": "cell", "count": 2, "per_process": "all", "command": [sys.executable, "-B", str(script)]}
    summary = muster.json("run", muster.scenario({"py": entry}, world="colony"), "--fast", "--ticks", 20)
    assert (summary["metrics"], summary["restarts"]) == (census(20, founders=2), 0)


def test_all_that_was_held_for_removed_agents_is_freed(muster):
    running = muster.start_run("colony", "--set", "agents.lone.count=8", "--set", "agents.red.settings.logs=true")
    muster("step", 3)
    muster.kill_9("environment")
    environment = muster.ps()["environment"]["pid"]
    until(lambda: all(row["state"] == "up" for row in muster.ps().values()), "all have joined again")
    muster("step", 70)  # 8 lone cells die in every second tick
    assert set(muster.ps()) == {
        "environment",
        *(f"lone-{number}" for number in range(8 * 36 + 1, 8 * 37 + 1)),
        *(f"red-{number}" for number in range(4 * 36 + 1, 4 * 37 + 1)),
    }
    # The supervisor, the environment, 8 lone cells, and at most 3 processes for the 8 red ones that overlap.
    until(lambda: len(muster.processes()) <= 13, "the removed ones are gone")
    for pid in (running.pid, environment):
        until(lambda pid=pid: len(os.listdir(f"/proc/{pid}/fd")) < 13 + 32, "their descriptors are closed")
    kept = logs(muster, "test")
    assert len(kept) == 256 + 8 + 3 + 1
    assert "lone-288" in kept and "lone-1" not in kept
    assert muster("logs", "red-145").stdout == "tick 72: red-145 is born\n"


@pytest.mark.parametrize("mode", [[], ["--in-process"]], ids=["processes", "in-process"])
def test_remove_takes_an_agent_out_for_good(muster, mode):
    still = ["--set", "settings.divide_at=0", "--set", "settings.lifespan=0", "--ticks", 6, "--fast"]
    running = muster.start_run("colony", *still, *mode)
    muster("step", 2)
    before = muster.ps()
    for name in ("lone-1", "red-4"):
        assert muster.json("remove", name)["tick"] == 2
        if not mode:
            wait_for_exit(before[name]["pid"])
    muster.kill_9("environment")
    assert set(muster.ps()) == set(before) - {"lone-1", "red-4"}
    for command in ("remove", "restart", "inspect"):
        assert "lone-1" in muster(command, "lone-1", status=2).stderr
    muster("resume")
    summary = running.json()
    assert (summary["agents_down"], summary["metrics"]["population"]) == ([], 4)
    planned = "events=[{tick: 2, remove: lone-1}, {tick: 2, remove: red-4}]"
    assert summary["digest"] == muster.json("run", "colony", *still, "--set", planned, "--in-process")["digest"]


def test_a_host_ends_well_when_its_last_agent_is_removed(muster):
    scenario = muster.scenario({"far": {"role": "runner", "count": 2, "external": True}})
    host = muster.start("join", "--name", "test")
    muster.start_run(scenario)
    before = muster.ps()
    for name in ("far-1", "far-2"):
        muster("remove", name)
        wait_for_exit(before[name]["pid"])
    host.finish()


def test_a_world_that_fails_leaves_its_trace_and_no_checkpoint_of_the_failure(muster):
    words = ["run", "colony", "--fast", "--in-process", "--set", "settings.fail_at=5", "--record", "run.trace"]
    failed = muster(*words, status=1)
    assert "the world failed in tick 5: the colony has collapsed" in failed.stderr
    assert failed.stdout == ""
    assert muster("sniff", "run.trace", "--subject", "division").stdout.count("division") == 18
    kept = muster.run_dir / "colony" / "kept-1.snapshot"
    assert "collapsed" in muster("run", "--from", kept, "--fast", "--in-process", status=1).stderr


BREEDING = ["run", "colony", "--fast", "--set", "settings.lifespan=0", "--set", "settings.divide_at=1"]


def test_runaway_breeding_ends_at_the_limit_on_agents(muster):
    words = [*BREEDING, "--set", "settings.litter=9", "--set", "limits.agents=1000", "--in-process"]
    assert "at most 1000 agents (limits.agents)" in muster(*words, status=1).stderr


def test_runaway_breeding_ends_before_it_starts_too_many_processes(muster):
    failed = muster(*BREEDING, "--set", "settings.litter=5000", "--set", "agents.red.count=0", status=1)
    assert "cannot have a process at tick 0" in failed.stderr
    assert logs(muster, "colony") == {"environment", "lone-1", "lone-2"}


def test_runaway_breeding_ends_before_the_descriptors_do(muster):
    def limit():
        resource.setrlimit(resource.RLIMIT_NOFILE, (80, 80))

    failed = muster(*BREEDING, "--set", "settings.litter=20", status=1, preexec_fn=limit)
    assert "too few file descriptors" in failed.stderr


def test_runaway_breeding_ends_when_the_memory_runs_short(muster):
    """The run is shown a /proc/meminfo of the test's own."""
    meminfo = muster.write("meminfo", "MemTotal: 1048576 kB\nMemAvailable: 10240 kB\n")
    short = [
        "unshare",
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        'mount --bind "$0" /proc/meminfo && exec "$@"',
        meminfo,
    ]
    if subprocess.run([*short, "true"], capture_output=True).returncode != 0:
        pytest.skip("this user may not make namespaces")
    words = [*short, MUSTER, "run", "colony", "--in-process"]
    muster.spawn([*words, "--ticks", 3, "--set", "settings.divide_at=0"]).finish()
    assert "only 10 of 1024 MiB of memory are left" in muster.spawn(words).finish(1).stderr
