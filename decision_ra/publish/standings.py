"""The ratings of a site's games, and its players."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from decision_ra.game.base import SLOTS, Slot
from decision_ra.publish.folder import GameEntry, SiteFolder
from decision_ra.publish.videos import most_watchable
from decision_ra.ratings.collect import FoundGame, LeftOut, RatedGame, Reason, Selection, collect
from decision_ra.ratings.table import RatedPlayer, Ratings, compute_ratings
from decision_ra.records.config import PlayerConfig
from decision_ra.records.sources import GameSource
from decision_ra.results.names import Answerer, describe_settings, distinct_names, player_id
from decision_ra.system.text import digest, one_line


@dataclass(frozen=True)
class SiteGame:
    entry: GameEntry
    player_ids: dict[Slot, str]
    has_video: bool
    left_out: Reason | None
    """Why it is not rated."""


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


@dataclass(frozen=True)
class Standings:
    games: list[SiteGame]
    """The most watchable first."""
    players: dict[str, SitePlayer]
    """By id. The rated ones come first, in the order of the ranking."""
    ratings: Ratings | None
    rated_games: list[RatedGame]


def compute_standings(site: SiteFolder, pins: Sequence[str]) -> Standings:
    """`pins` are NAME=RATING texts. Without any, the site's own apply."""
    entries = {site.file(game, game.download).resolve(): game for game in most_watchable(site.games.values())}
    selection = collect(entries)
    rated = {game.path: game.player_ids for game in selection.games}
    reasons = {Path(game.path): game.reason for game in selection.left_out}
    split = _split_ids(selection, entries)
    games = [
        SiteGame(
            entry,
            rated.get(path)
            or {s: _id(entry.players[s], entry.result.players[s].llm.models, split) for s in SLOTS},
            site.has_video(entry),
            reasons.get(path),
        )
        for path, entry in entries.items()
    ]
    ratings = None
    if selection.games:
        ratings = _ratings(site, selection, games, split, pins)
    return Standings(games, _players(games, ratings), ratings, selection.games)


SplitIds = dict[tuple[str, str], str]


def _split_ids(selection: Selection, entries: dict[Path, GameEntry]) -> SplitIds:
    """The ratings tell `local:` players apart by the model that answered. Their other games follow that."""
    return {
        (player_id(entries[game.path].players[slot]), model): game.player_ids[slot]
        for game in selection.games
        for slot in SLOTS
        for model in game.sides[slot].llm.models
    }


def _id(player: PlayerConfig, models: dict[str, int], split: SplitIds) -> str:
    own = player_id(player)
    return split.get((own, min(models, default="")), own)


def _ratings(
    site: SiteFolder, selection: Selection, games: list[SiteGame], split: SplitIds, pins: Sequence[str]
) -> Ratings:
    """With what `rate` would have learnt from the folders around the games."""
    rated = [game.entry for game in games if not game.left_out]
    unpublished = site.record.unpublished.values()
    unfinished = [
        FoundGame(
            GameSource(Path()),
            played.conditions,
            {slot: _id(played.players[slot], played.sides[slot].llm.models, split) for slot in SLOTS},
            played.players,
            played.sides,
        )
        for played in (game.played for game in unpublished)
        if played and played.conditions == selection.games[0].conditions
    ]
    left_out = [LeftOut(path=game.entry.address(""), reason=game.left_out) for game in games if game.left_out]
    left_out += [
        LeftOut(path="", reason="damaged" if game.reason == "no_public_copy" else game.reason)
        for game in unpublished
    ]
    is_sequential = any(game.is_sequential for game in rated)
    whole = replace(selection, left_out=left_out, unfinished=unfinished, has_packed_stage=is_sequential)
    ratings = compute_ratings(whole, pins or site.record.pins)
    notes = {game.unfinished_tournament for game in rated}
    tournaments = sorted(filter(None, notes), key=lambda each: (each.name, each.games, each.finished_games))
    return ratings.model_copy(
        update={"unfinished": ratings.unfinished.model_copy(update={"tournaments": tournaments})}
    )


def _players(games: list[SiteGame], ratings: Ratings | None) -> dict[str, SitePlayer]:
    rated = {player.id: player for player in ratings.players} if ratings else {}
    seats = [(game.player_ids[slot], game.entry.players[slot]) for game in games for slot in SLOTS]
    uses = Counter((key, player.name) for key, player in seats)
    configs = dict(sorted(seats, key=lambda seat: (uses[seat[0], seat[1].name], -len(seat[1].name))))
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
