import shlex

import pytest

from decision_ra.errors import Suspended
from decision_ra.records.folder import write_record
from decision_ra.records.log import Call, JournalEntry, Usage
from decision_ra.records.status import Status
from decision_ra.results.history import PublicGame, read_game
from decision_ra.results.report_data import timeline
from decision_ra.results.unfinished import describe_unfinished
from tests.support.chat_server import ChatServer
from tests.support.games import command, local, play
from tests.support.written import write_game
from tests.tournament.helpers import OUT, saved


def write_status(path, **fields):
    write_record(path / "status.json", Status(game_id="g", pid=1, heartbeat=0, **fields), durable=False)


def test_the_command_finishes_a_game_that_reached_its_cost_limit(tmp_path):
    with ChatServer() as server:
        with pytest.raises(Suspended):
            play(local(server), out=tmp_path, engine="lite", max_ticks=1001, max_cost=0.002)
        unfinished = describe_unfinished(PublicGame(tmp_path), is_running=False)
        assert unfinished.state == "The game stopped because it reached its cost limit."
        assert f"<code>{unfinished.command}</code>" in (tmp_path / "report.html").read_text(encoding="utf-8")
        assert command("match", *shlex.split(unfinished.command)[1:], cwd=tmp_path).returncode == 0
    assert read_game(tmp_path).result.end_tick == 1001


@pytest.mark.parametrize(
    ("status", "is_running", "state", "continues"),
    [
        ({"state": "playing"}, True, "is running", "decision-ra report ."),
        ({"state": "paused"}, True, "is paused", "decision-ra resume ."),
        ({"state": "paused"}, False, "killed", "run-match --resume --out . --max-cost 6"),
        ({"state": "failed"}, False, "an error", "run-match --resume --out . --max-cost 6"),
        (
            {"state": "suspended", "cause": "timeouts"},
            False,
            "out of time",
            "run-match --resume --out . --max-cost 6 --turn-timeout 600",
        ),
    ],
)
def test_each_state_has_its_command(tmp_path, status, is_running, state, continues):
    write_game(tmp_path, turns=1, finished=False)
    write_status(tmp_path, **status)
    unfinished = describe_unfinished(PublicGame(tmp_path), is_running=is_running)
    assert state in unfinished.state
    assert unfinished.command == continues


def test_a_tournaments_game_is_continued_through_the_tournament(tmp_path):
    (game, _) = saved("openrouter:a", "openrouter:b", engine="lite", max_ticks=None, max_cost=1).games
    write_game(path := game.folder.path, turns=50, finished=False)
    write_status(OUT, state="playing")
    write_status(path, state="suspended", cause="stopped")
    unfinished = describe_unfinished(PublicGame(path), is_running=False)
    assert unfinished.state == "The tournament stopped because it reached its cost limit."
    assert unfinished.command == "decision-ra tournament --out ../.. --max-cost 10"


def test_the_cost_includes_the_interrupted_turn_and_marks_its_estimate(tmp_path):
    folder = write_game(tmp_path, turns=2, finished=False)
    lost = JournalEntry(turn=3, slot="a", pending=Call(error="abandoned", usage=Usage(estimated_cost_usd=1)))
    with folder.journal.open("a") as journal:
        print(lost.model_dump_json(), file=journal)
    game = PublicGame(tmp_path)
    assert describe_unfinished(game, is_running=False).cost == "about $1.04, including the calls of turn 3"
    sides = timeline(game, {})["sides"]
    assert (sides["a"]["cost"], sides["a"]["firstEstimate"]) == ([0.01, 1.02], 1)
    assert (sides["b"]["cost"], sides["b"]["firstEstimate"]) == ([0.01, 0.02], None)
