"""Deployments start, share a machine and end without leaving anything behind."""

import os
import select
import signal
import stat

import pytest
from harness import PATIENCE_S, python_agent, until, wait_for_exit

# Neither the agent nor the `sleep` beside it is a child of the supervisor.
WRAPPED = {"role": "guest", "command": ["sh", "-c", 'sleep 1000 & "$@"; exit', "sh", *python_agent("tally.py")]}
ENDINGS = {
    "ctrl-c": lambda _muster, pid: os.killpg(pid, signal.SIGINT),
    "sigterm": lambda _muster, pid: os.kill(pid, signal.SIGTERM),
    "stop": lambda muster, _pid: muster("stop"),
    "kill-9": lambda _muster, pid: os.kill(pid, signal.SIGKILL),
    "kill-9-of-the-group": lambda _muster, pid: os.killpg(pid, signal.SIGKILL),
}


def with_wrapped_agent(muster):
    scenario = muster.json("check", "testbed")
    return muster.write("wrapped.yaml", {**scenario, "agents": {**scenario["agents"], "wrapped": WRAPPED}})


def wait_for_all_to_end(muster):
    for pid in muster.processes():
        wait_for_exit(pid)
    assert muster.processes() == []


@pytest.mark.parametrize("ending", ENDINGS)
@pytest.mark.unsanitized
def test_no_ending_leaves_a_process_behind(muster, ending):
    run = muster.start_run(with_wrapped_agent(muster), "--deadline", 600, start_new_session=True)
    muster("step", 5)
    muster("resume")
    children = {row["pid"] for row in muster.ps().values()}
    assert len(set(muster.processes()) - children - {run.pid}) >= 2
    ENDINGS[ending](muster, run.pid)
    if ending.startswith("kill-9"):
        run.finish(-signal.SIGKILL)
    else:
        summary = run.json()
        assert summary["ticks"] >= 5
        assert (summary["restarts"], summary["agents_down"]) == (0, [])
        assert children.isdisjoint(muster.processes())
    wait_for_all_to_end(muster)
    assert muster.json("run", "testbed", "--name", "test", "--fast", "--ticks", 1)["ticks"] == 1


def test_ctrl_c_ends_a_run_that_waits_for_a_frozen_agent(muster):
    run = muster.start_run("testbed", "--deadline", 600)
    os.kill(muster.ps()["red-runner-1"]["pid"], signal.SIGSTOP)
    muster("resume")
    until(lambda: muster.json("status")["waiting_for"] == ["red-runner-1"], "the run waits")
    os.kill(run.pid, signal.SIGINT)
    assert run.json()["ticks"] == 0
    assert muster.processes() == []


def test_kill_takes_an_agents_own_children_too(muster):
    muster.start_run(muster.scenario({"wrapped": WRAPPED}))
    leader = muster.ps()["wrapped"]["pid"]
    family = [pid for pid in muster.processes() if os.getpgid(pid) == leader]
    assert len(family) == 3
    muster("kill", "wrapped")
    for pid in family:
        wait_for_exit(pid)
    assert set(family).isdisjoint(muster.processes())


def test_detach_returns_once_all_have_joined_and_lets_go_of_its_caller(muster):
    reading, writing = os.pipe()
    started = muster.json("run", "testbed", "--detach", "--paused", pass_fds=[writing])
    os.close(writing)
    assert select.select([reading], [], [], PATIENCE_S)[0], "the run holds its caller's pipe"
    os.close(reading)
    assert [row["state"] for row in muster.ps().values()] == ["up"] * 7
    assert os.getsid(started["pid"]) != os.getsid(0)
    assert muster.json("stop", "--name", started["name"])["ticks"] == 0
    assert muster.processes() == []


def test_giving_up_on_detach_ends_the_run(muster):
    waiting = muster.start(
        "run", muster.scenario({"mute": {"role": "guest", "command": ["sleep", "1000"]}}), "--detach"
    )
    until(lambda: muster("ps", status=None).returncode == 0, "the run has started")
    os.kill(waiting.pid, signal.SIGTERM)
    waiting.finish(-signal.SIGTERM)
    wait_for_all_to_end(muster)
    assert "the run failed" not in muster("logs", "environment").stdout


@pytest.mark.unsanitized
def test_two_deployments_run_side_by_side(muster):
    names = [muster("run", "testbed", "--detach", "--paused").stdout.strip() for _ in range(2)]
    assert names == ["testbed", "testbed-2"]
    assert "testbed, testbed-2" in muster("ps", status=2).stderr
    assert len({row["pid"] for name in names for row in muster.ps("--name", name).values()}) == 14
    for stepping in [muster.start("step", 50, "--name", name) for name in names]:
        stepping.finish()
    muster("kill", "red-steward", "--name", names[0])
    first, second = muster.json("stop", "--name", names[0]), muster.json("status")
    assert (first["agents_down"], second["agents_down"]) == (["red-steward"], [])
    assert first["digest"] == second["digest"]
    assert muster.json("step")["tick"] == 51


def test_the_folder_is_private_and_keeps_no_socket(muster):
    def sockets():
        return [path for path in muster.run_dir.rglob("*") if path.is_socket()]

    muster.start_run("testbed")
    assert stat.S_IMODE((muster.run_dir / "test").stat().st_mode) == 0o700
    assert sockets()
    muster("stop")
    assert sockets() == []


@pytest.mark.parametrize("place", ["a folder/with spaces", "/".join(["long" * 25] * 4)], ids=["spaces", "long"])
def test_any_folder_will_do(muster, place):
    folder = muster.folder / place
    folder.mkdir(parents=True)
    muster.run_dir = folder / "run here"
    muster.env["MUSTER_RUN_DIR"] = str(muster.run_dir)
    (folder / "my yard.obj").write_text("v 0 0 0\n")
    agents = {"tally": {"role": "guest", "command": python_agent("tally.py")}}
    muster.start_run(muster.scenario(agents, f"{place}/my game.yaml", settings={"map": "my yard.obj"}))
    muster.kill_9("environment")
    muster.kill_9("tally")
    sniffer = muster.sniff("--json", "--count", 1)
    muster("send", "--to", "tally", "--performative", "request", "--subject", "ping")
    assert muster.json("inspect", "tally")["memory"] == {"count": 1}
    assert (muster.run_dir / "test" / "logs" / "tally.log").exists()
    assert sniffer.json()["receiver"] == "tally"
