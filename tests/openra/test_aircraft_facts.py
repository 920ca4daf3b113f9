"""What the prompt says of aircraft."""

import math

import pytest

from studies.firing_range import open_bases, settle, train

pytestmark = pytest.mark.openra


def test_planes_overshoot_and_some_pilots_survive(start):
    game = start()
    a, b = game.a, game.b
    open_bases(game)
    place = a.ahead(30)
    (tank,), flak = train(b, "3tnk", 1), train(b, "ftrk", 3)
    settle(b, [(tank, place), *((truck, a.ahead(45)) for truck in flak)])
    planes = train(a, "yak", 6)
    a.order("move", planes[:1], cell=a.ahead(22))
    game.until(lambda: a.enemies("3tnk"), every=3)
    a.order("attack", planes[:1], target=tank.id)
    beyond = []
    for _ in range(60):
        game.run(3)
        beyond.append(a.current(planes[0]).cell[0] - place[0])
    assert max(beyond) >= 3

    b.order("stance", flak, stance="attack_anything")
    a.order("move", planes, cell=a.ahead(45))
    pilots = game.until(lambda: a.own("e1"), within=1500, every=3)
    assert len(a.own("yak")) < len(planes)
    assert math.dist(pilots[0].cell, a.ahead(45)) < 12
