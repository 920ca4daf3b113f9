"""decision-ra rate"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from decision_ra.cli.terminal import printing, say

if TYPE_CHECKING:
    from decision_ra.ratings.table import Ratings


def rate(
    folders: Annotated[
        list[Path], Argument(metavar="DIR...", help="Folders or zips that hold games, at any depth.")
    ],
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="Where to write. The default is the one folder given, or ./ratings."),
    ] = None,
    engine: Annotated[
        str | None, Option(metavar="openra|lite", help="Rate only this engine's games.")
    ] = None,
    max_ticks: Annotated[
        int | None, Option(metavar="N", help="Rate only games with this --max-ticks.")
    ] = None,
    interface_version: Annotated[
        int | None, Option(metavar="N", help="Rate only games of this interface version.")
    ] = None,
    pins: Annotated[
        list[str] | None,
        Option(
            "--pin",
            metavar="NAME=RATING",
            help="Give a player exactly this rating. Repeat it for several. They replace the saved pins.",
        ),
    ] = None,
    no_pins: Annotated[bool, Option("--no-pins", help="Remove the pins that are saved in --out.")] = False,
) -> None:
    """Rate players from finished games, and write a leaderboard."""
    from decision_ra.ratings import rate as rating
    from decision_ra.ratings.pins import given_pins
    from decision_ra.records.output import SITE_NAME

    # A published site has a leaderboard of its own, which must not be overwritten.
    is_own_folder = len(folders) == 1 and folders[0].is_dir() and not (folders[0] / SITE_NAME).exists()
    out = out or (folders[0] if is_own_folder else Path("ratings"))
    engine = engine and engine.strip().lower()
    with printing() as emit:
        ratings = rating.rate(
            folders, out, engine, max_ticks, interface_version, given_pins(pins, no_pins), emit
        )
    show_ratings(ratings, out)


def show_ratings(ratings: "Ratings", out: Path) -> None:
    from decision_ra.catalogue.entry import describe_left_out
    from decision_ra.ratings.table import CSV_NAME, JSON_NAME, PAGE_NAME
    from decision_ra.ratings.verdict import CLEAR_GAP, describe_best, describe_intervals

    conditions = ratings.conditions
    games = f"{ratings.games} game{'s' * (ratings.games != 1)}"
    games += f" of up to {conditions.max_ticks} ticks"
    for warning in ratings.warnings():
        say(warning)
    say(f"Ratings from {games} on {conditions.engine}, with 95% intervals:")
    for group in range(1, len(ratings.groups) + 1):
        if not ratings.connected:
            say(f"Group {group}")
        _show_group(ratings, group)
        say(describe_best(ratings, group))
    if any(player.tier > 1 for player in ratings.players):
        say(CLEAR_GAP)
    for note in describe_intervals(ratings):
        say(note)
    if not ratings.connected:
        say("These groups are not connected by any game, so compare ratings only within a group.")
    if ratings.left_out:
        say(f"Left out: {describe_left_out(ratings.left_out)}.")
    if {"engine", "max_ticks", "interface_version"} & ratings.left_out.keys():
        say(
            "To rate those instead, run `decision-ra rate` with --engine, --max-ticks or --interface-version."
        )
    say(f"Wrote {out / PAGE_NAME}, with {JSON_NAME} and {CSV_NAME} beside it.")


def _show_group(ratings: "Ratings", group: int) -> None:
    from rich.cells import cell_len, set_cell_size

    from decision_ra.results.profile import FLAWS

    width, tier = max(cell_len(player.name) for player in ratings.players), 1
    for player in (player for player in ratings.players if player.group == group):
        if player.tier > tier:
            say("     -- clear gap --")
        tier = player.tier
        say(
            f"{player.rank:3}  {set_cell_size(player.name, width)}  {player.rating:4.0f}  "
            f"({player.low:4.0f} to {player.high:4.0f})  "
            f"won {player.wins}, drew {player.draws}, lost {player.losses}"
            + f"  (agent{', cost unknown' * (player.cost_per_game_usd is None)})" * player.is_agent
            + "  (human)" * player.is_human
        )
        if player.model:
            say(f"     {player.caption}")
        if player.level and ratings.ladder and player.name not in ratings.ladder.players:
            say(f"     {player.level}")
        if player.profile.flaws:
            say(f"     ! {'. '.join(FLAWS[flaw] for flaw in player.profile.flaws)}.")
