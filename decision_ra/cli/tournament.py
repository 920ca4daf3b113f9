"""decision-ra tournament"""

from pathlib import Path
from typing import Annotated

from typer import Option

from decision_ra.cli import options

_MAP_HELP = "Repeat it for several maps; each round takes the next. Default: all of the engine's maps."
_FACTIONS_HELP = (
    "The countries of the west and the east, or random. Repeat it, and the rounds take them in turn. "
    "Default: russia,russia."
)
_HANDICAP_HELP = (
    "A percentage for each --player in order, and then one for any --anchor. It follows the player to "
    "either side. Default: what the player is entered with, or 0."
)
_UNTIL_SEPARATED_HELP = "Play only the comparisons that are still open, for at most --rounds, by default 50."


def tournament(
    *,
    players: options.Players = None,
    anchor: Annotated[
        str | None, Option(metavar="SPEC", help="Play everyone against this player only.")
    ] = None,
    rounds: Annotated[
        int | None, Option(metavar="N", help="A round is one seed, played from both sides. Default: 1.")
    ] = None,
    until_separated: Annotated[
        bool | None, Option("--until-separated/--no-until-separated", help=_UNTIL_SEPARATED_HELP)
    ] = None,
    adjudicate: options.Adjudicate = None,
    jobs: options.Jobs = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The tournament's folder. One that exists is continued.")
    ] = None,
    like: Annotated[
        Path | None,
        Option(metavar="DIR", help="Begin with this tournament's players and settings, but not its games."),
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only print the cost, the interval to expect and the games.")
    ] = False,
    engine: options.Engine = None,
    seed: Annotated[int | None, Option(metavar="N", help="The first round's seed. Default: 1.")] = None,
    maps: Annotated[list[str] | None, Option("--map", metavar="NAME", help=_MAP_HELP)] = None,
    faction_pairs: Annotated[
        list[str] | None, Option("--factions", metavar="A,B", help=_FACTIONS_HELP)
    ] = None,
    handicap: Annotated[str | None, Option(metavar="A,B,...", help=_HANDICAP_HELP)] = None,
    roster: options.Roster = None,
    max_ticks: options.MaxTicks = None,
    video: options.FilmEach = None,
    max_cost: options.Budget = None,
    max_time: options.MaxTime = None,
    turn_timeout: options.TurnTimeout = None,
    outage_limit: options.OutageLimit = None,
    max_calls: options.MaxCalls = None,
    cluster: options.Cluster = None,
    listen: options.Listen = None,
    advertise: options.Advertise = None,
    resume: options.AlwaysResumes = False,
) -> None:
    """Play or continue a round robin, and rate its players."""
    given = {name: value for name, value in locals().items() if name not in ("dry_run", "resume")}
    from decision_ra.batch.options import BatchOptions
    from decision_ra.cli.forecast_display import show_forecast
    from decision_ra.cli.tournament_display import play_and_show

    given["maps"] = [name for text in maps or () for name in text.split(",")]
    show = show_forecast if dry_run else play_and_show
    show(BatchOptions.from_flags(**given))
