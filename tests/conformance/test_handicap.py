"""OpenRA's rule: at h percent, firepower is 100 - h, damage taken 10000 / (100 - h), and time 100 + h."""

import pytest

from studies.staging import Game


def damage_factor(shooter, victim):
    return (100 - shooter) / 100 * (10_000 // (100 - victim)) / 100


def time_for_a_power_plant(game, player):
    """As a share of the rules' time. A cpu cannot be observed, so it goes by how fast the price is paid."""
    credits, plant = player.stats.credits, game.rules.actors["powr"]
    game.until(lambda: player.stats.credits < credits, every=1)
    begun = game.tick
    game.until(lambda: player.stats.credits <= credits - plant.cost, every=1)
    return (game.tick - begun) / plant.build_ticks


@pytest.mark.parametrize("cpus", [{}, {"b": "normal"}], ids=["player", "cpu"])
@pytest.mark.parametrize(("handicaps", "factor"), [((95, 0), 1), ((0, 20), 1.2), ((0, 95), 1.95)])
def test_production_takes_longer(backend, tmp_path, cpus, handicaps, factor):
    with Game(backend, tmp_path, handicaps=handicaps, **cpus) as game:
        if not cpus:
            game.b.deploy()
            game.until(lambda: "powr" in game.b.buildable(), every=1)
            game.b.order("produce", item="powr")
        assert time_for_a_power_plant(game, game.b) == pytest.approx(factor, abs=0.03)


def test_firepower_and_damage_taken(backend, tmp_path):
    def ticks_to_hurt(*handicaps):
        with Game(backend, tmp_path, handicaps=handicaps) as game:
            game.a.deploy()
            game.a.build("powr", "barr")
            (mcv,) = game.b.own("mcv")
            game.a.order("attack_move", game.a.train("e1"), cell=game.b.ahead(2))
            game.until(lambda: game.b.current(mcv).health <= 95, every=10)
            begun = game.tick
            game.until(lambda: game.b.current(mcv).health <= 55, every=10)
            return game.tick - begun

    even = ticks_to_hurt(0, 0)
    for handicaps in [(40, 0), (0, 40), (20, 70)]:
        assert even / ticks_to_hurt(*handicaps) == pytest.approx(damage_factor(*handicaps), rel=0.06)


def test_a_cpu_deals_and_takes_damage_by_the_same_rule(backend, tmp_path):
    def first_wounds(handicap):
        """The health that one shot takes from a rifleman of each side."""
        with Game(backend, tmp_path, handicaps=(0, handicap), b="beginner") as game:
            game.a.deploy()
            game.a.build("powr", "barr")
            (soldier,) = game.a.train("e1")
            game.until(lambda: game.b.stats.army_value, every=100)
            game.a.order("attack_move", [soldier], cell=game.b.ahead(2))
            game.until(lambda: game.a.enemies("e1"), every=10)
            game.a.order("attack", [soldier], target=game.a.enemies("e1")[0].id)
            wounds = {}

            def both_are_hurt():
                for slot, soldiers in (("a", game.a.own("e1")), ("b", game.a.enemies("e1"))):
                    for hurt in (each for each in soldiers if each.health < 100):
                        wounds.setdefault(slot, 100 - hurt.health)
                return len(wounds) == 2

            game.until(both_are_hurt, within=1000, every=1)
            return wounds

    even, uneven = first_wounds(0), first_wounds(20)
    shot = even["a"] * damage_factor(20, 0)
    # A second guard may hit in the same tick, when the soldier lies prone and takes half.
    assert uneven["a"] in (pytest.approx(shot, abs=1), pytest.approx(shot * 1.5, abs=1))
    assert uneven["b"] == pytest.approx(even["b"] * damage_factor(0, 20), abs=1)


def test_the_rules_are_those_of_a_game_without_handicaps(backend, game, tmp_path):
    with Game(backend, tmp_path, handicaps=(20, 50)) as handicapped:
        assert handicapped.rules == game.rules


@pytest.mark.slow
def test_a_replay_stays_in_sync(backend, tmp_path):
    """OpenRA plays it back under the stock rules."""
    with Game(backend, tmp_path, handicaps=(10, 45), a="normal", b="normal") as game:
        game.until(lambda: game.a.stats.value_lost and game.b.stats.value_lost, within=30_000, every=500)
        game.engine.finish("a", game.replay)
    playback = backend.play_back(game.replay, game.tick)
    assert (playback.in_sync, playback.state_hash) == (True, game.standing.state_hash)
