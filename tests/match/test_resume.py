import errno
import json
import os
import shutil
from contextlib import chdir
from pathlib import Path

import pytest

from decision_ra import ArenaError, Refused, Suspended
from decision_ra.engines.lite.engine import LiteEngine
from decision_ra.errors import EngineFailure
from tests.support.chat_server import COST, OPENING, ChatServer, error
from tests.support.games import local, play, read, resume, rows, story


@pytest.fixture
def server():
    with ChatServer() as server:
        yield server


def suspend_after_two_turns(server, **options):
    with pytest.raises(Suspended, match="--resume --out game") as suspension:
        play(local(server), "script:rush", max_cost=2 * COST, max_ticks=1001, **options)
    return suspension.value


@pytest.fixture(scope="module")
def played_two_turns(tmp_path_factory):
    folder = tmp_path_factory.mktemp("suspended")
    with ChatServer() as server:
        with chdir(folder):
            suspend_after_two_turns(server, game_id="g1", engine="lite")
        yield folder / "game", server, tuple(server.requests)


@pytest.fixture
def suspended(played_two_turns):
    """Copies a game that was suspended after two turns, and gives its server as it was then."""
    game, server, requests = played_two_turns
    shutil.copytree(game, "game")
    server.requests[:] = requests
    return server


def test_the_cost_limit_suspends_and_can_be_raised(server):
    assert suspend_after_two_turns(server).cause == "max_cost"
    assert not Path("game/result.json").exists() and Path("game/report.html").exists()
    assert "--max-cost" in read("validation_report.json")["reason"]
    assert read("status.json")["state"] == "suspended"
    with pytest.raises(Suspended):
        resume()
    assert len(server.requests) == 2
    assert resume(max_cost=1).players["a"].llm.calls == len(server.requests) == 5
    play(local(server), "script:rush", max_ticks=1001, out="unbroken")
    assert story() == story("unbroken")


def test_each_run_plays_a_turn_however_short_its_time():
    with pytest.raises(Suspended, match="--max-time"):
        play(max_time=1e-6)
    with pytest.raises(Suspended):
        resume()
    assert len(rows()) == 4
    assert resume().end_tick == 601


def test_a_reply_is_kept_when_the_other_players_provider_is_down():
    down = {"test/b"}
    with ChatServer(lambda request: error(402) if request.model in down else OPENING) as server:
        with pytest.raises(Suspended) as suspension:
            play(local(server, "test/a"), local(server, "test/b"))
        assert suspension.value.cause == "no_credit" and rows() == []
        down.clear()
        result = resume()
    assert [request.model for request in server.requests].count("test/a") == 3
    assert result.players["b"].failed_turns == 0


def test_three_time_outs_in_a_row_suspend_and_a_resume_gets_three_more():
    with ChatServer(faults=["stall"] * 8) as server:
        with pytest.raises(Suspended, match="Raise --turn-timeout"):
            play(local(server), turn_timeout=0.1, max_ticks=1401)
        assert [row["error"] for row in rows(slot="a")] == ["timeout"] * 3
        server.faults.clear()
        assert resume(turn_timeout=60).players["a"].failed_turns == 3


@pytest.mark.parametrize("kept", [0.3, 1.0, 1.5])
def test_a_torn_turn_is_written_again_from_the_journal(suspended, kept):
    *earlier, first, second = Path("game/decisions.jsonl").read_bytes().splitlines(keepends=True)
    Path("game/decisions.jsonl").write_bytes(b"".join(earlier) + (first + second)[: int(kept * len(first))])
    with Path("game/journal.jsonl").open("ab") as journal:
        journal.write(b'{"schema_version":1,"turn":3,"sl')
    resume(max_cost=1)
    assert len(suspended.requests) == 5 and read("validation_report.json")["passed"]
    assert rows(slot="a")[1]["usage"]["cost_usd"] == COST


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"b": "script:macro"}, "player b script:rush, not script:macro"),
        ({"engine": "openra"}, "engine lite, not openra"),
        ({"seed": 2}, "seed 1, not 2"),
        ({"max_ticks": 2000}, "--max-ticks 1001, not 2000"),
        ({"game_id": "other"}, "game id g1, not other"),
    ],
)
def test_another_game_is_refused_by_name(suspended, options, words):
    with pytest.raises(Refused, match=words):
        resume(max_cost=1, **options)


@pytest.mark.parametrize(
    ("file", "change", "words"),
    [
        ("runtime_config.json", lambda c: c.update(interface_version=99), "interface version 99"),
        ("runtime_config.json", lambda c: c["engine"].update(rules_hash="old"), "engine rules old"),
        (
            "runtime_config.json",
            lambda c: c["players"]["a"].update(system_prompt_hash="old"),
            "system prompt",
        ),
        ("runtime_config.json", lambda c: c.update(schema_version=99), "Upgrade decision-ra"),
        ("decisions.jsonl", lambda row: row.update(state_hash="0"), "At turn 1 the state hash"),
        ("decisions.jsonl", lambda row: row.update(briefing="?"), "At turn 1 player a's briefing"),
        ("decisions.jsonl", lambda row: row.pop("stats"), "Line 1 of .* is damaged"),
    ],
)
def test_a_record_that_no_longer_fits_is_refused_and_nothing_is_paid(suspended, file, change, words):
    path = Path("game") / file
    record, end = json.JSONDecoder().raw_decode(path.read_text())
    change(record)
    path.write_text(json.dumps(record) + path.read_text()[end:])
    with pytest.raises(Refused, match=words):
        resume(max_cost=1)
    assert len(suspended.requests) == 2


def break_engine(monkeypatch, times):
    advance, left = LiteEngine.advance, [times]

    def failing(engine, until_tick):
        if until_tick > 201 and left[0]:
            left[0] -= 1
            raise EngineFailure("It crashed.")
        return advance(engine, until_tick)

    monkeypatch.setattr(LiteEngine, "advance", failing)


def test_an_engine_that_fails_is_restarted_once(server, monkeypatch):
    play(local(server), out="unbroken")
    break_engine(monkeypatch, times=1)
    play(local(server))
    assert story() == story("unbroken") and len(server.requests) == 6


def test_an_engine_that_fails_twice_leaves_the_reason(server, monkeypatch):
    break_engine(monkeypatch, times=2)
    with pytest.raises(ArenaError, match="failed twice"):
        play(local(server))
    validation = read("validation_report.json")
    assert not validation["passed"] and not validation["checks"]["has_winner"]
    assert "It crashed." in validation["reason"]
    assert resume().players["a"].llm.calls == len(server.requests) == 3


def test_a_full_disk_suspends_and_keeps_the_reply_that_did_not_fit(server, monkeypatch):
    fsync = os.fsync

    def full_while_space_is_reserved(descriptor):
        if len(server.requests) == 2 and Path("game/.reserve").exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", full_while_space_is_reserved)
    with pytest.raises(Suspended, match="is full"):
        play(local(server))
    monkeypatch.setattr(os, "fsync", fsync)
    assert resume().players["a"].llm.calls == len(server.requests) == 3
