"""A tournament's live table, for a terminal."""

from pathlib import Path

from rich import box
from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from decision_ra.cli.tournament_display import PlainDisplay, ending, summary
from decision_ra.game.base import clock
from decision_ra.results.pages import dollars
from decision_ra.system.secrets import redact
from decision_ra.system.text import one_line
from decision_ra.tournament.board import Board, Entry

_ROWS_OF_FRAME = 10


class LiveDisplay(PlainDisplay):
    """Results and notices scroll by above the table. Names are Text, so that none is read as markup."""

    def __init__(self, out: Path) -> None:
        super().__init__(out)
        self._live = Live(auto_refresh=False, transient=True, redirect_stdout=False, redirect_stderr=False)

    def write(self, line: str) -> None:
        self._live.console.print(Text(one_line(redact(line))), soft_wrap=True)

    def close(self) -> None:
        self._live.stop()

    def started(self, board: Board, jobs: int) -> None:
        super().started(board, jobs)
        self._live.start()

    def game_started(self, entry: Entry) -> None:
        """The table shows it."""

    def game_ended(self, entry: Entry, board: Board) -> None:
        self.write(ending(entry))

    def beat(self, board: Board, state: str) -> None:
        rows = max(4, self._live.console.height - _ROWS_OF_FRAME)
        standings = _standings(board, max(rows // 2, rows - len(board.having("playing"))))
        heading = Text(summary(board) + (" | PAUSED" if state == "paused" else ""), "bold")
        bar = ProgressBar(len(board.entries), len(board.having("finished")), width=60)
        games = _games(board, rows - standings.row_count)
        self._live.update(Group(Text(), heading, Group(bar, Text()), standings, games), refresh=True)


def _table(first: str, *figures: str) -> Table:
    name = Column(first, max_width=44, no_wrap=True)
    columns = (Column(title, justify="right", no_wrap=True) for title in figures)
    return Table(name, *columns, box=box.SIMPLE_HEAD, show_edge=False, caption_justify="left")


def _standings(board: Board, most: int) -> Table:
    table = _table("Player", "Won", "Drawn", "Lost", "Points", "Spent")
    standings = board.standings()
    for row in standings[:most]:
        share = "" if row.share is None else f"{row.share:.0%}"
        table.add_row(
            Text(row.name), str(row.wins), str(row.draws), str(row.losses), share, dollars(row.cost_usd)
        )
    table.caption = _more(len(standings) - most)
    return table


def _games(board: Board, most: int) -> Table:
    table = _table("Playing", "Round", "Game time", "Spent")
    playing = board.having("playing")
    for entry in playing[:most]:
        table.add_row(
            Text(f"{entry.players['a'].name} vs {entry.players['b'].name}"),
            str(entry.fixture.round),
            f"{clock(entry.tick)} of {clock(board.plan.limits.max_ticks)}",
            dollars(entry.account.total_usd),
        )
    table.caption = _more(len(playing) - most)
    return table


def _more(hidden: int) -> str:
    return f" and {hidden} more" if hidden > 0 else " "
