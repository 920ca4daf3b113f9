"""One run of a batch, new or continued, and its dry run."""

from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from decision_ra.batch.budget import Budget
from decision_ra.batch.games import Batch
from decision_ra.batch.options import BatchOptions
from decision_ra.batch.planning import Planning
from decision_ra.batch.preflight import check_and_price, price_turns
from decision_ra.batch.runner import BatchRunner
from decision_ra.errors import Refused, is_disk_full
from decision_ra.events import Emit, Event, Notice
from decision_ra.match.plan import changed_since_entered
from decision_ra.players.model.catalog import TurnPrice
from decision_ra.players.protocol import Hosting
from decision_ra.players.source import has_changed
from decision_ra.records.batch import BATCH_NAME, BatchRecord, StoredBatch
from decision_ra.records.config import BatchKind, PlayerConfig
from decision_ra.records.output import BATCHES, GAME, hold_folder, require_free
from decision_ra.system.home import allow, is_allowed
from decision_ra.system.logs import logging_to
from decision_ra.system.text import dollars, shell_word

B = TypeVar("B", bound=Batch, covariant=True)


@dataclass(frozen=True)
class Schedule(Generic[B]):
    kind: BatchKind
    plan: Callable[[Planning], Awaitable[B]]
    """It writes nothing."""


@dataclass(frozen=True)
class BatchStarted(Event):
    batch: Batch
    jobs: int


async def run_batch(schedule: Schedule[Batch], options: BatchOptions, emit: Emit) -> None:
    """Raises if any game is not finished. A run with nothing to play leaves the settings as they are."""
    if (out := options.out) is None:
        raise Refused(f"The games of {BATCHES[schedule.kind].what} need a folder.", hint="Add --out DIR.")
    async with AsyncExitStack() as stack:
        stack.enter_context(hold_folder(out, BATCHES[schedule.kind]))
        planning = Planning(options, emit, stack)
        batch = await schedule.plan(planning)
        has_work = bool(batch.games_in("waiting"))
        _require_own_folders(batch, planning.earlier)
        if has_work:
            planning.require_trusted(batch.record)
        executor = await planning.executor()
        if programs := _programs_to_start(batch):
            await planning.call(partial(_require_unchanged, programs, schedule.kind))
        prices = await check_and_price(batch, executor, emit)
        if has_work:
            _save(batch)
            _say_what_is_spent(batch, emit)
        if options.cluster:
            allow(_use_cluster(options.cluster))
        emit(BatchStarted(batch, executor.capacity))
        hosting = Hosting(options.match.listen, options.match.advertise)
        with logging_to(out / f"{schedule.kind}.log"):
            await BatchRunner(batch, Budget(batch, prices), executor, emit, hosting).run()


async def dry_run(schedule: Schedule[B], options: BatchOptions, emit: Emit) -> tuple[B, dict[str, TurnPrice]]:
    """The batch, and the price of each entrant's turn. It plays nothing and writes nothing."""
    if options.out:
        require_free(options.out, BATCHES[schedule.kind])
    async with AsyncExitStack() as stack:
        planning = Planning(options, emit, stack, is_dry_run=True)
        batch = await schedule.plan(planning)
        planning.require_trusted(batch.record)
        turns = max((len(game.turns) for game in batch.possible_games()), default=1)
        return batch, await planning.call(partial(price_turns, batch.record.entrants(), turns))


def last_options(batch: StoredBatch) -> BatchOptions:
    """Those that continue it with the --jobs and --cluster of its last run."""
    cluster = batch.record.cluster
    if cluster and not is_allowed(_use_cluster(cluster)):  # A scheduler can run code here.
        raise Refused(
            f"{batch.path} was last played on the cluster {cluster}, which this install has never used.",
            hint=f"If you trust it, add --cluster {shell_word(cluster)} to the command that this shows: "
            f"decision-ra status {shell_word(batch.path)}",
        )
    return BatchOptions(out=batch.path, jobs=batch.record.jobs, cluster=cluster)


def _use_cluster(address: str) -> str:
    return f"use the cluster {address}"


def _require_own_folders(batch: Batch, earlier: BatchRecord | None) -> None:
    listed = {member.game_id for member in earlier.games} if earlier else set()
    for game in batch.possible_games():
        if game.game_id not in listed and game.folder.config.exists():
            raise Refused(
                f"{game.folder.path} holds a game, but no {BATCH_NAME} in {batch.out} lists it.",
                hint="Restore that file, move the game away, or choose another --out.",
            )
        if not game.folder.config.exists():
            require_free(game.folder.path, GAME)


def _programs_to_start(batch: Batch) -> list[PlayerConfig]:
    """A tournament's game that has begun may be finished by another version, and is then not rated."""
    may_finish = batch.record.kind == "tournament"
    due = {
        key: game.players[slot]
        for game in batch.games_in("waiting")
        if not (game.progress.result or (may_finish and game.progress.turns))
        for slot, key in game.player_ids.items()
    }
    return [player for player in due.values() if player.source_hash]


async def _require_unchanged(programs: list[PlayerConfig], kind: BatchKind, emit: Emit) -> None:
    for player in programs:
        if has_changed(player):
            raise changed_since_entered(player, kind)


def _say_what_is_spent(batch: Batch, emit: Emit) -> None:
    if (limit := batch.record.limits.max_cost) is not None and (spent := batch.spent_usd()):
        text = f"Earlier runs used {dollars(spent)} of the --max-cost of {dollars(limit)}"
        emit(Notice(f"{text}, which leaves {dollars(max(limit - spent, 0))}."))


def _save(batch: Batch) -> None:
    try:
        batch.save()
    except OSError as error:
        hint = "Free some space." if is_disk_full(error) else "Choose a folder that you can write to."
        raise Refused(f"Cannot write to {batch.out} ({error.strerror}).", hint=hint) from None
