"""leaderboard.html"""

import os
from collections import defaultdict
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from urllib.parse import quote

from decision_ra.catalogue.entry import REASONS, FinishedEntry
from decision_ra.game.base import SLOTS
from decision_ra.pages.charts import rank_marks, rating_groups
from decision_ra.pages.loader import write_page
from decision_ra.ratings.table import RatedPlayer, Ratings
from decision_ra.ratings.verdict import CLEAR_GAP, describe_best, describe_intervals
from decision_ra.records.folder import GameFolder
from decision_ra.results.profile import FLAWS


def write_leaderboard(path: Path, ratings: Ratings, games: list[FinishedEntry]) -> None:
    home = path.parent.resolve()
    values = leaderboard_values(ratings, games, partial(report_link, home=home))
    write_page(path, "leaderboard", site=None, **values)


def leaderboard_values(
    ratings: Ratings,
    games: list[FinishedEntry],
    report_link: Callable[[FinishedEntry], str | None],
    player_pages: Mapping[str, str] | None = None,
) -> dict[str, object]:
    """What the leaderboard needs, and any page that shows a part of it.

    A site gives the address of each player's page, by id.
    """
    return {
        "ratings": ratings,
        "groups": rating_groups(ratings.players, ratings.pairs),
        "matchups": _matchups(ratings, games),
        "names": {key: each.name for key, each in ratings.everyone().items()},
        "report_link": report_link,
        "player_pages": player_pages or {},
        "seasons": [],
        "marks": rank_marks(ratings.players),
        "describe_best": partial(describe_best, ratings),
        "clear_gap": CLEAR_GAP,
        "interval_notes": describe_intervals(ratings),
        "reasons": REASONS,
        "flaws": FLAWS,
    }


def _matchups(
    ratings: Ratings, games: list[FinishedEntry]
) -> list[tuple[RatedPlayer, str, list[FinishedEntry]]]:
    """A player, the id of a lower one or a rung, and their games."""
    ids = list(ratings.everyone())
    places = {key: place for place, key in enumerate(ids)}
    played: dict[tuple[int, ...], list[FinishedEntry]] = defaultdict(list)
    for game in sorted(games, key=lambda game: game.result.game_id):
        played[tuple(sorted(places[game.player_ids[slot]] for slot in SLOTS))].append(game)
    return [(ratings.players[upper], ids[lower], played[upper, lower]) for upper, lower in sorted(played)]


def report_link(game: FinishedEntry, home: Path) -> str | None:
    """Relative, so that the page and its games can be moved or published together."""
    report = GameFolder(game.path).report
    if not report.is_file():
        return None
    try:
        return quote(os.fsencode(os.path.relpath(report, home).replace(os.sep, "/")))
    except ValueError:  # On another Windows drive.
        return report.as_uri()
