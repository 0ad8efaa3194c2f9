import importlib.util
import os

import pytest
from harness import STATE_HOME

os.environ["XDG_STATE_HOME"] = str(STATE_HOME)  # also for runs that start without the harness


def pytest_runtest_setup(item):
    if item.get_closest_marker("gymnasium") and not importlib.util.find_spec("gymnasium"):
        pytest.skip("this Python has no Gymnasium; with micromamba, tests/run.sh installs one in build/tools")
