"""Whether an unfinished game is running or why it stopped, and the command that continues it."""

import math
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from decision_ra.errors import Refused, SuspensionCause
from decision_ra.game.base import SLOTS, turn_count
from decision_ra.records import Record
from decision_ra.records.config import Limits
from decision_ra.records.cost import Cost, cost_text
from decision_ra.records.folder import BENCH_NAME, FORKS_NAME, TOURNAMENT_NAME, GameFolder, read_record
from decision_ra.records.status import ENDED_STATES, Status
from decision_ra.results.history import GameHistory, read_progress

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
    "timeouts": ("a player kept running out of time", "The command doubles the time for a turn."),
    "max_cost": ("it reached its cost limit", ""),
    "max_time": ("the run reached its time limit", "Each run gets that time anew."),
    "disk_full": ("the disk was full", "Free some space first."),
    "interrupted": ("it was interrupted", ""),
    "stopped": ("it was told to stop", ""),
    "guest_away": ("a remote player lost its connection", "That player must then join again."),
}
"""Why a game stopped, and what to know before continuing it."""

_BATCHES = (
    ("tournament", "../..", TOURNAMENT_NAME, "decision-ra tournament"),
    ("bench", "../..", BENCH_NAME, "decision-ra bench"),
    ("repeated fork", "..", FORKS_NAME, "run-match --resume"),
)
_LATER_TURNS_COST = 2
"""How much more a later turn is assumed to cost, since the briefings grow."""


@dataclass(frozen=True)
class Unfinished:
    state: str
    """Like `advice`, in whole sentences."""
    advice: str
    command: str | None
    """It is run in the game's folder, so it holds no path."""
    message: str
    """The run's own last words, which can hold local paths."""
    cost: str | None
    as_of: str


@dataclass(frozen=True)
class _Run:
    """What plays the game: its own match, or the batch that it is part of."""

    name: str
    out: str
    command: str
    limits: Limits
    status: Status | None


class _BatchSettings(Record):
    """What is needed here of tournament.json, bench_config.json and forks.json."""

    limits: Limits = Limits()
    config: "_BatchSettings | None" = None


def cause_text(cause: SuspensionCause) -> str:
    """It completes "The game stopped because ..."."""
    return _CAUSES[cause][0]


def describe_unfinished(game: GameHistory, *, is_running: bool) -> Unfinished:
    status = _read_status(game.folder.path)
    run = _find_batch(game.folder.path) or _Run("game", ".", "run-match --resume", game.config.limits, status)
    command: str | None
    if not is_running:
        spent = _spent(game, run)
        cause = _cause(status, run, spent)
        state = _why_stopped(status, cause, run)
        advice, command = _how_to_continue(game, run, cause, _higher_cap(game, run, cause, spent))
    elif run.status and run.status.state == "paused":
        state, advice, command = f"The {run.name} is paused.", "", f"decision-ra resume {run.out}"
    elif status and status.state == "paused":
        state, advice, command = "The game is paused.", "", "decision-ra resume ."
    else:
        state, advice = "The game is running.", "The command brings this page up to date."
        command = "decision-ra report ."
    message = status.message if status and not is_running else ""
    as_of = datetime.now(UTC).strftime("%Y-%m-%d %H:%M UTC")
    return Unfinished(state, advice, command, message, _cost_so_far(game), as_of)


def _spent(game: GameHistory, run: _Run) -> float:
    """What counts towards the run's cost limit. A batch's status.json lags behind its games."""
    if run.name == "game" or run.limits.max_cost is None:
        return sum(game.cost(slot).charged_usd for slot in SLOTS)
    games = (path for path in game.folder.path.resolve().parent.iterdir() if path.is_dir())
    return sum(read_progress(path).total_charged_usd for path in games)


def _cause(status: Status | None, run: _Run, spent: float) -> SuspensionCause | None:
    """A batch tells its games only to stop, and records its own cause after they have."""
    cause = status.cause if status else None
    if cause != "stopped" or run.name == "game":
        return cause
    if run.status and run.status.cause:
        return run.status.cause
    return "max_cost" if round(spent, 9) >= (run.limits.max_cost or math.inf) else cause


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


def _how_to_continue(
    game: GameHistory, run: _Run, cause: SuspensionCause | None, cap: float | None
) -> tuple[str, str | None]:
    advice = [_CAUSES[cause][1]] if cause else []
    if any(player.kind == "python" and not player.command for player in game.config.players.values()):
        more = f" and max_cost={cap:g}" if cap else ""
        return f"A player is a Python object, so run its program again with resume=True{more}.", None
    if game.config.players["a"].kind == "mcp":
        advice = ["The agent that plays over MCP continues it by calling new_game with this folder as `out`."]
        return " ".join(advice + ["Start its server with a higher --max-cost."] * (cause == "max_cost")), None
    command = f"{run.command} --out {run.out}"
    if run.name != "game":
        advice.append(f"The command continues the whole {run.name}, which must not be running.")
    if cap:
        command += f" --max-cost {cap:g}"
        advice.append(f"It raises the {run.name}'s cost limit from ${run.limits.max_cost:g} to ${cap:g}.")
    if cause == "timeouts":
        command += f" --turn-timeout {2 * run.limits.turn_timeout:g}"
    if any(player.is_model for player in game.config.players.values()):
        advice.append("Export any API key first.")
    return " ".join(filter(None, advice)), command


def _higher_cap(game: GameHistory, run: _Run, cause: SuspensionCause | None, spent: float) -> float | None:
    """A cost limit that should be enough to finish the game, or None if the present one lets it continue."""
    if (limit := run.limits.max_cost) is None:
        return None
    last_turn = game.config.last_turn or turn_count(game.config.limits.max_ticks)
    each_turn = sum(game.cost(slot).charged_usd for slot in SLOTS) / max(len(game.new_turns("a")), 1)
    rest = _LATER_TURNS_COST * each_turn * max(last_turn - len(game.series["a"]), 1)
    # A batch starts a pair of games only if it can pay for both, which it once could within its limit.
    reserved, more = (0, rest) if run.name == "game" else (rest, 2 * rest + limit)
    if cause != "max_cost" and round(spent + reserved, 9) < limit:
        return None
    cap = max(spent, limit) + more
    step = 10.0 ** (math.floor(math.log10(cap)) - 1)
    return (math.floor(cap / step) + 1) * step


def _cost_so_far(game: GameHistory) -> str | None:
    total = Cost.sum(game.cost(slot) for slot in SLOTS)
    if total.is_known and not total.total_usd:
        return None
    in_whole_turns = sum(turn.cost.total_usd for slot in SLOTS for turn in game.new_turns(slot))
    has_more = round(total.total_usd - in_whole_turns, 6) > 0
    return cost_text(total) + f", including the calls of turn {len(game.series['a']) + 1}" * has_more


def _find_batch(path: Path) -> _Run | None:
    for name, out, settings_name, command in _BATCHES:
        folder = (path / out).resolve()
        is_member = path.resolve().match("fork-[0-9]*" if settings_name == FORKS_NAME else "games/*")
        if is_member and (folder / settings_name).is_file():
            with suppress(Refused):
                settings = read_record(folder / settings_name, _BatchSettings)
                return _Run(name, out, command, (settings.config or settings).limits, _read_status(folder))
    return None


def _read_status(path: Path) -> Status | None:
    with suppress(Refused, OSError):
        return read_record(GameFolder(path).status, Status)
    return None
