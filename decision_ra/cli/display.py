"""A match's progress as plain lines. On a terminal, a live table takes the place of the turns' lines."""

from collections.abc import Callable
from contextlib import ExitStack

from decision_ra.cli.terminal import is_terminal, progress, say
from decision_ra.game.base import SLOTS, Slot, clock
from decision_ra.match.observer import Observer, TurnReport
from decision_ra.match.options import MatchOptions
from decision_ra.match.signals import run_match_blocking
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.folder import GameFolder
from decision_ra.records.result import Result
from decision_ra.results.summary import describe_cost, warnings


def play_and_show(options: MatchOptions) -> None:
    with ExitStack() as stack:
        display = _Display(stack)
        result = run_match_blocking(options, display)
    folder = display.folder
    say(f"Winner: {result.winner or 'nobody, it is a draw'}")
    say(f"Report: {folder.report}")
    if folder.video.exists():
        say(f"Video: {folder.video}")


class _Display(Observer):
    folder: GameFolder
    _config: RuntimeConfig

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        # Notices wait for the first line, so that a refusal stands alone.
        self._held: list[str] | None = []
        self._board: Observer | None = None
        self._update_bar: Callable[[int, int], None] | None = None

    def notice(self, text: str) -> None:
        if self._held is None:
            say(text)
        else:
            self._held.append(text)

    def started(self, config: RuntimeConfig, folder: GameFolder, turns_logged: int) -> None:
        self._config, self.folder = config, folder
        names = " vs ".join(config.players[slot].name for slot in SLOTS)
        resumed = f", resumed after turn {turns_logged}" if turns_logged else ""
        say(
            f"Starting {config.game_id}: {names} on {config.engine.name}, map {config.map.name}, "
            f"seed {config.seed}, up to {config.limits.max_ticks} ticks, in {folder.path}{resumed}"
        )
        held, self._held = self._held or [], None
        for text in held:
            say(text)
        if is_terminal():
            from decision_ra.cli.board import Board

            self._board = self._stack.enter_context(Board(config))

    def waiting_for(self, slots: frozenset[Slot]) -> None:
        if self._board:
            self._board.waiting_for(slots)

    def turn(self, report: TurnReport) -> None:
        if self._board:
            self._board.turn(report)
        else:
            sides = " | ".join(self._side(report, slot) for slot in SLOTS)
            say(f"[{self._config.game_id}] tick {report.tick:5d} | {sides} | {report.seconds:.1f}s")

    def ended(self, result: Result) -> None:
        self._stack.close()
        scores = " to ".join(str(result.players[slot].score) for slot in SLOTS)
        say(f"{result.headline()} at {clock(result.end_tick)} (tick {result.end_tick}), score {scores}.")
        for player in result.players.values():
            if player.llm.calls:
                say(f"{player.name}: {player.llm.calls} calls, cost {describe_cost(player.llm)}")
        for warning in warnings(result):
            say(f"Warning: {warning}")

    def filming(self, done: int, total: int) -> None:
        self._update_bar = self._update_bar or self._stack.enter_context(progress("Filming"))
        self._update_bar(done, total)

    def _side(self, report: TurnReport, slot: Slot) -> str:
        row, cost = report.players[slot], report.cost_usd[slot]
        return (
            f"{self._config.players[slot].name}: assets {row.stats.assets_value} army {row.stats.army_value} "
            f"destroyed {row.stats.value_destroyed} credits {row.stats.credits}"
            + (f" spent ${cost:.2f}" if cost else "")
            + (f" ({row.error})" if row.error else "")
        )
