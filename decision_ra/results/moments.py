"""A game's fights and swings, found from the referee's stats, so they exist whoever played.

Each spans whole turns: it starts with the orders of `first_turn`, and ends when `last_turn` has been played.
"""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise

from decision_ra.game.base import SLOTS, Frozen, Slot
from decision_ra.game.standing import Stats
from decision_ra.results.history import GameHistory

QUIET_VALUE = 200
"""A turn is quiet when both sides together lose less than this, and a quiet turn ends a fight."""
LONGEST_FIGHT_TURNS = 15
LEAST_VALUE = 1000
LEAST_SHARE = 0.1
"""Losses under `LEAST_VALUE`, or under this share of what the poorer side owned, are only a skirmish."""
EVEN_SHARE = 0.1
"""A fight is even when the two sides' losses differ by no more than this share of their sum."""

LONGEST_SWING_TURNS = 8
LEAST_SWING = 0.1
MOST_SWINGS = 4
HELD_TURNS = 2
"""Only the change that holds for so many turns on both sides counts. One purchase can cause a brief spike."""
FLAT_TURN = 0.005
"""A swing leaves out the turns at its ends that add less than this."""
LONGEST_DECIDING_TURNS = 4
SLOW_TURN = 0.03
"""The deciding swing leaves out the turns at its ends that add less than this."""
DECIDED, STILL_DECIDED = 0.95, 0.9
"""A game is decided once a side reaches the first win probability, and never again falls below the second."""


class Moment(Frozen):
    first_turn: int
    last_turn: int
    start_tick: int
    end_tick: int


class FightSide(Frozen):
    value_lost: int
    units_lost: int
    buildings_lost: int
    win_probability_change: float


class Fight(Moment):
    winner_slot: Slot | None
    """The side that lost less value. None when it was about even."""
    players: dict[Slot, FightSide]

    @property
    def value_lost(self) -> int:
        return sum(side.value_lost for side in self.players.values())


class Swing(Moment):
    slot: Slot
    """The side whose win probability rose, from `before` to `after`."""
    before: float
    after: float


def find_fights(game: GameHistory) -> list[Fight]:
    """In order. No two share a turn."""
    lost = [snapshot.total("value_lost") for snapshot in game.snapshots]
    losses = [after - before for before, after in pairwise(lost)]
    fights = []
    for start, end in _stretches(losses, 0, len(losses)):
        owned = min(stats.assets_value for stats in game.snapshots[start].stats.values())
        if lost[end] - lost[start] >= max(LEAST_VALUE, LEAST_SHARE * owned):
            fights.append(_fight(game, start, end))
    return fights


def _stretches(losses: Sequence[int], start: int, end: int) -> Iterator[tuple[int, int]]:
    """The stretches of fighting between two snapshots, each as the snapshots before and after it."""
    runs = [
        list(run)
        for is_quiet, run in groupby(range(start, end), lambda n: losses[n] < QUIET_VALUE)
        if not is_quiet
    ]
    for run in runs:
        start, end = run[0], run[-1] + 1
        if end - start <= LONGEST_FIGHT_TURNS:
            yield start, end
        else:
            cut = _quietest(losses, start, end)
            yield from _stretches(losses, start, cut)
            yield from _stretches(losses, cut, end)


def _quietest(losses: Sequence[int], start: int, end: int) -> int:
    """Where to divide a siege. It is never near an end, since that would only cut off a scrap."""
    margin = (end - start) // 4

    def activity(cut: int) -> tuple[int, int]:
        return sum(losses[cut - 1 : cut + 1]) + sum(losses[cut - 2 : cut + 2]), abs(start + end - 2 * cut)

    return min(range(start + margin, end - margin + 1), key=activity)


def _fight(game: GameHistory, start: int, end: int) -> Fight:
    before, after = game.snapshots[start].stats, game.snapshots[end].stats
    chances = game.win_probabilities
    sides = {s: _fight_side(before[s], after[s], chances[s][end] - chances[s][start]) for s in SLOTS}
    a, b = (sides[slot].value_lost for slot in SLOTS)
    better: Slot = "a" if a < b else "b"
    return Fight(**_span(game, start, end), winner_slot=None if is_even(a, b) else better, players=sides)


def is_even(a: int, b: int) -> bool:
    return abs(a - b) <= EVEN_SHARE * (a + b)


def _fight_side(before: Stats, after: Stats, change: float) -> FightSide:
    return FightSide(
        value_lost=after.value_lost - before.value_lost,
        units_lost=after.units_lost - before.units_lost,
        buildings_lost=after.buildings_lost - before.buildings_lost,
        win_probability_change=round(change, 4),
    )


def find_swings(game: GameHistory) -> list[Swing]:
    """The largest lasting changes of the win probability, in order. A fork's inherited turns have none."""
    chances = game.win_probabilities["a"]
    if game.is_decided:  # Its last step is the verdict, which is not something that happened in play.
        chances = chances[:-1]
    changes = []
    for start in range(game.config.first_turn - 1, len(chances)):
        before = chances[max(start - HELD_TURNS, 0) : start + 1]
        lowest, highest = min(before), max(before)
        for end in range(start + 1, min(start + LONGEST_SWING_TURNS + 1, len(chances))):
            after = chances[end : end + HELD_TURNS + 1]
            if (change := max(min(after) - highest, lowest - max(after))) >= LEAST_SWING:
                changes.append((change - FLAT_TURN * (end - start), start, end))
    swings: list[Swing] = []
    while changes and len(swings) < MOST_SWINGS:
        _, start, end = max(changes)
        slot: Slot = "a" if chances[end] > chances[start] else "b"
        own = game.win_probabilities[slot]
        swings.append(Swing(**_span(game, start, end), slot=slot, before=own[start], after=own[end]))
        changes = [change for change in changes if change[2] <= start or change[1] >= end]
    return sorted(swings, key=lambda swing: swing.first_turn)


def find_deciding_swing(game: GameHistory, most_turns: int = LONGEST_DECIDING_TURNS) -> Swing | None:
    """The steepest rise that left the winner, or the leader at a cutoff, ahead for good. A draw has none.

    Only what was never given back counts. The verdict counts only for a side that won from behind.
    """
    slot, chances, floors = _last_leader(game)
    if game.is_decided and chances[-2] > 0.5:
        chances = chances[:-1]
    rises = [
        (floors[end] - chances[start] - SLOW_TURN * (end - start), start, end)
        for start in range(game.config.first_turn - 1, turns_until_decided(game))
        for end in range(start + 1, min(start + min(most_turns, LONGEST_DECIDING_TURNS) + 1, len(chances)))
        if floors[end] > max(0.5, chances[start])
    ]
    if not rises:
        return None
    _, start, end = max(rises)
    return Swing(**_span(game, start, end), slot=slot, before=chances[start], after=chances[end])


def find_setbacks(game: GameHistory, loser: Slot) -> list[Swing]:
    """Where it lost the game, in order: the swings against it, with the deciding one if none covers that."""
    swings = [swing for swing in find_swings(game) if swing.slot != loser]
    last = find_deciding_swing(game)
    if last and not any(s.first_turn <= last.last_turn and last.first_turn <= s.last_turn for s in swings):
        swings.append(last)
    return sorted(swings, key=lambda swing: swing.first_turn)


def turns_until_decided(game: GameHistory) -> int:
    """All of them, if it was open until the end."""
    _, chances, floors = _last_leader(game)
    turns = range(len(chances) - 1)
    return next((n for n in turns if chances[n] >= DECIDED and floors[n] >= STILL_DECIDED), len(turns))


def _last_leader(game: GameHistory) -> tuple[Slot, list[float], list[float]]:
    """The side, its win probability at each snapshot, and its lowest from there on."""
    slot = max(SLOTS, key=lambda slot: game.win_probabilities[slot][-1])
    chances = game.win_probabilities[slot]
    return slot, chances, list(accumulate(reversed(chances), min))[::-1]


def _span(game: GameHistory, start: int, end: int) -> dict[str, int]:
    ticks = {"start_tick": game.snapshots[start].tick, "end_tick": game.snapshots[end].tick}
    return {"first_turn": start + 1, "last_turn": end, **ticks}
