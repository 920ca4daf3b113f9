"""--dry-run: the games, their cost and the interval to expect, with nothing played or written."""

from dataclasses import dataclass

from decision_ra.tournament.board import Board
from decision_ra.tournament.budget import Budget
from decision_ra.tournament.rating.simulate import Assumptions, simulate

_RESAMPLES = 200
_PAIRS_TO_SIMULATE = 4000
_MOST_TOURNAMENTS = 15


@dataclass(frozen=True)
class Forecast:
    board: Board
    cost_usd: float
    """Of the games still to play, if each runs to the tick cap."""
    unpriced: list[str]
    """The players whom that sum leaves out."""
    games_in_budget: int | None
    half_width: float
    """Of a 95% interval, in Elo, among players of about equal strength."""


def forecast(board: Board, budget: Budget) -> Forecast:
    players = board.plan.players
    numbers = {key: number for number, key in enumerate(players)}
    seats = (pair[0].fixture.player_ids for pair in board.pairs)
    meetings = [(numbers[seat["a"]], numbers[seat["b"]]) for seat in seats]
    tournaments = max(1, min(_MOST_TOURNAMENTS, _PAIRS_TO_SIMULATE // len(meetings)))
    return Forecast(
        board=board,
        cost_usd=budget.still_needed(board.entries),
        unpriced=[player.name for key, player in players.items() if budget.turn_cost(key) is None],
        games_in_budget=_games_in_budget(board, budget),
        half_width=simulate(meetings, Assumptions(), tournaments, _RESAMPLES).half_width,
    )


def _games_in_budget(board: Board, budget: Budget) -> int | None:
    if budget.limit_usd is None:
        return None
    games, left = 0, budget.limit_usd - board.spent_usd()
    for pair in board.pairs:
        left -= budget.still_needed(pair)
        if round(left, 9) < 0:
            break
        games += sum(entry.state == "waiting" for entry in pair)
    return games
