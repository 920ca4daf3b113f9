"""run-match"""

from pathlib import Path
from typing import Annotated

from typer import Option

from decision_ra.cli import options

_SPEC_HELP = (
    "The west's player: sonnet5, jev, gpt56terra, gemini38f, openrouter:MODEL, local:MODEL@URL, "
    "cpu:beginner|easy|medium|normal, script:idle|rush|macro, agent:COMMAND or remote. '|Name' names it."
)


def match(
    *,
    a: Annotated[str | None, Option("--a", metavar="SPEC", help=_SPEC_HELP)] = None,
    b: Annotated[str | None, Option("--b", metavar="SPEC", help="The east's player.")] = None,
    game_id: Annotated[str | None, Option(metavar="ID", help="Default: a unique one.")] = None,
    max_ticks: options.MaxTicks = None,
    # Eager, so that the folder can be told why the other options were refused.
    out: Annotated[Path | None, Option(metavar="DIR", help="Default: games/ID.", is_eager=True)] = None,
    engine: options.Engine = None,
    seed: Annotated[int | None, Option(metavar="N", help="Default: one is drawn and recorded.")] = None,
    map_name: Annotated[str | None, Option("--map", metavar="NAME", help="A two-player map.")] = None,
    factions: options.Factions = None,
    roster: options.Roster = None,
    video: Annotated[bool | None, Option("--video/--no-video", help="Default: film the game.")] = None,
    resume: Annotated[bool, Option("--resume", help="Continue the game in --out.")] = False,
    max_cost: options.MaxCost = None,
    max_time: options.MaxTime = None,
    turn_timeout: options.TurnTimeout = None,
    outage_limit: options.OutageLimit = None,
    listen: Annotated[
        str | None, Option(metavar="HOST:PORT", help="Where a remote player joins. Default: loopback.")
    ] = None,
    advertise: Annotated[
        str | None, Option(metavar="HOST[:PORT]", help="The address that a remote player is told.")
    ] = None,
) -> None:
    """Play one game of Red Alert between two players."""
    from decision_ra.cli.display import play_and_show
    from decision_ra.match.options import MatchOptions
    from decision_ra.players.protocol import Hosting

    play_and_show(
        MatchOptions(
            a=a,
            b=b,
            game_id=game_id,
            out=out,
            engine=engine,
            seed=seed,
            map=map_name,
            factions=factions,
            roster=roster,
            video=video,
            resume=resume,
            max_ticks=max_ticks,
            max_cost=max_cost,
            max_time=max_time,
            turn_timeout=turn_timeout,
            outage_limit=outage_limit,
            hosting=Hosting(listen, advertise),
        )
    )
