"""What one side knows at present, under its own ids."""

from collections import Counter
from collections.abc import Iterable
from math import dist

from decision_ra.commander.command import ItemNames
from decision_ra.commander.orders import Step, UnitOrders
from decision_ra.commander.schema import MAX_GROUPS
from decision_ra.commander.terrain import centre, terrain_of
from decision_ra.engines.protocol import Engine
from decision_ra.game.base import Cell, Slot
from decision_ra.game.observation import Actor, Observation, ObservedEvent, OwnActor, Passenger, Sighting
from decision_ra.game.order import Order, Refusal
from decision_ra.game.rules import ActorType
from decision_ra.records.log import Situation

BLOCK = 1000
IDS_SHOWN = 8


class Numbering:
    """A player's own ids, so that gaps in the engine's ids reveal nothing.

    They are given in order of first mention, in every other block of a thousand: 1-999, 2001-2999, ...
    """

    def __init__(self, first_block: int) -> None:
        self._first_block = first_block
        self._numbers: dict[int, int] = {}

    def of(self, engine_id: int) -> int:
        if engine_id not in self._numbers:
            block, position = divmod(len(self._numbers), BLOCK - 1)
            self._numbers[engine_id] = (self._first_block + 2 * block) * BLOCK + position + 1
        return self._numbers[engine_id]

    def known(self, engine_id: int) -> int | None:
        return self._numbers.get(engine_id)


def spans(ids: Iterable[int]) -> str:
    """As in `#3-6,9`."""
    runs: list[list[int]] = []
    for number in sorted(ids):
        if runs and runs[-1][1] == number - 1:
            runs[-1][1] = number
        else:
            runs.append([number, number])
    return "#" + ",".join(str(first) if first == last else f"{first}-{last}" for first, last in runs)


class SideState:
    seen: Observation

    def __init__(self, engine: Engine, slot: Slot, faction: str) -> None:
        self._engine = engine
        self._slot = slot
        self.rules = engine.rules()
        self.tech = self.rules.factions[faction].tech
        self.terrain = terrain_of(engine.map(), slot)
        self.names = ItemNames(self.rules, faction)
        self._own_ids = Numbering(first_block=0)
        self._other_ids = Numbering(first_block=1)
        self.own: dict[int, OwnActor] = {}
        self.others: dict[int, Sighting] = {}
        self.aboard: dict[int, tuple[Passenger, int]] = {}
        """Own units that are inside something, each with the id of what it is in."""
        self.enemy_types: set[str] = set()
        """All that were seen so far."""
        self._enemy_buildings: dict[int, Sighting] = {}
        self.groups: dict[str, list[int]] = {}
        self.forces: dict[str, list[int]] = {}
        """The members of the forces in the last briefing, by label."""
        self.events: list[ObservedEvent] = []
        self.orders = UnitOrders()
        self.ore_seen: dict[Cell, int] = {}
        """When each cell of ore was last seen. The map shows the others as they were at tick 0."""
        self.retreat_below: dict[int, int] = {}
        """The percentage for each unit that will retreat by itself, by the engine's id."""
        self.gathering: dict[int, str] = {}
        """The new units that wait for more, by the engine's id, each with the group that it is for."""
        self.waiting_for: dict[int, int] = {}
        """For each unit that a march holds back, the unit that it waits for. Both are the engine's ids."""
        self.notices: list[str] = []
        """Alerts for the next briefing."""
        self.minor_notices: set[str] = set()
        """Those of them that do not end a `wait`."""

    def mention(self, notice: str) -> None:
        self.notices.append(notice)
        self.minor_notices.add(notice)

    def observe(self) -> None:
        self.seen = self._engine.observe(self._slot)
        self.events += self.seen.events
        self.ore_seen.update(dict.fromkeys(self.seen.ore_seen, self.seen.tick))
        enemies = [other for other in self.seen.others if other.owner == "enemy"]
        self.enemy_types.update(other.type for other in enemies)
        for event in self.seen.events:
            if event.kind == "killed":
                self.enemy_types.add(event.type)
            elif event.attacker and event.attacker.blame == "enemy" and event.attacker.type:
                self.enemy_types.add(event.attacker.type)
        self._notice_gone({other.id: other for other in enemies if self.kind(other).is_structure})

    def _notice_gone(self, buildings: dict[int, Sighting]) -> None:
        """The engine forgets a building when its place is seen without it."""
        explained = {event.actor for event in self.events if event.kind in ("killed", "captured")}
        gone = self._enemy_buildings.keys() - buildings.keys() - explained
        self.events += [
            ObservedEvent(kind="gone", tick=self.seen.tick, actor=last.id, type=last.type, cell=last.cell)
            for last in sorted((self._enemy_buildings[key] for key in gone), key=lambda last: last.cell)
        ]
        self._enemy_buildings = buildings

    def number_actors(self) -> None:
        self.own = dict(sorted((self._own_ids.of(actor.id), actor) for actor in self.seen.own))
        # The order of the engine's ids would tell which of the enemy's units is the older.
        others = sorted(
            self.seen.others, key=lambda s: (self.terrain.sort_key(s.cell), s.type, s.health, s.seen_tick)
        )
        self.others = dict(sorted((self._other_ids.of(other.id), other) for other in others))
        # The soldier who comes with a pillbox has no id, and counts as a part of it until he steps out.
        self.aboard = {
            unit: (rider, carrier)
            for carrier, actor in self.own.items()
            for rider in actor.cargo
            if (unit := self._own_ids.known(rider.id))
        }
        self._update_groups()

    def number_of(self, engine_id: int) -> int | None:
        """The player's id of an actor in `own` or `others`."""
        own, other = self._own_ids.known(engine_id), self._other_ids.known(engine_id)
        return own if own in self.own else other if other in self.others else None

    def former_number(self, engine_id: int) -> int | None:
        """The id under which another's actor was listed, if it ever was."""
        return self._other_ids.known(engine_id)

    def _has_unit(self, unit: int) -> bool:
        return unit in self.own or unit in self.aboard

    def _update_groups(self) -> None:
        living = {name: list(filter(self._has_unit, units)) for name, units in self.groups.items()}
        self.notices += [f"Group {name} has no units left." for name, units in living.items() if not units]
        self.groups = {name: units for name, units in living.items() if units}

    def join(self, group: str, engine_id: int) -> bool:
        """Add a new unit to a group. Unlike `own`, this and `members` also work between turns."""
        if group not in self.groups and len(self.groups) >= MAX_GROUPS:
            self.notices.append(f"New units cannot join {group}: you have {MAX_GROUPS} other groups.")
            return False
        self.groups.setdefault(group, []).append(self._own_ids.of(engine_id))
        return True

    def members(self, group: str) -> list[OwnActor]:
        units = set(self.groups.get(group, ()))
        return [actor for actor in self.seen.own if self._own_ids.known(actor.id) in units]

    def kind(self, actor: Actor | str) -> ActorType:
        item = actor if isinstance(actor, str) else actor.type
        return self.rules.actors.get(item) or ActorType(id=item, name=item, category="other")

    def position(self, actor: Actor | ObservedEvent) -> Cell:
        kind = self.kind(actor.type)
        return centre(kind, actor.cell) if kind.is_structure else actor.cell

    def in_sight(self, other: Sighting) -> bool:
        return other.seen_tick == self.seen.tick

    def situation(self) -> Situation:
        home, enemy = self.terrain.start, self.terrain.enemy_start
        far = (
            self.kind(each) for each in self.seen.own if 2 * dist(each.cell, enemy) <= dist(each.cell, home)
        )
        return Situation(
            queues={queue.name: len(queue.items) for queue in self.seen.queues},
            enemy_buildings=len(self._enemy_buildings),
            attackers=sum(bool(kind.weapons) and not kind.is_structure for kind in far),
        )

    def describe(self, units: Iterable[int]) -> str:
        """As in `4 3tnk, 10 e1`."""
        return tally(Counter(self.own[unit].type for unit in units))

    def name(self, engine_ids: Iterable[int]) -> str:
        """As in `3 v2rl #7-9`, of those that are in `own`."""
        units = [number for unit in dict.fromkeys(engine_ids) if (number := self.number_of(unit))]
        ids = f" {spans(units)}" if 0 < len(units) <= IDS_SHOWN else ""
        return self.describe(units) + ids

    def submit(self, order: Order, serial: int | None = None) -> Refusal | None:
        refusal = self._engine.submit(self._slot, order)
        if refusal is None and not order.dry_run:
            self.orders.add(order, self.seen.tick, serial)
        return refusal

    def follow(self, unit: int, steps: Iterable[Step], *, queued: bool = False) -> bool:
        """Give a unit the orders that others have. Returns whether the engine took them all."""
        for place, step in enumerate(steps):
            order = step.order.model_copy(update={"actors": (unit,), "queued": queued or place > 0})
            if self.submit(order, step.serial):
                return False
        return True

    def steer(self, unit: int, orders: Iterable[Order]) -> list[Refusal | None]:
        """Send orders that serve those which the unit was given, and so do not replace them in `orders`."""
        self.orders.last_tick = self.seen.tick
        return [
            self._engine.submit(self._slot, order.model_copy(update={"actors": (unit,), "queued": place > 0}))
            for place, order in enumerate(orders)
        ]

    def sites(self, item: str) -> tuple[Cell, ...]:
        return self._engine.building_sites(self._slot, item)


def tally(counts: dict[str, int]) -> str:
    return ", ".join(f"{count} {item}" for item, count in counts.items())
