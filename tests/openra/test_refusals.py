"""OpenRA takes many orders and then does nothing. The seat must refuse those, or name who is left out."""

import math

import pytest

from tests.commander.table import DEPLOY, Table, build, train

pytestmark = pytest.mark.openra


class TestRefusals:
    factions = ("england", "russia")

    def test_a_refused_chronoshift_keeps_its_charge(self, game):
        game.add_power(), game.add("pdox", (8, 12))
        soldier, truck = game.add("e1", (26, 12)), game.add("dtrk", (34, 20))
        pair, far = [game.add("1tnk", (28, 16)), game.add("1tnk", (30, 16))], game.add("1tnk", (20, 16))
        game.charge()
        for units, cell, code in [
            ([], (72, 14), "bad_field"),
            (soldier, (72, 14), "not_capable"),
            (truck, (72, 14), "not_capable"),
            (far, (55, 16), "blocked"),
            (far, (5, 13), "blocked"),
            (far, (28, 16), "blocked"),
        ]:
            game.give("support_power", units, cell, item="chronoshift", expect=code)
        shift, stop, move = game.play(
            game.command("support_power", [*pair, far, soldier], (72, 14), item="chronoshift"),
            game.command("stop", pair),
            game.command("move", pair[0], (70, 19), queued=True),
        )
        assert (shift.code, stop.code, move.code) == ("partial", "not_ready", "ok")
        assert f"1 1tnk #{game.number(far)} (too far" in shift.message and "1 e1" in shift.message
        assert [game.actor(tank).cell for tank in (*pair, far)] == [(70, 19), (73, 14), (20, 16)]

    def test_a_chronoshift_does_not_reveal_what_is_under_the_fog(self, game):
        game.add_power(), game.add("pdox", (8, 12)), game.add("truk", (72, 14), "b")
        tank = game.add("1tnk", (28, 16))
        game.charge()
        assert "unless something unseen" in game.give("support_power", tank, (72, 14), item="chronoshift")

    def test_a_refused_iron_curtain_keeps_its_charge(self, game):
        game.add_power(), game.add("iron", (8, 12)), game.add("dtrk", (34, 20))
        soldier, tank = game.add("e1", (26, 12)), game.add("1tnk", (28, 16))
        game.charge()
        game.give("support_power", cell=(36, 12), item="iron curtain", expect="no_such_target")
        game.give("support_power", cell=(26, 12), item="iron", expect="no_such_target")
        game.give("support_power", soldier, item="iron", expect="not_capable")
        game.give("support_power", cell=(34, 20), item="iron", expect="bad_target")
        game.give("support_power", cell=game.actor(tank).cell, item="iron")
        game.give("support_power", tank, item="iron", expect="not_ready")

    def test_units_go_only_where_a_way_leads(self, game):
        ship, tank, plant = game.add("pt", (50, 16)), game.add("1tnk", (36, 16)), game.add("powr", (20, 13))
        game.play()
        game.give("move", ship, (20, 16), expect="unreachable")
        game.give("move", ship, (60, 46), expect="unreachable")
        game.give("guard", ship, target=plant, expect="unreachable")
        game.give("attack_move", tank, (55, 16), expect="unreachable")
        assert "1 pt" in game.give("move", [ship, tank], (30, 16), expect="partial")
        assert "nearest water" in game.give("move", ship, (68, 15))
        game.until(
            lambda: math.dist(game.actor(ship).cell, (68, 15)) < 5 and game.actor(tank).cell == (30, 16)
        )

    def test_ore_must_be_within_reach(self, game):
        stranded, lost = game.add("harv", (106, 31)), game.add("harv", (42, 13))
        game.play()
        game.give("harvest", stranded, (55, 35), expect="unreachable")
        assert "no refinery" in game.give("harvest", lost)
        game.until(lambda: math.dist(game.actor(lost).cell, (42, 13)) > 8)

    def test_a_target_must_be_within_reach(self, game):
        tank, tower, coil = game.add("1tnk", (36, 20)), game.add("gun", (30, 16)), game.add("tsla", (64, 20))
        engineer, ship = game.add("e6", (38, 16)), game.add("lst", (45, 15))
        game.add("tran", (53, 15))
        boat, pen = game.add("lst", (55, 16), "b"), game.add("spen", (54, 12), "b")
        game.play()
        game.give("attack", tank, target=boat, expect="unreachable")
        game.give("attack", tower, target=boat, expect="unreachable")
        game.give("attack", coil, target=boat, expect="not_ready")
        game.give("capture", engineer, target=pen, expect="unreachable")
        game.give("enter", engineer, target=ship, expect="unreachable")
        game.give("attack", engineer, target=boat, expect="not_capable")

    def test_those_who_cannot_enter_are_named_and_take_no_seat(self, game):
        tank, apc = game.add("1tnk", (24, 18)), game.add("apc", (28, 16))
        soldiers = [game.add("e1", (24, 11 + y)) for y in range(6)]
        game.play()
        message = game.give("enter", [tank, *soldiers], target=apc, expect="partial")
        assert "5 e1 into" in message and f"1 1tnk #{game.number(tank)}" in message
        game.until(lambda: len(game.actors("e1")) == 1)

    def test_passengers_cannot_get_out_at_sea(self, game):
        boat, soldier = game.add("lst", (44, 15)), game.add("e1", (41, 15))
        game.play()
        game.play(
            game.command("enter", soldier, target=boat),
            game.command("move", boat, (55, 16), queued=True),
            game.command("unload", boat, queued=True),
        )
        game.until(lambda: "found no room to unload" in game.texts["a"])
        game.give("unload", boat, expect="blocked")

    def test_a_boat_that_stops_short_of_the_shore_is_reported(self, game):
        boat, soldier = game.add("lst", (55, 16)), game.add("e1", (41, 15))
        game.play()
        game.play(game.command("move", boat, (47, 15)), game.command("enter", soldier, target=boat))
        game.until(lambda: "1 e1 could not board" in game.texts["a"], turns=3)

    def test_only_some_things_can_be_captured_or_hit(self, game):
        engineer, dog, gun = game.add("e6", (26, 16)), game.add("dog", (26, 17)), game.add("1tnk", (20, 16))
        tower, truck = game.add("sam", (28, 16), "b"), game.add("mcv", (27, 18), "b")
        helicopter = game.add("tran", (22, 16), "b")
        game.play()
        game.give("capture", engineer, target=truck, expect="bad_target")
        game.give("attack", gun, target=helicopter, expect="not_capable")
        assert "1 dog" in game.give("attack", [dog, gun], target=tower, expect="partial")

    def test_an_aircraft_without_ammunition_cannot_attack(self, game):
        helicopter, yard = game.add("heli", (26, 16)), game.add("fact", (30, 16), "b")
        game.play()
        game.give("attack", helicopter, target=yard)
        game.until(lambda: not game.play(game.command("attack", helicopter, target=yard))[0].ok)
        game.give("attack", helicopter, target=yard, expect="not_ready")
        game.give("attack_move", helicopter, (36, 16), expect="not_ready")
        pad = game.add("hpad", (22, 13))
        game.play()
        game.give("enter", helicopter, target=pad)
        game.play(), game.play(), game.play()
        game.give("attack", helicopter, target=yard)

    def test_deploying_needs_room_and_mines(self, game):
        mcv, layer, mad = game.add("mcv", (24, 12)), game.add("mnly", (26, 18)), game.add("qtnk", (72, 14))
        game.play()
        game.give("deploy", mcv, expect="blocked")
        game.give("deploy", layer)
        game.give("deploy", layer, expect="blocked")
        for x in range(28, 32):
            game.give("deploy", layer, (x, 18))
        assert len(game.actors("minv")) == 5
        game.give("deploy", layer, expect="not_ready")
        game.give("deploy", layer, (34, 18), expect="not_ready")
        game.give("deploy", mad, (72, 18))
        game.give("move", mad, (70, 14), expect="not_capable")

    def test_upkeep(self, game):
        tank, plant = game.add("1tnk", (24, 16), health=50), game.add("powr", (28, 16), health=50)
        dome = game.add("dome", (32, 16))
        game.set_cash(0)
        game.play()
        game.give("repair", tank, expect="missing_prerequisite")
        assert "no credits" in game.give("repair", [plant, tank], expect="partial")
        game.set_cash(5000)
        game.until(lambda: game.health(plant) > 50, turns=2)
        game.give("power_down", [dome, tank], expect="partial")
        assert game.seen().power_drained == 0
        game.give("sell", [dome, tank], expect="partial")
        assert game.actor(tank) and not game.actor(dome)

    def test_an_order_queued_after_guarding_starts(self, game):
        tank, spy, truck = game.add("1tnk", (24, 16)), game.add("spy", (24, 18)), game.add("truk", (28, 16))
        game.play()
        assert "1 spy" in game.give("guard", [tank, spy], target=truck, expect="partial")
        game.give("move", tank, (20, 13), queued=True)
        game.until(lambda: game.actor(tank).cell == (20, 13), turns=3)


def test_a_neutral_building_that_was_never_seen_is_within_reach():
    table = Table("openra", map_name="blitz")
    try:
        table.do(DEPLOY, build("powr"), build("barr"), train("e6"))
        table.until_owned("e6")
        state = table.seats["a"]._state
        derricks = {number: other for number, other in state.others.items() if other.type == "oilb"}
        unseen = [number for number, other in derricks.items() if not other.seen_tick]
        nearest = min(unseen, key=lambda number: math.dist(derricks[number].cell, state.terrain.start))
        table.do({"type": "capture", "units": "e6", "target": nearest})
        table.until_owned("oilb")
    finally:
        table.engine.close()
