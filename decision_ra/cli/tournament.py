"""decision-ra tournament"""

from pathlib import Path
from typing import Annotated

from typer import Option

from decision_ra.cli import options

_MAP_HELP = "Repeat it for a pool; each round takes the next map. Default: all of the engine's."


def tournament(
    *,
    players: Annotated[
        list[str] | None, Option("--player", metavar="SPEC", help="Repeat it for each player.")
    ] = None,
    anchor: Annotated[
        str | None, Option(metavar="SPEC", help="Play everyone against this player only.")
    ] = None,
    rounds: Annotated[
        int | None, Option(metavar="N", help="A round is one seed, played from both sides. Default: 1.")
    ] = None,
    jobs: Annotated[
        int | None, Option(metavar="J", help="Games at once. Default: the cores, or the cluster's threads.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The tournament's folder. One that exists is continued.")
    ] = None,
    dry_run: Annotated[
        bool, Option("--dry-run", help="Only print the games, their cost and the interval to expect.")
    ] = False,
    engine: options.Engine = None,
    seed: Annotated[int | None, Option(metavar="N", help="The first round's seed. Default: 1.")] = None,
    maps: Annotated[list[str] | None, Option("--map", metavar="NAME", help=_MAP_HELP)] = None,
    factions: options.Factions = None,
    roster: options.Roster = None,
    max_ticks: options.MaxTicks = None,
    video: Annotated[bool | None, Option("--video/--no-video", help="Default: no videos.")] = None,
    max_cost: Annotated[
        float | None, Option(metavar="USD", help="For the whole tournament, earlier runs too.")
    ] = None,
    max_time: options.MaxTime = None,
    turn_timeout: options.TurnTimeout = None,
    outage_limit: options.OutageLimit = None,
    max_calls: Annotated[
        int | None, Option(metavar="N", help="Calls at once to one provider. Default: 32.")
    ] = None,
    cluster: Annotated[
        str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
    ] = None,
    # A tournament always resumes, but run-match's flag should do no harm.
    resume: Annotated[bool, Option("--resume", hidden=True)] = False,
) -> None:
    """Play a round robin, or go on with one, and rate its players."""
    from decision_ra.cli import tournament_display
    from decision_ra.match.options import MatchOptions
    from decision_ra.tournament.options import TournamentOptions

    match = MatchOptions(
        engine=engine,
        seed=seed,
        factions=factions,
        roster=roster,
        video=video,
        max_ticks=max_ticks,
        max_cost=max_cost,
        max_time=max_time,
        turn_timeout=turn_timeout,
        outage_limit=outage_limit,
    )
    show = tournament_display.show_forecast if dry_run else tournament_display.play_and_show
    show(
        TournamentOptions(
            out=out,
            players=tuple(players or ()),
            anchor=anchor,
            rounds=rounds,
            maps=tuple(name for text in maps or () for name in text.split(",")),
            jobs=jobs,
            max_calls=max_calls,
            cluster=cluster,
            match=match,
        )
    )
