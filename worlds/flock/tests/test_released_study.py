"""The results of a study that Muster 0.1.0 made still open."""

import json
import shutil
from pathlib import Path

import pytest
from studies import contents, rows_of, save_sorted, stored


@pytest.fixture
def released(muster):
    """The rows of the sample that Muster 0.1.0 made, which is copied into the test's folder."""
    shutil.copytree(Path(__file__).parent / "released/study", muster.folder, dirs_exist_ok=True)
    rows = rows_of(muster.folder / "results/runs.csv")
    return [{**row, "rules": row["rules"].replace("NA", "'NA")} for row in rows]


@pytest.mark.parametrize("is_resaved", [False, True])
def test_released_results_open_whole(muster, released, is_resaved):
    out = muster.folder / "results"
    kept = stored(out)
    if is_resaved:
        save_sorted(muster.folder / "study.yaml")
    for _ in range(2):
        done = muster("study", "study.yaml", "--out", out, "--json")
        assert (rows_of(out / "runs.csv"), stored(out)) == (released, kept)
    found = json.loads(done.stdout)
    speeds = [float(row["effective_speed"]) for row in released]
    assert (found["resumed"], found["metrics"]["effective_speed"]["mean"]) == (8, pytest.approx(sum(speeds) / 8))
    for told in done.stderr, found["warnings"][0], (out / "report.html").read_text():
        assert "made by Muster 0.1.0, so their programs cannot be checked" in told


def test_unfinished_released_results_are_analysed_and_gain_no_run(muster, released):
    out = muster.folder / "results"
    for name in "runs.csv", "runs/3.json":
        (out / name).unlink()
    kept = stored(out)
    told = muster("study", "study.yaml", "--out", out, status=1).stderr
    assert "only if the study file is as it was" in told
    assert "1 of the runs failed or were never done" in told
    released[2] |= {"status": "missing", "ticks": "", "digest": "", "effective_speed": ""}
    assert (rows_of(out / "runs.csv"), stored(out)) == (released, kept)


def test_released_results_are_not_given_other_levels(muster, released):
    study = muster.folder / "study.yaml"
    study.write_text(study.read_text().replace("[90, 270]", "[90, 180]"))
    before = contents(muster.folder / "results")
    assert "holds a different study (spread: " in muster("study", study, "--out", "results", status=2).stderr
    assert contents(muster.folder / "results") == before


def test_rerun_of_a_released_result_compares_its_metrics_and_not_its_digest(muster, released):
    words = "study", "study.yaml", "--out", "results", "--rerun", 1, "--json"
    done = muster(*words)
    assert "the stored digest has an older definition" in done.stderr
    again = json.loads(done.stdout)
    assert (again["stored_digest"], again["metrics"]["effective_speed"]) == (
        None,
        float(released[0]["effective_speed"]),
    )
    result = muster.folder / "results/runs/1.json"
    result.write_text(result.read_text().replace('"walkers": 2', '"walkers": 3'))
    assert "metrics.walkers is 3 as stored and 2 now" in muster(*words, status=1).stderr
