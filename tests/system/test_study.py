"""How `muster study` checks, runs, stores and resumes."""

import json
import shutil
import signal

import pytest
from harness import BUILD, until
from studies import (
    FIXED,
    GAIT,
    SCENARIO,
    SPEED,
    SPREAD,
    await_gate,
    gate_shut,
    rows_of,
    stored,
    wrapped,
    write_gated_study,
    write_study,
)


@pytest.mark.parametrize(("ending", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 1)])
@pytest.mark.unsanitized
def test_the_table_is_the_same_on_one_core_and_on_two_after_an_interruption(muster, ending, status):
    study, out = write_gated_study(muster), muster.folder / "two"
    muster("study", study, "--out", "one", "--jobs", 1)
    with gate_shut(muster):
        first = muster.start("study", study, "--out", out, "--jobs", 2)
        await_gate(muster, out)
        assert "another `muster study` is at work" in muster("study", study, "--out", out, status=1).stderr
        first.process.send_signal(ending)
        first.finish(status)
        until(lambda: not muster.processes(), "every process has gone")
    kept = stored(out)
    assert muster.json("study", study, "--out", out, "--jobs", 2)["resumed"] == len(kept) < 6
    assert kept.items() <= stored(out).items()
    assert (out / "runs.csv").read_bytes() == (muster.folder / "one/runs.csv").read_bytes()
    assert not list(muster.run_dir.iterdir())


def test_a_row_run_alone_gives_its_digest_and_replications_differ(muster):
    study = write_study(muster, replications=2)
    muster("study", study, "--out", "out")
    rows = rows_of(muster.folder / "out/runs.csv")
    assert len({row["digest"] for row in rows}) == 4
    assert rows[0]["seed"] == rows[1]["seed"] != rows[2]["seed"] == rows[3]["seed"]
    sets = [f"--set={path}={value}" for path, value in {**FIXED, "settings.gait": rows[3]["gait"]}.items()]
    by_hand = muster.json("run", SCENARIO, "--fast", "--ticks", 10, "--seed", rows[3]["seed"], *sets)
    assert by_hand["metrics"]["progress"] == float(rows[3]["progress"])
    assert muster.json("study", study, "--out", "out", "--rerun", 4)["digest"] == by_hand["digest"] == rows[3]["digest"]

    result = muster.folder / "out/runs/4.json"
    result.write_text(json.dumps({**json.loads(result.read_text()), "digest": "0" * 16}))
    assert "the digest differs" in muster("study", study, "--out", "out", "--rerun", 4, status=1).stderr


def test_a_failed_run_is_no_data_and_is_tried_again_but_a_planned_kill_is_data(muster):
    levels = [
        {"label": "broken", "set": wrapped(f"test -e {muster.folder}/mended || exit 3")},
        {"label": "killed", "set": {"events": [{"tick": 2, "kill": "runner-1"}]}},
    ]
    study = write_study(muster, factors={"fate": {"levels": levels}})
    assert [each["run"] for each in muster.json("study", study, "--out", "out", status=1)["failed"]] == [1]
    broken, killed = rows_of(muster.folder / "out/runs.csv")
    assert (broken["status"], broken["progress"], killed["status"]) == ("failed", "", "ok")
    assert "status 3" in (muster.folder / "out/runs/1.log").read_text()
    muster.write("mended", "")
    assert muster.json("study", study, "--out", "out")["resumed"] == 1


def test_a_folder_takes_new_metrics_but_no_other_study(muster):
    muster("study", write_study(muster), "--out", "out")
    assert muster.json("study", write_study(muster, metrics=["done"]), "--out", "out")["resumed"] == 2
    before = stored(muster.folder / "out")
    for change in [{"seed": 2}, {"ticks": 11}, {"set": {**FIXED, "settings.speed": 2}}]:
        done = muster("study", write_study(muster, **change), "--out", "out", status=2)
        assert "holds a different study" in done.stderr
    assert stored(muster.folder / "out") == before
    muster.write("runs.csv", "mine")
    assert "of no study" in muster("study", write_study(muster), "--out", ".", status=2).stderr


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"factors": {"settings.sped": {"levels": [1, 2]}}}, 'did you mean "speed"'),
        ({"metrics": ["progres"]}, 'did you mean "progress"'),
        ({"metrics": ["done=3"]}, "only for text"),
        ({"metrics": ["progress>0,5"]}, 'needs a number after its ">"'),
        ({"design": "central-composite", "factors": {"s": {**SPREAD, "range": [0, 90]}}}, "at axial point 3"),
        (
            {"factors": {"u": SPEED}, "models": {"rich": "quadratic"}},
            '"rich": the design cannot tell the term u^2',
        ),
        ({"factors": {"s": {**SPREAD, "range": [0, 9]}}, "models": {"m": "1/s"}}, "no value at s=0"),
        ({"models": {"m": "gait"}}, "gait is no number"),
        ({"factors": {"a": GAIT, "b": GAIT}}, "both set settings.gait"),
        ({"factors": {"digest": GAIT}}, "another column"),
        ({"factors": {"u": {**SPEED, "steps": 1000}}, "replications": 101}, "limit of 100000"),
        ({"scenario": "lost.yaml"}, "cannot read lost.yaml"),
        ({"samples": 9}, "goes with"),
    ],
)
def test_a_bad_study_is_refused_before_any_run(muster, keys, cause):
    done = muster("study", write_study(muster, **keys).name, "--out", "out", status=2)
    assert cause in done.stderr
    assert done.stderr.startswith("muster: study.yaml:")
    assert not (muster.folder / "out").exists()


def test_a_missing_sbatch_is_explained(muster):
    bare = {**muster.env, "PATH": str(muster.folder)}
    assert "sbatch" in muster("study", write_study(muster), "--out", "out", "--slurm", env=bare, status=2).stderr
    assert not (muster.folder / "out").exists()


def test_labels_stay_text(muster):
    labels = ['=HYPERLINK("x",1)', "<script>\x1b[2J"]
    levels = [{"label": label, "value": gait} for label, gait in zip(labels, GAIT["levels"], strict=True)]
    study = write_study(muster, title=labels[1], factors={"gait": {**GAIT, "levels": levels}})
    assert "\x1b" not in muster("study", study, "--out", "out").stdout
    assert rows_of(muster.folder / "out/runs.csv")[0]["gait"] == "'" + labels[0]
    page = (muster.folder / "out/report.html").read_text()
    assert "<script" not in page
    assert "&#60;script&#62;" in page


def test_a_series_has_each_tick_once_even_if_the_environment_is_killed(muster):
    words = [SCENARIO, "--ticks", 12, *(f"--set={path}={value}" for path, value in FIXED.items())]
    summary = muster.json("run", *words, "--fast", "--series", "sparse.csv", "--series-every", 5)
    sparse = rows_of(muster.folder / "sparse.csv")
    assert [row["tick"] for row in sparse] == ["0", "5", "10", "12"]
    assert float(sparse[-1]["progress"]) == summary["metrics"]["progress"]
    run = muster.start_run(*words, "--fast", "--series", "all.csv")
    muster("step", 7)
    muster.kill_9("environment")
    muster("resume")
    run.finish()
    rows = rows_of(muster.folder / "all.csv")
    assert [int(row["tick"]) for row in rows] == list(range(13))
    assert [rows[0], rows[5], rows[10], rows[12]] == sparse


def test_in_process_gives_the_same_table_and_keeps_the_stored_runs(muster):
    muster("study", write_study(muster), "--out", "out")
    out = muster.folder / "out"
    table = (out / "runs.csv").read_bytes()
    (out / "runs/2.json").unlink()
    kept = stored(out)
    study = write_study(muster, in_process=True)
    assert "runner.so" not in (out / "sources.json").read_text()
    assert muster.json("study", study, "--out", out)["resumed"] == 1
    assert (out / "runs.csv").read_bytes() == table and kept.items() <= stored(out).items()
    assert "runner.so" in (out / "sources.json").read_text()
    assert "--in-process" in muster.json("study", study, "--out", out, "--rerun", 1)["command"]
    assert "in_process" in muster("study", write_study(muster, in_process="often"), "--check", status=2).stderr


def test_an_edited_module_is_refused(muster):
    for name in "runner", "runner.so":
        shutil.copy(BUILD / "libexec/muster/testbed" / name, muster.folder)
    study = write_study(
        muster, in_process=True, set={**FIXED, "agents.runner.command": [str(muster.folder / "runner")]}
    )
    muster("study", study, "--out", "out")
    with (muster.folder / "runner.so").open("ab") as module:
        module.write(b"edited")
    assert "runner.so has changed since" in muster("study", study, "--out", "out", status=2).stderr
