"""What all Gymnasium environments share, with real deployments. Each world tests its own."""

import gc
import importlib
import json
import sys
from pathlib import Path

import pytest
from harness import PATIENCE_S, PYTHON_PATH, WORLDS, until
from learners import MARKS, inside, play
from muster import MusterError

pytestmark = MARKS

FLOCK, BALL_GAME = "muster/Flock-v0", "muster/BallGame-v0"
SMALL = {FLOCK: {"settings.area": 25}, BALL_GAME: {"settings.team_size": 2}}
with_flock, with_ball_game = pytest.mark.world("flock"), pytest.mark.world("ball-game")


@with_ball_game
def test_run_that_is_stopped_from_outside_truncates(muster, make_gym):
    env = make_gym(BALL_GAME, changes=SMALL[BALL_GAME])
    env.reset(seed=1)
    stop = muster.start("stop", **inside(muster, env))
    assert until(lambda: any(ends := env.step(0)[2:4]) and ends, "the episode ends") == (False, True)
    # The episode removes the run's folder, which may be before `stop` has read the summary there.
    assert stop.process.wait(PATIENCE_S) == 0 or "left no summary" in stop.stderr


@with_ball_game
def test_close_and_garbage_collection_leave_no_process_and_no_file(muster, make_gym):
    env = make_gym(BALL_GAME, changes=SMALL[BALL_GAME])
    env.reset(seed=1)
    folder = Path(env.unwrapped.run_dir)
    assert len(muster.processes()) > 4
    env.close()
    assert (muster.processes(), folder.exists()) == ([], False)
    env.reset(seed=1)
    del env
    gc.collect()
    assert muster.processes() == []


@with_ball_game
def test_killed_learner_leaves_no_process_and_no_file(muster):
    source = f"""if True:
        import gymnasium, muster.gym, signal, sys
        env = gymnasium.make("{BALL_GAME}")
        env.reset()
        print(env.unwrapped.run_dir, flush=True)
        print("thinking", file=sys.stderr)
        signal.pause()"""
    learner = muster.spawn([sys.executable, "-c", source], env={**muster.env, "PYTHONPATH": str(PYTHON_PATH)})
    learner.wait_for("thinking")
    assert len(muster.processes()) > 12
    learner.process.kill()
    folder = Path(learner.stdout.strip())
    until(lambda: not folder.exists() and not muster.processes(), "the run and its folder have gone")


@with_flock
@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"changes": {"settings.sped": 2}}, 'did you mean "speed"'),
        ({"scenario": "empty"}, "a scenario of empty, not of flock"),
        ({"agents": 0}, "agents must be a whole number from 1 up"),
    ],
)
def test_bad_option_is_refused_before_anything_runs(make_gym, options, complaint):
    with pytest.raises((MusterError, ValueError), match=complaint):
        make_gym(FLOCK, **options)


@with_flock
def test_bad_action_is_refused_and_a_failed_run_says_why(make_gym):
    env = make_gym(FLOCK).unwrapped
    env.reset(seed=1)
    for action in ([0], [0, float("nan")]):
        with pytest.raises(ValueError, match="is not an action"):
            env.step(action)
    with pytest.raises(MusterError, match="nowhere"):
        env.reset(options={"record": "/nowhere/episode.trace"})


@with_flock
def test_numpys_scalars_give_the_episode_of_pythons(make_gym):
    np = importlib.import_module("numpy")

    def episode(whole, real):
        changes = {"settings.area": whole(25), "settings.speed": real(0.5)}
        env = make_gym(FLOCK, agents=whole(1), changes=changes, ticks_per_step=whole(2), max_steps=whole(3)).unwrapped
        history, (*_, info) = play(env, whole(4), lambda *_: [0, 1])
        return history, info["digest"]

    assert episode(np.int64, np.float32) == episode(int, float)


@with_flock
def test_observation_of_another_length_asks_for_its_space(make_gym):
    env = make_gym(FLOCK, changes=SMALL[FLOCK]).unwrapped
    env.observe = lambda view: [0, 1]
    with pytest.raises(ValueError, match=r"set self.observation_space = self.box\(2\)"):
        env.reset(seed=1)
    env.observation_space = env.box(2)
    assert env.reset(seed=1)[0] in env.observation_space


def test_run_that_ends_with_a_fault_raises(muster, monkeypatch):
    fault = {"kind": "agent-down", "agent": "walker-1", "tick": 3, "text": "walker-1 is down"}
    summary = json.dumps({"digest": "0", "metrics": {}, "faults": [fault, fault]})
    command = muster.write("faulty", f"#!/bin/sh\necho '{summary}'\nexit 1\n")
    command.chmod(0o755)
    monkeypatch.setenv("MUSTER_COMMAND", str(command))
    with pytest.raises(MusterError, match=r"walker-1 is down \(and 1 more\)"):
        importlib.import_module("muster.gym.deployment").Deployment([]).finish()


def assert_has_every_worlds_module(muster, folder):
    """Each must load from `folder` itself, and register an id."""
    source = """if True:
        import gymnasium, json, muster.gym, sys
        points = [spec.entry_point for spec in gymnasium.registry.values() if spec.namespace == "muster"]
        print(json.dumps([sys.modules[point.split(":")[0]].__file__ for point in points]))"""
    files = muster.spawn([sys.executable, "-B", "-c", source], env={**muster.env, "PYTHONPATH": str(folder)}).json()
    assert sorted(files) == sorted(str(folder / "muster/gym" / path.name) for path in WORLDS.glob("*/gym/*.py"))


def test_an_install_has_the_worlds_environments(muster, prefix):
    assert_has_every_worlds_module(muster, prefix / "share/muster/python")
