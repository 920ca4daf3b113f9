import pytest

from decision_ra.engines import load_backend
from studies.staging import Game


@pytest.fixture(params=["lite", pytest.param("openra", marks=pytest.mark.openra)])
def backend(request):
    return load_backend(request.param)


@pytest.fixture
def game(backend, tmp_path):
    with Game(backend, tmp_path) as started:
        yield started
