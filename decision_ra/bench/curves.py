"""From free games to the rungs' ratings. docs/methods/ladder.md gives the method.

A contestant's rating is its player's own, less a smooth curve in its handicap and one in its passed turns.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from decision_ra.bench.free_games import Contestant, FreeGame
from decision_ra.ratings.fit import ELO_PER_LOGIT, Floats
from decision_ra.records.ladder import ANCHOR, ANCHOR_RATING, STRONGEST

SCRIPTS = ("script:rush", ANCHOR, STRONGEST)
STYLES = ("cpu:beginner", *SCRIPTS)
"""The rungs' opponents."""
PLAYERS = (*STYLES, "cpu:easy", "cpu:medium", "cpu:normal", "script:macro-lazy")

_FIRST_GUESS = np.array([500, 1700, ANCHOR_RATING, 2400, 900, 1300, 1500, 1800])
_SHAPES = 3
_OWN_SPREAD, _CURVE_GUESS, _CURVE_SPREAD, _STYLE_SPREAD = 800, 500, 1000, 500
_CURVES = (2, 1 + len(STYLES), _SHAPES)
"""For the handicap and for passing: the weights that all styles share, and each style's addition to them."""


@cache
def terms(side: Contestant) -> Floats:
    """What each of the fitted figures adds to its rating."""
    curves = np.zeros(_CURVES)
    for kind, percent in enumerate((side.handicap, side.passes)):
        if share := percent / 100:
            curves[kind, [0, 1 + STYLES.index(side.spec)]] = (
                share,
                1 - np.exp(-4 * share),
                -np.log(1 - share) / 3,
            )
    return np.concatenate([np.eye(len(PLAYERS))[PLAYERS.index(side.spec)], -curves.ravel()])


def fit_curves(games: Sequence[FreeGame]) -> tuple[Floats, Floats]:
    """The figures and their covariance, by logistic regression with a wide prior."""
    guess, spread = np.zeros(_CURVES), np.full(_CURVES, _STYLE_SPREAD)
    guess[:, 0], spread[:, 0] = _CURVE_GUESS, _CURVE_SPREAD
    prior = np.concatenate([_FIRST_GUESS, guess.ravel()])
    own_spreads = [1e-3 if player == ANCHOR else _OWN_SPREAD for player in PLAYERS]
    firmness = np.diag(np.concatenate([own_spreads, spread.ravel()]) ** -2.0)
    leads = (
        np.array([terms(game.a) - terms(game.b) for game in games]).reshape(-1, len(prior)) / ELO_PER_LOGIT
    )
    points, figures = np.array([game.points for game in games]), prior
    while True:
        chances = 1 / (1 + np.exp(-leads @ figures))
        covariance = np.linalg.inv(leads.T @ (leads * (chances * (1 - chances))[:, None]) + firmness)
        step = covariance @ (leads.T @ (points - chances) - firmness @ (figures - prior))
        figures = figures + step / max(1, np.abs(step).max() / ELO_PER_LOGIT)
        if np.abs(step).max() < 1e-3:
            return figures, covariance
