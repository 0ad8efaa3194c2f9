"""Builds what the benchmark needs besides this tree's own programs, in folders that are kept for the next time."""

import functools
import os
import shutil
import subprocess
import sys
from pathlib import Path

from deployment import BUILD, ROOT

CACHE = BUILD / "tests" / "bench" / "built"


def cmake(source: Path, folder: Path, options: list[str], targets: list[str]) -> None:
    configure = ["-S", str(source), "-B", str(folder), "-DCMAKE_BUILD_TYPE=RelWithDebInfo", *options]
    build = ["--build", str(folder), "-j", str(os.cpu_count()), "--target", *targets]
    for words in (configure, build):
        done = subprocess.run(["cmake", *words], capture_output=True, text=True, check=False)
        if done.returncode != 0:
            sys.exit(f"cannot build {source}:\n{(done.stdout + done.stderr)[-2000:]}")


@functools.cache
def example(name: str, scenario: str) -> list[str]:
    """The words that run a scenario of examples/NAME, which is built as a user's project is."""
    source = ROOT / "examples" / name
    cmake(source, CACHE / name, [f"-DMuster_DIR={BUILD}/lib/cmake/Muster"], ["all"])
    return [str(source / "scenarios" / f"{scenario}.yaml"), f"--set=plugin={CACHE / name / 'world.so'}"]


@functools.cache
def earlier_muster(commit: str) -> Path | None:
    """The `muster` command of that commit, with two of its worlds. Says what is skipped if git's history lacks it."""
    folder = CACHE / commit
    if not (folder / "ready").exists():
        git = ["git", "-C", str(ROOT), "archive", "--end-of-options", commit]
        archive = subprocess.run(git, capture_output=True, check=False) if shutil.which("git") else None
        if not archive or archive.returncode != 0:
            print(f"skipped the comparison with commit {commit}, which is not in git's history here", file=sys.stderr)
            return None
        print(f"building commit {commit} in {folder}", file=sys.stderr)
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)
        cmake(
            folder,
            folder / "build",
            [],
            ["muster", "environment", "flock_walker", "ball_game_player", "ball_game_referee"],
        )
        (folder / "ready").touch()
    return folder / "build" / "bin" / "muster"
