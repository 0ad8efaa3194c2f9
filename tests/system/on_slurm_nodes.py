"""One run on the two nodes of the cluster that tests/slurm.sh starts."""

import re
import subprocess
from pathlib import Path

import pytest
from faults import finish, start, undisturbed
from harness import MUSTER, until
from nodes import NODES, agents_on, kill_node, variables_of

pytestmark = pytest.mark.world("flock")

FLOCK = ("flock", "--set", "settings.area=25", "--set", "agents.walker.per_process=4")


def output_of(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout


@pytest.fixture
def allocation(muster):
    """As in the shell that salloc gives."""
    job = re.search(r"allocation (\d+)", output_of("salloc", "--no-shell", "--nodes=2"))[1]
    muster.env.update(SLURM_JOB_ID=job, SLURM_JOB_NODELIST=output_of("squeue", "-h", "-j", job, "-o", "%N").strip())
    yield job
    output_of("scancel", job)
    until(lambda: not output_of("squeue", "--noheader"), "the allocation has ended")


def test_a_flock_in_a_batch_job_gives_its_local_digest(muster):
    script = muster.write("job.sh", '#!/bin/sh\nexec "$@" >summary.json\n')
    words = MUSTER, "run", *FLOCK, "--slurm", "--fast", "--ticks", 30, "--json"
    muster.spawn(["sbatch", "--nodes=2", "--ntasks-per-node=2", "--output=job.log", script, *words]).finish()
    until(lambda: not output_of("squeue", "--noheader"), "the job has ended")
    assert undisturbed(muster, *FLOCK, ticks=30)["digest"] in (muster.folder / "summary.json").read_text()
    assert not muster.processes()


def test_a_flock_gives_its_local_digest_when_one_nodes_agents_are_killed(muster, allocation):
    run, control = start(muster, *FLOCK, "--slurm")
    for node in NODES:
        pids = set(agents_on(control, node).values())
        assert len(pids) > 1
        assert {variables_of(pid)["SLURMD_NODENAME"] for pid in pids} == {node}
    control("step", count=10)
    control.kill_9(*{pid: name for name, pid in agents_on(control, "first").items()}.values())
    control("step", count=10)
    kill_node(control, "second")
    control("step", count=10)

    secret = variables_of(next(iter(agents_on(control, "first").values())))["MUSTER_SECRET_KEY"].encode()
    assert len(secret) == 40
    cluster = Path(muster.env["SLURM_CONF"]).parent
    files = [path for folder in (muster.folder, cluster) for path in folder.rglob("*") if path.is_file()]
    commands = [Path(f"/proc/{pid}/cmdline") for pid in muster.processes()]
    assert [path for path in files + commands if secret in path.read_bytes()] == []

    summary = finish(run, control)
    assert (summary["digest"], summary["faults"]) == (undisturbed(muster, *FLOCK, ticks=30)["digest"], [])
    until(lambda: not muster.processes(), "the steps have ended")


def test_the_steps_end_with_a_run_that_is_killed(muster, allocation):
    run, _ = start(muster, "testbed", "--slurm")
    run.process.kill()
    until(lambda: not muster.processes(), "the steps have ended")
