"""The effect of each ability that the prompt names, used through a seat by each faction that has it.

The map is Singles. There is open ground around (28,16), and a lake from x=45 to x=64 at that height.
"""

import itertools
import math

import pytest

from decision_ra.commander.seat import play_until
from decision_ra.game.base import turn_tick

pytestmark = pytest.mark.openra


def ferry(game, transport, passengers, cell):
    """Load, travel and unload, all ordered in one reply."""
    kinds = [game.actor(passenger).type for passenger in passengers]
    game.play()
    results = game.play(
        game.command("enter", passengers, target=transport),
        game.command("move", transport, cell, queued=True),
        game.command("unload", transport, queued=True),
    )
    assert [result.code for result in results] == ["ok"] * 3, results
    game.until(
        lambda: all((unit := game.actor(each)) and math.dist(unit.cell, cell) < 5 for each in passengers)
    )
    assert [game.actor(passenger).type for passenger in passengers] == kinds


def spot(game, item, cell, **options):
    """An enemy actor, with a silo of one's own beside it to keep it in sight."""
    game.add("silo", (cell[0] - 2, cell[1]))
    return game.add(item, cell, "b", **options)


class Everyone:
    def test_an_engineer_captures_a_building(self, game):
        engineer, plant = game.add("e6", (26, 16)), game.add("powr", (29, 16), "b")
        game.play()
        game.give("capture", engineer, target=plant)
        game.until(lambda: game.actor(plant).slot == "a")

    def test_a_minelayer_lays_a_mine_that_hits_a_tank(self, game):
        layer, tank = game.add("mnly", (20, 16)), game.add("mcv", (38, 16), "b")
        game.play()
        game.give("deploy", layer, (28, 16))
        (mine,) = game.actors("minv")
        assert mine.cell == (28, 16)
        game.give("move", layer, (16, 16))
        game.play(b=[game.command("move", tank, mine.cell, slot="b")])
        game.until(lambda: game.health(tank) < 100)

    def test_a_depot_repairs_a_vehicle_and_a_building_repairs_itself(self, game):
        depot, truck = game.add("fix", (28, 16), health=80), game.add("mnly", (24, 16), health=70)
        game.play()
        game.give("repair", [depot, truck])
        game.until(lambda: game.health(truck) == game.health(depot) == 100)

    def test_a_landing_craft_ferries_infantry_and_vehicles(self, game):
        ferry(
            game, game.add("lst", (44, 15)), [game.add("e1", (36, 15)), game.add("mnly", (40, 19))], (66, 15)
        )

    def test_the_atom_bomb_destroys_a_building(self, game):
        game.add_power(), game.add("mslo", (8, 12))
        plant, friend = game.add("powr", (72, 13), "b"), game.add("e6", (83, 13))
        game.charge()
        game.give("support_power", cell=(72, 13), item="nuke")
        game.until(lambda: not game.actor(plant) and not game.actor(friend))

    def test_anti_air_weapons_hit_aircraft_and_others_do_not(self, game):
        game.add_power()
        for item in ("e1", *self.anti_air):
            x = 56 if item in ("dd", "msub") else 28
            shooter, helicopter = game.add(item, (x, 16)), game.add("tran", (x + 3, 16), "b")
            game.play()
            if item == "e1":
                game.give("attack", shooter, target=helicopter, expect="not_capable")
            elif game.health(helicopter) == 100:
                game.give("attack", shooter, target=helicopter)
            assert (game.health(helicopter) < 100) == (item != "e1"), item
            for actor in filter(game.actor, (shooter, helicopter)):
                game.remove(actor)


class Allies(Everyone):
    spy = "spy"
    anti_air = ("e3", "agun", "dd", "heli")

    def test_tanya_blows_up_a_building(self, game):
        tanya, yard = game.add("e7", (24, 16)), game.add("fact", (28, 15), "b")
        game.play()
        game.give("attack", tanya, target=yard)
        game.until(lambda: not game.actor(yard), turns=3)

    def test_a_spy_takes_a_disguise_and_cuts_the_power(self, game):
        spy, plant = game.add(self.spy, (24, 16)), game.add("powr", (28, 16), "b")
        engineer = game.add("e6", (25, 18), "b")
        game.play()
        assert game.sees(spy, "b")
        assert "disguised as e6" in game.give("enter", spy, target=engineer)
        assert not game.sees(spy, "b")
        assert f"(#{game.number(spy)} disguised as an enemy e6)" in game.texts["a"]
        game.give("enter", spy, target=plant)
        game.until(lambda: game.seen("b").power_provided == 0, turns=2)

    def test_a_spy_loses_his_disguise_when_he_fires(self, game):
        spy, engineer = game.add(self.spy, (24, 16)), game.add("e6", (25, 18), "b")
        game.add("silo", (26, 15), "b")
        game.play()
        game.give("enter", spy, target=engineer)
        assert not game.sees(spy, "b")
        game.give("attack", spy, target=engineer)
        assert game.sees(spy, "b")
        assert "disguised as an" not in game.texts["a"]

    def test_spies_make_new_units_veterans_and_reset_a_superweapon(self, game):
        game.add_power(), game.add_power("b"), game.add("tent", (8, 12)), game.add("weap", (8, 19))
        targets = [game.add(item, (28, y), "b") for item, y in (("barr", 11), ("weap", 15), ("iron", 20))]
        spies = [game.add(self.spy, (25, y)) for y in (11, 15, 20)]
        game.charge("b")
        assert [power.remaining_ticks for power in game.seen("b").support_powers] == [0]
        game.play(*(game.command("enter", spy, target=to) for spy, to in zip(spies, targets, strict=True)))
        game.until(lambda: not game.actors(self.spy), turns=2)
        assert game.seen("b").support_powers[0].remaining_ticks > 2000
        game.play({"type": "train", "item": "e1"}, {"type": "train", "item": "jeep"})
        game.until(lambda: game.actors("jeep"), turns=3)
        assert [unit.rank for unit in game.actors("e1") + game.actors("jeep")] == [1, 1]

    def test_a_spy_steals_credits_and_a_sonar_pulse(self, game):
        thief, sailor = game.add(self.spy, (25, 16)), game.add(self.spy, (43, 15))
        refinery, pen = game.add("proc", (28, 15), "b"), game.add("spen", (44, 14), "b")
        submarine, in_fog = game.add("ss", (56, 18), "b"), game.add("ss", (63, 12), "b")
        game.add("tran", (52, 16))
        game.play()
        game.give("enter", thief, target=refinery)
        game.until(lambda: game.seen().credits > 5000, turns=3)
        assert game.views["a"].economy.income == 0
        game.give("enter", sailor, target=pen)
        game.charge()
        game.give("support_power", cell=(30, 20), item="sonar", expect="bad_target")
        assert not game.sees(submarine)
        game.give("support_power", cell=(56, 17), item="sonar")
        assert game.sees(submarine) and not game.sees(in_fog)

    def test_a_medic_and_a_mechanic_restore_health(self, game):
        helpers = [game.add("medi", (20, 16)), game.add("mech", (20, 18))]
        patients = [game.add("e1", (30, 16), health=40), game.add("1tnk", (30, 19), health=80)]
        game.play()
        for helper, patient in zip(helpers, patients, strict=True):
            game.give("guard", helper, target=patient)
        game.until(lambda: all(game.health(patient) == 100 for patient in patients))

    @pytest.mark.parametrize(("transport", "seats"), [("tran", 8), ("jeep", 1)])
    def test_a_transport_carries_soldiers(self, game, transport, seats):
        soldiers = [game.add("e1", (14, 12 + place)) for place in range(seats)]
        ferry(game, game.add(transport, (24, 16)), soldiers, (38, 20))

    @pytest.mark.parametrize("item", ["heli", "mh60"])
    def test_a_helicopter_attacks_and_rearms(self, game, item):
        attack_twice(game, item, "hpad")

    @pytest.mark.parametrize("item", ["pt", "dd", "ca"])
    def test_a_warship_fires_on_the_coast_and_is_repaired(self, game, item):
        ship, plant = game.add(item, (58, 16), health=90), spot(game, "apwr", (41, 14))
        game.add("syrd", (58, 11))
        game.play()
        game.give("attack", ship, target=plant)
        game.until(lambda: game.health(plant) < 100)
        game.give("repair", ship)
        game.until(lambda: game.health(ship) == 100)

    def test_warships_hit_ships_and_submarines(self, game):
        for item, prey in (("pt", "lst"), ("dd", "lst"), ("ca", "lst"), ("pt", "ss"), ("dd", "ss")):
            game.clear()
            target = game.add(prey, (55 if prey == "ss" else 57, 16), "b")
            game.add(item, (52, 16))
            game.until(lambda target=target: game.health(target) < 100, turns=3)

    @pytest.mark.parametrize("item", ["gap", "mgg"])
    def test_a_gap_generator_hides_what_is_near_it(self, game, item):
        game.add_power(), game.add_power("b"), game.add("dome", (36, 18), "b")
        truck = game.add("truk", (28, 18))
        game.play()
        assert game.sees(truck, "b")
        game.add(item, (27, 18))
        game.play()
        assert not game.sees(truck, "b")

    def test_a_radar_jammer_turns_missiles_aside(self, game):
        def damage(*escort):
            game.clear()
            target, soldier = game.add("mcv", (28, 16)), game.add("e3", (32, 16), "b")
            for item in escort:
                game.add(item, (26, 16))
            game.play()
            game.play(b=[game.command("attack", soldier, target=target, slot="b")])
            game.play()
            return 100 - game.health(target)

        assert damage("mrj") < damage()

    def test_the_chronoshift_moves_tanks_for_a_while(self, game):
        game.add_power(), game.add("pdox", (8, 12))
        tanks = [game.add("1tnk", (28, 16)), game.add("1tnk", (29, 16))]
        game.charge()
        game.give("support_power", tanks, (72, 14), item="Chronoshift")
        assert all(math.dist(game.actor(tank).cell, (72, 14)) <= 1 for tank in tanks)
        game.until(lambda: [game.actor(tank).cell for tank in tanks] == [(28, 16), (29, 16)], turns=4)

    def test_the_satellite_launches_by_itself(self, game):
        game.add_power(), game.add("atek", (8, 12))
        game.play()
        game.give("support_power", cell=(72, 14), item="GPS", expect="nothing_to_do")
        game.charge()
        assert "gps_satellite" not in [power.id for power in game.seen().support_powers]


def attack_twice(game, item, home):
    game.add_power()
    pad, aircraft, yard = game.add(home, (20, 13)), game.add(item, (22, 16)), spot(game, "fact", (32, 16))
    game.play()
    game.give("attack", aircraft, target=yard)
    game.until(lambda: game.health(yard) < 100)
    game.until(lambda: f" rearming at {home} #{game.number(pad)}: 1 {item}" in game.texts["a"])
    game.until(lambda: math.dist(game.actor(aircraft).cell, game.actor(pad).cell) < 3)
    health = game.health(yard)
    game.until(lambda: game.play(game.command("attack", aircraft, target=yard))[0].ok)
    game.until(lambda: game.health(yard) < health)


class Soviets(Everyone):
    anti_air = ("e3", "sam", "ftrk", "4tnk", "msub")

    def test_a_thief_steals_credits_and_a_vehicle(self, game):
        thieves = [game.add("thf", (25, 16)), game.add("thf", (25, 12))]
        refinery, truck = game.add("proc", (28, 15), "b"), game.add("truk", (28, 12), "b")
        game.play()
        game.give("enter", thieves[0], target=refinery)
        game.until(lambda: game.seen().credits > 5000, turns=3)
        game.give("capture", thieves[1], target=truck)
        game.until(lambda: game.actor(truck).slot == "a", turns=3)

    def test_a_dog_kills_a_disguised_spy(self, game):
        spy, engineer = game.add("spy", (32, 16), "b"), game.add("e6", (30, 16))
        dog = game.add("dog", (16, 16))
        game.play()
        game.play(b=[game.command("enter", spy, target=engineer, slot="b")])
        game.give("attack_move", dog, (33, 16))
        game.until(lambda: not game.actor(spy), turns=3)

    def test_an_apc_carries_soldiers(self, game):
        ferry(game, game.add("apc", (26, 16)), [game.add("e1", (14, 12 + y)) for y in range(5)], (38, 20))

    def test_a_mad_tank_damages_what_is_around_it(self, game):
        tank, plant = game.add("qtnk", (20, 16)), game.add("powr", (32, 16), "b")
        game.play()
        game.give("deploy", tank, (28, 16))
        game.until(lambda: not game.actor(tank))
        assert game.health(plant) < 70

    @pytest.mark.parametrize("item", ["yak", "mig"])
    def test_a_plane_attacks_and_rearms(self, game, item):
        attack_twice(game, item, "afld")

    def test_a_new_plane_is_not_said_to_follow_the_barracks_rally_point(self, game):
        game.add_power(), game.add("fact", (14, 20)), game.add("barr", (20, 20)), game.add("afld", (24, 16))
        game.play()
        game.give("rally", cell=(26, 19))
        game.give("train", item="yak")
        goals = set()
        for _ in range(6):
            # It leaves its pad within moments, so a turn would seldom see it.
            for tick in range(turn_tick(game.turn) + 5, turn_tick(game.turn + 1), 5):
                play_until(game.engine, game.seats, tick)
                goals |= {force.destination for force in game.seats["a"].brief(game.turn)[1].forces}
            game.play()
        assert game.actors("yak") and goals == {None}

    @pytest.mark.parametrize("item", ["yak", "mig"])
    def test_a_plane_fights_on_an_attack_move(self, game, item):
        plane, truck = game.add(item, (14, 16)), game.add("mcv", (34, 16), "b")
        game.play()
        game.give("attack_move", plane, (38, 16))
        game.until(lambda: game.health(truck) < 100, turns=3)

    def test_submarines_hide_and_attack(self, game):
        hunter, launcher = game.add("ss", (52, 16)), game.add("msub", (50, 19))
        game.play()
        game.give("stance", [hunter, launcher], stance="hold_fire")
        boat, plant = game.add("lst", (55, 16), "b"), spot(game, "apwr", (41, 14))
        game.play(), game.play()
        assert not game.sees(hunter, "b") and not game.sees(launcher, "b")
        game.give("attack", hunter, target=boat)
        game.give("attack", launcher, target=plant)
        game.until(lambda: game.health(boat) < 100 and game.health(plant) < 100)

    def test_a_sub_pen_repairs_a_submarine(self, game):
        submarine = game.add("ss", (58, 16), health=90)
        game.add("spen", (58, 11))
        game.play()
        game.give("repair", submarine)
        game.until(lambda: game.health(submarine) == 100)

    def test_the_iron_curtain_protects_a_tank(self, game):
        game.add_power(), game.add("iron", (8, 12))
        tank = game.add("mnly", (28, 16))
        game.charge()
        game.add("e3", (31, 16), "b")
        game.give("support_power", tank, item="Iron Curtain")
        assert game.health(tank) == 100
        game.until(lambda: game.health(tank) < 100, turns=4)

    def test_the_spy_plane_reveals_and_paratroopers_land(self, game):
        game.add_power(), game.add(self.airfield, (8, 12))
        plant = game.add("powr", (72, 13), "b")
        game.charge()
        game.give("support_power", cell=(72, 13), item="spy plane")
        game.until(lambda: plant in [other.id for other in game.seen().others])
        game.give("support_power", cell=(55, 16), item="paratroopers", expect="blocked")
        game.give("support_power", cell=(30, 16), item="paratroopers")
        game.until(lambda: len(game.actors("e1") + game.actors("e3")) == 5)
        assert all(math.dist(soldier.cell, (30, 16)) < 8 for soldier in game.actors("e1"))


class TestEngland(Allies):
    factions = ("england", "russia")
    spy = "spy.england"

    @pytest.mark.parametrize("item", ["e7", "arty"])
    def test_a_remembered_building_can_be_attacked(self, game, item):
        unit, lookout, plant = (
            game.add(item, (20, 16)),
            game.add("silo", (36, 16)),
            game.add("powr", (38, 16), "b"),
        )
        game.play()
        game.remove(lookout)
        game.play()
        assert not game.sees(plant)
        game.give("attack", unit, target=plant)
        game.until(lambda: game.health(plant) < 100)

    def test_a_derrick_pays_and_a_hospital_heals(self, game):
        soldier = game.add("e1", (16, 12), health=50)
        game.add("oilb", (28, 16)), game.add("hosp", (32, 16))
        game.until(lambda: game.seen().credits > 5000 and game.health(soldier) > 50)

    def test_a_command_post_extends_the_base_and_a_communications_centre_sees_far(self, game):
        game.add("fact", (8, 12)), game.add("fcom", (72, 13)), game.add("miss", (22, 15))
        truck = game.add("truk", (32, 16), "b")
        game.play()
        assert game.sees(truck)
        game.give("build", cell=(72, 16), item="powr")
        game.until(lambda: game.actors("powr"), turns=3)
        assert math.dist(game.actors("powr")[0].cell, (72, 16)) < 6

    def test_a_camouflaged_pillbox_hides_and_a_spy_sees_through_a_disguise(self, game):
        pillbox, impostor = game.add("hbox", (28, 16)), game.add("spy", (16, 16), "b")
        game.add("silo", (30, 16), "b")
        engineer = game.add("e6", (14, 16))
        game.play()
        game.play(b=[game.command("enter", impostor, target=engineer, slot="b")])
        assert not game.sees(pillbox, "b") and not game.sees(impostor)
        spy = game.add(self.spy, (14, 17))
        game.play()
        game.give("stance", spy, stance="attack_anything")
        game.until(lambda: game.health(impostor) < 100, turns=2)

    def test_the_chronoshift_kills_passengers(self, game):
        game.add_power(), game.add("pdox", (8, 12))
        jeep, soldier = game.add("jeep", (28, 16)), game.add("e1", (27, 16))
        game.play()
        game.give("enter", soldier, target=jeep)
        game.charge()
        game.give("support_power", jeep, (72, 14), item="Chronoshift")
        assert "you lost 1 e1" in game.texts["a"]


class TestFrance(Allies):
    factions = ("france", "russia")

    def test_a_phase_transport_hides_and_carries_soldiers(self, game):
        transport = game.add("stnk", (26, 16))
        game.add("powr", (29, 16), "b")
        game.play(), game.play()
        assert not game.sees(transport, "b")
        ferry(game, transport, [game.add("e6", (18, 16))], (38, 20))


class TestGermany(Allies):
    factions = ("germany", "russia")

    def test_its_chronoshift_reaches_further(self, game):
        game.add_power(), game.add("pdox", (8, 12))
        tanks = [game.add("ctnk", (26, 16)), game.add("ctnk", (30, 16))]
        game.charge()
        game.give("support_power", tanks, (72, 14), item="Chronosphere")
        assert [game.actor(tank).cell for tank in tanks] == [(70, 14), (74, 14)]


class TestRussia(Soviets):
    factions = ("russia", "england")
    airfield = "afld"

    def test_without_power_a_timer_pauses_and_a_tesla_coil_holds_its_fire(self, game):
        game.add("iron", (8, 12))
        coil, truck = game.add("tsla", (28, 16)), game.add("mcv", (32, 16), "b")
        game.play(), game.play()
        (paused,) = game.views["a"].support_powers
        game.play()
        assert game.views["a"].support_powers == (paused,) and "PAUSED" in game.texts["a"]
        assert game.health(truck) == 100
        game.add_power()
        game.play()
        assert game.views["a"].support_powers[0].seconds_left < paused.seconds_left
        assert game.health(truck) < 100 and "PAUSED" not in game.texts["a"]
        game.give("power_down", coil)
        assert game.seen().power_drained == 200

    def test_a_rifleman_outranges_his_sight_and_artillery_kills_its_own_side(self, game):
        game.add("e1", (24, 16))
        truck = game.add("mcv", (29, 16), "b")
        game.play(), game.play()
        assert game.health(truck) == 100
        game.add("e6", (28, 16))
        game.play()
        assert game.health(truck) < 100
        launcher = game.add("v2rl", (21, 16))
        game.until(lambda: "you lost 1 e6" in game.texts["a"], turns=3)
        assert "to a shot or explosion caused by your own v2rl" in game.texts["a"]
        assert game.actor(launcher)

    def test_a_plane_that_empties_itself_on_an_attack_move_rearms_when_told(self, game):
        game.add_power()
        airfield, plane = game.add("afld", (8, 12)), game.add("yak", (14, 16))
        game.add("fact", (32, 16), "b")
        game.play()
        game.give("attack_move", plane, (38, 16))
        game.until(lambda: "idle on hold_fire: 1 yak" in game.texts["a"])
        assert "ammo 0/18" in game.texts["a"]
        game.give("enter", plane, target=airfield)
        game.until(lambda: "ammo 18/18" in game.texts["a"])

    def test_a_thief_hides_and_a_wall_blocks_the_way(self, game):
        thief, truck = game.add("thf", (20, 12)), game.add("truk", (28, 16))
        game.add("silo", (23, 12), "b")
        for cell in itertools.product((27, 28, 29), (15, 16, 17)):
            if cell != (28, 16):
                game.add("brik", cell)
        game.play()
        game.give("move", truck, (36, 16))
        game.play()
        assert game.actor(truck).cell == (28, 16) and not game.sees(thief, "b")

    def test_income_is_from_ore_and_derricks_and_not_from_sales_or_refunds(self, game):
        before = game.seen().earned
        game.add("fact", (8, 12))
        depot = game.add("fix", (20, 16))
        game.play()
        game.play(game.command("sell", depot), {"type": "build", "item": "powr"})
        game.play({"type": "cancel", "item": "powr"})
        assert game.seen().credits > 5000 and game.seen().earned == before
        credits = game.seen().credits
        game.add("oilb", (28, 16)), game.add("proc", (19, 10))
        game.until(lambda: game.seen().stored)
        assert game.seen().earned - before == game.seen().credits - credits > game.seen().stored

    def test_a_busy_unit_says_what_it_does(self, game):
        game.add("fix", (40, 19))
        plant, carrier = spot(game, "powr", (38, 12)), game.add("apc", (90, 20))
        engineer, soldier = game.add("e6", (14, 12)), game.add("e1", (74, 14))
        tank = game.add("3tnk", (14, 16), health=50)
        game.play()
        game.play(
            game.command("capture", engineer, target=plant),
            game.command("enter", soldier, target=carrier),
            game.command("repair", tank),
        )
        for words in (" capturing powr #", " boarding apc #", " going for repairs"):
            assert words in game.texts["a"]


class TestUkraine(Soviets):
    factions = ("ukraine", "england")
    airfield = "afld.ukraine"

    def test_a_demolition_truck_blows_up_at_a_place(self, game):
        truck, target = game.add("dtrk", (24, 16)), spot(game, "truk", (34, 16))
        game.play()
        game.give("attack", truck, target=target, expect="not_capable")
        game.give("deploy", truck, (33, 17))
        game.until(lambda: not game.actor(truck) and not game.actor(target), turns=4)

    def test_a_demolition_truck_that_is_shot_kills_its_own_infantry(self, game):
        truck, friend = game.add("dtrk", (28, 16)), game.add("e6", (20, 16))
        engineer = game.add("e6", (30, 18), "b")
        game.play()
        game.give("attack", truck, target=engineer, expect="not_capable")
        game.add("e1", (31, 16), "b")
        game.until(lambda: not game.actor(truck) and not game.actor(friend), turns=4)

    def test_a_demolition_truck_blows_up_a_building(self, game):
        truck, target = game.add("dtrk", (24, 16)), spot(game, "powr", (34, 16))
        game.play()
        game.give("attack", truck, target=target)
        game.until(lambda: not game.actor(truck) and not game.actor(target), turns=4)

    def test_parabombs_damage_a_building(self, game):
        game.add_power(), game.add(self.airfield, (8, 12))
        plant = game.add("apwr", (72, 13), "b")
        game.charge()
        game.give("support_power", cell=(73, 14), item="parabombs")
        game.until(lambda: game.health(plant) < 100)
