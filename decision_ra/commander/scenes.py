"""The map as it is drawn: the board, what the referee sees, and what one side knows and has ordered."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from operator import attrgetter

from decision_ra.commander.combat import is_armed, reach
from decision_ra.commander.guide import ARTILLERY_RANGE
from decision_ra.commander.state import SideState
from decision_ra.commander.terrain import cluster_nearby, middle, solid_bounds
from decision_ra.game.base import STEPS_PER_CELL, Cell, Slot, opponent
from decision_ra.game.map import GameMap
from decision_ra.game.observation import Actor, Position
from decision_ra.game.order import OrderKind
from decision_ra.game.rules import ActorType, Rules
from decision_ra.records.scenes import Arrow, Board, BuildingIcon, Look, Marker, OwnScene, Scene, UnitIcon

MAX_ARROWS = 12
_ONE_ARROW_CELLS = 10


def make_board(rules: Rules, game_map: GameMap) -> Board:
    left, top, width, height = game_map.bounds
    return Board(
        corner=(left, top),
        terrain=tuple(row[left : left + width] for row in game_map.terrain[top : top + height]),
        starts=game_map.starts,
        types={kind.id: _look(kind) for kind in rules.actors.values() if kind.category != "other"},
    )


def referee_scene(position: Position, game_map: GameMap, sides: Mapping[Slot, SideState]) -> Scene:
    def number(owner: Slot | None, engine_id: int) -> int:
        return (sides[owner].number_of(engine_id) or 0) if owner and owner in sides else engine_id

    markers = (_marker(each.owner, number(each.owner, each.id), each) for each in position.actors)
    return Scene(actors=_in_order(markers), ore=_runs(position.ore, game_map))


def own_scene(state: SideState, slot: Slot) -> OwnScene:
    known, own = side_scene(state, slot), (_marker(slot, number, each) for number, each in state.own.items())
    idle = (n for n, each in state.own.items() if each.activity == "idle" and not state.orders.of(each.id))
    return OwnScene(**dict(known) | {"actors": (*own, *known.actors)}, idle=tuple(idle), groups=state.groups)


def side_scene(state: SideState, slot: Slot) -> Scene:
    """Without its own actors. It is made from nothing but what the side's briefing is made from."""
    others = [
        _marker(opponent(slot) if each.owner == "enemy" else None, number, each, each.seen_tick * is_hidden)
        for number, each in state.others.items()
        for is_hidden in [not state.in_sight(each)]
    ]
    known = {(each.type, each.cell) for each in (*state.seen.own, *state.seen.others)}
    on_map = (each for each in state.terrain.map.neutrals if (each.type, each.cell) not in known)
    others += [Marker(None, each.type, 0, *each.cell, health=100, last_seen=1) for each in on_map]
    ore = _runs(state.seen.ore, state.terrain.map)
    return Scene(actors=_in_order(others), ore=ore, arrows=_arrows(state))


def _marker(owner: Slot | None, number: int, actor: Actor, last_seen: int = 0) -> Marker:
    return Marker(owner, actor.type, number, *actor.cell, actor.health, last_seen)


def _in_order(markers: Iterable[Marker]) -> tuple[Marker, ...]:
    """The same from turn to turn, so that it compresses well."""
    return tuple(sorted(markers, key=lambda each: (each.owner or "", each.type, each.id)))


def _arrows(state: SideState) -> tuple[Arrow, ...]:
    """One for each set of units that are close together and have the same orders, the largest first."""
    actors = {each.id: each for each in (*state.seen.own, *state.seen.others)}
    sent: dict[tuple[OrderKind, tuple[Cell, ...]], list[Actor]] = defaultdict(list)
    for unit in state.seen.own:
        orders = [step.order for step in state.orders.of(unit.id)]
        goals = (state.position(actors[o.target]) if o.target in actors else o.cell for o in orders)
        if path := tuple(filter(None, goals)):
            sent[orders[0].kind, path].append(unit)
    found = [
        (-len(units), Arrow(kind, (middle([unit.cell for unit in units]), *path)))
        for (kind, path), alike in sent.items()
        for units in cluster_nearby(alike, attrgetter("cell"), _ONE_ARROW_CELLS)
    ]
    return tuple(arrow for _, arrow in sorted(found)[:MAX_ARROWS])


def _runs(cells: Iterable[Cell], game_map: GameMap) -> tuple[int, ...]:
    left, top, width, _ = game_map.bounds
    runs, end = list[int](), 0
    for place in sorted((y - top) * width + x - left for x, y in cells):
        if place > end or not runs:
            runs += [place - end, 0]
        runs[-1] += 1
        end = place + 1
    return tuple(runs)


def _look(kind: ActorType) -> Look:
    left, top, right, bottom = solid_bounds(kind.footprint)
    is_depot = "heal" in kind.abilities and not kind.produces  # It has no solid cell.
    box = (0.5, 0.5, 2, 2) if is_depot else (left, top, right - left + 1, bottom - top + 1)
    return Look(
        name=kind.name,
        icon=_building_icon(kind) if kind.is_structure else _unit_icon(kind),
        box=box if kind.is_structure else None,
        sight=round(kind.sight / STEPS_PER_CELL, 1),
        is_armed=bool(kind.weapons),
        cargo=kind.cargo,
        abilities=kind.abilities,
    )


def _building_icon(kind: ActorType) -> BuildingIcon | UnitIcon:
    icons: dict[BuildingIcon | UnitIcon, bool] = {
        "wall": kind.category == "wall",
        "yard": "building" in kind.produces,
        "defense": is_armed(kind),
        "refinery": kind.storage > 0,
        "power": kind.power > 0,
        "factory": "vehicle" in kind.produces,
        "soldier": "infantry" in kind.produces,
        "aircraft": "aircraft" in kind.produces,
        "ship": "ship" in kind.produces,
        "depot": "heal" in kind.abilities,
    }
    return next((icon for icon, fits in icons.items() if fits), "other")


def _unit_icon(kind: ActorType) -> UnitIcon:
    icons: dict[UnitIcon, bool] = {
        "soldier": kind.category == "infantry",
        "aircraft": kind.category == "aircraft",
        "ship": kind.category == "ship",
        "harvester": "harvest" in kind.abilities,
        "mcv": bool(kind.deploys_into),
        "artillery": reach(kind) >= ARTILLERY_RANGE,
        "tank": is_armed(kind) and "Tank" in kind.name,
        "car": is_armed(kind),
    }
    return next((icon for icon, fits in icons.items() if fits), "truck")
