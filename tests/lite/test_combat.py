import pytest

from decision_ra.engines.lite.grid import coordinates


def lost(actor):
    return actor.kind.health - actor.health


@pytest.mark.parametrize(
    ("shooter", "victim", "volley"),
    [("3tnk", "harv", 2 * 4600), ("3tnk", "mcv", 2 * 3000), ("e3", "harv", 5000), ("ttnk", "mcv", 10_000)],
)
def test_damage_depends_on_armour_and_waits_for_the_reload(stage, shooter, victim, volley):
    attacker, target = stage.put("a", shooter, (38, 24)), stage.put("b", victim, (41, 24))
    target.tasks.clear()
    stage.until(lambda: lost(target), every=1)
    stage.run(20)
    assert lost(target) == volley
    stage.run(attacker.kind.guns[0].reload)
    assert lost(target) == 2 * volley


def test_equal_tanks_that_fire_together_die_together(stage):
    tanks = [stage.put("a", "3tnk", (38, 24)), stage.put("b", "3tnk", (42, 24))]
    for tank in tanks:
        tank.stance = "hold_fire"
    stage.run(10)
    stage.a.order("attack", tanks[:1], target=tanks[1].id)
    stage.b.order("attack", tanks[1:], target=tanks[0].id)
    stage.run(800)
    assert stage.a.stats.value_destroyed == stage.b.stats.value_destroyed == 1150


def test_splash_falls_off_and_spares_no_friend_but_scores_only_enemies(stage):
    launcher = stage.put("a", "v2rl", (35, 24), "hold_fire")
    struck, beside, far = (stage.put("b", "mcv", cell) for cell in ((42, 24), (42, 25), (42, 28)))
    friend = stage.put("a", "e6", (43, 24))
    friend.health = 1
    stage.run(10)
    stage.a.order("attack", [launcher], target=struck.id)
    stage.run(150)
    assert lost(struck) == 31_500 > lost(beside) > lost(far) == 0
    assert not friend.alive
    assert (stage.a.stats.value_lost, stage.a.stats.value_destroyed, stage.b.stats.value_destroyed) == (
        400,
        0,
        0,
    )


def test_a_launcher_backs_away_from_a_target_that_is_too_near(stage):
    launcher, target = stage.put("a", "v2rl", (40, 24)), stage.put("b", "mcv", (42, 24))
    stage.run(100)
    assert not lost(target)
    stage.a.order("attack", [launcher], target=target.id)
    stage.run(200)
    assert lost(target)


@pytest.mark.parametrize(
    ("stance", "enemy", "fires"),
    [
        ("hold_fire", "e1", False),
        ("return_fire", "mcv", False),
        ("return_fire", "e1", True),
        ("defend", "mcv", True),
        ("defend", "silo", False),
        ("attack_anything", "silo", True),
    ],
)
def test_stances_decide_what_is_shot_at_unasked(stage, stance, enemy, fires):
    stage.put("a", "3tnk", (38, 24), stance)
    target = stage.put("b", enemy, (41, 24))
    stage.run(200)
    assert bool(lost(target)) == fires


@pytest.mark.parametrize(("stance", "chases"), [("defend", False), ("attack_anything", True)])
def test_only_attack_anything_gives_chase(stage, stance, chases):
    tank, prey = stage.put("a", "3tnk", (38, 22), stance), stage.put("b", "mcv", (38, 25))
    stage.b.order("move", [prey], cell=(36, 36))
    stage.run(300)
    assert (coordinates(tank.cell) != (38, 22)) == chases


def test_a_tank_fires_as_it_drives_past_and_a_soldier_does_not(stage):
    for item, y, fires in (("3tnk", 18, True), ("e1", 29, False)):
        unit, target = stage.put("a", item, (34, y)), stage.put("b", "mcv", (38, y + 1))
        stage.a.order("move", [unit], cell=(44, y))
        stage.until(lambda unit=unit: coordinates(unit.cell)[0] == 43, every=5)
        assert bool(lost(target)) == fires


def test_a_tesla_coil_needs_power(stage):
    coil = stage.put("a", "tsla", (38, 24))
    target = stage.put("b", "mcv", (43, 24))
    stage.run(200)
    assert not lost(target)
    assert stage.a.attempt("attack", [coil], target=target.id) == "it has no power"
    stage.put("a", "powr", (20, 20))
    far = stage.put("b", "e6", (20, 23))
    stage.run(100)
    assert lost(target) == 30_000
    assert "out of its range" in stage.a.attempt("attack", [coil], target=far.id)


def test_a_mammoth_has_missiles_for_infantry_and_heals_to_half(stage):
    mammoth, soldier = stage.put("a", "4tnk", (36, 24)), stage.put("b", "e6", (42, 24))
    mammoth.health = 10_000
    stage.run(1500)
    assert not soldier.alive
    assert mammoth.percent == 50


def test_a_dog_kills_with_one_bite_and_cannot_hurt_vehicles(stage):
    dog, soldier = stage.put("a", "dog", (38, 24)), stage.put("b", "e6", (40, 24))
    mcv = stage.put("b", "mcv", (38, 26))
    stage.run(60)
    assert not soldier.alive
    assert stage.a.attempt("attack", [dog], target=mcv.id) == "its weapon cannot hit that target"


def test_infantry_under_fire_lies_down_and_takes_half(stage):
    shooter, target = stage.put("a", "e1", (38, 24)), stage.put("b", "e1", (41, 24), "hold_fire")
    stage.until(lambda: lost(target) > 1500, every=1)
    assert lost(target) == 1500 + 750
    stage.world.remove(shooter, "")
    stage.run(75)
    assert target.state == ""


def test_a_tank_runs_over_infantry_that_cannot_dodge(stage):
    soldier = stage.put("b", "e6", (40, 24))
    for cell in ((39, 23), (40, 23), (41, 23), (41, 24), (39, 25), (40, 25), (41, 25)):
        stage.put("b", "silo", cell)
    stage.a.order("move", [stage.put("a", "3tnk", (39, 24), "hold_fire")], cell=(40, 24))
    stage.run(60)
    assert not soldier.alive
    assert stage.a.stats.value_destroyed == 400


def test_passengers_die_with_their_transport(stage):
    apc, soldier = stage.put("a", "apc", (38, 24), "hold_fire"), stage.put("a", "e3", (37, 24))
    stage.a.order("enter", [soldier], target=apc.id)
    stage.run(30)
    assert stage.a.stats.army_value == 1150
    stage.put("b", "4tnk", (41, 24))
    stage.run(500)
    assert (stage.b.stats.value_destroyed, stage.a.stats.units_lost) == (1150, 2)


def test_a_depot_mends_vehicles_in_turn_for_a_fifth_of_their_price(stage):
    tanks = [stage.put("a", "3tnk", (24, y)) for y in (20, 22)]
    for tank in tanks:
        tank.health //= 2
    assert "service depot" in stage.a.attempt("repair", tanks)
    stage.put("a", "fix", (18, 20))
    stage.run()
    stage.a.order("repair", tanks)
    stage.run(1000)
    assert [tank.percent for tank in tanks] == [100, 100]
    assert 5000 - stage.a.view.credits == pytest.approx(1150 // 5, rel=0.25)
