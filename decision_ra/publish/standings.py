"""The ratings of a site's games, and its players."""

import math
import re
from collections import Counter
from dataclasses import dataclass, field

from decision_ra.catalogue.entry import FinishedEntry, Reason
from decision_ra.game.base import SLOTS, Slot
from decision_ra.publish.folder import Download, SiteFolder
from decision_ra.publish.seasons import Season
from decision_ra.publish.videos import most_watchable
from decision_ra.ratings.selection import select
from decision_ra.ratings.table import LeftOut, RatedPlayer, Ratings, compute_ratings, usual_configs
from decision_ra.records.config import PlayerConfig, player_id
from decision_ra.records.names import Answerer, describe_settings, distinct_names
from decision_ra.records.public import changed
from decision_ra.system.text import digest, one_line


@dataclass(frozen=True)
class SiteGame:
    download: Download
    player_ids: dict[Slot, str]
    has_video: bool
    season: int | None
    left_out: Reason | None
    """Why it is rated in no season."""

    @property
    def entry(self) -> FinishedEntry:
        return self.download.entry


@dataclass(frozen=True)
class SitePlayer:
    id: str
    name: str
    config: PlayerConfig
    seasons: list[tuple[Season, RatedPlayer]]
    """Those that it is rated in, in the site's order."""
    is_rung: bool
    games: list[SiteGame] = field(default_factory=list)

    @property
    def rated(self) -> RatedPlayer | None:
        return self.seasons[0][1] if self.seasons else None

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
    seasons: list[Season]
    """The front one, and then the others from the newest."""

    @property
    def ratings(self) -> Ratings | None:
        return self.seasons[0].ratings if self.seasons else None

    def rating_of(self, key: str, season: int | None) -> float | None:
        """Of a player or a rung."""
        rated = next((each.ratings.everyone() for each in self.seasons if each.number == season), {})
        return rated[key].rating if key in rated else None

    def best_game(self, player: SitePlayer) -> SiteGame | None:
        """Its best result over the strongest opponent, or its longest loss. Only whole games are its own."""

        def merit(game: SiteGame) -> tuple[bool, float, bool, bool, float]:
            points, result = player.points_in(game), game.entry.result
            other = self.rating_of(player.opponent_in(game), season)
            strength = -math.inf if other is None else other
            is_earned, is_rated = result.end_reason != "forfeit", not game.left_out
            order = points, is_earned, is_rated, strength if points else result.end_tick
            return game.season in (season, None), *order

        season = player.seasons[0][0].number if player.seasons else None
        whole = (game for game in player.games if game.left_out not in ("self_play", "fork", "cutoff"))
        return max(whole, key=merit, default=None)

    def names_in(self, game: SiteGame) -> dict[tuple[str, str], str]:
        """The site's name for each id and name in a game's records, where it differs."""
        config = game.entry.config
        seats = [(game.player_ids[slot], config.players[slot]) for slot in SLOTS]
        if game.player_ids["a"] == game.player_ids["b"]:  # Only their own names tell the sides apart.
            return {}
        if slot := config.benched:  # Its report keeps the handicaps in the names.
            own = config.players[slot]
            name = (
                changed(own, name=self.players[game.player_ids[slot]].name, handicap=0)
                .with_handicap(own.handicap)
                .name
            )
            return {(player_id(own), own.name): name}
        origin = config.forked_from
        while origin:
            seats = [*((player_id(each), each) for each in origin.players.values()), *seats]
            origin = origin.forked_from
        return {
            (player_id(each), each.name): self.players[key].name
            for key, each in seats
            if key in self.players and self.players[key].name != one_line(each.name)
        }


def compute_standings(site: SiteFolder) -> Standings:
    record, downloads = site.record, most_watchable(site.games.values())
    entries = sorted((game.entry for game in downloads), key=lambda entry: entry.path)
    unpublished = record.unpublished.values()
    selections = list(select(entries, unfinished=[game.played for game in unpublished if game.played]))
    pools = {record.seasons.index(each.games[0].pool) + 1: each for each in selections if each.games}
    known_as = usual_configs(game for each in pools.values() for game in each.games)
    seasons = []
    for number in sorted(pools, key=lambda number: (number != record.front, -number)):
        reasons = {game.source: game.reason for game in pools[number].left_out}
        left_out = [
            LeftOut(path=game.address(""), reason=reasons[game.entry.source])
            for game in downloads
            if game.entry.source in reasons
        ]
        left_out += [LeftOut(path="", reason=game.reason) for game in unpublished]
        ratings = compute_ratings(pools[number], left_out, record.pins, known_as)
        seasons.append(Season(number, ratings, pools[number].games, number == record.front))
    numbers = {game.source: season.number for season in seasons for game in season.games}
    unrated = {game.source: game.reason for game in selections[0].left_out if game.source not in numbers}
    games = [
        SiteGame(
            game,
            selections[0].ids.applied_to(game.entry).player_ids,
            site.has_video(game),
            numbers.get(game.entry.source),
            unrated.get(game.entry.source),
        )
        for game in downloads
    ]
    return Standings(games, _players(games, seasons), seasons)


def _players(games: list[SiteGame], seasons: list[Season]) -> dict[str, SitePlayer]:
    rated: dict[str, list[tuple[Season, RatedPlayer]]] = {}
    for season in seasons:
        for each in season.ratings.players:
            rated.setdefault(each.id, []).append((season, each))
    rated_names = {key: found[0][1].name for key, found in rated.items()}
    seats = [(game.player_ids[slot], game.entry.rated_as(slot)) for game in games for slot in SLOTS]
    rungs = {rung.id for game in games if (rung := game.entry.rung)}
    uses = Counter((key, player.name) for key, player in seats)
    configs: dict[str, PlayerConfig] = dict(
        sorted(seats, key=lambda seat: (uses[seat[0], seat[1].name], -len(seat[1].name)))
    )
    named = {key: configs[key].model_copy(update={"name": name}) for key, name in rated_names.items()}
    names = distinct_names(configs | named) | rated_names
    order = [*rated, *sorted(configs.keys() - rated.keys(), key=lambda key: names[key].casefold())]
    players = {
        key: SitePlayer(key, names[key], configs[key], rated.get(key, []), key in rungs) for key in order
    }
    for game in games:
        for key in set(game.player_ids.values()):
            players[key].games.append(game)
    return players
