"""A match's progress as plain lines. On a terminal, a live table takes the place of the turns' lines."""

import asyncio
import time
from collections.abc import Callable
from contextlib import ExitStack

from rich import box
from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from decision_ra.cli.terminal import console, is_terminal, printing, say
from decision_ra.events import Emit, Event, MatchEnded, MatchStarted, TurnReport, Waiting
from decision_ra.game.base import SLOTS, Slot, clock
from decision_ra.match.options import MatchOptions
from decision_ra.match.run import run_match
from decision_ra.match.sides import DEFAULT_FACTIONS
from decision_ra.records.cost import Cost, cost_text
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Decision
from decision_ra.records.result import Result
from decision_ra.results.history import read_game
from decision_ra.results.summary import describe_cost, explain_ending, warnings
from decision_ra.system.control import RunControl
from decision_ra.system.text import one_line

_COLORS: dict[Slot, str] = {"a": "bold red", "b": "bold blue"}
_THOUGHTS_SHOWN = 200


def _commands(row: Decision) -> str:
    if row.briefing is None:
        return "waited" if row.waited else "-"
    return row.error or f"{sum(result.ok for result in row.results)} of {len(row.results)} accepted"


_ROWS: dict[str, Callable[[Decision], str]] = {
    "Score": lambda row: f"{row.stats.score:,}",
    "Assets": lambda row: f"{row.stats.assets_value:,}",
    "Army": lambda row: f"{row.stats.army_value:,}",
    "Destroyed": lambda row: f"{row.stats.value_destroyed:,}",
    "Credits": lambda row: f"{row.stats.credits:,}",
    "Commands": _commands,
    "Thoughts": lambda row: one_line(row.thoughts, _THOUGHTS_SHOWN),
}


def play_and_show(options: MatchOptions) -> None:
    with printing() as show, ExitStack() as stack, RunControl().signals() as control:
        display = _MatchDisplay(show, stack)
        result = asyncio.run(run_match(options, display.on_event, control=control))
    say(f"Winner: {result.winner or 'nobody'}{', it is a draw' * (result.end_reason == 'draw')}")
    say(f"Report: {display.folder.report}")
    if display.folder.video.exists():
        say(f"Video: {display.folder.video}")


class _MatchDisplay:
    def __init__(self, show: Emit, stack: ExitStack) -> None:
        self._show, self._stack = show, stack
        # Notices wait for the first line, so that a refusal stands alone.
        self._held: list[Event] | None = []
        self._has_table = is_terminal()
        self._report: TurnReport | None = None
        self._waiting: frozenset[Slot] = frozenset()
        self._since = time.monotonic()

    def on_event(self, event: Event) -> None:
        match event:
            case MatchStarted():
                self._start(event)
            case Waiting(slots):
                self._waiting = slots
            case TurnReport() if self._config.has_human:
                pass  # The person could read the opponent's side here.
            case TurnReport() if self._has_table:
                self._report, self._since = event, time.monotonic()
            case TurnReport():
                sides = " | ".join(self._side(event, slot) for slot in SLOTS)
                say(f"[{self._config.game_id}] tick {event.tick:5d} | {sides} | {event.seconds:.1f}s")
            case MatchEnded(result):
                self._end(result)
            case _ if self._held is not None:
                self._held.append(event)
            case _:
                self._show(event)

    def _start(self, event: MatchStarted) -> None:
        self._config = config = event.config
        self.folder = GameFolder(event.folder)
        names = " vs ".join(config.players[slot].name for slot in SLOTS)
        factions = ",".join(config.players[slot].faction for slot in SLOTS)
        factions = f"factions {factions}, " * (factions != DEFAULT_FACTIONS)
        origin, logged = config.forked_from, event.turns_logged
        forked = f", forked from {origin.game_id} at turn {origin.turn}" if origin else ""
        resumed = f", resumed after turn {logged}" if logged >= config.first_turn else ""
        say(
            f"Starting {config.game_id}: {names} on {config.engine.name}, map {config.map.name}, "
            f"{factions}seed {config.seed}, up to {config.limits.max_ticks} ticks, "
            f"in {event.folder}{forked}{resumed}"
        )
        held, self._held = self._held or [], None
        for notice in held:
            self._show(notice)
        if self._has_table and not config.has_human:
            self._stack.enter_context(
                Live(console=console(), get_renderable=self._draw, refresh_per_second=4)
            )

    def _end(self, result: Result) -> None:
        self._stack.close()
        scores = " to ".join(str(result.players[slot].score) for slot in SLOTS)
        say(f"{result.headline()} at {clock(result.end_tick)} (tick {result.end_tick}), score {scores}.")
        game = read_game(self.folder.path)
        if ending := explain_ending(game):
            say(ending)
        for slot, player in result.players.items():
            if player.llm.calls:
                say(f"{player.name}: {player.llm.calls} calls, cost {describe_cost(player.llm)}")
            elif not game.cost(slot).is_known:
                say(f"{player.name}: cost unknown")
        inherited = Cost.sum(map(game.inherited_cost, SLOTS))
        if inherited.total_usd:
            say(f"The inherited turns had cost {cost_text(inherited)}, which was not paid again.")
        for warning in warnings(result, self._config):
            say(f"Warning: {warning}")

    def _side(self, report: TurnReport, slot: Slot) -> str:
        row, cost = report.players[slot], report.cost_usd[slot]
        return (
            f"{self._config.players[slot].name}: assets {row.stats.assets_value} army {row.stats.army_value} "
            f"destroyed {row.stats.value_destroyed} credits {row.stats.credits}"
            + (f" spent ${cost:.2f}" if cost else "")
            + (f" ({row.error})" if row.error else "")
            + (" (waited)" if row.waited else "")
        )

    def _spent(self, report: TurnReport, slot: Slot) -> str:
        cost = Cost.towards_limit([(self._config.players[slot], report.cost_usd[slot])])
        return f"${cost.total_usd:.2f}" if cost.is_known else "unknown"

    def _draw(self) -> RenderableType:
        report, cap = self._report, self._config.limits.max_ticks
        table = Table(box=box.SIMPLE_HEAD, expand=True, show_edge=False)
        table.add_column(Text(f"{clock(report.tick if report else 0)} / {clock(cap)}"), style="dim", width=13)
        for slot in SLOTS:
            table.add_column(Text(self._config.players[slot].name, _COLORS[slot]), ratio=1)
        if report is not None:
            if any(report.cost_usd.values()):
                table.add_row("Spent", *(self._spent(report, slot) for slot in SLOTS))
            for label, cell in _ROWS.items():
                table.add_row(label, *(Text(cell(report.players[slot])) for slot in SLOTS))
        waited = f"thinking, {time.monotonic() - self._since:.0f} s"
        table.add_row("", *(Text(waited if slot in self._waiting else "", "yellow") for slot in SLOTS))
        return Group(ProgressBar(total=cap, completed=report.tick if report else 0), Text(), table)
