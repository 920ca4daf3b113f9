"""Sums up units as clusters."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from math import ceil, dist
from typing import TypeVar

from decision_ra.commander.combat import is_army
from decision_ra.commander.guide import seconds
from decision_ra.commander.marches import is_artillery
from decision_ra.commander.state import SideState
from decision_ra.commander.terrain import cluster_nearby, middle, squared_distance
from decision_ra.commander.view import Cluster, Detachment, Force, Members, Target
from decision_ra.game.base import Cell
from decision_ra.game.observation import Actor, OwnActor

MAX_FORCES = 16
MAX_WORK_FORCES = 4
MAX_CLUSTERS = 8
MAX_DETACHMENTS = 4
MAX_WAYPOINTS = 4
HURT = 50
CLOSE = 6
"""A place is given without a spread when everything is within so many cells of it."""
APART = 8
"""Units that are further than this from their cluster's place are given a place of their own."""
LARGE = 12
"""A force of more units is split by arm, so that each can be given its own order."""
TIGHT = 4
"""The radius by which an arm of more than twice as many is split again."""

T = TypeVar("T")


def place_of(cells: Sequence[Cell]) -> tuple[Cell, int]:
    """The middle one of the cells, and their spread around it."""
    cell = middle(cells)
    return cell, _spread(cell, cells)


def _spread(cell: Cell, cells: Iterable[Cell]) -> int:
    spread = ceil(max(dist(cell, each) for each in cells))
    return spread if spread > CLOSE else 0


def _places(
    units: list[int], actors: Mapping[int, Actor], state: SideState
) -> tuple[Cell, int, tuple[Detachment, ...]]:
    """The middle of the units, the spread of those near it, and where the others are."""
    cell = middle([actors[unit].cell for unit in units])
    far = [unit for unit in units if dist(cell, actors[unit].cell) > APART]
    apart = []
    for found in _clusters([far], actors, MAX_DETACHMENTS, state) if far else ():
        there, spread = place_of([actors[unit].cell for unit in found])
        apart.append(Detachment(cell=there, spread=spread, count=len(found), ids=tuple(found)))
    return cell, _spread(cell, (actors[unit].cell for unit in set(units).difference(far))), tuple(apart)


def group_into_forces(state: SideState) -> list[list[int]]:
    """The army before the workers, and the most valuable first."""
    army: dict[Hashable, list[int]] = {}
    workers: dict[Hashable, list[int]] = {}
    group_of = groups_by_unit(state)
    for unit, actor in state.own.items():
        if not (kind := state.kind(actor)).is_structure:
            doing = "rearming" if actor.task == "rearming" else actor.activity
            stance = is_passive(actor, state) and actor.stance
            key = group_of.get(unit), state.gathering.get(actor.id), doing, stance
            (army if is_army(kind) else workers).setdefault(key, []).append(unit)
    return [
        units
        for sets, most in ((army, MAX_FORCES), (workers, MAX_WORK_FORCES))
        for units in by_value(_clusters(sets.values(), state.own, most, state), state.own, state)
    ]


def groups_by_unit(state: SideState) -> dict[int, str]:
    return {unit: name for name, units in state.groups.items() for unit in units}


def describe_forces(state: SideState) -> tuple[Force, ...]:
    group_of = groups_by_unit(state)
    return tuple(_force(label, units, group_of.get(units[0]), state) for label, units in state.forces.items())


def _force(label: str, units: list[int], group: str | None, state: SideState) -> Force:
    actors = [state.own[unit] for unit in units]
    cell, spread, apart = _places(units, state.own, state)
    orders = {
        unit: (actor.destination, actor.target, actor.waypoints, actor.task)
        for unit, actor in zip(units, actors, strict=True)
        if actor.activity != "idle"
    }
    destination = _commonest(order[0] for order in orders.values() if order[0])
    alike = [order for order in orders.values() if order[0] == destination]
    shown = _commonest(order for order in alike if any(order)) or (None, None, (), None)
    _, target, waypoints, task = shown
    other_ids = tuple(unit for unit, order in orders.items() if order != shown)
    awaited = [state.waiting_for[actor.id] for actor in actors if actor.id in state.waiting_for]
    return Force(
        label=label,
        cell=cell,
        spread=spread,
        apart=apart,
        members=tuple(_with_equipment(some, state) for some in _members(units, state.own)),
        activity="busy" if task else actors[0].activity,
        task=task,
        destination=destination,
        target=_target(target, state),
        waypoints=waypoints[:MAX_WAYPOINTS],
        more_waypoints=len(waypoints[MAX_WAYPOINTS:]),
        with_other_orders=len(other_ids),
        other_ids=other_ids,
        group=group,
        retreat_below=_commonest(state.retreat_below.get(actor.id) for actor in actors),
        gathering_for=state.gathering.get(actors[0].id),
        stance=actors[0].stance if _holds_fire(actors[0], state) else None,
        passengers=sum(actor.passengers for actor in actors),
        cargo=cargo_of(units, state),
        waiting=len(awaited),
        waiting_for=_target(_commonest(awaited), state),
    )


def _commonest(values: Iterable[T]) -> T | None:
    listed = list(values)
    return max(dict.fromkeys(listed), key=listed.count, default=None)


def _target(engine_id: int | None, state: SideState) -> Target | None:
    if engine_id is None or (number := state.number_of(engine_id)) is None:
        return None
    if number in state.own:
        return Target(id=number, type=state.own[number].type)
    other = state.others[number]
    has_id = state.in_sight(other) or state.kind(other).is_structure
    return Target(id=number if has_id else None, type=other.type, in_sight=state.in_sight(other))


def cargo_of(carriers: Sequence[int], state: SideState) -> tuple[Members, ...]:
    by_type: dict[str, list[int]] = {}
    for unit, (rider, carrier) in sorted(state.aboard.items()):
        if carrier in carriers:
            by_type.setdefault(rider.type, []).append(unit)
    return tuple(Members(type=item, count=len(ids), ids=tuple(ids)) for item, ids in sorted(by_type.items()))


def _with_equipment(some: Members, state: SideState) -> Members:
    actors = {unit: state.own[unit] for unit in some.ids}
    if armed := [actor for actor in actors.values() if actor.max_ammo]:
        totals = {"ammo": sum(a.ammo for a in armed), "max_ammo": sum(a.max_ammo for a in armed)}
        some = some.model_copy(update=totals)
    disguises = {unit: actor.disguise for unit, actor in actors.items() if actor.disguise}
    return some.model_copy(update={"disguises": disguises}) if disguises else some


def is_passive(actor: OwnActor, state: SideState) -> bool:
    return actor.stance in ("hold_fire", "return_fire") and is_army(state.kind(actor))


def _holds_fire(actor: OwnActor, state: SideState) -> bool:
    """An order to attack overrides the stance. For an aircraft, so does `attack_move`."""
    if state.kind(actor).category == "aircraft":
        return is_passive(actor, state) and actor.activity in ("idle", "moving")
    return is_passive(actor, state) and actor.activity != "attacking"


def enemy_clusters(state: SideState, *, in_sight: bool) -> tuple[Cluster, ...]:
    """The most valuable first."""
    units = [
        unit
        for unit, other in state.others.items()
        if other.owner == "enemy" and not state.kind(other).is_structure and state.in_sight(other) == in_sight
    ]
    clusters = []
    for found in by_value(_clusters([units], state.others, MAX_CLUSTERS, state), state.others, state):
        others = [state.others[unit] for unit in found]
        members = _members(found, state.others)
        cell, spread, apart = _places(found, state.others, state)
        if not in_sight:
            members = tuple(Members(type=some.type, count=some.count) for some in members)
            apart = tuple(some.model_copy(update={"ids": ()}) for some in apart)
        ages = [seconds(state.seen.tick - other.seen_tick) for other in others]
        oldest = max(ages) if max(ages) > min(ages) else 0
        clusters.append(
            Cluster(cell=cell, spread=spread, apart=apart, members=members, age=min(ages), oldest_age=oldest)
        )
    return tuple(clusters)


def _clusters(
    sets: Iterable[list[int]], actors: Mapping[int, Actor], most: int, state: SideState
) -> list[list[int]]:
    """Splits each set by place and arm. Beyond `most` pieces, stragglers are merged before armies are."""
    pieces = [
        _Piece.of(number, piece, actors, state)
        for number, units in enumerate(sets)
        for piece in _split(units, actors, state)
    ]
    if len(pieces) <= most:
        return [piece.units for piece in pieces]
    costs = {(a, b): a.merge_cost(b) for a, b in combinations(pieces, 2) if a.source == b.source}
    while len(pieces) > most and costs:
        pair = min(costs, key=costs.__getitem__)
        merged = _Piece.of(pair[0].source, sorted(pair[0].units + pair[1].units), actors, state)
        pieces = [piece for piece in pieces if piece not in pair]
        costs = {(a, b): cost for (a, b), cost in costs.items() if a not in pair and b not in pair}
        costs |= {
            (piece, merged): piece.merge_cost(merged) for piece in pieces if piece.source == merged.source
        }
        pieces.append(merged)
    return [piece.units for piece in pieces]


def _split(units: list[int], actors: Mapping[int, Actor], state: SideState) -> Iterator[list[int]]:
    def by_place(some: list[int], radius: int) -> list[list[int]]:
        return cluster_nearby(some, lambda unit: actors[unit].cell, radius)

    def arm(unit: int) -> str:
        return "artillery" if is_artillery(kind := state.kind(actors[unit])) else kind.category

    clusters = by_place(units, CLOSE)
    large = [middle([actors[unit].cell for unit in near]) for near in clusters if len(near) > LARGE]
    arms: dict[str, list[int]] = {}
    for near in clusters:
        if any(dist(actors[unit].cell, cell) <= CLOSE for cell in large for unit in near):
            for unit in near:
                arms.setdefault(arm(unit), []).append(unit)
        else:
            yield near
    for some in arms.values():
        yield from by_place(sorted(some), TIGHT if len(some) > 2 * LARGE else CLOSE)


@dataclass(eq=False)
class _Piece:
    source: int
    units: list[int]
    cell: Cell
    value: int

    @classmethod
    def of(cls, source: int, units: list[int], actors: Mapping[int, Actor], state: SideState) -> "_Piece":
        cell = middle([actors[unit].cell for unit in units])
        return cls(source, units, cell, 1 + _value(units, actors, state))

    def merge_cost(self, other: "_Piece") -> float:
        """Ward's criterion. Pieces that stand in one place were split by arm, which is worth some cells."""
        weight = self.value * other.value / (self.value + other.value)
        return weight * (squared_distance(self.cell, other.cell) + CLOSE**2)


def _value(units: list[int], actors: Mapping[int, Actor], state: SideState) -> int:
    return sum(state.kind(actors[unit]).cost for unit in units)


def by_value(clusters: list[list[int]], actors: Mapping[int, Actor], state: SideState) -> list[list[int]]:
    return sorted(clusters, key=lambda units: -_value(units, actors, state))


def _members(units: list[int], actors: Mapping[int, Actor]) -> tuple[Members, ...]:
    by_type: dict[str, list[int]] = {}
    for unit in units:
        by_type.setdefault(actors[unit].type, []).append(unit)
    return tuple(
        Members(
            type=item,
            count=len(ids),
            ids=tuple(ids),
            health=sum(actors[unit].health for unit in ids) // len(ids),
            hurt=tuple(unit for unit in ids if actors[unit].health < HURT and len(ids) > 1),
        )
        for item, ids in sorted(by_type.items())
    )
