"""Why an unfinished game or batch stopped, and the one place that makes the command that continues it."""

import math
import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from decision_ra.errors import Refused, SuspensionCause
from decision_ra.game.base import SLOTS, turn_count
from decision_ra.records.batch import StoredBatch
from decision_ra.records.batch_folder import find_batch
from decision_ra.records.config import BatchKind, Limits, RuntimeConfig
from decision_ra.records.cost import Cost, cost_text
from decision_ra.records.folder import GameFolder
from decision_ra.records.privacy import public_text
from decision_ra.records.status import ENDED_STATES, Status
from decision_ra.results.history import PublicGame, read_progress
from decision_ra.system.text import shell_word

_CAUSES: dict[SuspensionCause, tuple[str, str]] = {
    "outage": ("a model's server kept failing", "Wait until the server works again."),
    "bad_key": ("an API key was rejected", "Get a valid key first."),
    "no_credit": ("the account ran out of credit", "Add credit first."),
    "daily_cap": ("the provider's daily limit was reached", "Wait until that limit is reset."),
    "wrong_url": (
        "no model's server answered at the given address",
        "Start the server first, or give the player again with its new address.",
    ),
    "blocked": ("a model's request was blocked", "First fix what the run's last message names."),
    "rejected": ("a model's server rejected the request", "First fix what the run's last message names."),
    "cannot_load": ("a server could not load its model", "First fix what the run's last message names."),
    "prompt_cut": ("a model's server cut the prompt short", "Raise the server's context length first."),
    "timeouts": ("a player kept running out of time", "The command doubles the time for a turn."),
    "max_cost": ("it reached its cost limit", ""),
    "max_time": ("the run reached its time limit", "Each run gets that time anew."),
    "disk_full": ("the disk was full", "Free some space first."),
    "interrupted": ("it was interrupted", ""),
    "stopped": ("it was told to stop", ""),
    "guest_away": ("a remote player lost its connection", "That player must then join again."),
}
"""Why a game stopped, and what to know before continuing it."""

_BATCHES: dict[BatchKind, tuple[str, str]] = {
    "tournament": ("tournament", "decision-ra tournament"),
    "bench": ("bench", "decision-ra bench"),
    "forks": ("repeated fork", "run-match --resume"),
}
"""What each kind is called, and what continues it."""
_LATER_TURNS_COST = 2
"""How much more a later turn is assumed to cost, since the briefings grow."""
LEAST_ROOM_USD = 1
"""Under a cost limit that is added where there was none."""


@dataclass(frozen=True)
class NextStep:
    command: str | None
    """It runs as written. None where only a program or an agent can continue."""
    notes: str
    """What to know about it, in whole sentences."""

    def after(self, lead: str) -> str:
        """For a terminal. The command comes last, so that nothing is copied with it."""
        return " ".join(filter(None, (self.notes, self.command and f"{lead}: {self.command}")))


@dataclass(frozen=True)
class _Run:
    """What plays a game: its own match, or its batch."""

    name: str
    path: Path
    command: str
    limits: Limits
    is_paid: bool
    spent_usd: float
    status: Status | None

    @classmethod
    def of_batch(cls, batch: StoredBatch, status: Status | None = None) -> "_Run":
        """Its status.json lags behind its games, so they are added up."""
        record, (name, command) = batch.record, _BATCHES[batch.record.kind]
        may_pay = record.is_paid or any(each.traits.is_agent for each in record.players.values())
        spent = sum(read_progress(path).total_charged_usd for _, path in batch.begun()) if may_pay else 0
        is_paid = record.is_paid or spent > 0
        return cls(name, batch.path, command, record.limits, is_paid, spent, status or _status(batch.path))

    @classmethod
    def of_game(cls, path: Path, config: RuntimeConfig) -> "_Run":
        """A batch continues only the games that are due."""
        if (batch := find_batch(path)) and batch.is_due(path):
            return cls.of_batch(batch)
        spent = read_progress(path).total_charged_usd
        is_paid = config.is_paid or spent > 0
        return cls("game", path, "run-match --resume", config.limits, is_paid, spent, _status(path))

    def next_step(self, out: Path, cause: SuspensionCause | None, game_usd: float = 0) -> NextStep:
        """`game_usd` is what the game in question may need."""
        command, notes, limit = f"{self.command} --out {shell_word(out)}", [], self.limits.max_cost
        if self.is_paid:
            cap = self.cap(cause, game_usd)
            command += f" --max-cost {cap:g}"
            if cap != limit:
                change = (
                    f"raises the {self.name}'s cost limit from ${limit:g}" if limit else "limits the cost"
                )
                notes.append(f"The command {change} to ${cap:g}.")
        if cause == "timeouts":
            command += f" --turn-timeout {2 * self.limits.turn_timeout:g}"
        return NextStep(command, " ".join(notes))

    def cap(self, cause: SuspensionCause | None, game_usd: float) -> float:
        """The present cost limit if it lets the run go on, and otherwise one that should."""
        limit, needed = self.limits.max_cost, self.status.needed_usd if self.status else 0
        if limit is None:
            return round_up(self.spent_usd + max(game_usd, needed, LEAST_ROOM_USD))
        # A batch starts a pair of games only if it can pay for both, which it once could within its limit.
        reserved, more = (
            (0, game_usd) if self.name == "game" else (game_usd, max(2 * game_usd + limit, needed))
        )
        if cause != "max_cost" and round(self.spent_usd + reserved, 9) < limit:
            return limit
        return round_up(max(self.spent_usd, limit) + more)


def round_up(usd: float) -> float:
    """To two digits."""
    step = 10.0 ** (math.floor(math.log10(usd)) - 1)
    return float(f"{math.ceil(round(usd / step, 6)) * step:g}")


def cap_for_turns(turn_usd: float, turns: int) -> float:
    """A cost limit for a new game of so many turns, if earlier ones cost `turn_usd` each."""
    return round_up(max(_LATER_TURNS_COST * turn_usd * turns, LEAST_ROOM_USD))


def cause_text(cause: SuspensionCause) -> str:
    """It completes "The game stopped because ..."."""
    return _CAUSES[cause][0]


def continue_batch(batch: StoredBatch, status: Status | None) -> NextStep:
    if batch.record.plan.kind == "positions":
        return NextStep(None, "A bench of short positions cannot be continued.")
    return _Run.of_batch(batch, status).next_step(batch.path, status.cause if status else None)


def continue_game(path: Path, cause: SuspensionCause | None = None) -> NextStep:
    """To be run in the working folder. Without a `cause`, it is that in the game's status."""
    config = GameFolder(path).read_config()
    run = _Run.of_game(path, config)
    out = (
        run.path.relative_to(Path.cwd())
        if run.path != path and run.path.is_relative_to(Path.cwd())
        else run.path
    )
    return _continue_game(path, config, run, cause or _cause(_status(path), run), out)


def _continue_game(
    path: Path, config: RuntimeConfig, run: _Run, cause: SuspensionCause | None, out: Path
) -> NextStep:
    progress = read_progress(path)
    turns_left = max((config.last_turn or turn_count(config.limits.max_ticks)) - progress.turns, 1)
    turn_usd = progress.total_charged_usd / max(progress.turns - config.first_turn + 1, 1)
    game_usd = _LATER_TURNS_COST * turn_usd * turns_left
    if any(player.is_python_object for player in config.players.values()):
        cap = f" and max_cost={run.cap(cause, game_usd):g}" * run.is_paid
        return NextStep(None, f"A player is a Python object, so run its program again with resume=True{cap}.")
    if config.players["a"].kind == "mcp":
        how = "The agent that plays over MCP continues it by calling new_game with this folder as `out`."
        return NextStep(None, how + " Start its server with a higher --max-cost." * (cause == "max_cost"))
    step = run.next_step(out, cause, game_usd)
    whole = f"This game is continued with its whole {run.name}, which must not be running. " * (
        run.path != path
    )
    return NextStep(step.command, f"{whole}{step.notes}".strip())


@dataclass(frozen=True)
class Unfinished:
    """What the report of an unfinished game says first."""

    state: str
    """Like `advice`, in whole sentences."""
    advice: str
    command: str | None
    """It is run in the game's folder, so it holds no path."""
    message: str
    """The run's own last words."""
    cost: str | None
    as_of: str


def describe_unfinished(game: PublicGame, *, is_running: bool) -> Unfinished:
    path, stored = game.folder.path, game.folder.stored
    status, run = _status(path), _Run.of_game(path, stored)
    out = Path(os.path.relpath(run.path.resolve(), path.resolve()))
    command: str | None
    if not is_running:
        cause = _cause(status, run)
        state, step = _why_stopped(status, cause, run), _continue_game(path, stored, run, cause, out)
        first = _CAUSES[cause][1] if cause and step.command else ""
        key = "Export any API key first." * bool(stored.is_paid and step.command)
        advice, command = " ".join(filter(None, (first, step.notes, key))), step.command
    elif run.status and run.status.state == "paused":
        state, advice, command = f"The {run.name} is paused.", "", f"decision-ra resume {out}"
    elif status and status.state == "paused":
        state, advice, command = "The game is paused.", "", "decision-ra resume ."
    else:
        state, advice = "The game is running.", "The command brings this page up to date."
        command = "decision-ra report ."
    message = public_text(status.message, stored.players.values()) if status and not is_running else ""
    as_of = datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")
    return Unfinished(state, advice, command, message, _cost_so_far(game), as_of)


def _cause(status: Status | None, run: _Run) -> SuspensionCause | None:
    """A batch tells its games only to stop, and records its own cause after they have."""
    cause = status.cause if status else None
    if cause != "stopped" or run.name == "game":
        return cause
    if run.status and run.status.cause:
        return run.status.cause
    return "max_cost" if round(run.spent_usd, 9) >= (run.limits.max_cost or math.inf) else cause


def _why_stopped(status: Status | None, cause: SuspensionCause | None, run: _Run) -> str:
    if status is None:
        return "The game is not running."
    if cause == "stopped" and run.name != "game":
        return f"The game was stopped with the rest of its {run.name}."
    if cause:
        return f"The {run.name if cause != status.cause else 'game'} stopped because {_CAUSES[cause][0]}."
    if status.state in ENDED_STATES:
        return "The game stopped because of an error."
    return "The game's process ended without recording why, as it does when it is killed."


def _cost_so_far(game: PublicGame) -> str | None:
    total = Cost.sum(game.cost(slot) for slot in SLOTS)
    if total.is_known and not total.total_usd:
        return None
    in_whole_turns = sum(turn.cost.total_usd for slot in SLOTS for turn in game.new_turns(slot))
    has_more = round(total.total_usd - in_whole_turns, 6) > 0
    return cost_text(total) + f", including the calls of turn {len(game.series['a']) + 1}" * has_more


def _status(path: Path) -> Status | None:
    with suppress(Refused, OSError):
        return GameFolder(path).read_status()
    return None
