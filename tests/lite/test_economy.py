import pytest

from decision_ra.engines.lite.grid import index
from decision_ra.errors import Refused
from decision_ra.game.setup import GameSetup, Side


def base(stage, *buildings):
    stage.a.deploy()
    placed = [stage.put("a", item, (4 + 4 * place, 28)) for place, item in enumerate(buildings)]
    stage.run()
    return placed


def test_ore_runs_out_and_grows_again_only_near_a_mine(stage):
    ore = stage.world.ore
    for cell in list(ore.bales):
        while ore.bales[cell]:
            ore.take(cell)
    stage.run(3000)
    assert sum(ore.bales.values()) == pytest.approx(3000 // 75 * 2 * len(stage.world.map.fields), abs=10)
    assert not ore.bales[index((9, 7))]


def test_gems_are_worth_twice_as_much(stage):
    assert (stage.world.ore.take(index((12, 11))), stage.world.ore.take(index((51, 24)))) == (25, 50)


def test_many_trucks_share_one_refinery_without_jamming(stage):
    stage.put("a", "proc", (12, 17))
    for x in range(8):
        stage.put("a", "silo", (4 + x, 28))
        stage.put("a", "harv", (16, 19))
    stage.run(3000)
    assert stage.a.view.earned >= 8 * 3 * 500


def test_a_truck_digs_where_it_is_sent_and_goes_back_there(stage):
    stage.put("a", "proc", (16, 22))
    truck, before = stage.put("a", "harv", (17, 24)), dict(stage.world.ore.bales)
    stage.a.order("harvest", [truck], cell=(37, 41))
    stage.run(2800)
    dug = [cell for cell, bales in stage.world.ore.bales.items() if bales < before[cell]]
    assert stage.a.view.earned >= 1000
    assert all(cell // 104 > 36 and cell % 104 > 30 for cell in dug)


def test_production_stalls_without_credits_and_goes_on_with_them(stage):
    base(stage, "powr", "barr")
    funds = stage.world.sides["a"].funds
    funds.cash = 150
    stage.a.order("produce", item="e3")
    stage.run(400)
    assert (stage.a.view.credits, stage.a.queue("infantry")[0].progress) == (0, 50)
    funds.cash = 150
    stage.run(100)
    assert len(stage.a.own("e3")) == 1


def test_losing_a_prerequisite_cancels_and_refunds(stage):
    *_, depot = base(stage, "powr", "weap", "fix")
    stage.a.order("produce", item="3tnk", count=2)
    stage.a.order("produce", item="ftrk")
    stage.run(300)
    stage.world.remove(depot, "killed")
    stage.run(1)
    assert ([job.item for job in stage.a.queue("vehicle")], stage.a.view.credits) == (["ftrk"], 5000)


def test_the_build_radius_ends_sixteen_cells_from_the_yard(stage):
    base(stage, "powr")
    stage.put("a", "powr", (26, 17))
    stage.run()
    assert max(x for x, y in stage.engine.building_sites("a", "ftur") if y == 16) == 27
    assert max(x for x, _ in stage.engine.building_sites("a", "ftur")) == 28


def test_two_buildings_ordered_onto_one_place_are_not_both_accepted(stage):
    base(stage, "powr", "barr")
    stage.a.prepare("powr")
    stage.a.prepare("ftur")
    stage.a.order("place", item="powr", cell=(16, 22))
    assert (16, 22) not in stage.engine.building_sites("a", "ftur")
    assert stage.a.attempt("place", item="ftur", cell=(16, 22))
    assert stage.a.attempt("place", item="powr", cell=(9, 22))


def test_an_mcv_on_ore_is_told_why_it_cannot_deploy(stage):
    assert "no room" in stage.a.attempt("deploy", [stage.put("a", "mcv", (12, 11))])


@pytest.mark.parametrize(
    ("item", "reason"), [("mig", "no aircraft"), ("ss", "no ships"), ("2tnk", "but Russia")]
)
def test_what_lite_lacks_is_refused_with_that_reason(stage, item, reason):
    assert reason in stage.a.attempt("produce", item=item)


def test_support_powers_and_other_factions_are_refused_with_that_reason(stage):
    assert "no support powers" in stage.a.attempt("support_power", item="nuke", cell=(5, 5))
    setup = GameSetup(map="fords", seed=1, sides={"a": Side(name="A"), "b": Side(name="B", faction="france")})
    with pytest.raises(Refused, match="france, use --engine openra"):
        stage.backend.start(setup)


def test_absurd_numbers_are_clamped_or_refused_and_still_replay(stage):
    stage.a.deploy()
    assert stage.a.attempt("move", stage.a.own("fact"), cell=(10**30, 0)) == "that cell is outside the map"
    stage.a.order("produce", [10**30], item="powr", count=10**30, target=10**30)
    stage.run()
    assert len(stage.a.queue("building")) == 999
    assert "full" in stage.a.attempt("produce", item="powr")
    stage.engine.finish(None, stage.replay)
    assert stage.backend.play_back(stage.replay, stage.tick).in_sync
