"""`run --slurm` with stand-ins for srun and scontrol. on_slurm_nodes.py has a real cluster."""

import json
import os
import re
import signal

import pytest
from faults import BLUE_ABROAD, SMALL_GAME, await_tick, finish, launch, puppet, start, undisturbed
from harness import BUILD, ROOT, until
from nodes import NODES, agents_on, kill_node, parent_of
from studies import stand_in

SRUN = """while [ "${1#--}" != "$1" ]; do
    case $1 in --nodelist=*) export SLURMD_NODENAME="${1#*=}" ;; esac
    shift
done
[ ! -e "$SLURMD_NODENAME.down" ] || { echo "srun: error: the node is down" >&2; exit 1; }
exec "$@"
"""


@pytest.fixture(autouse=True)
def allocation(muster):
    muster.env.update(SLURM_JOB_ID="7", SLURM_JOB_NODELIST="first,second")
    stand_in(muster, "scontrol", "printf 'NodeName=%s Arch=x86_64 NodeAddr=127.0.0.1 State=ALLOCATED\\n' first second")
    stand_in(muster, "srun", SRUN)


def test_the_digest_holds_when_the_environment_an_agent_or_a_node_is_killed(muster):
    run, control = start(muster, *SMALL_GAME, "--slurm")
    assert control("status")["listen"].startswith("tcp://127.0.0.1:")
    before = {node: agents_on(control, node) for node in NODES}
    assert [len(agents) for agents in before.values()] == [3, 3]
    assert "second" in muster("ps").stdout
    control("step", count=5)
    control.kill_9("environment")
    until(lambda: {node: agents_on(control, node) for node in NODES} == before, "the same processes are back")
    control("step", count=5)
    control.kill_9("red-runner-1")
    control("step", count=5)
    kill_node(control, "second")
    control("step", count=5)
    summary = finish(run, control)
    assert summary["digest"] == undisturbed(muster, *SMALL_GAME, "--in-process", ticks=20)["digest"]
    assert (summary["restarts"], summary["unplanned_restarts"], summary["faults"]) == (5, 5, [])
    assert "the agents on second were killed" in run.stderr
    assert not muster.processes()


@pytest.mark.unsanitized
def test_a_key_of_the_users_admits_external_agents_beside_the_nodes_but_is_no_node(muster):
    muster("keygen", "server")
    muster("keygen", "lab", "--agents", "blue-*")
    listen = "--listen", "tcp://127.0.0.1:*", "--key", "server.key_secret", "--allow", "lab.key"
    run, control = launch(muster, *BLUE_ABROAD, "--slurm", *listen)
    endpoint = control("status")["listen"]
    server, lab = (
        re.findall('-key = "(.{40})"', (muster.folder / f"{name}.key_secret").read_text()) for name in ("server", "lab")
    )
    keys = "".join(f"{key}\n" for key in (server[0], *lab))
    assert "only `muster run --slurm`" in muster("join", endpoint, "--node", 9, input=keys, status=1).stderr
    muster.start("join", endpoint, "--key", "lab.key_secret", "--server-key", "server.key")
    control("step", count=3)
    assert {name[:3] for node in NODES for name in agents_on(control, node)} == {"red"}
    assert finish(run, control)["digest"] == undisturbed(muster, *SMALL_GAME, "--in-process", ticks=3)["digest"]


def test_newborns_go_to_both_nodes_and_outlast_the_environment(muster):
    run, control = start(muster, "colony", "--slurm")
    control("step", count=4)
    control.kill_9("environment")
    control("step", count=4)
    assert {row.get("node") for name, row in control.ps().items() if name != "environment"} == NODES
    assert finish(run, control)["digest"] == undisturbed(muster, "colony", "--in-process", ticks=8)["digest"]


@pytest.mark.unsanitized
def test_a_python_model_gives_its_local_digest(muster):
    model = ROOT / "tests/system/models/tally.py"
    assert undisturbed(muster, model, "--slurm", ticks=3)["digest"] == undisturbed(muster, model, ticks=3)["digest"]


def test_the_agents_of_a_node_that_is_down_move_to_the_next(muster):
    run, control = start(muster, *SMALL_GAME, "--slurm")
    control("step", count=2)
    muster.write("second.down", "")
    kill_node(control, "second")
    assert len(agents_on(control, "first")) == 6
    muster.write("first.down", "")
    os.kill(parent_of(control.ps()["red-runner-1"]["pid"]), signal.SIGKILL)
    assert "srun: error: the node is down" in run.finish(1).stderr.splitlines()[-1]


def test_a_debugger_borrows_an_agent_from_its_node(muster):
    run, control = start(muster, *SMALL_GAME, "--slurm")
    usual = control.ps()["red-runner-1"]
    debug = muster.start("debug", "red-runner-1", "--", "env")
    control.await_successors({"red-runner-1": usual["pid"]})
    assert "node" not in control.ps()["red-runner-1"]
    until(lambda: not os.path.exists(f"/proc/{usual['pid']}"), "the node's process has gone")
    control("step", count=2)
    debug.process.kill()
    control("step", count=2)
    assert control.ps()["red-runner-1"]["node"] == usual["node"]
    assert finish(run, control)["digest"] == undisturbed(muster, *SMALL_GAME, "--in-process", ticks=4)["digest"]


def test_an_agent_that_fails_on_a_node_has_its_log_here(muster):
    scenario = muster.scenario({"broken": {"role": "puppet", "command": ["sh", "-c", "echo no such module; exit 3"]}})
    said = muster("run", scenario, "--slurm", "--name", "test", status=1).stderr
    assert "broken failed before it joined: it exited with status 3" in said
    assert "no such module" in said
    assert "no such module" in muster("logs", "broken", "--name", "test").stdout
    assert not muster.processes()


def test_what_an_agent_writes_as_it_ends_is_kept(muster):
    command = ["sh", "-c", '"$0"; echo farewell', str(BUILD / "libexec/muster/testbed/runner")]
    undisturbed(muster, "testbed", "--slurm", "--set", f"agents.red-runner.command={json.dumps(command)}", ticks=1)
    assert re.fullmatch(r"\[muster\] process \d+ started on first\nfarewell\n", muster("logs", "red-runner-2").stdout)


def test_an_agent_with_a_budget_stays_where_it_can_be_measured(muster):
    scenario = muster.scenario({"free": puppet(), "bound": puppet(budget={"cpu_s": 1000})})
    run, control = start(muster, scenario, "--slurm", "--listen", "tcp://localhost:*")
    assert [name for name, row in control.ps().items() if "node" in row] == ["free"]
    control("resume")
    await_tick(control, 1)
    finish(run, control)


def test_what_is_missing_is_named(muster):
    muster.write("first.down", "")
    assert "srun failed on first: srun: error: the node is down" in muster("run", "testbed", "--slurm", status=1).stderr
    stand_in(muster, "scontrol", "exit 1")
    assert "does not show the allocation's nodes" in muster("run", "testbed", "--slurm", status=2).stderr
    del muster.env["SLURM_JOB_ID"]
    assert "inside an allocation" in muster("run", "testbed", "--slurm", status=2).stderr
    assert "three keys" in muster("join", "tcp://127.0.0.1:1", "--node", 0, input="short\n", status=2).stderr
