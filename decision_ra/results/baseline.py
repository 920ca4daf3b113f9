"""What profiles are compared with: games of script:macro, cut off where the player's own games ended."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from decision_ra.game.base import Slot, turn_count
from decision_ra.game.setup import EngineInfo
from decision_ra.records import Record
from decision_ra.records.folder import read_record
from decision_ra.results.history import GameHistory
from decision_ra.results.profile import PlayTotals, count_play

BASELINE_SPEC = "script:macro"
MEASURED_FOLDER = Path(__file__).with_name("baselines")


class Baseline(Record):
    engine: EngineInfo
    interface_version: int
    by_turn: tuple[tuple[int, ...], ...]
    """The `PlayTotals` of all its games after each turn. A game that has ended by then counts whole."""

    @classmethod
    def of(cls, sides: Sequence[tuple[GameHistory, Slot]]) -> "Baseline":
        games = [_totals_by_turn(game, slot) for game, slot in sides]
        turns = range(max(map(len, games)))
        config = sides[0][0].config
        return cls(
            engine=config.engine,
            interface_version=config.interface_version,
            by_turn=tuple(
                tuple(map(int, PlayTotals.add(game[min(turn, len(game) - 1)] for game in games)))
                for turn in turns
            ),
        )

    @classmethod
    def measured(cls, engine: str) -> "Baseline":
        """As studies.measure_baseline wrote it."""
        return read_record(MEASURED_FOLDER / f"{engine}.json", cls)

    @property
    def games(self) -> int:
        return int(PlayTotals(*self.by_turn[0]).games)

    def over(self, lengths: Iterable[int]) -> PlayTotals:
        """What to expect of games that last so many ticks."""
        rows = (self.by_turn[min(turn_count(ticks), len(self.by_turn)) - 1] for ticks in lengths)
        return PlayTotals(*(total / self.games for total in PlayTotals.add(rows)))


def _totals_by_turn(game: GameHistory, slot: Slot) -> list[PlayTotals]:
    return [
        PlayTotals.of(after.tick, after.stats[slot], count_play(game.series[slot][:turn]))
        for turn, after in enumerate(game.snapshots[1:], 1)
    ]
