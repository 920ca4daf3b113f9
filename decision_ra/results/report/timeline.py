"""What the page needs of every turn at once: the charts' lines, the thoughts to search, the moments."""

from bisect import bisect_left
from itertools import pairwise
from typing import Any

from decision_ra.game.base import TICKS_PER_SECOND
from decision_ra.results.report.fights import big_fights
from decision_ra.results.report.story import SideStory, Story

TICKS_PER_MINUTE = 60 * TICKS_PER_SECOND
VIDEO_SPEED = 6


def timeline(story: Story) -> dict[str, Any]:
    sides = story.sides.values()
    lost = [sum(side.stats[index].value_lost for side in sides) for index in range(len(story.ticks))]
    return {
        "ticksPerSecond": TICKS_PER_SECOND,
        "videoSpeed": VIDEO_SPEED,
        "turns": len(story.details),
        "ticks": story.ticks,
        "fights": big_fights([after - before for before, after in pairwise(lost)]),
        "sides": {slot: _side(side, story.ticks) for slot, side in story.sides.items()},
    }


def _side(side: SideStory, ticks: list[int]) -> dict[str, Any]:
    return {
        "score": [stats.score for stats in side.stats],
        "army": [stats.army_value for stats in side.stats],
        "income": _income(side, ticks),
        "cost": [round(spent, 6) for spent in side.spent],
        "credits": [stats.credits for stats in side.stats],
        "units": [stats.units for stats in side.stats],
        "buildings": [stats.buildings for stats in side.stats],
        "power": [stats.power_provided - stats.power_drained for stats in side.stats],
        "thoughts": side.thoughts,
        "errors": side.errors,
    }


def _income(side: SideStory, ticks: list[int]) -> list[int]:
    """Credits a minute, over the last minute, since ore arrives in lumps."""
    rates = []
    for now, tick in enumerate(ticks):
        then = max(bisect_left(ticks, tick - TICKS_PER_MINUTE) - 1, 0)
        earned = side.stats[now].earned - side.stats[then].earned
        rates.append(round(earned * TICKS_PER_MINUTE / max(tick - ticks[then], TICKS_PER_MINUTE)))
    return rates
