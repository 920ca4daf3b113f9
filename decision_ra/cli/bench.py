"""decision-ra bench"""

from pathlib import Path
from typing import Annotated

from typer import Option

from decision_ra.cli import options
from decision_ra.errors import Refused

_Fixed = Annotated[str | None, Option(hidden=True)]
"""A tournament's option that the suite settles. It is taken so that the refusal can say why."""


def bench(
    *,
    players: options.Players = None,
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The bench's folder. One that exists is continued or added to."),
    ] = None,
    rounds: Annotated[
        int | None, Option(metavar="N", help="A round is 13 positions of 15 turns. Default: 3.")
    ] = None,
    jobs: options.Jobs = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Only print the turns and their cost.")] = False,
    engine: options.Engine = None,
    roster: options.Roster = None,
    video: options.FilmEach = None,
    max_cost: options.Budget = None,
    max_time: options.MaxTime = None,
    turn_timeout: options.TurnTimeout = None,
    outage_limit: options.OutageLimit = None,
    max_calls: options.MaxCalls = None,
    cluster: options.Cluster = None,
    resume: options.AlwaysResumes = False,
    anchor: _Fixed = None,
    seed: _Fixed = None,
    map: _Fixed = None,
    factions: _Fixed = None,
    max_ticks: _Fixed = None,
) -> None:
    """Score players on a fixed suite of short positions, for far fewer turns than whole games take."""
    given = {name: value for name, value in locals().items() if name not in ("dry_run", "resume")}
    from decision_ra.batch.options import BatchOptions
    from decision_ra.cli.bench_display import play_and_show, show_forecast
    from decision_ra.match.options import flag

    for name in ("anchor", "seed", "map", "factions", "max_ticks"):
        if given.pop(name) is not None:
            raise Refused(
                f"A bench takes no {flag(name)}: its positions are fixed, so that all scores are comparable.",
                hint="Leave it out, or play a tournament.",
            )
    show = show_forecast if dry_run else play_and_show
    show(BatchOptions.from_flags(**given))
