"""Chooses the rule of --adjudicate on the ladder's calibration games, or tests it on other players'.

    python -m studies.tune_adjudication --out DIR [--tune]

The games are those of studies.fit_win_probability, and are kept in DIR.
"""

from itertools import product
from pathlib import Path
from typing import NamedTuple

from scipy.stats import binomtest

from decision_ra.game.adjudication import RULES, AdjudicationRule, Adjudicator
from decision_ra.game.base import turn_count
from decision_ra.game.win_probability import WEIGHTS
from studies.bench_validity import held_out_games
from studies.calibrate_ladder import calibration_games
from studies.command import make_parser, run
from studies.games import FULL_GAME, PlayedGame

PROBABILITIES = (0.9, 0.95, 0.97, 0.98, 0.99, 0.995)
TURNS = (1, 3, 5, 10)
MOST_WRONG = 0.01
"""Half of the 2% that is the target, since other players may surprise the rule more often."""


class Outcome(NamedTuple):
    games: int
    adjudicated: int
    wrong: int
    saved: float
    """The share of all turns."""

    def __str__(self) -> str:
        low, high = binomtest(self.wrong, self.games).proportion_ci()
        return (
            f"ends {self.adjudicated} of {self.games} games early, saves {self.saved:.1%} of the turns, and "
            f"names the wrong winner in {self.wrong}: {self.wrong / self.games:.1%} ({low:.1%} to {high:.1%})"
        )


def try_rule(rule: AdjudicationRule, games: list[PlayedGame]) -> Outcome:
    adjudicated = wrong = saved = 0
    for game in games:
        assert len(game.turns) == turn_count(game.standings[-1].tick), "The rule needs every turn's stats."
        adjudicator = Adjudicator(rule, FULL_GAME, game.edge)
        for played, standing in enumerate(game.turns):
            if verdict := adjudicator.judge(standing):
                adjudicated += 1
                wrong += game.points_of(verdict.winner_slot or "a") < 1
                saved += len(game.turns) - played
                break
    return Outcome(len(games), adjudicated, wrong, saved / sum(len(game.turns) for game in games))


def tune(games: list[PlayedGame]) -> None:
    """The rule that saves most, among those that are seldom wrong."""
    savings = {}
    for probability, turns in product(PROBABILITIES, TURNS):
        rule = AdjudicationRule(probability=probability, turns=turns, weights=WEIGHTS)
        outcome = try_rule(rule, games)
        print(f"{probability} for {turns} turns {outcome}")
        if outcome.wrong <= MOST_WRONG * outcome.games:
            savings[rule] = outcome.saved
    print(f"The rule to add to RULES: {max(savings, key=savings.__getitem__, default=None)!r}")


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--tune", action="store_true", help="choose a rule instead of testing the one in use")
    given = parser.parse_args()
    if given.tune:
        tune(calibration_games(given.out))
        return
    for what, games in held_out_games(given.out).items():
        print(f"In {what}, the rule in use {try_rule(RULES[-1], games)}")


if __name__ == "__main__":
    run(main)
