"""The entry point of the `muster` command. It lies outside the package, whose import would slow every command."""

import os
import sys
from importlib.machinery import SourceFileLoader


def main() -> None:
    package = os.path.join(os.path.dirname(os.path.abspath(__file__)), "muster")
    launcher = type(sys)("launcher")
    SourceFileLoader("launcher", os.path.join(package, "__main__.py")).exec_module(launcher)
    launcher.become_command(package, sys.argv[0])
