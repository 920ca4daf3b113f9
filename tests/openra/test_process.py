"""A bridge that hangs, dies or talks nonsense, played by a few lines of Python. And the real one's end."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from decision_ra.engines.openra.engine import OpenRaEngine
from decision_ra.engines.openra.process import Bridge
from decision_ra.errors import EngineFailure
from decision_ra.game.setup import GameSetup, Side
from decision_ra.system.logs import logging_to
from tests.support.games import wait_until

PRELUDE = "import os, sys, time\ndef say(text): os.write(int(sys.argv[1]), text.encode() + b'\\n')\n"
GREET = "say('{\"protocol\":1}'); input(); "


@pytest.fixture
def log(tmp_path):
    with logging_to(tmp_path / "engine.log"):
        yield tmp_path / "engine.log"


def fake(code):
    return Bridge([sys.executable, "-S", "-c", PRELUDE + code])


def test_replies_are_kept_apart_from_what_the_engine_prints(log):
    log.write_text("earlier\n")
    with fake(GREET + "print('noise', flush=True); say(''); say('[1]'); say('x' * 200_000)") as bridge:
        assert bridge.ask({}) == b"[1]"
        raw = memoryview(bytearray(200_000))
        bridge.read_into(raw)
    assert raw == b"x" * 200_000
    assert log.read_text() == "earlier\nnoise\n"


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("say('{\"protocol\":2}'); time.sleep(600)", r'greeted with {"protocol":2}, not with protocol 1'),
        ("sys.exit('libssl is missing')", "exited with code 1. Its last output was: libssl is missing"),
        (GREET + "os.kill(os.getpid(), 9)", "killed by signal 9"),
        (GREET + "os.write(int(sys.argv[1]), b'{\"tick\":')", "exited with code 0"),
        (
            GREET + 'say(\'{"failure":"No such \\\\u0027map\\\\u0027."}\')',
            r"failed: No such 'map'\. It printed nothing\. See ",
        ),
    ],
)
def test_a_failure_names_its_cause_and_the_log(log, code, cause):
    with fake(code) as bridge, pytest.raises(EngineFailure, match=cause) as raised:
        bridge.ask({})
    assert str(log) in str(raised.value)


def test_a_hang_is_a_failure_and_the_process_is_ended(log):
    with fake(GREET + "say(str(os.getpid())); time.sleep(600)") as bridge:
        pid = int(bridge.ask({}))
        bridge.silence_limit_s = 0.05
        with pytest.raises(EngineFailure, match="hung"):
            bridge.ask({})
        assert not psutil.pid_exists(pid)


def test_a_reply_of_the_wrong_shape_is_a_failure():
    setup = GameSetup(map="m", seed=1, sides={"a": Side(name="A"), "b": Side(name="B")})
    with fake(GREET + "say('null'); input(); say('{\"tick\":1}'); input()") as bridge:
        engine = OpenRaEngine(bridge, setup)
        with pytest.raises(EngineFailure, match="broke its protocol"):
            engine.advance(1)


def test_closing_from_another_thread_ends_a_call(log):
    with (
        fake(GREET + "print('asked', flush=True); time.sleep(600)") as bridge,
        ThreadPoolExecutor() as pool,
    ):
        call = pool.submit(bridge.ask, {})
        wait_until(lambda: log.exists() and "asked" in log.read_text())
        bridge.close()
        with pytest.raises(EngineFailure, match="closed"):
            call.result()


def test_a_program_that_cannot_start_is_a_failure(log):
    with pytest.raises(EngineFailure, match="could not be started"):
        Bridge([Path("no-such-dotnet")])


def test_the_key_never_reaches_the_engine(log, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "sk-or-secret-value")
    with fake(GREET + "say(repr(dict(os.environ)))") as bridge:
        assert b"secret-value" not in bridge.ask({})


PARENT = """
import sys
from decision_ra.engines import load_backend
from decision_ra.game.setup import GameSetup, Side
from decision_ra.system import processes

processes._HAS_PROCESS_GROUPS = False  # No watchdog: the bridge has to notice by itself.
setup = GameSetup(map="singles", seed=1, sides={"a": Side(name="A"), "b": Side(name="B")})
engine = load_backend("openra").start(setup)
engine._bridge.send({"op": "advance", "until_tick": 2_000_000_000})
print("advancing", flush=True)
sys.stdin.read()
"""


@pytest.mark.openra
def test_the_bridge_opens_no_socket_and_exits_in_mid_job_when_its_parent_is_killed():
    with subprocess.Popen(
        [sys.executable, "-c", PARENT], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as parent:
        assert parent.stdout.readline() == b"advancing\n"
        (bridge,) = psutil.Process(parent.pid).children()
        sockets = bridge.net_connections("all")
        parent.kill()

    def is_gone():
        try:
            return bridge.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(is_gone)
    assert sockets == []
