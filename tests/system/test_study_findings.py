"""A study's designs and statistics, against their definitions and NumPy."""

import re
from statistics import NormalDist

import numpy as np
import pytest
from browser import expect_passes, start_script
from harness import ROOT, shipped
from leagues import write_league
from studies import GAIT, SPEED, SPREAD, rows_of, write_agent, write_own_study, write_study

T_975_WITH_1_DEGREE = np.tan(0.475 * np.pi)  # it is Cauchy's distribution


def column(rows, name):
    return np.array([float(row[name]) for row in rows])


def check_surface(surface, rows):
    u, s, y = (column(rows, name) for name in ("u", "s", "progress"))
    terms = {"1": u**0, "u": u, "s": s, "s*u": s * u, "u^2": u**2, "s^2": s**2, "1/u": 1 / u, "s/u": s / u}
    terms["s^2/u"] = s**2 / u
    x = np.column_stack([terms[each["term"]] for each in surface["terms"]])
    coefficients, (unexplained,), *_ = np.linalg.lstsq(x, y, rcond=None)
    variance = unexplained / (len(y) - x.shape[1])
    left_out = [
        y[i] - x[i] @ np.linalg.lstsq(np.delete(x, i, 0), np.delete(y, i), rcond=None)[0] for i in range(len(y))
    ]
    errors = np.sqrt(variance * (np.linalg.pinv(x) ** 2).sum(axis=1))
    assert [each["coefficient"] for each in surface["terms"]] == pytest.approx(coefficients, rel=1e-7)
    assert [each["standard_error"] for each in surface["terms"]] == pytest.approx(errors, rel=1e-7)
    assert surface["r2"] == pytest.approx(1 - unexplained / len(y) / y.var(), rel=1e-9)
    assert surface["r2_adjusted"] == pytest.approx(1 - variance / y.var(ddof=1), rel=1e-9)
    assert surface["r2_loo"] == pytest.approx(1 - np.mean(np.square(left_out)) / y.var(), rel=1e-7)
    check_effects(surface, rows, x @ coefficients)


def check_effects(surface, rows, fitted):
    """The ranges are 0.15 to 0.35 for u, and 90 to 270 for s."""
    u, s, y = (column(rows, name) for name in ("u", "s", "progress"))
    cu, cs, over_u = (
        (2 * v - a - b) / (b - a) for v, a, b in [(u, 0.15, 0.35), (s, 90, 270), (1 / u, 1 / 0.35, 1 / 0.15)]
    )
    terms = {"1": u**0, "u": cu, "s": cs, "s*u": cs * cu, "u^2": cu**2, "s^2": cs**2, "1/u": over_u, "s/u": cs * over_u}
    if surface["model"] == "gappy":
        terms |= {"s*u": cs * u / 0.35, "s^2": (2 * s**2 - 90**2 - 270**2) / (270**2 - 90**2)}
    if surface["model"] == "ratio":
        terms |= {"s/u": cs * 0.15 / u, "s^2/u": cs**2 * 0.15 / u}
    effects = surface["effects"]
    x = np.column_stack([terms[each["term"]] for each in effects])
    coefficients, (unexplained,), *_ = np.linalg.lstsq(x, y, rcond=None)
    freedom = len(y) - len(effects)
    errors = np.sqrt(unexplained / freedom * np.diag(np.linalg.inv(x.T @ x)))
    assert x @ coefficients == pytest.approx(fitted, rel=1e-7)
    assert [each["coefficient"] for each in effects] == pytest.approx(coefficients, rel=1e-7)
    assert [each["standard_error"] for each in effects] == pytest.approx(errors, rel=1e-7)
    assert [each["p"] for each in effects] == pytest.approx(
        [p_value(t, freedom) for t in coefficients / errors], abs=1e-4
    )
    assert effects[-1]["term"] == "1" and (np.diff(np.abs(coefficients[:-1])) <= 0).all()


def p_value(t, freedom):
    """With t = sqrt(freedom) tan(angle), Student's density is a power of the angle's cosine."""
    angles = (np.arange(100_000) + 0.5) / 100_000 * np.pi / 2
    density = np.cos(angles) ** (freedom - 1)
    return density[angles > np.arctan(abs(t) / np.sqrt(freedom))].sum() / density.sum()


def check_estimate(estimate, by_replication):
    mean, margin = by_replication.mean(), T_975_WITH_1_DEGREE * by_replication.std(ddof=1) / np.sqrt(2)
    assert [estimate[key] for key in ("low", "mean", "high")] == pytest.approx([mean - margin, mean, mean + margin])


def test_the_findings_of_a_central_composite_study_match_numpy(muster):
    study = write_study(
        muster,
        design="central-composite",
        centre_runs=2,
        replications=2,
        factors={"u": SPEED, "s": SPREAD, "gait": GAIT},
        models={
            "plain": "quadratic",
            "inverse": ["linear", "1/u", "s / u"],
            "gappy": ["u", "s*u", "s^2"],
            "ratio": ["1/u", "s/u", "s^2/u"],
        },
    )
    found = muster.json("study", study, "--out", "out")["metrics"]["progress"]
    rows = rows_of(muster.folder / "out/runs.csv")
    far = np.sqrt(2)
    assert (column(rows[:10], "s") - 180) / 90 == pytest.approx([-1, 1, -1, 1, -far, far, 0, 0, 0, 0])
    assert (column(rows[:10], "u") - 0.25) / 0.1 == pytest.approx([-1, -1, 1, 1, 0, 0, -far, far, 0, 0])
    assert len({row["digest"] for row in rows}) == 40

    by_gait = {gait: [row for row in rows if row["gait"] == gait] for gait in GAIT["levels"]}
    assert [len(surface["terms"]) for surface in found["surfaces"]] == [4, 4, 5, 5, 6, 6, 4, 4]
    for surface in found["surfaces"]:
        check_surface(surface, by_gait[surface["levels"]["gait"]])
    tables = re.findall(r"<table class=effects>(.*?)</table>", (muster.folder / "out/report.html").read_text())
    for table, surface in zip(tables, found["surfaces"], strict=True):
        shown = [float(figure) for figure in re.findall(r"</td><td class=n>([^<]+)", table)]
        assert shown == pytest.approx([each["coefficient"] for each in surface["effects"]], rel=1e-3)
    steady, halting = (column(each, "progress").reshape(2, -1).mean(axis=1) for each in by_gait.values())
    check_estimate(found["means"][1], halting)
    check_estimate(found["differences"][0], halting - steady)

    by_site = column(rows, "progress").reshape(2, 2, 10).mean(axis=1)
    sites = [("axis", [4]), ("axis", [8, 9]), ("axis", [5]), ("corners", [0, 2]), ("corners", [1, 3])]
    for mean, (among, places) in zip((each for each in found["means"] if each["factor"] == "s"), sites, strict=True):
        assert (mean["among"], mean["level"]) == (among, float(rows[places[0]]["s"]))
        check_estimate(mean, by_site[:, places].mean(axis=1))


def test_a_model_that_fits_every_run_and_predicts_nonsense_earns_a_warning(muster):
    write_agent(muster, 'turn.report("y", int(turn.config.own_settings["x"] * 16))')
    factors = {"u": {"path": "agents.a.settings.x", "levels": [0.07, 0.09, 0.13, 0.4]}}
    models = {"sane": "linear", "wild": ["u", "u^2", "u^3"]}
    study = write_own_study(muster, factors=factors, models=models)
    sane, wild = muster.json("study", study, "--out", "out")["metrics"]["reports.y"]["surfaces"]
    assert sane["warning"] is None
    rows = rows_of(muster.folder / "out/runs.csv")
    curve = np.polyval(np.polyfit(column(rows, "u"), column(rows, "reports.y"), 3), np.linspace(0.07, 0.4, 999))
    assert wild["r2"] == pytest.approx(1)
    assert [wild["predicted_min"], wild["predicted_max"]] == pytest.approx([curve.min(), curve.max()], rel=1e-2)
    assert "leave the range of the data" in wild["warning"]
    assert wild["warning"] in (muster.folder / "out/report.html").read_text()


def test_a_latin_hypercube_uses_each_slice_once_and_rounds_integers_evenly(muster):
    factors = {"s": {**SPREAD, "range": [0, 60]}, "n": {"path": "limits.rounds", "range": [4, 6], "integer": True}}
    muster("study", write_study(muster, design="latin-hypercube", samples=6, factors=factors), "--out", "out")
    rows = rows_of(muster.folder / "out/runs.csv")
    assert sorted(column(rows, "s")) == [5, 15, 25, 35, 45, 55]
    assert sorted(row["n"] for row in rows) == list("445566")


@pytest.mark.parametrize("study", shipped("studies/*.yaml"))
@pytest.mark.unsanitized
def test_a_shipped_study_is_valid_and_goes_by_its_name(muster, study):
    assert muster.json("study", study.stem, "--check")["runs"] > 1


def test_a_metric_that_is_text_is_kept_and_can_be_counted(muster):
    keys = {"scenario": "testbed", "ticks": 40, "set": {"agents.blue-runner.count": 0}}
    factors = {"speed": {"path": "settings.speed", "levels": [200, 1]}}
    study = write_study(muster, **keys, factors=factors, metrics=["leader", "leader=Red", "leader=blue"])
    found = muster.json("study", study, "--out", "out")["metrics"]
    ended, unfinished = rows_of(muster.folder / "out/runs.csv")
    leader = muster.json("study", study, "--out", "out", "--rerun", 1)["metrics"]["leader"]
    assert (ended["leader"], unfinished["leader"]) == (leader, "")
    assert (found["leader"]["text"], found["leader"]["lacking"]) == (leader, 1)
    shares = [found[name]["mean"] for name in ("leader=Red", "leader=blue")]
    assert [each["model"] for each in found["leader=Red"]["surfaces"]] == ["linear"]
    assert (leader, shares) == ("red", [0.5, 0])


def wilsons(share, count):
    """The ends are the p for which (share - p)^2 = z^2 p (1 - p) / count."""
    weight = NormalDist().inv_cdf(0.975) ** 2 / count
    low, high = sorted(np.roots([1 + weight, -2 * share - weight, share**2]))
    return pytest.approx([low, share, high])


def test_the_interval_of_a_share_over_several_points_has_a_width_and_lies_within_0_and_1(muster):
    factors = {"speed": {"path": "settings.speed", "levels": [0.001, 100]}}
    study = write_study(muster, factors=factors, replications=2, metrics=["progress", "progress>0.1"])
    found = muster.json("study", study, "--out", "out")["metrics"]["progress>0.1"]
    assert [found[key] for key in ("low", "mean", "high")] == wilsons(0.5, 2)

    # Only the best of the four runs passes, so Student's interval is 0.25 +- 12.7 * 0.25.
    rare = f"progress>={max(column(rows_of(muster.folder / 'out/runs.csv'), 'progress'))}"
    study = write_study(muster, factors=factors, replications=2, metrics=[rare])
    found = muster.json("study", study, "--out", "out")["metrics"][rare]
    assert [found[key] for key in ("low", "mean", "high")] == [0, 0.25, 1]


def test_a_comparison_gives_a_share_of_the_runs_with_wilsons_interval(muster):
    keys = {"factors": {"gait": {**GAIT, "levels": ["halting"]}}, "replications": 5}
    muster("study", write_study(muster, **keys), "--out", "out")
    _, second, *_ = sorted(column(rows_of(muster.folder / "out/runs.csv"), "progress"))
    shares = {f"progress>{second}": 3 / 5, f"progress >= {second}": 4 / 5, f"progress<{second}": 1 / 5}
    shares |= {f"progress<={second}": 2 / 5, "progress>1e9": 0, "progress>-1e9": 1}
    found = muster.json("study", write_study(muster, **keys, metrics=list(shares)), "--out", "out")["metrics"]
    for name, share in shares.items():
        assert [found[name][key] for key in ("low", "mean", "high")] == wilsons(share, 5), name


@pytest.mark.unsanitized
def test_the_reports_of_a_study_and_a_tournament_fit_a_phone(muster):
    factors = {"utilisation_of_the_floor": SPEED, "spread_of_the_bearings": SPREAD, "gait": GAIT}
    study = write_study(muster, design="central-composite", centre_runs=1, replications=2, factors=factors)
    muster("study", study, "--out", "out")
    report = (muster.folder / "out/report.html").as_uri()
    league = write_league(muster, {"a": {}, "b": {}})
    muster("tournament", league, "--out", "results")
    standings = (muster.folder / "results/report.html").as_uri()
    expect_passes(start_script(muster, ROOT / "tests/viewer/report.test.js", report, TOURNAMENT_URL=standings))
