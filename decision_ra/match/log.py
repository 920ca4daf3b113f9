"""The record of a game in play: every call and answer as it comes, and every turn before it is applied."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from decision_ra.errors import disk_full, is_disk_full
from decision_ra.game.base import SLOTS, Slot
from decision_ra.records.cost import Cost
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Answer, Call, Decision, JournalEntry, calls_by_turn, total_usage
from decision_ra.system.files import append_lines, drop_torn_line

_CPU_FIELDS = {"schema_version", "turn", "tick", "slot", "stats", "state_hash"}
_RESERVE_BYTES = 256 * 1024


def encode_row(row: Decision) -> bytes:
    is_cpu = row.briefing is None and not row.waited
    return row.model_dump_json(include=_CPU_FIELDS if is_cpu else None).encode()


def encode_entry(entry: JournalEntry) -> bytes:
    return entry.model_dump_json(exclude={name for name, value in entry if value is None}).encode()


@dataclass
class TurnRecord:
    """One player's calls and answer in a turn that is not logged yet."""

    calls: list[Call] = field(default_factory=list)
    answer: Answer | None = None


class GameLog:
    def __init__(self, folder: GameFolder, first_turn: int = 1) -> None:
        self._folder = folder
        self._reserve = folder.path / ".reserve"
        self._records: dict[tuple[int, Slot], TurnRecord] = defaultdict(TurnRecord)
        self._ran_out_of_space = False
        self.cost_usd = dict.fromkeys(SLOTS, 0.0)
        """Without this run's calls in flight."""
        self.pending_usd = dict.fromkeys(SLOTS, 0.0)
        drop_torn_line(folder.decisions)
        drop_torn_line(folder.journal)
        logged = self.logged_turns()
        self.turns_logged = sum(len(rows) == len(SLOTS) for rows in logged.values())
        self.last_turn_begun = max(logged, default=0)
        own_rows = (row for turn, rows in logged.items() if turn >= first_turn for row in rows.values())
        for (_, slot), calls in calls_by_turn(folder.read_journal(), own_rows).items():
            self.cost_usd[slot] += Cost.of(total_usage(calls)).charged_usd
        unlogged = [entry for entry in folder.read_journal() if entry.slot not in logged.get(entry.turn, ())]
        for key, calls in calls_by_turn(unlogged, (), with_texts=True).items():
            self._records[key].calls = calls
        for entry in unlogged:
            self.last_turn_begun = max(self.last_turn_begun, entry.turn)
            if entry.answer:
                self._records[entry.turn, entry.slot].answer = entry.answer

    def logged_turns(self) -> dict[int, dict[Slot, Decision]]:
        turns: dict[int, dict[Slot, Decision]] = defaultdict(dict)
        for row in self._folder.read_decisions():
            turns[row.turn][row.slot] = row
        return dict(turns)

    def record_of(self, turn: int, slot: Slot) -> TurnRecord:
        return self._records[turn, slot]

    def journal(self, entry: JournalEntry) -> None:
        self._append(self._folder.journal, [encode_entry(entry)])
        record = self.record_of(entry.turn, entry.slot)
        record.answer = entry.answer or record.answer
        self.pending_usd[entry.slot] = Cost.of(entry.pending.usage).charged_usd if entry.pending else 0
        if entry.call is not None:
            record.calls.append(entry.call)
            self.cost_usd[entry.slot] += Cost.of(entry.call.usage).charged_usd

    def append(self, rows: Sequence[Decision]) -> None:
        self._append(self._folder.decisions, [encode_row(row) for row in rows])
        for row in rows:
            self._records.pop((row.turn, row.slot), None)

    def reserve_space(self) -> None:
        """Hold back enough that a full disk still takes the replies in flight and the reason for stopping."""
        self._folder.decisions.touch()
        try:
            self._reserve.write_bytes(b"\xff" * _RESERVE_BYTES)
        except OSError as error:
            self._ran_out_of_space = is_disk_full(error)
            self.release_space()

    def check_space(self) -> None:
        """Without the reserve, a reply could be paid for and then not fit."""
        if self._ran_out_of_space:
            raise disk_full(self._folder.path)

    def release_space(self) -> None:
        with suppress(OSError):
            self._reserve.unlink()

    def _append(self, path: Path, lines: list[bytes]) -> None:
        try:
            append_lines(path, lines)
        except OSError as error:
            if not is_disk_full(error):
                raise
            self._ran_out_of_space = True
            self.release_space()
            append_lines(path, lines)
