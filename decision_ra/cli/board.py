"""The live table of a match on a terminal."""

import time
from collections.abc import Callable
from typing import Self

from rich import box
from rich.console import Group, RenderableType
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from decision_ra.game.base import SLOTS, Slot, clock
from decision_ra.match.observer import Observer, TurnReport
from decision_ra.records.config import RuntimeConfig
from decision_ra.records.log import Decision
from decision_ra.system.text import one_line

_COLORS: dict[Slot, str] = {"a": "bold red", "b": "bold blue"}
_THOUGHTS_SHOWN = 200


def _commands(row: Decision) -> str:
    if row.briefing is None:
        return "-"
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


class Board(Observer):
    def __init__(self, config: RuntimeConfig) -> None:
        self._config = config
        self._report: TurnReport | None = None
        self._waiting: frozenset[Slot] = frozenset()
        self._since = time.monotonic()
        self._live = Live(get_renderable=self._draw, refresh_per_second=4)

    def __enter__(self) -> Self:
        self._live.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._live.stop()

    def waiting_for(self, slots: frozenset[Slot]) -> None:
        self._waiting = slots

    def turn(self, report: TurnReport) -> None:
        self._report, self._since = report, time.monotonic()

    def _draw(self) -> RenderableType:
        report, cap = self._report, self._config.limits.max_ticks
        table = Table(box=box.SIMPLE_HEAD, expand=True, show_edge=False)
        table.add_column(Text(f"{clock(report.tick if report else 0)} / {clock(cap)}"), style="dim", width=13)
        for slot in SLOTS:
            table.add_column(Text(self._config.players[slot].name, _COLORS[slot]), ratio=1)
        if report is not None:
            if any(report.cost_usd.values()):
                table.add_row("Spent", *(f"${report.cost_usd[slot]:.2f}" for slot in SLOTS))
            for label, cell in _ROWS.items():
                table.add_row(label, *(Text(cell(report.players[slot])) for slot in SLOTS))
        waited = f"thinking, {time.monotonic() - self._since:.0f} s"
        table.add_row("", *(Text(waited if slot in self._waiting else "", "yellow") for slot in SLOTS))
        return Group(ProgressBar(total=cap, completed=report.tick if report else 0), Text(), table)
