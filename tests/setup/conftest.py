import shutil
import sys

import pytest

from decision_ra.cli.app import main
from decision_ra.engines.openra.setup import release, sdk
from decision_ra.engines.openra.setup.download import Downloads
from tests.setup.file_server import CLOSED_URL, FileServer


@pytest.fixture
def events():
    return []


@pytest.fixture
def site():
    with FileServer() as server:
        yield server


@pytest.fixture
def downloads(tmp_path, events):
    return Downloads(tmp_path / "downloads", events.append)


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty DECISION_RA_HOME, with every official address turned to a closed port."""
    monkeypatch.setenv("DECISION_RA_HOME", str(tmp_path / "my home"))
    monkeypatch.setattr(release, "OFFICIAL_URL", CLOSED_URL)
    monkeypatch.setattr(sdk, "OFFICIAL_URL", CLOSED_URL)
    return tmp_path / "my home"


@pytest.fixture
def no_sdk(monkeypatch):
    monkeypatch.delenv("DOTNET_ROOT", raising=False)
    which = shutil.which
    monkeypatch.setattr(
        shutil, "which", lambda name, **more: None if name == "dotnet" else which(name, **more)
    )


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs `decision-ra` in this process, and gives its exit code and all that it printed."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["decision-ra", *map(str, arguments)])
        with pytest.raises(SystemExit) as ended:
            main()
        return ended.value.code or 0, "".join(capsys.readouterr())

    return run
