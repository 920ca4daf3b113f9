"""What games will cost, and so which game may start next."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping

from decision_ra.game.base import turn_count
from decision_ra.tournament.schedule import TournamentGame, TournamentState

_ROUNDING_USD = 1e-9


class Budget:
    """Every game is assumed to run to --max-ticks with no waited turn, since contact ends any wait."""

    def __init__(self, state: TournamentState, listed: Mapping[str, float | None]) -> None:
        """`listed` is each player's cost of a turn as estimated from its price, or None without a price."""
        self._state = state
        self._listed = listed
        self._measured: dict[str, float] = {}
        self._turns = turn_count(state.config.limits.max_ticks)
        self.limit_usd = state.config.limits.max_cost
        for game in state.games:
            self.learn(game)

    def learn(self, game: TournamentGame) -> None:
        """Later turns cost more, so only a whole game gives a price, unless play is free."""
        progress = game.progress
        for slot, key in game.pairing.player_ids.items():
            is_free = progress.charged_usd[slot] == 0 and self._listed[key] is None
            if progress.turns and (progress.result is not None or is_free):
                waited = progress.result.players[slot].waited_turns if progress.result else 0
                each = progress.charged_usd[slot] / max(progress.turns - waited, 1)
                self._measured[key] = max(self._measured.get(key, 0), each)

    def turn_cost(self, key: str) -> float | None:
        """The average in the player's most expensive game so far, or else the estimate."""
        return self._measured.get(key, self._listed[key])

    def still_needed(self, games: Iterable[TournamentGame]) -> float:
        """A player whose price is unknown counts as free."""
        return sum(
            (self.turn_cost(key) or 0) * (self._turns - game.progress.turns)
            for game in games
            if game.progress.result is None
            for key in game.pairing.player_ids.values()
        )

    def is_unpriced(self, games: Iterable[TournamentGame]) -> bool:
        unplayed = (game for game in games if game.progress.result is None)
        return any(
            self.turn_cost(key) is None for game in unplayed for key in game.pairing.player_ids.values()
        )

    def is_used_up(self) -> bool:
        return self.limit_usd is not None and self._state.spent_usd() >= self.limit_usd - _ROUNDING_USD

    def allows(self, pair: list[TournamentGame], playing: list[TournamentGame]) -> bool:
        """While a player's price is unknown, nothing can be reserved for it, so no other paid pair starts."""
        if self.limit_usd is None or not (self.still_needed(pair) or self.is_unpriced(pair)):
            return True
        if self.is_used_up() or self.is_unpriced(playing):
            return False
        needed = self._state.spent_usd() + self.still_needed([*playing, *pair])
        return needed <= self.limit_usd + _ROUNDING_USD

    def games_affordable(self) -> int | None:
        """How many of the waiting games fit in the budget, if there is one."""
        if self.limit_usd is None:
            return None
        games, left = 0, self.limit_usd - self._state.spent_usd()
        for pair in self._state.pairs:
            left -= self.still_needed(pair)
            if left < -_ROUNDING_USD:
                break
            games += sum(game.stage == "waiting" for game in pair)
        return games


class GameQueue:
    """Interrupted pairs go first, and the rest in the schedule's order. None overtakes one that must wait."""

    def __init__(self, state: TournamentState, budget: Budget, max_calls: int | None) -> None:
        """`max_calls` is given where games share no disk, and so cannot take turns to call a provider."""
        self._budget, self._max_calls = budget, max_calls
        started_first = sorted(state.pairs, key=lambda pair: not any(game.was_started for game in pair))
        waiting = ([game for game in pair if game.stage == "waiting"] for pair in started_first)
        self._pairs = deque(pair for pair in waiting if pair)
        self._admitted: list[TournamentGame] = []

    @property
    def next_pair(self) -> list[TournamentGame]:
        return self._admitted or (self._pairs[0] if self._pairs else [])

    def take(self, playing: list[TournamentGame]) -> TournamentGame | None:
        if not self._admitted and self._pairs and self._budget.allows(self._pairs[0], playing):
            self._admitted = self._pairs.popleft()
        if self._admitted and self._calls_fit(self._admitted[0], playing):
            return self._admitted.pop(0)
        return None

    def _calls_fit(self, game: TournamentGame, playing: list[TournamentGame]) -> bool:
        """A player makes one call at a time, so limiting the players limits the calls."""
        if self._max_calls is None:
            return True
        busy, wanted = _models_by_provider(playing), _models_by_provider([game])
        return all(not busy[url] or busy[url] + more <= self._max_calls for url, more in wanted.items())


def _models_by_provider(games: list[TournamentGame]) -> Counter[str | None]:
    """OpenRouter's players have no URL of their own."""
    return Counter(player.base_url for game in games for player in game.players.values() if player.is_model)
