"""muster.pettingzoo. PettingZoo's own tests run where it is installed; the others need only its base class's name."""

import copy
import functools
import importlib
import importlib.util
import pickle
import sys
import types
import warnings

import muster
import numpy as np
import pytest
from harness import KNOWN_WORLDS, ROOT
from modelling import MODELS, edited

pytestmark = [pytest.mark.gymnasium, pytest.mark.unsanitized]

ORCHARD = MODELS / "orchard.py"
SMALL_PASTURE = {"settings.side": 10, "settings.sheep": 20, "settings.wolves": 4}


@pytest.fixture
def parallel_env(monkeypatch):
    if not importlib.util.find_spec("pettingzoo"):
        monkeypatch.setitem(sys.modules, "pettingzoo", types.SimpleNamespace(ParallelEnv=object))
    return muster.pettingzoo.parallel_env


def at_random(env, observations):
    masks = {agent: each["action_mask"] for agent, each in observations.items() if isinstance(each, dict)}
    return {agent: env.action_space(agent).sample(masks.get(agent)) for agent in env.agents}


def play(env, seed):
    """Checks that all is within its spaces, and returns the number of steps and the last infos."""
    observations, infos = env.reset(seed=seed, options={"unknown": 1})
    for agent in env.agents:
        env.action_space(agent).seed(seed)
    steps = 0
    while env.agents:
        observations, _, _, _, infos = env.step(at_random(env, observations))
        assert all(env.observation_space(agent).contains(each) for agent, each in observations.items())
        assert not hasattr(env, "state_space") or env.state_space.contains(env.state())
        steps += 1
    return steps, infos


@pytest.mark.parametrize(
    ("source", "changes"),
    [
        *(pytest.param(name, {}, marks=pytest.mark.world(name), id=name) for name in sorted(KNOWN_WORLDS)),
        pytest.param("wolves-and-sheep", {}, id="wolves-and-sheep"),
        pytest.param(ROOT / "examples/models/wolf_sheep_learning.py", SMALL_PASTURE, id="wolf_sheep_learning.py"),
        pytest.param(ORCHARD, {}, id="orchard.py"),
    ],
)
def test_pettingzoos_own_tests_pass(source, changes):
    checks = pytest.importorskip("pettingzoo.test", reason="PettingZoo is not installed")
    make = functools.partial(muster.pettingzoo.parallel_env, source, changes=changes)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        checks.parallel_api_test(make(), num_cycles=50)
        checks.parallel_seed_test(make)
    assert play(make(max_cycles=20), 1) == play(make(max_cycles=20), 1)


def test_each_role_has_its_spaces(parallel_env):
    from gymnasium.spaces import Box, Dict, Discrete

    env = parallel_env(ORCHARD, changes={"settings.reach": 5})
    assert (env.action_space("crane-1"), env.observation_space("crane-1")) == (Box(-1, 1, (2,)), Box(-5, 5, (2,)))
    seen = Dict(observation=Box(-np.inf, np.inf, (4,)), action_mask=Box(0, 1, (4,), np.int8))
    assert (env.action_space("picker-1"), env.observation_space("picker-1")) == (Discrete(4), seen)
    assert env.action_space("picker-1") is env.action_space("picker-2")
    assert env.state_space.shape == (2,)
    assert env.metadata == {"name": "muster_orchard", "render_modes": ["rgb_array"], "render_fps": 10}


def test_a_copy_has_the_arguments_also_in_another_folder(parallel_env, monkeypatch, tmp_path):
    monkeypatch.chdir(MODELS)
    env = parallel_env("orchard.py", iter(["role:crane"]), changes={"settings.pickers": 1}, ticks_per_step=4)
    env.max_cycles = 1
    monkeypatch.chdir(tmp_path)
    steps, infos = expected = play(env, 3)
    assert (steps, infos["crane-1"]["tick"], infos["crane-1"]["metrics"]["bodies"]) == (1, 5, 3)
    assert play(copy.deepcopy(env), 3) == play(pickle.loads(pickle.dumps(env)), 3) == expected


def test_it_renders_and_records_if_asked(parallel_env, tmp_path):
    model = ROOT / "examples/models/wolf_sheep_learning.py"
    env = parallel_env(model, changes=SMALL_PASTURE, render_mode="rgb_array")
    observations, _ = env.reset(seed=1, options={"record": tmp_path / "episode.trace"})
    before = env.render()
    infos = env.step(at_random(env, observations))[4]
    assert before.dtype == np.uint8 and before.shape[2] == 3 and (env.render() != before).any()
    env.close()
    assert muster.Trace(tmp_path / "episode.trace").metrics()["grass"].iloc[-1] == infos["wolf-1"]["metrics"]["grass"]
    assert parallel_env(ORCHARD).render() is None
    with pytest.raises(muster.MusterError, match='render_mode is None or "rgb_array"'):
        parallel_env(ORCHARD, render_mode="human")


def test_a_failure_leaves_no_agents_until_a_reset(parallel_env, tmp_path):
    source = edited(ORCHARD.read_text(), "self.picked += 1", "1 / 0", "def state(", "def whole(")
    (model := tmp_path / "orchard.py").write_text(source)
    env = parallel_env(model, "picker-1")
    env.reset()
    with pytest.raises(ZeroDivisionError):
        env.step({"picker-1": 1})
    assert env.agents == []
    env.reset()
    assert env.step({"picker-1": 0})[1] == {"picker-1": 0.5}
    assert not hasattr(env, "state_space")
    with pytest.raises(NotImplementedError):
        env.state()


@pytest.mark.world("flock")
def test_pictures_of_a_world_without_ground_keep_their_size(parallel_env, monkeypatch):
    monkeypatch.setattr(muster.Batch, "scenery", lambda self: {"up": "z"})
    env = parallel_env("flock", changes={"agents.walker.count": 2}, ticks_per_step=30, render_mode="rgb_array")
    env.reset(seed=1)
    before = env.render()
    env.step(dict.fromkeys(env.agents, [0, 1]))
    assert env.render().shape == before.shape
