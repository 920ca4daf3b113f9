"""Ctrl-C waits for a call that is paid for, says so, and starts no other."""

import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import pytest

from decision_ra.system.control import SIGNAL_GRACE_S
from tests.guests.test_remote import host_arguments, hosting, joining
from tests.support.chat_server import OPENING, ChatServer
from tests.support.games import local, match_arguments, resume, rows, running, wait_until

AGAIN = "Press Ctrl-C again"


@contextmanager
def held(first_reply=OPENING, **options):
    """The first reply comes at `server.release()`."""
    gate = threading.Event()

    def first(_):
        gate.wait(240)
        return first_reply

    with ChatServer(faults=[first], **options) as server:
        server.release = gate.set
        yield server
        gate.set()


@contextmanager
def a_match(server):
    with running(*match_arguments(local(server))) as process:
        yield process, "game/journal.jsonl"


@contextmanager
def a_batch(server):
    players = ("--player", local(server), "--player=cpu:easy")
    with running("tournament", "--jobs=1", "--out=cup", *players, "--max-ticks=600") as process:
        yield process, "cup/games/*/journal.jsonl"


@contextmanager
def a_guest(server):
    with hosting(*host_arguments()) as host, joining(host, local(server)) as process:
        yield process, "guest/journal-*"


@contextmanager
def a_program(server):
    code = f"from decision_ra import play_match; play_match({local(server)!r}, 'cpu:easy', out='game')"
    with (
        Path("run.log").open("w") as log,
        subprocess.Popen([sys.executable, "-c", code], stderr=log) as process,
    ):
        process.output = Path("run.log").read_text
        try:
            yield process, "game/journal.jsonl"
        finally:
            process.kill()


@pytest.mark.slow
@pytest.mark.parametrize("presses", [1, 2])
@pytest.mark.parametrize(
    ("start", "code"), [(a_match, 3), (a_batch, 3), (a_guest, 1), (a_program, -signal.SIGINT)]
)
def test_a_paid_call_is_awaited_until_a_second_ctrl_c(start, code, presses, tmp_path):
    with held("This needs correcting.") as server, start(server) as (process, pattern):
        wait_until(lambda: server.requests)
        process.send_signal(signal.SIGINT)
        wait_until(lambda: AGAIN in process.output())
        if presses == 2:
            process.send_signal(signal.SIGINT)
        else:
            time.sleep(SIGNAL_GRACE_S + 1)
            server.release()
        assert process.wait(60) == code, process.output()
    (journal,) = tmp_path.glob(pattern)
    errors = [row["call"]["error"] for row in rows(journal.parent, name=journal.name) if "call" in row]
    assert (errors, len(server.requests)) == (["unreadable" if presses == 1 else "abandoned"], 1)


def test_the_awaited_reply_is_not_bought_again():
    with held() as server, a_match(server) as (process, _):
        wait_until(lambda: server.requests)
        process.send_signal(signal.SIGINT)
        wait_until(lambda: "Waiting up to 300 s for the paid reply of test/model" in process.output())
        server.release()
        assert process.wait() == 3
        resume()
    assert len(server.requests) == len(rows(slot="a")) == 3


@pytest.mark.slow
def test_the_wait_ends_at_the_calls_own_deadline():
    with (
        held() as server,
        running(*match_arguments(local(server), "cpu:easy", "--turn-timeout=5")) as process,
    ):
        wait_until(lambda: server.requests)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 3
    assert (rows(name="journal.jsonl")[-1]["call"]["error"], len(server.requests)) == ("timeout", 1)


@pytest.mark.slow
def test_a_free_call_is_not_awaited():
    with held(models=[{"id": "test/model"}], cost=None) as server, a_match(server) as (process, _):
        wait_until(lambda: server.requests)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 3 and "Waiting" not in process.output()
