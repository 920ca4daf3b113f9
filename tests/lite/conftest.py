import pytest

from tests.lite.stage import Stage


@pytest.fixture
def stage(tmp_path):
    with Stage(tmp_path) as staged:
        yield staged
