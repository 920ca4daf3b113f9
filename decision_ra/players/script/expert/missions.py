"""The units that work away from the army: a scout, and a party that raids harvesters."""

from math import dist

from decision_ra.commander.terrain import cell_text
from decision_ra.commander.view import Force
from decision_ra.game.base import Cell
from decision_ra.players.script.expert.enemy import Enemy
from decision_ra.players.script.expert.odds import armed, odds, value
from decision_ra.players.script.turn import ScriptTurn

SCOUT, RAIDERS = "scout", "raiders"
SCOUT_EVERY = 10
"""Turns from sending one scout to sending the next."""
RAID_EVERY = 20
RAID_SIZE = 4
ARMY_BEFORE_RAID = 6000
"""By then the ore beside a base runs low, and harvesters drive to fields that are hard to guard."""
DANGER_RADIUS = 10
HUNT_RADIUS = 14
ARRIVED = 4
WORTH_HARVESTING = 15


def scout(turn: ScriptTurn, enemy: Enemy) -> set[int]:
    """Keep one cheap unit looking at the enemy's side of the map. Returns its id."""
    world = turn.guide.map
    if not world.route:
        return set()
    stops = [turn.waypoint(8), world.enemy_start, *_enemy_ore(turn)]
    for force in _group(turn, SCOUT):
        if foes := enemy.near(force.cell, DANGER_RADIUS):
            turn.think(f"The scout has found the enemy at {cell_text(foes[0].cell)}, and backs away.")
            turn.command("move", turn.waypoint(6), units=SCOUT)
        elif force.activity == "idle":
            stop = _next_stop(turn, "scouted", stops, force.cell)
            turn.think(f"The scout goes to look at {cell_text(stop)}.")
            turn.command("move", stop, units=SCOUT)
        return _ids([force])
    recruits = _free(turn, "e1")[-1:]
    if not recruits or turn.view.turn < turn.memory.get("next_scout", 0):
        return set()
    turn.memory |= {"next_scout": turn.view.turn + SCOUT_EVERY, "scouted": 0}
    turn.think("A rifleman goes to scout, to learn what the enemy is making.")
    turn.command("group", name=SCOUT, units=recruits)
    turn.command("move", stops[0], units=recruits)
    return set(recruits)


def raid(turn: ScriptTurn, enemy: Enemy) -> set[int]:
    """Hunt harvesters with a few rocket soldiers. Returns their ids."""
    fields = _enemy_ore(turn)
    party = _group(turn, RAIDERS)
    if not party:
        return _start_raid(turn, enemy, fields) if fields else set()
    cell = party[0].cell
    guards = enemy.troops_at(cell, DANGER_RADIUS)
    if not fields or odds(turn, armed(turn, party), guards) < 1:
        turn.think("The raiders have met too many guards, so they return to the army.")
        turn.command("move", turn.waypoint(5), units=RAIDERS)
        turn.command("group", name=RAIDERS)
    elif harvester := enemy.harvester_near(cell, HUNT_RADIUS):
        turn.think("The raiders attack a harvester, to cut the enemy's income.")
        turn.command("attack", units=RAIDERS, target=harvester)
    elif party[0].activity == "idle":
        field = _next_stop(turn, "raided", fields, cell)
        turn.think(f"The raiders look for harvesters at the ore at {cell_text(field)}.")
        turn.command("attack_move", field, units=RAIDERS)
    return _ids(party)


def wants_raiders(turn: ScriptTurn) -> bool:
    """Whether a raid is due and has too few rocket soldiers."""
    return _is_raid_due(turn) and not _group(turn, RAIDERS) and turn.total("e3") < RAID_SIZE


def _is_raid_due(turn: ScriptTurn) -> bool:
    strong = value(turn, armed(turn, turn.view.forces)) >= ARMY_BEFORE_RAID
    return strong and turn.view.turn >= turn.memory.get("next_raid", 0)


def _start_raid(turn: ScriptTurn, enemy: Enemy, fields: list[Cell]) -> set[int]:
    recruits = _free(turn, "e3")[:RAID_SIZE]
    if len(recruits) < RAID_SIZE or not _is_raid_due(turn) or enemy.intruders():
        return set()
    field = fields[0]
    turn.memory |= {"next_raid": turn.view.turn + RAID_EVERY, "raided": 0}
    turn.think(f"{RAID_SIZE} rocket soldiers leave to raid the harvesters at {cell_text(field)}.")
    turn.command("group", name=RAIDERS, units=recruits)
    detour = _detour(turn, field)
    for number, cell in enumerate(detour):
        turn.command("move", cell, units=recruits, queued=number > 0)
    turn.command("attack_move", field, units=recruits, queued=bool(detour))
    return set(recruits)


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


def _group(turn: ScriptTurn, name: str) -> list[Force]:
    return [force for force in turn.view.forces if force.group == name]


def _ids(forces: list[Force]) -> set[int]:
    return {unit for force in forces for some in force.members for unit in some.ids}


def _free(turn: ScriptTurn, item: str) -> list[int]:
    forces = (force for force in turn.view.forces if force.group is None)
    return [unit for force in forces for some in force.members if some.type == item for unit in some.ids]
