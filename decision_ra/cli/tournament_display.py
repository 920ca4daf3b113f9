"""A tournament's progress, as plain lines or as a live table."""

import asyncio
from contextlib import closing
from pathlib import Path

from rich import box
from rich.console import Group
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Column, Table
from rich.text import Text

from decision_ra.batch.options import BatchOptions
from decision_ra.batch.overview import tally
from decision_ra.batch.run import BatchStarted, run_batch
from decision_ra.batch.runner import BatchGameEnded, BatchGameStarted, BatchPlayed, BatchProgress
from decision_ra.cli.batch_display import BatchLines, ending, summary
from decision_ra.cli.rate import show_ratings
from decision_ra.cli.terminal import console, is_terminal, say
from decision_ra.events import Event
from decision_ra.game.base import clock
from decision_ra.records.cost import cost_text
from decision_ra.system.secrets import redact
from decision_ra.system.text import dollars, one_line
from decision_ra.tournament.plan import TOURNAMENT
from decision_ra.tournament.schedule import Tournament, TournamentRated

_ROWS_AROUND_TABLES = 10


def play_and_show(options: BatchOptions) -> None:
    display = TournamentTable if is_terminal() else TournamentLines
    with closing(display(options.out or Path())) as shown:
        asyncio.run(run_batch(TOURNAMENT, options, shown.on_event))


class TournamentLines(BatchLines):
    def __init__(self, out: Path) -> None:
        super().__init__()
        self._out = out

    def on_event(self, event: Event) -> None:
        match event:
            case BatchStarted(Tournament() as tournament, jobs):
                self.write(f"Starting tournament {self._out}: {outline(tournament)}, {jobs} at once")
            case BatchPlayed(batch):
                self.close()
                say(summary(batch))
            case TournamentRated(ratings):
                show_ratings(ratings, self._out)
            case _:
                super().on_event(event)

    def close(self) -> None:
        """Plain lines leave nothing to clear away."""


class TournamentTable(TournamentLines):
    """Results and notices scroll by above the table. Names are Text, so that none is read as markup."""

    def __init__(self, out: Path) -> None:
        super().__init__(out)
        self._live = Live(
            console=console(),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
            redirect_stderr=False,
        )

    def on_event(self, event: Event) -> None:
        match event:
            case BatchGameStarted():
                pass  # The table shows it.
            case BatchGameEnded(game):
                self.write(ending(game))
            case BatchProgress(Tournament() as tournament, is_paused):
                self._draw(tournament, is_paused)
            case _:
                super().on_event(event)

    def write(self, line: str) -> None:
        self._live.console.print(Text(one_line(redact(line))), soft_wrap=True)

    def close(self) -> None:
        self._live.stop()

    def _draw(self, tournament: Tournament, is_paused: bool) -> None:
        rows = max(4, self._live.console.height - _ROWS_AROUND_TABLES)
        standings = _standings(tournament, max(rows // 2, rows - len(tournament.games_in("playing"))))
        heading = Text(summary(tournament) + (" | PAUSED" if is_paused else ""), "bold")
        bar = ProgressBar(len(tournament.games), len(tournament.games_in("finished")), width=60)
        games = _games(tournament, rows - standings.row_count)
        self._live.start()
        self._live.update(Group(Text(), heading, Group(bar, Text()), standings, games), refresh=True)


def _table(hidden_rows: int, first: str, *figures: str) -> Table:
    name = Column(first, max_width=44, no_wrap=True)
    columns = (Column(title, justify="right", no_wrap=True) for title in figures)
    caption = f" and {hidden_rows} more" if hidden_rows > 0 else " "
    return Table(
        name, *columns, box=box.SIMPLE_HEAD, show_edge=False, caption=caption, caption_justify="left"
    )


def _standings(tournament: Tournament, most: int) -> Table:
    standings = tally(
        tournament.record.entrants(), ((game.player_ids, game.progress) for game in tournament.games)
    )
    table = _table(len(standings) - most, "Player", "Won", "Drawn", "Lost", "Points", "Spent")
    for row in standings[:most]:
        share = "" if row.share_of_points is None else f"{row.share_of_points:.0%}"
        table.add_row(
            Text(row.name), str(row.wins), str(row.draws), str(row.losses), share, dollars(row.cost_usd)
        )
    return table


def _games(tournament: Tournament, most: int) -> Table:
    playing = tournament.games_in("playing")
    table = _table(len(playing) - most, "Playing", "Round", "Game time", "Spent")
    for game in playing[:most]:
        table.add_row(
            Text(f"{game.players['a'].name} vs {game.players['b'].name}"),
            game.game_id.partition("_")[0].lstrip("r0"),
            f"{clock(game.tick)} of {clock(tournament.record.limits.max_ticks)}",
            cost_text(game.cost),
        )
    return table


def outline(tournament: Tournament) -> str:
    record, plan = tournament.record, tournament.plan
    rounds = f"{'up to ' * plan.until_separated}{plan.rounds} round{'s' * (plan.rounds != 1)}"
    games = f"{len(tournament.games)} games on {record.install.engine} to {record.limits.max_ticks} ticks"
    return f"{len(record.entered)} players, {rounds}, {games}; {len(tournament.games_in('waiting'))} to play"
