"""What a world's world.yaml adds to the command, in an install that has only the test's own worlds."""

import re
import shutil

import pytest
from harness import MUSTER

GARDEN = """version: 1
default_scenario: lawn
formats: {seeds: 3}
examples: {kill: muster kill mole}
commands:
  photosynthesise:
    summary: Make sugar
    details: It needs light.
    example: muster photosynthesise --lux 9
    flags:
      - {name: lux, value: N, help: How bright}
      - {name: dry, help: Without water}
"""


class Install:
    def __init__(self, muster):
        self._muster = muster
        for folder in ("bin", "share/muster/worlds", "libexec/muster/garden"):
            (muster.folder / folder).mkdir(parents=True)
        self._command = shutil.copy(MUSTER, muster.folder / "bin")

    def declare(self, world, text):
        self._muster.write(f"share/muster/worlds/{world}.yaml", text)

    def __call__(self, *words, status=0, **variables):
        return self._muster.spawn([self._command, *words], env={**self._muster.env, **variables}).finish(status)


@pytest.fixture
def install(muster):
    return Install(muster)


def test_a_declared_command_has_help_and_its_program_gets_checked_flags(muster, install):
    install.declare("garden", GARDEN)
    assert re.search(r"^  photosynthesise +Make sugar$", install("--help").stdout, re.MULTILINE)
    assert re.search(r"It needs light.*--lux N +How bright", install("help", "photosynthesise").stdout, re.DOTALL)
    assert "How bright" in install("--man").stdout
    assert "cannot run" in install("photosynthesise", status=1).stderr
    muster.write("libexec/muster/garden/photosynthesise.command", '#!/bin/sh\nprintf "[%s]" "$@"; exit 1\n').chmod(
        0o755
    )
    assert (
        install("photosynthesise", "--lux", "a b", "--dry", "--lux=", status=1).stdout == "[--lux=a b][--dry][--lux=]"
    )
    assert 'did you mean "--lux"' in install("photosynthesise", "--lix", status=2).stderr
    assert 'did you mean "photosynthesise"' in install("photosynthesize", status=2).stderr


def test_formats_examples_and_the_default_scenario_come_from_the_worlds(install):
    install.declare("garden", GARDEN)
    assert install("--version").stdout.endswith("\nseeds format 3\n")
    assert install("kill", "--help").stdout.endswith("  muster kill mole\n")
    assert "as in: muster kill mole" in install("kill", status=2).stderr
    assert "as in: muster run lawn" in install("run", status=2).stderr
    assert '"lawn" is no file' in install("run", status=2, MUSTER_USE_DEFAULT_SCENARIO="1").stderr


def test_with_no_world_the_help_points_to_the_empty_one(muster, install):
    assert install("--help").stdout.endswith("  muster run empty\n")
    assert "as in: muster run empty" in install("run", status=2, MUSTER_USE_DEFAULT_SCENARIO="1").stderr
    for command in ("run", "check", "ontology"):
        muster(*install(command, "--help").stdout.splitlines()[-1].split()[1:])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("format: {}", 'did you mean "formats"'),
        ("formats: {roots: 0}", "formats.roots"),
        ("commands: {run: {summary: Mine, example: muster run}}", 'there is already a command "run"'),
        ("commands: {photosynthesise: {summary: Mine, example: x}}", 'there is already a command "photosynthesise"'),
        ("commands: {../environment: {summary: Mine, example: x}}", "../environment"),
        ("examples: {kil: muster kill}", 'did you mean "kill"'),
        ("default_scenario: trees", 'already made "lawn" the default'),
    ],
)
def test_a_bad_declaration_is_refused_at_its_line(install, line, cause):
    install.declare("garden", GARDEN)
    install.declare("orchard", f"version: 1\n{line}\n")
    stderr = install("--help", status=2).stderr
    assert "orchard.yaml:2: " in stderr
    assert cause in stderr


def test_a_built_in_command_reads_no_declaration(install):
    before = install("ps", status=1).stderr
    install.declare("garden", "[")
    assert install("ps", status=1).stderr == before
