"""What the overlay tells at each tick, from the game's log."""

from bisect import bisect_right
from dataclasses import dataclass
from itertools import pairwise

from decision_ra.game.base import SLOTS, TICKS_PER_SECOND, Slot
from decision_ra.game.standing import Stats
from decision_ra.records.folder import GameFolder
from decision_ra.records.result import Result
from decision_ra.render.options import RenderOptions
from decision_ra.system.text import one_line

THOUGHT_LENGTH = 280
_READ_PER_SECOND = 20
"""Characters, as in subtitles."""
_SHORTEST_HOLD_S = 3


@dataclass(frozen=True)
class Sample:
    tick: int
    stats: dict[Slot, Stats]

    def total(self, stat: str) -> int:
        return sum(getattr(stats, stat) for stats in self.stats.values())


@dataclass(frozen=True)
class Thought:
    tick: int
    text: str


class Timeline:
    def __init__(self, samples: list[Sample], thoughts: dict[Slot, list[Thought]], options: RenderOptions):
        self.samples = samples
        self._schedules = {slot: _schedule(thoughts[slot], options) for slot in SLOTS}

    @classmethod
    def read(cls, folder: GameFolder, result: Result, options: RenderOptions) -> "Timeline":
        stats: dict[int, dict[Slot, Stats]] = {}
        thoughts: dict[Slot, list[Thought]] = {slot: [] for slot in SLOTS}
        for row in folder.read_decisions():
            stats.setdefault(row.tick, {})[row.slot] = row.stats
            if text := one_line(row.thoughts, THOUGHT_LENGTH):
                thoughts[row.slot].append(Thought(row.tick, text))
        stats[result.end_tick] = {slot: result.players[slot].stats for slot in SLOTS}
        samples = [Sample(tick, both) for tick, both in sorted(stats.items()) if len(both) == len(SLOTS)]
        return cls(samples, thoughts, options)

    def sample_index(self, tick: float) -> int:
        return max(0, bisect_right(self.samples, tick, key=lambda sample: sample.tick) - 1)

    def thought(self, slot: Slot, tick: float) -> Thought | None:
        schedule = self._schedules[slot]
        index = bisect_right(schedule, tick, key=lambda entry: entry[0])
        return schedule[index - 1][1] if index else None

    def busiest_tick(self) -> float:
        """The middle of the turn in which most was lost; without a fight, when most stood on the map."""

        def business(turn: tuple[Sample, Sample]) -> tuple[int, int, int]:
            before, after = turn
            return (
                after.total("value_lost") - before.total("value_lost"),
                after.total("assets_value"),
                after.tick,
            )

        before, after = max(pairwise(self.samples), key=business, default=(self.samples[0],) * 2)
        return (before.tick + after.tick) / 2


def _schedule(thoughts: list[Thought], options: RenderOptions) -> list[tuple[float, Thought]]:
    """When each thought appears. Turns pass faster than one reads, so each gives way to the newest."""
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
