"""Animals as learners."""

from collections import Counter

import numpy as np
import pytest
from episodes import at_random, check_one_digest, close_to, entities, living, play, steps
from muster import Batch, Place

STRIDES = [(0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1), (-1, 0), (-1, 1)]
STAY = 8
SMALL = {"settings.side": 10, "agents.sheep.count": 12, "agents.wolf.count": 4}


def forager(observation, mask):
    """A sheep makes for grass with few wolves around it, and a wolf for the cell that most sheep can move to."""
    patches = observation[2:].reshape(5, 5, 3)

    def worth(way):
        x, y = np.add(STRIDES[way], 2)
        around = patches[y - 1 : y + 2, x - 1 : x + 2].sum((0, 1))
        return around[1] - patches[y, x, 1] if observation[0] else 8 * patches[y, x, 0] + around[0] - 8 * around[2]

    return max(np.flatnonzero(mask[:STAY]), key=worth)


def cells_of(batch):
    return {name: tuple(each["place"]) for name, each in entities(batch).items() if name.startswith(("sheep", "wolf"))}


def test_an_animal_sees_the_cells_around_it_and_cannot_leave_the_grid():
    with Batch("wolves-and-sheep", changes=SMALL, max_steps=6) as batch:
        for _ in steps(batch, at_random(batch)):
            cells, state = cells_of(batch), batch.state().reshape(10, 10, 3)
            counts = Counter((name.split("-")[0], cell) for name, cell in cells.items())
            for y, x in np.ndindex(10, 10):
                levels = [counts[kind, (x, y)] / (counts[kind, (x, y)] + 1) for kind in ("sheep", "wolf")]
                assert state[y, x, 1:] == pytest.approx(levels)
            assert state[:, :, 0].sum() == batch.metrics()["grass"]
            framed = np.full((14, 14, 3), [-1.0, 0, 0])
            framed[2:-2, 2:-2] = state
            for place, name in living(batch):
                (x, y), is_wolf = cells[name], name.startswith("wolf")
                energy = batch.view(0, place)["percepts"]["surroundings"]["energy"]
                expected = [is_wolf, energy / (energy + (13 if is_wolf else 5)), *framed[y : y + 5, x : x + 5].ravel()]
                assert batch.observations[0, place] == close_to(expected)
                if batch.status[0, place] == Place.ACTS:
                    assert list(batch.masks[0, place]) == [0 <= x + a < 10 and 0 <= y + b < 10 for a, b in STRIDES] + [
                        1
                    ]


@pytest.mark.parametrize("choice", [0, 3, STAY])
def test_a_move_takes_an_animal_one_cell_unless_that_is_off_the_grid(choice):
    with Batch("wolves-and-sheep", changes=SMALL) as batch:
        batch.reset(1)
        before, (a, b) = cells_of(batch), [*STRIDES, (0, 0)][choice]
        batch.step(np.full(batch.action_shape, choice))
        after = cells_of(batch)
    for name in before.keys() & after.keys():
        x, y = before[name]
        assert after[name] == ((x + a, y + b) if 0 <= x + a < 10 and 0 <= y + b < 10 else (x, y))
    assert len(before.keys() & after.keys()) > 8


@pytest.mark.parametrize("stays", [True, False], ids=["stay", "off the grid"])
def test_a_wolf_that_does_not_move_starves(stays):
    with Batch("wolves-and-sheep", "wolf-1", changes=SMALL | {"settings.side": 2}, max_steps=30) as batch:
        batch.reset(1)
        energy = batch.view(0, 0)["percepts"]["surroundings"]["energy"]
        taken = list(steps(batch, lambda _, mask: STAY if stays else mask.argmin()))
        assert len(taken) == energy + 1 and batch.terminated[0]


def test_the_born_join_the_dead_leave_and_the_rewards_add_up_to_the_births():
    with Batch("wolves-and-sheep", max_steps=15) as batch:
        earned, names, left = 0, {learner.name for learner in batch.learners() if learner}, set()
        for _ in steps(batch, at_random(batch)):
            earned += batch.rewards.sum()
            left |= {batch.learners()[place].name for place in np.flatnonzero(batch.status[0] == Place.LEFT)}
            alive = {name for _, name in living(batch)}
            names |= alive
            assert alive == cells_of(batch).keys() == names - left
        assert earned == batch.metrics()["births"] > 0 and left


@pytest.mark.parametrize("kind", ["sheep", "wolf"])
def test_a_script_has_more_young_than_chance(kind):
    with Batch("wolves-and-sheep", [f"{kind}-{number}" for number in range(1, 11)], 4, max_steps=30) as batch:
        scripted, random = (play(batch, policy).sum() for policy in (forager, at_random(batch)))
    assert scripted > random > 0


@pytest.mark.parametrize(("scenario", "side"), [("wolves-and-sheep-large", 100), ("wolves-and-sheep-steady", 60)])
def test_the_larger_scenarios_are_played_too(scenario, side):
    with Batch(scenario, "wolf-*") as batch:
        batch.reset(1)
        batch.step(np.zeros(batch.action_shape))
        assert batch.rewards.sum() > 0 and batch.state().size == 3 * side**2


@pytest.mark.unsanitized
def test_an_episode_has_one_digest_among_births_and_deaths(muster):
    summary = check_one_digest(muster, "wolves-and-sheep", ["sheep-*"], 12, SMALL)
    assert summary["metrics"]["births"] > 0
