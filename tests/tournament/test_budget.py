import io

import pytest
from rich.console import Console

from decision_ra.batch.budget import Budget, GameQueue
from decision_ra.batch.overview import tally
from decision_ra.batch.runner import BatchProgress
from decision_ra.cli.tournament_display import TournamentTable
from decision_ra.results.history import GameProgress, read_progress
from tests.support.written import TURNS, write_result
from tests.tournament.helpers import OUT, planned, saved

MODELS = ["local:a@http://127.0.0.1:1/v1", "local:b@http://127.0.0.1:1/v1"]


def queue_up(players, price, max_calls=None, **given):
    state = planned(*players, max_ticks=TURNS * 200, rounds=5, **given)
    prices = {key: 0 if each.kind == "cpu" else price for key, each in state.record.players.items()}
    budget = Budget(state, prices)
    return GameQueue(state, budget, max_calls), budget, state


def take_all(queue, playing=()):
    playing = list(playing)
    while game := queue.take(playing):
        playing.append(game)
    return playing


def finish(game, budget, cost):
    game.progress = read_progress(write_result(game.folder.path, "a", "b", costs=(cost, cost)).path)
    budget.learn(game)


@pytest.mark.parametrize(("max_cost", "games"), [(3.99, 0), (4, 2), (11.99, 4), (None, 10)])
def test_a_pair_starts_only_if_the_budget_can_finish_it(max_cost, games):
    queue, _, _ = queue_up(MODELS, 0.01, max_cost=max_cost)
    assert len(take_all(queue)) == games


@pytest.mark.parametrize(("real_cost", "more_games"), [(0.5, 6), (1.5, 0)])
def test_the_cost_of_finished_games_replaces_the_estimate(real_cost, more_games):
    queue, budget, _ = queue_up(MODELS, 0.015, max_cost=9)
    for game in take_all(queue):
        finish(game, budget, real_cost)
    assert len(take_all(queue)) == more_games


def test_without_a_price_one_pair_plays_until_the_price_shows():
    queue, budget, _ = queue_up(MODELS, None, max_cost=100)
    playing = take_all(queue)
    assert len(playing) == 2
    playing[0].progress = GameProgress(turns=1)
    budget.learn(playing[0])
    assert len(take_all(queue, playing)) == 10


def test_games_that_are_no_longer_scheduled_still_count_as_spent():
    saved("script:idle|gone", MODELS[0], max_ticks=TURNS * 200)
    write_result(OUT / "games" / "r01_gone_vs_a", "gone", "a", costs=(3, 4))
    queue, _, state = queue_up(MODELS, 0.01, max_cost=10)
    assert (state.spent_usd(), take_all(queue)) == (7, [])


def test_a_pair_that_broke_off_goes_first():
    broken_off = write_result(OUT / "games" / "r04_b_vs_a", "b", "a")
    broken_off.result.unlink()
    queue, _, _ = queue_up([f"{MODELS[0]}|a", f"{MODELS[1]}|b"], 0.01, max_cost=4)
    assert [game.game_id[:3] for game in take_all(queue)] == ["r04", "r04"]


@pytest.mark.parametrize(
    ("opponent", "max_calls", "games"), [(MODELS[1], 5, 2), (MODELS[1], 1, 1), ("cpu:easy", 5, 5)]
)
def test_without_a_shared_disk_calls_are_limited_by_the_games_that_start(opponent, max_calls, games):
    queue, _, _ = queue_up([MODELS[0], opponent], 0, max_calls)
    assert len(take_all(queue)) == games


def test_the_live_table_shows_standings_games_and_spend_with_names_as_text(monkeypatch):
    screen = io.StringIO()
    console = Console(file=screen, force_terminal=True, width=100, height=30)
    monkeypatch.setattr("decision_ra.cli.tournament_display.console", lambda: console)
    _, budget, state = queue_up([f"{MODELS[0]}|[/bold]Ann", f"{MODELS[1]}|Bob"], 0, max_cost=9)
    done, playing = sorted(state.pairs[0], key=lambda game: game.players["a"].name == "Bob")
    finish(done, budget, 1.25)
    done.state, playing.state, playing.tick = "finished", "playing", 1500
    display = TournamentTable(OUT)
    display.on_event(BatchProgress(state, is_paused=True))
    display.close()
    for text in (
        "1 of 10 games finished, 1 playing",
        "$2.50 of $9.00",
        "PAUSED",
        "Bob vs [/bold]Ann",
        "1:00 of 13:20",
    ):
        assert text in screen.getvalue()
    standings = tally(state.record.players, ((game.player_ids, game.progress) for game in state.games))
    assert [(row.name, row.wins, row.losses) for row in standings] == [
        ("[/bold]Ann", 1, 0),
        ("Bob", 0, 1),
    ]


def test_the_turns_that_a_player_waited_do_not_lower_its_price():
    queue, budget, _ = queue_up(MODELS, 0.01)
    game = queue.take([])
    finish(game, budget, 1)
    game.progress.result.players["a"] = game.progress.result.players["a"].model_copy(
        update={"waited_turns": TURNS // 2}
    )
    budget.learn(game)
    waiter, other = map(budget.turn_cost, game.player_ids.values())
    assert waiter == pytest.approx(2 * other)
