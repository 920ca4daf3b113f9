"""Holds observations against what the engine draws for the same player when it plays the replay."""

from collections import defaultdict
from typing import NamedTuple

import orjson


class Screen(NamedTuple):
    actors: dict
    dying: dict


def audit(witness, replay, rules, observations):
    """Every way in which the observations, as (slot, observation) pairs, are not what a human saw."""
    screens = _screens(witness, replay, observations)
    names = {type_id: actor_type.name for type_id, actor_type in rules.actors.items()}
    return [
        f"{slot} at tick {observation.tick}: {fault}"
        for slot, observation in observations
        for check in (_own_faults, _sighting_faults, _event_faults)
        for fault in check(observation, screens[slot], names)
    ]


def _screens(witness, replay, observations):
    moments = set()
    for slot, observation in observations:
        ticks = [observation.tick, *(other.seen_tick for other in observation.others)]
        ticks += [event.tick - back for event in observation.events for back in (0, 1)]
        moments.update((tick, slot) for tick in ticks)
    glances = [{"tick": tick, "slot": slot} for tick, slot in sorted(moments)]
    screens = defaultdict(dict)
    with witness.bridge.start("witness") as process:
        process.send({"replay": str(replay.absolute()), "glances": glances})
        for glance in glances:
            reply = orjson.loads(process.receive())
            screens[glance["slot"]][glance["tick"]] = Screen(
                *({actor["id"]: actor for actor in reply[part]} for part in Screen._fields)
            )
    return screens


def _looks_like(actor, shown, names):
    return (names[actor.type], list(actor.cell), actor.health) == (
        shown["label"],
        shown["cell"],
        shown["health"],
    )


def _own_faults(observation, screens, names):
    actors = screens[observation.tick].actors
    own = {actor.id: actor for actor in observation.own}
    for actor in own.values():
        shown = actors.get(actor.id)
        # A spy's tooltip shows his disguise to his owner too.
        if not (shown and shown["own"] and (_looks_like(actor, shown, names) or "spy" in actor.type)):
            yield f"own {actor} is {shown}"
    for shown in actors.values():
        if shown["own"] and shown["drawn"] and shown["selectable"] and shown["id"] not in own:
            yield f"own {shown} is missing"


def _sighting_faults(observation, screens, names):
    for other in (other for other in observation.others if other.owner == "enemy"):
        shown = screens[other.seen_tick].actors.get(other.id)
        if not (shown and shown["drawn"]):
            yield f"unseen {other} is reported"
        elif not (shown["looks_hostile"] and _looks_like(other, shown, names)):
            yield f"{other} looks like {shown}"
    in_sight = {other.id for other in observation.others if other.seen_tick == observation.tick}
    for shown in screens[observation.tick].actors.values():
        is_plain_enemy = not shown["own"] and shown["looks_hostile"] and shown["selectable"]
        if is_plain_enemy and shown["drawn"] and shown["id"] not in in_sight:
            yield f"{shown} is on the screen, but not reported"


def _event_faults(observation, screens, names):
    for event in observation.events:
        before = screens[event.tick - 1].actors.get(event.actor)
        after, dying = (part.get(event.actor) for part in screens[event.tick])
        was_own, is_own = (bool(shown and shown["own"]) for shown in (before, after))
        seen_to_die = dying and not dying["own"] and (dying["drawn"] or (before and before["drawn"]))
        is_true = {
            "killed": seen_to_die and names[event.type] == dying["label"],
            "lost": was_own and not is_own,
            "attacked": was_own or is_own,
            "completed": is_own,
            "captured": is_own and not was_own,
        }[event.kind]
        if not is_true:
            yield f"unseen {event} is reported"
