"""Finding the big fights from what both sides lost between turns."""

from collections.abc import Sequence
from dataclasses import dataclass

MOST_FIGHTS = 6
LONGEST_TURNS = 4
QUIET_SHARE = 0.1
"""Losses under this share count as a skirmish beside the biggest fight, or as a lull within one."""


@dataclass(frozen=True)
class Fight:
    first: int
    last: int
    """Indexes of turns. The fight follows the first one's orders and ends before the turn after the last."""
    value: int


def big_fights(losses: Sequence[int]) -> list[Fight]:
    """The costliest short stretches, in order of time. `losses[i]` is the value lost after turn i."""
    left = list(losses)
    fights: list[Fight] = []
    while len(fights) < MOST_FIGHTS and any(loss > 0 for loss in left):
        fight = _costliest(left)
        if fights and fight.value < fights[0].value * QUIET_SHARE:
            break
        fights.append(fight)
        # With the turns on either side, so that a fight's tail is not listed as another.
        for index in range(max(fight.first - 1, 0), min(fight.last + 2, len(left))):
            left[index] = 0
    return sorted(fights, key=lambda fight: fight.first)


def _costliest(losses: Sequence[int]) -> Fight:
    start = max(range(len(losses)), key=lambda index: sum(losses[index : index + LONGEST_TURNS]))
    window = losses[start : start + LONGEST_TURNS]
    loud = [start + offset for offset, loss in enumerate(window) if loss >= max(window) * QUIET_SHARE]
    return Fight(first=loud[0], last=loud[-1], value=sum(losses[loud[0] : loud[-1] + 1]))
