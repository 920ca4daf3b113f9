"""Reading each game that is found, one at a time, so that memory does not grow with their number."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from decision_ra.catalogue.checks import SOURCE_FILES, contradiction
from decision_ra.catalogue.entry import Entry, FinishedEntry, Pool, Rejected, game_key, start_key
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, Frozen
from decision_ra.game.standing import Stats
from decision_ra.records.batch import BatchSummary
from decision_ra.records.batch_folder import find_batch, read_batch
from decision_ra.records.config import RuntimeConfig, id_with_handicap, id_without_handicap
from decision_ra.records.folder import GameFolder
from decision_ra.records.public import changed
from decision_ra.records.site import site_entry_of
from decision_ra.records.sources import LOG_FILES, GameSource
from decision_ra.results.evidence import file_hashes
from decision_ra.results.history import GameHistory, PublicGame, read_progress
from decision_ra.results.result import player_result
from decision_ra.system.text import digest

M = TypeVar("M", bound=Frozen)


def scan(sources: Iterable[GameSource], scratch: Path | None = None) -> Iterator[Entry | Rejected]:
    """One for each source. Of several copies of a game, the best comes first and the others are marked."""
    reader, seen = _Reader(scratch), set[str]()
    for source in _best_first(sources):
        entry = reader.read(source)
        if isinstance(entry, Entry):
            entry = replace(entry, is_copy=True) if entry.key in seen else entry
            seen.update((entry.key, entry.start_key))
        yield entry


def _best_first(sources: Iterable[GameSource]) -> Iterator[GameSource]:
    later = []
    for source in sources:
        if source.is_whole:
            yield source
        else:
            later.append(source)
    yield from (source for source in later if not source.is_unfinished)
    yield from sorted((source for source in later if source.is_unfinished), key=_logged_turns, reverse=True)


def _logged_turns(source: GameSource) -> int:
    with suppress(Refused), source.open(LOG_FILES) as folder:
        return read_progress(folder).turns
    return 0


class _Reader:
    def __init__(self, scratch: Path | None) -> None:
        self._scratch = scratch
        self._read_batch = cache(read_batch)
        self._shared: dict[str, Any] = {}

    def read(self, source: GameSource) -> Entry | Rejected:
        if source.is_attempt:
            return Rejected(source, "attempt")
        if source.is_unfinished and not source.has("runtime_config.json"):  # A run that was refused.
            return Rejected(source, "unfinished")
        start = None
        try:
            with source.open(scratch=self._scratch) as folder:
                stored = GameHistory(GameFolder(folder))
                game = PublicGame(folder, stored.config)
                players = game.config.players
                own_ids = {slot: id_without_handicap(players[slot]) for slot in SLOTS}
                ids = {slot: id_with_handicap(own_ids[slot], players[slot].handicap) for slot in SLOTS}
                start, pool = start_key(game.config, ids), self._share(Pool.of(game.config))
                facts: dict[str, Any] = {
                    "source": source,
                    "config": self._without_prompts(game.config),
                    "batch": self._batch(source),
                }
                facts |= {"start_key": start, "ids_without_handicap": own_ids, "pool": pool}
                game.result = stored.result and game.folder.public_result(stored.result)
                if game.result is None:  # It may be in play, so its files need not agree yet.
                    stats = game.snapshots[-1].stats if game.snapshots else dict.fromkeys(SLOTS, Stats())
                    sides = {slot: player_result(game, slot, stats[slot]) for slot in SLOTS}
                    return Entry(key=start, sides=sides, **facts)
                hashes = file_hashes(*(folder / name for name in sorted(SOURCE_FILES) if source.has(name)))
                if doubt := contradiction(stored, hashes):
                    return Rejected(source, "contradicted", f"In {source.path}, {doubt}.", start)
                return FinishedEntry(
                    key=game_key(game.config, ids, pool, game.result),
                    sides=game.result.players,
                    result=game.result,
                    contents=digest(repr(hashes)),
                    **facts,
                )
        except Refused as error:
            return Rejected(source, "damaged", str(error), start)

    def _batch(self, source: GameSource) -> BatchSummary | None:
        if source.container:
            return site_entry_of(source).batch
        batch = find_batch(source.path, self._read_batch)
        return batch.summary if batch else None

    def _without_prompts(self, config: RuntimeConfig) -> RuntimeConfig:
        """Those of thousands of games would fill the memory."""
        players = {s: self._share(changed(each, system_prompt=None)) for s, each in config.players.items()}
        shared = {"engine": self._share(config.engine), "map": self._share(config.map)}
        return changed(config, players=players, **shared)

    def _share(self, value: M) -> M:
        shared: M = self._shared.setdefault(value.model_dump_json(), value)
        return shared
