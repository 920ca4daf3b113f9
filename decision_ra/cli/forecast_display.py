"""A tournament's dry run: the summary, each player's price, any notices, and then the games."""

import asyncio

from decision_ra.batch.options import BatchOptions
from decision_ra.batch.run import dry_run
from decision_ra.bench.schedule import DEFAULT_GAMES
from decision_ra.cli.batch_display import who
from decision_ra.cli.terminal import printing, say
from decision_ra.cli.tournament_display import outline
from decision_ra.events import Event
from decision_ra.game.base import turn_count
from decision_ra.records.config import Limits
from decision_ra.records.cost import Cost, spent_text
from decision_ra.system.text import dollars
from decision_ra.tournament.forecast import Forecast, make_forecast
from decision_ra.tournament.plan import TOURNAMENT


def show_forecast(options: BatchOptions) -> None:
    notices: list[Event] = []
    forecast = make_forecast(*asyncio.run(dry_run(TOURNAMENT, options, notices.append)))
    players = forecast.tournament.record.entrants()
    say(f"{outline(forecast.tournament)}.")
    cost = spent_text(Cost.sum(map(forecast.cost, players)))
    say(f"Estimated cost: {cost}, if every game runs to --max-ticks.")
    _show_what_it_buys(forecast)
    _show_bench(forecast)
    say("Prices:")
    for key, player in players.items():
        price = forecast.prices[key]
        cost = f"{spent_text(forecast.cost(key))} for {forecast.turns[key]} turns"
        say(f"  {player.name}: {cost}, {price.basis}.")
    with printing() as show:
        for notice in notices:
            show(notice)
    _show_games(forecast)


def _show_what_it_buys(forecast: Forecast) -> None:
    plan, limit = forecast.tournament.plan, forecast.tournament.record.limits.max_cost
    affordable, unplayed = len(forecast.affordable), len(forecast.unplayed)
    if plan.adjudicate or plan.until_separated:
        switches = ["--adjudicate"] * plan.adjudicate + ["--until-separated"] * plan.until_separated
        say(f"What {' and '.join(switches)} may save is not counted.")
    if limit is not None:
        spent = (
            f", of which {dollars(spent_usd)} is spent,"
            if (spent_usd := forecast.tournament.spent_usd())
            else ""
        )
        say(
            f"At that cost, the --max-cost of {dollars(limit)}{spent} leaves enough for "
            f"{affordable} of the {unplayed} games to play."
        )
    if forecast.half_width is None:
        say("That is too few to compare all the players. Raise --max-cost, or enter fewer players.")
        return
    after = f" after those {affordable} games" if affordable < unplayed else ""
    say(
        f"Interval to expect{after}: ±{forecast.half_width:.0f} Elo (95%) among players of about equal "
        "strength, and wider for one far ahead or behind. Four times as many games roughly halve it."
    )


def _show_bench(forecast: Forecast) -> None:
    players = forecast.tournament.record.entrants()
    turns = DEFAULT_GAMES * turn_count(Limits().max_ticks)
    charges = ((player, turns * forecast.prices[key].expected_usd) for key, player in players.items())
    cost = spent_text(Cost.towards_limit(charges))
    say(f"`decision-ra bench` would cost {cost} for the same players, at {DEFAULT_GAMES} whole games each.")


def _show_games(forecast: Forecast) -> None:
    say("Games:")
    over_budget = set(forecast.unplayed) - set(forecast.affordable)
    for game in forecast.tournament.games:
        stage = " (finished)" if game.state == "finished" else " (to resume)" if game.was_started else ""
        say(f"[{game.game_id}] {who(game)}{stage}{' (over the budget)' * (game in over_budget)}")
