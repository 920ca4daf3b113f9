"""leaderboard.html"""

import os
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote

from decision_ra.game.base import SLOTS
from decision_ra.records.folder import GameFolder
from decision_ra.results.pages import write_page
from decision_ra.tournament.rating.charts import CostChart, Scale
from decision_ra.tournament.rating.collect import REASONS, Game
from decision_ra.tournament.rating.table import RatedPlayer, Ratings

TEMPLATE = Path(__file__).with_name("page") / "leaderboard.html"


@dataclass(frozen=True)
class _Group:
    players: list[RatedPlayer]
    scale: Scale
    costs: CostChart | None


def write_leaderboard(path: Path, ratings: Ratings, games: list[Game]) -> None:
    members: dict[int, list[RatedPlayer]] = defaultdict(list)
    for player in ratings.players:
        members[player.group].append(player)
    home = path.parent.resolve()
    write_page(
        path,
        TEMPLATE,
        ratings=ratings,
        groups=[_Group(each, Scale.of_ratings(each), CostChart.of(each)) for each in members.values()],
        matchups=_matchups(ratings.players, games),
        names={player.id: player.name for player in ratings.players},
        report_link=lambda game: _report_link(game, home),
        reasons=REASONS,
    )


def _matchups(
    players: list[RatedPlayer], games: list[Game]
) -> list[tuple[RatedPlayer, RatedPlayer, list[Game]]]:
    places = {player.id: place for place, player in enumerate(players)}
    played: dict[tuple[int, ...], list[Game]] = defaultdict(list)
    for game in sorted(games, key=lambda game: game.result.game_id):
        played[tuple(sorted(places[game.player_ids[slot]] for slot in SLOTS))].append(game)
    return [(players[upper], players[lower], played[upper, lower]) for upper, lower in sorted(played)]


def _report_link(game: Game, home: Path) -> str | None:
    """Relative, so that the page and its games can be moved or published together."""
    report = GameFolder(game.path).report
    if not report.is_file():
        return None
    try:
        return quote(os.fsencode(os.path.relpath(report, home).replace(os.sep, "/")))
    except ValueError:  # On another Windows drive.
        return report.as_uri()
