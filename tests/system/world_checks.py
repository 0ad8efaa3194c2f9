"""The checks that every world has to pass."""

from faults import PATIENT, start
from harness import WORLDS, python_agent

TRACE, SNAPSHOT = "game.trace", "mid.snapshot"

# glibc then picks the functions that a processor without fused multiply-add gets.
WITHOUT_FMA = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX2_Usable,-FMA_Usable"}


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


def assert_no_fused_multiply_add(muster, scenario, ticks, *flags):
    """The digest must be the same on a processor that lacks the instruction."""
    words = ("run", scenario, *flags, "--fast", "--ticks", ticks)
    assert muster.json(*words)["digest"] == muster.json(*words, env=muster.env | WITHOUT_FMA)["digest"]


def assert_admits_only_agents_that_talk(muster, scenario, role):
    """For a world without admit()."""
    _, control = start(muster, scenario)
    assert f"takes no new {role}" in muster("add", "x", "--role", role, status=2).stderr
    muster("add", "fan", "--role", "fan", "--", *python_agent("puppet.py"))
    control("step", count=3)
    control.kill_9("environment")
    muster("restart", "fan")
    control("step", count=3)
    assert control.memory("fan")["turns"] >= 6


def play_league(muster, scenario, sides, entrants, **keys):
    """Each match of a tournament, with the metrics that a replay of its trace ends in."""
    league = {"version": 1, "scenario": scenario, "sides": sides, "entrants": entrants, "in_process": True, **keys}
    matches = muster.json("tournament", muster.write("league.yaml", league), "--out", "league")["matches"]
    return [(match, muster.json("replay", match["trace"], "--in-process")["metrics"]) for match in matches]
