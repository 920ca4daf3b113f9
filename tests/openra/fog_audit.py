"""Holds observations against what the engine draws for the same player when it plays the replay."""

from collections import defaultdict

import orjson

from decision_ra.engines.openra.process import passing_log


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
    cells = defaultdict(list)
    for slot, observation in observations:
        for tick in {observation.tick, *(other.seen_tick for other in observation.others)}:
            cells[tick, slot] += []
        for event in observation.events:
            cells[event.tick - 1, slot] += []
            cells[event.tick, slot].append(event.cell)
    glances = [{"tick": tick, "slot": slot, "cells": cells[tick, slot]} for tick, slot in sorted(cells)]
    screens = defaultdict(dict)
    with passing_log() as log, witness.bridge.start("witness", log) as process:
        process.send({"replay": str(replay.absolute()), "glances": glances})
        for glance in glances:
            reply = orjson.loads(process.receive())
            actors = {actor["id"]: actor for actor in reply["actors"]}
            screens[glance["slot"]][glance["tick"]] = actors, {tuple(cell) for cell in reply["lit"]}
    return screens


def _looks_like(actor, shown, names):
    return (names[actor.type], list(actor.cell), actor.health) == (
        shown["label"],
        shown["cell"],
        shown["health"],
    )


def _own_faults(observation, screens, names):
    actors, _ = screens[observation.tick]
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
        shown = screens[other.seen_tick][0].get(other.id)
        if not (shown and shown["drawn"]):
            yield f"unseen {other} is reported"
        elif not (shown["looks_hostile"] and _looks_like(other, shown, names)):
            yield f"{other} looks like {shown}"
    in_sight = {other.id for other in observation.others if other.seen_tick == observation.tick}
    for shown in screens[observation.tick][0].values():
        is_plain_enemy = not shown["own"] and shown["looks_hostile"] and shown["selectable"]
        if is_plain_enemy and shown["drawn"] and shown["id"] not in in_sight:
            yield f"{shown} is on the screen, but not reported"


def _event_faults(observation, screens, names):
    for event in observation.events:
        before = screens[event.tick - 1][0].get(event.actor)
        after, lit = screens[event.tick][0].get(event.actor), screens[event.tick][1]
        was_own, is_own = (bool(shown and shown["own"]) for shown in (before, after))
        # Sight can change within the tick of a death, so the screen before it or the fog after it may tell.
        seen_to_die = before and not was_own and not after and (before["drawn"] or event.cell in lit)
        is_true = {
            "killed": seen_to_die and names[event.type] == before["label"],
            "lost": was_own and not is_own,
            "attacked": was_own or is_own,
            "completed": is_own,
            "captured": is_own and not was_own,
        }[event.kind]
        if not is_true:
            yield f"unseen {event} is reported"
