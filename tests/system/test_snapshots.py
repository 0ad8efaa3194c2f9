import msgpack
import pytest
from faults import SMALL_GAME, finish, puppet, start, undisturbed

OUTCOME = ("ticks", "digest", "messages", "metrics", "agents_down")

# Mail on the air, an agent that is down and events still to come all have to be in a snapshot.
EVENTFUL_GAME = (
    *SMALL_GAME,
    "--set",
    "radio={loss: 0.1, delay_ticks: 2, jitter_ticks: 3}",
    "--set",
    "events=[{tick: 20, kill: red-runner-1}, {tick: 50, set: {settings.speed: 4}}, {tick: 70, restart: red-runner-1}]",
)


def outcome(summary):
    return {key: summary[key] for key in OUTCOME}


def snapshot_at(muster, tick, *words):
    run, control = start(muster, *words)
    control("step", count=tick)
    muster("snapshot", "saved")
    finish(run, control)
    return muster.folder / "saved"


@pytest.mark.unsanitized
def test_resuming_at_any_tick_ends_as_the_unbroken_run(muster):
    run, control = start(muster, *EVENTFUL_GAME)
    ticks = [0, 1, 2, 3, 17, 20, 21, 33, 50, 51, 70, 71, 99, 100]
    for before, tick in zip([0, *ticks], ticks, strict=False):
        if tick > before:
            control("step", count=tick - before)
        assert muster.json("snapshot", f"at-{tick}")["tick"] == tick
    expected = outcome(finish(run, control))
    assert expected == outcome(undisturbed(muster, *EVENTFUL_GAME, ticks=100))
    for tick in ticks:
        assert outcome(undisturbed(muster, "--from", f"at-{tick}", ticks=100)) == expected, tick


@pytest.mark.unsanitized
def test_snapshot_of_a_run_at_full_speed_resumes(muster):
    run, control = start(muster, *SMALL_GAME)
    control("resume")
    muster("snapshot", "saved")
    control("pause")
    expected = outcome(finish(run, control))
    assert outcome(undisturbed(muster, "--from", "saved", ticks=expected["ticks"])) == expected


@pytest.mark.unsanitized
def test_resumed_run_recovers_from_a_crash(muster):
    run, control = start(muster, "--from", snapshot_at(muster, 30, *SMALL_GAME))
    control.kill_9("environment")
    assert control("step", count=20)["tick"] == 50
    control.kill_9("environment")
    assert outcome(finish(run, control)) == outcome(undisturbed(muster, *SMALL_GAME, ticks=50))


def test_seed_and_set_fork_a_run_repeatably(muster):
    saved = snapshot_at(muster, 30, *EVENTFUL_GAME)
    forks = [(), ("--seed", 9), ("--set", "settings.spread=1")]
    first, second = (
        [undisturbed(muster, "--from", saved, *fork, ticks=80)["digest"] for fork in forks] for _ in range(2)
    )
    assert first == second
    assert len(set(first)) == len(forks)
    assert "settings.radius" in muster("run", "--from", saved, "--set", "settings.radius=5", status=2).stderr


@pytest.mark.unsanitized
def test_snapshot_needs_neither_its_scenario_nor_its_map(muster):
    muster.write("yard.obj", "v 0 0 0\n")
    scenario = muster.scenario({"one": puppet("chatty"), "two": puppet()}, settings={"map": "yard.obj"})
    expected = outcome(undisturbed(muster, scenario, ticks=20))
    assert expected["metrics"]["map_bytes"] == 8
    saved = snapshot_at(muster, 10, scenario)
    scenario.unlink()
    (muster.folder / "yard.obj").unlink()
    assert outcome(undisturbed(muster, "--from", saved, ticks=20)) == expected


def test_damaged_or_newer_snapshot_is_refused(muster):
    whole = snapshot_at(muster, 10, *SMALL_GAME).read_bytes()
    middle = len(whole) // 2
    damaged = [
        (b"", "not a Muster snapshot"),
        (b"version: 1\n", "not a Muster snapshot"),
        (whole[:40], "truncated or corrupt"),
        (whole[:middle], "truncated or corrupt"),
        (whole[:-1], "truncated or corrupt"),
        (whole + b"\0", "truncated or corrupt"),
        (whole[:middle] + bytes([whole[middle] ^ 1]) + whole[middle + 1 :], "checksum does not match"),
        (msgpack.packb({**msgpack.unpackb(whole), "version": 4}), "format version 4"),
    ]
    for content, cause in damaged:
        refusal = muster("run", "--from", muster.write("damaged", content), "--name", "never", status=2)
        assert "damaged: " in refusal.stderr and cause in refusal.stderr
    assert not (muster.run_dir / "never").exists()
