"""One turn of a script: what it reads from the briefing, and the reply that it builds."""

from collections.abc import Iterable
from typing import Any

from decision_ra.commander.schema import MAX_COMMANDS
from decision_ra.commander.view import Building, Cluster, Force, Guide, Item, View
from decision_ra.game.base import Cell


class ScriptTurn:
    def __init__(self, guide: Guide, view: View, seed: int = 0) -> None:
        self.guide = guide
        self.view = view
        self.seed = seed
        pairs = (pair.partition("=") for pair in view.notes.split())
        self.memory = {key: int(value) for key, _, value in pairs if value.isdecimal()}
        """Kept in the notes from turn to turn."""
        self._thoughts: list[str] = []
        self._commands: list[dict[str, Any]] = []
        self._ordered: dict[str | None, list[str]] = {
            queue.name: [batch.item for batch in queue.batches for _ in range(batch.count)]
            for queue in view.queues
        }

    def reply(self) -> dict[str, Any]:
        return {
            "thoughts": " ".join(self._thoughts),
            "notes": " ".join(f"{key}={value}" for key, value in self.memory.items()),
            "commands": self._commands[:MAX_COMMANDS],
        }

    def think(self, thought: str) -> None:
        self._thoughts.append(thought)

    def command(self, kind: str, at: Cell | None = None, **fields: Any) -> None:
        self._commands.append({"type": kind, **fields, **({"x": at[0], "y": at[1]} if at else {})})

    def item(self, item: str) -> Item | None:
        return self.guide.products.get(item) or self.guide.foreign.get(item)

    def name(self, item: str) -> str:
        known = self.item(item)
        return known.name if known else item

    def is_tower(self, building: Building) -> bool:
        """Whether it fires at the ground."""
        item = self.item(building.type)
        return item is not None and "infantry" in item.damage

    def is_worth_razing(self, building: Building) -> bool:
        """A wall is not, and a shipyard is hard to reach."""
        item = self.item(building.type)
        return item is not None and item.category != "wall" and building.type not in ("spen", "syrd")

    def ours(self, *choices: str) -> str:
        """The first of the items that the faction can make."""
        return next((item for item in choices if item in self.guide.products), choices[0])

    def owned(self, item: str) -> int:
        return self.view.building_counts.get(item, 0) + self.view.unit_counts.get(item, 0)

    def idle(self, item: str) -> list[int]:
        forces = (force for force in self.view.forces if force.activity == "idle")
        return [unit for force in forces for some in force.members if some.type == item for unit in some.ids]

    def queue(self, name: str) -> list[str]:
        """The items in a queue, including those ordered in this reply."""
        return self._ordered.get(name, [])

    def total(self, item: str) -> int:
        return self.owned(item) + sum(items.count(item) for items in self._ordered.values())

    def seconds_queued(self, name: str) -> int:
        """How long the queue stays busy, if credits last."""
        times = [
            self.guide.products[item].build_seconds
            for item in self.queue(name)
            if item in self.guide.products
        ]
        left = next((queue.seconds_left for queue in self.view.queues if queue.name == name), None)
        return sum(times) if left is None else left + sum(times[1:])

    def can_order(self, item: str) -> bool:
        """Whether its prerequisites are built or ordered."""
        product = self.guide.products.get(item)
        return product is not None and all(any(map(self.total, choices)) for choices in product.needs)

    def order(self, item: str, count: int = 1, near: Cell | None = None) -> None:
        queue = self.guide.products[item].queue
        self._ordered.setdefault(queue, []).extend([item] * count)
        kind = "build" if queue in ("building", "defense") else "train"
        self.command(kind, near, item=item, **({"count": count} if count > 1 else {}))

    def expect(self, item: str) -> None:
        """Count on a building that comes by other means than a queue."""
        self._ordered.setdefault(None, []).append(item)

    def spare_power(self) -> int:
        """The spare power once all ordered buildings are built."""
        ordered = self.queue("building") + self.queue("defense")
        coming = sum(self.guide.products[item].power for item in ordered if item in self.guide.products)
        return self.view.economy.power_provided - self.view.economy.power_drained + coming

    def waypoint(self, tenths: int) -> Cell:
        """The cell that many tenths of the way to the enemy."""
        route = self.guide.map.route
        return route[tenths - 1] if route else self.guide.map.start

    def strength(self, clusters: Iterable[Cluster | Force]) -> int:
        """The cost of their armed units, less for the wounded."""
        return sum(
            item.cost * some.count * (100 + some.health) // 200
            for cluster in clusters
            for some in cluster.members
            if (item := self.item(some.type)) and item.damage
        )
