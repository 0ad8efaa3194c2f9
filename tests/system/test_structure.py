"""The shape that docs/architecture.md describes."""

import graphlib
import re
import subprocess

import pytest
from harness import BUILD, ROOT

pytestmark = pytest.mark.unsanitized

PLATFORM = [
    "agents",
    "broker",
    "cmake",
    "common",
    "environment",
    "experiments",
    "include",
    "launch",
    "ontology",
    "python",
    "toolkit",
    "viewer",
]


def symbols(path, *options):
    listing = subprocess.check_output(["nm", "--format=just-symbols", *options, path], text=True)
    return set(listing.split())


def files_used_by_each():
    """A deleted source leaves its object behind, so the list of objects comes from the sources."""
    objects = {}
    for folder in PLATFORM:
        for built in (BUILD / folder).glob("**/CMakeFiles/*.dir/**/*.c.o"):
            before, after = re.split(r"/CMakeFiles/[^/]+\.dir/", str(built.relative_to(BUILD)))
            source = f"{before}/{after.removesuffix('.o')}"
            if (ROOT / source).exists():
                objects[source] = built
    homes = {name: source for source, built in objects.items() for name in symbols(built, "-g", "--defined-only")}
    return {
        source: {homes[name] for name in symbols(built, "--undefined-only") if name in homes}
        for source, built in objects.items()
    }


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
