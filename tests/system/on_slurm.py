"""Studies on a real cluster. tests/slurm.sh starts one, whose arrays hold four tasks, and runs these."""

import os
import re
import signal
import socket
import subprocess
from pathlib import Path
from shutil import which

import pytest
from harness import until
from leagues import digests, entrant, records, write_league
from studies import await_gate, gate_shut, reported, stand_in, stored, write_edited_study, write_gated_study


def queue(*words):
    return subprocess.run(["squeue", "--all", "--noheader", *words], capture_output=True, text=True, check=True).stdout


def hide_as_from_a_user(muster):
    """Slurm hides no partition from its administrator, so root's squeue runs as nobody."""
    if os.getuid() == 0:
        stand_in(muster, "squeue", f'exec setpriv --reuid=65534 --regid=65534 --clear-groups {which("squeue")} "$@"')


@pytest.fixture(scope="module")
def local_tables():
    return []


@pytest.fixture
def study(muster, local_tables):
    """The words of a study through Slurm, whose table must end as that of the same study on one core."""
    path = write_gated_study(muster)
    if not local_tables:
        muster("study", path, "--out", "local", "--jobs", 1)
        local_tables.append((muster.folder / "local/runs.csv").read_bytes())
    out = muster.folder / "it's 100%a $HOME"
    yield ["study", path, "--out", out, "--slurm"], out
    assert (out / "runs.csv").read_bytes() == local_tables[0]
    assert not queue()


def test_a_study_larger_than_an_array_gives_the_table_of_a_local_one(muster, study):
    words, out = study
    assert "6 runs in 4 tasks" in muster(*words).stderr
    assert len(list(out.glob("slurm/*.log"))) == 4
    assert "pwned" not in (out / "slurm/job.sh").read_text()
    assert "submitted" not in muster(*words).stderr


def test_a_tournament_has_the_standings_of_a_local_one(muster):
    league = write_league(muster, {"ann": entrant(muster, "ann", "good"), "shipped": {}, "bob": {"command": ["./no"]}})
    (muster.folder / "bob").mkdir()
    summary = muster.json("tournament", league, "--out", "cluster", "--slurm")
    local = muster.json("tournament", league, "--out", "local")
    assert records(summary) == {"ann": [4, 0, 0, 0], "shipped": [2, 0, 2, 0], "bob": [0, 0, 4, 4]}
    assert (summary["standings"], digests(summary)) == (local["standings"], digests(local))
    assert len(list(muster.folder.glob("cluster/slurm/*.log"))) == 2
    assert muster.json("tournament", league, "--out", "cluster")["resumed"] == 6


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


def test_ctrl_c_cancels_the_job_whatever_the_users_variables_say(muster, study):
    words, out = study
    muster.env.update(SCANCEL_PARTITION="other", SCANCEL_STATE="PENDING", SCANCEL_INTERACTIVE="true")
    with gate_shut(muster):
        first = muster.start(*words)
        await_gate(muster, out)
        first.process.send_signal(signal.SIGINT)
        assert "the job is cancelled" in first.finish(1).stderr
        until(lambda: not queue() and not muster.processes(), "the job has gone")
    muster(*words[:-1])


def test_a_job_that_outlives_its_command_is_awaited_and_not_submitted_twice(muster, study):
    """It is on a hidden partition, and the variables would hide it too, or show it for ever."""
    words, out = study
    hide_as_from_a_user(muster)
    muster.env.update(SQUEUE_PARTITION="other", SQUEUE_ACCOUNT="nobody", SQUEUE_STATES="all")
    with gate_shut(muster):
        first = muster.start(*words, "--", "--partition=hidden")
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


def test_an_array_is_throttled_and_its_paths_start_from_the_users_folder(muster, study):
    words, out = study
    muster.cwd = muster.folder / "elsewhere"
    (muster.cwd / "logs").mkdir(parents=True)
    with gate_shut(muster):
        first = muster.start(*words, "--", "--array=1-3%1", "--output=logs/%a.txt")
        await_gate(muster, out)
        assert sorted(queue("--format=%T %K %r").splitlines()) == ["PENDING 1-2%1 JobArrayTaskLimit", "RUNNING 0 None"]
    assert "6 runs in 3 tasks" in first.finish().stderr
    assert sorted(path.name for path in muster.cwd.glob("logs/*")) == ["0.txt", "1.txt", "2.txt"]


def test_test_only_submits_nothing_and_says_so(muster):
    words = "study", write_gated_study(muster), "--out", "out", "--slurm", "--", "--test-only"
    said = muster(*words).stderr
    assert "to start at" in said
    assert "would take 6 runs in 4 tasks" in said
    assert "submitted job" not in said
    assert not queue()
    assert "would not take" in muster(*words, "--partition=none", status=1).stderr


def test_a_controller_that_is_away_before_and_during_the_job_is_waited_for(muster, study):
    words, out = study
    usual = Path(os.environ["SLURM_CONF"]).read_text()

    def configure(text):
        muster.write("draft.conf", text).replace(muster.folder / "slurm.conf")

    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        away = re.sub(r"SlurmctldPort=\d+", f"SlurmctldPort={deaf.getsockname()[1]}", usual)
        away = re.sub(r"MessageTimeout=\d+", "MessageTimeout=1", away)
        muster.env["SLURM_CONF"] = str(muster.folder / "slurm.conf")
        configure(away)
        with gate_shut(muster):
            first = muster.start(*words)
            first.wait_for("squeue does not answer")
            configure(usual)
            await_gate(muster, out)
            configure(away)
            until(lambda: first.stderr.partition("submitted job")[2].count("does not answer"), "squeue fails again")
            configure(usual)
    assert first.finish().stderr.count("submitted job") == 1


def test_the_array_fits_under_max_job_count_and_ctrl_c_ends_an_sbatch_that_waits_for_room(muster):
    """It comes last, since the controller counts a job for minutes after its end. MaxJobCount=200 lets 199 in."""

    def fill(room):
        while (surplus := 199 - room - len(queue("--array", "--states=all").splitlines())) > 0:
            array = [f"--array=1-{min(surplus - 1, 3)}"] * (surplus > 2)
            subprocess.run(["sbatch", "--quiet", "--hold", "--job-name=filler", *array, "--wrap=true"], check=True)

    words = "study", write_gated_study(muster), "--slurm", "--out"
    try:
        fill(room=4)
        assert "6 runs in 2 tasks" in muster(*words, "fits").stderr
        fill(room=0)
        waiting = muster.start(*words, "waits")
        waiting.wait_for("sleeping and retrying")
        waiting.process.send_signal(signal.SIGINT)
        assert "interrupted" in waiting.finish(1).stderr
        assert not muster.processes()
        assert set(queue("--format=%j").split()) == {"filler"}
    finally:
        subprocess.run(["scancel", "--name=filler"], check=True)
