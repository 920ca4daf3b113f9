"""Sums up units as clusters."""

from collections import Counter
from collections.abc import Hashable, Mapping

from decision_ra.commander.combat import is_army
from decision_ra.commander.guide import seconds
from decision_ra.commander.state import SideState
from decision_ra.commander.terrain import cluster_nearby, middle
from decision_ra.commander.view import Cluster, Force, Members
from decision_ra.game.observation import Actor, OwnActor

RADII = (6, 12, 24, 1000)
MAX_FORCES = 12
MAX_WORK_FORCES = 4
MAX_CLUSTERS = 8
HURT = 50


def own_forces(state: SideState) -> list[tuple[Force, list[int]]]:
    """Each force with its units: the army before the workers, and the most valuable first."""
    group_of = {unit: name for name, units in state.groups.items() for unit in units}
    alike: dict[Hashable, list[int]] = {}
    for unit, actor in state.own.items():
        if not (kind := state.kind(actor)).is_structure:
            key = is_army(kind), group_of.get(unit), actor.activity, _is_passive(actor, state)
            alike.setdefault(key, []).append(unit)
    army = [units for units in alike.values() if is_army(state.kind(state.own[units[0]]))]
    workers = [units for units in alike.values() if units not in army]
    clusters = _by_value(_clusters(army, state.own, MAX_FORCES), state.own, state)
    clusters += _by_value(_clusters(workers, state.own, MAX_WORK_FORCES), state.own, state)
    forces = []
    for number, units in enumerate(clusters, 1):
        actors = [state.own[unit] for unit in units]
        destinations = Counter(a.destination for a in actors if a.destination and a.activity != "idle")
        force = Force(
            label=f"F{number}",
            cell=middle([actor.cell for actor in actors]),
            members=_members(units, state.own),
            activity=actors[0].activity,
            destination=destinations.most_common(1)[0][0] if destinations else None,
            group=group_of.get(units[0]),
            stance=actors[0].stance if _is_passive(actors[0], state) else None,
            passengers=sum(actor.passengers for actor in actors),
        )
        forces.append((force, units))
    return forces


def _is_passive(actor: OwnActor, state: SideState) -> bool:
    return actor.stance in ("hold_fire", "return_fire") and is_army(state.kind(actor))


def enemy_clusters(state: SideState, *, in_sight: bool) -> tuple[Cluster, ...]:
    """The most valuable first."""
    units = [
        unit
        for unit, other in state.others.items()
        if other.owner == "enemy" and not state.kind(other).is_structure and state.in_sight(other) == in_sight
    ]
    clusters = []
    for found in _by_value(_clusters([units], state.others, MAX_CLUSTERS), state.others, state):
        others = [state.others[unit] for unit in found]
        members = _members(found, state.others)
        if not in_sight:
            members = tuple(Members(type=some.type, count=some.count) for some in members)
        age = seconds(state.seen.tick - max(other.seen_tick for other in others))
        clusters.append(Cluster(cell=middle([other.cell for other in others]), members=members, age=age))
    return tuple(clusters)


def _clusters(sets: list[list[int]], actors: Mapping[int, Actor], most: int) -> list[list[int]]:
    """Uses the smallest radius that gives no more than `most` clusters."""
    for radius in RADII:
        clusters = [
            found for units in sets for found in cluster_nearby(units, lambda u: actors[u].cell, radius)
        ]
        if len(clusters) <= most:
            break
    return clusters


def _by_value(clusters: list[list[int]], actors: Mapping[int, Actor], state: SideState) -> list[list[int]]:
    return sorted(clusters, key=lambda units: -sum(state.kind(actors[unit]).cost for unit in units))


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
