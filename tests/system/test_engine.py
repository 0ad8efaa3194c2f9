"""The engine in libmuster gives the run that `muster run` gives."""

import json
import re
import shutil
import sys
import tarfile

import pytest
from faults import PATIENT, finish, start
from harness import BUILD, MUSTER, ROOT, WORLDS, needs_world, shipped

DRIVER = BUILD / "tests/system/agents/engine_driver"
TICKS = 60


def engines(muster, *words, **options):
    done = muster.spawn([DRIVER, *words], **options)
    summaries = done.lines()
    assert done.stderr == ""
    return summaries


def engine(muster, *words, **options):
    (summary,) = engines(muster, *words, **options)
    return summary


def refusal(muster, *words, **options):
    done = muster.spawn([DRIVER, *words], **options).finish(1)
    assert done.stderr == ""
    return done.stdout


def result(summary):
    return {key: summary[key] for key in ("ticks", "digest", "messages", "faults", "metrics")}


def run(muster, *words, ticks=TICKS, status=0):
    return result(muster.json("run", *words, "--fast", "--ticks", ticks, *PATIENT, status=status))


def shell(muster, command):
    env = {**muster.env, "PKG_CONFIG_PATH": BUILD / "lib/pkgconfig", "PATH": f"{MUSTER.parent}:{muster.env['PATH']}"}
    return muster.spawn(["sh", "-c", command], env=env).finish().stdout


@pytest.mark.unsanitized
@pytest.mark.world("goal-game")
def test_the_manuals_program_prints_the_digest_of_a_run(muster):
    page = (ROOT / "docs/engine.md").read_text()
    source = re.search(r"^```c\n(// play\.c.*?)^```", page, re.S | re.M)[1]
    assert len(source.splitlines()) < 30
    muster.write("play.c", source)
    commands = re.search(r"^```sh\n(.*?)^```", page, re.S | re.M)[1].splitlines()
    _, digest, summary = [shell(muster, command) for command in commands]
    assert digest.strip() == json.loads(summary)["digest"]


@pytest.mark.parametrize("path", [*shipped("scenarios/*.yaml"), pytest.param(WORLDS / "empty.yaml", id="empty")])
@pytest.mark.unsanitized
def test_each_shipped_scenario_gives_the_same_run_also_from_the_engines_snapshot(muster, path):
    expected = run(muster, path.stem, "--seed", 3)
    first, resumed = engines(
        muster, "seed", 3, "open", path.stem, "step", 25, "save", "mid", "step", 35, "resume", "mid", "step", 35
    )
    assert first == resumed == expected
    assert run(muster, "--from", "mid") == expected


@pytest.mark.world("goal-game")
def test_commands_act_alike_and_the_engine_resumes_a_runs_snapshot(muster):
    fewer = "agents.red-soldier.count=2"
    deployment, control = start(muster, "goal-game", "--set", fewer, *PATIENT)
    control("step", count=10)
    muster("set", "radio.loss=0.2")
    muster("kill", "red-soldier-1")
    muster(
        "send", "--to", "team:blue", "--performative", "request", "--subject", "ping", "--content", '{"text": "hello"}'
    )
    muster("add", "late", "--role", "soldier", "--team", "red")
    control("step", count=10)
    muster("snapshot", "mid")
    control("step", count=20)
    expected = result(finish(deployment, control))
    words = [
        "change",
        fewer,
        "open",
        "goal-game",
        "step",
        10,
        "set",
        "radio.loss=0.2",
        "apply",
        "{kill: red-soldier-1}",
    ]
    words += ["ping", "team:blue", "apply", "{add: {late: {role: soldier, team: red}}}", "step", 30]
    assert engine(muster, *words) == expected
    assert engine(muster, "resume", "mid", "step", 20) == expected
    forked = run(muster, "--from", "mid", "--seed", 9, "--set", "radio.loss=0.5", ticks=40)
    assert engine(muster, "seed", 9, "change", "radio.loss=0.5", "resume", "mid", "step", 20) == forked != expected


@pytest.mark.parametrize("world", ["ball-game", "billiards", "flock", "g-bots", "goal-game"])
@pytest.mark.unsanitized
def test_two_engines_of_a_world_on_two_threads_give_what_each_gives_alone(muster, world):
    needs_world(world)
    alone = [engine(muster, "seed", seed, "open", world, "step", TICKS) for seed in (1, 2)]
    assert engines(muster, "seed", 1, "open", world, "seed", 2, "open", world, "threads", TICKS) == alone


@pytest.mark.world("goal-game")
def test_faults_are_those_of_a_run(muster):
    expected = run(muster, "goal-game", "--set", "limits.outbox=1", status=1)
    assert expected["faults"]
    assert engine(muster, "change", "limits.outbox=1", "open", "goal-game", "step", TICKS) == expected


@pytest.mark.world("goal-game")
def test_a_strangers_snapshot_loads_its_plug_in_only_if_trusted(muster):
    shutil.copytree(BUILD / "libexec/muster/goal-game", muster.folder / "own")
    stranger = {**muster.env, "XDG_STATE_HOME": str(muster.folder / "stranger")}
    words = ["change", "plugin=own/world.so", "open", "goal-game", "step", 5, "save", "theirs", "step", 5]
    expected = engine(muster, *words, env=stranger)
    assert engine(muster, "resume", "theirs", "step", 5, env=stranger) == expected
    assert re.fullmatch(r'theirs does not have your seal.*"trust" allows that\n', refusal(muster, "resume", "theirs"))
    assert engine(muster, "trust", 1, "resume", "theirs", "step", 5) == expected

    (muster.folder / "own/spawn.so").unlink()
    assert re.search("cannot play blue-spawn: .*own/spawn.so", refusal(muster, "trust", 1, "resume", "theirs"))
    shutil.copy(muster.folder / "own/world.so", muster.folder / "own/spawn.so")
    assert "needs the line MUSTER_ROLE" in refusal(muster, "trust", 1, "resume", "theirs")
    assert engine(muster, "trust", 1, "silent", "role:spawn", "resume", "theirs")["ticks"] == 5


def test_bad_input_is_an_error_and_nothing_is_printed_or_overwritten(muster):
    notes = muster.write("notes.txt", "mine: [")
    assert 'did you mean "empty"' in refusal(muster, "open", "emty")
    assert "notes.txt:" in refusal(muster, "open", "notes.txt")
    assert "not a Muster snapshot" in refusal(muster, "resume", "notes.txt")
    assert "changes: expected PATH=VALUE" in refusal(muster, "change", "seed", "open", "empty")
    assert "not a scenario, but a snapshot" in refusal(muster, "open", "empty", "save", "s.bin", "open", "s.bin")
    assert "changes: limits.rounds cannot change" in refusal(muster, "change", "limits.rounds=2", "resume", "s.bin")
    assert "a snapshot" in refusal(muster, "open", "empty", "save", "notes.txt")
    assert notes.read_text() == "mine: ["


FOREIGN = """
import ctypes, locale, sys
locale.setlocale(locale.LC_NUMERIC, "")
library = ctypes.CDLL(sys.argv[1])
library.muster_engine_open_sized.restype = ctypes.c_void_p
library.muster_engine_digest.restype = ctypes.c_uint64
problem, none = ctypes.create_string_buffer(1024), ctypes.c_size_t(0)
sizes = (ctypes.c_size_t * 1)(ctypes.sizeof(ctypes.c_size_t))
engine = ctypes.c_void_p(library.muster_engine_open_sized(b"empty", None, problem, none, none, sizes))
if engine:
    library.muster_engine_step(engine, ctypes.c_int64(5), problem)
print(f"{library.muster_engine_digest(engine):016x}" if engine else problem.value.decode())
"""


def test_another_language_can_load_the_library_of_a_moved_install(muster, prefix):
    words = [sys.executable, "-c", FOREIGN, prefix / "lib/libmuster.so.0"]
    printed = muster.spawn(words, env={**muster.env, "LC_ALL": "C"}).finish().stdout
    assert printed.strip() == run(muster, "empty", ticks=5)["digest"]

    muster.write("comma.txt", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n')
    muster.spawn(["sh", "-c", "localedef -c -i ./comma.txt ./comma; true"]).finish()
    if not (muster.folder / "comma/LC_NUMERIC").exists():
        pytest.skip("localedef cannot make a locale here")
    env = {**muster.env, "LC_ALL": "comma", "LOCPATH": str(muster.folder)}
    assert "this locale would misread numbers" in muster.spawn(words, env=env).finish().stdout


@pytest.mark.unsanitized
def test_an_agent_compiled_against_0_1_0_runs_with_this_library(muster):
    with tarfile.open(ROOT / "tests/released/agent-c.tar.xz") as archive:
        for member in filter(tarfile.TarInfo.isfile, archive):
            (muster.folder / member.name).parent.mkdir(parents=True, exist_ok=True)
            muster.write(member.name, archive.extractfile(member).read())
    (muster.folder / "build").mkdir()
    build = "cc -D_GNU_SOURCE -I. -Iinclude -Iinclude/muster/parts role.c concepts/*.c {} $(pkg-config --libs muster)"
    shell(muster, build.format("main.c -o build/agent"))
    shell(muster, build.format("role_test.c -o build/role_test") + " && build/role_test")
    assert re.search(r"U muster_main$", shell(muster, "nm -D build/agent"), re.M)
    assert run(muster, "scenario.yaml", ticks=50)["metrics"] == {"reports": {"greetings": 24}}
