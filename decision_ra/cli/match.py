"""run-match"""

from pathlib import Path
from typing import Annotated

from typer import Option

from decision_ra.cli import options
from decision_ra.errors import Refused

_SPEC_HELP = (
    "The player in the west: sonnet5, jev, gpt56terra, gemini38f, openrouter:MODEL, local:MODEL@URL, "
    "cpu:beginner|easy|medium|normal, script:idle|greedy|rush|macro|macro-lazy|expert, agent:COMMAND, "
    "python:FILE.py:Class, human or remote. Add '|Name' to give it a display name."
)
_FACTIONS_HELP = "The countries that a and b play. random draws one from the seed. Default: russia,russia."
_HANDICAP_HELP = (
    "Weaken a and b by so many percent, from 0 to 95 in steps of 5: less firepower, less health and "
    "slower production. Default: 0,0."
)
_FROM_HELP = "Fork this game at --turn. The earlier turns are free, and the players default to its own."


def match(
    *,
    a: Annotated[str | None, Option("--a", metavar="SPEC", help=_SPEC_HELP)] = None,
    b: Annotated[str | None, Option("--b", metavar="SPEC", help="The player in the east.")] = None,
    # Eager like --out, so that no refusal is ever recorded in the source.
    fork_from: Annotated[
        Path | None,
        Option("--from", metavar="DIR", help=_FROM_HELP, is_eager=True),
    ] = None,
    turn: Annotated[int | None, Option(metavar="N", help="The first turn that a fork plays anew.")] = None,
    repeat: Annotated[
        int | None,
        Option(metavar="K", help="Play the fork K times, in folders inside --out, and compare them."),
    ] = None,
    jobs: Annotated[
        int | None, Option(metavar="J", help="With --repeat, the forks to play at once. Default: the cores.")
    ] = None,
    game_id: Annotated[
        str | None, Option(metavar="ID", help="A name for the game. Default: a unique one.")
    ] = None,
    max_ticks: options.MaxTicks = None,
    adjudicate: options.Adjudicate = None,
    # Eager, so that the folder can be told why the other options were refused.
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The game's folder. Default: games/ID.", is_eager=True)
    ] = None,
    engine: options.Engine = None,
    seed: Annotated[
        int | None, Option(metavar="N", help="The game's random seed. Default: a new one.")
    ] = None,
    map: Annotated[
        str | None, Option(metavar="NAME", help="A two-player map. An unknown name lists them.")
    ] = None,
    factions: Annotated[str | None, Option(metavar="A,B", help=_FACTIONS_HELP)] = None,
    handicap: Annotated[str | None, Option(metavar="A,B", help=_HANDICAP_HELP)] = None,
    roster: options.Roster = None,
    video: Annotated[
        bool | None, Option("--video/--no-video", help="Default: film it, but not with --repeat.")
    ] = None,
    camera: Annotated[
        str | None,
        Option(
            metavar="auto|map", help="The video follows the action, or shows the whole map. Default: auto."
        ),
    ] = None,
    resume: Annotated[bool, Option("--resume", help="Continue the game in --out.")] = False,
    max_cost: options.MaxCost = None,
    max_time: options.MaxTime = None,
    turn_timeout: options.TurnTimeout = None,
    outage_limit: options.OutageLimit = None,
    listen: options.Listen = None,
    advertise: options.Advertise = None,
) -> None:
    """Play one game of Red Alert between two players."""
    given = dict(locals())
    from decision_ra.cli.match_display import play_and_show
    from decision_ra.match.failure import recording_refusal
    from decision_ra.match.fork import require_outside
    from decision_ra.match.options import MatchOptions
    from decision_ra.records.output import BATCHES

    if repeat is not None or (out and BATCHES["forks"].is_in(out)):
        from decision_ra.batch.options import BatchOptions
        from decision_ra.cli import repeat_display

        if out:
            require_outside(fork_from, out)
        repeat_display.play_and_show(BatchOptions.from_flags(**given))
        return
    del given["repeat"], given["jobs"]
    with recording_refusal(out, fork_from):
        if jobs is not None:
            raise Refused("--jobs applies only to repeated forks.", hint="Add --repeat K, or leave it out.")
        match_options = MatchOptions(**given)
    play_and_show(match_options)
