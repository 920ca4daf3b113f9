"""Calibrates the ladder that comes with decision-ra, and checks that one scale fits its games.

    python -m studies.calibrate_ladder ENGINE [--games N --out DIR]

With --games, it plays until the ladder's table has so many, and rewrites the ladder. Do that only under a
new LADDER_VERSION. DIR keeps each game's course, for studies.fit_win_probability.
"""

from collections import defaultdict
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
from scipy.special import expit

from decision_ra.bench.calibration import make_ladder, table_of
from decision_ra.bench.curves import PLAYERS, SCRIPTS, STYLES, fit_curves, terms
from decision_ra.bench.free_games import Contestant, FreeGame, play, read_games, write_games
from decision_ra.engines import load_backend
from decision_ra.game.setup import HANDICAP_STEP, MAX_HANDICAP, EngineName
from decision_ra.game.standing import Standing
from decision_ra.ratings.fit import ELO_PER_LOGIT
from decision_ra.records.ladder import MAPS
from studies.command import make_parser, run
from studies.games import PlayedGame, kept

FIRST_SEED = 2_000_000
GAMES_AT_ONCE = 6
CANDIDATES = 300
FOLDS = 10
UNEVEN_SHARE, HIGH_RUNG_SHARE = 0.7, 0.25


def plan_game(engine: EngineName, games: list[FreeGame], number: int) -> FreeGame:
    """A player against a rung, as on a bench. The more a pairing would tell, the likelier it is drawn."""
    figures, covariance = fit_curves(games)
    random, weights = Random(number), []
    pairings: list[tuple[Contestant, Contestant]] = []
    is_uneven, is_high = random.random() < UNEVEN_SHARE, random.random() < HIGH_RUNG_SHARE
    while len(pairings) < CANDIDATES:
        spec = random.choice(SCRIPTS if is_uneven or is_high else PLAYERS)
        passes = random.randrange(10, 100, 5) if is_uneven else 0
        handicap = random.randrange(0, MAX_HANDICAP + 1, HANDICAP_STEP)
        player = Contestant(spec, handicap * is_high, passes)
        rung = Contestant(random.choice(STYLES), handicap * (not is_high))
        if passes or player.spec != rung.spec:  # Against its very self, the least handicap decides.
            lead = (terms(player) - terms(rung)) / ELO_PER_LOGIT
            chance = expit(lead @ figures)
            pairings.append((player, rung) if number % 2 else (rung, player))
            weights.append(chance * (1 - chance) * np.sqrt(lead @ covariance @ lead))
    a, b = random.choices(pairings, weights)[0]
    return FreeGame(a, b, MAPS[engine][number % len(MAPS[engine])], FIRST_SEED + number)


def play_all(engine: EngineName, games: list[FreeGame], out: Path) -> list[tuple[FreeGame, list[Standing]]]:
    paths = {out / engine / f"{game.seed}.json": game for game in games}
    return kept(partial(play, engine), paths, tuple[FreeGame, list[Standing]])


def calibration_games(out: Path) -> list[PlayedGame]:
    """Of both engines. Those that `out` lacks are played again."""
    return [
        PlayedGame(game.points, game.b.handicap - game.a.handicap, standings)
        for engine in MAPS
        for game, standings in play_all(engine, read_games(table_of(engine)), out)
    ]


def check_fit(games: list[FreeGame]) -> None:
    """Each game is predicted by a fit that has not seen it."""
    fits = [fit_curves([g for n, g in enumerate(games) if n % FOLDS != fold])[0] for fold in range(FOLDS)]
    kinds: dict[str, list[tuple[float, float]]] = defaultdict(list)
    for number, game in enumerate(games):
        player, rung, points = (
            (game.a, game.b, game.points) if number % 2 else (game.b, game.a, 1 - game.points)
        )
        chance = expit((terms(player) - terms(rung)) @ fits[number % FOLDS] / ELO_PER_LOGIT)
        where = f"the handicap on the {'player' if player.handicap else 'rung'}"
        for kind in (where, f"{player.spec} against {rung.spec}, with {where}"):
            kinds[kind].append((chance, points))
        kinds[f"favourites with the {where[4:]}"].append(
            (chance, points) if chance > 0.5 else (1 - chance, 1 - points)
        )
    for kind, results in sorted(kinds.items()):
        chances, scored = np.array(results).T
        surprise = (scored - chances).sum() / np.sqrt(chances @ (1 - chances))
        if " against " not in kind or abs(surprise) > 2.5:
            won = f"won {scored.sum():g} of {len(scored)}"
            print(f"{kind}: {won}, expected {chances.sum():.0f} ({surprise:+.1f} sd)")


def main() -> None:
    parser = make_parser(__doc__)
    parser.add_argument("engine", choices=MAPS)
    parser.add_argument("--games", type=int)
    parser.add_argument("--out", type=Path, default=Path("calibration"))
    given = parser.parse_args()
    engine, games = given.engine, read_games(table := table_of(given.engine))
    if given.games:
        while numbers := range(len(games), min(len(games) + GAMES_AT_ONCE, given.games)):
            planned = [plan_game(engine, games, number) for number in numbers]
            games += [game for game, _ in play_all(engine, planned, given.out)]
            write_games(table, games)
        text = make_ladder(games, load_backend(engine).info()).model_dump_json()
        table.with_suffix(".json").write_text(text.replace('{"opponent"', '\n{"opponent"') + "\n")
    check_fit(games)


if __name__ == "__main__":
    run(main)
