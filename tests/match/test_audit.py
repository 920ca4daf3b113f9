"""Honest games pass the audit, and a change to any of their claims fails it."""

import gzip
import json
import shlex
import shutil
import sys
from pathlib import Path

import pytest

from decision_ra import ArenaError, Refused
from decision_ra.cli.games import report, verify
from decision_ra.engines.lite import backend as lite
from decision_ra.match.audit.game import audit_game
from decision_ra.ratings.rate import rate
from decision_ra.records.folder import GameFolder
from tests.support.chat_server import ChatServer
from tests.support.games import ENGINES, ROOT, fresh_command, local, play, read, resume, rows
from tests.support.marks import slow_but_the_first

GAME = GameFolder(Path("game"))
DEPLOY = {
    "thoughts": "First a base.",
    "notes": "Power next.",
    "commands": [{"type": "deploy", "units": ["mcv"]}],
}
# Nothing else in a folder says when or where a game was played, or under which limits of cost and time.
NOT_CLAIMS = {
    "result.json": {"finished_at"},
    "runtime_config.json": {
        *("started_at", "version", "host", "video", "patch_hash", "base_url"),
        *("max_cost_usd", "max_time_s", "turn_timeout_s", "outage_limit_s", "settings", "directory"),
        *("camera", "stepped"),
    },
}


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    out = tmp_path_factory.mktemp("audit") / "game"
    with ChatServer(lambda request: json.dumps(DEPLOY)) as server:
        play(local(server), "cpu:easy", out=out, engine="lite", max_ticks=202)
    return out


@pytest.fixture
def game(played):
    shutil.copytree(played, "game")


def edit(name, **fields):
    Path("game", name).write_text(json.dumps(read(name) | fields))


def write_rows(lines, name="decisions.jsonl"):
    Path("game", name).write_text("".join(json.dumps(line) + "\n" for line in lines))


def swap_winner():
    slot = "a" if read("result.json")["winner_slot"] == "b" else "b"
    edit("result.json", winner_slot=slot, winner=read("result.json")["players"][slot]["name"])


def raise_score():
    players = read("result.json")["players"]
    players["a"]["score"] = 99999
    edit("result.json", players=players)


def cut_replay():
    content = GAME.replay("lite").read_bytes()
    GAME.replay("lite").write_bytes(content[: len(content) // 2])


def changes(value, ignored=()):
    """Yields the path of each field in turn, while that field holds another value."""
    for key, old in list(value.items() if isinstance(value, dict) else enumerate(value)):
        if key in ignored or key == "schema_version":
            continue
        if old and isinstance(old, dict | list):
            yield from (f"{key}.{path}" for path in changes(old, ignored))
            continue
        if isinstance(old, bool):
            value[key] = not old
        else:
            value[key] = old + 1 if isinstance(old, int | float) else f"x{old or ''}"
        yield str(key)
        value[key] = old


@pytest.mark.parametrize("name", slow_but_the_first("result.json", "metrics.json", "runtime_config.json"))
def test_a_change_to_any_field_of_a_record_is_found(game, name):
    record, missed = read(name), []
    # The second player's fields are the first one's again, and these do not apply to a model.
    for path in changes(record, {"b", "script", *NOT_CLAIMS.get(name, ())}):
        edit(name, **record)
        if audit_game(GAME.path).outcome == "verified":
            missed.append(path)
    assert missed == []


def test_a_change_to_any_field_of_a_row_is_found(game):
    log, missed = rows(), []
    for path in changes(log[0]):
        write_rows(log)
        if audit_game(GAME.path).outcome == "verified":
            missed.append(path)
    assert missed == []


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda log: [row | {"commands": [], "results": []} for row in log], "state hash"),
        (lambda log: [row | {"reply": '{"commands": []}'} for row in log], "reply does not read as"),
        (lambda log: [row | {"usage": {"cost_usd": 9}} for row in log], "the log alone has 18"),
        (lambda log: log[:2], "the log stops before turn 2"),
        (lambda log: [log[0], *log], "one row for each player"),
        (lambda log: log + [row | {"turn": 3} for row in log[2:]], "already over"),
    ],
    ids=["blanked commands", "another reply", "cost", "cut", "repeated row", "extra turn"],
)
def test_a_changed_log_is_found_without_the_journal(game, change, words):
    GAME.journal.unlink()
    assert audit_game(GAME.path).outcome == "verified"
    write_rows(change(rows()))
    assert any(words in difference for difference in audit_game(GAME.path).differences)


def test_a_raised_score_gets_one_line_and_exit_code_1(game):
    raise_score()
    with pytest.raises(ArenaError, match=r"players\.a\.score is 99999 in result\.json") as error:
        verify([GAME.path])
    assert error.value.exit_code == 1 and "\n" not in str(error.value)


def test_the_replay_must_be_of_this_game(game):
    replay = GAME.replay("lite")
    replay.write_bytes(gzip.compress(gzip.decompress(replay.read_bytes()).replace(b"cpu:easy", b"Other")))
    assert audit_game(GAME.path).differences == [
        "the replay has another map, seed or player than runtime_config.json"
    ]


def test_a_cut_replay_gets_one_fix(game):
    cut_replay()
    with pytest.raises(ArenaError) as error:
        verify([GAME.path])
    assert str(error.value).count("Restore") == 1 and ".." not in str(error.value)


@pytest.mark.parametrize("engine", ENGINES)
def test_an_audit_runs_no_agent_and_writes_nothing(engine, capsys):
    program = "open('ran', 'w')"
    result = play(f"agent:{shlex.join([sys.executable, '-c', program])}", "cpu:easy", engine=engine)
    assert result.end_reason == "forfeit"
    Path("ran").unlink()
    before = {path: path.stat().st_mtime_ns for path in (GAME.path, *GAME.path.iterdir())}
    verify([GAME.path])
    assert {path: path.stat().st_mtime_ns for path in (GAME.path, *GAME.path.iterdir())} == before
    assert not Path("ran").exists()
    printed = capsys.readouterr().out
    assert printed.startswith(
        f"Verified: cpu:easy wins by forfeit at tick 1, state hash {result.state_hash}.\n"
    )
    assert "No audit can prove which model wrote a reply" in printed


def test_a_surrender_after_unreadable_replies_passes():
    class Quitter:
        def decide(self, turn):
            return "Hmm." if turn.turn == 1 else {"commands": [{"type": "surrender"}]}

    assert play(Quitter(), "script:rush").end_reason == "surrender"
    assert audit_game(GAME.path).outcome == "verified"


def test_a_resumed_game_with_a_call_lost_to_a_kill_passes(game):
    journal = rows(name="journal.jsonl")
    write_rows([row for row in journal if row["turn"] == 1 or "pending" in row], "journal.jsonl")
    write_rows(rows()[:2])
    GAME.result.unlink()
    with ChatServer() as server:
        result = resume(a=local(server))
    assert result.players["a"].llm.calls == 3
    assert audit_game(GAME.path).outcome == "verified"


@pytest.mark.slow
def test_many_games_are_audited_and_counted(game):
    shutil.copytree(ROOT / "tests/fixtures/tournament-v1", "all/deep/cup")
    raise_score()
    run = fresh_command("verify", "all", "game")
    assert run.returncode == 1 and "game: failed. The differences: players.a.score is 99999" in run.stdout
    assert "Games: 2 verified, 1 failed, 0 could not be checked, 1 unfinished." in run.stdout
    assert "Not checked in 2 of them: the prompts" in run.stdout


def test_other_rules_or_no_log_cannot_be_told(game, monkeypatch):
    with monkeypatch.context() as other, pytest.raises(Refused, match="engine rules"):
        other.setattr(lite, "RULES_HASH", "other")
        verify([GAME.path])
    GAME.decisions.unlink()
    with pytest.raises(Refused, match=r"decisions\.jsonl is missing"):
        verify([GAME.path])


def left_out():
    shutil.copytree(ROOT / "tests/fixtures/game-v1", "other", dirs_exist_ok=True)
    return rate([GAME.path, Path("other")], Path("out")).left_out.get("contradicted", 0)


@pytest.mark.parametrize("damage", [cut_replay, swap_winner, raise_score])
def test_report_and_resume_notice_a_change_and_rate_leaves_the_game_out(game, played, damage, capsys):
    damage()
    assert left_out() == 1
    for _ in range(2):
        report(GAME.path)
        assert not read("validation_report.json")["checks"]["replay_in_sync"] and left_out() == 1
    assert "do not confirm the result" in capsys.readouterr().err
    shutil.copy(played / GAME.validation.name, GAME.path)
    with pytest.raises(ArenaError, match="do not confirm the result"):
        resume()
    GAME.replay("lite").unlink()
    report(GAME.path)
    assert left_out() == 1
    for file in (GAME.result, GAME.replay("lite")):
        shutil.copy(played / file.name, file)
    report(GAME.path)
    assert read("validation_report.json")["passed"] and left_out() == 0


def test_a_trimmed_folder_is_still_rated(game):
    edit("runtime_config.json", video=True)
    for file in (GAME.replay("lite"), GAME.decisions, GAME.journal):
        file.unlink()
    report(GAME.path)
    assert not read("validation_report.json")["passed"] and left_out() == 0
    GAME.validation.unlink()
    assert left_out() == 0


def test_a_report_without_hashes_is_checked_again_where_that_is_possible(monkeypatch):
    shutil.copytree(ROOT / "tests/fixtures/game-v1", "game")
    with monkeypatch.context() as other:
        other.setattr(lite, "RULES_HASH", "other")
        for _ in range(2):
            report(GAME.path)
            assert read("validation_report.json")["passed"]
    cut_replay()
    report(GAME.path)
    assert not read("validation_report.json")["checks"]["replay_in_sync"]


@pytest.mark.parametrize("name", ["result.json", "runtime_config.json"])
def test_a_record_without_a_player_is_refused(game, name):
    edit(name, players={"a": read(name)["players"]["a"]})
    for run in (lambda: report(GAME.path), lambda: verify([GAME.path]), resume):
        with pytest.raises(Refused, match=rf"{name} is damaged \(players: player b is missing\)"):
            run()
