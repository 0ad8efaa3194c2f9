"""A world is one folder: it sees the public headers alone, and a copy of it builds against an install."""

import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import BUILD, ROOT, WORLDS

pytestmark = pytest.mark.unsanitized

EMPTY = ROOT / "environment" / "empty"
FOLDERS = [EMPTY, *sorted(path.parent for path in WORLDS.glob("*/CMakeLists.txt"))]
FOLDERS += sorted(path.parent for path in ROOT.glob("examples/*/ontology.yaml"))  # a Python model has none
PRIVATE_HEADERS = ("common/yaml.h", "broker/core/plan.h", "environment/plugin.h", "toolkit/map/scanner.h")
TICKS = ("--fast", "--ticks", 50)


def call(*words, **options):
    done = subprocess.run([*map(str, words)], capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def installed(muster, prefix, *words):
    return muster.spawn([prefix / "bin" / "muster", *words])


def smallest_world():
    """The empty world has no roles, so it serves only when every other has been deleted."""
    return min(FOLDERS[1:] or FOLDERS, key=lambda folder: len(list(folder.rglob("*.c"))))


def test_a_copy_of_a_world_runs_its_own_code_to_the_same_digest(muster, prefix):
    original = smallest_world()
    copy = Path(shutil.copytree(original, muster.folder / "my copy"))
    scenario = copy / "scenarios" / f"{original.name}.yaml"
    unbuilt = installed(muster, prefix, "run", scenario, *TICKS).finish(2).stderr
    assert f"the scenario belongs to the world in {copy}, which has no build/world.so" in unbuilt
    installed(muster, prefix, "check", scenario, "--set", "plugin=null").finish()

    # Each part leaves a mark when it is loaded.
    parts = {"world": copy / "environment" / "world.c"}
    parts |= {main.parent.name: main for main in copy.glob("agents/*/main.c")}
    for name, source in parts.items():
        mark = f'__attribute__((constructor)) static void mark(void) {{ creat("{muster.folder}/{name}.ran", 0600); }}'
        source.write_text(f"{source.read_text()}\n#include <fcntl.h>\n{mark}\n")
    call("cmake", "-S", copy, "-B", copy / "build", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_BUILD_TYPE=Debug")
    call("cmake", "--build", copy / "build", "--parallel", 2)

    digest = muster.json("run", original.name, *TICKS)["digest"]
    nested = copy / "experiments" / "first" / "mine.yaml"
    nested.parent.mkdir(parents=True)
    nested.write_text(scenario.read_text().replace(" ../", " ../../"))
    for words in ([nested], [original.name, "--set", f"plugin={copy}/build/world.so"], [scenario]):
        assert installed(muster, prefix, "run", *words, *TICKS, "--json").json()["digest"] == digest
        assert {mark.stem for mark in muster.folder.glob("*.ran")} == set(parts)
        for mark in muster.folder.glob("*.ran"):
            mark.unlink()
    assert installed(muster, prefix, "run", original.name, *TICKS, "--json").json()["digest"] == digest
    assert not list(muster.folder.glob("*.ran"))


def test_a_scenario_of_the_checkout_runs_the_world_that_the_checkout_built(muster):
    by_path = muster.json("run", EMPTY / "scenarios" / "empty.yaml", *TICKS)
    assert by_path["digest"] == muster.json("run", "empty", *TICKS)["digest"]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_a_world_in_the_tree_cannot_include_a_private_header(tmp_path, folder):
    """Compiles one line as the build compiles each part of the world."""
    parts = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        source = Path(entry["directory"], entry["file"]).resolve()
        if source.is_relative_to(folder) and not source.is_relative_to(folder / "tests"):
            parts[source.parent] = entry
    assert folder / "environment" in parts

    def include(entry, header):
        words = shlex.split(entry["command"])
        (tmp_path / "probe.c").write_text(f'#include "{header}"\n')
        words = [*words[: words.index("-o")], "-E", "-o", os.devnull, tmp_path / "probe.c"]
        return subprocess.run(words, cwd=entry["directory"], capture_output=True, text=True)

    for entry in parts.values():
        assert include(entry, "muster/world.h").returncode == 0
        for header in PRIVATE_HEADERS:
            assert (ROOT / header).exists()
            assert re.search(f"{header}.*(No such file|not found)", include(entry, header).stderr), entry["file"]


def test_installed_programs_find_the_library_from_their_own_place(prefix):
    users = 0
    for path in (prefix / "libexec").rglob("*"):
        if path.is_file() and path.read_bytes().startswith(b"\x7fELF"):
            libraries = subprocess.run(["ldd", path], capture_output=True, text=True).stdout
            for found in re.findall(r"libmuster\S* => (.*?)(?: \(0x.*)?$", libraries, re.MULTILINE):
                assert Path(found).resolve().parent == (prefix / "lib").resolve(), path
                users += 1
    assert users >= len(list(WORLDS.glob("*/agents/*/main.c")))


def replaced(text, old, new):
    result, count = re.subn(old, new, text)
    assert count == 1, old
    return result


def run_built_for_other_version(muster, prefix, header, old, new, members=""):
    """Runs the empty world, built with an edited header. Its table is followed by functions that must not be called."""
    include = Path(shutil.copytree(prefix / "include", muster.folder / "include"))
    edited = include / "muster" / header
    edited.write_text(replaced(edited.read_text(), old, new))
    source = (EMPTY / "environment" / "world.c").read_text()
    padded = "static const struct { world_t table; void (*after[2])(void); } padded = {"
    source = replaced(source, r"static const world_t empty_world = \{", padded + ".after = {abort, abort}, .table = {")
    source = replaced(source, r"\};\s*WORLD_PLUGIN\(empty_world\)", members + "}};\nWORLD_PLUGIN(padded.table)")
    muster.write("world.c", source)
    (muster.folder / "concepts").mkdir()
    ontologies = [prefix / "share/muster/ontology" / name for name in ("core.yaml", "empty.yaml")]
    call(prefix / "libexec/muster/concepts", "concepts", *ontologies, cwd=muster.folder)
    flags = ("-shared", "-fPIC", "-D_GNU_SOURCE", "-I.", f"-I{include}", f"-I{include}/muster/generated")
    call("cc", *flags, "world.c", "concepts/empty.c", "-o", "world.so", "-lm", cwd=muster.folder)
    return muster("run", "empty", *TICKS, "--check-invariants", "--json", "--set", "plugin=world.so", status=None)


SHORTER_STAGE = ("stage.h", r"(?s)bool \(\*audit\).*(?=\} stage_t;)", "")
LONGER_STAGE = ("stage.h", r"\} stage_t;", "void (*novel)(void); } stage_t;")
LONGER_WORLD = ("world.h", r"stage_t stage;", "void (*novel)(void); stage_t stage;")


@pytest.mark.parametrize("edit", [SHORTER_STAGE, LONGER_STAGE, LONGER_WORLD], ids=["older", "new-stage", "new-world"])
def test_a_plug_in_with_tables_of_other_sizes_runs(muster, prefix, edit):
    done = run_built_for_other_version(muster, prefix, *edit)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["digest"] == muster.json("run", "empty", *TICKS)["digest"]


@pytest.mark.parametrize(
    ("edit", "members", "cause"),
    [
        (LONGER_WORLD, ".novel = abort", "it sets a member of world_t that only a newer Muster has"),
        (LONGER_STAGE, ".stage.novel = abort", "it sets a member of stage_t that only a newer Muster has"),
        (
            ("world.h", r"WORLD_CONTRACT = \d+", "WORLD_CONTRACT = 1"),
            "",
            "version 1 of the world contract, and this Muster has version 4; build it again",
        ),
    ],
    ids=["world", "stage", "contract"],
)
def test_a_plug_in_that_needs_another_muster_is_refused(muster, prefix, edit, members, cause):
    done = run_built_for_other_version(muster, prefix, *edit, members)
    assert done.returncode == 2 and cause in done.stderr
