"""Small detachments against small intrusions, so that no bait moves the army."""

from math import dist

from decision_ra.commander.view import Cluster
from decision_ra.game.base import Cell
from decision_ra.players.script.expert.enemy import Enemy
from decision_ra.players.script.expert.odds import armed, odds
from decision_ra.players.script.expert.units import Unit, own_units, send, troops, worth
from decision_ra.players.script.turn import ScriptTurn

BASE_RADIUS = 12
HARVESTER_RADIUS = 9
SAME_FIGHT = 10
MOST_DETACHMENTS = MOST_POSTS = 3
SENTRIES = 3
RIFLES_KEPT = 15
AT_THE_POST = 4
GUARD_ODDS = 2
SMALL_PARTY = 2500
LARGEST_SHARE = 0.35
"""Of the army's value. A greater need is the army's own business."""


def intrusions(turn: ScriptTurn, enemy: Enemy) -> list[Cell]:
    """Where enemies are near the buildings, or near harvesters on the expert's half. The worst is first."""
    world = turn.guide.map
    harvesters = [
        unit.cell
        for unit in own_units(turn)
        if unit.item.id == "harv" and dist(unit.cell, world.start) < dist(unit.cell, world.enemy_start)
    ]
    cells: list[Cell] = []
    clusters = [*enemy.clusters, *(c for c in turn.view.enemies if _has_saboteurs(turn, c))]
    for cell in sorted((cluster.cell for cluster in clusters), key=lambda cell: -enemy.worth_near(cell)):
        by_harvester = any(dist(cell, harvester) <= HARVESTER_RADIUS for harvester in harvesters)
        is_new = all(dist(cell, other) > SAME_FIGHT for other in cells)
        if is_new and (by_harvester or enemy.is_at_the_base(cell, BASE_RADIUS)):
            cells.append(cell)
    return cells[:MOST_DETACHMENTS]


def post_sentries(turn: ScriptTurn, fields: list[Cell], free: list[Unit]) -> list[Unit]:
    """A few riflemen at each field see raiders coming, and beat the rocket soldiers among them."""
    sentries: list[Unit] = []
    for field in fields[:MOST_POSTS]:
        rifles = [unit for unit in free if unit.item.id == "e1" and unit.id and unit not in sentries]
        if len(rifles) >= RIFLES_KEPT + SENTRIES:
            away = {unit: dist(unit.force.destination or unit.cell, field) for unit in rifles}
            post = sorted(rifles, key=away.__getitem__)[:SENTRIES]
            send(turn, [unit for unit in post if away[unit] > AT_THE_POST], "attack_move", field)
            sentries += post
    return sentries


def _has_saboteurs(turn: ScriptTurn, cluster: Cluster) -> bool:
    """Engineers and the like carry no weapon."""
    items = (turn.item(some.type) for some in cluster.members)
    return not armed(turn, [cluster]) and any(item and item.category == "infantry" for item in items)


def guards_for(turn: ScriptTurn, enemy: Enemy, cell: Cell, free: list[Unit]) -> list[Unit]:
    """Those that get there soonest and are sure to win, or none if that takes too many."""
    foes, most = enemy.troops_at(cell), max(LARGEST_SHARE * worth(free), SMALL_PARTY)
    able = [unit for unit in free if unit.id and not unit.is_artillery]
    guards: list[Unit] = []
    for unit in sorted(able, key=lambda unit: dist(unit.cell, cell) / unit.item.speed):
        guards.append(unit)
        if worth(guards) > most:
            break
        if odds(turn, troops(guards), foes) >= GUARD_ODDS:
            return guards
    return []
