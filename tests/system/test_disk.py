"""A limit on the size of files stands in for a full disk: a write stops part of the way, and then fails."""

import resource

from faults import SMALL_GAME, finish, puppet, start, undisturbed


def limit_files(control, size):
    resource.prlimit(control.ps()["environment"]["pid"], resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def limited_to(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def test_snapshot_that_does_not_fit_leaves_the_earlier_one(muster):
    _, control = start(muster, *SMALL_GAME)
    saved = muster.folder / "saved"
    muster("snapshot", saved)
    before = saved.read_bytes()
    control("step", count=5)
    refusal = muster("snapshot", saved, status=1, preexec_fn=limited_to(len(before) // 2))
    assert f"cannot write {saved}: File too large" in refusal.stderr
    assert saved.read_bytes() == before
    assert list(muster.folder.glob("saved*")) == [saved]


def test_command_that_cannot_be_journaled_is_declined_and_not_applied(muster):
    run, control = start(muster, *SMALL_GAME)
    control("step", count=10)
    journal = control.folder / "journal"
    before = journal.read_bytes()
    limit_files(control, len(before) + 10)
    assert f"cannot write {journal}: File too large" in muster("kill", "red-steward", status=1).stderr
    assert journal.read_bytes() == before
    assert control("status")["agents_down"] == []
    control.kill_9("environment")
    control("step", count=10)
    limit_files(control, 0)
    assert finish(run, control)["digest"] == undisturbed(muster, *SMALL_GAME, ticks=20)["digest"]


def test_checkpoint_that_does_not_fit_leaves_the_earlier_one_to_recover_from(muster):
    run, control = start(muster, *SMALL_GAME)
    checkpoint = control.folder / "checkpoint"
    before = checkpoint.read_bytes()
    limit_files(control, len(before) // 2)
    control("step", count=10)
    control("step", count=10)
    run.wait_for(f"cannot write {checkpoint}: File too large; the run goes on")
    assert checkpoint.read_bytes() == before
    control.kill_9("environment")
    assert finish(run, control)["digest"] == undisturbed(muster, *SMALL_GAME, ticks=20)["digest"]
    assert run.stderr.count("cannot write") == 1


def test_answer_that_cannot_be_journaled_ends_the_run(muster):
    run, control = start(muster, muster.scenario({"gambler": puppet("dice", deterministic=False)}))
    limit_files(control, 1000)
    control("resume")
    assert "journal: File too large" in run.finish(1).stderr


def test_run_that_cannot_write_its_first_checkpoint_says_so(muster):
    refusal = muster("run", *SMALL_GAME, "--ticks", 1, status=1, preexec_fn=limited_to(100))
    assert "checkpoint: File too large" in refusal.stderr
    assert muster.processes() == []
