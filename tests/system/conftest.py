import pytest
from harness import SHARED, Muster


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
