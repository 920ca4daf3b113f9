"""The units that work away from the army: a scout, and a party that raids harvesters."""

from math import dist

from decision_ra.commander.terrain import cell_text
from decision_ra.game.base import Cell
from decision_ra.players.script.expert.enemy import Enemy
from decision_ra.players.script.expert.odds import odds
from decision_ra.players.script.expert.plan import Plan
from decision_ra.players.script.expert.units import Unit, fighters, place, send, troops, worth
from decision_ra.players.script.places import clearance, main_way, offset, progress
from decision_ra.players.script.turn import ScriptTurn

SCOUT, RAIDERS = "scout", "raiders"
SCOUT_EVERY = 8
"""Turns from sending one scout to sending the next."""
RAID_EVERY = 25
RAID_ROCKETS, RAID_RIFLES = 3, 5
RAID_ODDS = 1.3
DANGER_RADIUS = 10
HUNT_RADIUS = 14
ARRIVED = 4
WORTH_HARVESTING = 15


def scout(turn: ScriptTurn, enemy: Enemy, free: list[Unit]) -> list[Unit]:
    """Keep one cheap unit looking at the enemy's side of the map. Returns it when it is a new one."""
    world = turn.guide.map
    if not world.route:
        return []
    stops = [turn.waypoint(8), world.enemy_start, *_enemy_ore(turn)]
    for unit in fighters(turn, SCOUT):
        if foes := enemy.near(unit.cell, DANGER_RADIUS):
            turn.think(f"The scout has found the enemy at {cell_text(foes[0].cell)}, and backs away.")
            turn.command("move", _refuge(turn, enemy, unit.cell), units=SCOUT)
        elif unit.force.activity == "idle":
            stop = _next_stop(turn, "scouted", stops, unit.cell)
            turn.think(f"The scout goes to look at {cell_text(stop)}.")
            turn.command("move", stop, units=SCOUT)
        return []
    recruits = _of_type(free, "e1")[-1:]
    if not recruits or turn.view.turn < turn.memory.get("next_scout", 0):
        return []
    turn.memory |= {"next_scout": turn.view.turn + SCOUT_EVERY, "scouted": 0}
    turn.think("A rifleman goes to scout, to learn what the enemy is making.")
    send(turn, recruits, "group", name=SCOUT)
    send(turn, recruits, "move", stops[0])
    return recruits


def _refuge(turn: ScriptTurn, enemy: Enemy, cell: Cell) -> Cell:
    """A place nearer to home whose way leads past no enemy, or else straight away from the nearest."""
    world = turn.guide.map
    foes = [cluster.cell for cluster in enemy.near(cell, 2 * DANGER_RADIUS)]
    homeward = main_way(world)[: progress(world, cell)][::-1]
    for stop in (stop for stop in homeward if dist(stop, cell) >= DANGER_RADIUS):
        if all(clearance(cell, stop, foe) >= min(dist(cell, foe), DANGER_RADIUS) for foe in foes):
            return stop
    return offset(world, cell, foes[0], -DANGER_RADIUS) if foes else world.start


def raid(turn: ScriptTurn, plan: Plan, enemy: Enemy, free: list[Unit]) -> list[Unit]:
    """Hunt harvesters with rocket soldiers under escort. Returns the units that set out in this turn."""
    fields = [
        field for field in _enemy_ore(turn) if all(dist(field, c) > DANGER_RADIUS for c in enemy.dangers)
    ]
    party = fighters(turn, RAIDERS)
    if not party:
        # An army that is the weaker one needs every unit.
        can_spare = worth(free) >= max(plan.raiding_worth, enemy.worth)
        is_due = can_spare and turn.view.turn >= turn.memory.get("next_raid", 0)
        return _start_raid(turn, enemy, free, fields[0]) if fields and is_due else []
    cell = place(party)
    outmatched = odds(turn, troops(party), enemy.troops_at(cell)) < RAID_ODDS
    if outmatched or not fields or troops(party).keys() <= {"e3"} or "e3" not in troops(party):
        turn.think("The raid has become too risky, so the raiders return to the army.")
        turn.command("move", _refuge(turn, enemy, cell), units=RAIDERS)
        turn.command("group", name=RAIDERS)
    elif not enemy.near(cell, ARRIVED + 2) and (harvester := enemy.harvester_near(cell, HUNT_RADIUS)):
        turn.think("The raiders attack a harvester, to cut the enemy's income.")
        turn.command("attack", units=RAIDERS, target=harvester)
    elif all(unit.force.activity == "idle" for unit in party):
        field = _next_stop(turn, "raided", fields, cell)
        turn.think(f"The raiders look for harvesters at the ore at {cell_text(field)}.")
        turn.command("attack_move", field, units=RAIDERS, together=True)
    return []


def _start_raid(turn: ScriptTurn, enemy: Enemy, free: list[Unit], field: Cell) -> list[Unit]:
    if enemy.near(place(free), 2 * DANGER_RADIUS):
        return []
    nearby = [unit for unit in free if dist(unit.cell, place(free)) <= DANGER_RADIUS]
    party = _of_type(nearby, "e3")[:RAID_ROCKETS] + _of_type(nearby, "e1")[:RAID_RIFLES]
    party += _of_type(nearby, turn.ours("3tnk", "2tnk"))[:1]
    if len(party) <= RAID_ROCKETS + RAID_RIFLES:
        return []
    turn.memory |= {"next_raid": turn.view.turn + RAID_EVERY, "raided": 0}
    turn.think(f"Rocket soldiers and their escort leave to raid the harvesters at {cell_text(field)}.")
    send(turn, party, "group", name=RAIDERS)
    for number, cell in enumerate((*_detour(turn, field), field)):
        send(turn, party, "attack_move", cell, queued=number > 0, together=True)
    return party


def _enemy_ore(turn: ScriptTurn) -> list[Cell]:
    """The three fields that the enemy most probably harvests, those far from the main route first."""
    left = {ore.cell: ore.size for ore in turn.view.ore}
    fields = sorted(
        (field.from_enemy, field.cell)
        for field in turn.guide.map.ore_fields
        if field.from_you and field.from_enemy and field.from_enemy < field.from_you
        if left.get(field.cell, field.size) >= WORTH_HARVESTING
    )
    return sorted((cell for _, cell in fields[:3]), key=lambda cell: -_off_route(turn, cell))


def _detour(turn: ScriptTurn, goal: Cell) -> tuple[Cell, ...]:
    """The way there by a side route, if the map has one, since armies wait on the main route."""
    ways = [
        route.points[: number + 1]
        for route in turn.guide.map.other_routes
        for number, cell in enumerate(route.points)
        if _off_route(turn, cell) > DANGER_RADIUS
    ]
    return min(ways, key=lambda way: dist(way[-1], goal), default=())


def _off_route(turn: ScriptTurn, cell: Cell) -> float:
    return min((dist(cell, point) for point in turn.guide.map.route), default=0)


def _next_stop(turn: ScriptTurn, note: str, stops: list[Cell], cell: Cell) -> Cell:
    """The stop that the note counts up to, or the one after it once that is reached."""
    if dist(stops[turn.memory.get(note, 0) % len(stops)], cell) <= ARRIVED:
        turn.memory[note] = turn.memory.get(note, 0) + 1
    return stops[turn.memory.get(note, 0) % len(stops)]


def _of_type(units: list[Unit], item: str) -> list[Unit]:
    return [unit for unit in units if unit.item.id == item and unit.id]
