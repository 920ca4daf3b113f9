"""The rungs play as they did when they were calibrated, or every rating would drift.

If this fails, undo the change, or raise the interface version and calibrate a new ladder.
"""

import pytest

from decision_ra.bench.calibration import table_of
from decision_ra.bench.curves import STYLES
from decision_ra.bench.free_games import play, read_games
from decision_ra.commander import INTERFACE_VERSION
from decision_ra.engines import load_backend
from decision_ra.ratings.ladder import SHIPPED_FOLDER, require_shipped
from decision_ra.system.text import digest

FROZEN = {"lite-1.json": "b83278343bd55fa7", "openra-1.json": "7a215cfc7e96e1da"}


def test_a_shipped_ladder_never_changes():
    assert {path.name: digest(path.read_text()) for path in SHIPPED_FOLDER.glob("*.json")} == FROZEN


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("engine", ["lite", pytest.param("openra", marks=pytest.mark.openra)])
def test_a_rung_wins_a_long_game_exactly_as_it_did(engine, style):
    info = load_backend(engine).info()
    ladder = require_shipped(info, INTERFACE_VERSION)
    if ladder.engine.rules_hash != info.rules_hash:
        pytest.skip("This OpenRA has other art or was built otherwise, which shifts some timings.")
    games = read_games(table_of(engine, ladder.version))
    won = [
        game
        for game in games
        if (winner := game.a if game.points else game.b).spec == style
        and winner.handicap
        and not winner.passes
    ]
    # Long enough for expansions and sieges, where the script has any.
    game = min(won, key=lambda game: abs(game.end_tick - 18_000))
    assert play(engine, game)[0] == game
