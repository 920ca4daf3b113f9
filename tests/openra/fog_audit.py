"""Holds observations against what the engine draws for the same player when it plays the replay."""

import math
from collections import defaultdict
from typing import NamedTuple, get_args

import orjson

from decision_ra.game.observation import Direction

REACH = 11
"""The engine moves a goal by up to 10 cells, to one that is free."""


class Screen(NamedTuple):
    actors: dict
    dying: dict
    ghosts: list
    """The ids of the buildings that are drawn under the fog."""
    shots: list
    figures: dict


def audit(witness, replay, rules, observations):
    """Every way in which the observations, as (slot, observation) pairs, are not what a human saw."""
    return faults(watch(witness, replay, observations), rules, observations)


def faults(screens, rules, observations):
    names = {type_id: actor_type.name for type_id, actor_type in rules.actors.items()}
    found, earlier, seen_to_die = [], {}, defaultdict(dict)
    for slot, observation in observations:
        seen_to_die[slot].update((e.actor, e) for e in observation.events if e.kind == "killed")
        of_side = screens[slot]
        found += [
            f"{slot} at tick {observation.tick}: {fault}"
            for fault in (
                *_own_faults(observation, of_side, names),
                *_order_faults(observation, of_side[observation.tick]),
                *_sighting_faults(observation, of_side, names),
                *_memory_faults(observation, earlier.get(slot, observation), of_side[observation.tick]),
                *_event_faults(observation, of_side, names),
                *_attacker_faults(observation, of_side, names, seen_to_die[slot]),
                *_figure_faults(observation, of_side[observation.tick].figures),
                *_sum_faults(observation, earlier.get(slot, observation), rules),
            )
        ]
        earlier[slot] = observation
    return found


def watch(witness, replay, observations):
    moments = set()
    for slot, observation in observations:
        ticks = [observation.tick, *(other.seen_tick for other in observation.others)]
        ticks += [event.tick - back for event in observation.events for back in (0, 1)]
        ticks += [event.tick - 2 for event in observation.events if _points_at_a_shot(event.attacker)]
        moments.update((tick, slot) for tick in ticks)
    observed = {(observation.tick, slot) for slot, observation in observations}
    glances = [
        {"tick": tick, "slot": slot, "detailed": (tick, slot) in observed} for tick, slot in sorted(moments)
    ]
    screens = defaultdict(dict)
    with witness.bridge.start("witness") as process:
        process.send({"replay": str(replay.absolute()), "glances": glances})
        for glance in glances:
            reply = orjson.loads(process.receive())
            by_id = {part: {actor["id"]: actor for actor in reply[part]} for part in ("actors", "dying")}
            screens[glance["slot"]][glance["tick"]] = Screen(**reply | by_id)
    return screens


def _looks_like(actor, shown, names):
    # A spy's tooltip shows his disguise to his owner too.
    looks = getattr(actor, "disguise", None) or actor
    return (names[looks.type], list(actor.cell), actor.health) == (
        shown["label"],
        shown["cell"],
        shown["health"],
    )


def _own_faults(observation, screens, names):
    actors = screens[observation.tick].actors
    own = {actor.id: actor for actor in observation.own}
    for actor in own.values():
        shown = actors.get(actor.id)
        if not (shown and shown["own"] and _looks_like(actor, shown, names)):
            yield f"own {actor} is {shown}"
        elif shown["wears_enemy_colour"] != bool(actor.disguise and actor.disguise.owner == "enemy"):
            yield f"the disguise of {actor} has another colour"
        elif actor.task and (shown["is_idle"] or (actor.task == "rearming" and actor.ammo == actor.max_ammo)):
            yield f"the task of {actor} is false"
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
        after, dying = (part.get(event.actor) for part in screens[event.tick][:2])
        was_own, is_own = (bool(shown and shown["own"]) for shown in (before, after))
        seen_to_die = dying and not dying["own"] and (dying["drawn"] or (before and before["drawn"]))
        is_true = {
            "killed": seen_to_die and names[event.type] == dying["label"],
            "lost": was_own and not is_own,
            "attacked": was_own or is_own,
            "completed": is_own,
            "captured": is_own and not was_own,
            "infiltrated": event.kind == "infiltrated" and _was_infiltrated(event, screens, names),
            "robbed": event.kind == "robbed" and is_own and _went_in(event, screens, own=False),
        }[event.kind]
        if not is_true:
            yield f"unseen {event} is reported"


def _went_in(event, screens, *, own):
    """Whether a unit that was at the building has left the world alive."""
    before, after = screens[event.tick - 1], screens[event.tick]
    building = before.actors[event.actor]["point"]
    return any(
        shown["own"] == own and math.dist(shown["point"], building) < 3
        for actor, shown in before.actors.items()
        if actor not in after.actors and actor not in after.dying
    )


def _was_infiltrated(event, screens, names):
    before, after = screens[event.tick - 1], screens[event.tick]
    shown = before.actors[event.actor]
    received = after.figures["earned"] - before.figures["earned"]
    return (
        _went_in(event, screens, own=True)
        and shown["drawn"]
        and shown["label"] == names[event.type]
        and (0 < event.credits <= received if event.gain == "credits" else not event.credits)
    )


def _order_faults(observation, screen):
    known = {actor.id for actor in (*observation.own, *observation.others)}
    for actor in (actor for actor in observation.own if actor.id in screen.actors):
        shown = screen.actors[actor.id]
        if actor.target and actor.target not in known.intersection(end["id"] for end in shown["lines"]):
            yield f"no line is drawn to the target of {actor}"
        for cell in actor.waypoints:
            if not any(math.dist(cell, end["point"]) <= REACH for end in shown["lines"]):
                yield f"no line is drawn to a waypoint of {actor}"
        if [rider.id for rider in actor.cargo] != shown["cargo"]:
            yield f"the cargo of {actor} is {shown['cargo']}"
        if [actor.ammo, actor.max_ammo] != shown["ammo"]:
            yield f"the ammunition of {actor} is {shown['ammo']}"


def _memory_faults(observation, earlier, screen):
    """The seat calls a building gone when it is forgotten, so that must not come before a human knows."""
    known = {actor.id for actor in (*observation.own, *observation.others)}
    for other in earlier.others:
        if other.id not in known and other.id in screen.ghosts:
            yield f"{other} is forgotten, but is still drawn under the fog"


def _attacker_faults(observation, screens, names, seen_to_die):
    for event in (event for event in observation.events if event.attacker):
        attacker, before, after = event.attacker, screens[event.tick - 1], screens[event.tick]
        looks = (before.actors, after.actors, after.dying)
        if attacker.blame == "enemy":
            shown = [look[attacker.id] for look in looks if attacker.id in look]
            shown = [each for each in shown if each["drawn"] and each["looks_hostile"]]
            origins = [each["point"] for each in shown if each["label"] == names[attacker.type]]
            if (
                (death := seen_to_die.get(attacker.id))
                and death.tick <= event.tick
                and death.type == attacker.type
            ):
                origins += [each["point"] for each in [screens[death.tick].dying.get(attacker.id)] if each]
            if not origins:
                yield f"the unseen attacker of {event} is named"
        else:
            if attacker.id or (attacker.type and not _was_own(attacker, event.tick, screens, names)):
                yield f"the unseen attacker of {event} is named"
            # A shell is no longer drawn in the tick before it explodes.
            lately = [screens[tick] for tick in range(event.tick - 2, event.tick + 1) if tick in screens]
            origins = [shot["from"] for screen in lately for shot in screen.shots if not shot["own"]]
        # A passenger dies where its transport is.
        places = [(event.cell[0] + 0.5, event.cell[1] + 0.5)]
        places += [look[event.actor]["point"] for look in looks if event.actor in look]
        if attacker.direction and not any(
            _lies_towards(attacker.direction, place, origin) for place in places for origin in origins
        ):
            yield f"nothing is drawn in the direction of {event}"


def _was_own(attacker, tick, screens, names):
    earlier = (shown for then, screen in screens.items() if then <= tick for shown in screen.actors.values())
    return attacker.blame == "own" and any(a["own"] and a["label"] == names[attacker.type] for a in earlier)


def _points_at_a_shot(attacker):
    return attacker and attacker.blame == "unseen" and attacker.direction


def _lies_towards(direction, here, there):
    """With some slack, since both move during the tick."""
    bearing = math.degrees(math.atan2(there[0] - here[0], here[1] - there[1]))
    return abs((bearing - 45 * get_args(Direction).index(direction) + 180) % 360 - 180) < 35


def _sum_faults(observation, earlier, rules):
    """The events are checked against the screen, so a sum that follows from them gives nothing away."""
    seen = sum(rules.actors[event.type].cost for event in observation.events if event.kind == "killed")
    if not 0 <= observation.ledger.value_destroyed - earlier.ledger.value_destroyed <= seen:
        yield "the ledger counts a kill that was not seen"
    if not set(observation.ore_seen) <= set(observation.ore):
        yield "ore is seen that is not known"


def _figure_faults(observation, figures):
    """The ledger is on no player's screen. What it owns and lost must be its row of the spectators' table."""
    ledger = observation.ledger
    owned = ledger.score - ledger.value_destroyed
    if (ledger.value_lost, owned) != (figures["deaths_cost"], figures["assets_value"]):
        yield f"the ledger {ledger} is not {figures}"
    if observation.power_outage != figures["outage"]:
        yield "the power outage is wrong"
    if observation.earned > figures["earned"]:
        yield "more is earned than came in"
    if any(power.paused != (power.name in figures["unpowered"]) for power in observation.support_powers):
        yield "a support power's pause is wrong"
