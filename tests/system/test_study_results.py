"""What a study's results depend on, and that they reach an analysis whole."""

import json
import shutil

import pandas as pd
import pytest
from studies import (
    FIXED,
    SPEED,
    SPREAD,
    contents,
    reported,
    rows_of,
    save_sorted,
    stored,
    write_agent,
    write_own_study,
    write_study,
)

OWN = "agents.a.settings."


@pytest.mark.parametrize(
    "keys",
    [
        {"factors": {"h": {"path": OWN + "homofily", "levels": [1, 2]}}},
        {"factors": {"h": {"path": [OWN + "x", OWN + "inner.homofily"], "range": [1, 2]}}},
        {"factors": {"h": {"levels": [{"label": "usual"}, {"label": "high", "set": {OWN + "homofily": 2}}]}}},
        {"set": {OWN + "homofily": 2}},
        {"set": {OWN + "more": {"homophily": 1}, OWN + "more.homofily": 2}},
        {"set": {OWN + "more.homophily": 1}, "factors": {"h": {"path": OWN + "more.homofily", "levels": [1, 2]}}},
    ],
)
def test_a_path_that_misspells_an_untyped_setting_is_refused(muster, keys):
    study = write_own_study(muster, settings={"x": 0, "homophily": 1, "inner": {"homophily": 1}}, **keys)
    done = muster("study", study.name, "--out", "out", status=2)
    assert done.stderr.startswith("muster: study.yaml:")
    assert 'no setting "homofily" (did you mean "homophily"?)' in done.stderr
    assert not (muster.folder / "out").exists()


def test_a_new_setting_is_allowed_and_so_is_a_likeness_that_the_scenario_has(muster):
    settings = {"x": 0, "gain1": 1, "max_speed": 1, "min_speed": 1}
    fixed = {OWN + name: 2 for name in ("k", "gain2", "speed", "min_speed", "patience")}
    assert muster.json("study", write_own_study(muster, settings=settings, set=fixed), "--check")["runs"] == 2


@pytest.mark.parametrize("design", [{}, {"design": "central-composite"}, {"design": "latin-hypercube", "samples": 3}])
@pytest.mark.unsanitized
def test_a_factor_that_changes_no_digest_is_named(muster, design):
    factors = {"spread": SPREAD, "idle": {"path": "limits.memory_bytes", "range": [10**6, 2 * 10**6], "integer": True}}
    done = muster("study", write_study(muster, factors=factors, **design), "--out", "out", "--json")
    found = json.loads(done.stdout)
    assert (found["no_effect"], len(found["warnings"])) == (["idle"], 1)
    assert 'the factor "idle" changed no digest' in done.stderr
    assert "changed no digest" in (muster.folder / "out/report.html").read_text()
    assert len(rows_of(muster.folder / "out/runs.csv")) == len(stored(muster.folder / "out")) == found["runs"]


@pytest.mark.unsanitized
def test_a_study_saved_with_sorted_keys_is_the_same_experiment(muster):
    radio = {"levels": [{"label": "poor", "set": {"radio.delay_ticks": 1, "radio": {"loss": 0.5}}}]}
    study = write_study(
        muster,
        set={**FIXED, "limits.rounds": 5, "limits": {"rounds": 9}},
        design="latin-hypercube",
        samples=4,
        factors={
            "u": SPEED,
            "radio": radio,
            "s": SPREAD,
            "jitter": {"path": "radio.jitter_ticks", "levels": [2]},
        },
        models={"wide": "linear", "narrow": "u"},
    )
    first = muster.json("study", study, "--out", "out")
    before = contents(muster.folder / "out")
    save_sorted(study)
    assert muster.json("study", study, "--out", "out") == {**first, "resumed": 4}
    shutil.rmtree(muster.folder / "out")
    assert muster.json("study", study, "--out", "out") == first
    assert contents(muster.folder / "out") == before


def test_a_path_applies_after_those_around_it_wherever_it_stands(muster):
    write_agent(muster, 'own = turn.config.own_settings\nturn.report("y", sum(own["p"].values()) + own["q"]["a"])')
    outer = {"path": OWN + "p", "levels": [{"label": "whole", "value": {"a": 1000, "b": 100}}]}
    factors = {"first": {"path": OWN + "p.a", "levels": [1, 2]}, "second": outer}
    study = write_own_study(muster, factors=factors, set={OWN + "q.a": 10, OWN + "q": {"a": 5000}})
    muster("study", study, "--out", "out")
    assert reported(muster.folder / "out") == [111, 112]


@pytest.mark.parametrize(
    "labels",
    [sorted(pd._libs.parsers.STR_NA_VALUES - {""} | {"None", "'NA"}), ["true", "True", "FALSE"], ["7", "007", "7.0"]],
    ids=["missing", "booleans", "numbers"],
)
@pytest.mark.unsanitized
def test_labels_texts_digests_and_seeds_survive_pandas(muster, labels):
    levels = [{"label": label} for label in labels]
    study, out = write_study(muster, ticks=1, factors={"label": {"levels": levels}}), muster.folder / "out"
    muster("study", study, "--out", out)
    results = [json.loads((out / f"runs/{run + 1}.json").read_text()) for run in range(len(labels))]
    digests = [["0123456789012345", "9007199254740993", "4e49249392492411"][run % 3] for run in range(len(labels))]
    for result, label, digest in zip(results, labels, digests, strict=True):
        edited = {**result, "digest": digest, "metrics": {"progress": label}}
        muster.write(f"out/runs/{result['run']}.json", edited)
    muster("study", study, "--out", out)
    table = pd.read_csv(out / "runs.csv")
    for column, expected in ("label", labels), ("progress", labels), ("digest", digests):
        assert [cell.removeprefix("'") for cell in table[column]] == expected
    assert list(table["seed"]) == [result["seed"] for result in results]


@pytest.mark.unsanitized
def test_plain_levels_keep_their_kinds_in_pandas(muster):
    levels = {"a": [True, False], "b": [None, ""], "c": [-1, 0.5]}
    write_agent(muster, 'turn.report("y", 1)')
    factors = {name: {"path": OWN + name, "levels": each} for name, each in levels.items()}
    muster("study", write_own_study(muster, factors=factors), "--out", "out")
    table = pd.read_csv(muster.folder / "out/runs.csv")
    assert {name: list(table[name].unique()) for name in levels} == {**levels, "b": ["'null", "'"]}
    assert table["digest"][0] == json.loads((muster.folder / "out/runs/1.json").read_text())["digest"]
