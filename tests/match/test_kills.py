"""Real processes, killed."""

import json
import random
import signal
import time
from collections import Counter
from pathlib import Path

import psutil
import pytest

from tests.support.chat_server import OPENING, ChatServer
from tests.support.games import (
    ENGINES,
    command,
    is_dead,
    local,
    match_arguments,
    play,
    read,
    resume,
    rows,
    running,
    story,
    wait_until,
    wait_until_dead,
)


def needs_correcting_now_and_then(request):
    return "Hm." if len(request.briefing) % 3 == 0 and not request.is_corrective else OPENING


def paid_replies():
    entries = rows(name="journal.jsonl")
    calls = [(entry["turn"], entry["slot"], entry["call"]) for entry in entries if "call" in entry]
    return Counter((turn, slot, call["purpose"]) for turn, slot, call in calls)


@pytest.mark.parametrize(
    ("engine", "kills"), [("lite", 6), pytest.param("openra", 12, marks=pytest.mark.openra)]
)
@pytest.mark.slow
def test_a_game_killed_at_random_points_ends_as_an_unbroken_one(engine, kills):
    chance = random.Random(7)
    ticks = kills * 1200
    with ChatServer(needs_correcting_now_and_then, delay=0.02) as server:
        players = local(server, "test/a"), local(server, "test/b")
        play(*players, out="unbroken", engine=engine, max_ticks=ticks)
        needed = len(server.requests)
        arguments = match_arguments(*players, "--engine", engine, ticks=ticks)
        for _ in range(kills):
            target = len(server.requests) + chance.randint(1, 6)
            with running(*arguments) as process:
                wait_until(lambda target=target: len(server.requests) >= target or process.poll() is not None)
                assert process.poll() is None, process.output()
                children = psutil.Process(process.pid).children(recursive=True)
                time.sleep(chance.uniform(0, 0.05))
            wait_until_dead(children)
            arguments = ["match", "--resume", "--out", "game"]
        assert json.loads(command("status", "game", "--json").stdout)["state"] == "dead"
        resume()
    assert story() == story("unbroken")
    assert set(paid_replies().values()) == {1} and len(paid_replies()) == needed
    # Only a call that was in flight at a kill is made again.
    assert len(server.requests) - 2 * needed <= 2 * kills


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_suspends_and_says_how_to_resume(number, engine):
    with ChatServer(faults=[None, "stall"]) as server:
        with running(*match_arguments(local(server), "cpu:easy", "--engine", engine)) as process:
            wait_until(lambda: len(server.requests) == 2)
            children = psutil.Process(process.pid).children(recursive=True)
            process.send_signal(number)
            if number == signal.SIGINT:
                wait_until(lambda: "Ctrl-C again" in process.output())
                process.send_signal(number)
            assert process.wait() == 3
        assert process.output().endswith("To resume: run-match --resume --out game --max-cost 1.1\n")
        assert "Traceback" not in process.output() and all(map(is_dead, children))
        assert number.name in read("validation_report.json")["reason"]
        assert resume().players["a"].failed_turns == 0


@pytest.mark.openra
def test_a_killed_openra_is_restarted_without_the_user():
    def kill_the_engine_once(request):
        if len(server.requests) == 3:
            for child in psutil.Process().children(recursive=True):
                if "dotnet" in child.name():
                    child.kill()
        return OPENING

    notices = []
    with ChatServer(kill_the_engine_once) as server:
        play(local(server), "cpu:normal", engine="openra", max_ticks=1001, on_notice=notices.append)
        assert len(server.requests) == 5 and any("restarted" in notice for notice in notices)
        play(local(server), "cpu:normal", engine="openra", max_ticks=1001, out="unbroken")
    assert story() == story("unbroken")


def test_a_game_is_steered_from_another_shell():
    def status():
        told = json.loads(command("status", "game", "--json").stdout)
        return told["state"], told["alive"]

    with ChatServer(delay=0.05) as server, running(*match_arguments(local(server), ticks=900_000)) as process:
        wait_until(lambda: server.requests)
        assert command("pause", "game").returncode == 0
        wait_until(lambda: read("status.json")["state"] == "paused")
        asked = len(server.requests)
        assert (*status(), len(server.requests)) == ("paused", True, asked)
        assert command("resume", "game").returncode == 0
        wait_until(lambda: len(server.requests) > asked)
        assert "run-match --resume" in command("stop", "game").stdout
        assert process.wait() == 3
    assert status() == ("suspended", False)
    assert len(rows(slot="a")) == len(server.requests) and not Path("game/result.json").exists()
    assert command("pause", "game").returncode == 2
