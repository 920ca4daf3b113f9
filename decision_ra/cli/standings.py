"""Ratings as plain lines."""

from pathlib import Path

from rich.cells import cell_len, set_cell_size

from decision_ra.cli.terminal import say
from decision_ra.tournament.rating.collect import describe_left_out
from decision_ra.tournament.rating.table import CSV_NAME, JSON_NAME, PAGE_NAME, Ratings

_MOST_DAMAGE_SHOWN = 5


def show_ratings(ratings: Ratings, out: Path) -> None:
    conditions = ratings.conditions
    games = f"{ratings.games} game{'s' * (ratings.games != 1)}"
    say(f"Ratings from {games} on {conditions.engine} to {conditions.max_ticks} ticks, with 95% intervals:")
    width = max(cell_len(player.name) for player in ratings.players)
    group = None
    for player in ratings.players:
        if not ratings.connected and player.group != group:
            group = player.group
            say(f"Group {group}")
        say(
            f"{player.rank:3}  {set_cell_size(player.name, width)}  {player.rating:4.0f}  "
            f"({player.low:4.0f} to {player.high:4.0f})  "
            f"won {player.wins}, drew {player.draws}, lost {player.losses}"
        )
    if not ratings.connected:
        say("These groups are not connected by any game, so a rating compares only within its group.")
    if ratings.left_out:
        say(f"Left out: {describe_left_out(ratings.left_out)}.")
    if {"engine", "max_ticks"} & ratings.left_out.keys():
        say("To rate another pool of games, give `decision-ra rate` its --engine or --max-ticks.")
    for detail in [game.detail for game in ratings.left_out_games if game.detail][:_MOST_DAMAGE_SHOWN]:
        say(f"  {detail}")
    say(f"Wrote {out / PAGE_NAME}, with {JSON_NAME} and {CSV_NAME} beside it.")
