"""The shape that docs/architecture.md describes."""

import graphlib
import re
import subprocess

import pytest
from harness import BUILD, ROOT

pytestmark = pytest.mark.unsanitized

PLATFORM = [
    *("agents", "broker", "cmake", "common", "environment", "experiments", "include", "launch", "ontology"),
    *("python", "toolkit", "viewer"),
]


def files_used_by_each():
    sources = {}
    for folder in PLATFORM:
        for built in (BUILD / folder).glob("**/*.c.o"):
            source = re.sub(r"/CMakeFiles/[^/]+\.dir", "", str(built.relative_to(BUILD))).removesuffix(".o")
            if (ROOT / source).exists():  # a deleted source leaves its object behind
                sources[str(built)] = source
    listing = subprocess.check_output(
        ["nm", "--extern-only", "--print-file-name", "--portability", *sources], text=True
    )
    symbols = [(sources[built], name, kind) for built, name, kind in re.findall(r"(?m)^(.+?): (\S+) (\w)", listing)]
    homes = {name: source for source, name, kind in symbols if kind != "U"}
    uses = {source: set() for source in sources.values()}
    for source, name, kind in symbols:
        if kind == "U" and name in homes:
            uses[source].add(homes[name])
    return uses


def test_no_files_of_the_platform_call_each_other_in_a_cycle():
    uses = files_used_by_each()
    assert "common/alloc.c" in uses["common/arena.c"]
    graphlib.TopologicalSorter(uses).prepare()


def test_the_library_exports_prefixed_functions_and_those_that_the_first_release_showed():
    listing = subprocess.check_output(["nm", "-D", "--defined-only", BUILD / "lib/libmuster.so"], text=True)
    functions = set(re.findall(r" T (\w+)", listing))
    assert "muster_main" in functions
    assert {name for name in functions if not name.startswith(("muster_", "_"))} == {
        *("arena_array", "arena_extend", "arena_format", "arena_release"),
        *("random_below", "random_between", "random_bits", "random_normal", "random_order", "random_unit"),
        *("problem_write", "problem_write_prefix"),
    }


def test_no_source_of_the_platform_names_a_world():
    named = re.compile(r"goal.game|billiard|pinball|ball.game|g.bots|(?<!struct )\bflock\b(?!\(| \d)", re.IGNORECASE)
    sources = [path for folder in PLATFORM for path in (ROOT / folder).rglob("*") if path.is_file()]
    assert ROOT / "launch/run.sh" in sources
    assert [str(path) for path in sources if path.suffix != ".pyc" and named.search(path.read_text())] == []
