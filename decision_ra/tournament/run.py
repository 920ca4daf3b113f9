"""One run of a tournament, new or continued, from its options to its ratings. Also its dry run."""

import os
import shlex
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from decision_ra.errors import ArenaError, Refused, Suspended, is_disk_full
from decision_ra.events import Emit, Event, Notice, ignore
from decision_ra.executor import open_executor
from decision_ra.executor.protocol import Executor
from decision_ra.match.status import Heartbeat, hold_folder
from decision_ra.records.folder import write_record
from decision_ra.records.status import Status
from decision_ra.system.logs import logging_to
from decision_ra.system.text import one_line
from decision_ra.tournament.budget import Budget
from decision_ra.tournament.config import (
    CONFIG_NAME,
    TournamentConfig,
    TournamentOptions,
    entered_players,
    games_on_disk,
    make_config,
    read_config,
    short_cap_warning,
    unconfirmed_paid_players,
)
from decision_ra.tournament.preflight import check_players, price_turns
from decision_ra.tournament.rating.rate import rate
from decision_ra.tournament.rating.simulate import Assumptions, simulate
from decision_ra.tournament.rating.table import Ratings
from decision_ra.tournament.runner import TournamentRunner
from decision_ra.tournament.schedule import TournamentState

_RESAMPLES = 200
_PAIRS_TO_SIMULATE = 4000
_MOST_SIMULATIONS = 15


@dataclass(frozen=True)
class TournamentStarted(Event):
    state: TournamentState
    jobs: int


@dataclass(frozen=True)
class TournamentEnded(Event):
    state: TournamentState
    ratings: Ratings | None


@dataclass(frozen=True)
class Forecast:
    state: TournamentState
    budget: Budget
    half_width: float
    """Half the width of a 95% interval, in Elo, among players of about equal strength."""


async def dry_run(options: TournamentOptions, emit: Emit) -> Forecast:
    """Plays nothing and writes nothing."""
    async with _configured(options, emit) as (earlier, config, executor):
        if refusal := unconfirmed_paid_players(options, earlier, config):
            emit(Notice(str(refusal)))
        prices = await executor.call(partial(price_turns, config.players), emit)
    state = TournamentState(config, options.out)
    numbers = {key: number for number, key in enumerate(config.players)}
    sides = (pair[0].pairing.player_ids for pair in state.pairs)
    meetings = [(numbers[ids["a"]], numbers[ids["b"]]) for ids in sides]
    simulations = max(1, min(_MOST_SIMULATIONS, _PAIRS_TO_SIMULATE // len(meetings)))
    half_width = simulate(meetings, Assumptions(), simulations, _RESAMPLES).half_width
    return Forecast(state, Budget(state, prices), half_width)


async def run_tournament(options: TournamentOptions, emit: Emit) -> None:
    """Rates the finished games, and then raises if any game is not finished."""
    out = options.out
    if out is None:
        raise Refused("A tournament needs a folder for its games.", hint="Add --out DIR.")
    async with _configured(options, emit) as (earlier, config, executor):
        if refusal := unconfirmed_paid_players(options, earlier, config):
            raise refusal
        prices = await _check_and_price(TournamentState(config, out), executor, emit)
        with hold_folder(out), logging_to(out / "tournament.log"):
            if read_config(out) != earlier:
                raise Refused(f"Another run has just changed {out}.", hint="Run this command again.")
            _save(out, config)
            state = TournamentState(config, out)
            runner = TournamentRunner(out, state, Budget(state, prices), executor, emit)
            status = Status(
                game_id=one_line(out.resolve().name), state="starting", pid=os.getpid(), heartbeat=time.time()
            )
            with Heartbeat(out, status) as heartbeat, runner.control.signals():
                emit(TournamentStarted(state, executor.capacity))
                await runner.run(heartbeat)
                error = _why_unfinished(state, runner.control.reason, _resume_command(options))
                _rate_and_end(out, state, error, heartbeat, emit)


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


async def _check_and_price(state: TournamentState, executor: Executor, emit: Emit) -> dict[str, float | None]:
    """Only players with turns left to play need a key."""
    config = state.config
    unplayed = (game for game in state.games if game.progress.result is None)
    due = {key: config.players[key] for game in unplayed for key in game.pairing.player_ids.values()}
    await executor.call(partial(check_players, list(due.values()), config.limits, config.key_variables), emit)
    prices = {} if config.limits.max_cost is None else await executor.call(partial(price_turns, due), ignore)
    return dict.fromkeys(config.players) | prices


def _save(out: Path, config: TournamentConfig) -> None:
    try:
        write_record(out / CONFIG_NAME, config)
    except OSError as error:
        hint = "Free some space." if is_disk_full(error) else "Choose a folder that you can write to."
        raise Refused(f"Cannot write to {out} ({error.strerror}).", hint=hint) from None


def _resume_command(options: TournamentOptions) -> str:
    flags = {"--out": options.out, "--jobs": options.jobs, "--cluster": options.cluster}
    given = [str(word) for flag, value in flags.items() if value is not None for word in (flag, value)]
    return shlex.join(["decision-ra", "tournament", *given])


def _why_unfinished(state: TournamentState, reason: Suspended | None, command: str) -> ArenaError | None:
    if len(state.games_in("finished")) == len(state.games):
        return None
    if reason is not None:
        more = " --max-cost USD" if reason.cause == "max_cost" else ""
        reason.how_to_resume = f"{state.summary()}. To resume: {command}{more}"
        return reason
    game = (state.games_in("failed") or state.games_in("suspended"))[0]
    assert game.error is not None
    message, hint = f"{state.summary()}. {game.pairing.game_id}: {game.error.message}", game.error.hint
    cause = game.error.cause if isinstance(game.error, Suspended) else None
    error = Suspended(message, cause, hint=hint) if cause else ArenaError(message, hint=hint)
    error.how_to_resume = f"To try those games again: {command}"
    return error


def _rate_and_end(
    out: Path, state: TournamentState, error: ArenaError | None, heartbeat: Heartbeat, emit: Emit
) -> None:
    heartbeat.update(state="finishing", cost_usd=state.spent_usd())
    ratings = None
    if any(game.progress.result for game in state.games):
        try:
            ratings = rate(games_on_disk(out), out)
        except ArenaError as unrated:
            if error is not None:
                emit(Notice(str(unrated)))
            error = error or unrated
    if error is None:
        heartbeat.update(state="finished", message=state.summary())
    else:
        heartbeat.end_with(error)
    emit(TournamentEnded(state, ratings))
    if error is not None:
        raise error
