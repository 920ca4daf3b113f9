"""The ratings of a site's games, and its players."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from decision_ra.catalogue.entry import FinishedEntry, Reason
from decision_ra.game.base import SLOTS, Slot
from decision_ra.publish.folder import Download, SiteFolder
from decision_ra.publish.videos import most_watchable
from decision_ra.ratings.selection import select
from decision_ra.ratings.table import LeftOut, RatedPlayer, Ratings, compute_ratings
from decision_ra.records.config import PlayerConfig, player_id
from decision_ra.records.names import Answerer, describe_settings, distinct_names
from decision_ra.system.text import digest, one_line


@dataclass(frozen=True)
class SiteGame:
    download: Download
    player_ids: dict[Slot, str]
    has_video: bool
    left_out: Reason | None
    """Why it is not rated."""

    @property
    def entry(self) -> FinishedEntry:
        return self.download.entry


@dataclass(frozen=True)
class SitePlayer:
    id: str
    name: str
    config: PlayerConfig
    rated: RatedPlayer | None
    games: list[SiteGame] = field(default_factory=list)

    @property
    def page(self) -> str:
        """By its id, so that the address outlasts a change of name. Someone else's copy can hold any id."""
        return f"players/{self.id if re.fullmatch('[0-9a-f]{16}', self.id) else digest(self.id)}.html"

    @property
    def caption(self) -> str:
        if self.rated:
            return self.rated.caption
        uses = [
            g.entry.result.players[s].llm for g in self.games for s in SLOTS if g.player_ids[s] == self.id
        ]
        answerer = Answerer.of(self.config, uses)
        return answerer.describe(describe_settings(self.config)) or one_line(self.config.spec)

    def opponent_in(self, game: SiteGame) -> str:
        return game.player_ids["b" if game.player_ids["a"] == self.id else "a"]

    def points_in(self, game: SiteGame) -> float:
        return game.entry.points("a" if game.player_ids["a"] == self.id else "b")


@dataclass(frozen=True)
class Standings:
    games: list[SiteGame]
    """The most watchable first."""
    players: dict[str, SitePlayer]
    """By id. The rated ones come first, in the order of the ranking."""
    ratings: Ratings | None
    rated_games: list[FinishedEntry]

    def best_game(self, player: SitePlayer) -> SiteGame | None:
        """Its best result over the strongest opponent, or its longest loss. Only whole games are its own."""

        def merit(game: SiteGame) -> tuple[float, bool, bool, float]:
            points, result = player.points_in(game), game.entry.result
            other = self.players[player.opponent_in(game)].rated
            strength = other.rating if other else -math.inf
            is_earned = result.end_reason != "forfeit"
            return points, is_earned, not game.left_out, strength if points else result.end_tick

        whole = (game for game in player.games if game.left_out not in ("self_play", "fork", "cutoff"))
        return max(whole, key=merit, default=None)

    def names_in(self, game: SiteGame) -> dict[tuple[str, str], str]:
        """The site's name for each id and name in a game's records, where it differs."""
        config = game.entry.config
        seats = [(game.player_ids[slot], config.players[slot]) for slot in SLOTS]
        if game.player_ids["a"] == game.player_ids["b"]:  # Only their own names tell the sides apart.
            return {}
        origin = config.forked_from
        while origin:
            seats = [*((player_id(each), each) for each in origin.players.values()), *seats]
            origin = origin.forked_from
        return {
            (player_id(each), each.name): self.players[key].name
            for key, each in seats
            if key in self.players and self.players[key].name != one_line(each.name)
        }


def compute_standings(site: SiteFolder, pins: Sequence[str]) -> Standings:
    """`pins` are NAME=RATING texts. Without any, the site's own apply."""
    downloads, unpublished = most_watchable(site.games.values()), site.record.unpublished.values()
    entries = sorted((game.entry for game in downloads), key=lambda entry: entry.path)
    selection = select(entries, unfinished=[game.played for game in unpublished if game.played])
    reasons = {game.source: game.reason for game in selection.left_out}
    games = [
        SiteGame(
            game,
            selection.ids.applied_to(game.entry).player_ids,
            site.has_video(game),
            reasons.get(game.entry.source),
        )
        for game in downloads
    ]
    left_out = [
        LeftOut(path=game.download.address(""), reason=game.left_out) for game in games if game.left_out
    ]
    left_out += [LeftOut(path="", reason=game.reason) for game in unpublished]
    ratings = compute_ratings(selection, left_out, pins or site.record.pins) if selection.games else None
    return Standings(games, _players(games, ratings), ratings, selection.games)


def _players(games: list[SiteGame], ratings: Ratings | None) -> dict[str, SitePlayer]:
    rated = {player.id: player for player in ratings.players} if ratings else {}
    seats = [(game.player_ids[slot], game.entry.config.players[slot]) for game in games for slot in SLOTS]
    uses = Counter((key, player.name) for key, player in seats)
    configs: dict[str, PlayerConfig] = dict(
        sorted(seats, key=lambda seat: (uses[seat[0], seat[1].name], -len(seat[1].name)))
    )
    named = {
        key: each.model_copy(update={"name": rated[key].name})
        for key, each in configs.items()
        if key in rated
    }
    names = distinct_names(configs | named) | {key: player.name for key, player in rated.items()}
    order = [*rated, *sorted(configs.keys() - rated.keys(), key=lambda key: names[key].casefold())]
    players = {key: SitePlayer(key, names[key], configs[key], rated.get(key)) for key in order}
    for game in games:
        for key in set(game.player_ids.values()):
            players[key].games.append(game)
    return players
