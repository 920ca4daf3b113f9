"""One run of a bench, new or continued: set the positions up, play them, and score the players."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from decision_ra.batch.budget import Budget
from decision_ra.batch.games import Batch, BatchGame
from decision_ra.batch.preflight import check_and_price, price_turns
from decision_ra.batch.runner import BatchRunner
from decision_ra.bench.config import BenchConfig, given_players, make_config, read_config, resolve_setup
from decision_ra.bench.scoring import FreeJobs, Scoring
from decision_ra.errors import Refused
from decision_ra.events import Emit, Event, Notice
from decision_ra.executor import open_executor
from decision_ra.executor.protocol import Executor
from decision_ra.match.plan import named_engine
from decision_ra.match.status import hold_folder
from decision_ra.records.folder import BENCH_NAME, write_record
from decision_ra.system.logs import logging_to
from decision_ra.tournament.config import TournamentOptions, unconfirmed_paid_players


@dataclass(frozen=True)
class BenchStarted(Event):
    config: BenchConfig
    batch: Batch[BatchGame]
    jobs: int


async def dry_run(options: TournamentOptions, emit: Emit) -> tuple[BenchConfig, Batch[BatchGame], Budget]:
    """Plays nothing and writes nothing."""
    async with _configured(options, emit) as (earlier, config, executor):
        engine = config.setup.install.engine
        if refusal := unconfirmed_paid_players(options, engine, config.players, is_continued=bool(earlier)):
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
        engine = config.setup.install.engine
        if refusal := unconfirmed_paid_players(options, engine, config.players, is_continued=bool(earlier)):
            raise refusal
        prices = await check_and_price(config.batch(out), executor, emit)
        with hold_folder(out), logging_to(out / "bench.log"):
            if read_config(out) != earlier:
                raise Refused(f"Another run has just changed {out}.", hint="Run this command again.")
            write_record(out / BENCH_NAME, config)
            batch = config.batch(out)
            runner = BatchRunner(out, batch, Budget(batch, prices), executor, emit)
            scoring = Scoring(config, out, FreeJobs(executor, runner.control, emit), emit)
            emit(BenchStarted(config, batch, executor.capacity))
            await runner.run(options.resume_command("bench"), scoring.score, prepare=scoring.set_up)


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
