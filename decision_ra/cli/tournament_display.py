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

from decision_ra.batch.runner import BatchGameEnded, BatchGameStarted, BatchProgress
from decision_ra.cli.batch_display import BatchLines, ending, summary
from decision_ra.cli.rate import show_ratings
from decision_ra.cli.terminal import console, is_terminal, say
from decision_ra.events import Event
from decision_ra.game.base import clock
from decision_ra.system.secrets import redact
from decision_ra.system.text import dollars, one_line
from decision_ra.tournament.config import TournamentOptions, read_config
from decision_ra.tournament.run import TournamentEnded, TournamentStarted, run_tournament
from decision_ra.tournament.schedule import TournamentState

_ROWS_AROUND_TABLES = 10


def play_and_show(options: TournamentOptions) -> None:
    display = TournamentTable if is_terminal() else TournamentLines
    with closing(display(options.out or Path())) as shown:
        asyncio.run(run_tournament(options, shown.on_event))


def resume_and_show(out: Path) -> None:
    """Continue a tournament with the --jobs and --cluster of its last run."""
    config = read_config(out)
    play_and_show(TournamentOptions(out=out, jobs=config and config.jobs, cluster=config and config.cluster))


class TournamentLines(BatchLines):
    def __init__(self, out: Path) -> None:
        super().__init__()
        self._out = out

    def on_event(self, event: Event) -> None:
        match event:
            case TournamentStarted(state, jobs):
                self.write(f"Starting tournament {self._out}: {outline(state)}, {jobs} at once")
            case TournamentEnded(state, ratings):
                self.close()
                say(summary(state))
                if ratings is not None:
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
            case BatchProgress(TournamentState() as state, is_paused):
                self._draw(state, is_paused)
            case _:
                super().on_event(event)

    def write(self, line: str) -> None:
        self._live.console.print(Text(one_line(redact(line))), soft_wrap=True)

    def close(self) -> None:
        self._live.stop()

    def _draw(self, state: TournamentState, is_paused: bool) -> None:
        rows = max(4, self._live.console.height - _ROWS_AROUND_TABLES)
        standings = _standings(state, max(rows // 2, rows - len(state.games_in("playing"))))
        heading = Text(summary(state) + (" | PAUSED" if is_paused else ""), "bold")
        bar = ProgressBar(len(state.games), len(state.games_in("finished")), width=60)
        games = _games(state, rows - standings.row_count)
        self._live.start()
        self._live.update(Group(Text(), heading, Group(bar, Text()), standings, games), refresh=True)


def _table(hidden_rows: int, first: str, *figures: str) -> Table:
    name = Column(first, max_width=44, no_wrap=True)
    columns = (Column(title, justify="right", no_wrap=True) for title in figures)
    caption = f" and {hidden_rows} more" if hidden_rows > 0 else " "
    return Table(
        name, *columns, box=box.SIMPLE_HEAD, show_edge=False, caption=caption, caption_justify="left"
    )


def _standings(state: TournamentState, most: int) -> Table:
    standings = state.standings()
    table = _table(len(standings) - most, "Player", "Won", "Drawn", "Lost", "Points", "Spent")
    for row in standings[:most]:
        share = "" if row.share_of_points is None else f"{row.share_of_points:.0%}"
        table.add_row(
            Text(row.name), str(row.wins), str(row.draws), str(row.losses), share, dollars(row.cost_usd)
        )
    return table


def _games(state: TournamentState, most: int) -> Table:
    playing = state.games_in("playing")
    table = _table(len(playing) - most, "Playing", "Round", "Game time", "Spent")
    for game in playing[:most]:
        table.add_row(
            Text(f"{game.players['a'].name} vs {game.players['b'].name}"),
            str(game.pairing.round),
            f"{clock(game.tick)} of {clock(state.config.limits.max_ticks)}",
            dollars(game.progress.total_charged_usd) + " + unknown" * game.has_unknown_cost,
        )
    return table


def outline(state: TournamentState) -> str:
    config = state.config
    rounds = f"{'up to ' * config.until_separated}{config.rounds} round{'s' * (config.rounds != 1)}"
    games = f"{len(state.games)} games on {config.setup.install.engine} to {config.limits.max_ticks} ticks"
    return f"{len(config.players)} players, {rounds}, {games}; {len(state.games_in('waiting'))} to play"
