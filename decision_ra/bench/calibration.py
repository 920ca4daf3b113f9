"""Making a ladder from its free games, and playing those again on a user's install."""

import multiprocessing
import signal
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np

from decision_ra.bench.curves import SCRIPTS, STYLES, fit_curves, terms
from decision_ra.bench.free_games import Contestant, FreeGame, play, read_games, write_games
from decision_ra.commander import INTERFACE_VERSION
from decision_ra.events import Emit, Progress
from decision_ra.game.setup import HANDICAP_STEP, MAX_HANDICAP, EngineInfo
from decision_ra.ratings.fit import Floats
from decision_ra.ratings.ladder import SHIPPED_FOLDER, own_path, require_shipped
from decision_ra.records.config import Limits
from decision_ra.records.folder import write_record
from decision_ra.records.ladder import ANCHOR, STRONGEST, Ladder, RatedRung, Rung
from decision_ra.records.public import changed

LADDER_VERSION = 1
"""It rises with any change to the rungs, to how they play, or to their shipped ratings."""
BOTTOM, TOP = Rung(opponent="cpu:beginner", handicap=60), Rung(opponent=STRONGEST, player_handicap=40)
WIDEST_GAP = 250
_MOST_ON_PLAYER = 60
_LIKE_A_PLAYER = (ANCHOR, STRONGEST)
"""A handicap costs script:rush far more than these, since it stakes all on one early attack."""
_ERRORS_KEPT = 12


def table_of(engine: str, version: int = LADDER_VERSION) -> Path:
    """A shipped ladder's games."""
    return SHIPPED_FOLDER / f"{engine}-{version}.csv"


def make_ladder(games: Sequence[FreeGame], engine: EngineInfo, rungs: Sequence[Rung] = ()) -> Ladder:
    """Without `rungs`, it has all that lie from BOTTOM to TOP."""
    rated = _rate_rungs(games)
    ids = [rung.id for rung in rated]
    wanted = [rung.id for rung in rungs] or ids[ids.index(BOTTOM.id) : ids.index(TOP.id) + 1]
    rated = [rung for rung in rated if rung.id in wanted]
    # It never wins, so no game can place it.
    idle = RatedRung(opponent="script:idle", rating=rated[0].rating - WIDEST_GAP, errors=rated[0].errors)
    return Ladder(
        version=LADDER_VERSION,
        engine=engine,
        interface_version=INTERFACE_VERSION,
        max_ticks=Limits().max_ticks,
        games=len(games),
        rungs=(idle, *rated),
    )


def _rate_rungs(games: Sequence[FreeGame]) -> list[RatedRung]:
    """All that could be rungs, the weakest first."""
    steps = range(0, MAX_HANDICAP + 1, HANDICAP_STEP)
    on_player = range(HANDICAP_STEP, _MOST_ON_PLAYER + 1, HANDICAP_STEP)
    rungs = [Rung(opponent=style, handicap=step) for style in STYLES for step in steps]
    rungs += [Rung(opponent=script, player_handicap=step) for script in SCRIPTS for step in on_player]
    figures, covariance = fit_curves(games)
    opponents = np.array([terms(Contestant(rung.opponent, rung.handicap)) for rung in rungs])
    # A handicap costs the player what it costs these scripts on average, give or take how much they differ.
    costs = np.array([[_cost(script, rung.player_handicap) for rung in rungs] for script in _LIKE_A_PLAYER])
    weights, differences = opponents + costs.mean(axis=0), (costs - costs.mean(axis=0)) @ figures
    all_errors = np.hstack([weights @ np.linalg.cholesky(covariance), differences.T])
    axes, sizes, _ = np.linalg.svd(all_errors, full_matrices=False)
    errors = (axes * sizes)[:, :_ERRORS_KEPT].round().tolist()
    found = zip(rungs, weights @ figures, errors, strict=True)
    rated = (RatedRung(**dict(rung), rating=round(rating), errors=row) for rung, rating, row in found)
    return sorted(rated, key=lambda rung: rung.rating)


def _cost(script: str, handicap: int) -> Floats:
    return terms(Contestant(script)) - terms(Contestant(script, handicap))


class Recalibration:
    """The shipped games, played again in their order. Those that are not keep their shipped results."""

    def __init__(self, engine: EngineInfo, most: int | None) -> None:
        shipped = require_shipped(engine, INTERFACE_VERSION)
        self.engine, self.path = engine, own_path(shipped, engine)
        self._rungs, self._shipped = shipped.rungs, read_games(table_of(engine.name, shipped.version))
        self._own = read_games(self.path.with_suffix(".csv"))
        self.unplayed = self._shipped[len(self._own) : most]

    def run(self, jobs: int | None, emit: Emit) -> Ladder:
        """Each result is kept at once, so it continues after an interruption."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with multiprocessing.Pool(jobs, signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
            for done, (game, _) in enumerate(pool.imap(partial(play, self.engine.name), self.unplayed), 1):
                self._own.append(game)
                write_games(self.path.with_suffix(".csv"), self._own)
                emit(Progress("Calibrating", done, len(self.unplayed)))
        ladder = make_ladder(self._own + self._shipped[len(self._own) :], self.engine, self._rungs)
        ladder = changed(ladder, own_games=len(self._own))
        write_record(self.path, ladder)
        return ladder
