import gc
import os
import signal
import ssl
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

import pytest
from hypothesis import HealthCheck, settings

from decision_ra.engines import openra_is_set_up
from decision_ra.system import secrets
from tests.support.forked import ForkedWorker

# Each game makes thousands of lists, and by default every 700 new objects start a collection.
gc.set_threshold(100_000)

# A background job or nohup ignores these, and so would every process that a test signals.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("seeded")

CLOSED_PORT_URL = "http://127.0.0.1:1/api/v1"
STARTUP = Path(__file__).parent / "support/startup"


def pytest_collection_finish():
    """The modules and tests live to the end, so the garbage collector need not walk them again and again."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    """No test sees the user's key, .env or data, reaches OpenRouter, or plays on OpenRA unasked.

    An autouse fixture would come too late for the fixtures that a module shares.
    """
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch, pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            patch.delenv(name)
        patch.delenv("OPENROUTER_API_KEY", raising=False)
        patch.setenv("OPENROUTER_BASE_URL", CLOSED_PORT_URL)
        patch.setenv("DECISION_RA_ENGINE", "lite")
        if not item.get_closest_marker("openra"):
            patch.setenv("DECISION_RA_HOME", f"{scratch}/home")
            patch.setenv("XDG_CACHE_HOME", f"{scratch}/cache")
            # Each client would spend 60 ms on these, although every test server speaks plain HTTP.
            patch.setattr(ssl.SSLContext, "load_verify_locations", lambda *_, **__: None)
        patch.setenv("PYTHONPATH", str(STARTUP), prepend=os.pathsep)
        patch.setenv("OPENBLAS_NUM_THREADS", "1")  # Its idle threads spin when numpy is imported.
        patch.setenv("PYGAME_HIDE_SUPPORT_PROMPT", "1")  # Otherwise set by whichever test first renders.
        patch.chdir(scratch)
        return (yield)


def pytest_runtest_setup(item):
    if item.get_closest_marker("openra") and not openra_is_set_up():
        pytest.skip("OpenRA is not set up: run `decision-ra setup`")


@pytest.fixture(autouse=True)
def isolated(monkeypatch, tmp_path):
    """A test has a folder of its own, and what the product keeps for the whole process ends with the test.

    That is the keys that it hides, the variables from a .env, and a Python player's path and modules.
    """
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(secrets, "_known", set())
    monkeypatch.setattr(secrets, "_variables", {secrets.KEY_VARIABLE})
    monkeypatch.setattr(sys, "path", list(sys.path))
    modules = set(sys.modules)
    with mock.patch.dict(os.environ):
        yield
    for name in sys.modules.keys() - modules:
        if str(getattr(sys.modules[name], "__file__", None)).startswith(str(tmp_path)):
            del sys.modules[name]


@pytest.fixture
def forked_workers(monkeypatch):
    """Saves a second for each worker, in a test that is not about how workers start or die."""
    monkeypatch.setattr("decision_ra.executor.local.Child", ForkedWorker)
