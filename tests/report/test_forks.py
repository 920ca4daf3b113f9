"""What the outputs say of forks, and of games that were cut off."""

import re
import shlex
from pathlib import Path

import pytest

from decision_ra.results import history
from decision_ra.results.history import read_game, read_progress
from decision_ra.results.metrics import build_metrics
from decision_ra.results.report import totals, write_report
from decision_ra.results.summary import write_summary
from tests.support.games import command, play, read
from tests.support.written import write_fork


def inherited_failure(turn, slot):
    return {"error": "timeout", "latency_s": 300} if turn == 3 else {}


def test_every_output_keeps_the_inherited_turns_apart(tmp_path):
    folder = write_fork(tmp_path, turns=25, changes=inherited_failure)
    game = read_game(tmp_path)
    assert [turn.inherited for turn in game.turns] == [True] * 15 + [False] * 10
    assert [(each.last_turn, each.players["a"].name) for each in game.inherited] == [(5, "Cy"), (15, "Eve")]
    assert (len(game.calls("a")), game.cost("a").total_usd) == (10, 0.1)

    player = game.result.players["a"]
    assert (player.turns, player.failed_turns, player.llm.failures, player.llm.latency_p95_s) == (
        10,
        0,
        {},
        2.5,
    )
    assert (player.inherited_turns, player.inherited_cost_usd) == (15, 0.15)

    metrics = build_metrics(game).players["a"]
    assert (metrics.orders_sent, metrics.cost_usd, metrics.inherited_cost_usd) == (20, 0.1, 0.15)
    assert metrics.per_minute.orders_sent == 15
    assert [sample.turn for sample in metrics.series if not sample.inherited] == list(range(16, 26))

    rows = {label: row["a"] for label, row in totals(game).items()}
    expected = {"Commands": "20", "Failed turns": "0", "Cost": "$0.10", "Inherited cost": "$0.15"}
    assert expected.items() <= rows.items()

    write_summary(game)
    summary = folder.summary.read_text()
    assert "fork of game source at turn 16.\nCy and Di played turns 1 to 5.\nEve and Bob played" in summary
    assert (
        "| Cost | $0.10 | $0.10 |\n| Inherited turns | 15 | 15 |\n| Inherited cost | $0.15 | $0.15 |"
        in summary
    )


def test_an_unfinished_fork_is_not_charged_for_inherited_turns(tmp_path):
    write_fork(tmp_path, turns=17, finished=False)
    assert read_progress(tmp_path).charged_usd == pytest.approx({"a": 0.02, "b": 0.02})
    assert read_game(tmp_path).cost("a").total_usd == 0.02


def test_a_cutoff_shows_its_win_probability_and_is_never_called_a_draw(tmp_path, monkeypatch):
    monkeypatch.setattr(history, "win_probability", lambda *_: 0.7)
    folder = write_fork(tmp_path, winner=None, end_reason="cutoff")
    game = read_game(tmp_path)
    assert build_metrics(game).players["b"].final_win_probability == 0.3
    write_summary(game)
    header = re.search("(?s)<header>.*</header>", write_report(folder).read_text(encoding="utf-8"))[0]
    for text in (header, folder.summary.read_text()):
        assert "Stopped undecided after turn 30" in text and "70%" in text and "30%" in text
        assert "draw" not in text.lower()


def test_the_reports_command_forks_a_game_that_has_moved(monkeypatch):
    monkeypatch.setattr(history, "win_probability", lambda own, other, tick, *_: 0.3 if tick < 900 else 0.8)
    result = play("script:macro", game_id="g1", engine="lite", max_ticks=1401)
    moved = Path("game").rename("my game")
    offered = re.search("<code>run-match (.*?)</code>", (moved / "report.html").read_text(encoding="utf-8"))[
        1
    ]
    run = command("match", *shlex.split(offered), "--no-video", cwd=moved)
    assert run.returncode == 0, run.stderr
    fork = read("result.json", "g1-turn-2")
    assert (fork["state_hash"], fork["players"]["a"]["inherited_turns"]) == (result.state_hash, 1)
