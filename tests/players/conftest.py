from contextlib import ExitStack

import pytest

from decision_ra.players.model import client
from tests.players.table import KEY
from tests.support.chat_server import ChatServer


@pytest.fixture
def serve(monkeypatch):
    """Starts a server that stands in for OpenRouter, and shortens the back-off."""
    monkeypatch.setattr(client, "FIRST_WAIT_S", 0.005)
    monkeypatch.setenv("OPENROUTER_API_KEY", KEY)
    with ExitStack() as servers:

        def start(*args, **options):
            server = servers.enter_context(ChatServer(*args, **options))
            monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
            return server

        yield start
