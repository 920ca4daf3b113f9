"""Whole tournaments, with real processes, on the lite engine."""

import shutil
import signal
import time

import psutil
import pytest

from decision_ra.cli import control
from decision_ra.cli.tournament_display import play_and_show
from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.system.control import send
from tests.support.chat_server import FAULTS, OPENING, ChatServer
from tests.support.games import DEADLINE_S, running, wait_until, wait_until_dead
from tests.support.written import write_result
from tests.tournament.helpers import (
    OUT,
    games,
    options,
    python_module,
    read_json,
    states,
)

WORKER = "decision_ra.executor.worker"


def model(server, name="test/a"):
    return f"local:{name}@{server.url}"


def result_times():
    return {game.path.name: game.result.stat().st_mtime_ns for game in games() if game.result.exists()}


@pytest.mark.usefixtures("forked_workers")
def test_a_failed_game_stops_no_other_and_the_next_run_plays_only_what_is_missing(capsys):
    play_and_show(options("script:rush", "cpu:easy"))
    warning, start, *_ = capsys.readouterr().out.splitlines()
    assert warning.startswith("Warning: At --max-ticks 600")
    assert start.startswith("Starting tournament cup: 2 players, 1 round, 2 games on lite")
    assert read_json(OUT / "ratings.json")["games"] == 2
    assert read_json(OUT / "ratings.json")["unfinished"]["tournaments"] == []
    broken, kept = games()
    broken.result.unlink()
    broken.decisions.write_text("not JSON\n")
    before = result_times()

    with pytest.raises(
        ArenaError, match=rf"5 of 6 games finished, 1 failed\. {broken.path.name}: .* damaged"
    ) as raised:
        play_and_show(options("script:idle", "cpu:easy", "script:rush"))
    assert raised.value.exit_code == 1
    assert result_times()[kept.path.name] == before[kept.path.name]
    ratings = read_json(OUT / "ratings.json")
    assert (ratings["games"], ratings["left_out"]) == (5, {"damaged": 1})
    assert read_json(OUT / "status.json")["state"] == "failed"


@pytest.mark.usefixtures("forked_workers")
def test_the_budget_caps_the_whole_tournament_and_calls_are_limited(capsys):
    with ChatServer(cost=0.01, delay=0.05, models=[{"id": "test/a"}, {"id": "test/b"}]) as server:
        players = model(server), model(server, "test/b")
        # Nothing tells the price of the first pair, so the cap has to stop it.
        with pytest.raises(Suspended, match=r"\$0\.0400 of the --max-cost") as raised:
            play_and_show(options(*players, rounds=3, max_cost=0.04, max_calls=1))
        assert (raised.value.cause, len(server.requests)) == ("max_cost", 4)

        with pytest.raises(Suspended, match=r"next pair may need \$0\.1200.* 4 of 6 games finished"):
            play_and_show(options(max_cost=0.35))
    said = " ".join("".join(capsys.readouterr()).split())
    assert said.count("Earlier runs used $0.0400 of the --max-cost of $0.35, which leaves $0.31.") == 1
    assert (len(server.requests), server.most_at_once, len(games())) == (24, 1, 4)
    assert read_json(OUT / "status.json")["cost_usd"] == pytest.approx(0.24)


@pytest.mark.slow
def test_a_worker_that_is_killed_fails_only_its_game():
    def kill_the_worker(_):
        server.reply = OPENING
        (worker,) = [each for each in psutil.Process().children() if WORKER in each.cmdline()]
        worker.kill()
        return OPENING

    with ChatServer(kill_the_worker) as server, pytest.raises(ArenaError, match="1 failed") as raised:
        play_and_show(options(model(server), "cpu:easy", max_ticks=100))
    assert raised.value.message.endswith("The game's process was killed by signal 9.")
    assert raised.value.how_to_resume.endswith("decision-ra tournament --out cup --max-cost 1.1 --jobs 1")
    assert read_json(OUT / "ratings.json")["games"] == 1
    assert "ended with code -9" in (OUT / "tournament.log").read_text()


def test_no_game_starts_once_the_time_is_up():
    with pytest.raises(Suspended, match=r"--max-time.* 0 of 2 games finished"):
        play_and_show(options("cpu:easy", "cpu:normal", max_time=1e-9))
    assert games() == []


@pytest.mark.usefixtures("forked_workers")
def test_no_credit_suspends_every_game():
    with ChatServer(FAULTS["402"]) as server, pytest.raises(Suspended) as raised:
        play_and_show(options(model(server), "cpu:easy", rounds=5))
    assert (raised.value.cause, len(server.requests), states()) == ("no_credit", 1, ["suspended"])
    assert str(raised.value).endswith("To resume: decision-ra tournament --out cup --max-cost 1 --jobs 1")


@pytest.mark.usefixtures("forked_workers")
def test_a_key_that_is_revoked_between_games_suspends_the_rest(monkeypatch):
    def revoke(_):
        server.key = "another"
        return OPENING

    with ChatServer(revoke, key="sk-or-test-key") as server:
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        monkeypatch.setenv("OPENROUTER_API_KEY", server.key)
        with pytest.raises(Suspended, match=r"rejected the key.* 1 of 10 games finished, 1 suspended"):
            play_and_show(options("openrouter:test/a", "cpu:easy", rounds=5, max_ticks=100, engine="lite"))
    assert not any(b"sk-or-test-key" in path.read_bytes() for path in OUT.rglob("*") if path.is_file())


@pytest.mark.slow
def test_a_full_disk_suspends_every_game():
    resource = pytest.importorskip("resource")

    def allow_only_small_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    arguments = [
        "tournament",
        "--player=script:rush",
        "--player=cpu:easy",
        "--rounds=5",
        "--jobs=1",
        "--out",
        OUT,
    ]
    with python_module("decision_ra", *arguments, preexec_fn=allow_only_small_files) as tournament:
        assert tournament.wait(DEADLINE_S) == 3
    assert (read_json(OUT / "status.json")["cause"], len(games())) == ("disk_full", 1)


@pytest.mark.usefixtures("forked_workers")
@pytest.mark.slow
def test_pause_resume_ctrl_c_kill_and_stop_lose_no_paid_turn(capsys):
    allowed = 0

    def when_allowed(_):
        number = len(server.requests)
        wait_until(lambda: number <= allowed)
        return OPENING

    def wait_for_request(number):
        wait_until(lambda: len(server.requests) >= number or tournament.poll() is not None)
        assert tournament.poll() is None, tournament.output()

    def stop_once(_):
        server.reply = OPENING
        send(OUT, "stop")
        wait_until(lambda: "Suspending" in capsys.readouterr().out)
        return OPENING

    with ChatServer(when_allowed) as server:
        command = ["tournament", "--jobs=1", "--out", OUT]
        with running(
            *command, "--player", model(server), "--player=cpu:easy", "--max-ticks=1400"
        ) as tournament:
            wait_for_request(1)
            with pytest.raises(Refused, match="in use"):
                play_and_show(options(max_ticks=None))
            control.pause(OUT)
            wait_until(lambda: read_json(OUT / "status.json")["state"] == "paused")
            time.sleep(0.5)  # The game hears of the pause a moment after the tournament.
            allowed = 1
            wait_until(lambda: states() == ["paused"])
            control.status(OUT)
            assert "cup: paused (live" in capsys.readouterr().out
            assert len(server.requests) == 1
            control.resume(OUT)
            allowed = 3
            wait_for_request(4)
            tournament.send_signal(signal.SIGINT)
            wait_until(lambda: "Ctrl-C again" in tournament.output())
            tournament.send_signal(signal.SIGINT)
            assert tournament.wait(DEADLINE_S) == 3
            assert "To resume: decision-ra tournament --out cup" in tournament.output()
        assert states() == ["suspended"]

        allowed = 5
        with running(*command) as tournament:
            wait_for_request(6)
            children = psutil.Process(tournament.pid).children(recursive=True)
        assert children
        wait_until_dead(children)

        allowed, server.reply = 6, stop_once
        with pytest.raises(Suspended, match="Stopped by"):
            control.resume(OUT)
        control.resume(OUT)
    assert states() == ["finished", "finished"]
    # Two games of seven turns, and the two calls that were cut off on their way.
    assert len(server.requests) == 14 + 2


def test_a_folder_that_is_not_the_tournaments_is_refused():
    write_result(OUT / "games" / "r01_cpu-easy_vs_cpu-normal", "a", "b")
    with pytest.raises(Refused, match=r"no batch\.json"):
        play_and_show(options("cpu:easy", "cpu:normal"))
    shutil.rmtree(OUT / "games")
    (OUT / "runtime_config.json").touch()
    with pytest.raises(Refused, match="holds a single game"):
        play_and_show(options("cpu:easy", "cpu:normal"))
