"""What games will cost, and so which game may start next."""

from collections import Counter, deque
from collections.abc import Iterable, Mapping

from decision_ra.batch.games import Batch, BatchGame
from decision_ra.records.config import id_without_handicap

_ROUNDING_USD = 1e-9
_UNPLAYED_TURNS_EXTRA = 0.5
"""The turns that a short game never reached would have cost so much more, since the briefings grow."""


class Budget:
    """Every game is assumed to run to its last turn with no waited turn, since contact ends any wait."""

    def __init__(self, batch: Batch, listed: Mapping[str, float | None]) -> None:
        """`listed` is each player's cost of a turn as estimated from its price, or None without a price."""
        self._batch = batch
        self._listed = listed
        self._measured: dict[str, float] = {}
        self.limit_usd = batch.record.limits.max_cost
        for game in batch.games:
            self.learn(game)

    def learn(self, game: BatchGame) -> None:
        """Later turns cost more, so only a whole game gives a price, unless play is free."""
        progress = game.progress
        for slot, key in game.player_ids.items():
            is_free = progress.charged_usd[slot] == 0 and self._listed[key] is None
            if game.turns_played and (progress.result is not None or is_free):
                waited = progress.result.players[slot].waited_turns if progress.result else 0
                each = progress.charged_usd[slot] / max(game.turns_played - waited, 1)
                each *= 1 + _UNPLAYED_TURNS_EXTRA * (1 - game.turns_played / len(game.turns))
                self._measured[key] = max(self._measured.get(key, 0), each)

    def turn_cost(self, key: str) -> float | None:
        """The average in the player's most expensive game so far, or else the estimate."""
        return self._measured.get(key, self._listed[key])

    def still_needed(self, games: Iterable[BatchGame]) -> float:
        """A player whose price is unknown counts as free."""
        return sum(
            (self.turn_cost(key) or 0) * (len(game.turns) - game.turns_played)
            for game in games
            if game.progress.result is None
            for key in game.player_ids.values()
        )

    def is_unpriced(self, games: Iterable[BatchGame]) -> bool:
        unplayed = (game for game in games if game.progress.result is None)
        return any(self.turn_cost(key) is None for game in unplayed for key in game.player_ids.values())

    def is_used_up(self) -> bool:
        return self.limit_usd is not None and self._batch.spent_usd() >= self.limit_usd - _ROUNDING_USD

    def allows(self, group: list[BatchGame], playing: list[BatchGame]) -> bool:
        """While a player's price is unknown, nothing can be reserved for it, so no more paid games start."""
        if self.limit_usd is None or not (self.still_needed(group) or self.is_unpriced(group)):
            return True
        if self.is_used_up() or self.is_unpriced(playing):
            return False
        needed = self._batch.spent_usd() + self.still_needed([*playing, *group])
        return needed <= self.limit_usd + _ROUNDING_USD

    def games_affordable(self, groups: Iterable[list[BatchGame]]) -> int | None:
        """How many of their waiting games fit in the budget, if there is one."""
        if self.limit_usd is None:
            return None
        games, left = 0, self.limit_usd - self._batch.spent_usd()
        for group in groups:
            left -= self.still_needed(group)
            if left < -_ROUNDING_USD:
                break
            games += sum(game.state == "waiting" for game in group)
        return games


class GameQueue:
    """Interrupted groups go first, and the rest in the batch's order. None overtakes one that must wait."""

    def __init__(self, batch: Batch, budget: Budget, max_calls: int | None) -> None:
        """`max_calls` is given where games share no disk, and so cannot take turns to call a provider."""
        self._batch, self._budget, self._max_calls = batch, budget, max_calls
        self._groups = self._waiting()
        self._admitted: list[BatchGame] = []

    def _waiting(self) -> deque[list[BatchGame]]:
        groups = sorted(self._batch.groups, key=lambda group: not any(game.was_started for game in group))
        waiting = ([game for game in group if game.state == "waiting"] for group in groups)
        return deque(group for group in waiting if group)

    def refill(self) -> None:
        """Call it when no game is in play."""
        if not self.next_group and self._batch.add_more():
            self._batch.save()
            self._groups = self._waiting()

    @property
    def next_group(self) -> list[BatchGame]:
        return self._admitted or (self._groups[0] if self._groups else [])

    def take(self, playing: list[BatchGame]) -> BatchGame | None:
        if not self._admitted and self._groups and self._budget.allows(self._groups[0], playing):
            self._admitted = self._groups.popleft()
        game = self._admitted[0] if self._admitted else None
        if game and self._calls_fit(game, playing) and not _humans([game]) & _humans(playing):
            return self._admitted.pop(0)
        return None

    def _calls_fit(self, game: BatchGame, playing: list[BatchGame]) -> bool:
        """A player makes one call at a time, so limiting the players limits the calls."""
        if self._max_calls is None:
            return True
        busy, wanted = _models_by_provider(playing), _models_by_provider([game])
        return all(not busy[url] or busy[url] + more <= self._max_calls for url, more in wanted.items())


def _humans(games: list[BatchGame]) -> set[str]:
    return {id_without_handicap(p) for game in games for p in game.players.values() if p.traits.is_human}


def _models_by_provider(games: list[BatchGame]) -> Counter[str | None]:
    """OpenRouter's players have no URL of their own."""
    return Counter(
        player.base_url for game in games for player in game.players.values() if player.traits.is_model
    )
