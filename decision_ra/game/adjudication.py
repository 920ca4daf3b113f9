"""Ending a game whose winner is clear. studies.tune_adjudication chooses the rule, and measures it."""

from pydantic import Field, field_validator

from decision_ra.game.base import Frozen, Slot, opponent
from decision_ra.game.standing import Standing, Verdict, by_score
from decision_ra.game.win_probability import win_probability


class AdjudicationRule(Frozen):
    """A side wins once it has led on score, with at least `probability` to win, for `turns` in a row."""

    probability: float
    turns: int = Field(ge=1)
    weights: tuple[float, float, float, float, float, float]
    """Of the win probability. A game keeps them, so that it ends alike after they are fitted again."""

    @field_validator("weights", mode="before")
    @classmethod
    def _upgrade_without_handicaps(cls, value: object) -> object:
        return (*value, 0) if isinstance(value, list | tuple) and len(value) == 5 else value


RULES = (
    AdjudicationRule(probability=0.97, turns=3, weights=(2.43, 0.36, 0.37, 4.34, 10.47, 0)),
    AdjudicationRule(probability=0.97, turns=3, weights=(3.2, 2.55, 0, 1.47, 12.12, 6.06)),
)
"""New games get the last. Never change a released one, because an audit accepts only these."""


class Adjudicator:
    def __init__(self, rule: AdjudicationRule, max_ticks: int, edge_of_a: int) -> None:
        self._rule, self._max_ticks, self._edges = rule, max_ticks, {"a": edge_of_a, "b": -edge_of_a}
        self.start_again()

    def start_again(self) -> None:
        self._favourite: Slot | None = None
        self._turns = 0

    def judge(self, standing: Standing) -> Verdict | None:
        """Call it once for each turn."""
        favourite = self._clear_favourite(standing)
        self._turns = self._turns + 1 if favourite == self._favourite else 1
        self._favourite = favourite
        if favourite is None or self._turns < self._rule.turns:
            return None
        return Verdict(winner_slot=favourite, end_reason="adjudication")

    def _clear_favourite(self, standing: Standing) -> Slot | None:
        leader = by_score(standing).winner_slot
        if leader is None:
            return None
        own, other = standing.stats[leader], standing.stats[opponent(leader)]
        chance = win_probability(
            own, other, standing.tick, self._max_ticks, self._edges[leader], self._rule.weights
        )
        return leader if chance >= self._rule.probability else None
