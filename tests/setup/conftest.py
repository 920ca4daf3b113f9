from contextlib import contextmanager

import pytest

from decision_ra.engines.openra.setup.download import Downloads
from decision_ra.engines.openra.setup.reporter import Reporter
from tests.setup.file_server import FileServer


class Heard:
    def __init__(self):
        self.lines, self.warnings, self.progress = [], [], []
        self.reporter = Reporter(self.lines.append, self.warnings.append, self._transfer)

    @contextmanager
    def _transfer(self, label):
        yield lambda done, total: self.progress.append((done, total))


@pytest.fixture
def heard():
    return Heard()


@pytest.fixture
def site():
    with FileServer() as server:
        yield server


@pytest.fixture
def downloads(tmp_path, heard):
    return Downloads(tmp_path / "downloads", heard.reporter)
