"""A program may call any model, so its cost is unknown, and never 0."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from decision_ra import Cost, read_game
from decision_ra.cli.control import status
from decision_ra.match.audit.game import audit_game
from decision_ra.ratings.rate import rate
from decision_ra.records.config import PlayerConfig
from decision_ra.records.cost import cost_text
from decision_ra.records.log import Usage
from decision_ra.render.cards import _figures
from decision_ra.results.report import totals
from decision_ra.results.report_data import timeline
from tests.support.chat_server import ChatServer
from tests.support.games import local, play, read


class Bot:
    def decide(self, turn):
        return {"commands": []}


@pytest.mark.parametrize("kind", ["agent", "python", "mcp", "remote", "script", "cpu"])
def test_only_a_player_that_pays_for_itself_has_an_unknown_cost(kind):
    player = PlayerConfig.model_construct(kind=kind)
    assert Cost.of(None, player).is_known == (kind in ("script", "cpu"))
    assert Cost.of(None, player).total_usd == 0
    assert Cost.of(Usage(prompt_tokens=9, cost_usd=2), player) == Cost(2, 0)


def without_later_fields(fields):
    estimates = ("fights", "estimates_hash", "win_probability", "final_win_probability")
    return {
        name: value for name, value in fields.items() if name not in ("play", "has_unknown_cost", *estimates)
    }


def test_an_unknown_cost_is_null_and_so_is_the_zero_that_the_release_wrote(capsys):
    reports = []
    play(Bot(), max_ticks=201, max_cost=0.01, on_turn=reports.append)
    assert reports[-1].cost_usd == {"a": 0, "b": 0}
    result, metrics = read("result.json")["players"], read("metrics.json")["players"]
    assert [result[slot]["llm"]["cost_usd"] for slot in "ab"] == [None, 0]
    for slot, cost in (("a", None), ("b", 0)):
        own = metrics[slot]
        assert {each["cost_usd"] for each in (own, own["per_minute"], *own["series"])} == {cost}
    assert [read("status.json")["players"][slot]["has_unknown_cost"] for slot in "ab"] == [True, False]
    assert "| Cost | unknown | $0.00 |" in Path("game/summary.md").read_text()

    shutil.copytree("game", "old", ignore=shutil.ignore_patterns("validation_report.json"))
    for name in ("result.json", "metrics.json", "status.json"):
        path = Path("old", name)
        text = path.read_text().replace('"cost_usd": null', '"cost_usd": 0.0')
        path.write_text(json.dumps(json.loads(text, object_hook=without_later_fields)))
    for path in Path("game"), Path("old"):
        game, audit = read_game(path), audit_game(path)
        assert (audit.differences, audit.refusal) == ([], None)
        assert (game.cost("a").is_known, game.cost("b").is_known) == (False, True)
        assert totals(game)["Cost"]["a"] == _figures(game.result.players["a"], None)["Cost"] == "unknown"
        assert timeline(game, {})["sides"]["a"]["cost"] is None
        status(path)
        printed = capsys.readouterr().out
        assert printed.count("cost unknown") == printed.count("spent $0.00") == 1
        rated = {each.is_agent: each.cost_per_game_usd for each in rate([path], path).players}
        assert rated == {True: None, False: 0}
        table = csv.DictReader((path / "ratings.csv").read_text().splitlines())
        assert {row["is_agent"]: row["cost_per_game_usd"] for row in table} == {"True": "", "False": "0.0"}
        assert (path / "leaderboard.html").read_text().count('class="agent"') == 1

    metrics = read("metrics.json")
    metrics["players"]["a"]["cost_usd"] = 3
    Path("game/metrics.json").write_text(json.dumps(metrics))
    assert "cost_usd" in audit_game(Path("game")).differences[0]


def test_a_fork_says_which_part_of_its_inherited_cost_is_unknown():
    play(Bot())
    with ChatServer(cost=0.25) as server:
        first = play(local(server), None, fork_from="game", turn=2, out="first")
    assert (first.players["a"].inherited_cost_usd, first.players["a"].llm.cost_usd) == (None, 0.5)
    second = play("script:idle", None, fork_from="first", turn=3, out="second")
    assert [second.players[slot].inherited_cost_usd for slot in "ab"] == [None, 0]
    game = read_game("second")
    assert cost_text(game.inherited_cost("a")) == "$0.25 plus an unknown amount"
    assert [turn.cost.reported_usd for turn in game.series["a"]] == [None, 0.25, 0]
