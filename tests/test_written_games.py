"""Other tests take a written game for an honest one."""

from functools import partial

import pytest

from decision_ra.catalogue.find import find_games
from decision_ra.catalogue.scan import scan
from decision_ra.match.audit.game import audit_records
from decision_ra.results.history import read_game
from tests.render.games import write_filmable_game
from tests.support.written import write_fork, write_game


def odd_turns(turn, slot):
    return {2: {"waited": True}, 3: {"error": "timeout", "commands": [], "results": []}}.get(turn, {})


@pytest.mark.parametrize(
    "write",
    [
        write_game,
        partial(write_game, cpu="b", winner=None, changes=odd_turns),
        write_fork,
        write_filmable_game,
    ],
    ids=["usual", "odd", "fork", "filmable"],
)
def test_a_written_game_agrees_with_itself(tmp_path, write):
    game = read_game(write(tmp_path).path)
    audit = audit_records(game)
    assert (audit.differences, audit.unchecked) == ([], [])
    game.folder.replay("lite").unlink(missing_ok=True)  # The filmable game's is a stand-in.
    assert [entry.result for entry in scan(find_games([tmp_path]))] == [game.result]
