"""Dicts by agent, as muster.pettingzoo hands them out. None of this needs PettingZoo."""

import re
import signal
import sys

import muster
import numpy as np
import pytest
from modelling import MODELS
from muster import Batch, MusterError, Trace
from muster.learning.parallel import Parallel

REST, PICK, BREED, LEAVE = range(4)
FIRST = ["crane-1", "picker-1", "picker-2"]
IDLE = {"crane-1": [0, 0], "picker-1": REST, "picker-2": REST}


def orchard(learners="all", last_tick=1000, **options):
    changes = {"settings.pickers": 2, "settings.last_tick": last_tick}
    return Parallel(Batch(MODELS / "orchard.py", learners, changes=changes, **options))


def flagged(flags):
    return [name for name, flag in flags.items() if flag]


def movers(step):
    return [name for name, info in step.infos.items() if info["has_move"]]


def test_a_batch_takes_numpys_numbers_for_copies_and_refuses_rows_of_different_lengths():
    with Batch(MODELS / "orchard.py", "role:picker", 2) as batch:
        batch.reset(1)
        assert batch.learners(np.int64(1))[0].name == "picker-1" and batch.state(np.int64(1)).tolist() == [0, 5]
        with pytest.raises(MusterError, match=r"the actions have no shape, and must have \(2, 3\)"):
            batch.step([[REST] * 3, [REST] * 2])
        with pytest.raises(MusterError, match="record needs a file"):
            batch.reset(1, record=[1, None])


@pytest.mark.parametrize("ticks", [0, 2.5, 100_001])
def test_a_policy_with_no_possible_step_is_refused_and_does_not_stand_idle(ticks):
    with pytest.raises((MusterError, ValueError), match="ticks_per_step"):
        muster.policy_agent(lambda *_: 0, ticks)


def test_ctrl_c_lets_a_step_finish():
    with Batch(MODELS / "orchard.py", "picker-1", 2, ticks_per_step=3) as batch:
        batch.reset(1)
        presses = [signal.SIGINT]
        with pytest.raises(KeyboardInterrupt):
            batch.step([[PICK]] * 2, after_tick=lambda _: presses and signal.raise_signal(presses.pop()))
        batch.step([[PICK]] * 2)
        assert [batch.metrics(copy)["picked"] for copy in range(2)] == [6, 6]


def test_agents_are_born_wait_die_and_go_out_each_with_its_own_reward():
    run = orchard()
    assert (run.agents, kept := run.possible_agents) == ([], FIRST)
    first, infos = run.reset(seed=np.int32(7))
    assert run.agents == list(first) == list(infos) == FIRST
    assert first["crane-1"].tolist() == [0, 0]
    assert first["picker-1"]["action_mask"].tolist() == [1, 1, 1, 0]
    metrics = {"picked": 0, "bodies": 4}
    assert infos["crane-1"] == {
        "seed": 7,
        "tick": 1,
        "digest": run.batch.digest(),
        "metrics": metrics,
        "has_move": True,
    }

    step = run.step({"crane-1": np.array([-1e300, 0.5]), "picker-1": np.array([PICK]), "picker-2": np.int8(BREED)})
    assert step.rewards == {"crane-1": -0.5, "picker-1": 1.5, "picker-2": 0.5, "picker-3": 0}
    assert step.observations["crane-1"].tolist() == [-1, 0.5]
    assert run.agents == kept == [*FIRST, "picker-3"]
    assert movers(step) == ["picker-1", "picker-2"]

    step = run.step({"picker-1": LEAVE, "picker-2": REST, "crane-1": [1, 1], "picker-3": None})
    assert step.rewards == {"crane-1": 0.5, "picker-1": -10, "picker-2": 0.5, "picker-3": 0.5}
    assert (flagged(step.terminations), flagged(step.truncations)) == (["picker-1"], [])
    assert step.observations["picker-1"]["observation"][0] == 1
    with pytest.raises(MusterError, match="picker-1 has left the episode"):
        run.step(IDLE)

    step = run.step({"picker-2": BREED, "picker-3": PICK})  # the newborn gets the place of the dead
    assert step.rewards == {"crane-1": 0.5, "picker-2": 0.5, "picker-3": 1.5, "picker-4": 0}
    step = run.step({"crane-1": [-1, 0], "picker-2": REST, "picker-3": REST})
    assert flagged(step.terminations) == ["crane-1"]
    assert run.agents == ["picker-2", "picker-3", "picker-4"]

    assert first["crane-1"].tolist() == [0, 0] and first["picker-1"]["action_mask"].tolist() == [1, 1, 1, 0]
    run.reset()
    assert run.agents == kept == FIRST


@pytest.mark.parametrize("ending", ["terminations", "truncations"])
def test_the_end_takes_all_agents_and_no_newborn_and_then_a_step_is_refused(ending):
    run = orchard(last_tick=3 if ending == "terminations" else 1000, max_steps=50)
    run.batch.max_steps = 2
    for _ in range(2):
        with pytest.raises(MusterError, match=r"call reset\(\) first"):
            run.step({})
        run.reset(1)
        run.step(IDLE)
        step = run.step({**IDLE, "picker-1": LEAVE, "picker-2": BREED})
        expected = (FIRST, []) if ending == "terminations" else (["picker-1"], ["crane-1", "picker-2"])
        assert (flagged(step.terminations), flagged(step.truncations)) == expected
        assert (list(step.observations), run.agents, movers(step)) == (FIRST, [], [])


def test_a_bad_action_is_named_and_changes_nothing():
    run, undisturbed = orchard(), orchard()
    run.reset(1), undisturbed.reset(1)
    numbers, choice = "crane-1 must be finite numbers in the shape (2,)", "picker-2 must be a whole number from 0 to 3"
    cases = [
        ({**IDLE, "crane-1": bad}, numbers) for bad in ([1], 1, [[1, 1]], [1, np.nan], [np.inf, 0], [1, [1]], "ab")
    ]
    cases += [({**IDLE, "picker-2": bad}, choice) for bad in (4, -1, 1 + 1e-12, np.nan, [1, 1], "1", 2**70, {})]
    cases += [
        ({"crane-1": [0, 0], "picker-1": PICK}, "there is no action for picker-2"),
        ({**IDLE, "picker-2": None}, "there is no action for picker-2"),
        ({**IDLE, "piker-2": 0}, "no learner is called 'piker-2' (did you mean \"picker-2\"?)"),
        ({**IDLE, "tree-1": 0}, "no learner is called 'tree-1'"),
        ([0, 0, 0], "takes a dict of actions by agent, not a list"),
    ]
    for actions, text in cases:
        with pytest.raises(MusterError, match=re.escape(text)):
            run.step(actions)
    assert run.step(IDLE).infos == undisturbed.step(IDLE).infos


def test_a_pattern_or_a_seed_that_means_nothing_is_refused():
    with pytest.raises(MusterError, match='"pikers" matches nobody'):
        orchard(["role:picker", "pikers"])
    with pytest.raises(MusterError, match="a seed is a whole number, not 1.5"):
        orchard().reset(1.5)


def test_seeds_come_from_the_system_until_one_is_given_and_then_follow_from_it():
    def next_seed(run):
        return run.reset()[1]["crane-1"]["seed"]

    runs = orchard(), orchard()
    assert next_seed(runs[0]) != next_seed(runs[1])
    for run in runs:
        run.reset(3)
    assert next_seed(runs[0]) == next_seed(runs[1]) != next_seed(runs[0])


def test_an_episode_is_recorded_up_to_its_truncation(tmp_path):
    run = orchard(max_steps=2)
    run.reset(1, tmp_path / "episode.trace")
    for _ in range(2):
        run.step({**IDLE, "picker-1": PICK})
    assert Trace(tmp_path / "episode.trace").metrics()["picked"].tolist()[-3:] == [0, 1, 2]


def test_without_pettingzoo_the_module_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "muster.pettingzoo", raising=False)
    monkeypatch.delitem(vars(muster), "pettingzoo", raising=False)
    with pytest.raises(ImportError, match="pip install pettingzoo"):
        muster.pettingzoo.parallel_env(MODELS / "orchard.py")
