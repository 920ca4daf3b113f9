"""Bringing games into a site. What is kept of a game is read from its public copy, not from its source."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from decision_ra.bench.config import BenchConfig
from decision_ra.bench.scores import JSON_NAME, BenchResults
from decision_ra.errors import ArenaError, Refused
from decision_ra.events import Emit, Notice, Progress
from decision_ra.game.base import SLOTS, Slot
from decision_ra.game.standing import Stats
from decision_ra.publish.benches import public_bench, with_bench
from decision_ra.publish.download import write_download
from decision_ra.publish.folder import (
    THUMBNAIL,
    GameEntry,
    Obstacle,
    PlaySettings,
    SiteFolder,
    UnfinishedGame,
    UnpublishedGame,
    folder_name,
)
from decision_ra.publish.private import public_text
from decision_ra.publish.redact import write_public_copy
from decision_ra.publish.thumbnail import write_thumbnail
from decision_ra.publish.videos import shows_only_public_text
from decision_ra.publish.watchability import Watchability
from decision_ra.ratings.collect import Conditions
from decision_ra.ratings.unfinished import UnfinishedTournament
from decision_ra.records.config import PlayerConfig, RuntimeConfig
from decision_ra.records.folder import BENCH_NAME, STAGE_NAME, TOURNAMENT_NAME, read_record
from decision_ra.records.result import Result
from decision_ra.records.sources import RECORD_FILES, GameSource
from decision_ra.results.evidence import contradiction, file_hashes
from decision_ra.results.history import GameHistory, read_game
from decision_ra.results.names import player_id
from decision_ra.results.result import player_result
from decision_ra.system.text import digest, one_line, well_formed
from decision_ra.tournament.config import TournamentConfig
from decision_ra.tournament.sequential import tournament_state
from decision_ra.version import VERSION


class Intake:
    """One run's additions to a site."""

    def __init__(self, site: SiteFolder, emit: Emit) -> None:
        self.site, self.emit = site, emit
        self.sources: dict[str, list[GameSource]] = defaultdict(list)
        """All the copies that were given of each published game, by its key."""
        self.added = 0
        self.unpublished = dict(site.record.unpublished)

    def add(self, sources: Sequence[GameSource]) -> None:
        for done, source in enumerate(sources, 1):
            self._add(source)
            self.emit(Progress("Adding games", done, len(sources)))
        self._note_tournaments()
        for game in self.site.games.values():
            self.unpublished.pop(game.start_key, None)
        if self.site.games:
            self.site.update(unpublished=self.unpublished)
            self._add_benches()

    def _add(self, source: GameSource) -> None:
        place = digest(well_formed(str(source.path)))
        self.unpublished.pop(place, None)
        if source.is_attempt:
            self.unpublished[place] = UnpublishedGame(reason="attempt")
            return
        reason: Obstacle = "unfinished" if source.is_unfinished else "damaged"
        try:
            with source.open(RECORD_FILES | {THUMBNAIL}, self.site.scratch) as folder:
                game = read_game(folder)
                place = _start_key(game.config)
                if game.result is None:
                    self.unpublished[place] = self._unfinished(game)
                    return
                reason = "contradicted"
                if doubt := contradiction(game.folder, game.config, game.result):
                    raise Refused(f"There, {doubt}.", hint="See: decision-ra verify")
                reason = "no_public_copy"
                self._add_finished(game, source)
        except (ArenaError, OSError) as error:
            if isinstance(error, OSError) and not _is_about(error, source):
                raise
            self.unpublished[place] = UnpublishedGame(reason=reason)
            if reason != "unfinished":
                self.emit(Notice(f"{source.path} is left out. {error}", is_warning=True))

    def _unfinished(self, game: GameHistory) -> UnpublishedGame:
        """Only what the ratings count of it is kept."""
        if game.config.forked_from or game.config.last_turn or game.config.mixed_with:
            return UnpublishedGame(reason="unfinished")
        with self._public_copy(game) as public:
            played = UnfinishedGame(
                conditions=Conditions.of(public.config),
                players=_players(public.config),
                sides={slot: player_result(public, slot, Stats()) for slot in SLOTS},
            )
        return UnpublishedGame(reason="unfinished", played=played)

    def _add_finished(self, game: GameHistory, source: GameSource) -> None:
        folder, key = game.folder, _key(game.config, game.require_result())
        needed = (folder.decisions, folder.replay(game.config.engine.name))
        is_whole = all(file.is_file() for file in needed)
        source_hash = digest(
            f"{VERSION} {file_hashes(folder.config, folder.result, folder.journal, *needed)}"
        )
        earlier = self.site.games.get(key)
        is_changed = earlier and earlier.source_hash != source_hash and key not in self.sources
        if not earlier or is_whole > earlier.is_whole or (is_changed and is_whole == earlier.is_whole):
            self._write(game, key, source_hash, is_whole)
            self.added += earlier is None
            if not is_whole:
                self.emit(Notice(f"{source.path} lacks its log or replay, so it cannot be verified.", True))
        self.sources[key].append(source)

    def _write(self, game: GameHistory, key: str, source_hash: str, is_whole: bool) -> None:
        site, earlier = self.site, self.site.games.get(key)
        with self._public_copy(game) as public:
            config = public.config
            entry = GameEntry(
                name=earlier.name if earlier else folder_name(config.game_id, key),
                key=key,
                start_key=_start_key(game.config),
                source_hash=source_hash,
                is_whole=is_whole,
                settings=PlaySettings(conditions=Conditions.of(config), **dict(config)),
                map=config.map,
                players=_players(config),
                result=public.require_result(),
                watchability=Watchability.of(public),
                is_sequential=bool(earlier and earlier.is_sequential),
            )
            with site.writing(entry.address(entry.download)) as download:
                write_download(public.folder, download)
            if not site.has_video(entry):
                has_still = game.folder.thumbnail.is_file() and shows_only_public_text(game, public)
                with site.writing(entry.address(THUMBNAIL)) as thumbnail:
                    write_thumbnail(public, game.folder.thumbnail if has_still else None, thumbnail)
        site.save(entry)

    @contextmanager
    def _public_copy(self, game: GameHistory) -> Iterator[GameHistory]:
        with TemporaryDirectory(dir=self.site.scratch) as folder:
            write_public_copy(game.folder.path, Path(folder))
            yield read_game(folder)

    def _note_tournaments(self) -> None:
        """Each game keeps what the ratings need of its tournament, which a later run may not be given."""
        unfinished = cache(_unfinished_tournament)
        for key, sources in self.sources.items():
            game = self.site.games[key]
            homes = [source.path.parent.parent for source in sources if source.container is None]
            has_stage = any((home / STAGE_NAME).is_file() for home in homes)
            notes: dict[str, object] = {
                "is_sequential": game.is_sequential or has_stage or any(s.is_sequential for s in sources)
            }
            if home := next((home for home in homes if (home / TOURNAMENT_NAME).is_file()), None):
                notes["unfinished_tournament"] = unfinished(home)
            if (noted := game.model_copy(update=notes)) != game:
                self.site.save(noted)

    def _add_benches(self) -> None:
        keys: dict[Path, dict[str, str]] = defaultdict(dict)
        for key, sources in self.sources.items():
            for source in sources:
                keys[source.path.parent.parent][source.path.name] = key
        for folder in sorted(folder for folder in keys if (folder / JSON_NAME).is_file()):
            try:
                results = read_record(folder / JSON_NAME, BenchResults)
                bench = public_bench(results, read_record(folder / BENCH_NAME, BenchConfig), keys[folder])
            except (Refused, OSError, KeyError) as error:
                cause = (
                    "Its results name a player that is not entered." if isinstance(error, KeyError) else error
                )
                self.emit(Notice(f"The bench in {folder} is left out. {cause}", is_warning=True))
                continue
            if bench.game_keys():
                self.site.update(benches=with_bench(self.site.record.benches, bench))


def _is_about(error: OSError, source: GameSource) -> bool:
    """A source that cannot be read is left out, but a site that cannot be written ends the run."""
    return bool(error.filename) and Path(error.filename).is_relative_to(source.container or source.path)


def _start_key(config: RuntimeConfig) -> str:
    """Equal for a game before and after it has finished."""
    ids = [player_id(config.players[slot]) for slot in SLOTS]
    return digest(repr((config.game_id, config.started_at, config.seed, ids)))


def _key(config: RuntimeConfig, result: Result) -> str:
    """Equal for the games that `rate` takes as copies, unless they were forked at different turns."""
    outcome = (result.map, result.seed, result.end_tick, result.state_hash, result.winner_slot)
    ids = [player_id(config.players[slot]) for slot in SLOTS]
    origin = (config.first_turn, bool(config.forked_from), config.last_turn, len(config.mixed_with))
    return digest(repr((result.game_id, outcome, ids, origin, Conditions.of(config).model_dump_json())))


def _players(config: RuntimeConfig) -> dict[Slot, PlayerConfig]:
    """Without their system prompts, which are long."""
    return {slot: PlayerConfig(**dict(config.players[slot])) for slot in SLOTS}


def _unfinished_tournament(folder: Path) -> UnfinishedTournament | None:
    with suppress(Refused, OSError):
        state = tournament_state(read_record(folder / TOURNAMENT_NAME, TournamentConfig), folder)
        if (finished := len(state.games_in("finished"))) < len(state.games):
            name = public_text(one_line(folder.name))
            return UnfinishedTournament(name=name, finished_games=finished, games=len(state.games))
    return None
