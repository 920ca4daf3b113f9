import io

import pytest
from rich.console import Console

from decision_ra.cli.tournament_table import LiveDisplay
from decision_ra.tournament.board import Account, Board
from decision_ra.tournament.budget import Budget
from decision_ra.tournament.lineup import Lineup
from tests.tournament.folders import TURNS, write_game
from tests.tournament.helpers import OUT, plan_of

MODELS = ["local:a@http://127.0.0.1:1/v1", "local:b@http://127.0.0.1:1/v1"]


def line_up(players, price, max_calls=None, **given):
    board = Board(plan_of(*players, max_ticks=TURNS * 200, rounds=5, **given), OUT)
    prices = {key: 0 if each.kind == "cpu" else price for key, each in board.plan.players.items()}
    budget = Budget(board, prices)
    return Lineup(board, budget, max_calls), budget, board


def take_all(lineup, playing=()):
    playing = list(playing)
    while entry := lineup.take(playing):
        playing.append(entry)
    return playing


def finish(entry, budget, cost):
    entry.account = Account.read(write_game(entry.folder.path, "a", "b", costs=(cost, cost)))
    budget.learn(entry)


@pytest.mark.parametrize(("max_cost", "games"), [(3.99, 0), (4, 2), (11.99, 4), (None, 10)])
def test_a_pair_starts_only_if_the_budget_can_finish_it(max_cost, games):
    lineup, _, _ = line_up(MODELS, 0.01, max_cost=max_cost)
    assert len(take_all(lineup)) == games


@pytest.mark.parametrize(("real_cost", "more_games"), [(0.5, 6), (1.5, 0)])
def test_the_cost_of_finished_games_replaces_the_estimate(real_cost, more_games):
    lineup, budget, _ = line_up(MODELS, 0.015, max_cost=9)
    for entry in take_all(lineup):
        finish(entry, budget, real_cost)
    assert len(take_all(lineup)) == more_games


def test_without_a_price_one_pair_plays_until_the_price_shows():
    lineup, budget, _ = line_up(MODELS, None, max_cost=100)
    playing = take_all(lineup)
    assert len(playing) == 2
    playing[0].account = Account(turns=1)
    budget.learn(playing[0])
    assert len(take_all(lineup, playing)) == 10


def test_games_that_are_no_longer_scheduled_still_count_as_spent():
    write_game(OUT / "games" / "r01_gone_vs_a", "gone", "a", costs=(3, 4))
    lineup, _, board = line_up(MODELS, 0.01, max_cost=10)
    assert (board.spent_usd(), take_all(lineup)) == (7, [])


def test_a_pair_that_broke_off_goes_first():
    broken_off = write_game(OUT / "games" / "r04_b_vs_a", "b", "a")
    broken_off.result.unlink()
    lineup, _, _ = line_up([f"{MODELS[0]}|a", f"{MODELS[1]}|b"], 0.01, max_cost=4)
    assert [entry.fixture.round for entry in take_all(lineup)] == [4, 4]


@pytest.mark.parametrize(
    ("opponent", "max_calls", "games"), [(MODELS[1], 5, 2), (MODELS[1], 1, 1), ("cpu:easy", 5, 5)]
)
def test_without_a_shared_disk_calls_are_limited_by_the_games_that_start(opponent, max_calls, games):
    lineup, _, _ = line_up([MODELS[0], opponent], 0, max_calls)
    assert len(take_all(lineup)) == games


def test_the_live_table_shows_standings_games_and_spend_with_names_as_text(monkeypatch):
    screen = io.StringIO()
    monkeypatch.setattr("rich._console", Console(file=screen, force_terminal=True, width=100, height=30))
    _, budget, board = line_up([f"{MODELS[0]}|[/bold]Ann", f"{MODELS[1]}|Bob"], 0, max_cost=9)
    done, playing = sorted(board.pairs[0], key=lambda entry: entry.players["a"].name == "Bob")
    finish(done, budget, 1.25)
    done.state, playing.state, playing.tick = "finished", "playing", 1500
    display = LiveDisplay(OUT)
    display.started(board, 1)
    display.beat(board, "paused")
    display.close()
    for text in (
        "1 of 10 games finished, 1 playing",
        "$2.50 of $9.00",
        "PAUSED",
        "Bob vs [/bold]Ann",
        "1:00 of 13:20",
    ):
        assert text in screen.getvalue()
    assert [(row.name, row.wins, row.losses) for row in board.standings()] == [
        ("[/bold]Ann", 1, 0),
        ("Bob", 0, 1),
    ]
