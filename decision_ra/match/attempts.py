"""Setting an unfinished game aside, so that a new one can have its folder."""

import itertools
import re
from pathlib import Path

from decision_ra.records.folder import REPLAY_NAMES, GameFolder


def set_aside(folder: GameFolder, game_id: str) -> Path:
    """Move the game's own files, and no others, to attempts/. Safe to repeat after a crash."""
    name = re.sub(r"[^\w.-]|^\.", "_", game_id)
    names = (name if number == 1 else f"{name}-{number}" for number in itertools.count(1))
    targets = (folder.path / "attempts" / name for name in names)
    target = next(path for path in targets if not (path / folder.config.name).exists())
    target.mkdir(parents=True, exist_ok=True)
    files = [
        folder.decisions,
        folder.journal,
        folder.engine_log,
        folder.report,
        folder.validation,
        folder.status,
        *map(folder.replay, REPLAY_NAMES),
        *folder.path.glob("agent-?.log"),
        folder.config,  # Last, since it is what marks the folder as holding a game.
    ]
    for path in files:
        if path.exists():
            path.replace(target / path.name)
    return target
