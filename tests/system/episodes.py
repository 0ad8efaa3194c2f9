"""Plays a world's learning interface in a batch, and has the checks that every world's must pass."""

import json

import numpy as np
import pytest
from agents.erratic import erratic
from harness import python_agent, until
from muster import Batch, Place

SEED = 5


def steps(batch, policy, seed=1, after_tick=None):
    """Plays one episode in each copy. After every step it yields the flags of the copies that took it."""
    batch.reset(seed)
    while (running := ~(batch.terminated | batch.truncated)).any():
        actions = np.zeros(batch.action_shape)
        for copy, place in np.argwhere((batch.status == Place.ACTS) & running[:, None]):
            actions[copy, place] = policy(batch.observations[copy, place], batch.masks[copy, place])
        batch.step(actions, running, after_tick)
        yield running


def play(batch, policy, seed=1):
    """The rewards of one episode, summed by copy and place. The number of places must not grow."""
    return sum(batch.rewards * running[:, None] for running in steps(batch, policy, seed))


def at_random(batch):
    """A policy that takes any action that the mask allows."""
    chance, size = np.random.default_rng(1), batch.action_shape[2]
    return lambda _, mask: chance.choice(np.flatnonzero(mask)) if len(mask) else chance.uniform(-1, 1, size)


def close_to(expected):
    """As near as float32 gets. True stands for 1, which it does not in a newer pytest.approx."""
    return pytest.approx([float(number) for number in expected], abs=1e-6)


def living(batch, copy=0):
    """The place and the name of each learner that is still there."""
    return [
        (place, learner.name)
        for place, learner in enumerate(batch.learners(copy))
        if batch.status[copy, place] in (Place.ACTS, Place.WAITS)
    ]


def entities(batch, copy=0):
    return {entity["name"]: entity for entity in batch.scene(copy)}


def deployment(scenario, learners, action_size, changes):
    """The words of a `muster run` in which erratic.py plays the learners, each of which is ENTRY or ENTRY-*."""
    for entry in (pattern.removesuffix("-*") for pattern in learners):
        changes = changes | {
            f"agents.{entry}.command": python_agent("erratic.py", action_size),
            f"agents.{entry}.per_process": "all",
        }
    settings = [word for key, value in changes.items() for word in ("--set", f"{key}={json.dumps(value)}")]
    return ["run", scenario, "--fast", "--check-invariants", "--seed", SEED, *settings]


def check_one_digest(muster, scenario, learners, max_steps, changes=None):
    """An episode is the same alone, in a batch, and with its learners in processes. Returns that run's summary."""
    ends = []
    for seeds in ([SEED], [SEED + 1, SEED, SEED + 2]):
        with Batch(scenario, learners, len(seeds), changes=changes, max_steps=max_steps) as batch:
            size, copy = batch.action_shape[2], seeds.index(SEED)
            list(steps(batch, erratic(size), seeds))
            ends.append((batch.tick(copy), batch.digest(copy), batch.metrics(copy)))
            assert len({batch.digest(each) for each in range(len(seeds))}) == len(seeds)
    summary = muster.json(*deployment(scenario, learners, size, changes or {}), "--ticks", ends[0][0])
    assert ends[0] == ends[1] == (summary["ticks"], summary["digest"], summary["metrics"])
    assert summary["faults"] == []
    return summary


def check_digest_under_chaos(muster, scenario, learners):
    """The same for a run that goes on until a learner's process and the environment have been killed in mid-episode."""
    with Batch(scenario, learners) as batch:
        size = batch.action_shape[2]
        run = muster.start(*deployment(scenario, learners, size, {}), "--in-process", "--chaos", 5, "--json")
        until(
            lambda: (
                '"tick"' in (status := muster("status", "--json", status=None).stdout)
                and json.loads(status)["tick"] > 10
            ),
            "the episode is under way",
        )
        seen = len(run.stderr)

        def has_killed_both():
            lines = [line for line in run.stderr[seen:].splitlines() if "was killed" in line]
            return len({"environment" in line for line in lines}) == 2

        until(has_killed_both, "chaos has killed the environment and a learner")
        run.process.terminate()
        summary, digests = run.json(), {}
        for _ in steps(batch, erratic(size), SEED, lambda _: digests.update({batch.tick(): batch.digest()})):
            if batch.tick() >= summary["ticks"]:
                break
    assert summary["digest"] == digests[summary["ticks"]] and summary["restarts"] > 0
