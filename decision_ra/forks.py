"""One fork played many times under one budget, each time in a folder of its own."""

import shlex
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from pydantic import Field

from decision_ra.batch.budget import Budget
from decision_ra.batch.games import MAX_JOBS, Batch, BatchGame
from decision_ra.batch.preflight import check_and_price
from decision_ra.batch.runner import BatchRunner
from decision_ra.engines import load_backend
from decision_ra.errors import Refused
from decision_ra.events import Emit, Event
from decision_ra.executor.local import LocalExecutor
from decision_ra.executor.protocol import InstallVersion
from decision_ra.game.base import SLOTS, turn_count
from decision_ra.match import plan
from decision_ra.match.fork import read_fork, require_outside, require_same_fork, write_fork
from decision_ra.match.options import MatchOptions
from decision_ra.match.status import hold_folder
from decision_ra.records import Record
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.folder import FORKS_NAME, GameFolder, read_record, require_only, write_record
from decision_ra.records.log import Decision
from decision_ra.results.history import read_progress
from decision_ra.system.logs import logging_to

MAX_REPEAT = 1000


class RepeatedFork(Record):
    """forks.json, which holds the settings from one run to the next."""

    repeat: int = Field(ge=1, le=MAX_REPEAT)
    jobs: int | None = Field(ge=1, le=MAX_JOBS)
    config: RuntimeConfig
    """Each fork gets a copy with a numbered id. The cost and time limits are for all forks together."""


@dataclass(frozen=True)
class ForksStarted(Event):
    record: RepeatedFork
    jobs: int


@dataclass(frozen=True)
class ForksEnded(Event):
    config: RuntimeConfig
    batch: Batch[BatchGame]


async def run_forks(options: MatchOptions, repeat: int | None, jobs: int | None, emit: Emit) -> None:
    """Play or continue the forks in `options.out`, and raise if any is unfinished. None is "as before"."""
    for flag, count, most in (("--repeat", repeat, MAX_REPEAT), ("--jobs", jobs, MAX_JOBS)):
        if count is not None and not 1 <= count <= most:
            raise Refused(f"{flag} cannot be {count}.", hint=f"Give a number from 1 to {most}.")
    out = options.out
    if out is None:
        raise Refused("--repeat needs a folder for its forks.", hint="Add --out DIR.")
    require_outside(options.fork_from, out)
    require_only(out, FORKS_NAME)
    with hold_folder(out), logging_to(out / "forks.log"):
        record, rows = _plan(plan.with_roster(options), repeat, jobs, out)
        batch = _batch(record, out)
        with closing(LocalExecutor(record.jobs)) as executor:
            budget = Budget(batch, await check_and_price(batch, executor, emit))
            write_record(out / FORKS_NAME, record)
            # An earlier refusal may have left it, and it would make the folder look like a game.
            GameFolder(out).validation.unlink(missing_ok=True)
            limits = record.config.limits.model_copy(update={"max_cost": None, "max_time": None})
            for game in batch.games:
                if not game.folder.config.exists():
                    config = record.config.model_copy(update={"game_id": game.game_id, "limits": limits})
                    write_fork(config, rows, game.folder)
            emit(ForksStarted(record, executor.capacity))

            async def conclude() -> None:
                emit(ForksEnded(record.config, batch))

            resume_command = f"run-match --resume --out {shlex.quote(str(out))}"
            await BatchRunner(out, batch, budget, executor, emit).run(resume_command, conclude)


def _plan(
    options: MatchOptions, repeat: int | None, jobs: int | None, out: Path
) -> tuple[RepeatedFork, list[Decision]]:
    """The settings and the inherited rows. Once one fork is written, the source is no longer needed."""
    if written := _written(out):
        earlier = read_record(out / FORKS_NAME, RepeatedFork)
        config = earlier.config
        require_same_fork(config, options)
        limits = config.limits.model_copy(update={"max_time": None})
        config = plan.resumed_config(
            config.model_copy(update={"limits": limits}), options, load_backend(config.engine.name)
        )
        rows = list(takewhile(lambda row: row.turn < config.first_turn, written[0].read_decisions()))
        return RepeatedFork(repeat=repeat or earlier.repeat, jobs=jobs or earlier.jobs, config=config), rows
    if options.fork_from is None or repeat is None:
        raise Refused(
            "Repeating a fork needs --from, --turn and --repeat.",
            hint="Add them. To play many whole games, use: decision-ra tournament",
        )
    fork = read_fork(
        options.model_copy(update={"video": bool(options.video)}), options.game_id or plan.new_game_id()
    )
    if any(player.kind == "remote" for player in fork.config.players.values()):
        raise Refused("A remote player cannot play repeated forks.", hint="Leave --repeat out.")
    return RepeatedFork(repeat=repeat, jobs=jobs, config=fork.config), fork.rows


def _written(out: Path) -> list[GameFolder]:
    folders = [each for each in map(GameFolder, sorted(out.glob("fork-[0-9]*"))) if each.config.exists()]
    if folders and not (out / FORKS_NAME).exists():
        raise Refused(f"{out} holds forks but no {FORKS_NAME}.", hint="Restore it, or choose another --out.")
    return folders


def _batch(record: RepeatedFork, out: Path) -> Batch[BatchGame]:
    config = record.config
    games = [
        BatchGame(
            game_id=f"{config.game_id[:95]}-{number:02d}",
            folder=GameFolder(out / f"fork-{number:02d}"),
            players=dict(config.players),
            player_ids={slot: slot for slot in SLOTS},
            turns=range(config.first_turn, turn_count(config.limits.max_ticks) + 1),
            options={"camera": config.camera},
        )
        for number in range(1, record.repeat + 1)
    ]
    others = {folder.path for folder in _written(out)} - {game.folder.path for game in games}
    return Batch(
        [[game] for game in games],
        InstallVersion.here(config.engine.name),
        config.limits,
        video=config.video,
        key_variables=config.key_variables,
        spent_elsewhere_usd=sum(read_progress(path).total_charged_usd for path in others),
    )
