"""A game in memory whose losses and win probabilities are both given."""

from itertools import accumulate
from types import SimpleNamespace

from decision_ra.game.base import SLOTS, turn_tick
from decision_ra.game.standing import Stats
from decision_ra.results.history import Snapshot


def game_with(losses=None, chances=None, assets=10_000, is_decided=False, first_turn=1):
    """`losses` is what a and b lose in each turn, and `chances` is a's win probability at each snapshot."""
    losses = losses or [(0, 0)] * (len(chances or [0.5]) - 1)
    chances = chances or [0.5] * (len(losses) + 1)

    def stats(lost, destroyed):
        return Stats(
            assets_value=assets,
            value_lost=lost,
            units_lost=lost // 100,
            buildings_lost=lost // 2000,
            value_destroyed=destroyed,
            units_killed=destroyed // 100,
            buildings_killed=destroyed // 2000,
        )

    totals = accumulate(losses, lambda sums, lost: (sums[0] + lost[0], sums[1] + lost[1]), initial=(0, 0))
    players = {slot: SimpleNamespace(name=slot) for slot in SLOTS}
    return SimpleNamespace(
        snapshots=[
            Snapshot(turn_tick(n), {"a": stats(a, b), "b": stats(b, a)}) for n, (a, b) in enumerate(totals, 1)
        ],
        win_probabilities={"a": chances, "b": [1 - chance for chance in chances]},
        is_decided=is_decided,
        config=SimpleNamespace(first_turn=first_turn, players_at=lambda _: players),
        require_result=lambda: SimpleNamespace(end_reason="elimination" if is_decided else "cutoff"),
    )
