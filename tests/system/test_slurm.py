"""What a private cluster cannot show, with stand-ins for Slurm's commands. on_slurm.py has the rest."""

import signal

import pytest
from harness import BUILD, until
from studies import FIXED, rows_of, stand_in, wrapped, write_study

# The job is one task, which runs when the queue is asked for it, unless the file `held` exists.
SQUEUE = """case "$*" in *--clusters*) echo "CLUSTER: far" ;; esac
if [ -e held ]; then echo job:7; elif [ -e queued ]; then rm queued; LD_PRELOAD= sh out/slurm/job.sh >&2; fi"""


class Cluster:
    def __init__(self, muster):
        self.muster = muster
        self.words = "study", write_study(muster), "--out", "out", "--slurm", "--"
        self.answer(scontrol="echo 'MaxArraySize = 1'", sbatch="touch queued; echo 7", squeue=SQUEUE, scancel="")

    def answer(self, **scripts):
        for program, script in scripts.items():
            stand_in(self.muster, program, f'echo "$*" >>{program}.calls\n{script}')

    def calls(self, program):
        path = self.muster.folder / f"{program}.calls"
        return path.read_text().splitlines() if path.exists() else []

    def statuses(self):
        return [row["status"] for row in rows_of(self.muster.folder / "out/runs.csv")]


@pytest.fixture
def cluster(muster):
    return Cluster(muster)


@pytest.mark.unsanitized
def test_results_are_seen_although_their_look_ups_failed_earlier(muster, cluster):
    muster.env["LD_PRELOAD"] = str(BUILD / "tests/system/agents/libcached_lookups.so")
    assert "file system" not in muster(*cluster.words).stderr
    assert cluster.statuses() == ["ok", "ok"]


def test_results_that_the_file_system_shows_late_are_waited_for(muster, cluster):
    cluster.answer(squeue=f"{SQUEUE}\nmv out/runs/2.json late.json")
    study = muster.start(*cluster.words)
    study.wait_for("for the file system to show 1 of its results")
    (muster.folder / "late.json").rename(muster.folder / "out/runs/2.json")
    study.finish()
    assert cluster.statuses() == ["ok", "ok"]


def test_a_job_that_did_nothing_is_reported_without_a_wait(muster, cluster):
    cluster.answer(squeue="")
    said = muster(*cluster.words, status=1).stderr
    assert "with 2 runs to go" in said
    assert "file system" not in said


def test_a_task_that_ends_without_all_its_results_is_not_taken_for_finished(muster, cluster):
    write_study(muster, set={**FIXED, **wrapped(f"rm -f {muster.folder}/out/runs/1.json")})
    cluster.answer(squeue=f"{SQUEUE}\ntrue")
    said = muster(*cluster.words, status=1).stderr
    assert "with 1 runs to go" in said
    assert "file system" not in said


@pytest.mark.parametrize(
    ("words", "variables"),
    [(["--clusters=near,far"], {}), (["-M", "near,far"], {}), ([], {"SBATCH_CLUSTERS": "near,far"})],
)
def test_a_job_is_followed_to_the_cluster_that_took_it(muster, cluster, words, variables):
    cluster.answer(sbatch="touch queued held; echo 'Welcome'; echo '7;far'")
    first = muster.start(*cluster.words, *words, env={**muster.env, **variables})
    first.wait_for("submitted job 7 on far")
    first.process.kill()
    first.finish(-signal.SIGKILL)
    assert cluster.calls("scontrol") == ["show config --clusters=near", "show config --clusters=far"]
    assert "--clusters far`" in muster(*cluster.words[:-2], status=1).stderr
    second = muster.start(*cluster.words)
    second.wait_for("waiting for the job")
    second.process.send_signal(signal.SIGINT)
    assert "the job is cancelled" in second.finish(1).stderr
    assert len(cluster.calls("sbatch")) == len(cluster.calls("scancel")) == 1
    assert all(call.endswith(" --clusters=far") for call in cluster.calls("squeue") + cluster.calls("scancel"))


def test_an_sbatch_dies_with_its_command_and_its_job_is_sought_on_every_cluster_named(muster, cluster):
    cluster.answer(sbatch="touch queued; exec tail -f /dev/null")
    first = muster.start(*cluster.words, "-Mnear,far")
    until((muster.folder / "queued").exists, "sbatch runs")
    first.process.kill()
    until(lambda: not muster.processes(), "sbatch has gone")
    assert "submitted" not in muster(*cluster.words).stderr
    assert cluster.calls("squeue")[0].endswith(" --clusters=near,far")


def test_a_job_whose_receipt_was_lost_is_not_submitted_twice(muster, cluster):
    cluster.answer(sbatch="touch queued held; echo 'sbatch: error: Socket timed out on send/recv operation' >&2; false")
    study = muster.start(*cluster.words)
    study.wait_for("submitted job 7")
    (muster.folder / "held").unlink()
    study.finish()
    assert len(cluster.calls("sbatch")) == 1


def test_a_long_silence_of_squeue_is_told_once_and_fails_nothing(muster, cluster):
    cluster.answer(squeue=f'[ "$(wc -l <squeue.calls)" -gt 11 ] || {{ echo "no controller" >&2; exit 1; }}\n{SQUEUE}')
    assert muster(*cluster.words).stderr.count("no controller") == 1


def test_a_second_ctrl_c_ends_an_scancel_that_hangs(muster, cluster):
    cluster.answer(sbatch="touch held; echo 7", scancel="exec tail -f /dev/null")
    study = muster.start(*cluster.words)
    study.wait_for("submitted")
    study.process.send_signal(signal.SIGINT)
    until(lambda: cluster.calls("scancel"), "scancel runs")
    study.process.send_signal(signal.SIGINT)
    assert "may still be running" in study.finish(1).stderr
    assert not muster.processes()


def test_a_throttle_is_read_in_each_spelling_and_a_bad_one_changes_nothing(muster, cluster):
    assert 'not "many"' in muster(*cluster.words, "--array=%many", status=2).stderr
    assert not (muster.folder / "out").exists()
    cluster.answer(scontrol="", sbatch="")
    for words in (["-a", "%5"], ["--arr", "0-99%5"], ["-a0-9:2%5"]):
        muster(*cluster.words, *words, "--test-only")
        assert " --array=0-1%5 " in cluster.calls("sbatch")[-1]


def test_test_only_keeps_the_table_and_an_sbatch_that_names_no_job_is_a_failure(muster, cluster):
    muster(*cluster.words[:-2])
    (muster.folder / "out/runs/2.json").unlink()
    cluster.answer(sbatch="")
    assert "would take 1 runs" in muster(*cluster.words, "--test-only").stderr
    assert cluster.statuses() == ["ok", "ok"]
    assert "did not take the job" in muster(*cluster.words, status=1).stderr
