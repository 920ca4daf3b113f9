"""A tournament's dry run: the summary, each player's price, any notices, and then the games."""

import asyncio

from decision_ra.bench import suite
from decision_ra.cli.batch_display import who
from decision_ra.cli.terminal import printing, say
from decision_ra.cli.tournament_display import outline
from decision_ra.events import Event
from decision_ra.records.cost import spent_text
from decision_ra.system.text import dollars
from decision_ra.tournament.config import TournamentOptions
from decision_ra.tournament.forecast import Forecast
from decision_ra.tournament.run import dry_run


def show_forecast(options: TournamentOptions) -> None:
    notices: list[Event] = []
    forecast = asyncio.run(dry_run(options, notices.append))
    players = forecast.state.config.players
    say(f"{outline(forecast.state)}.")
    cost = spent_text(sum(map(forecast.cost_usd, players)), forecast.state.has_unknown_cost)
    say(f"Estimated cost: {cost}, if every game runs to --max-ticks.")
    _show_what_it_buys(forecast)
    _show_bench(forecast)
    say("Prices:")
    for key, player in players.items():
        price = forecast.prices[key]
        cost = f"{spent_text(forecast.cost_usd(key), player.pays_for_itself)} for {forecast.turns[key]} turns"
        say(f"  {player.name}: {cost}, {price.basis}.")
    with printing() as show:
        for notice in notices:
            show(notice)
    _show_games(forecast)


def _show_what_it_buys(forecast: Forecast) -> None:
    config, affordable, unplayed = forecast.state.config, len(forecast.affordable), len(forecast.unplayed)
    if config.adjudicate or config.until_separated:
        switches = ["--adjudicate"] * config.adjudicate + ["--until-separated"] * config.until_separated
        say(f"What {' and '.join(switches)} may save is not counted.")
    if config.limits.max_cost is not None:
        spent = (
            f", of which {dollars(spent_usd)} is spent," if (spent_usd := forecast.state.spent_usd()) else ""
        )
        say(
            f"At that cost, the --max-cost of {dollars(config.limits.max_cost)}{spent} leaves enough for "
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
    config = forecast.state.config
    benched = [key for key, player in config.players.items() if player.kind != "cpu"]
    if not benched:
        return
    turns = len(suite.positions(config.setup.install.engine)) * suite.TURNS
    cost = spent_text(
        turns * sum(forecast.prices[key].expected_usd for key in benched), forecast.state.has_unknown_cost
    )
    without = ", without the cpu players, which it cannot take" * (len(benched) < len(config.players))
    say(f"`decision-ra bench` would cost {cost} for the same players at {turns} turns each{without}.")


def _show_games(forecast: Forecast) -> None:
    say("Games:")
    over_budget = set(forecast.unplayed) - set(forecast.affordable)
    for game in forecast.state.games:
        stage = " (finished)" if game.stage == "finished" else " (to resume)" if game.was_started else ""
        say(f"[{game.game_id}] {who(game)}{stage}{' (over the budget)' * (game in over_budget)}")
