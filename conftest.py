"""The fixtures of the platform's tests, in tests/, and of each world's, in worlds/NAME/tests/."""

import collections
import compileall
import importlib.util
import itertools
import os
import signal
import sys

import pytest
from harness import AGENTS, FULL_SIZE, PYTHON_PATH, ROOT, SHARED, STATE_HOME, Muster, needs_world
from installed import install_once

sys.path.insert(0, str(PYTHON_PATH))

pytest_plugins = ["learners", "rootless"]

os.environ["XDG_STATE_HOME"] = str(STATE_HOME)  # also for runs that start without the harness

# A shell's background job ignores SIGINT, and the tests of Ctrl-C would then run for ever.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_sessionstart(session):
    """The tests start hundreds of Python agents, and each would compile these again."""
    if not hasattr(session.config, "workerinput"):
        for folder in (PYTHON_PATH, AGENTS):
            compileall.compile_dir(folder, quiet=2)


@pytest.hookimpl(hookwrapper=True)
def pytest_make_collect_report(collector):
    """Lets pytest keep the compiled tests for its next pass. A world's folder gets no cache, which would outlast Git's
    removal of the world."""
    with pytest.MonkeyPatch.context() as patch:
        if collector.path.is_relative_to(ROOT / "tests"):
            patch.setattr(sys, "dont_write_bytecode", False)
        yield


def pytest_addoption(parser):
    parser.addoption("--every-third-case", action="store_true", help="of a test with many, unless they are bad input")


@pytest.hookimpl(tryfirst=True)  # before `-m` reads the markers
def pytest_collection_modifyitems(config, items):
    for item in items:
        if "prefix" in item.fixturenames:
            item.add_marker("unsanitized")
    if config.getoption("--every-third-case") and not FULL_SIZE:
        places = collections.defaultdict(itertools.count)
        for item in items:
            is_sampled = "bad_input" not in item.path.name and not item.get_closest_marker("unsanitized")
            if is_sampled and next(places[item.path, item.originalname]) % 3:
                item.add_marker("unsanitized")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("world"):
        needs_world(*marker.args)
    for marker, module in (("gymnasium", "gymnasium"), ("notebook", "nbclient")):
        if item.get_closest_marker(marker) and not importlib.util.find_spec(module):
            pytest.skip(f"this Python has no {module}; with micromamba, tests/run.sh installs one in build/tools")


@pytest.fixture
def muster(tmp_path):
    harness = Muster(tmp_path)
    yield harness
    harness.close()


@pytest.fixture
def shared_data():
    if not (SHARED / "data").is_dir():
        pytest.skip("../shared/data is absent")
    return SHARED / "data"


@pytest.fixture(scope="session")
def prefix(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    return install_once(base.parent if base.name.startswith("popen-gw") else base)
