"""What the overlay shows at each tick, from the game's log."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, product

from decision_ra.game.base import SLOTS, TICKS_PER_SECOND, Slot, turn_tick
from decision_ra.render.options import RenderOptions
from decision_ra.results.history import GameHistory, Snapshot
from decision_ra.system.text import one_line

THOUGHT_LENGTH = 280
_READ_PER_SECOND = 20
"""Characters, as in subtitles."""
_SHORTEST_HOLD_S = 3


@dataclass(frozen=True)
class Thought:
    tick: int
    text: str


class Timeline:
    def __init__(
        self,
        snapshots: list[Snapshot],
        thoughts: dict[Slot, list[Thought]],
        options: RenderOptions,
        handovers: Sequence[int] = (),
        last_chances: Mapping[Slot, float] | None = None,
    ):
        """`handovers` are the ticks at which a fork's players take over. `last_chances` is for a cutoff."""
        self.snapshots = snapshots
        self.last_chances = last_chances
        self._schedules: dict[Slot, list[tuple[float, Thought | None]]] = {slot: [] for slot in SLOTS}
        # No thought stays up after a handover, where it would stand under another player's name.
        for slot, (start, end) in product(SLOTS, pairwise([0, *handovers, math.inf])):
            own = [thought for thought in thoughts[slot] if start <= thought.tick < end]
            shown = [entry for entry in _schedule(own, options) if entry[0] < end]
            self._schedules[slot] += [(start, None), *shown]

    @classmethod
    def of(cls, game: GameHistory, options: RenderOptions) -> "Timeline":
        thoughts = {
            slot: [Thought(t.tick, text) for t in turns if (text := one_line(t.thoughts, THOUGHT_LENGTH))]
            for slot, turns in game.series.items()
        }
        handovers = [turn_tick(each.last_turn + 1) for each in game.inherited]
        chances = None if game.is_decided else {slot: game.win_probabilities[slot][-1] for slot in SLOTS}
        return cls(game.snapshots, thoughts, options, handovers, chances)

    def snapshot_index(self, tick: float) -> int:
        return max(0, bisect_right(self.snapshots, tick, key=lambda snapshot: snapshot.tick) - 1)

    def thought(self, slot: Slot, tick: float) -> Thought | None:
        schedule = self._schedules[slot]
        index = bisect_right(schedule, tick, key=lambda entry: entry[0])
        return schedule[index - 1][1] if index else None

    def busiest_tick(self) -> float:
        """The middle of the turn with the most losses or, if there was no fight, with the most assets."""

        def activity(turn: tuple[Snapshot, Snapshot]) -> tuple[int, int, int]:
            before, after = turn
            return (
                after.total("value_lost") - before.total("value_lost"),
                after.total("assets_value"),
                after.tick,
            )

        before, after = max(pairwise(self.snapshots), key=activity, default=(self.snapshots[0],) * 2)
        return (before.tick + after.tick) / 2


def _schedule(thoughts: list[Thought], options: RenderOptions) -> list[tuple[float, Thought]]:
    """When each thought appears. Turns pass faster than anyone reads, so older ones are skipped."""
    schedule: list[tuple[float, Thought]] = []
    free_at: float = options.from_tick
    for index, thought in enumerate(thoughts):
        if index + 1 < len(thoughts) and thoughts[index + 1].tick <= free_at:
            continue
        start = max(free_at, thought.tick)
        schedule.append((start, thought))
        seconds = max(_SHORTEST_HOLD_S, len(thought.text) / _READ_PER_SECOND)
        free_at = start + seconds * options.speed * TICKS_PER_SECOND
    return schedule
