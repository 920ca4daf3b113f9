"""What games will cost, and whether the tournament's budget can finish a pair."""

from collections.abc import Iterable, Mapping

from decision_ra.game.base import turn_count
from decision_ra.tournament.board import Board, Entry

_ROUNDING_USD = 1e-9


class Budget:
    """Every game is reckoned to run to the tick cap."""

    def __init__(self, board: Board, listed: Mapping[str, float | None]) -> None:
        """`listed` is each player's cost of a turn as estimated from its price, or None without a price."""
        self._board = board
        self._listed = listed
        self._measured: dict[str, float] = {}
        self._turns = turn_count(board.plan.limits.max_ticks)
        self.limit_usd = board.plan.limits.max_cost
        for entry in board.entries:
            self.learn(entry)

    def learn(self, entry: Entry) -> None:
        """Turns grow dearer as a game goes on, so only a whole game gives a price, unless play is free."""
        account = entry.account
        for slot, key in entry.fixture.player_ids.items():
            is_free = account.cost_usd[slot] == 0 and self._listed[key] is None
            if account.turns and (account.result is not None or is_free):
                self._measured[key] = max(self._measured.get(key, 0), account.cost_usd[slot] / account.turns)

    def turn_cost(self, key: str) -> float | None:
        """That of the player's dearest game so far, or else the estimate."""
        return self._measured.get(key, self._listed[key])

    def still_needed(self, entries: Iterable[Entry]) -> float:
        """Counting nothing for a player whose price is unknown."""
        return sum(
            (self.turn_cost(key) or 0) * (self._turns - entry.account.turns)
            for entry in entries
            if entry.account.result is None
            for key in entry.fixture.player_ids.values()
        )

    def is_unpriced(self, entries: Iterable[Entry]) -> bool:
        unplayed = (entry for entry in entries if entry.account.result is None)
        return any(self.turn_cost(key) is None for e in unplayed for key in e.fixture.player_ids.values())

    def is_used_up(self) -> bool:
        return self.limit_usd is not None and self._board.spent_usd() >= self.limit_usd - _ROUNDING_USD

    def allows(self, pair: list[Entry], under_way: list[Entry]) -> bool:
        """Nothing can be set aside for a player of unknown price, so its first pair is the only paid one."""
        if self.limit_usd is None or not (self.still_needed(pair) or self.is_unpriced(pair)):
            return True
        if self.is_used_up() or self.is_unpriced(under_way):
            return False
        needed = self._board.spent_usd() + self.still_needed([*under_way, *pair])
        return needed <= self.limit_usd + _ROUNDING_USD
