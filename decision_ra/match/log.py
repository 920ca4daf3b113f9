"""The record of a game in play: every call and answer as it comes, and every turn before it is applied."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from decision_ra.errors import is_disk_full
from decision_ra.game.base import SLOTS, Slot
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Answer, Call, Decision, JournalEntry
from decision_ra.results.history import Cost
from decision_ra.system.files import append_lines, drop_torn_line

_CPU_FIELDS = {"schema_version", "turn", "tick", "slot", "stats", "state_hash"}
_RESERVE_BYTES = 256 * 1024


class TurnLedger:
    """One player's calls and answer in one turn."""

    def __init__(self, log: "GameLog", turn: int, slot: Slot) -> None:
        self.calls: list[Call] = []
        self.answer: Answer | None = None
        self._log, self._turn, self._slot = log, turn, slot

    def record(self, call: Call) -> None:
        self._log.journal(JournalEntry(turn=self._turn, slot=self._slot, call=call))

    def record_answer(self, answer: Answer) -> None:
        self._log.journal(JournalEntry(turn=self._turn, slot=self._slot, answer=answer))


class GameLog:
    def __init__(self, folder: GameFolder) -> None:
        self._folder = folder
        self._reserve = folder.path / ".reserve"
        self._ledgers: dict[tuple[int, Slot], TurnLedger] = {}
        self.cost_usd = dict.fromkeys(SLOTS, 0.0)
        self.ran_out_of_space = False
        drop_torn_line(folder.decisions)
        drop_torn_line(folder.journal)
        logged = self.logged_turns()
        self.turns_logged = sum(len(rows) == len(SLOTS) for rows in logged.values())
        for entry in folder.read_journal():
            self._remember(entry)
            if entry.slot in logged.get(entry.turn, ()):
                del self._ledgers[entry.turn, entry.slot]

    def logged_turns(self) -> dict[int, dict[Slot, Decision]]:
        turns: dict[int, dict[Slot, Decision]] = defaultdict(dict)
        for row in self._folder.read_decisions():
            turns[row.turn][row.slot] = row
        return dict(turns)

    def ledger(self, turn: int, slot: Slot) -> TurnLedger:
        return self._ledgers.setdefault((turn, slot), TurnLedger(self, turn, slot))

    def journal(self, entry: JournalEntry) -> None:
        absent = {"call"} if entry.call is None else {"answer"}
        self._append(self._folder.journal, [entry.model_dump_json(exclude=absent)])
        self._remember(entry)

    def append(self, rows: Sequence[Decision]) -> None:
        lines = [row.model_dump_json(include=_CPU_FIELDS if row.briefing is None else None) for row in rows]
        self._append(self._folder.decisions, lines)
        for row in rows:
            self._ledgers.pop((row.turn, row.slot), None)

    def reserve_space(self) -> None:
        """Hold back enough that a full disk still takes the replies in flight and the reason for stopping."""
        self._folder.decisions.touch()
        try:
            self._reserve.write_bytes(b"\xff" * _RESERVE_BYTES)
        except OSError:
            self.release_space()

    def release_space(self) -> None:
        with suppress(OSError):
            self._reserve.unlink()

    def _remember(self, entry: JournalEntry) -> None:
        ledger = self.ledger(entry.turn, entry.slot)
        ledger.answer = entry.answer or ledger.answer
        if entry.call is not None:
            ledger.calls.append(entry.call)
            self.cost_usd[entry.slot] += Cost.of(entry.call.usage).charged_usd

    def _append(self, path: Path, lines: list[str]) -> None:
        encoded = [line.encode() for line in lines]
        try:
            append_lines(path, encoded)
        except OSError as error:
            if not is_disk_full(error):
                raise
            self.ran_out_of_space = True
            self.release_space()
            append_lines(path, encoded)
