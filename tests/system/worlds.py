"""The checks that every world has to pass."""

from faults import PATIENT
from harness import WORLDS

TRACE, SNAPSHOT = "game.trace", "mid.snapshot"


def assert_ends_undisturbed(muster, run, control, digest, restarts, *limit):
    """Lets a paused run that records to TRACE play on. It, a fork from here and its replay must end in `digest`."""
    muster("snapshot", SNAPSHOT)
    control("resume")
    summary = run.json()
    assert (summary["digest"], summary["restarts"]) == (digest, restarts), summary
    forked = muster.json("run", "--from", SNAPSHOT, "--fast", *limit, *PATIENT)
    assert forked["digest"] == digest, forked
    replayed = muster.json("replay", TRACE)
    assert replayed["digest"] == digest, replayed


def assert_edit_is_refused(muster, scenario, old, new, error):
    """A shipped scenario with `new` in place of `old` must be refused with `error`, at the line of the edit."""
    (path,) = WORLDS.glob(f"*/scenarios/{scenario}.yaml")
    text = path.read_text().replace(" ../", f" {path.parents[1]}/")
    line = text[: text.index(old)].count("\n") + 1
    stderr = muster("check", muster.write("bad.yaml", text.replace(old, new)), status=2).stderr
    assert f"bad.yaml:{line}: " in stderr, stderr
    assert error in stderr, stderr
