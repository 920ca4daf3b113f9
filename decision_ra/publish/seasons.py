"""A site's seasons, one for each pool: their numbers, which is in front, and what a run has changed."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from decision_ra.catalogue.entry import REASONS, Entry, FinishedEntry, Pool
from decision_ra.errors import Refused
from decision_ra.publish.folder import SiteFolder
from decision_ra.ratings.earlier import EarlierRatings, read_earlier
from decision_ra.ratings.ladder import Scale
from decision_ra.ratings.pins import parse_pins
from decision_ra.ratings.selection import select
from decision_ra.ratings.table import JSON_NAME, PAGE_NAME, Ratings, usual_configs
from decision_ra.records.names import distinct_names

_MOST_MOVES_SHOWN = 10


@dataclass(frozen=True)
class Season:
    number: int
    ratings: Ratings
    games: list[FinishedEntry]
    is_front: bool

    @property
    def own_page(self) -> str:
        """An address that outlasts a change of the front season."""
        return f"season-{self.number}.html"

    @property
    def own_file(self) -> str:
        return f"season-{self.number}.json"

    @property
    def page(self) -> str:
        return PAGE_NAME if self.is_front else self.own_page

    @property
    def dates(self) -> str:
        days = sorted(game.result.finished_at[:10] for game in self.games)
        return " to ".join(dict.fromkeys((days[0], days[-1])))


def published_ratings(site: SiteFolder) -> dict[Pool, EarlierRatings]:
    """As the last run left them, the front season first."""
    names = [JSON_NAME, *(name for name in site.record.files if re.fullmatch(r"season-\d+\.json", name))]
    found = (read_earlier(site.path / name) for name in names if name in site.record.files)
    return {each.conditions: each for each in found if each}


def season_settings(
    site: SiteFolder, entries: Iterable[Entry], front: int | None, pins: Sequence[str] | None
) -> dict[str, object]:
    """For the site's record, once it holds `entries`. `front` and `pins` are as they were given."""
    games = {each.games[0].pool: each.games for each in select(entries) if each.games}
    # A site of an earlier release has no list, and shows one pool.
    pools = list(dict.fromkeys([*(site.record.seasons or published_ratings(site)), *games]))
    numbers = {pools.index(pool) + 1: pool for pool in games}
    if front is not None and front not in numbers:
        choices = "; ".join(f"{number} is {numbers[number].describe()}" for number in sorted(numbers))
        raise Refused(
            f"The site has no season {front}.",
            hint=f"Give --front one of these: {choices}." if choices else "It has no rated game.",
        )
    front = next((each for each in (front, site.record.front or 1, *numbers) if each in numbers), None)
    settings: dict[str, object] = {"seasons": pools, "front": front}
    if pins and front:
        players = usual_configs(game for each in games.values() for game in each)
        scale = Scale.of(games[numbers[front]], has_pins=True)
        settings["pins"] = parse_pins(pins, players, distinct_names(players), scale)
    return settings


def describe_changes(before: dict[Pool, EarlierRatings], seasons: list[Season], command: str) -> list[str]:
    """`seasons` begin with the front one, and `command` publishes the site again."""
    if not seasons or (not before and len(seasons) == 1):
        return []
    lines, front = [], seasons[0]
    for season in sorted(seasons, key=lambda each: each.number):
        ratings, earlier = season.ratings, before.get(season.ratings.conditions)
        games = f"{ratings.games:,} game{'s' * (ratings.games != 1)}"
        if earlier is None:
            lines.append(f"Season {season.number} is new, with {games} on {ratings.conditions.describe()}.")
        elif (moves := list(_moves(earlier, ratings))) or earlier.games != ratings.games:
            was = f", and had {earlier.games:,}" * (earlier.games != ratings.games)
            lines.append(f"Season {season.number} has {games}{was}.")
            lines += [f"  {move}" for move in moves[:_MOST_MOVES_SHOWN]]
            lines += [f"  And {len(moves) - _MOST_MOVES_SHOWN} more."] * (len(moves) > _MOST_MOVES_SHOWN)
        else:
            continue
        if ratings.unused_pins and not (ratings.pins or ratings.ladder):
            lines.append("  None of its players is pinned, so its ratings have a mean of 1500.")
        if not season.is_front and (earlier is None or earlier.games < ratings.games):
            why = REASONS[front.ratings.conditions.difference(ratings.conditions)]
            lines.append(
                f"  The front page shows season {front.number}, and these games were {why}. "
                f"To show them there instead: {command} --front {season.number}"
            )
    if before and next(iter(before)) != front.ratings.conditions:
        lines.append(f"The front page now shows season {front.number}.")
    return lines or ["No rating has moved."]


def _moves(earlier: EarlierRatings, ratings: Ratings) -> Iterator[str]:
    was = {player.id: player for player in earlier.players}
    for player in ratings.players:
        now = f"{player.rating:.0f} in place {player.rank}"
        if not (old := was.pop(player.id, None)):
            yield f"{player.name} enters at {now}."
        elif (then := f"{old.rating:.0f} in place {old.rank}") != now:
            yield f"{player.name} moves from {then} to {now}."
    yield from (f"{old.name} has left." for old in was.values())
