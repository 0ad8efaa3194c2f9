import pytest
from harness import SANITIZED, SHARED, Muster
from installed import install_once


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
    if SANITIZED:
        pytest.skip("a sanitizer build is not for installing")
    base = tmp_path_factory.getbasetemp()
    return install_once(base.parent if base.name.startswith("popen-gw") else base)
