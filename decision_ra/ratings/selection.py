"""Choosing the games that are rated together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from decision_ra.catalogue.entry import Entry, FinishedEntry, Reason, Rejected, UnfinishedGame
from decision_ra.game.base import SLOTS, Slot
from decision_ra.records.batch import BatchSummary
from decision_ra.records.config import PlayerConfig, id_without_handicap
from decision_ra.records.model_names import is_router
from decision_ra.records.names import answering_models
from decision_ra.records.result import PlayerResult


class RatedIds:
    """Tells `local:` players apart that are asked alike, but whose servers answered as different models."""

    def __init__(self, seats: Iterable[tuple[PlayerConfig, PlayerResult]]) -> None:
        answers: dict[str, list[dict[str, int]]] = defaultdict(list)
        players = {}
        for player, side in seats:
            if player.kind == "local" and side.llm.models and not is_router(player.model or ""):
                players[key := id_without_handicap(player)] = player
                answers[key].append(side.llm.models)
        self._found = {key: answering_models(players[key], games) for key, games in answers.items()}

    def identify(self, player: PlayerConfig, side: PlayerResult) -> tuple[str, str | None]:
        """Its id without a handicap, and its model."""
        key = id_without_handicap(player)
        return self._found.get(key, {}).get(min(side.llm.models, default=""), (key, player.model))

    def applied_to(self, game: FinishedEntry) -> FinishedEntry:
        if self._found.keys().isdisjoint(game.ids_without_handicap.values()):
            return game
        found = {slot: self.identify(game.config.players[slot], game.sides[slot]) for slot in SLOTS}
        players = {s: game.config.players[s].model_copy(update={"model": found[s][1]}) for s in SLOTS}
        ids: dict[Slot, str] = {slot: key for slot, (key, _) in found.items()}
        return replace(
            game, ids_without_handicap=ids, config=game.config.model_copy(update={"players": players})
        )


@dataclass(frozen=True)
class Selection:
    games: list[FinishedEntry]
    """Of one pool, with the players' ids of `ids`."""
    left_out: list[Rejected]
    unfinished: list[UnfinishedGame]
    """Those in the pool of `games`. They are also among `left_out`."""
    ids: RatedIds
    is_sequential: bool
    """Some of `games` were chosen by the results of earlier ones."""
    batches: list[BatchSummary]
    """Those that list any of `games`."""


def select(
    entries: Iterable[Entry | Rejected],
    engine: str | None = None,
    max_ticks: int | None = None,
    interface_version: int | None = None,
    unfinished: Iterable[UnfinishedGame] = (),
) -> Iterator[Selection]:
    """Each pool that has the given conditions, the largest first, or else one selection without games.

    `unfinished` are known from elsewhere.
    """
    finished, copies, left_out, begun = [], [], [], list(unfinished)
    for entry in entries:
        if isinstance(entry, Rejected):
            left_out.append(entry)
        elif not isinstance(entry, FinishedEntry):
            left_out.append(Rejected(entry.source, "copy" if entry.is_copy else "unfinished"))
            if not entry.is_copy and (played := entry.as_unfinished()):
                begun.append(played)
        elif reason := "copy" if entry.is_copy else entry.unrated:
            left_out.append(Rejected(entry.source, reason))
            copies += [entry] * entry.is_copy
        else:
            finished.append(entry)
    seats = [(game.config.players[slot], game.sides[slot]) for game in finished for slot in SLOTS]
    ids = RatedIds(
        [*seats, *((game.players[slot], game.sides[slot]) for game in begun for slot in game.sides)]
    )
    wanted = []
    for game in map(ids.applied_to, finished):
        obstacles: dict[Reason, bool] = {
            "self_play": game.player_ids["a"] == game.player_ids["b"],
            "engine": engine not in (None, game.pool.engine),
            "max_ticks": max_ticks not in (None, game.pool.max_ticks),
            "interface_version": interface_version not in (None, game.pool.interface_version),
        }
        if reason := next((reason for reason, holds in obstacles.items() if holds), None):
            left_out.append(Rejected(game.source, reason))
        else:
            wanted.append(game)
    sizes = Counter(game.pool for game in wanted)
    pools = sorted(
        sizes,
        key=lambda p: (sizes[p], p.engine == "openra", p.interface_version, p.max_ticks, p.model_dump_json()),
        reverse=True,
    )
    if not pools:
        yield Selection([], left_out, [], ids, is_sequential=False, batches=[])
    for pool in pools:
        games = [game for game in wanted if game.pool == pool]
        others = [Rejected(game.source, pool.difference(game.pool)) for game in wanted if game.pool != pool]
        keys = {game.key for game in games}
        everywhere = [*games, *(copy for copy in copies if copy.key in keys)]
        yield Selection(
            games,
            left_out + others,
            [game for game in begun if game.conditions == pool],
            ids,
            any(game.is_sequential for game in everywhere),
            list(dict.fromkeys(game.batch for game in everywhere if game.batch)),
        )
