"""Chooses which turns the highlights show, by dynamic programming.

A scene is a range of turns, counted from 0, so turn `n` is played while the panels show snapshot `n`.
What a turn changes is seen only in the next one, and so a scene's last turn is there to show the outcome.
"""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from decision_ra.game.base import TICKS_PER_SECOND, turn_tick
from decision_ra.render.camera.action import Points
from decision_ra.results.history import GameHistory
from decision_ra.results.moments import (
    DECIDED,
    LONGEST_DECIDING_TURNS,
    find_deciding_swing,
    find_swings,
    turns_until_decided,
)

_TURN_S = (turn_tick(2) - turn_tick(1)) / TICKS_PER_SECOND
_SPEEDS = (1.5, 3.2)
"""A game with little to show is played slower, and not padded."""
_FASTEST = 4.5
"""Only to fit the deciding swing into a short video."""
_SHORTEST_SCENE, _LONGEST_SCENE = 2, LONGEST_DECIDING_TURNS + 3
"""The longest holds the deciding swing, its outcome, and a turn that is left over at each side."""
_LEAST_CLOSING_TICKS = 10 * TICKS_PER_SECOND

# The turn with the most losses is worth 1, if the game is even then.
_CHANGE = 2
"""For the whole range of the win probability."""
_ELIMINATION = 2
_LAST_TURN_SHARE = 0.4
_APPROACH_SHARE = 0.1
"""Of the next turn's worth."""
_TURN_COST, _ONE_SIDED_COST, _SCENE_COST = 0.1, 0.2, 0.05
_REVERSAL_COST = 1000
_MOST_FALL_IN_A_CUT = (0.05, 0.2)
"""Of the leader's win probability, if it loses the lead and if it keeps it. More is a reversal."""

_Floats = NDArray[np.float64]


def choose_scenes(game: GameHistory, losses: Points, seconds: float) -> list[range]:
    """In order. One holds the deciding swing, and only the closing one may start in a decided game."""
    return _Search(game, losses, seconds).best()


class _Search:
    def __init__(self, game: GameHistory, losses: Points, seconds: float) -> None:
        self._game, self._end = game, len(game.snapshots) - 1
        self._chances = np.array(game.win_probabilities["a"])
        real_time = min(self._end, max(_SHORTEST_SCENE, math.ceil(seconds / _TURN_S)))
        # A fork's inherited turns are shown only if its own would have to be slowed down.
        self._first = min(game.config.first_turn - 1, self._end - real_time)
        self._decided = max(self._first, turns_until_decided(game))
        fewest, most, fastest = (round(seconds * speed / _TURN_S) for speed in (*_SPEEDS, _FASTEST))
        swing = find_deciding_swing(game, fastest - 1)
        self._deciding = range(swing.first_turn - 1, min(swing.last_turn + 1, self._end)) if swing else None
        self._fewest = max(real_time, min(fewest, self._decided - self._first))
        self._most = max(most, self._fewest + 1, len(self._deciding or ()))
        # A huge lead is dull even if it shrinks later.
        self._is_one_sided = np.maximum(self._chances, 1 - self._chances)[:-1] >= DECIDED
        self._is_one_sided[self._decided :] = True
        self._worth = self._worth_of_turns(losses)

    def best(self) -> list[range]:
        # By the turn before which a plan ends, and by how many turns it shows. Row 0 is the empty plan.
        worth = np.full((self._end + 1, self._most + 1), -np.inf)
        worth[0, 0] = 0
        starts, befores = np.zeros((2, *worth.shape), int)
        for start in range(self._first, self._end):
            after_cut = worth[: start + 1] - self._cut_costs(start)[:, None]
            before, so_far = after_cut.argmax(axis=0), after_cut.max(axis=0)
            for end in range(start + 1, min(start + self._most, self._end) + 1):
                if self._is_allowed(scene := range(start, end)):
                    offer = np.append([-np.inf] * len(scene), so_far[: -len(scene)] + self._worth_of(scene))
                    (better,) = np.nonzero(offer > worth[end])
                    worth[end, better], starts[end, better] = offer[better], start
                    befores[end, better] = before[better - len(scene)]
        worth -= self._cut_costs(self._end)[:, None]
        worth[:, : self._fewest] = -np.inf
        end, shown = divmod(int(worth.argmax()), self._most + 1)
        scenes: list[range] = []
        while end:
            scenes.insert(0, range(starts[end, shown], end))
            end, shown = int(befores[end, shown]), shown - len(scenes[0])
        return scenes

    def _worth_of_turns(self, losses: Points) -> _Floats:
        snapshots, chances = self._game.snapshots, self._chances
        lost = np.array(
            [losses.between(one.tick, other.tick)[:, 3].sum() for one, other in pairwise(snapshots)]
        )
        lost[self._is_one_sided] = 0
        suspense = 4 * chances[:-1] * (1 - chances[:-1])
        worth: _Floats = lost / max(1, lost.max()) * (1 + suspense) / 2
        for swing in find_swings(self._game):
            turns = slice(swing.first_turn - 1, swing.last_turn)
            worth[turns] += _CHANGE * np.diff(self._game.win_probabilities[swing.slot])[turns]
        worth[:-1] += _APPROACH_SHARE * worth[1:]
        return worth

    def _worth_of(self, scene: range) -> float:
        worth = self._worth[scene.start : scene[-1]].sum() + _LAST_TURN_SHARE * self._worth[scene[-1]]
        if scene.stop == self._end and self._game.require_result().end_reason == "elimination":
            ticks = self._game.snapshots[-1].tick - self._game.snapshots[scene.start].tick
            worth += _ELIMINATION * min(1, ticks / _LEAST_CLOSING_TICKS)
        one_sided = int(self._is_one_sided[scene.start : scene.stop].sum())
        return float(worth) - _SCENE_COST - _TURN_COST * len(scene) - _ONE_SIDED_COST * one_sided

    def _is_allowed(self, scene: range) -> bool:
        held = [turn in scene for turn in self._deciding or ()]
        if any(held) and not all(held):
            return False
        if len(scene) < min(_SHORTEST_SCENE, self._end):
            return False
        if scene.stop == self._end:
            return len(scene) <= _LONGEST_SCENE or scene.start + _LONGEST_SCENE > self._decided
        return len(scene) <= _LONGEST_SCENE and scene.start < self._decided

    def _cut_costs(self, start: int) -> _Floats:
        """Of going on at this turn, or to the result, from the end of each plan."""
        left, found = self._chances[:start] - 0.5, self._chances[start] - 0.5
        fall = (left - found) * np.sign(left)
        is_reversed = fall >= np.where(left * found < 0, *_MOST_FALL_IN_A_CUT)
        costs = np.append(0, _REVERSAL_COST * is_reversed).astype(float)
        costs[start] = 0
        if self._deciding and start > self._deciding.start:
            costs[: self._deciding.start + 1] = np.inf
        return costs
