"""A model's learning interface: what learners get from it, that it has one digest, and its mistakes."""

import os
import re
import sys

import numpy as np
import pytest
from faults import await_tick, finish, start, undisturbed
from harness import ROOT
from modelling import MODELS, MusterError, Simulation, edited, line_of, outcome
from muster import Batch, Place, policy_agent

ORCHARD = (MODELS / "orchard.py").read_text()
REST, PICK, BREED, LEAVE = range(4)

POLICY = """
def policy(seen, mask):
    allowed = mask.nonzero()[0]
    return allowed[int(abs(seen.astype(float).sum()) * 1000) % len(allowed)] if len(mask) else (0.25, -seen[0] / 3)
"""
exec(POLICY, played := {})
policy = played["policy"]


def play(batch, steps):
    """With the policy. Gives the names of all who have been learners in the last copy, and of those who have left."""
    seen, left = set(), set()
    for _ in range(steps):
        actions = np.zeros(batch.action_shape)
        for copy in range(batch.copies):
            for place, each in enumerate(batch.learners(copy)):
                if batch.status[copy, place] == Place.ACTS:
                    observation = batch.observations[copy, place, : each.observation_size]
                    actions[copy, place] = policy(observation, batch.masks[copy, place, : each.choices])
        batch.step(actions)
        learners = zip(batch.learners(copy), batch.status[copy], strict=True)
        for each, status in learners:
            (left if status == Place.LEFT else seen).update([each.name] if each else [])
    return seen, left


@pytest.mark.parametrize(
    ("model", "roles", "settings", "ticks_per_step"),
    [
        (MODELS / "orchard.py", ("picker", "crane"), {"pickers": 4}, 2),
        (ROOT / "examples/models/wolf_sheep_learning.py", ("sheep", "wolf"), {"side": 6, "sheep": 12, "wolves": 3}, 3),
    ],
    ids=["orchard", "wolves"],
)
def test_an_episode_has_one_digest_alone_in_a_batch_and_as_processes_that_are_killed(
    muster, model, roles, settings, ticks_per_step
):
    changes = {f"settings.{key}": value for key, value in settings.items()}
    results = []
    for seeds, last in (([5], 0), ([3, 4, 5], 2)):
        with Batch(model, copies=len(seeds), changes=changes, ticks_per_step=ticks_per_step) as batch:
            batch.reset(seeds)
            first = {each.name for each in batch.learners(last) if each}
            seen, left = play(batch, 4)
            assert left and seen - first
            results.append((batch.tick(last), batch.digest(last), batch.metrics(last)))
    ticks, _, _ = expected = results[0]
    assert results[1] == expected

    players = {f"role:{role}": policy_agent(policy, ticks_per_step) for role in roles}
    with Simulation(model, 5, changes, players=players) as sim:
        sim.step(ticks)
        assert (sim.tick, sim.digest, sim.metrics) == expected

    script = muster.write("policy.py", f"import muster\n{POLICY}\nmuster.policy_agent(policy, {ticks_per_step}).run()")
    changes |= {f"agents.{role}.command": f"[{sys.executable}, {script}]" for role in roles}
    run, control = start(muster, model, "--seed", 5, *(f"--set={key}={value}" for key, value in changes.items()))
    for tick in range(1, ticks + 1):
        control("step")
        await_tick(control, tick)
        if tick == ticks_per_step + 2:  # within a step, while the learners hold their actions
            muster("snapshot", "half.snapshot")
            muster.kill_9("environment")
            muster.kill_9(next(name for name in control.ps() if name.startswith(roles[0])))
    assert outcome(finish(run, control)) == expected
    resumed = undisturbed(muster, "--from", "half.snapshot", "--in-process", ticks=ticks)
    assert outcome(resumed) == expected


def test_learners_get_what_the_methods_return():
    with Batch(MODELS / "orchard.py", changes={"settings.reach": 1.5}, ticks_per_step=1) as batch:
        assert [each[1:] for each in batch.learners()[:2]] == [("crane", 2, 1.5, 0, 2), ("picker", 4, np.inf, 4, 0)]
        batch.reset(1)
        assert batch.masks[0, 1].tolist() == [True, True, True, False]
        noise = batch.observations[0, 1:, 2:].copy()
        batch.step([[[1, -0.5], [PICK, 0], [REST, 0], [LEAVE, 0]]])
        assert batch.rewards[0].tolist() == [1.5, 1.5, 0.5, -10]
        assert batch.status[0].tolist() == [Place.WAITS, Place.ACTS, Place.ACTS, Place.LEFT]
        assert batch.observations[0, 1:3, :2].tolist() == [[1, 1], [0, 1]]
        assert batch.masks[0, 1:3, LEAVE].tolist() == [True, False]
        assert batch.state().tolist() == [1, 4]
        assert len({*noise.ravel(), *batch.observations[0, 1:3, 2:].ravel()}) == 10
        assert batch.view(0, 1)["observation"] == batch.observations[0, 1].tolist()
        for x in (1, 1, 1.5):  # it waits twice, and 2 is beyond the bound
            batch.step([[[1, 0]] + [[REST, 0]] * 3])
            assert batch.observations[0, 0, :2].tolist() == [x, -0.5]


OBSERVED = "return [body.apples, self.picked, self.random.unit(), random.random()]"
MASKED = "return [True, True, len(self.bodies) < 9, body.apples > 0]"
REWARDED = "return -10 if body.is_removed else 0.5"
STATED = "return [self.picked, len(self.bodies)]"
CHANGED = "() has changed the world, so training and deployment would differ"


def once_picked(old, new):
    """The mistake shows only after the first apple."""
    return old, f"if self.picked:\n            {new}\n        {old}"


@pytest.mark.parametrize(
    ("edit", "where", "text"),
    [
        (
            once_picked(OBSERVED, "return [1]"),
            "def observe",
            "for picker-1 has returned 1 numbers, and its spaces say 4",
        ),
        (once_picked(OBSERVED, "return [1, 2, float('nan'), 4]"), "def observe", "has returned nan at index 2"),
        (once_picked(OBSERVED, "return [1e39, 2, 3, 4]"), "def observe", "has returned inf at index 0"),
        (once_picked(OBSERVED, "return None"), "def observe", "returns a flat list of numbers, not None"),
        (once_picked(OBSERVED, "return [(1, 2), 3, 4]"), "def observe", "returns a flat list of numbers"),
        (once_picked(OBSERVED, "return {1, 2, 3, 4}"), "def observe", "returns a flat list of numbers"),
        (once_picked(OBSERVED, "body.luck += 1"), "def observe", "observe" + CHANGED),
        (once_picked(OBSERVED, "self.remove(body)"), "self.remove(body)", "remove() works only in"),
        (once_picked(MASKED, "return [0, 1, 2, 3]"), "def mask", "returns True or False for each of 4 choices"),
        (once_picked(MASKED, "return [True]"), "def mask", "returns True or False for each of 4 choices"),
        (once_picked(MASKED, "return [False] * 4"), "def mask", "allows nothing"),
        (once_picked(REWARDED, "return float('nan')"), "def reward", "returns a finite number, not nan"),
        (once_picked(REWARDED, "return None"), "def reward", "returns a finite number, not None"),
        (once_picked(REWARDED, "body.luck = 0.0"), "def reward", "reward" + CHANGED),
        (once_picked(REWARDED, "self.picked += body.is_removed"), "def reward", "reward" + CHANGED),
        (once_picked(STATED, "return [1]"), "def state", "state() has returned 1 numbers, and it began with 2"),
        (once_picked(STATED, "self.picked = 0"), "def state", "state" + CHANGED),
    ],
)
def test_a_mistake_in_an_episode_names_its_line_and_a_reset_gives_the_same_episode_again(tmp_path, edit, where, text):
    source = edited(ORCHARD, *edit)
    (model := tmp_path / "orchard.py").write_text(source)
    with Batch(model, "role:picker") as batch:
        digests = []
        for _ in range(2):
            batch.reset(1)
            batch.step([[REST] * 3])
            digests.append(batch.digest())
            with pytest.raises(MusterError, match=rf"orchard.py:{line_of(source, where)}: .*{re.escape(text)}.*$"):
                batch.step([[PICK, REST, REST]])
                batch.state()
                batch.step([[REST, LEAVE, REST]])
        assert digests[0] == digests[1]


def test_an_exception_in_a_method_is_raised_with_its_frames(tmp_path):
    (model := tmp_path / "orchard.py").write_text(source := edited(ORCHARD, "self.picked += 1", "self.picked /= 0"))
    with Batch(model, "role:picker") as batch:
        batch.reset(1)
        with pytest.raises(ZeroDivisionError) as raised:
            batch.step([[PICK] * 3])
        assert raised.traceback[-1].lineno + 1 == line_of(source, "self.picked /= 0")
        batch.reset(1)
        batch.step([[REST] * 3])
        assert batch.rewards.tolist() == [[0.5] * 3]


@pytest.mark.parametrize(
    ("edit", "where", "text"),
    [
        (("def act(", "def do("), "def learner_spaces", "also needs act(self, body, action)"),
        (("def reward(", "def a(", "def score(", "def b("), "def learner_spaces", "reward(self, body) or score("),
        (("def mask(", "def masks("), "def masks", 'nothing uses `masks` (did you mean "mask"?)'),
        (("def learner_spaces", "def learner_space"), "def learner_space", 'did you mean "learner_spaces"'),
        (("act(self, body, action)", "act(self, body)"), "def act", "act must take (self, body, action)"),
        (("    def act(", "    @muster.on('request', muster.Ping)\n    def act("), "@muster.on", "rename this handler"),
        (("choices=4", "choices=4, action=1"), "choices=4", "either `choices` or `action`"),
        (("choices=4", "choices=0"), "choices=0", "`choices` is a whole number from 1 to 65536, and not 0"),
        (("self.settings.reach", "-1"), "bound=-1", "`bound` is a number from"),
        (("self.settings.reach", "self.picked"), "bound=", "can read only self.settings"),
        (("else None", "else 3"), "def learner_spaces", 'learner_spaces("tree") returns a muster.Spaces or None'),
        ((STATED, "return []"), "def state", "state() returns 1 to 65536 numbers, not 0"),
    ],
)
def test_a_mistake_in_the_declaration_names_its_line_before_any_episode(tmp_path, edit, where, text):
    (model := tmp_path / "orchard.py").write_text(source := edited(ORCHARD, *edit))
    with pytest.raises(MusterError, match=rf"orchard.py:{line_of(source, where)}: .*{re.escape(text)}.*$"):
        Batch(model)


def test_a_model_may_hold_its_policy_and_the_command_tells_a_mistake_in_one_line(muster):
    source = edited(ORCHARD, "picker = muster.Agent()", f"{POLICY}\npicker = muster.policy_agent(policy)")
    with Batch(muster.write("orchard.py", source), "role:picker") as batch:
        batch.reset(5)
        play(batch, 3)
        expected = batch.tick(), batch.digest(), batch.metrics()
    assert outcome(undisturbed(muster, "orchard.py", "--seed", 5, ticks=expected[0])) == expected
    muster.write("orchard.py", source := edited(source, OBSERVED, "return [1]"))
    _, line = muster("run", "orchard.py", "--in-process", "--fast", "--ticks", 3, status=1).stderr.splitlines()
    assert f"orchard.py:{line_of(source, 'def observe')}: observe() for picker-1 has returned 1 numbers" in line


def test_without_learner_spaces_the_methods_are_the_models_own(tmp_path):
    source = edited(ORCHARD, "def learner_spaces", "def unused", "act(self, body, action)", "act(self)")
    (model := tmp_path / "orchard.py").write_text(source)
    with Simulation(model) as sim:
        sim.step(2)
        assert sim.metrics == {"picked": 0, "bodies": 5}
    with pytest.raises(MusterError, match=r"declares no learning interface.*learner_spaces"):
        Batch(os.fspath(model))
