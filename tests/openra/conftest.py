import shutil
from contextlib import ExitStack
from pathlib import Path

import pytest

from decision_ra.engines import load_backend
from decision_ra.engines.openra.backend import OpenRaBackend
from decision_ra.engines.openra.build import SOURCES_VARIABLE, sources_folder
from decision_ra.engines.openra.layout import Install
from tests.openra.recorded_game import RecordedGame
from tests.openra.staged_game import StagedGame


@pytest.fixture(scope="session")
def backend():
    return load_backend("openra")


@pytest.fixture
def start(backend, tmp_path):
    """Starts a game on the default map, with these factions and cpu levels."""
    with ExitStack() as games:
        yield lambda *factions, **options: games.enter_context(
            RecordedGame(backend, tmp_path, factions, **options)
        )


@pytest.fixture(scope="session")
def altered_backend(backend, tmp_path_factory):
    """Builds a bridge from sources that `alter` has changed, and leaves the user's install as it is."""

    def build(alter):
        folder = tmp_path_factory.mktemp("altered")
        alter(Path(shutil.copytree(sources_folder(), folder / "sources")))
        for part in ("bin", "stock", "Content"):
            (folder / part).symlink_to(backend.install.root / part)
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv(SOURCES_VARIABLE, str(folder / "sources"))
            return OpenRaBackend(Install(folder, backend.install.record))

    return build


@pytest.fixture(scope="session")
def witness(altered_backend):
    return altered_backend(lambda sources: shutil.copy(Path(__file__).with_name("WitnessMode.cs"), sources))


@pytest.fixture(scope="session")
def staging(altered_backend):
    return altered_backend(lambda sources: shutil.copy(Path(__file__).with_name("StagedMode.cs"), sources))


@pytest.fixture(scope="class")
def staged_game(staging, request):
    """One game for all of a class's tests, with the factions that the class names."""
    game = StagedGame(staging, *request.cls.factions)
    yield game
    game.engine.close()


@pytest.fixture
def game(staged_game):
    """The class's game, with nothing in it but the two MCVs."""
    staged_game.clear()
    return staged_game
