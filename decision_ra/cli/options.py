"""The options that more than one command takes."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Folder = Annotated[Path, Argument(metavar="DIR", help="A game's folder: the --out of its match.")]
Engine = Annotated[
    str | None,
    Option(
        metavar="auto|openra|lite",
        help="Default: DECISION_RA_ENGINE, or else OpenRA if it is set up, or else lite.",
    ),
]
Roster = Annotated[Path | None, Option(metavar="FILE", help="A TOML file of your own presets.")]
MaxTicks = Annotated[
    int | None,
    Option(
        metavar="N",
        help="The higher score wins after this many ticks. Default: 30000, which is 20 game-minutes.",
    ),
]
Adjudicate = Annotated[
    bool | None,
    Option("--adjudicate/--no-adjudicate", help="End a game once its winner is clear. Default: no."),
]
MaxCost = Annotated[float | None, Option(metavar="USD", help="Suspend once this much is spent.")]
MaxTime = Annotated[float | None, Option(metavar="SECONDS", help="Suspend after playing this long.")]
TurnTimeout = Annotated[
    float | None, Option(metavar="SECONDS", help="The deadline for one answer. Default: 300.")
]
OutageLimit = Annotated[
    float | None, Option(metavar="SECONDS", help="Suspend when a provider is down this long. Default: 600.")
]
Listen = Annotated[
    str | None, Option(metavar="HOST:PORT", help="Where a human or a remote player joins. Default: loopback.")
]
Advertise = Annotated[
    str | None, Option(metavar="HOST[:PORT]", help="The address that others are told, if they need another.")
]

Players = Annotated[
    list[str] | None,
    Option("--player", metavar="SPEC", help="A player, as for run-match --a. Repeat it for each."),
]
Jobs = Annotated[
    int | None, Option(metavar="J", help="Games at once. Default: the cores, or the cluster's threads.")
]
FilmEach = Annotated[bool | None, Option("--video/--no-video", help="Film each game. Default: no.")]
Budget = Annotated[
    float | None, Option(metavar="USD", help="The budget for all games, including earlier runs.")
]
MaxCalls = Annotated[
    int | None, Option(metavar="N", help="The most calls at once to one provider. Default: 32.")
]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")]
AlwaysResumes = Annotated[bool, Option("--resume", hidden=True)]
"""run-match's flag, which a command that always resumes accepts and ignores."""
