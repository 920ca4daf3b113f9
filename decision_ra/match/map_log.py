"""Writing map.jsonl. It follows from the log, so a game that lacks it is played again."""

import logging
from contextlib import suppress
from pathlib import Path

from decision_ra.engines import load_backend
from decision_ra.errors import ArenaError, Refused
from decision_ra.match.game import BaseGame
from decision_ra.match.plan import check_same_rules
from decision_ra.records import Record
from decision_ra.records.folder import GameFolder
from decision_ra.results.history import GameHistory
from decision_ra.system.files import drop_torn_line, replacing

logger = logging.getLogger(__name__)


class MapLog:
    """It only adds to the frames that fit the log, so that whoever follows the file can go on reading."""

    def __init__(self, folder: GameFolder, game: BaseGame) -> None:
        self._path, self._game = folder.map, game
        self._frames = _fitting_frames(folder)
        drop_torn_line(self._path, self._frames and 1 + self._frames)
        if not self._frames:
            _append(self._path, game.board())

    def record(self) -> None:
        """Call it between `submit` and `advance`."""
        if self._game.turn > self._frames:
            _append(self._path, self._game.frame())
            self._frames += 1


def ensure_map(history: GameHistory) -> None:
    """A game that this install cannot play again stays without one."""
    folder = history.folder
    if _fitting_frames(folder) == len(history.series["a"]):
        return
    try:
        backend = load_backend(history.config.engine.name)
        check_same_rules(history.config, backend)
        with BaseGame.from_config(history.config, backend) as game, replacing(folder.map) as draft:
            _append(draft, game.board())
            for turn in history.iter_turns():
                game.replay(turn.rows, lambda: _append(draft, game.frame()))
    except ArenaError as error:
        logger.info("The game gets no map: %s", error.message)


def _fitting_frames(folder: GameFolder) -> int:
    count, hashes = 0, (row.state_hash for row in folder.read_decisions() if row.slot == "b")
    with suppress(Refused):
        folder.read_board()
        for frame, state_hash in zip(folder.read_frames(), hashes, strict=False):
            if frame.state_hash != state_hash:
                break
            count += 1
    return count


def _append(path: Path, line: Record) -> None:
    with path.open("ab") as file:
        file.write(line.model_dump_json().encode() + b"\n")
