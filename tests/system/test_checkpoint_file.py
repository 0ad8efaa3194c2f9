"""The file of `run --checkpoint` among the user's own: nothing is lost to a slip, a full disk or a second run."""

import resource

import pytest
from checkpoints import FILE, HEAD, KEEP, RESUME, entries, kill_everything, records, start_journaled
from faults import SMALL_GAME, finish, puppet, start, undisturbed
from modelling import MusterError, Simulation

QUICK = (*SMALL_GAME, "--in-process")


@pytest.fixture
def crashed(muster):
    """A file with a snapshot of tick 0, and a journal with a `set` at tick 10 that goes on to tick 20."""
    _, control = start_journaled(muster, *QUICK, *KEEP)
    control("step", count=10)
    control.change(set={"settings.speed": 3})
    control("step", count=10)
    digest = control("status")["digest"]
    kill_everything(muster)
    return muster.cwd / FILE, digest


def test_no_slip_overwrites_a_file(muster, crashed):
    path, _ = crashed
    notes = muster.write("notes.txt", "mine")
    muster("run", *QUICK, "--fast", "--ticks", 1, "--checkpoint", "ended")
    (muster.cwd / "link").symlink_to(FILE)
    before = {file: file.read_bytes() for file in (path, notes, muster.cwd / "ended")}
    for words, cause in [
        ((*QUICK, *KEEP), "it holds an earlier run"),
        ((*QUICK, "--checkpoint", "link"), "it holds an earlier run"),
        ((*QUICK, "--checkpoint", "ended"), "it holds an earlier run"),
        (("--from", "ended", *KEEP), "it holds an earlier run"),
        ((*QUICK, "--checkpoint", notes), "it is not a checkpoint"),
        ((*QUICK, "--checkpoint", "."), "it is not a regular file"),
        ((*QUICK, "--checkpoint", "no/folder"), "No such file or directory"),
        ((*QUICK, "--checkpoint", "both", "--record", "./both"), "the run is recording to it"),
        ((*QUICK, "--record", FILE), "it is not a trace"),
        ((*QUICK, "--series", FILE), "left as it is"),
        ((*RESUME, "--seed", 99), "has a journal up to tick 20"),
        ((*RESUME, "--set", "settings.speed=4"), "has a journal up to tick 20"),
        ((*RESUME, *KEEP, "--without-journal"), "this is a fork"),
        ((*QUICK, "--without-journal"), "goes with --from"),
        ((FILE,), "not a scenario, but a checkpoint"),
    ]:
        assert cause in muster("run", *words, "--ticks", 30, status=2).stderr
    assert "is not a snapshot" in muster("snapshot", FILE, status=2).stderr
    assert {file: file.read_bytes() for file in before} == before
    assert not list(muster.cwd.glob(".*")) and not (muster.cwd / "both").exists()


def test_a_fork_leaves_the_file_as_it_is(muster, crashed):
    path, digest = crashed
    before = path.read_bytes()
    plain = undisturbed(muster, *QUICK, ticks=20)["digest"]
    assert undisturbed(muster, *RESUME, "--without-journal", ticks=20)["digest"] == plain != digest
    assert path.read_bytes() == before
    assert undisturbed(muster, *RESUME, ticks=20)["digest"] == digest
    before = path.read_bytes()
    fork = undisturbed(muster, *RESUME, "--seed", 99, ticks=40)["digest"]
    assert path.read_bytes() == before
    assert undisturbed(muster, *RESUME, ticks=40)["digest"] != fork


@pytest.mark.unsanitized
def test_a_fork_ends_where_the_run_would_have(muster):
    muster("run", *QUICK, *KEEP, "--fast", "--ticks", 30, "--detach", "--paused")
    muster("step", 10)
    muster("stop")
    for change in (("--seed", 99), ("--without-journal",)):
        assert muster.json("run", *RESUME, "--in-process", *change)["ticks"] == 30


def test_the_library_refuses_a_journal_and_opens_a_file_without_one(muster, crashed):
    path, digest = crashed
    with pytest.raises(MusterError, match=r"has a journal.*--ticks 20"):
        Simulation.resume(path)
    undisturbed(muster, *RESUME, ticks=20)
    with Simulation.resume(path) as sim:
        assert (sim.tick, sim.digest) == (20, digest)


def test_a_torn_end_is_ignored_and_damage_is_refused(muster, crashed):
    path, digest = crashed
    whole = path.read_bytes()
    (start_of_set,) = (offset for offset, entry in records(whole) if entry and "event" in entry)

    def flipped(place):
        return whole[:place] + bytes([whole[place] ^ 2]) + whole[place + 1 :]

    for content, cause in [
        (flipped(start_of_set + 30), f"the journal is damaged at byte {start_of_set}"),
        (flipped(HEAD.size + 100), "its checksum does not match"),
        (flipped(16), "has format version 3, and this Muster reads up to version 1"),
        (whole[:200], "truncated"),
    ]:
        path.write_bytes(content)
        assert cause in muster("run", *RESUME, status=2).stderr
        assert path.read_bytes() == content
    path.write_bytes(whole + whole[start_of_set:][:25])
    done = muster("run", *RESUME, "--ticks", 20)
    assert "25 bytes of a write that was cut short" in done.stderr and digest in done.stdout


def test_one_run_at_a_time_keeps_a_file_and_puts_it_back_if_it_is_deleted(muster):
    path = muster.cwd / FILE
    path.touch(0o600)
    run, control = start(muster, *QUICK, *KEEP)
    control.kill_9("environment")
    for words in (RESUME, (*QUICK, *KEEP)):
        assert "another run is keeping it" in muster("run", *words, "--ticks", 5, status=2).stderr
    path.unlink()
    control("step", count=5)
    assert undisturbed(muster, *RESUME, "--checkpoint", "copy", ticks=5)["digest"] == control("status")["digest"]
    assert path.stat().st_mode & 0o777 == 0o600
    muster.write("notes.txt", "mine").rename(path)
    assert "was replaced during the run" in muster("step", status=1).stderr
    run.finish(1)
    assert path.read_text() == "mine"


def test_a_full_disk_refuses_a_command_and_leaves_the_file_whole(muster):
    run, control = start_journaled(muster, *QUICK, *KEEP)
    control("step", count=10)
    path = muster.cwd / FILE
    before = path.read_bytes()
    limit = (len(before) + 10, resource.RLIM_INFINITY)
    resource.prlimit(control.ps()["environment"]["pid"], resource.RLIMIT_FSIZE, limit)
    assert f"cannot write {path}: File too large" in muster("kill", "red-steward", status=1).stderr
    digest = finish(run, control)["digest"]
    assert path.read_bytes() == before and entries(path)
    kill_everything(muster)
    assert undisturbed(muster, *RESUME, ticks=10)["digest"] == digest


def test_a_run_that_fails_to_start_leaves_no_file(muster):
    muster("run", muster.scenario({"broken": puppet("no such quirk")}), *KEEP, status=1)
    assert not list(muster.cwd.glob(f"*{FILE}*"))
