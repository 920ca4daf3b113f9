"""Each counter that the prompt names wins a fight for the same money."""

import pytest

from decision_ra.commander.combat import counters, is_army
from decision_ra.engines.lite.rulebook import rules

KINDS = rules().actors
ARMY = [kind for kind in KINDS.values() if is_army(kind)]
MONEY = 4000


@pytest.mark.parametrize(
    ("winner", "loser"), [(item, kind.id) for kind in ARMY for item in counters(kind, ARMY)]
)
def test_a_counter_wins_in_the_open(stage, winner, loser):
    sides = ((stage.a, winner, stage.b, loser), (stage.b, loser, stage.a, winner))
    for (player, item, _, _), front, back in zip(sides, (12, 26), (-1, 1), strict=True):
        per_cell = 3 if KINDS[item].category == "infantry" else 1
        for number in range(round(MONEY / KINDS[item].cost)):
            column, row = divmod(number // per_cell, 7)
            stage.put(player.slot, item, (front + back * column, 23 + (0, 1, -1, 2, -2, 3, -3)[row]))
    stage.run()

    def is_over():
        for player, item, enemy, other in sides:
            if (idle := [unit for unit in player.own(item) if unit.activity == "idle"]) and enemy.own(other):
                player.order("attack_move", idle, cell=enemy.own(other)[0].cell)
        return not (stage.a.own(winner) and stage.b.own(loser))

    stage.until(is_over, every=50)
    assert stage.a.own(winner)
