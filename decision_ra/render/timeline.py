"""What the overlay shows at each tick, from the game's log."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import TypeVar

from decision_ra.game.base import SLOTS, TICKS_PER_SECOND, Slot, clock, opponent, turn_tick
from decision_ra.records.config import split_at_handicap
from decision_ra.render.options import RenderOptions
from decision_ra.results.history import GameHistory, Snapshot
from decision_ra.results.moments import LEAST_SWING, find_fights, is_even
from decision_ra.system.text import one_line, percent

THOUGHT_LENGTH = 280
FEATURED_LENGTH = 150
"""What the layouts for phones have room for."""
READ_PER_SECOND = 20
"""Characters, as in subtitles."""
CAPTION_SECONDS = 5
_SHORTEST_CAPTION_S = 1
_SHORTEST_HOLD_S = 3
_LONG_NAME, _LONGEST_NAME = 24, 80

T = TypeVar("T")
Schedule = list[tuple[float, T | None]]
"""What is shown from each tick on."""


@dataclass(frozen=True)
class Thought:
    tick: int
    text: str


@dataclass(frozen=True)
class Caption:
    heading: str
    slot: Slot | None
    """The side that did better."""
    names: dict[Slot, str]
    sides: dict[Slot, str]


class Timeline:
    def __init__(
        self,
        snapshots: list[Snapshot],
        thoughts: dict[Slot, list[Thought]],
        options: RenderOptions,
        handovers: Sequence[int] = (),
    ):
        """`handovers` are the ticks at which a fork's players take over."""
        self.snapshots = snapshots
        self.speed = options.speed
        self.chances_of_a = [0.5] * len(snapshots)
        self.last_chances: Mapping[Slot, float] | None = None
        """Only after a cutoff."""
        self.captions: Schedule[Caption] = []
        self.last_caption: Caption | None = None
        """That of a fight which lasted until the game's end."""
        self.featured: Schedule[tuple[Slot, Thought]] = []
        self._thoughts: dict[Slot, Schedule[Thought]] = {slot: [] for slot in SLOTS}
        # No thought stays up after a handover, where it would stand under another player's name.
        for start, end in pairwise([0, *handovers, math.inf]):
            own = {slot: [each for each in thoughts[slot] if start <= each.tick < end] for slot in SLOTS}
            for slot in SLOTS:
                shown = _schedule({slot: own[slot]}, options, THOUGHT_LENGTH)
                self._thoughts[slot] += [(start, None), *((at, each[1]) for at, each in shown if at < end)]
            shown = _schedule(own, options, FEATURED_LENGTH)
            self.featured += [(start, None), *(entry for entry in shown if entry[0] < end)]

    @classmethod
    def of(cls, game: GameHistory, options: RenderOptions) -> "Timeline":
        thoughts = {
            slot: [Thought(t.tick, text) for t in turns if (text := one_line(t.thoughts, THOUGHT_LENGTH))]
            for slot, turns in game.series.items()
        }
        handovers = [turn_tick(each.last_turn + 1) for each in game.inherited]
        timeline = cls(game.snapshots, thoughts, options, handovers)
        timeline.chances_of_a = game.win_probabilities["a"]
        if not game.is_decided:
            timeline.last_chances = {slot: game.win_probabilities[slot][-1] for slot in SLOTS}
        timeline._caption_fights(game, options)
        return timeline

    def _caption_fights(self, game: GameHistory, options: RenderOptions) -> None:
        """None stands over the next fight. One that the video has no time left for goes on the card."""
        pace, fights = options.speed * TICKS_PER_SECOND, find_fights(game)
        for fight, next_start in zip(
            fights, [*(each.start_tick for each in fights[1:]), math.inf], strict=False
        ):
            end = min(fight.end_tick + CAPTION_SECONDS * pace, next_start)
            if fight.end_tick >= options.from_tick and end - fight.end_tick >= _SHORTEST_CAPTION_S * pace:
                caption = write_caption(
                    game, fight.first_turn - 1, fight.last_turn, self.snapshot_index(end), is_fight=True
                )
                self.captions += [(fight.end_tick, caption), (end, None)]
                self.last_caption = caption if end > self.snapshots[-1].tick else None

    def snapshot_index(self, tick: float) -> int:
        return max(0, bisect_right(self.snapshots, tick, key=lambda snapshot: snapshot.tick) - 1)

    def thought(self, slot: Slot, tick: float) -> Thought | None:
        return _current(self._thoughts[slot], tick)

    def featured_thought(self, tick: float) -> tuple[Slot, Thought] | None:
        return _current(self.featured, tick)

    def caption(self, tick: float) -> Caption | None:
        return _current(self.captions, tick)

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


def write_caption(game: GameHistory, start: int, end: int, until: int, *, is_fight: bool) -> Caption | None:
    """What the panels counted between two snapshots. It may be shown from `end`, and holds up to `until`.

    Only a whole fight is called won or even, and only if the win chance agrees.
    """
    before, after, names = game.snapshots[start], game.snapshots[end], names_at(game, end)
    kills = {
        slot: [
            getattr(after.stats[slot], stat) - getattr(before.stats[slot], stat)
            for stat in ("value_destroyed", "units_killed", "buildings_killed")
        ]
        for slot in SLOTS
    }
    sides = {slot: _describe_kills(*kills[slot]) for slot in SLOTS}
    chances = game.win_probabilities
    lowest = {slot: min(chances[slot][end : until + 1]) for slot in SLOTS}
    gains = {slot: lowest[slot] - chances[slot][start] for slot in SLOTS}
    better = max(SLOTS, key=lambda slot: kills[slot][0])
    is_level = is_even(*(kills[slot][0] for slot in SLOTS))
    if is_fight and not is_level and gains[better] > -LEAST_SWING / 2:
        return Caption(f"Fight at {clock(before.tick)} won by {names[better]}", better, names, sides)
    if is_fight and is_level and min(gains.values()) > -LEAST_SWING:
        return Caption(f"Fight at {clock(before.tick)} ends even", None, names, sides)
    for slot in SLOTS:
        if gains[slot] >= LEAST_SWING and lowest[slot] > 0.5:
            if is_level or slot != better:
                sides = {
                    s: f"win chance {percent(chances[s][start])} → {percent(chances[s][end])}" for s in SLOTS
                }
            return Caption(f"The game swings to {names[slot]}", slot, names, sides)
    if kills[better][0]:
        return Caption(f"From {clock(before.tick)} to {clock(after.tick)}", None, names, sides)
    return None


def names_at(game: GameHistory, turn: int) -> dict[Slot, str]:
    return {slot: short_name(player.name) for slot, player in game.config.players_at(turn).items()}


@lru_cache
def short_name(name: str, limit: int = _LONGEST_NAME) -> str:
    """A long name like `openrouter:vendor/model` loses its front, since a cut would take the telling part."""
    name, handicap = split_at_handicap(name)
    is_path = len(name) > _LONG_NAME and " " not in name.rpartition("/")[0]
    return one_line(name.rpartition("/")[2] or name if is_path else name, limit) + handicap


def _describe_kills(value: int, units: int, buildings: int) -> str:
    counts = ((units, "unit"), (buildings, "building"))
    things = ", ".join(f"{count:,} {noun}{'s' * (count != 1)}" for count, noun in counts if count)
    return (
        f"destroyed {value:,} ({things})"
        if things
        else f"destroyed {value:,}"
        if value
        else "destroyed nothing"
    )


def shorten(text: str, limit: int) -> str:
    """To whole sentences if that keeps enough, and otherwise to whole words."""
    if len(text) <= limit:
        return text
    if (end := max(text.rfind(mark, 0, limit + 1) for mark in (". ", "! ", "? "))) >= limit // 3:
        return text[: end + 1]
    space = text.rfind(" ", 0, limit)
    return text[: space if space > limit // 2 else limit - 1] + "…"


def _current(schedule: Schedule[T], tick: float) -> T | None:
    index = bisect_right(schedule, tick, key=lambda entry: entry[0])
    return schedule[index - 1][1] if index else None


def _schedule(
    thoughts: Mapping[Slot, list[Thought]], options: RenderOptions, limit: int
) -> list[tuple[float, tuple[Slot, Thought]]]:
    """When each thought appears, with the sides taking turns.

    Turns pass faster than anyone reads, so older thoughts are skipped.
    """
    schedule: list[tuple[float, tuple[Slot, Thought]]] = []
    free_at: float = options.from_tick
    unread = {slot: list(own) for slot, own in thoughts.items()}
    due: Slot = "a"
    while waiting := [slot for slot, own in unread.items() if own]:
        start, _, slot = min((max(free_at, unread[slot][0].tick), slot != due, slot) for slot in waiting)
        newest = bisect_right(unread[slot], start, key=lambda each: each.tick) - 1
        thought, unread[slot] = unread[slot][newest], unread[slot][newest + 1 :]
        text = shorten(thought.text, limit)
        schedule.append((start, (slot, Thought(thought.tick, text))))
        seconds = max(_SHORTEST_HOLD_S, len(text) / READ_PER_SECOND)
        free_at, due = start + seconds * options.speed * TICKS_PER_SECOND, opponent(slot)
    return schedule
