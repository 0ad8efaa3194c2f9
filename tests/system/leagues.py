"""Leagues on the testbed, and an independent fit of their ratings."""

import shutil

import numpy as np
from harness import AGENTS

SHORT = {"ticks": 40, "in_process": True, "sides": ["red-runner", "blue-runner"]}


def write_league(muster, entrants, **keys):
    """Each team has one task, close by. A steward hands it out only once, so the shipped runner scores 1."""
    tasks = {"red": {"team": "red", "at": [3, 0]}, "blue": {"team": "blue", "at": [-3, 0]}}
    agents = {
        f"{team}-{role}": {"role": role, "team": team} for team in ("red", "blue") for role in ("runner", "steward")
    }
    settings = {"tasks": tasks, "radius": 5, "review_s": 3600}
    muster.scenario(agents, settings=settings, limits={"mailbox": 64})
    return muster.write(
        "league.yaml", {"version": 1, "scenario": "scenario.yaml", **SHORT, "entrants": entrants, **keys}
    )


def entrant(muster, folder, *arguments):
    """One that agents/entrant.py plays."""
    (muster.folder / folder).mkdir(exist_ok=True)
    for file in ("entrant.py", "wire.py"):
        shutil.copy(AGENTS / file, muster.folder / folder)
    return {"folder": folder, "command": ["/usr/bin/python3", "-B", "entrant.py", *arguments]}


def records(summary):
    return {row["name"]: [row[key] for key in ("won", "drawn", "lost", "forfeits")] for row in summary["standings"]}


def digests(summary):
    return {(*(side["name"] for side in each["sides"]), each["seed"]): each["digest"] for each in summary["matches"]}


def causes_of(summary, name):
    sides = [side for match in summary["matches"] for side in match["sides"]]
    return [side["forfeit"] for side in sides if side["name"] == name and side["forfeit"]]


def fit_ratings(points):
    """Zermelo's iteration, which Muster does not use. `points[i, j]` is what i took from j. The last player is the
    imaginary one, and the errors come from the design matrix of a logistic regression."""
    count = len(points)
    points = np.pad(points.astype(float), (0, 1), constant_values=0.5)
    np.fill_diagonal(points, 0)
    games, odds = points + points.T, np.ones(count + 1)
    for _ in range(100_000):
        before, odds = odds, points.sum(1) / (games / np.add.outer(odds, odds)).sum(1)
        odds /= odds[-1]
        if np.allclose(before, odds, rtol=1e-10, atol=0):
            break
    first, second = np.triu_indices(count + 1, 1)
    design = (np.eye(count + 1)[first] - np.eye(count + 1)[second])[:, :count]
    chance = odds[first] / (odds[first] + odds[second])
    covariance = np.linalg.inv(design.T @ (design * (games[first, second] * chance * (1 - chance))[:, None]))
    centre = np.eye(count) - 1 / count
    errors = np.sqrt(np.diag(centre @ covariance @ centre))
    ratings = 1500 + 400 * centre @ np.log10(odds[:count])
    margins = 1.959964 * errors * 400 / np.log(10)
    return np.stack([ratings, ratings - margins, ratings + margins], axis=1)


def assert_ratings_fit(summary):
    names = [row["name"] for row in summary["standings"]]
    points = np.zeros((len(names), len(names)))
    for match in summary["matches"]:
        pair = [names.index(side["name"]) for side in match["sides"]]
        for own, other in pair, pair[::-1]:
            is_draw = not match["winner"] and not match["error"] and not match["sides"][0]["forfeit"]
            points[own, other] += 0.5 if is_draw else match["winner"] == names[own]
    given = [[row[key] for key in ("rating", "low", "high")] for row in summary["standings"]]
    np.testing.assert_allclose(given, fit_ratings(points), rtol=0, atol=0.051)
