"""A bench's games, and the free work around them: writing their first turns, and scoring them."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from decision_ra.batch.games import Batch, BatchGame, Session
from decision_ra.bench import scores, suite
from decision_ra.bench.play import chance_after
from decision_ra.bench.references import Cache, Chance, Reference, make_reference
from decision_ra.bench.suite import Position
from decision_ra.events import Emit, Event, Notice, Progress, ignore
from decision_ra.game.base import SLOTS, opponent
from decision_ra.match.fork import write_fork
from decision_ra.match.plan import seat_players, timestamp
from decision_ra.pages.loader import write_page
from decision_ra.players.specs import parse_spec
from decision_ra.records.batch import GAMES_FOLDER, BatchRecord, BenchPlan
from decision_ra.records.bench import (
    JSON_NAME,
    PAGE_NAME,
    BenchedPlayer,
    BenchResults,
    BenchSetup,
    ScoredPosition,
    UnfinishedPlayer,
)
from decision_ra.records.config import ForkOrigin, RuntimeConfig
from decision_ra.records.cost import Cost
from decision_ra.records.folder import GameFolder, R, write_record
from decision_ra.records.log import Decision
from decision_ra.records.names import Answerer, describe_settings
from decision_ra.records.privacy import public_player
from decision_ra.records.public import PublicFolder
from decision_ra.results.evidence import file_hashes
from decision_ra.results.history import read_progress
from decision_ra.system.text import digest, one_line
from decision_ra.version import code_hash


@dataclass(frozen=True)
class BenchScored(Event):
    results: BenchResults


def setup_of(record: BatchRecord) -> BenchSetup:
    return BenchSetup(install=record.install, **dict(record.plan))


class Bench(Batch):
    """One player after another, so that a budget that runs out leaves whole scores."""

    def __init__(self, record: BatchRecord, out: Path) -> None:
        super().__init__(record, out)
        assert isinstance(record.plan, BenchPlan)
        self.positions = suite.positions(record.install.engine, record.plan.rounds)
        self._method = digest(f"{setup_of(record).model_dump_json()} {code_hash()}")
        self._cache = Cache(self._method)
        self._scored: list[ScoredPosition] = []
        self.add([self._game(key, position)] for key in record.entered for position in self.positions)

    async def prepare(self, session: Session) -> None:
        """Give every game that has no folder yet its inherited turns."""
        engine = self.record.install.engine
        jobs = {each.model_dump_json(): partial(make_reference, each, engine) for each in self.positions}
        if missing := sum(self._cache.get(key, Reference) is None for key in jobs):
            session.emit(Notice(f"Scripts first play {missing} positions, free and only once."))
        references = await self._work_out(session, "Setting up", jobs, Reference)
        for position, reference in zip(self.positions, references, strict=True):
            self._scored.append(ScoredPosition(**dict(position), idle=reference.idle, macro=reference.macro))
            for game in (self._game(key, position) for key in self.record.entered):
                if not game.folder.config.exists():
                    self._write_game(game, position, reference)

    async def conclude(self, session: Session) -> None:
        """Write bench.json and the page, for the players who have played every position."""
        _check(session)
        players, unfinished = [], []
        for key, player in self.record.players.items():
            folders = {each: self._game(key, each).folder for each in self.positions}
            progress = [read_progress(folder.path) for folder in folders.values()]
            if (played := sum(each.result is not None for each in progress)) < len(folders):
                spent = Cost.towards_limit(sum(each.total_charged_usd for each in progress), player).known_usd
                unfinished.append(UnfinishedPlayer(name=player.name, positions_played=played, cost_usd=spent))
            else:
                jobs = dict(_playout(folder, position) for position, folder in folders.items())
                found = await self._work_out(session, f"Scoring {player.name}", jobs, Chance)
                chances = {position.name: each.chance for position, each in zip(folders, found, strict=True)}
                players.append(self._benched(key, folders, chances))
        players.sort(key=lambda player: (-player.score, player.name))
        results = BenchResults(
            setup=setup_of(self.record),
            method=self._method,
            players=players,
            pairs=scores.compare(self._scored, players),
            unfinished=unfinished,
            positions=self._scored,
        )
        write_record(self.out / JSON_NAME, results)
        write_page(
            self.out / PAGE_NAME, "bench", results=results, report_link=self._report_link, player_pages={}
        )
        session.emit(BenchScored(results))

    def _game(self, key: str, position: Position) -> BatchGame:
        enemy = parse_spec(f"script:{position.opponent}", {})
        game_id = f"{self.record.labels[key]}_{position.name}"
        return BatchGame(
            game_id=game_id,
            folder=GameFolder(self.out / GAMES_FOLDER / game_id),
            players={position.slot: self.record.players[key], opponent(position.slot): enemy},
            player_ids={position.slot: key},
            turns=range(position.turn, position.last_turn + 1),
        )

    def _report_link(self, key: str, position: str) -> str:
        return f"{GAMES_FOLDER}/{self.record.labels[key]}_{position}/report.html"

    def _write_game(self, game: BatchGame, position: Position, reference: Reference) -> None:
        source = reference.config
        factions = {slot: source.players[slot].faction for slot in SLOTS}
        own = {
            "game_id": game.game_id,
            "started_at": timestamp(),
            "players": seat_players({slot: game.players[slot] for slot in SLOTS}, factions),
            "video": self.record.video,
            "forked_from": ForkOrigin(game_id=source.game_id, turn=position.turn, players=source.players),
            "last_turn": position.last_turn,
            "batch": self.record.mark(),
        }
        write_fork(source.model_copy(update=own), reference.rows, game.folder)

    async def _work_out(
        self, session: Session, label: str, jobs: Mapping[str, Callable[[], R]], model: type[R]
    ) -> list[R]:
        """Each job's result, from the cache under its key, or else from where the engine is."""
        found = {key: cached for key in jobs if (cached := self._cache.get(key, model))}
        slots = asyncio.Semaphore(max(1, session.executor.capacity))

        async def run(key: str) -> None:
            async with slots:
                found[key] = await session.executor.call(partial(_in_thread, jobs[key]), ignore)
            self._cache.put(key, found[key])

        tasks = [asyncio.create_task(run(key)) for key in jobs if key not in found]
        try:
            for done, task in enumerate(asyncio.as_completed(tasks), 1):
                await task
                session.emit(Progress(label, done, len(tasks)))
                _check(session)
        finally:
            for each in tasks:
                each.cancel()
        return [found[key] for key in jobs]

    def _benched(
        self, key: str, folders: dict[Position, GameFolder], chances: dict[str, float]
    ) -> BenchedPlayer:
        player, positions = public_player(self.record.players[key]), self._scored
        results = [
            PublicFolder(folder.path).require_result().players[each.slot] for each, folder in folders.items()
        ]
        cost = Cost.sum(Cost.of(result.llm, player) for result in results)
        return BenchedPlayer(
            **dict(scores.score(positions, chances)),
            **dict(Answerer.of(player, [result.llm for result in results])),
            name=player.name,
            id=key,
            spec=one_line(player.spec),
            settings=one_line(describe_settings(player)),
            skills=scores.skill_scores(positions, chances),
            weakest_skill=scores.weakest_skill(positions, chances),
            turns=sum(result.turns for result in results),
            failed_turns=sum(result.failed_turns for result in results),
            cost_usd=cost.known_usd and round(cost.known_usd, 6),
            cost_is_estimate=cost.is_estimate,
            chances=chances,
        )


def _check(session: Session) -> None:
    """Raise if a person has stopped the run. A budget or a time limit does not stop free work."""
    control = session.control
    control.poll()
    if control.reason is not None and (control.reason.cause == "stopped" or control.caught):
        raise control.reason


def _playout(folder: GameFolder, position: Position) -> tuple[str, Callable[[], Chance]]:
    """Its key in the cache, and the job."""
    key = f"{position.model_dump_json()} {file_hashes(folder.decisions)}"
    return key, partial(_chance, folder.read_config(), list(folder.read_decisions()), position)


def _chance(config: RuntimeConfig, rows: list[Decision], position: Position) -> Chance:
    return Chance(chance=chance_after(config, rows, position))


async def _in_thread(job: Callable[[], R], _: Emit) -> R:
    return await asyncio.to_thread(job)
