"""What the expert knows of the enemy."""

from math import dist

from decision_ra.commander.view import Building, Cluster
from decision_ra.game.base import Cell
from decision_ra.players.script.expert.odds import Troops, armed, value
from decision_ra.players.script.turn import ScriptTurn

NOTE = "enemy_"
MAX_TYPES = 16
"""So that the notes stay within their limit."""
FORGET_TURNS = 8
"""After each such period, a tenth of what is only remembered is written off."""
USUAL_ARMY = Troops({"e1": 10, "e3": 3, "3tnk": 1})
"""Added to what has been seen, so that one sighting does not decide everything."""
MAIN_ARMY_SHARE = 0.6
"""When this much of the estimated army is seen at once, there is little more."""
WITH_RESERVES = 1.15
FADING = 0.99
"""An estimate that nothing confirms shrinks in each turn, so a weak enemy is not feared for ever."""
RECENT_SECONDS = 10
BASE_RADIUS = 14
TOWER_MARGIN = 5


class Enemy:
    def __init__(self, turn: ScriptTurn) -> None:
        self._turn = turn
        view = turn.view
        recent = [cluster for cluster in view.remembered if cluster.age <= RECENT_SECONDS]
        self.clusters = [cluster for cluster in (*view.enemies, *recent) if armed(turn, [cluster])]
        """Armed ground units that are in sight, or were a moment ago."""
        self.army = self._count_army()
        """The most of each type that has been seen at one time."""
        self.worth = self._estimate_worth()
        """The probable cost of its whole army."""

    def likely_army(self) -> Troops:
        """The types that have been seen, in the numbers that the estimate of its value allows."""
        mix = self.army + USUAL_ARMY
        scale = self.worth / value(self._turn, mix)
        return Troops({kind: round(count * scale) for kind, count in mix.items()})

    def _estimate_worth(self) -> int:
        """Under fog, assume that the enemy adds as much to its army as the expert does."""
        turn, memory = self._turn, self._turn.memory
        ours = value(turn, armed(turn, turn.view.forces))
        added = ours - memory.get("our_worth", 0) + self._casualties("lost")
        worth = max(round(memory.get("their_worth", 0) * FADING) + added - self._casualties("killed"), 0)
        seen = value(turn, armed(turn, self.clusters))
        if seen >= MAIN_ARMY_SHARE * worth:
            worth = max(seen, min(worth, round(seen * WITH_RESERVES)))
        memory |= {"our_worth": ours, "their_worth": worth}
        return worth

    def _casualties(self, kind: str) -> int:
        return sum(
            item.cost * count
            for event in self._turn.view.events
            if event.kind == kind
            for name, count in event.types.items()
            if (item := self._turn.item(name)) and item.speed and item.damage
        )

    def _count_army(self) -> Troops:
        turn = self._turn
        notes = [key for key in turn.memory if key.startswith(NOTE)]
        known = Troops({key.removeprefix(NOTE): turn.memory.pop(key) for key in notes})
        if turn.view.turn % FORGET_TURNS == 0:
            known = Troops({kind: count * 9 // 10 for kind, count in known.items()})
        seen = Troops()
        for cluster in (*turn.view.enemies, *turn.view.remembered):
            for some in cluster.members:
                if (item := turn.item(some.type)) and item.damage and item.category != "ship":
                    seen[some.type] += some.count
        army = Troops(dict((known | seen).most_common(MAX_TYPES)))
        turn.memory |= {NOTE + kind: count for kind, count in army.items()}
        return army

    def near(self, cell: Cell, radius: float) -> list[Cluster]:
        """The nearest first."""
        found = [cluster for cluster in self.clusters if dist(cluster.cell, cell) <= radius]
        return sorted(found, key=lambda cluster: dist(cluster.cell, cell))

    def towers(self, cell: Cell, margin: float = TOWER_MARGIN) -> list[Building]:
        """The defences that can almost fire on the cell, the nearest first."""
        found = [
            building
            for building in self._turn.view.enemy_buildings
            if (item := self._turn.item(building.type))
            and "infantry" in item.damage
            and dist(building.cell, cell) <= item.range + margin
        ]
        return sorted(found, key=lambda building: dist(building.cell, cell))

    def troops_at(self, cell: Cell, radius: float) -> Troops:
        """The units and defences that would join a fight there."""
        return armed(self._turn, self.near(cell, radius)) + Troops(tower.type for tower in self.towers(cell))

    def intruders(self) -> list[Cluster]:
        """Those near the expert's buildings or harvesters, the most valuable first."""
        view = self._turn.view
        ours = [building.cell for building in view.buildings]
        ours += [force.cell for force in view.forces if any(some.type == "harv" for some in force.members)]
        return [c for c in self.clusters if any(dist(c.cell, cell) <= BASE_RADIUS for cell in ours)]

    def harvester_near(self, cell: Cell, radius: float) -> int | None:
        """The id of the nearest one in sight, or of a badly damaged one beside it."""
        found = [
            (dist(cluster.cell, cell), (some.hurt or some.ids)[0])
            for cluster in self._turn.view.enemies
            for some in cluster.members
            if some.type == "harv" and some.ids and dist(cluster.cell, cell) <= radius
        ]
        return min(found)[1] if found else None
