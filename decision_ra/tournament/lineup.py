"""Which game starts next."""

from collections import Counter, deque

from decision_ra.tournament.board import Board, Entry
from decision_ra.tournament.budget import Budget
from decision_ra.tournament.survey import is_model


class Lineup:
    """Pairs go in the schedule's order, those that broke off first. None overtakes one that must wait."""

    def __init__(self, board: Board, budget: Budget, max_calls: int | None) -> None:
        """`max_calls` is given where games share no disk, and so cannot take turns to call a provider."""
        self._budget, self._max_calls = budget, max_calls
        begun_first = sorted(board.pairs, key=lambda pair: not any(entry.was_begun for entry in pair))
        waiting = ([entry for entry in pair if entry.state == "waiting"] for pair in begun_first)
        self._pairs = deque(pair for pair in waiting if pair)
        self._admitted: list[Entry] = []

    @property
    def next_pair(self) -> list[Entry]:
        return self._admitted or (self._pairs[0] if self._pairs else [])

    def take(self, playing: list[Entry]) -> Entry | None:
        if not self._admitted and self._pairs and self._budget.allows(self._pairs[0], playing):
            self._admitted = self._pairs.popleft()
        if self._admitted and self._calls_fit(self._admitted[0], playing):
            return self._admitted.pop(0)
        return None

    def _calls_fit(self, entry: Entry, playing: list[Entry]) -> bool:
        """A seat has one call at a time, so limiting seats limits calls."""
        if self._max_calls is None:
            return True
        taken = _seats(playing)
        return all(not taken[p] or taken[p] + more <= self._max_calls for p, more in _seats([entry]).items())


def _seats(entries: list[Entry]) -> Counter[str | None]:
    """By provider. OpenRouter's players have no URL of their own."""
    return Counter(player.base_url for e in entries for player in e.players.values() if is_model(player))
