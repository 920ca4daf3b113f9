"""The free work around a bench's games: writing their first turns, and scoring them once they are played."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from decision_ra.batch.games import BatchGame
from decision_ra.bench import scores
from decision_ra.bench.config import BenchConfig
from decision_ra.bench.page import write_bench_page
from decision_ra.bench.play import chance_after
from decision_ra.bench.references import Reference, ReferenceCache, make_reference
from decision_ra.bench.scores import JSON_NAME, BenchedPlayer, BenchResults, ScoredPosition, UnfinishedPlayer
from decision_ra.bench.suite import Position
from decision_ra.errors import Refused
from decision_ra.events import Emit, Event, Notice, Progress, ignore
from decision_ra.executor.protocol import Executor
from decision_ra.game.base import SLOTS
from decision_ra.match.fork import write_fork
from decision_ra.match.plan import seat_players, timestamp
from decision_ra.records.config import ForkOrigin
from decision_ra.records.cost import Cost
from decision_ra.records.folder import GameFolder, read_record, write_record
from decision_ra.results.history import read_progress
from decision_ra.results.names import Answerer, describe_settings
from decision_ra.system.control import RunControl
from decision_ra.system.text import one_line

T = TypeVar("T")


@dataclass(frozen=True)
class BenchScored(Event):
    results: BenchResults


@dataclass(frozen=True)
class FreeJobs:
    """Runs jobs in parallel where the engine is."""

    executor: Executor
    control: RunControl
    emit: Emit

    def check(self) -> None:
        """Raise if a person has stopped the run. A budget or a time limit does not stop free work."""
        self.control.poll()
        reason = self.control.reason
        if reason is not None and (reason.cause == "stopped" or self.control.caught):
            raise reason

    async def run(self, label: str, jobs: Sequence[Callable[[], T]]) -> AsyncIterator[tuple[int, T]]:
        """Each job's number and result as it ends."""
        slots = asyncio.Semaphore(max(1, self.executor.capacity))

        async def run_one(number: int) -> tuple[int, T]:
            async with slots:
                return number, await self.executor.call(partial(_in_thread, jobs[number]), ignore)

        tasks = [asyncio.create_task(run_one(number)) for number in range(len(jobs))]
        try:
            for done, task in enumerate(asyncio.as_completed(tasks), 1):
                yield await task
                self.emit(Progress(label, done, len(jobs)))
                self.check()
        finally:
            for each in tasks:
                each.cancel()


class Scoring:
    def __init__(self, config: BenchConfig, out: Path, jobs: FreeJobs, emit: Emit) -> None:
        self._config, self._out, self._jobs, self._emit = config, out, jobs, emit
        self._positions = config.positions()
        self._scored: list[ScoredPosition] = []

    async def set_up(self) -> None:
        """Give every game that has no folder yet its inherited turns."""
        config, cache = self._config, ReferenceCache(self._config.setup.method())
        references = {each: found for each in self._positions if (found := cache.get(each))}
        if missing := [each for each in self._positions if each not in references]:
            self._emit(Notice(f"Scripts first play {len(missing)} positions, free and only once."))
            jobs = [partial(make_reference, each, config.setup.install.engine) for each in missing]
            async for number, reference in self._jobs.run("Setting up", jobs):
                cache.put(missing[number], reference)
                references[missing[number]] = reference
        for position in self._positions:
            reference = references[position]
            self._scored.append(ScoredPosition(**dict(position), idle=reference.idle, macro=reference.macro))
            for game in (config.game_of(key, position, self._out) for key in config.entered):
                if not game.folder.config.exists():
                    _write_game(config, game, position, reference)

    async def score(self) -> None:
        """Write bench.json and the page, for the players who have played every position."""
        self._jobs.check()
        config, known = self._config, _earlier_chances(self._out, self._config.setup.method())
        players, unfinished = [], []
        for key, player in config.players.items():
            folders = {each: config.game_of(key, each, self._out).folder for each in self._positions}
            progress = [read_progress(folder.path) for folder in folders.values()]
            if (played := sum(each.result is not None for each in progress)) < len(folders):
                spent = None if player.pays_for_itself else sum(each.total_charged_usd for each in progress)
                unfinished.append(UnfinishedPlayer(name=player.name, positions_played=played, cost_usd=spent))
                continue
            chances = known.get(key, {})
            missing = [each for each in folders if each.name not in chances]
            jobs = [_playout(folders[each], each) for each in missing]
            async for number, chance in self._jobs.run(f"Scoring {player.name}", jobs):
                chances[missing[number].name] = chance
            in_order = {each.name: chances[each.name] for each in folders}
            players.append(_benched(config, key, folders, self._scored, in_order))
        players.sort(key=lambda player: (-player.score, player.name))
        results = BenchResults(
            setup=config.setup,
            method=config.setup.method(),
            players=players,
            pairs=scores.compare(self._scored, players),
            unfinished=unfinished,
            positions=self._scored,
        )
        write_record(self._out / JSON_NAME, results)
        write_bench_page(self._out, results, config.labels)
        self._emit(BenchScored(results))


def _write_game(config: BenchConfig, game: BatchGame, position: Position, reference: Reference) -> None:
    source = reference.config
    factions = {slot: source.players[slot].faction for slot in SLOTS}
    own = {
        "game_id": game.game_id,
        "started_at": timestamp(),
        "players": seat_players({slot: game.players[slot] for slot in SLOTS}, factions),
        "video": config.video,
        "forked_from": ForkOrigin(game_id=source.game_id, turn=position.turn, players=source.players),
        "last_turn": position.last_turn,
    }
    write_fork(source.model_copy(update=own), reference.rows, game.folder)


def _earlier_chances(out: Path, method: str) -> dict[str, dict[str, float]]:
    """By player id. They can all be worked out again, so a file that cannot be read is no loss."""
    with suppress(Refused, OSError):
        if (earlier := read_record(out / JSON_NAME, BenchResults)).method == method:
            return {player.id: dict(player.chances) for player in earlier.players}
    return {}


def _playout(folder: GameFolder, position: Position) -> Callable[[], float]:
    return partial(chance_after, folder.read_config(), list(folder.read_decisions()), position)


def _benched(
    config: BenchConfig,
    key: str,
    folders: dict[Position, GameFolder],
    positions: list[ScoredPosition],
    chances: dict[str, float],
) -> BenchedPlayer:
    player = config.players[key]
    results = [folder.require_result().players[position.slot] for position, folder in folders.items()]
    cost = Cost.sum(Cost.of(result.llm, player) for result in results)
    unpriced = any(result.llm.unpriced_calls for result in results)
    is_known = cost.is_known and (cost.total_usd > 0 or not unpriced)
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
        cost_usd=round(cost.total_usd, 6) if is_known else None,
        cost_is_estimate=unpriced,
        chances=chances,
    )


async def _in_thread(job: Callable[[], T], _: Emit) -> T:
    return await asyncio.to_thread(job)
