"""The Gymnasium environments, with real deployments."""

import gc
import importlib
import json
import math
import os
import signal
import sys
import warnings
import weakref
from pathlib import Path

import pytest
from harness import ROOT, SANITIZED, until
from muster import MusterError

pytestmark = [pytest.mark.gymnasium, pytest.mark.skipif(SANITIZED, reason="the sanitizers do not see into Python")]

FLOCK, BALL_GAME = "muster/Flock-v0", "muster/BallGame-v0"
FIELD = {"length": 60, "width": 40}
SMALL = {FLOCK: {"settings.area": 25}, BALL_GAME: {"settings.team_size": 2}}
both_worlds = pytest.mark.parametrize("world", [FLOCK, BALL_GAME])


@pytest.fixture
def make(cli, monkeypatch):
    """`gymnasium.make`, with the environment's processes and files counted as the test's own."""
    importlib.import_module("muster.gym")
    monkeypatch.setenv("MUSTER_TEST_FOLDER", str(cli.folder))
    made = weakref.WeakSet()

    def make(world, **options):
        env = importlib.import_module("gymnasium").make(world, **options)
        made.add(env.unwrapped)
        return env

    yield make
    for env in made:
        env.close()


def play(env, seed, choose, disturb=lambda step: None, **options):
    """The observations and rewards of a whole episode, and its last (terminated, truncated, info)."""
    observation, info = env.reset(seed=seed, options=options)
    history, ends = [(observation.tolist(), 0)], (False, False)
    while not any(ends):
        disturb(len(history))
        observation, reward, *ends, info = env.step(choose(observation, info))
        history.append((observation.tolist(), reward))
    return history, (*ends, info)


def at_random(env, seed):
    env.action_space.seed(seed)
    return lambda observation, info: env.action_space.sample(info.get("action_mask"))


def inside(cli, env):
    """Options with which a command finds the episode under way."""
    return {"env": {**cli.env, "MUSTER_RUN_DIR": env.unwrapped.run_dir}}


@both_worlds
@pytest.mark.parametrize("agents", [1, 2])
def test_gymnasiums_own_checker_finds_nothing(make, world, agents):
    env = make(world, agents=agents, changes=SMALL[world]) if agents > 1 else make(world)
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        importlib.import_module("gymnasium.utils.env_checker").check_env(env.unwrapped)


@both_worlds
def test_seed_and_actions_decide_the_episode(make, world):
    env = make(world, agents=2, changes=SMALL[world], max_steps=25)
    runs = [play(env, seed, at_random(env, actions)) for seed, actions in [(1, 1), (1, 1), (2, 1), (1, 2)]]
    (first, again, reseeded, reacted) = [(history, end[2]["digest"]) for history, end in runs]
    assert first == again and len(first[0]) == 1 + 25 and runs[0][1][:2] == (False, True)
    for other in (reseeded, reacted):
        assert other[0] != first[0] and other[1] != first[1]


@both_worlds
def test_recorded_episode_replays_though_its_processes_were_killed(cli, make, world):
    def kill(step):
        if step in (5, 10):
            rows = cli.json("ps", **inside(cli, env))
            victim = "environment" if step == 10 else "walker-1" if world == FLOCK else "referee"
            os.kill(next(row["pid"] for row in rows if row["name"] == victim), signal.SIGKILL)

    env = make(world, changes=SMALL[world], max_steps=20)
    calm, _ = play(env, 3, at_random(env, 1))
    history, (*_, info) = play(env, 3, at_random(env, 1), kill, record=cli.folder / "episode.trace")
    assert history == calm
    assert cli.json("replay", "episode.trace")["digest"] == info["digest"]


@pytest.mark.parametrize(("action", "metres"), [((0, 1), 2), ((0, 0), 1), ((1 / 3, 1), 1), ((1, 1), -2), ((0, -1), 0)])
def test_lone_walker_earns_its_progress_along_its_bearing(make, action, metres):
    env = make(FLOCK, changes={"settings.utilisation": 0}, ticks_per_step=4, max_steps=5)  # 2 s at 1 m/s
    history, (*_, info) = play(env, 1, lambda *_: list(action))
    assert sum(reward for _, reward in history) == pytest.approx(metres, abs=1e-6)
    assert info["metrics"]["walkers"] == 1


def eagerly(observation, info):
    from muster.gym.ball_game import ACTIONS

    wishes = [ACTIONS.index(name) for name in ("get_up", "run", "go_to_ball", "chase")]
    if math.hypot(observation[11] * FIELD["length"], observation[12] * FIELD["width"]) < 2:
        wishes = [ACTIONS.index("get_ball"), ACTIONS.index("tackle"), *wishes]
    return next(wish for wish in wishes if info["action_mask"][wish])


@pytest.mark.parametrize("team", ["red", "blue"])
def test_match_terminates_at_full_time_and_its_rewards_add_up_to_the_lead(cli, make, team):
    env = make(
        BALL_GAME, team=team, changes={"settings.team_size": 1, "settings.duration_s": 25, "settings.field": FIELD}
    )
    history, (terminated, truncated, info) = play(env, 1, eagerly, record=cli.folder / "match.trace")
    assert (terminated, truncated) == (True, False)
    assert history[0][0][9] < 0 < history[0][0][11]  # it starts in its own half, with the ball ahead
    rewards, teams = [reward for _, reward in history], info["metrics"]["teams"]
    assert (rewards.count(1), sum(rewards)) == (teams[team]["goals"], teams[team]["lead"])
    assert info["metrics"]["goals"] > 0
    assert cli("sniff", "match.trace", "--to", "learner-1", "--performative", "refuse", "--json").stdout == ""


def test_learner_takes_the_places_of_other_agents(cli, make):
    entries = {"agents.red.count": 6}
    env = make(BALL_GAME, agents=4, changes=entries)
    env.reset(seed=1)
    red = [row["name"] for row in cli.json("ps", **inside(cli, env)) if row.get("team") == "red"]
    assert sorted(red) == ["learner-1", "learner-2", "learner-3", "learner-4", "red-1", "red-2"]


def test_run_that_is_stopped_from_outside_truncates(cli, make):
    env = make(BALL_GAME, changes=SMALL[BALL_GAME])
    env.reset(seed=1)
    stop = cli.start("stop", **inside(cli, env))
    assert until(lambda: any(ends := env.step(0)[2:4]) and ends, "the episode ends") == (False, True)
    stop.finish()


def test_close_and_garbage_collection_leave_no_process_and_no_file(cli, make):
    env = make(BALL_GAME, changes=SMALL[BALL_GAME])
    env.reset(seed=1)
    folder = Path(env.unwrapped.run_dir)
    assert len(cli.processes()) > 4
    env.close()
    assert (cli.processes(), folder.exists()) == ([], False)
    env.reset(seed=1)
    del env
    gc.collect()
    assert cli.processes() == []


def test_killed_learner_leaves_no_process_and_no_file(cli):
    source = f"""if True:
        import gymnasium, muster.gym, signal, sys
        env = gymnasium.make("{BALL_GAME}")
        env.reset()
        print(env.unwrapped.run_dir, flush=True)
        print("thinking", file=sys.stderr)
        signal.pause()"""
    learner = cli.spawn([sys.executable, "-c", source], env={**cli.env, "PYTHONPATH": str(ROOT / "python")})
    learner.wait_for("thinking")
    assert len(cli.processes()) > 12
    learner.process.kill()
    folder = Path(learner.stdout.strip())
    until(lambda: not folder.exists() and not cli.processes(), "the run and its folder have gone")


@pytest.mark.parametrize(
    ("world", "options", "complaint"),
    [
        (FLOCK, {"changes": {"settings.sped": 2}}, 'did you mean "speed"'),
        (FLOCK, {"scenario": "goal-game"}, "a scenario of goal-game, not of flock"),
        (FLOCK, {"agents": 0}, "agents must be a whole number from 1 up"),
        (BALL_GAME, {"agents": 7}, "team_size"),
        (BALL_GAME, {"team": "green"}, "green"),
    ],
)
def test_bad_option_is_refused_before_anything_runs(make, world, options, complaint):
    with pytest.raises((MusterError, ValueError), match=complaint):
        make(world, **options)


def test_bad_action_is_refused_and_a_failed_run_says_why(make):
    env = make(FLOCK).unwrapped
    env.reset(seed=1)
    for action in ([0], [0, float("nan")]):
        with pytest.raises(ValueError, match="is not an action"):
            env.step(action)
    with pytest.raises(MusterError, match="nowhere"):
        env.reset(options={"record": "/nowhere/episode.trace"})


def test_numpys_scalars_give_the_episode_of_pythons(make):
    np = importlib.import_module("numpy")

    def episode(whole, real):
        changes = {"settings.area": whole(25), "settings.speed": real(0.5)}
        env = make(FLOCK, agents=whole(1), changes=changes, ticks_per_step=whole(2), max_steps=whole(3)).unwrapped
        history, (*_, info) = play(env, whole(4), lambda *_: [0, 1])
        return history, info["digest"]

    assert episode(np.int64, np.float32) == episode(int, float)


def test_observation_of_another_length_asks_for_its_space(make):
    env = make(FLOCK, changes=SMALL[FLOCK]).unwrapped
    env.observe = lambda view: [0, 1]
    with pytest.raises(ValueError, match=r"set self.observation_space = self.box\(2\)"):
        env.reset(seed=1)
    env.observation_space = env.box(2)
    assert env.reset(seed=1)[0] in env.observation_space


def test_run_that_ends_with_a_fault_raises(cli, monkeypatch):
    fault = {"kind": "agent-down", "agent": "walker-1", "tick": 3, "text": "walker-1 is down"}
    summary = json.dumps({"digest": "0", "metrics": {}, "faults": [fault, fault]})
    command = cli.write("faulty", f"#!/bin/sh\necho '{summary}'\nexit 1\n")
    command.chmod(0o755)
    monkeypatch.setenv("MUSTER_COMMAND", str(command))
    with pytest.raises(MusterError, match=r"walker-1 is down \(and 1 more\)"):
        importlib.import_module("muster.gym.deployment").Deployment([]).finish()
