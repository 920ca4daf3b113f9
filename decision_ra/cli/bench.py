"""decision-ra bench"""

from pathlib import Path
from typing import Annotated

from typer import Option

from decision_ra.cli import options
from decision_ra.errors import Refused

_Fixed = Annotated[str | None, Option(hidden=True)]
"""A tournament's option that the ladder settles. It is taken so that the refusal can say why."""


def bench(
    *,
    players: options.Players = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The bench's folder. One that exists is continued or added to."),
    ] = None,
    games: Annotated[
        int | None,
        Option(metavar="N", help="For each player, with earlier runs. Default: 6, or 100 with --precision."),
    ] = None,
    precision: Annotated[
        float | None, Option(metavar="ELO", help="Stop once a player's 95% interval is within ±ELO.")
    ] = None,
    calibrate: Annotated[
        bool,
        Option(
            "--calibrate",
            help="First play the ladder's free games on this install, which then rates by them. "
            "Without players, --games limits them.",
        ),
    ] = False,
    jobs: options.Jobs = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only print the games and their cost.")] = False,
    engine: options.Engine = None,
    seed: Annotated[int | None, Option(metavar="N", help="The first game's seed. Default: 1.")] = None,
    roster: options.Roster = None,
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
    rounds: _Fixed = None,
    anchor: _Fixed = None,
    map: _Fixed = None,
    factions: _Fixed = None,
    handicap: _Fixed = None,
    max_ticks: _Fixed = None,
) -> None:
    """Rate players on one fixed scale, by whole games against a ladder of free opponents."""
    given = {
        name: value for name, value in locals().items() if name not in ("calibrate", "dry_run", "resume")
    }
    from decision_ra.batch.options import BatchOptions
    from decision_ra.cli.bench_display import calibrate_and_show, play_and_show, show_forecast
    from decision_ra.match.options import flag

    if given.pop("rounds") is not None:
        raise Refused("A bench takes no --rounds.", hint="Give --games, which is 6 by default.")
    for name in ("anchor", "map", "factions", "handicap", "max_ticks"):
        if given.pop(name) is not None:
            raise Refused(
                f"A bench takes no {flag(name)}: the ladder settles that for all players alike.",
                hint="Leave it out, or play a tournament.",
            )
    batch = BatchOptions.from_flags(**given)
    if not calibrate or calibrate_and_show(batch, is_dry_run=dry_run):
        (show_forecast if dry_run else play_and_show)(batch)
