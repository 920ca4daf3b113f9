"""The tracking data of a finished game agrees with what its players were told."""

import math

import pytest

from decision_ra.engines.tracking import ORE, SAMPLE_TICKS
from decision_ra.game.base import SLOTS, TICKS_PER_TURN
from studies.staging import Game, middle_of, plot


def finished(game):
    game.engine.finish(None, game.replay, with_tracking=True)
    return game.backend.tracking(game.replay)


def losses(samples, slot):
    return [
        each for sample in samples for each in sample.incidents if (each.kind, each.owner) == ("loss", slot)
    ]


def place_of(game, actor):
    """In the tracking data's coordinates."""
    x, y = middle_of(plot(game.rules.actors[actor.type], actor.cell) or {actor.cell})
    return x + 0.5 - game.map.bounds[0], y + 0.5 - game.map.bounds[1]


def assert_same_places(game, told, tracked):
    assert len(told) == len(tracked)
    for actor in told:
        alike = [each for each in tracked if each.value == game.rules.actors[actor.type].cost]
        assert min(math.dist(place_of(game, actor), (each.x, each.y)) for each in alike) < 1.6


def test_places_sight_and_losses_agree_with_the_observations(backend, tmp_path):
    with Game(backend, tmp_path, b="normal") as game:
        game.a.deploy()
        game.a.build("powr", "proc", "barr", "ftur")
        game.a.order("attack_move", game.a.train("e1", 8), cell=game.b.start)
        game.run(-game.tick % TICKS_PER_TURN)
        views, lost = {}, {}
        for _ in range(14):
            game.run(TICKS_PER_TURN)
            views[game.tick] = game.a.view
            lost[game.tick] = {slot: game.standing.stats[slot].value_lost for slot in SLOTS}
        game.run(7)
        tracking = finished(game)

    samples = list(tracking.samples())
    assert samples == list(tracking.samples())
    assert [sample.tick for sample in samples] == [*range(0, game.tick, SAMPLE_TICKS), game.tick]
    assert [(each.owner, each.role, each.is_seen) for each in samples[0].positions] == [
        ("a", "unarmed", False),
        ("b", "unarmed", False),
    ]
    roles, sighted = set(), 0
    for count, sample in enumerate(samples, 1):
        assert all(sample.tick - SAMPLE_TICKS < each.tick <= sample.tick for each in sample.incidents)
        if view := views.get(sample.tick):
            own = [each for each in sample.positions if each.owner == "a"]
            seen = [each for each in sample.positions if each.owner == "b" and each.is_seen]
            in_sight = [each for each in view.others if (each.owner, each.seen_tick) == ("enemy", view.tick)]
            assert_same_places(game, view.own, own)
            assert_same_places(game, in_sight, seen)
            roles |= {each.role for each in own}
            sighted += len(seen)
            totals = {slot: sum(each.value for each in losses(samples[:count], slot)) for slot in SLOTS}
            assert totals == lost[sample.tick]
    assert roles == {"base", "building", "defense", "harvester", "armed"}
    assert sighted

    told = game.a.events
    deaths = [event for event in told if event.kind == "lost"]
    assert deaths
    for event, loss in zip(deaths, losses(samples, "a"), strict=False):
        assert loss.tick == event.tick
        assert math.dist(place_of(game, event), (loss.x, loss.y)) < 1.6
    witnessed = [loss.tick for loss in losses(samples, "b") if loss.is_seen and loss.tick <= max(views)]
    assert witnessed == [event.tick for event in told if event.kind == "killed"]

    left, top, width, height = game.map.bounds
    assert (len(tracking.terrain[0]), len(tracking.terrain)) == (width, height)
    for y, row in enumerate(tracking.terrain, top):
        ore = {x for x, line in game.map.ore if line == y}
        assert row == "".join(ORE if x in ore else game.map.terrain[y][x] for x in range(left, left + width))


def test_passengers_are_lost_where_their_transport_is(game):
    a, b = game.a, game.b
    a.deploy()
    b.deploy()
    b.build("powr", "barr")
    rockets = b.train("e3", 6)
    a.build("powr", "barr", "proc", "weap")
    (transport,) = a.train("apc")
    a.order("enter", a.train("e1", 2), target=transport.id)
    game.until(lambda: a.actor(transport.id).passengers == 2, within=1500)
    boarded = game.tick
    a.order("stance", [transport], stance="hold_fire")
    a.order("move", [transport], cell=b.actor(rockets[0].id).cell)
    game.until(lambda: not a.actor(transport.id), within=3000)
    samples = list(finished(game).samples())

    lost = losses(samples, "a")
    assert sorted(loss.value for loss in lost) == [100, 100, game.rules.actors["apc"].cost]
    assert sum(loss.value for loss in lost) == a.stats.value_lost
    assert [loss.value for loss in lost if loss.is_seen] == [game.rules.actors["apc"].cost]
    assert all((loss.x, loss.y) == pytest.approx((lost[0].x, lost[0].y), abs=0.1) for loss in lost)
    after = next(sample for sample in samples if sample.tick >= boarded)
    assert not [each for each in after.positions if (each.owner, each.value) == ("a", 100)]
