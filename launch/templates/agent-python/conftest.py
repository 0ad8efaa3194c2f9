"""Lets the tests import the package that came with the `muster` on the PATH, as the agents of a run can."""

import shutil
import sys
from pathlib import Path

if command := shutil.which("muster"):
    sys.path.append(str(Path(command).resolve().parents[1] / "share" / "muster" / "python"))
