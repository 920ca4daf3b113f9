"""One run of a tournament, new or continued, from its options to its ratings. Also its dry run."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from decision_ra.batch.budget import Budget
from decision_ra.batch.preflight import check_and_price, price_turns
from decision_ra.batch.runner import BatchGameEnded, BatchRunner
from decision_ra.errors import Refused, is_disk_full
from decision_ra.events import Emit, Event, Notice
from decision_ra.executor import open_executor
from decision_ra.executor.protocol import Executor
from decision_ra.match.status import hold_folder
from decision_ra.ratings.rate import rate
from decision_ra.ratings.table import Ratings
from decision_ra.records.folder import TOURNAMENT_NAME, write_record
from decision_ra.system.logs import logging_to
from decision_ra.tournament.config import (
    TournamentConfig,
    TournamentOptions,
    entered_players,
    games_on_disk,
    make_config,
    read_config,
    short_cap_warning,
    unconfirmed_paid_players,
)
from decision_ra.tournament.forecast import Forecast, make_forecast
from decision_ra.tournament.live_ratings import LiveRatings
from decision_ra.tournament.overview import stored_games
from decision_ra.tournament.schedule import TournamentState
from decision_ra.tournament.sequential import SequentialState, tournament_state


@dataclass(frozen=True)
class TournamentStarted(Event):
    state: TournamentState
    jobs: int


@dataclass(frozen=True)
class TournamentEnded(Event):
    state: TournamentState
    ratings: Ratings | None


async def dry_run(options: TournamentOptions, emit: Emit) -> Forecast:
    """Plays nothing and writes nothing."""
    async with _configured(options, emit) as (earlier, config, executor):
        engine = config.setup.install.engine
        if refusal := unconfirmed_paid_players(options, engine, config.players, is_continued=bool(earlier)):
            emit(Notice(str(refusal)))
        prices = await executor.call(partial(price_turns, config.players), emit)
    stored = stored_games(options.out, config) if options.out else []
    return make_forecast(TournamentState(config, options.out), prices, stored)


async def run_tournament(options: TournamentOptions, emit: Emit) -> None:
    """Rates the finished games, and then raises if any game is not finished."""
    out = options.out
    if out is None:
        raise Refused("A tournament needs a folder for its games.", hint="Add --out DIR.")
    async with _configured(options, emit) as (earlier, config, executor):
        engine = config.setup.install.engine
        if refusal := unconfirmed_paid_players(options, engine, config.players, is_continued=bool(earlier)):
            raise refusal
        prices = await check_and_price(TournamentState(config, out), executor, emit)
        with hold_folder(out), logging_to(out / "tournament.log"):
            if read_config(out) != earlier:
                raise Refused(f"Another run has just changed {out}.", hint="Run this command again.")
            _save(out, config)
            state = tournament_state(config, out)
            if isinstance(state, SequentialState):
                state.save()
            emit(TournamentStarted(state, executor.capacity))
            with closing(LiveRatings(lambda: rate(games_on_disk(out), out))) as live:

                def on_event(event: Event) -> None:
                    if isinstance(event, BatchGameEnded) and event.game.progress.result:
                        live.game_finished()
                    emit(event)

                runner = BatchRunner(out, state, Budget(state, prices), executor, on_event)
                await runner.run(options.resume_command("tournament"), partial(_rate, out, state, live, emit))


@asynccontextmanager
async def _configured(
    options: TournamentOptions, emit: Emit
) -> AsyncIterator[tuple[TournamentConfig | None, TournamentConfig, Executor]]:
    """Yields the folder's earlier settings, this run's settings and the executor."""
    earlier = read_config(options.out)
    entered_players(options, earlier)  # A bad spec is refused before any wait for a cluster.
    async with open_executor(options.cluster, options.jobs) as executor:
        config = await make_config(options, earlier, executor, emit)
        if warning := short_cap_warning(config, is_continued=earlier is not None):
            emit(warning)
        yield earlier, config, executor


def _save(out: Path, config: TournamentConfig) -> None:
    try:
        write_record(out / TOURNAMENT_NAME, config)
    except OSError as error:
        hint = "Free some space." if is_disk_full(error) else "Choose a folder that you can write to."
        raise Refused(f"Cannot write to {out} ({error.strerror}).", hint=hint) from None


async def _rate(out: Path, state: TournamentState, live: LiveRatings, emit: Emit) -> None:
    live.close()
    ratings = None
    try:
        if any(game.progress.result for game in state.games):
            ratings = rate(games_on_disk(out), out)
    finally:
        emit(TournamentEnded(state, ratings))
