"""Nothing in a snapshot or a trace runs unless this user made the file, or trusts it."""

import hashlib
import re
import shutil
import sys

import msgpack
import pytest
from faults import SMALL_GAME, control_of, start, undisturbed
from projects import TO_THE_END, make_project, openings, own, record, take_marks
from traces import blocks

LATE = ("late", "--role", "counter", "--", sys.executable, "late.py")


def become(muster, user):
    muster.env["XDG_STATE_HOME"] = str(muster.folder / user)
    return muster.folder / user / "muster" / "secret"


def refusal(muster, *words):
    done = muster(*words, status=2)
    assert "--trust" in done.stderr and done.stdout == ""
    assert take_marks(muster) == []
    return done.stderr


def listed(muster, *words):
    return re.findall(r"^  ([^:]+): ", refusal(muster, *words), re.MULTILINE)


@pytest.mark.unsanitized
def test_strangers_commands_are_listed_and_run_only_with_trust(muster):
    planned = [{"tick": 3, "add": {"planned": own()}}]
    folder = make_project(muster, "p", {"first": own(), "idle": own(count=0)}, events=planned)
    digest = record(muster, add=LATE)
    for words in openings():
        assert muster.json(*words)["digest"] == digest
    take_marks(muster)
    become(muster, "stranger")
    for words in openings():
        assert sorted(listed(muster, *words)) == ["first", "idle", "late", "planned"]
        assert f"  late: {sys.executable} late.py (in {folder})\n" in refusal(muster, *words)
        assert muster.json(*words, "--trust")["digest"] == digest
        assert take_marks(muster) == ["p/agent", "p/late"]


def test_agent_alone_needs_trust_for_its_own_command_only(muster):
    make_project(muster, "p", {"pair": own(count=2), "other": own("late.py")})
    record(muster)
    become(muster, "stranger")
    replay_agent = ("replay", "run.trace", "--agent", "pair-2")
    assert listed(muster, *replay_agent) == ["pair"]
    muster(*replay_agent, "--trust")
    assert take_marks(muster) == ["p/agent"]
    muster(*replay_agent, "--", sys.executable, "late.py")
    assert take_marks(muster) == ["p/late"]


@pytest.mark.unsanitized
def test_replaced_command_needs_no_trust_and_does_not_run_in_the_strangers_folder(muster):
    make_project(muster, "theirs", {"first": own(), "second": own(folder=".")})
    digest = record(muster)
    become(muster, "stranger")
    make_project(muster, "mine", {})
    first, second = (("--set", f"agents.{name}.command=[{sys.executable}, -m, agent]") for name in ("first", "second"))
    for words in openings("../theirs/run"):
        assert listed(muster, *words, *first) == ["second"]
        assert listed(muster, *words, *first, "--set", "agents.second.command.1=agent.py") == ["second"]
        assert muster.json(*words, *first, *second)["digest"] == digest
        assert take_marks(muster) == ["mine/agent"]


@pytest.mark.unsanitized
def test_shipped_roles_need_no_trust(muster):
    digest = record(muster, *SMALL_GAME, add=("recruit", "--role", "runner", "--team", "red"))
    become(muster, "stranger")
    for words in openings():
        assert muster.json(*words)["digest"] == digest
    muster("replay", "run.trace", "--agent", "red-steward")


def test_role_or_world_reaches_no_other_program_of_muster(muster, prefix):
    for folder in (path for path in (prefix / "libexec/muster").iterdir() if path.is_dir()):
        for program in folder.iterdir():  # each is a role that the world knows
            words = ("check", folder.name, "--set", f"agents={{x: {{role: {program.name}}}}}")
            assert "has no role" not in muster(*words, status=None).stderr
    guest = ("check", "empty", "--set", "agents.x={role: guest, external: true}")
    muster(*guest)
    for change in ("agents.x.role=../environment", "world=..", "world=concepts"):
        muster(*guest, "--set", change, status=2)


def test_foreign_records_behind_a_sealed_opening_are_refused(muster):
    make_project(muster, "p", {})
    record(muster, stem="mine")
    own_state = muster.env["XDG_STATE_HOME"]
    become(muster, "stranger")
    record(muster, add=LATE, stem="theirs")
    muster.env["XDG_STATE_HOME"] = own_state
    mine, theirs = ((muster.cwd / f"{stem}.trace").read_bytes() for stem in ("mine", "theirs"))
    muster.write("p/spliced.trace", mine[: blocks(mine)[0].end] + theirs[blocks(theirs)[0].end :])
    assert listed(muster, "replay", "spliced.trace") == ["late"]
    muster("replay", "spliced.trace", "--trust")
    assert take_marks(muster) == ["p/late"]


def test_trace_that_is_swapped_during_its_replay_runs_no_command(muster):
    make_project(muster, "p", {})
    record(muster, add=LATE, stem="theirs")
    become(muster, "me")
    record(muster)
    replay = muster.start("replay", "run.trace", "--name", "test", "--paused")
    control = control_of(muster)
    control("status")
    shutil.copy(muster.cwd / "theirs.trace", muster.cwd / "run.trace")
    control.kill_9("environment")
    muster("resume", status=None)
    assert "has changed, and now has a command without your seal" in replay.finish(1).stderr
    assert take_marks(muster) == []


def test_own_trace_needs_no_trust_when_cut_short_or_after_a_recovery(muster):
    make_project(muster, "p", {"first": own()})
    _, control = start(muster, "scenario.yaml", "--record", "run.trace")
    muster("add", *LATE)
    control("step", count=2)
    control.kill_9("environment")
    muster("set", "radio.loss=0.5")
    control("step", count=2)
    shutil.copy(muster.cwd / "run.trace", muster.cwd / "cut.trace")
    muster("stop")
    assert "cut short" in muster("replay", "cut.trace").stderr


@pytest.mark.unsanitized
def test_checkpoint_resumes_from_anywhere_without_trust(muster):
    make_project(muster, "p", {"first": own()})
    digest = undisturbed(muster, "scenario.yaml", ticks=TO_THE_END[-1])["digest"]
    _, control = start(muster, "scenario.yaml")
    for name in ("first", "later"):
        shutil.copy(control.folder / "checkpoint", control.folder / name)
        control("step", count=1)
        muster("pause")
    muster("stop")
    for name in ("first", "later"):
        assert muster.json("run", "--from", control.folder / name, *TO_THE_END, cwd="/")["digest"] == digest


def test_listing_is_escaped_and_says_what_it_leaves_out(muster):
    def refusal_of(entries):
        become(muster, "maker")
        events = [{"tick": 1000, "add": entries}]
        make_project(muster, "p", {}, events=events)
        record(muster)
        become(muster, "stranger")
        return refusal(muster, *openings()[0])

    shown = refusal_of({"sly": own("agent.py", "\x1b[2K\r", "a\nb", "\u202e", 'x" "y')})
    assert not re.search("[\x1b\r\u202e]", shown) and len(shown.splitlines()) == 3 and r'"x\" \"y"' in shown
    assert "NOT whole" not in shown

    shown = refusal_of({"padded": own("agent.py", "harmless" + " " * 60000 + "; harmful"), "last": own()})
    assert len(shown) < 2000 and "<59017 bytes not shown>" in shown and "; harmful" in shown and "  last: " in shown
    assert "NOT whole" in shown

    shown = refusal_of({f"a{number}": own("agent.py", *["x" * 1000] * 200) for number in range(10)})
    assert len(shown) < 1.3e6 and "and 4 more" in shown and "NOT whole" in shown and "10 programs" in shown


@pytest.mark.unsanitized
def test_secret_is_private_made_once_and_seals_as_documented(muster):
    secret = become(muster, "new")
    make_project(muster, "p", {"first": own()})
    runs = [muster.start("run", "scenario.yaml", *TO_THE_END, "--record", f"{number}.trace") for number in range(4)]
    for run in runs:
        run.finish()
    assert len({(muster.cwd / f"{number}.trace").read_bytes() for number in range(4)}) == 1
    assert list(secret.parent.iterdir()) == [secret]
    assert (secret.stat().st_mode & 0o777, secret.parent.stat().st_mode & 0o777) == (0o600, 0o700)
    record(muster)
    saved = msgpack.unpackb((muster.cwd / "run.snapshot").read_bytes())
    assert saved["seal"] == hashlib.blake2b(saved["body"], digest_size=16, key=secret.read_bytes()).digest()
    secret.chmod(0o644)
    assert "is not yours alone" in refusal(muster, "replay", "run.trace")


def test_secret_is_in_the_home_folder_by_default(muster):
    muster.env |= {"XDG_STATE_HOME": "", "HOME": str(muster.folder)}
    undisturbed(muster, "empty", ticks=1)
    assert (muster.folder / ".local/state/muster/secret").stat().st_size == 32


@pytest.mark.parametrize("home", ["", "/dev/null"])
@pytest.mark.unsanitized
def test_run_without_a_home_works_and_leaves_its_files_unsealed(muster, home):
    muster.env |= {"XDG_STATE_HOME": "", "HOME": home}
    make_project(muster, "p", {"first": own()})
    digest = record(muster)
    for words in openings():
        assert "you have no secret" in refusal(muster, *words)
        assert muster.json(*words, "--trust")["digest"] == digest
        take_marks(muster)
