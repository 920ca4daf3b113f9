"""What spectators are told of a game or a batch. Nothing here writes to a folder, or takes its lock."""

import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path
from typing import Any

import orjson

from decision_ra.batch.overview import read_overview
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, TICKS_PER_SECOND, Slot, clock
from decision_ra.game.win_probability import win_probability
from decision_ra.records.batch import StoredBatch
from decision_ra.records.cost import Cost, cost_text
from decision_ra.records.folder import GameFolder
from decision_ra.records.hidden import is_hidden, locate
from decision_ra.records.log import Decision
from decision_ra.records.output import SILENT_S
from decision_ra.records.privacy import public_name, public_text
from decision_ra.records.public import PublicFolder, changed
from decision_ra.records.scenes import Frame
from decision_ra.records.status import ENDED_STATES, Status
from decision_ra.results.report_data import command_data, frame_data
from decision_ra.system.text import one_line

_MOST_COMMANDS_SHOWN = 40


class GameFeed:
    def __init__(self, path: Path, *, reveals: bool) -> None:
        self._path, self._reveals = path, reveals
        self._key: str | None = None
        self._turns: list[orjson.Fragment] = []

    def read(self) -> dict[str, Any]:
        """Only new turns are read. A new `key` says that the earlier ones no longer hold."""
        folder = PublicFolder(locate(self._path).path)
        config, result, status = folder.read_config(), folder.read_result(), present_status(folder)
        is_secret = (config.has_human or is_hidden(self._path)) and not (result or self._reveals)
        has_map = folder.map.is_file() and not is_secret
        if (key := f"{config.game_id} {config.started_at} {is_secret} {has_map}") != self._key:
            board = folder.read_board() if has_map else None
            self._key, self._turns = key if board or not has_map else None, []
            self._board, self._costs = board and board.model_dump(), dict.fromkeys(SLOTS, Cost.of(None))
        if not is_secret:
            self._turns = [*self._turns, *self._new_turns(folder, has_map=has_map)]
        scores = result and {slot: each.score for slot, each in result.players.items()}
        return {
            "key": key,
            "players": {
                slot: {"name": one_line(each.name), "kind": each.kind}
                for slot, each in config.players.items()
            },
            "about": f"{config.map.title} · {config.engine.name} engine",
            "limit": clock(config.limits.max_ticks),
            "ticks_per_second": TICKS_PER_SECOND,
            "is_secret": is_secret,
            "state": status.state,
            "message": "" if is_secret or result else public_text(status.message),
            "thinking": status.thinking if status.state == "playing" and not is_secret else (),
            "ending": result
            and {"headline": result.headline(), "winner": result.winner_slot, "scores": scores},
            "has_report": has_final_report(folder),
            "board": self._board,
            "turns": self._turns,
        }

    def _new_turns(self, folder: PublicFolder, *, has_map: bool) -> Iterator[orjson.Fragment]:
        rows = folder.read_decisions(len(SLOTS) * len(self._turns))
        frames = folder.read_frames(len(self._turns))
        for pair in zip(rows, rows, strict=False):
            if (frame := next(frames, None) if has_map else None) is None and has_map:
                return
            yield orjson.Fragment(orjson.dumps(self._turn(folder, {row.slot: row for row in pair}, frame)))

    def _turn(self, folder: PublicFolder, rows: dict[Slot, Decision], frame: Frame | None) -> dict[str, Any]:
        config, a, b = folder.read_config(), rows["a"], rows["b"]
        sides = {}
        for slot, row in rows.items():
            if row.turn >= config.first_turn:
                cost = Cost.of_turn(row, config.players[slot])
                self._costs[slot] = Cost.sum([self._costs[slot], cost])
            commands = [command_data(*pair) for pair in zip_longest(row.commands, row.results)]
            sides[slot] = row.model_dump(include={"thoughts", "waited", "error"}) | {
                "commands": commands[:_MOST_COMMANDS_SHOWN],
                "score": row.stats.score,
                "army": row.stats.army_value,
                "credits": row.stats.credits,
                "cost": cost_text(self._costs[slot]),
            }
        chance = win_probability(a.stats, b.stats, a.tick, config.limits.max_ticks, config.edge_of_a)
        return {
            "clock": clock(a.tick),
            "chance": chance,
            "sides": sides,
            "frame": frame and frame_data(frame),
        }


def has_final_report(folder: GameFolder) -> bool:
    """An earlier one, of the unfinished game, is for its owner."""
    with suppress(OSError):
        return folder.report.stat().st_mtime >= folder.result.stat().st_mtime or (
            present_status(folder).state == "finished"
        )
    return False


def present_status(folder: GameFolder) -> Status:
    """A run that has died without a word counts as suspended."""
    with suppress(Refused, OSError):
        if status := folder.read_status():
            if status.state in ENDED_STATES or time.time() - folder.status.stat().st_mtime < SILENT_S:
                return status
            return changed(status, state="suspended", playing=(), message="Its process has ended.")
    return Status(game_id="", state="finished" if folder.result.exists() else "starting", pid=0, heartbeat=0)


def read_batch_state(batch: StoredBatch) -> dict[str, Any]:
    players = {key: changed(each, name=public_name(each)) for key, each in batch.record.players.items()}
    status = present_status(GameFolder(batch.path))
    overview = read_overview(StoredBatch(batch.path, changed(batch.record, players=players)), status)
    folders = {member.game_id: member.folder for member in batch.record.games}
    humans = {one_line(each.name) for each in players.values() if each.traits.is_human}
    return {
        "kind": batch.record.kind,
        "state": status.state,
        "message": public_text(overview.message),
        "spent": cost_text(overview.cost, overview.max_cost_usd),
        "standings": [vars(each) | {"is_human": each.name in humans} for each in overview.standings],
        "games": [
            game.model_dump(include={"state", "players", "turns", "winner_slot"})
            | {"folder": folders[game.game_id], "how_won": game.how_won, "cost": cost_text(game.cost)}
            for game in overview.games
        ],
    }
