"""Fits the win probability on the ladder's calibration games, and tests the weights in use on other players'.

    python -m studies.fit_win_probability --out DIR

It prints the weights to put in decision_ra/game/win_probability.py. The games are those that
studies.calibrate_ladder and studies.bench_validity keep in DIR.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from decision_ra.game.standing import by_score
from decision_ra.game.win_probability import WEIGHTS, features
from studies.bench_validity import held_out_games
from studies.calibrate_ladder import calibration_games
from studies.command import make_parser, run
from studies.games import FULL_GAME, PlayedGame

CAPS = (7_401, 15_001, 22_401, FULL_GAME)
"""The players hardly look at the cap, so one game also tells who would have won at each shorter cap."""
RIDGE = 0.02


class Samples(NamedTuple):
    """A row for each turn of each game, from side a. A draw counts as half a win."""

    features: np.ndarray
    share: np.ndarray
    won: np.ndarray
    weight: np.ndarray
    """Every game weighs 1 in all, however long it was."""
    game: np.ndarray


def samples(games: list[PlayedGame], caps: tuple[int, ...]) -> Samples:
    rows = []
    for number, game in enumerate(games):
        for cap in caps:
            *turns, end = [each for each in game.standings if each.tick <= cap]
            on_score = by_score(end).points("a")
            won, weight = game.points if end is game.standings[-1] else on_score, 1 / len(turns) / len(caps)
            for turn in turns:
                a, b = turn.stats["a"], turn.stats["b"]
                share = (a.score + 1) / (a.score + b.score + 2)
                rows.append((features(a, b, turn.tick, cap, game.edge), share, won, weight, number))
    return Samples(*map(np.array, zip(*rows, strict=True)))


def fit(inputs: np.ndarray, data: Samples) -> np.ndarray:
    """Logistic regression with no negative weight, so that having more never lowers the chance."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = inputs @ weights
        errors = data.weight @ (np.logaddexp(0, log_odds) - data.won * log_odds)
        slope = inputs.T @ (data.weight * (expit(log_odds) - data.won))
        return errors + RIDGE * weights @ weights / 2, slope + RIDGE * weights

    count = inputs.shape[1]
    return np.asarray(minimize(loss, np.ones(count), jac=True, bounds=[(0, None)] * count).x)


def report(data: Samples, sharpness: float) -> None:
    chance = expit(data.features @ WEIGHTS)
    rivals = {"score share": data.share, "score share, sharpened": expit(sharpness * (data.share - 0.5))}

    def brier_by_game(predicted: np.ndarray) -> np.ndarray:
        return np.bincount(data.game, data.weight * (predicted - data.won) ** 2)

    ours = brier_by_game(chance)
    print(f"  Brier score {ours.mean():.3f}")
    for name, predicted in rivals.items():
        worse = brier_by_game(predicted) - ours
        margin = 1.96 * worse.std(ddof=1) / len(worse) ** 0.5
        print(f"  {name}: {ours.mean() + worse.mean():.3f}, worse by {worse.mean():.3f} ± {margin:.3f}")
    favourite, won = np.maximum(chance, 1 - chance), np.where(chance >= 0.5, data.won, 1 - data.won)
    tenths = np.minimum(favourite * 10, 9).astype(int)
    for tenth in np.unique(tenths):
        inside = tenths == tenth
        said, happened = (np.average(each[inside], weights=data.weight[inside]) for each in (favourite, won))
        print(f"  the favourite was given {said:.0%}, and won {happened:.0%}")


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("--out", type=Path, required=True)
    out = parser.parse_args().out
    games = calibration_games(out)
    fitted, whole = samples(games, CAPS), samples(games, (FULL_GAME,))
    print(f"Fitted on {len(games)} games: WEIGHTS = {tuple(fit(fitted.features, fitted).round(2).tolist())}")
    (sharpness,) = fit(whole.share[:, None] - 0.5, whole._replace(weight=whole.weight * 100))
    for what, tested in held_out_games(out).items():
        print(f"The weights in use, on the {len(tested)} games of {what}:")
        report(samples(tested, (FULL_GAME,)), sharpness)


if __name__ == "__main__":
    run(main)
