"""A tournament's progress as plain lines, and its dry run."""

import time
from contextlib import closing
from pathlib import Path

from decision_ra.cli.rate import show_ratings
from decision_ra.cli.terminal import is_terminal, say
from decision_ra.results.pages import dollars
from decision_ra.tournament.board import Board, Entry
from decision_ra.tournament.observer import TournamentObserver
from decision_ra.tournament.options import TournamentOptions
from decision_ra.tournament.plan import read_plan
from decision_ra.tournament.rating.table import Ratings
from decision_ra.tournament.run import dry_run, run_tournament

_QUIET_S = 60


class PlainDisplay(TournamentObserver):
    def __init__(self, out: Path) -> None:
        self._out = out
        self._last_summary = time.monotonic()

    def write(self, line: str) -> None:
        say(line)

    def close(self) -> None: ...

    def notice(self, text: str) -> None:
        self.write(text)

    def started(self, board: Board, jobs: int) -> None:
        to_play = len(board.having("waiting"))
        self.write(f"Starting tournament {self._out}: {_outline(board)}; {to_play} to play, {jobs} at once")

    def game_started(self, entry: Entry) -> None:
        self.write(f"[{entry.fixture.game_id}] {'resumed' if entry.was_begun else 'started'}: {_who(entry)}")

    def game_ended(self, entry: Entry, board: Board) -> None:
        self.write(f"{ending(entry)} | {summary(board)}")
        self._last_summary = time.monotonic()

    def beat(self, board: Board, state: str) -> None:
        if state == "playing" and time.monotonic() - self._last_summary >= _QUIET_S:
            self.write(summary(board))
            self._last_summary = time.monotonic()

    def ended(self, board: Board, ratings: Ratings | None) -> None:
        self.close()
        say(summary(board))
        if ratings is not None:
            show_ratings(ratings, self._out)


def ending(entry: Entry) -> str:
    how = entry.message if entry.state == "finished" else f"{entry.state}: {entry.message}"
    return f"[{entry.fixture.game_id}] {how}"


def summary(board: Board) -> str:
    limit = board.plan.limits.max_cost
    return (
        f"{board.progress()} | spent {dollars(board.spent_usd())}{f' of {dollars(limit)}' if limit else ''}"
    )


def play_and_show(options: TournamentOptions) -> None:
    out = options.out or Path()
    display = PlainDisplay(out)
    if is_terminal():
        from decision_ra.cli.tournament_table import LiveDisplay

        display = LiveDisplay(out)
    with closing(display):
        run_tournament(options, display)


def resume_and_show(out: Path) -> None:
    """Go on with a tournament where, and with as many jobs as, it last ran."""
    plan = read_plan(out)
    play_and_show(TournamentOptions(out=out, jobs=plan and plan.jobs, cluster=plan and plan.cluster))


def show_forecast(options: TournamentOptions) -> None:
    forecast = dry_run(options, PlainDisplay(Path()))
    board = forecast.board
    for entry in board.entries:
        state = " (finished)" if entry.state == "finished" else " (to resume)" if entry.was_begun else ""
        say(f"[{entry.fixture.game_id}] {_who(entry)}{state}")
    say(f"{_outline(board)}; {len(board.having('waiting'))} to play.")
    say(f"Estimated cost: {dollars(forecast.cost_usd)}, if every game runs to the tick cap.")
    if forecast.unpriced:
        say(f"That takes local servers to be free: {', '.join(forecast.unpriced)}.")
    if forecast.games_in_budget is not None:
        say(f"At that cost, --max-cost leaves enough for {forecast.games_in_budget} of the games to play.")
    say(
        f"Interval to expect: ±{forecast.half_width:.0f} Elo (95%) among players of about equal strength, "
        "and wider for one far ahead or behind. Four times the rounds halve it."
    )


def _outline(board: Board) -> str:
    plan = board.plan
    rounds = f"{plan.rounds} round{'s' * (plan.rounds != 1)}"
    games = f"{len(board.entries)} games on {plan.ground.install.engine} to {plan.limits.max_ticks} ticks"
    return f"{len(plan.players)} players, {rounds}, {games}"


def _who(entry: Entry) -> str:
    west, east = entry.players["a"].name, entry.players["b"].name
    return f"{west} vs {east} on {entry.fixture.map}, seed {entry.fixture.seed}"
