import pytest

import decision_ra.render.video
from tests.render.games import GreyEngine
from tests.support.browser import chromium, open_page

__all__ = ["chromium", "open_page"]


@pytest.fixture
def engine(monkeypatch):
    grey = GreyEngine()
    monkeypatch.setattr(decision_ra.render.video, "load_backend", lambda name: grey)
    return grey
