"""A side's queues: what the engine works on, what is held back, and where buildings are to go."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, groupby
from math import dist
from typing import NamedTuple

from decision_ra.commander.placement import AS_ASKED, SitePlanner, missed_by
from decision_ra.commander.repeats import Repeats
from decision_ra.commander.schema import MAX_QUEUE_LENGTH
from decision_ra.commander.state import SideState, tally
from decision_ra.commander.terrain import cell_text, centre
from decision_ra.game.base import Cell, ticks_to_next_turn
from decision_ra.game.observation import QueueItem
from decision_ra.game.order import Order, Refusal
from decision_ra.game.rules import QueueName, Requirement

MAX_TURNS_STUCK = 2
REFILL_MARGIN_TICKS = 40


class Spot(NamedTuple):
    asked: Cell
    named: Cell | None = None
    """The top-left cell of the site that the player was told of, because none was near."""


@dataclass(eq=False)
class PendingItem:
    """One item that was ordered and has not been given to the engine yet."""

    item: str
    spot: Spot | None = None
    turns_stuck: int = 0


class ProductionQueues:
    """Every ordered item is pending at first, so that later commands of the same reply can still undo it."""

    def __init__(self, state: SideState) -> None:
        self._state = state
        self.pending: list[PendingItem] = []
        self.queues: dict[QueueName, list[QueueItem]] = {}
        self.buildable: dict[str, None] = {}
        self.deploying: set[int] = set()
        self.sold: set[int] = set()
        """Both hold the engine's ids."""
        self.repeats = Repeats()
        self._spots: dict[str, list[Spot | None]] = {}
        """For each building in the engine's queues, where it was asked for."""

    def update(self) -> None:
        """Read the queues from the latest observation."""
        seen = self._state.seen
        buildable = dict.fromkeys(item for queue in seen.queues for item in queue.buildable)
        for item in self.started():
            if item not in buildable and (missing := self.lacks(item, self.standing())):
                self._state.notices.append(
                    f"Without {describe_needs(missing)}, any queued {item} was cancelled."
                )
        self.buildable = buildable
        self.queues = {queue.name: list(queue.items) for queue in seen.queues}
        for event in seen.events:
            if event.kind == "completed" and self._spots.get(event.type):
                self._spots[event.type].pop(0)

    def drop_stale(self) -> None:
        """At a turn, when all earlier orders have taken effect: forget what can no longer happen."""
        self.sold &= {actor.id for actor in self._state.seen.own}
        under_way = [actor for actor in self._state.seen.own if actor.id in self.deploying]
        for actor in under_way:
            if actor.activity == "idle":
                self._state.notices.append(
                    f"Your {actor.type} could not deploy: something is in the way. Deploy it at another x, y."
                )
        self.deploying = {actor.id for actor in under_way if actor.activity != "idle"}
        queued = self.started()
        self._spots = {item: spots[-queued[item] :] for item, spots in self._spots.items() if queued[item]}
        standing = self.standing()
        for entry, waits_for in self.holds():
            stuck = waits_for == entry.item or (not waits_for and not self.lacks(entry.item, standing))
            entry.turns_stuck = entry.turns_stuck + 1 if stuck else 0
        if dropped := self.prune():
            self._state.notices.append(dropped)

    def started(self) -> Counter[str]:
        """The items in the engine's queues."""
        return Counter(entry.item for queue in self.queues.values() for entry in queue)

    def standing(self) -> set[str]:
        return {actor.type for actor in self._state.seen.own if actor.id not in self.sold}

    def _certain(self) -> set[str]:
        """The types that the side owns, or will own without any pending item."""
        kinds = (self._state.kind(actor) for actor in self._state.seen.own if actor.id in self.deploying)
        deployed = {kind.deploys_into for kind in kinds if kind.deploys_into}
        return self.standing() | deployed | set(self.started())

    def expected(self) -> set[str]:
        return self._certain() | {entry.item for entry in self.pending}

    def lacks(self, item: str, present: set[str]) -> list[Requirement]:
        return [choices for choices in self._state.tech.get(item, ()) if present.isdisjoint(choices)]

    def unmet(self, item: str, present: set[str]) -> list[Requirement]:
        """Like `lacks`, but trusts the engine, for which a captured building may do as well."""
        return [] if item in self.buildable and not self.sold else self.lacks(item, present)

    def ordered(self, queue: QueueName | None) -> list[str]:
        waiting = [entry.item for entry in self.pending if self._state.kind(entry.item).queue == queue]
        return [entry.item for entry in (self.queues.get(queue, []) if queue else [])] + waiting

    def busy_queues(self) -> set[QueueName]:
        held = (self._state.kind(entry.item).queue for entry in self.pending)
        return {name for name, queue in self.queues.items() if queue}.union(filter(None, held))

    def owed(self) -> int:
        """What all that is queued or held has still to cost."""
        kind = self._state.kind
        queued = (entry for queue in self.queues.values() for entry in queue)
        started = sum(kind(entry.item).cost * (100 - entry.progress) // 100 for entry in queued)
        return started + sum(kind(entry.item).cost for entry in self.pending)

    def power_ahead(self) -> list[int]:
        """The spare power with all ordered defences, and then after each ordered building."""
        seen = self._state.seen
        defences = sum(self._state.kind(item).power for item in self.ordered("defense"))
        changes = (self._state.kind(item).power for item in self.ordered("building"))
        return list(accumulate(changes, initial=seen.power_provided - seen.power_drained + defences))

    def holds(self) -> list[tuple[PendingItem, str | None]]:
        """Each pending item with what it waits for, or None if it can start. Buildings keep their order."""
        standing = self.standing()
        holds: list[tuple[PendingItem, str | None]] = []
        building_ahead = None
        for entry in self.pending:
            waits_for = describe_needs(self.unmet(entry.item, standing)) or None
            if not waits_for and entry.item not in self.buildable:
                waits_for = entry.item
            if self._state.kind(entry.item).queue == "building":
                waits_for = waits_for or building_ahead
                building_ahead = f"its turn after {entry.item}" if waits_for else None
            holds.append((entry, waits_for))
        return holds

    def prune(self) -> str | None:
        """Drop the pending items that wait for something that is not coming, and say which."""
        present = self._certain()
        kept: list[PendingItem] = []
        dropped: Counter[str] = Counter()
        for entry in self.pending:
            if entry.turns_stuck >= MAX_TURNS_STUCK or self.unmet(entry.item, present):
                dropped[entry.item] += 1
            else:
                kept.append(entry)
                present.add(entry.item)
        self.pending = kept
        return f"Dropped, as a prerequisite is no longer coming: {tally(dropped)}." if dropped else None

    def withdraw(self, item: str, count: int) -> int:
        """Remove the last `count` pending items of a type, and return how many there were."""
        withdrawn = [entry for entry in self.pending if entry.item == item][::-1][:count]
        self.pending = [entry for entry in self.pending if entry not in withdrawn]
        return len(withdrawn)

    def cancel(self, item: str, count: int) -> Refusal | None:
        """Cancel the last of an item in the engine's queue, or return why not."""
        if refusal := self._state.submit(Order(kind="cancel", item=item, count=count)):
            return refusal
        for queue in self.queues.values():
            for index in [index for index, entry in enumerate(queue) if entry.item == item][::-1][:count]:
                del queue[index]
        del self._spots.get(item, [])[-count:]
        return None

    def start(self) -> None:
        """Start the pending items that can start, and then repeats where a queue would run dry."""
        startable = [entry for entry, waits_for in self.holds() if not waits_for]
        for item, run in groupby(startable, key=lambda entry: entry.item):
            batch = list(run)
            kind = self._state.kind(item)
            if kind.queue and self._produce(kind.queue, item, len(batch)):
                self.pending = [entry for entry in self.pending if entry not in batch]
                if kind.is_structure:
                    self._spots.setdefault(item, []).extend(entry.spot for entry in batch)
        for name in self.queues:
            self._refill(name)

    def ready(self) -> list[str]:
        return [
            queue[0].item
            for queue in self.queues.values()
            if queue and queue[0].ready and self._state.kind(queue[0].item).is_structure
        ]

    def site(self, item: str, planner: SitePlanner) -> Cell | None:
        """A site that the player was told of holds, unless a clearly nearer one has opened since."""
        kind, sites, spot = self._state.kind(item), self._state.sites(item), self._spot(item)
        site = planner.choose(kind, sites, spot and spot.asked)
        if not (site and spot and spot.named):
            return site
        named = centre(kind, spot.named)
        if _is_clearly_nearer(centre(kind, site), named, spot.asked):
            return site
        return planner.choose(kind, {spot.named}.intersection(sites), named) or planner.choose(
            kind, sites, named
        )

    def _spot(self, item: str) -> Spot | None:
        return next(iter(self._spots.get(item, ())), None)

    def place(self) -> list[str]:
        """Place the buildings that are ready, and return those that found a site."""
        placed = []
        if ready := self.ready():
            planner = SitePlanner(self._state)
            for item in ready:
                site = self.site(item, planner)
                if site and not self._state.submit(Order(kind="place", item=item, cell=site)):
                    planner.add(self._state.kind(item), site)
                    placed.append(item)
                    self._explain_site(item, site)
        return placed

    def _explain_site(self, item: str, site: Cell) -> None:
        kind, spot = self._state.kind(item), self._spot(item)
        if spot is None or not (miss := missed_by(kind, site, spot.asked)):
            return
        why = "no nearer site was allowed and free"
        if spot.named and missed_by(kind, site, named := centre(kind, spot.named)):
            is_nearer = _is_clearly_nearer(centre(kind, site), named, spot.asked)
            change = "a nearer one had opened" if is_nearer else "it was taken or out of reach by then"
            why = f"not to the site at {cell_text(named)}, since {change}"
        self._state.mention(f"Your {item} went to {miss}: {why}.")

    def repeat_waits_for(self, item: str) -> str | None:
        """Why a repeated unit cannot be made now."""
        if missing := self.unmet(item, self.standing()):
            return describe_needs(missing)
        if limit := self._state.kind(item).build_limit:
            owned = sum(actor.type == item for actor in self._state.seen.own)
            if owned + self.started()[item] >= limit:
                return f"room under its limit of {limit}"
        return None if item in self.buildable else item

    def _refill(self, name: QueueName) -> None:
        """Add only enough to last until the next turn, so that a later order has little ahead of it."""
        state, queue = self._state, self.queues[name]
        items = [item for item in self.repeats.counts if state.kind(item).queue == name]
        if not items:
            return
        # More producers make a queue up to twice as fast.
        speed = min(2, sum(name in state.kind(actor).produces for actor in state.seen.own)) or 1
        needed = (ticks_to_next_turn(state.seen.tick) + REFILL_MARGIN_TICKS) * speed
        needed -= sum(state.kind(entry.item).build_ticks * (100 - entry.progress) // 100 for entry in queue)
        while needed > 0 and len(queue) < MAX_QUEUE_LENGTH:
            items = [item for item in items if not self.repeat_waits_for(item)]
            if not items:
                return
            item = self.repeats.take(items)
            if self._produce(name, item, 1):
                needed -= state.kind(item).build_ticks
            else:
                items.remove(item)

    def _produce(self, name: QueueName, item: str, count: int) -> bool:
        if self._state.submit(Order(kind="produce", item=item, count=count)):
            return False
        self.queues.setdefault(name, []).extend([QueueItem(item=item)] * count)
        return True


def _is_clearly_nearer(cell: Cell, other: Cell, goal: Cell) -> bool:
    return dist(cell, goal) < dist(other, goal) - AS_ASKED


def describe_needs(requirements: list[Requirement]) -> str:
    return " and ".join("/".join(choices) for choices in requirements)
