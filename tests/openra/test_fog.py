from collections import Counter

import pytest

from decision_ra.engines.openra.engine import OpenRaEngine
from tests.openra.fog_audit import audit
from tests.openra.recorded_game import RecordedGame, hold_fire, in_sight, settle
from tests.support.games import play

pytestmark = pytest.mark.openra


def faults_in(game, witness):
    return audit(witness, game.finish(), game.rules, game.observations)


def test_all_that_both_sides_were_told_in_a_whole_game_was_on_their_screens(witness, monkeypatch, tmp_path):
    observations, rules = [], []
    observe = OpenRaEngine.observe

    def observe_and_record(engine, slot):
        rules.append(engine.rules())
        observations.append((slot, observe(engine, slot)))
        return observations[-1][1]

    monkeypatch.setattr(OpenRaEngine, "observe", observe_and_record)
    result = play("script:rush", "script:macro", engine="openra", seed=1, max_ticks=30_000)

    events = Counter(event.kind for _, seen in observations for event in seen.events)
    assert result.end_reason == "elimination"
    assert min(events[kind] for kind in ("killed", "lost", "attacked", "completed")) > 20
    assert any(other.seen_tick < seen.tick for _, seen in observations for other in seen.others)
    assert audit(witness, tmp_path / "game" / "replay.orarep", rules[0], observations) == []


def test_the_audit_catches_a_bridge_that_sees_through_fog(witness, altered_backend, tmp_path):
    def lift_fog(sources):
        file = sources / "Sight" / "Appearance.cs"
        file.write_text(file.read_text().replace("actor.CanBeViewedByPlayer(viewer)", "viewer != null"))

    with RecordedGame(altered_backend(lift_fog), tmp_path) as game:
        game.b.deploy()
        game.b.build("powr", "barr")
        shooter, victim = game.b.train("e1", 2)
        game.b.order("attack", [shooter], target=victim.id)
        game.until(lambda: game.a.happened("killed"))
        faults = "\n".join(faults_in(game, witness))
    assert "unseen id=" in faults
    assert "unseen kind='killed'" in faults


@pytest.mark.parametrize("kind", ["move", "attack_move"])
def test_a_destination_does_not_give_way_to_an_unseen_building(start, kind):
    game = start()
    game.b.deploy()
    game.a.order(kind, game.a.own("mcv"), cell=game.b.start)
    game.run(50)
    assert game.a.own("mcv")[0].destination == game.b.start


def test_ore_that_the_enemy_mines_unseen_stays_on_ones_map(start):
    game = start()
    game.b.deploy()
    game.b.build("powr", "proc")
    game.until(lambda: set(game.map.ore) - set(game.b.view.ore), every=200)
    assert set(game.map.ore) <= set(game.a.view.ore)
    assert all(x < 30 for x, _ in set(game.a.view.ore) - set(game.map.ore))


def test_decoys_spies_and_mines_deceive_as_they_do_a_human(start, witness):
    game = start("france", "russia")
    a, b = game.a, game.b
    a.deploy(), b.deploy()
    b.build("powr", "barr")
    scout = hold_fire(b, b.train("e1"))
    a.build("powr", "proc", "tent", "dome", "powr")
    decoy = a.build("weaf")
    b.walk(scout, (decoy.cell[0] + 3, decoy.cell[1] + 3))
    assert [(seen.id, seen.type) for seen in b.enemies("weap", "weaf")] == [(decoy.id, "weap")]

    spy, rifleman = (hold_fire(a, a.train(item))[0] for item in ("spy", "e1"))
    meeting = a.ahead(14)
    b.walk(scout, meeting)
    a.walk([spy, rifleman], a.ahead(12))
    assert [seen.id for seen in in_sight(b, "spy")] == [spy.id]
    a.order("enter", [spy], target=rifleman.id)
    game.run()
    assert {seen.id for seen in in_sight(b, "e1")} == {spy.id, rifleman.id}
    a.order("enter", [spy], target=scout[0].id)
    game.run()
    assert spy.id not in {seen.id for seen in b.enemies()}
    assert b.attempt("attack", scout, target=spy.id) == b.attempt("attack", scout, target=987_654) is not None

    a.walk([spy], b.ahead(8))
    a.walk([spy], b.own("powr")[0].cell)
    a.order("enter", [spy], target=a.enemies("powr")[0].id)
    game.until(lambda: b.view.power_provided == 0)

    a.build("weap", "fix")
    layer = a.train("mnly")
    a.walk(layer, a.ahead(14, south=2))
    a.order("deploy", layer)
    game.until(lambda: a.own("minv"))
    game.run(50)
    assert in_sight(b, "mnly")
    assert not in_sight(b, "minv")
    assert faults_in(game, witness) == []


def test_a_submarine_shows_only_to_a_detector_or_when_it_fires(start, witness):
    game = start("england", "russia")
    a, b = game.a, game.b
    settle(a, (39, 19)), settle(b, (71, 14))
    a.build("powr", near=(42, 20)), b.build("powr", near=(68, 14))
    a.build("syrd", near=(46, 16)), b.build("spen", near=(64, 10))
    boat, submarine = a.train("lst"), hold_fire(b, b.train("ss"))
    a.walk(boat, (58, 21)), b.walk(submarine, (59, 19))
    game.run(100)
    assert in_sight(b, "lst")
    assert not in_sight(a, "ss")

    b.order("attack", submarine, target=boat[0].id)
    game.until(lambda: in_sight(a, "ss"), every=5)
    b.order("move", submarine, cell=(59, 18))
    game.until(lambda: a.happened("attacked"))
    game.until(lambda: not in_sight(a, "ss"))
    a.order("repair", boat)
    game.until(lambda: a.actor(boat[0].id).health == 100)

    gunboat = hold_fire(a, a.train("pt"))
    a.walk(gunboat, (57, 19))
    a.order("attack", gunboat, target=in_sight(a, "ss")[0].id)
    game.until(lambda: a.happened("killed"))
    assert faults_in(game, witness) == []
