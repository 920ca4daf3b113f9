"""decision-ra rate"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def rate(
    folders: Annotated[list[Path], Argument(metavar="DIR...", help="Folders that hold games, at any depth.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Default: DIR if only one is given, else ./ratings.")
    ] = None,
    engine: Annotated[
        str | None, Option(metavar="openra|lite", help="Rate only this engine's games.")
    ] = None,
    max_ticks: Annotated[int | None, Option(metavar="N", help="Rate only games with this tick cap.")] = None,
) -> None:
    """Rate players from finished games, and write a leaderboard."""
    from decision_ra.cli.standings import show_ratings
    from decision_ra.tournament.rating import rate as rating

    out = out or (folders[0] if len(folders) == 1 else Path("ratings"))
    show_ratings(rating.rate(folders, out, engine and engine.strip().lower(), max_ticks), out)
