"""A large army, whose units get in each other's way, and where new aircraft go."""

from math import dist

import pytest

pytestmark = pytest.mark.openra

ARMY = ["3tnk", "e1", "e1", "e3", "e1", "apc", "e1", "e1", "v2rl", "e3", "e1", "e1"] * 3
START, GOAL = (60, 28), (18, 18)
ARRIVED = 7


def march(game, recruits=(), **fields):
    """The seconds to the army's first and last arrival, and the cells between them at the first."""
    game.clear()
    army = [game.add(item, (START[0] - n % 6, START[1] + n // 6)) for n, item in enumerate(ARMY)]
    late = [game.add("e3", cell) for cell in recruits]
    game.play()
    game.give("attack_move", army + late, GOAL, **fields)
    # Artillery stops behind the others.
    army = [unit for unit, item in zip(army, ARMY, strict=True) if item != "v2rl"]
    gaps = []
    while not gaps or max(gaps[-1]) > ARRIVED:
        assert len(gaps) < 12, game.texts["a"]
        gaps.append([dist(actor.cell, GOAL) for actor in game.actors() if actor.id in army])
        game.play()
    first = next(turn for turn, each in enumerate(gaps) if min(each) <= ARRIVED)
    return 8 * (first + 1), 8 * len(gaps), round(max(gaps[first]) - min(gaps[first]))


class TestMarches:
    factions = ("russia", "russia")

    def test_a_large_army_arrives_as_one_and_recruits_do_not_hold_it_up(self, game):
        apart, together = march(game), march(game, together=True)
        followed = march(game, [(68, 23), (73, 20), (76, 17)], together=True)
        print(
            f"\nfirst arrival, last arrival, spread: {apart} apart, {together} together, {followed} followed"
        )
        for first, last, spread in (together, followed):
            assert spread < apart[2] / 2 and last - first <= 8 and last <= apart[1] + 16

    def test_a_new_aircraft_does_not_go_to_the_rally_point_of_the_barracks(self, game):
        game.add_power(), game.add("barr", (16, 12)), game.add("afld", (20, 15))
        game.play()
        game.play({"type": "rally", "x": 29, "y": 16}, {"type": "train", "item": "yak"})
        game.until(lambda: game.actors("yak"))
        game.play(), game.play()
        assert dist(game.actors("yak")[0].cell, (20, 15)) < 5
