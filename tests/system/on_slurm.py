"""Studies on a real cluster. tests/slurm.sh starts one, whose arrays hold four tasks, and runs these."""

import re
import signal
import subprocess

import pytest
from harness import until
from studies import await_gate, gate_shut, reported, stored, write_edited_study, write_gated_study


def queue(*words):
    return subprocess.run(["squeue", "--noheader", *words], capture_output=True, text=True, check=True).stdout


@pytest.fixture
def study(muster):
    """The words of a study through Slurm, whose table must end as that of the same study on one core."""
    path = write_gated_study(muster)
    muster("study", path, "--out", "local", "--jobs", 1)
    out = muster.folder / "it's 100%a $HOME"
    yield ["study", path, "--out", out, "--slurm"], out
    assert (out / "runs.csv").read_bytes() == (muster.folder / "local/runs.csv").read_bytes()
    assert not queue()


def test_a_study_larger_than_an_array_gives_the_table_of_a_local_one(muster, study):
    words, out = study
    assert "6 runs in 4 tasks" in muster(*words).stderr
    assert len(list(out.glob("slurm/*.log"))) == 4
    assert "pwned" not in (out / "slurm/job.sh").read_text()
    assert "submitted" not in muster(*words).stderr


def test_a_cancelled_job_keeps_its_finished_runs_and_the_rest_are_submitted_again(muster, study):
    words, out = study
    with gate_shut(muster):
        first = muster.start(*words, "--", "--partition=other", "--time=7", "--account=lab")
        await_gate(muster, out)
        assert set(queue("--format=%P %l %a").splitlines()) == {"other 7:00 lab"}
        first.wait_for("submitted")
        subprocess.run(["scancel", re.search(r"job (\d+)", first.stderr)[1]], check=True)
        assert "was cancelled" in first.finish(1).stderr
    kept = stored(out)
    assert not (out / "runs.csv").exists()
    muster(*words)
    assert kept.items() & stored(out).items()


def test_ctrl_c_cancels_the_job(muster, study):
    words, out = study
    with gate_shut(muster):
        first = muster.start(*words)
        await_gate(muster, out)
        first.process.send_signal(signal.SIGINT)
        assert "the job is cancelled" in first.finish(1).stderr
        until(lambda: not queue() and not muster.processes(), "the job has gone")
    muster(*words[:-1])


def test_a_job_that_outlives_its_command_is_awaited_and_not_submitted_twice(muster, study):
    words, out = study
    with gate_shut(muster):
        first = muster.start(*words)
        await_gate(muster, out)
        first.process.kill()
        first.finish(-signal.SIGKILL)
        assert "a Slurm job is at work" in muster(*words[:-1], status=1).stderr
        second = muster.start(*words)
        second.wait_for("waiting for the job")
    assert "submitted job" not in second.finish().stderr


def test_an_edit_while_the_job_runs_is_named_and_mixes_nothing(muster):
    out = muster.folder / "out"
    words = "study", write_edited_study(muster), "--out", out, "--slurm"
    with gate_shut(muster):
        first = muster.start(*words)
        await_gate(muster, out)
        muster.write("tuning.py", "FACTOR = 30\n")
    assert "tuning.py has changed" in first.finish(2).stderr
    assert list(stored(out)) == ["1.json"]
    muster.write("tuning.py", "FACTOR = 10\n")
    assert "1 runs in 1 tasks" in muster(*words).stderr
    assert reported(out) == [10, 20]


def test_an_option_that_sbatch_refuses_is_reported(muster):
    done = muster("study", write_gated_study(muster), "--out", "out", "--slurm", "--", "--partition=none", status=1)
    assert "invalid partition" in done.stderr
    assert "sbatch did not take the job" in done.stderr
