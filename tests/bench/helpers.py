"""Written games on the lite ladder's terms."""

from pathlib import Path

from decision_ra.commander import INTERFACE_VERSION
from decision_ra.engines import load_backend
from decision_ra.game.base import opponent
from decision_ra.players.specs import parse_spec
from decision_ra.ratings.ladder import require_shipped
from decision_ra.records.config import BatchMark, SeatedPlayer
from tests.support import written

LITE = load_backend("lite").info()
LADDER = require_shipped(LITE, INTERFACE_VERSION)
GAMES = Path("games")


def seated(spec, handicap=0):
    return SeatedPlayer(**dict(parse_spec(spec, {}).with_handicap(handicap)))


def rung_near(rating, opponent=None):
    rungs = [rung for rung in LADDER.rungs if opponent in (None, rung.opponent)]
    return min(rungs, key=lambda rung: abs(rung.rating - rating))


def write_meeting(west, east, winner="a", write=written.write_result, **settings):
    seed = len(list(GAMES.glob("*")))
    return write(GAMES / f"g{seed}", west, east, winner, seed=seed, rules=LITE.rules_hash, **settings)


def write_bench(player, rung, outcomes, slot="a", **settings):
    """`outcomes` is a text of w, d and l."""
    player = written.player(player) if isinstance(player, str) else player
    sides = {
        slot: player.with_handicap(rung.player_handicap),
        opponent(slot): seated(rung.opponent, rung.handicap),
    }
    mark = BatchMark(kind="bench", is_capped=False, is_sequential=False, benched=slot)
    for outcome in outcomes:
        winner = {"w": slot, "l": opponent(slot), "d": None}[outcome]
        write_meeting(sides["a"], sides["b"], winner, batch=mark, **settings)
