"""The cost limit holds, and what was paid for is neither lost nor forgotten."""

import asyncio
import errno
import json
import os
import pty
import select
import shutil
import signal
import subprocess
import threading
import time
from pathlib import Path

import pytest

from decision_ra import Suspended, play_match_async, read_game
from decision_ra.cli.games import verify
from decision_ra.cli.tournament_display import play_and_show
from decision_ra.results.history import read_progress
from tests.support.chat_server import COST, OPENING, ChatServer, Raw, completion
from tests.support.games import DECISION_RA, local, match_arguments, play, read, resume, rows
from tests.tournament.helpers import options

BILLED_ERROR = Raw(completion("Oh", finish_reason="error").body, headers={"Retry-After": "0"})
BILLED_REJECTION = Raw({"error": {"message": "response_format is unsupported"}, "usage": {"cost": 0.25}}, 400)


@pytest.mark.parametrize(
    "faults", [[BILLED_ERROR] * 9, [BILLED_ERROR, "prose"], [BILLED_ERROR, BILLED_REJECTION]]
)
def test_no_retry_correction_or_simpler_request_is_sent_past_the_limit(faults):
    with ChatServer(faults=faults, cost=0.25) as server, pytest.raises(Suspended) as suspension:
        play(local(server), max_cost=0.3)
    assert (suspension.value.cause, len(server.requests)) == ("max_cost", 2)
    status = read("status.json")
    assert status["cost_usd"] == status["players"]["a"]["cost_usd"] == 0.5


@pytest.mark.usefixtures("forked_workers")
def test_a_tournament_stops_paying_in_an_outage_even_for_games_that_wait_for_a_slot():
    with ChatServer(BILLED_ERROR, cost=0.1, delay=0.15) as server, pytest.raises(Suspended) as suspension:
        play_and_show(options(local(server), "cpu:easy", jobs=2, max_calls=1, max_cost=0.5, outage_limit=5))
    assert (suspension.value.cause, len(server.requests)) == ("max_cost", 5)
    assert read("status.json", "cup")["cost_usd"] == pytest.approx(0.5)


def test_a_turn_that_is_paid_for_is_finished_without_more_budget():
    with ChatServer() as server:
        with pytest.raises(Suspended):
            play(local(server), max_cost=COST)
        Path("game/decisions.jsonl").write_text("")
        with pytest.raises(Suspended):
            resume()
    assert (len(server.requests), len(rows(slot="a"))) == (1, 1)


def test_a_call_lost_to_a_kill_counts_at_its_estimate_everywhere():
    def copy_what_a_kill_would_leave(_):
        if len(server.requests) == 2:
            shutil.copytree("game", "killed", ignore=shutil.ignore_patterns(".*"))
        return OPENING

    with ChatServer(copy_what_a_kill_would_leave) as server:
        assert play(local(server)).players["a"].llm.estimated_cost_usd == 3 * COST
        estimate = rows("killed", "a", "journal.jsonl")[-1]["pending"]["usage"]["estimated_cost_usd"]
        assert estimate > 0
        assert read_progress("killed").total_charged_usd == pytest.approx(COST + estimate)
        with pytest.raises(Suspended, match="--max-cost"):
            resume("killed", max_cost=COST + estimate / 2)
        use = resume("killed", max_cost=1).players["a"].llm
    verify([Path("killed")])
    assert (use.calls, use.failures, use.cost_usd) == (4, {"abandoned": 1}, 3 * COST)
    assert [
        use.estimated_cost_usd,
        read("status.json", "killed")["cost_usd"],
        read_progress("killed").total_charged_usd,
        sum(turn.cost.total_usd for turn in read_game("killed").series["a"]),
    ] == pytest.approx([3 * COST + estimate] * 4)


@pytest.mark.parametrize("lines_kept", [0, 1, 2, 4])
def test_a_missing_or_shortened_journal_does_not_lower_the_cost(lines_kept):
    with ChatServer(faults=["prose"]) as server:
        with pytest.raises(Suspended):
            play(local(server), max_cost=3 * COST)
        journal = Path("game/journal.jsonl")
        kept = journal.read_bytes().splitlines(keepends=True)[:lines_kept]
        journal.write_bytes(b"".join(kept)) if kept else journal.unlink()
        assert read_progress("game").total_charged_usd == pytest.approx(3 * COST)
        assert read_game("game").cost("a").total_usd == 3 * COST
        with pytest.raises(Suspended):
            resume()
        assert resume(max_cost=1).players["a"].llm.cost_usd == 4 * COST
    assert len(server.requests) == 4


def test_a_reply_that_came_while_the_process_stood_still_is_used():
    async def play_with_a_stall():
        def stall(_):
            loop.call_soon_threadsafe(time.sleep, 1.2)
            time.sleep(0.1)
            return OPENING

        loop = asyncio.get_running_loop()
        with ChatServer(stall) as server:
            limits = {"max_ticks": 100, "turn_timeout": 1, "video": False}
            return await play_match_async(local(server), "script:idle", out="game", **limits)

    use = asyncio.run(play_with_a_stall()).players["a"].llm
    assert (use.calls, use.failures) == (1, {})


def test_nothing_is_paid_when_the_disk_has_no_room_for_the_reserve(monkeypatch):
    write_bytes = Path.write_bytes

    def only_small_files(path, content):
        if len(content) > 100_000:
            raise OSError(errno.ENOSPC, "No space left on device")
        return write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", only_small_files)
    with ChatServer() as server, pytest.raises(Suspended) as suspension:
        play(local(server))
    assert (suspension.value.cause, server.requests) == ("disk_full", [])


@pytest.mark.parametrize("kind", ["match", "tournament"])
@pytest.mark.slow
def test_closing_the_terminal_suspends_and_keeps_the_reply_in_flight(kind):
    is_closed = threading.Event()
    window, terminal = pty.openpty()
    with ChatServer(lambda _: is_closed.wait(120) and OPENING) as server:
        arguments = match_arguments(local(server))
        if kind == "tournament":
            arguments = [kind, "--player", local(server), "--player", "cpu:easy", "--out", "game"]
            arguments += ["--jobs", 1, "--max-cost", 99]
        process = subprocess.Popen(
            [*DECISION_RA, *map(str, arguments)],
            stdout=terminal,
            stderr=terminal,
            env=os.environ | {"TERM": "xterm"},
        )
        os.close(terminal)
        while not server.requests:
            if select.select([window], [], [], 0.05)[0]:
                os.read(window, 1 << 16)
        os.close(window)
        for _ in range(2):
            process.send_signal(signal.SIGHUP)
            time.sleep(0.4)
        is_closed.set()
        process.wait(120)
    assert (process.returncode, read("status.json")["state"]) == (3, "suspended")
    (log,) = Path("game").rglob("decisions.jsonl")
    assert OPENING in [json.loads(line).get("reply") for line in log.read_text().splitlines()]


@pytest.mark.usefixtures("forked_workers")
def test_a_tournament_plays_without_stdout_in_a_folder_whose_name_is_not_utf8(monkeypatch):
    monkeypatch.setattr("sys.stdout", None)
    out = Path(os.fsdecode(b"cup%41\xff"))
    play_and_show(options("script:idle", "script:rush", out=out, max_ticks=100))
    assert read("ratings.json", out)["games"] == 2
