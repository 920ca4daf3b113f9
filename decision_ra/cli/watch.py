"""decision-ra watch"""

from pathlib import Path
from typing import Annotated

from typer import Argument


def watch(folder: Annotated[Path, Argument(metavar="DIR", help="A finished game's folder.")]) -> None:
    """Open a game's replay in OpenRA itself, with its own controls."""
    from decision_ra.cli.terminal import say
    from decision_ra.engines.openra.watch import install_for, open_replay
    from decision_ra.records.folder import GameFolder

    game = GameFolder(folder)
    install = install_for(game)
    say(f"Opening the replay in OpenRA {install.version}. Close its window to return.")
    open_replay(install, game.replay("openra"))
