"""Lets the tests import the package that came with the `muster` on the PATH, if pip has not installed it."""

import shutil
import sys
from pathlib import Path

if command := shutil.which("muster"):
    sys.path.append(str(Path(command).resolve().parents[1] / "share" / "muster" / "python"))
