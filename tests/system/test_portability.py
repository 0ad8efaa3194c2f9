"""The quick part of tests/portability.sh: nothing in a run may depend on the processor."""

import re
import subprocess

import pytest
from harness import BUILD, ROOT

# glibc then picks the functions that a processor without fused multiply-add gets.
WITHOUT_FMA = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-FMA,-FMA4,-AVX2_Usable,-FMA_Usable"}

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
    roles = list(folder.glob("*/*"))
    assert folder / "g-bots/player" in roles
    programs = [folder / "environment", folder / "g-bots-train", BUILD / "lib/libmuster.so", *roles]
    assert {path: found for path in programs if (found := symbols(path, "--undefined-only") & inexact)} == {}


def test_no_world_or_role_calls_fmin_or_fmax():
    """The platform may, for its timeouts."""
    patterns = ("common/*/*.[ch]", "*/worlds/**/*.[ch]", "agents/*/*/*.[ch]", "launch/templates/*/*.[ch]")
    sources = [path for pattern in patterns for path in ROOT.glob(pattern)]
    assert ROOT / "worlds/g-bots/agents/player/travel.c" in sources
    assert [path for path in sources if re.search(r"\bf(min|max)f?\(", path.read_text())] == []


@pytest.mark.parametrize(
    ("scenario", "ticks"), [("goal-game", 50), ("billiards", 600), ("ball-game", 300), ("g-bots", 300), ("flock", 30)]
)
def test_a_world_has_one_digest_with_and_without_fused_multiply_add(muster, scenario, ticks):
    words = ("run", scenario, "--fast", "--ticks", ticks)
    assert muster.json(*words)["digest"] == muster.json(*words, env=muster.env | WITHOUT_FMA)["digest"]
