"""Adds the worlds' Gymnasium environments to the package, as cmake/world.cmake does for an install."""

import shutil
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py


class BuildWithWorlds(build_py):
    def run(self) -> None:
        package = Path(self.build_lib, "muster")
        shutil.rmtree(package, ignore_errors=True)  # an earlier build may hold a world that is gone
        super().run()
        for module in [] if self.editable_mode else Path("..").glob("worlds/*/gym/*.py"):
            shutil.copy(module, package / "gym")


setup(cmdclass={"build_py": BuildWithWorlds})
