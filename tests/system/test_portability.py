"""The quick part of tests/portability/run.sh: nothing in a run may depend on the processor."""

import re
import subprocess

import pytest
from harness import BUILD, ROOT

pytestmark = pytest.mark.unsanitized

# The standard fixes every bit of their results, but for the sign of a zero from fmin and fmax.
EXACT = re.compile(
    r"(sqrt|fabs|floor|ceil|trunc|l{0,2}round|l{0,2}rint|nearbyint|fmod|remainder|modf|copysign|frexp|ldexp|nextafter"
    r"|fmin|fmax)f?|signgam"  # a variable, which the sanitizers' runtime imports
)


def symbols(path, kind):
    listed = subprocess.check_output(["nm", "--dynamic", "--format=just-symbols", kind, path], text=True)
    return {symbol.split("@")[0] for symbol in listed.split()}


def test_no_program_of_a_run_imports_an_inexact_function_of_the_c_library():
    libm = subprocess.check_output(["cc", "-print-file-name=libm.so.6"], text=True).strip()
    inexact = {name for name in symbols(libm, "--defined-only") if not EXACT.fullmatch(name)}
    assert {"sincos", "expf", "pow"} <= inexact
    folder = BUILD / "libexec/muster"
    of_worlds = list(folder.glob("*/*"))
    assert {folder / "testbed/world.so", folder / "testbed/runner"} <= set(of_worlds)
    programs = [folder / "environment", BUILD / "lib/libmuster.so", *of_worlds]
    assert {path: found for path in programs if (found := symbols(path, "--undefined-only") & inexact)} == {}


def test_no_world_or_role_calls_fmin_or_fmax():
    """The platform may, for its timeouts."""
    patterns = ("toolkit/**/*.[ch]", "worlds/**/*.[ch]", "examples/**/*.[ch]", "launch/templates/*/*.[ch]")
    sources = [
        path for pattern in patterns for path in ROOT.glob(pattern) if "tests" not in path.relative_to(ROOT).parts
    ]
    assert ROOT / "launch/templates/world/forager.c" in sources
    assert [path for path in sources if re.search(r"\bf(min|max)f?\(", path.read_text())] == []
