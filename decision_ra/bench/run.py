"""One run of a bench, new or continued: set the positions up, play them, and score the players."""

import asyncio
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TypeVar

from decision_ra.bench import scores
from decision_ra.bench.config import BenchConfig, given_players, make_config, read_config, resolve_setup
from decision_ra.bench.page import write_bench_page
from decision_ra.bench.play import chance_after
from decision_ra.bench.references import Reference, ReferenceCache, make_reference
from decision_ra.bench.scores import JSON_NAME, BenchedPlayer, BenchResults, ScoredPosition, UnfinishedPlayer
from decision_ra.bench.suite import Position
from decision_ra.errors import ArenaError, Refused, Suspended
from decision_ra.events import Emit, Event, Notice, Progress, ignore
from decision_ra.executor import open_executor
from decision_ra.executor.batch import Batch, BatchGame
from decision_ra.executor.budget import Budget
from decision_ra.executor.preflight import check_and_price, price_turns
from decision_ra.executor.protocol import Executor
from decision_ra.executor.runner import BatchRunner
from decision_ra.game.base import SLOTS
from decision_ra.match.fork import write_fork
from decision_ra.match.plan import named_engine, seat_players, timestamp
from decision_ra.match.status import hold_folder
from decision_ra.records.config import ForkOrigin
from decision_ra.records.folder import BENCH_NAME, GameFolder, read_record, write_record
from decision_ra.results.history import Cost, read_progress
from decision_ra.system.logs import logging_to
from decision_ra.system.text import one_line
from decision_ra.tournament.config import TournamentOptions, unconfirmed_paid_players
from decision_ra.tournament.names import Answerer, describe_settings

T = TypeVar("T")


@dataclass(frozen=True)
class BenchStarted(Event):
    config: BenchConfig
    batch: Batch[BatchGame]
    jobs: int


@dataclass(frozen=True)
class BenchScored(Event):
    results: BenchResults


async def dry_run(options: TournamentOptions, emit: Emit) -> tuple[BenchConfig, Batch[BatchGame], Budget]:
    """Plays nothing and writes nothing."""
    async with _configured(options, emit) as (earlier, config, executor):
        if refusal := _unconfirmed(options, earlier, config):
            emit(Notice(str(refusal)))
        entered = {key: config.players[key] for key in config.entered}
        prices = await executor.call(partial(price_turns, entered), emit)
    batch = config.batch(options.out or Path("bench"))
    expected = {key: each.reserved_usd and each.expected_usd for key, each in prices.items()}
    return config, batch, Budget(batch, expected)


async def run_bench(options: TournamentOptions, emit: Emit) -> None:
    """Scores the players who have played every position, and then raises if any game is not finished."""
    out = options.out
    if out is None:
        raise Refused("A bench needs a folder for its games.", hint="Add --out DIR.")
    async with _configured(options, emit) as (earlier, config, executor):
        if refusal := _unconfirmed(options, earlier, config):
            raise refusal
        prices = await check_and_price(config.batch(out), executor, emit)
        with hold_folder(out), logging_to(out / "bench.log"):
            if read_config(out) != earlier:
                raise Refused(f"Another run has just changed {out}.", hint="Run this command again.")
            write_record(out / BENCH_NAME, config)
            positions = await _set_up(config, out, executor, emit)
            batch = config.batch(out)
            emit(BenchStarted(config, batch, executor.capacity))
            try:
                runner = BatchRunner(out, batch, Budget(batch, prices), executor, emit)
                await runner.run(options.resume_command("bench"), conclude=lambda: None)
            except ArenaError as error:
                if not (
                    isinstance(error, Suspended) and error.cause in ("interrupted", "stopped", "disk_full")
                ):
                    with suppress(ArenaError):  # The reason for stopping matters more.
                        await _score(config, positions, out, executor, emit)
                raise
            await _score(config, positions, out, executor, emit)


@asynccontextmanager
async def _configured(
    options: TournamentOptions, emit: Emit
) -> AsyncIterator[tuple[BenchConfig | None, BenchConfig, Executor]]:
    """Yields the folder's earlier settings, this run's settings and the executor."""
    earlier = read_config(options.out)
    given = given_players(options, earlier)
    keeps_engine = earlier and not options.match.engine
    engine = earlier.setup.install.engine if earlier and keeps_engine else named_engine(options.match.engine)
    async with open_executor(options.cluster, options.jobs) as executor:
        setup = await executor.call(partial(resolve_setup, engine), emit)
        yield earlier, make_config(options, given, earlier, setup), executor


def _unconfirmed(
    options: TournamentOptions, earlier: BenchConfig | None, config: BenchConfig
) -> Refused | None:
    """A folder that exists has already settled the engine."""
    engine = config.setup.install.engine
    return None if earlier else unconfirmed_paid_players(options, engine, config.players)


async def _set_up(config: BenchConfig, out: Path, executor: Executor, emit: Emit) -> list[ScoredPosition]:
    """Give every game that has no folder yet its inherited turns."""
    cache, positions = ReferenceCache(config.setup.method()), config.positions()
    references = {each: found for each in positions if (found := cache.get(each))}
    if missing := [each for each in positions if each not in references]:
        emit(Notice(f"Scripts first play {len(missing)} positions, free and only once for this install."))
        jobs = [partial(make_reference, each, config.setup.install.engine) for each in missing]
        async for number, reference in _in_parallel("Setting up", jobs, executor, emit):
            cache.put(missing[number], reference)
            references[missing[number]] = reference
    for key in config.entered:
        for position in positions:
            if not (game := config.game_of(key, position, out)).folder.config.exists():
                _write_game(config, game, position, references[position])
    return [
        ScoredPosition(**dict(each), idle=references[each].idle, macro=references[each].macro)
        for each in positions
    ]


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


async def _score(
    config: BenchConfig, positions: list[ScoredPosition], out: Path, executor: Executor, emit: Emit
) -> None:
    known, suite = _earlier_chances(out, config.setup.method()), config.positions()
    players, unfinished = [], []
    for key, player in config.players.items():
        folders = {each: config.game_of(key, each, out).folder for each in suite}
        progress = [read_progress(folder.path) for folder in folders.values()]
        if (played := sum(each.result is not None for each in progress)) < len(suite):
            spent = sum(each.total_charged_usd for each in progress)
            unfinished.append(UnfinishedPlayer(name=player.name, positions_played=played, cost_usd=spent))
            continue
        chances = known.get(key, {})
        missing = [each for each in suite if each.name not in chances]
        jobs = [_playout(folders[each], each) for each in missing]
        async for number, chance in _in_parallel(f"Scoring {player.name}", jobs, executor, emit):
            chances[missing[number].name] = chance
        players.append(
            _benched(config, key, folders, positions, {each.name: chances[each.name] for each in suite})
        )
    players.sort(key=lambda player: (-player.score, player.name))
    results = BenchResults(
        setup=config.setup,
        method=config.setup.method(),
        players=players,
        pairs=scores.compare(positions, players),
        unfinished=unfinished,
        positions=positions,
    )
    write_record(out / JSON_NAME, results)
    write_bench_page(out, results, config.labels)
    emit(BenchScored(results))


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
    cost = sum(Cost.of(result.llm).total_usd for result in results)
    unpriced = any(result.llm.unpriced_calls for result in results)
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
        cost_usd=None if unpriced and not cost else round(cost, 6),
        cost_is_estimate=unpriced,
        chances=chances,
    )


async def _in_parallel(
    label: str, jobs: Sequence[Callable[[], T]], executor: Executor, emit: Emit
) -> AsyncIterator[tuple[int, T]]:
    """Each job's number and result as it ends. The jobs run where the engine is."""
    slots = asyncio.Semaphore(max(1, executor.capacity))

    async def run(number: int) -> tuple[int, T]:
        async with slots:
            return number, await executor.call(partial(_in_thread, jobs[number]), ignore)

    tasks = [asyncio.create_task(run(number)) for number in range(len(jobs))]
    try:
        for done, task in enumerate(asyncio.as_completed(tasks), 1):
            yield await task
            emit(Progress(label, done, len(jobs)))
    finally:
        for each in tasks:
            each.cancel()


async def _in_thread(job: Callable[[], T], _: Emit) -> T:
    return await asyncio.to_thread(job)
