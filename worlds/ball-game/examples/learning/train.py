"""Trains one policy for all six players of a team, with PPO, in matches against the shipped team."""

import argparse
import csv
from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure
from stable_baselines3 import PPO
from tqdm import tqdm

from masked_policy import MaskedPolicy
from team_env import TeamEnv

COPIES = 32


def save_curve(results: list[tuple[int, int]], folder: Path) -> None:
    """The CSV has a row for each training match, and the picture adds the mean of each `COPIES` matches."""
    with (folder / "curve.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("steps", "lead"), *results])
    matches = np.array(results).reshape(-1, 2)
    means = matches[: len(matches) // COPIES * COPIES].reshape(-1, COPIES, 2).mean(axis=1)
    figure = Figure(figsize=(6, 3), layout="constrained")
    axes = figure.subplots()
    axes.axhline(0, color="black", linewidth=0.5)
    axes.plot(matches[:, 0] / 1e6, matches[:, 1], ".", color="silver", markersize=3, label="One match")
    axes.plot(means[:, 0] / 1e6, means[:, 1], label=f"Mean of {COPIES}")
    axes.set(xlabel="Millions of steps, summed over the players", ylabel="Lead in goals")
    axes.legend(loc="lower right")
    figure.savefig(folder / "curve.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder, for the model and the learning curve")
    parser.add_argument("--steps", type=int, default=4_000_000, help="summed over the players (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0, help="of the first weights, the exploration and the matches")
    arguments = parser.parse_args()
    if arguments.steps < 0 or not 0 <= arguments.seed < 2**32:
        parser.error("--steps must be at least 0, and --seed from 0 to 4294967295")
    try:
        arguments.folder.mkdir(parents=True)
    except OSError as error:
        parser.error(f"cannot make the folder {arguments.folder}: {error.strerror}")

    torch.set_num_threads(1)  # the networks are too small to gain from more
    env = TeamEnv(COPIES, arguments.seed)
    model = PPO(
        MaskedPolicy,
        env,
        learning_rate=lambda remaining: 3e-3 * max(remaining, 0),
        n_steps=32,
        batch_size=768,
        n_epochs=2,
        gamma=0.97,
        gae_lambda=0.65,
        ent_coef=0.003,
        seed=arguments.seed,
        device="cpu",
    )
    with tqdm(total=arguments.steps, unit=" steps", unit_scale=True) as bar:

        def show_progress(*_: object) -> bool:
            if latest := [lead for _, lead in env.results[-COPIES:]]:
                bar.set_postfix_str(f"lead {np.mean(latest):+.1f}", refresh=False)
            bar.update(min(env.steps, arguments.steps) - bar.n)
            return True

        model.learn(arguments.steps, show_progress)
    env.close()

    model.save(arguments.folder / "model.zip")
    np.savez(arguments.folder / "actor.npz", *model.policy.actor_layers())
    save_curve(env.results, arguments.folder)


if __name__ == "__main__":
    main()
