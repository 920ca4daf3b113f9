import json
import re
import shutil
import tracemalloc
from pathlib import Path

import pytest

from decision_ra.errors import Refused, Suspended
from decision_ra.records.cost import Cost
from decision_ra.records.log import Usage
from decision_ra.results.history import read_game, read_progress
from decision_ra.results.metrics import ESTIMATES, build_metrics
from decision_ra.results.report import write_report
from decision_ra.results.validation import validate_finished
from tests.support.chat_server import OPENING, ChatServer, completion
from tests.support.forked import in_own_process
from tests.support.games import ROOT, local, play, read, resume, rows
from tests.support.written import decision, write_game

RELEASED = ROOT / "tests/fixtures/game-v1"


def in_report(label):
    """Player a's cell in the report's table of totals."""
    page = Path("game/report.html").read_text(encoding="utf-8")
    return re.search(f'>{label}</th><td class="number">(.*?)</td>', page)[1]


def charted(series):
    page = Path("game/report.html").read_text(encoding="utf-8")
    return json.loads(re.search('id="game-data">\n(.*)', page)[1])["sides"]["a"][series]


def in_summary(label):
    return re.search(rf"(?m)^\| {label} \| (.*?) \|", Path("game/summary.md").read_text())[1]


def test_every_output_agrees_after_retries_unpriced_calls_and_a_suspension(monkeypatch):
    # At the server's prices, these are estimated at $0.2501.
    unpriced = completion(usage={"prompt_tokens": 100, "completion_tokens": 125_000})
    turn_1, turn_2, turn_3 = ["503", None], [unpriced], ["prose", "402"]
    opening = json.loads(OPENING)
    opening["commands"].append({"type": "build", "item": "proc"})
    monkeypatch.setenv("OPENROUTER_API_KEY", "sk-or-test")
    with ChatServer(json.dumps(opening), faults=turn_1 + turn_2 + turn_3, cost=1) as server:
        monkeypatch.setenv("OPENROUTER_BASE_URL", server.url)
        with pytest.raises(Suspended):
            play("openrouter:test/model", max_ticks=2401)

        game, progress = read_game("game"), read_progress("game")
        assert game.result is progress.result is None
        assert len(game.turns) == progress.turns == 2
        assert len(game.calls("a")) == len(server.requests) == 5
        # The unreadable reply of turn 3 is paid for, although that turn is not in the log.
        assert game.cost("a") == Cost(reported_usd=2, charged_usd=2.2501, has_unpriced_calls=True)
        assert progress.charged_usd == pytest.approx({"a": 2.2501, "b": 0})
        assert (in_report("Cost"), in_report("Cost reported")) == ("about $2.25", "$2.00")

        result = resume()

    game, player, metrics = read_game("game"), result.players["a"], read("metrics.json")["players"]["a"]
    assert game.result == result and len(game.turns) == player.turns == read_progress("game").turns == 12
    assert len(game.calls("a")) == player.llm.calls == len(server.requests) == 15
    assert in_report("Model calls") == in_summary("Model calls") == "15"

    assert player.llm.cost_usd == metrics["cost_usd"] == game.cost("a").reported_usd == 12
    assert [turn["cost_usd"] for turn in metrics["series"]] == [1, None, 2, *[1] * 9]
    assert player.llm.estimated_cost_usd == game.cost("a").total_usd == 12.2501
    assert charted("cost")[-2:] == [12.2501, 12.2501] and read_progress("game").total_charged_usd == 12.2501
    assert (in_report("Cost"), in_report("Cost reported")) == ("about $12.25", "$12.00")
    assert in_summary("Cost") == "about $12.25 (no price was reported for 1 of 15 calls)"

    income = player.stats.earned
    assert 0 < income == metrics["income"] == int(in_summary("Income"))
    assert in_report("Income") == f"{income:,}"
    assert [turn["income"] for turn in metrics["series"]] == [turn.income for turn in game.series["a"]]
    assert in_report("Commands refused") == str(metrics["orders_refused"])


def test_a_turn_holds_both_rows_of_the_log():
    with ChatServer() as server:
        play(local(server), "cpu:easy")
    turns = read_game("game").turns
    assert [(turn.turn, turn.tick) for turn in turns] == [(1, 1), (2, 201), (3, 401)]
    assert [turn.state_hash for turn in turns] == [row["state_hash"] for row in rows(slot="b")]
    assert {(turn.rows["a"].reply, turn.rows["b"].briefing) for turn in turns} == {(OPENING, None)}


def test_the_metrics_of_a_released_game_are_unchanged():
    released = read("metrics.json", RELEASED)
    for player in released["players"].values():
        player["series"] = [sample | {"waited": False, "inherited": False} for sample in player["series"]]
        player |= {"inherited_turns": 0, "inherited_cost_usd": 0}
    metrics = build_metrics(read_game(RELEASED))
    assert metrics.model_dump(mode="json", exclude=ESTIMATES | {"estimates_hash": True}) == released


def test_a_guests_calls_have_a_cost_but_are_not_charged():
    cost = Cost.of(Usage(cost_usd=3, estimated_cost_usd=0))
    assert (cost.total_usd, cost.charged_usd, cost.is_estimate) == (3, 0, False)


def test_the_logs_are_read_only_when_they_are_needed():
    shutil.copytree(RELEASED, "game")
    for log in ("decisions.jsonl", "journal.jsonl"):
        Path("game", log).write_text("not JSON\n")
    game = read_game("game")
    assert game.result.end_tick == read("result.json")["end_tick"] and game.cost("a").total_usd == 0.005
    with pytest.raises(Refused, match=r"Line 1 of .*decisions\.jsonl is damaged"):
        _ = game.turns


def peak_bytes_of_a_second_report(folder):
    write_report(folder)
    tracemalloc.start()
    write_report(folder)
    return tracemalloc.get_traced_memory()[1]


def test_the_report_never_holds_all_the_long_texts(tmp_path):
    folder = write_game(tmp_path, turns=100, changes=lambda turn, slot: {"briefing": "x" * 50_000})
    assert in_own_process(peak_bytes_of_a_second_report, folder) < folder.decisions.stat().st_size / 4


def test_a_folder_without_a_game_is_refused_but_has_a_progress():
    with pytest.raises(Refused, match="nowhere holds no game") as refusal:
        read_game("nowhere")
    assert "--out" in refusal.value.hint
    assert (read_progress("nowhere").turns, read_progress("nowhere").total_charged_usd) == (0, 0)


def test_progress_skips_the_lines_that_are_being_written(tmp_path):
    folder = write_game(tmp_path, turns=3, finished=False, cpu="b")
    with folder.decisions.open("a") as log, folder.journal.open("a") as journal:
        log.write(decision(4, "a").model_dump_json() + '\n{"turn": 4')
        journal.write('{"turn": 4, "sl')
    progress = read_progress(tmp_path)
    # The whole row of the half turn was paid for, although the journal lacks its call.
    assert progress.turns == 3 and progress.charged_usd == pytest.approx({"a": 0.04, "b": 0})


@pytest.mark.parametrize("extra_turn", [3, 4], ids=["a repeated row", "half a turn"])
def test_a_failed_validation_names_each_problem_and_each_fix_once(extra_turn):
    folder = write_game(Path("my game"), turns=3)
    with folder.decisions.open("a") as log:
        log.write(decision(extra_turn, "a").model_dump_json() + "\n")
    validation = validate_finished(read_game("my game"), in_sync=False, video_complete=False, reason=None)
    assert validation.reason == (
        "decisions.jsonl does not have exactly one row for each player in each turn. "
        "The replay file is missing. match.mp4 or thumb.jpg is missing. "
        "Restore the folder from a copy, or play the game again. "
        "In the game's folder, make the video again: decision-ra render ."
    )
