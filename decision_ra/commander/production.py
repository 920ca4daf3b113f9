"""A side's queues: what the engine works on, what is held back, and where buildings are to go."""

from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, groupby

from decision_ra.commander.board import Board, tally
from decision_ra.commander.placement import Planner
from decision_ra.game.base import Cell
from decision_ra.game.observation import QueueItem
from decision_ra.game.order import Order
from decision_ra.game.rules import ActorType, QueueName, Requirement

PATIENCE_TURNS = 2


@dataclass(eq=False)
class Wish:
    """One item that was ordered and has not been given to the engine yet."""

    item: str
    near: Cell | None = None
    turns_stuck: int = 0


class Production:
    """Every item starts as a wish, so that later commands of the same reply can still undo it."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self.wishes: list[Wish] = []
        self.queues: dict[QueueName, list[QueueItem]] = {}
        self.buildable: dict[str, None] = {}
        self.deploying: set[int] = set()
        self.sold: set[int] = set()
        """Both hold the engine's ids."""
        self.rally: Cell | None = None
        """For the barracks and factories that are yet to be built."""
        self.rallied: set[int] = set()
        self._new_harvesters: set[int] = set()
        self._spots: dict[str, list[Cell | None]] = {}
        """For each building in the engine's queues, where it was asked for."""

    def update(self) -> None:
        """Take in the board's new observation."""
        seen = self._board.seen
        buildable = dict.fromkeys(item for queue in seen.queues for item in queue.buildable)
        for item in dict.fromkeys(entry.item for queue in self.queues.values() for entry in queue):
            if item not in buildable and (missing := self.lacks(item, self.standing())):
                self._board.notices.append(f"Without {wording(missing)}, any queued {item} was cancelled.")
        self.buildable = buildable
        self.queues = {queue.name: list(queue.items) for queue in seen.queues}
        for event in seen.events:
            if event.kind == "completed" and "harvest" in self._board.kind(event.type).abilities:
                self._new_harvesters.add(event.actor)
            if event.kind == "completed" and self._spots.get(event.type):
                self._spots[event.type].pop(0)

    def review(self) -> None:
        """At a turn, when all earlier orders have taken effect: forget what can no longer happen."""
        self.sold &= {actor.id for actor in self._board.seen.own}
        under_way = [actor for actor in self._board.seen.own if actor.id in self.deploying]
        for actor in under_way:
            if actor.activity == "idle":
                self._board.notices.append(
                    f"Your {actor.type} could not deploy: something is in the way. Deploy it at another x, y."
                )
        self.deploying = {actor.id for actor in under_way if actor.activity != "idle"}
        queued = Counter(entry.item for queue in self.queues.values() for entry in queue)
        self._spots = {item: spots[-queued[item] :] for item, spots in self._spots.items() if queued[item]}
        standing = self.standing()
        for wish, waits_for in self.holds():
            stuck = waits_for == wish.item or (not waits_for and not self.lacks(wish.item, standing))
            wish.turns_stuck = wish.turns_stuck + 1 if stuck else 0
        if dropped := self.prune():
            self._board.notices.append(dropped)

    def standing(self) -> set[str]:
        return {actor.type for actor in self._board.seen.own if actor.id not in self.sold}

    def _promised(self) -> set[str]:
        """What stands, or comes without any wish."""
        kinds = (self._board.kind(actor) for actor in self._board.seen.own if actor.id in self.deploying)
        deployed = {kind.deploys_into for kind in kinds if kind.deploys_into}
        return self.standing() | deployed | {entry.item for queue in self.queues.values() for entry in queue}

    def expected(self) -> set[str]:
        return self._promised() | {wish.item for wish in self.wishes}

    def lacks(self, item: str, present: set[str]) -> list[Requirement]:
        return [choices for choices in self._board.tech.get(item, ()) if present.isdisjoint(choices)]

    def unmet(self, item: str, present: set[str]) -> list[Requirement]:
        """Like `lacks`, but trusts the engine, for which a captured building may do as well."""
        return [] if item in self.buildable and not self.sold else self.lacks(item, present)

    def ordered(self, queue: QueueName | None) -> list[str]:
        wished = [wish.item for wish in self.wishes if self._board.kind(wish.item).queue == queue]
        return [entry.item for entry in (self.queues.get(queue, []) if queue else [])] + wished

    def power_ahead(self) -> list[int]:
        """The spare power with all ordered defences, and then after each ordered building."""
        seen = self._board.seen
        defences = sum(self._board.kind(item).power for item in self.ordered("defense"))
        changes = (self._board.kind(item).power for item in self.ordered("building"))
        return list(accumulate(changes, initial=seen.power_provided - seen.power_drained + defences))

    def holds(self) -> list[tuple[Wish, str | None]]:
        """Each wish with what it waits for, or None if it can start. Buildings keep their order."""
        standing = self.standing()
        holds: list[tuple[Wish, str | None]] = []
        building_ahead = None
        for wish in self.wishes:
            waits_for = wording(self.unmet(wish.item, standing)) or None
            if not waits_for and wish.item not in self.buildable:
                waits_for = wish.item
            if self._board.kind(wish.item).queue == "building":
                waits_for = waits_for or building_ahead
                building_ahead = f"its turn after {wish.item}" if waits_for else None
            holds.append((wish, waits_for))
        return holds

    def prune(self) -> str | None:
        """Drop the wishes that wait for something that is not coming, and say which."""
        present = self._promised()
        kept: list[Wish] = []
        dropped: Counter[str] = Counter()
        for wish in self.wishes:
            if wish.turns_stuck >= PATIENCE_TURNS or self.unmet(wish.item, present):
                dropped[wish.item] += 1
            else:
                kept.append(wish)
                present.add(wish.item)
        self.wishes = kept
        return f"Dropped, as a prerequisite is no longer coming: {tally(dropped)}." if dropped else None

    def withdraw(self, item: str, count: int) -> int:
        """Remove the last wishes for an item, and return how many."""
        withdrawn = [wish for wish in self.wishes if wish.item == item][::-1][:count]
        self.wishes = [wish for wish in self.wishes if wish not in withdrawn]
        return len(withdrawn)

    def cancel(self, item: str, count: int) -> str | None:
        """Cancel the last of an item in the engine's queue, or return why not."""
        if refusal := self._board.submit(Order(kind="cancel", item=item, count=count)):
            return refusal
        for queue in self.queues.values():
            for index in [index for index, entry in enumerate(queue) if entry.item == item][::-1][:count]:
                del queue[index]
        del self._spots.get(item, [])[-count:]
        return None

    def act(self) -> None:
        """Place the buildings that are ready, and start the wishes that can start."""
        self._place()
        self._rally_new_buildings()
        startable = [wish for wish, waits_for in self.holds() if not waits_for]
        for item, run in groupby(startable, key=lambda wish: wish.item):
            wishes = list(run)
            kind = self._board.kind(item)
            if kind.queue and not self._board.submit(Order(kind="produce", item=item, count=len(wishes))):
                self.wishes = [wish for wish in self.wishes if wish not in wishes]
                self.queues.setdefault(kind.queue, []).extend(QueueItem(item=item) for _ in wishes)
                if kind.is_structure:
                    self._spots.setdefault(item, []).extend(wish.near for wish in wishes)

    def ready(self) -> list[str]:
        return [
            queue[0].item
            for queue in self.queues.values()
            if queue and queue[0].ready and self._board.kind(queue[0].item).is_structure
        ]

    def site(self, item: str, planner: Planner) -> Cell | None:
        near = next(iter(self._spots.get(item, ())), None)
        return planner.choose(self._board.kind(item), self._board.sites(item), near)

    def put_harvesters_to_work(self) -> None:
        """A new harvester would first drive to the factory's rally point, which is meant for the army."""
        for actor in self._board.seen.own:
            if actor.id in self._new_harvesters and actor.activity in ("moving", "attack_moving"):
                self._board.submit(Order(kind="harvest", actors=(actor.id,)))
        self._new_harvesters.clear()

    def _rally_new_buildings(self) -> None:
        for actor in self._board.seen.own if self.rally else ():
            if actor.id not in self.rallied and makes_ground_units(self._board.kind(actor)):
                self.rallied.add(actor.id)
                self._board.submit(Order(kind="rally", actors=(actor.id,), cell=self.rally))

    def _place(self) -> None:
        if ready := self.ready():
            planner = Planner(self._board)
            for item in ready:
                site = self.site(item, planner)
                if site and not self._board.submit(Order(kind="place", item=item, cell=site)):
                    planner.add(self._board.kind(item), site)


def makes_ground_units(kind: ActorType) -> bool:
    return "infantry" in kind.produces or "vehicle" in kind.produces


def wording(requirements: list[Requirement]) -> str:
    return " and ".join("/".join(choices) for choices in requirements)
