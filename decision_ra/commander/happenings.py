"""Sums up what happened since the last briefing."""

from collections import Counter
from collections.abc import Iterator

from decision_ra.commander.forces import place_of
from decision_ra.commander.state import SideState
from decision_ra.commander.terrain import cluster_nearby
from decision_ra.commander.view import Cause, Discovery, Happening
from decision_ra.game.observation import Attacker, Blame, ObservedEvent

EVENT_RADIUS = 12
MAX_CAUSES = 4


def happenings(state: SideState) -> tuple[Happening, ...]:
    found = []
    for kind in ("lost", "attacked", "killed", "captured", "completed"):
        events = list({event.actor: event for event in state.events if event.kind == kind}.values())
        if kind == "attacked":
            living = {actor.id for actor in state.seen.own}
            events = [event for event in events if event.actor in living]
        everywhere = kind == "completed"
        for near in cluster_nearby(events, state.position, 10**6) if everywhere else _places(events, state):
            cell, spread = (None, 0) if everywhere else place_of([state.position(event) for event in near])
            types = dict(sorted(Counter(event.type for event in near).items()))
            found.append(Happening(kind=kind, types=types, cell=cell, spread=spread, causes=_causes(near)))
    return tuple(found)


def _places(events: list[ObservedEvent], state: SideState) -> Iterator[list[ObservedEvent]]:
    """Buildings come first and apart, so that none is overlooked among the soldiers."""
    for is_structure in (True, False):
        alike = [event for event in events if state.kind(event.type).is_structure == is_structure]
        yield from cluster_nearby(alike, state.position, EVENT_RADIUS)


def _causes(events: list[ObservedEvent]) -> tuple[Cause, ...]:
    alike: dict[tuple[Blame, str | None], list[Attacker]] = {}
    for event in events:
        if attacker := event.attacker:
            alike.setdefault((attacker.blame, attacker.type), []).append(attacker)
    causes = []
    for (blame, item), attackers in alike.items():
        directions = Counter(attacker.direction for attacker in attackers if attacker.direction)
        ranked = tuple(direction for direction, _ in directions.most_common())
        causes.append(Cause(blame=blame, type=item, count=len(attackers), directions=ranked))
    return tuple(sorted(causes, key=lambda cause: -cause.count)[:MAX_CAUSES])


def discoveries(state: SideState) -> tuple[Discovery, ...]:
    return tuple(
        Discovery(
            kind=kind,
            type=event.type,
            cell=state.position(event),
            id=state.former_number(event.actor) if kind == "gone" else None,
            gain=event.gain,
            credits=event.credits or None,
        )
        for kind in ("infiltrated", "robbed", "gone")
        for event in state.events
        if event.kind == kind and state.kind(event.type).category != "wall"
    )
