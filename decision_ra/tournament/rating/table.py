"""ratings.json"""

from decision_ra.game.base import Frozen
from decision_ra.records.base import Record
from decision_ra.tournament.rating.collect import Conditions, LeftOut, Reason

JSON_NAME, CSV_NAME, PAGE_NAME = "ratings.json", "ratings.csv", "leaderboard.html"


class Tally(Frozen):
    wins: int = 0
    draws: int = 0
    losses: int = 0


class RatedPlayer(Tally):
    name: str
    rating: float
    low: float
    high: float
    games: int
    id: str
    """The same for one model with the same settings and prompt, whatever it is called."""
    spec: str
    settings: str
    group: int
    """From 1. Ratings compare only within a group, since no game connects two groups."""
    rank: int
    """Within the group. Equal ratings share a rank."""
    cost_per_game_usd: float | None
    """None when the player's calls came with no cost and none could be estimated."""
    cost_is_estimate: bool
    turns: int
    failed_turns: int
    idle_turns: int
    against: dict[str, Tally]
    """By the opponent's id."""


class Ratings(Record):
    conditions: Conditions
    games: int
    swapped_pairs: int
    """Seeds that two players played from both sides."""
    connected: bool
    groups: list[list[str]]
    """The names in each set of players that games connect."""
    west_win_rate: float
    """A draw is half a win."""
    decided_on_score: float
    players: list[RatedPlayer]
    left_out: dict[Reason, int]
    left_out_games: list[LeftOut]
