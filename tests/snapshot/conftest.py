import shutil

import pytest

from tests.snapshot.sandbox import Sandbox
from tests.support.chat_server import ChatServer


@pytest.fixture
def sandbox(tmp_path):
    if not all(map(shutil.which, ("bash", "flock", "setsid"))):
        pytest.skip("the snapshot is for Linux")
    made = Sandbox(tmp_path)
    yield made
    made.end_processes()


@pytest.fixture
def model(sandbox):
    """Plays openrouter:test/model. Its second turn hangs, so that the game can be killed there."""
    with ChatServer(faults=[None, "stall"]) as server:
        sandbox.env |= {"OPENROUTER_BASE_URL": server.url, "OPENROUTER_API_KEY": "sk-or-test-key"}
        yield server
