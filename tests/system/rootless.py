"""A harness whose commands run as a user without root, from a copy of the build that such a user can read."""

import os
import shutil
import tempfile
from pathlib import Path

import pytest
from harness import BUILD, Muster

NOBODY = 65534
PROGRAMS = ("environment", "sandbox", "sandbox-init", "tournament", "loaded-audit.so")


@pytest.fixture
def rootless():
    with tempfile.TemporaryDirectory() as made:
        base = Path(made)
        for part in ("bin/muster", *(f"libexec/muster/{name}" for name in PROGRAMS)):
            (base / "install" / part).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(BUILD / part, base / "install" / part)
        for part in ("libexec/muster/empty", "libexec/muster/testbed", "lib"):
            shutil.copytree(BUILD / part, base / "install" / part, symlinks=True)
        (base / "work").mkdir()
        harness = Muster(base / "work")
        harness.env |= {"XDG_STATE_HOME": str(base / "work/state"), "LD_LIBRARY_PATH": str(base / "install/lib")}
        harness.user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.getuid() == 0 else {}
        harness.options = {"executable": base / "install/bin/muster", **harness.user}
        if os.getuid() == 0:
            base.chmod(0o755)
            os.chown(base / "work", NOBODY, NOBODY)
        yield harness
        harness.close()
