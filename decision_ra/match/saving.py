"""Writing a game folder from the log of a game that was stepped."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from decision_ra.engines import load_backend
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, Slot
from decision_ra.match.fork import write_fork
from decision_ra.match.game import BaseGame
from decision_ra.match.log import encode_entry, encode_row
from decision_ra.match.map_log import MapLog
from decision_ra.match.outputs import refresh_outputs
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.folder import GameFolder, write_record
from decision_ra.records.log import Decision, JournalEntry
from decision_ra.records.output import GAME, hold_folder
from decision_ra.records.public import changed
from decision_ra.results.report import write_report
from decision_ra.results.result import build_result
from decision_ra.system.files import append_lines
from decision_ra.system.text import digest

Log = Sequence[Mapping[Slot, Decision]]


def save_game(config: RuntimeConfig, log: Log, path: Path) -> None:
    """It is played again, for its map and its replay."""
    folder = GameFolder(path)
    with hold_folder(path, GAME):
        if GAME.is_in(path):
            raise Refused(f"{path} holds a game, which is never overwritten.", hint="Choose another folder.")
        config = write_log(config, log, folder)
        with BaseGame.from_config(config, load_backend(config.engine.name)) as game:
            map_log = MapLog(folder, game)
            for rows in log:
                game.replay(rows, map_log.record)
            if game.verdict is None:
                write_report(folder)
                return
            game.save_replay(folder.replay(config.engine.name), with_tracking=True)
        write_record(folder.result, build_result(config, game.standing, game.verdict, folder))
        refresh_outputs(folder)


def write_log(config: RuntimeConfig, log: Log, folder: GameFolder) -> RuntimeConfig:
    """Returns the folder's config. Its id tells the copies of one game apart."""
    rows = [turn[slot] for turn in log for slot in SLOTS]
    branch = digest(repr([(row.state_hash, row.reply) for row in rows]))[:6]
    inherited = len(SLOTS) * (config.first_turn - 1)
    write_fork(changed(config, game_id=f"{config.game_id}-{branch}", video=False), rows[:inherited], folder)
    asked = (row for row in rows[inherited:] if row.briefing is not None)
    entries = (JournalEntry(turn=row.turn, slot=row.slot, answer=row.answer) for row in asked)
    append_lines(folder.journal, list(map(encode_entry, entries)))
    append_lines(folder.decisions, list(map(encode_row, rows[inherited:])))
    return folder.read_config()
