import importlib.util

import pytest


def pytest_runtest_setup(item):
    if item.get_closest_marker("gymnasium") and not importlib.util.find_spec("gymnasium"):
        pytest.skip("this Python has no Gymnasium; with micromamba, tests/run.sh installs one in build/tools")
