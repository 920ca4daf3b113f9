"""What the expert knows and guesses of the enemy."""

from math import dist

from decision_ra.commander.view import Building, Cluster
from decision_ra.game.base import Cell
from decision_ra.players.script.expert.odds import Troops, armed, is_fighter, value
from decision_ra.players.script.places import clearance
from decision_ra.players.script.turn import ScriptTurn

TYPE_NOTE, DANGER_NOTE = "enemy_", "danger_"
MAX_TYPES, MAX_DANGERS = 14, 8
"""So that the notes stay within their limit."""
FORGET_TURNS = 8
"""After each such period, a tenth of what is only remembered is written off."""
USUAL_ARMY = Troops({"e1": 10, "e3": 3, "3tnk": 1, "v2rl": 1})
"""Added to what has been seen, so that one sighting does not decide everything."""
MAIN_ARMY_SHARE = 0.7
"""When this much of the estimated army is seen at once, there is little more."""
WITH_RESERVES = 1.2
FADING = 0.99
"""An estimate that nothing confirms shrinks in each turn, so a weak enemy is not feared for ever."""
FULL_BASE = 35_000
EARLY_SHARE, LATE_SHARE = 0.3, 0.85
"""How much of its spending goes into an army, before and after a side has spent FULL_BASE."""
RECENT_SECONDS = 17
TOWER_MARGIN = 5
DANGER_RADIUS = 10
DANGER_TURNS = 10
GRAVE_TURNS = 50
"""How long the place stays dangerous where an MCV or a construction yard was lost."""
WORTH_NOTING = 1000


class Enemy:
    def __init__(self, turn: ScriptTurn) -> None:
        self._turn = turn
        view = turn.view
        recent = [cluster for cluster in view.remembered if cluster.age <= RECENT_SECONDS]
        self.clusters = [cluster for cluster in (*view.enemies, *recent) if armed(turn, [cluster])]
        """Armed ground units that are in sight, or were a moment ago."""
        self.army = self._count_army()
        """The most of each type that has been seen at one time, aircraft included."""
        self.worth = self._estimate_worth()
        """The probable cost of its whole army on the ground."""
        self.dangers = self._recall_dangers()
        """Where it was seen in strength, or destroyed something of value."""

    def likely_army(self) -> Troops:
        """The types that have been seen, in the numbers that the estimate of its value allows."""
        turn = self._turn
        mix = Troops({k: n for k, n in self.army.items() if (item := turn.item(k)) and is_fighter(item)})
        mix += USUAL_ARMY
        scale = self.worth / value(turn, mix)
        return Troops({kind: round(count * scale) for kind, count in mix.items()})

    def _estimate_worth(self) -> int:
        """Under fog, assume that the enemy spends as much as the expert does, at first mostly on its base."""
        turn, memory, ledger = self._turn, self._turn.memory, self._turn.view.ledger
        spent = ledger.score - ledger.value_destroyed + ledger.value_lost
        share = EARLY_SHARE if spent < FULL_BASE else LATE_SHARE
        added = round((spent - memory.get("spent", spent)) * share)
        worth = max(round(memory.get("their_worth", 0) * FADING) + added - self._kills(), 0)
        seen = value(turn, armed(turn, self.clusters))
        if seen >= MAIN_ARMY_SHARE * worth:
            worth = max(seen, min(worth, round(seen * WITH_RESERVES)))
        memory |= {"spent": spent, "their_worth": worth}
        return worth

    def _kills(self) -> int:
        """What is not army counts half, since replacing it takes the army's money."""
        return sum(
            item.cost * count // (1 if is_fighter(item) else 2)
            for event in self._turn.view.events
            if event.kind == "killed"
            for name, count in event.types.items()
            if (item := self._turn.item(name))
        )

    def _count_army(self) -> Troops:
        turn = self._turn
        known = Troops(self._take_notes(TYPE_NOTE))
        if turn.view.turn % FORGET_TURNS == 0:
            known = Troops({kind: count * 9 // 10 for kind, count in known.items()})
        seen = Troops()
        for cluster in (*turn.view.enemies, *turn.view.remembered):
            for some in cluster.members:
                if (item := turn.item(some.type)) and item.damage and item.category != "ship":
                    seen[some.type] += some.count
        army = Troops(dict((known | seen).most_common(MAX_TYPES)))
        turn.memory |= {TYPE_NOTE + kind: count for kind, count in army.items()}
        return army

    def _recall_dangers(self) -> list[Cell]:
        """A danger ends with time, or when the expert's own troops hold the place."""
        turn, now = self._turn, self._turn.view.turn
        ends: dict[Cell, int] = {}
        for key, end in self._take_notes(DANGER_NOTE).items():
            x, _, y = key.partition("_")
            if x.isdecimal() and y.isdecimal() and end > now and not self._is_held((int(x), int(y))):
                ends[int(x), int(y)] = end
        found = [(c.cell, DANGER_TURNS) for c in turn.view.enemies if self.worth_near(c.cell) >= WORTH_NOTING]
        for event in turn.view.events:
            if event.kind == "lost" and event.cell and value(turn, Troops(event.types)) >= WORTH_NOTING:
                is_grave = "mcv" in event.types or "fact" in event.types
                found.append((event.cell, GRAVE_TURNS if is_grave else DANGER_TURNS))
        for cell, turns in found:
            known = next((other for other in ends if dist(other, cell) <= DANGER_RADIUS / 2), cell)
            ends[known] = max(ends.get(known, 0), now + turns)
        kept = sorted(ends, key=lambda cell: -ends[cell])[:MAX_DANGERS]
        turn.memory |= {f"{DANGER_NOTE}{x}_{y}": ends[x, y] for x, y in kept}
        return kept

    def _is_held(self, cell: Cell) -> bool:
        turn = self._turn
        guards = [force for force in turn.view.forces if dist(force.cell, cell) <= DANGER_RADIUS]
        return value(turn, armed(turn, guards)) >= 2 * WORTH_NOTING and not self.near(cell, DANGER_RADIUS)

    def _take_notes(self, prefix: str) -> dict[str, int]:
        memory = self._turn.memory
        return {key.removeprefix(prefix): memory.pop(key) for key in list(memory) if key.startswith(prefix)}

    def is_dangerous(self, cell: Cell, origin: Cell | None = None) -> bool:
        """For an unarmed unit, at the cell or on the straight way there from the origin."""
        spots = [*self.dangers, *(building.cell for building in self._turn.view.enemy_buildings)]
        origin = origin or cell
        return any(
            dist(spot, cell) <= DANGER_RADIUS
            or clearance(origin, cell, spot) < min(DANGER_RADIUS * 0.7, dist(origin, spot))
            for spot in spots
        )

    def near(self, cell: Cell, radius: float) -> list[Cluster]:
        """The nearest first."""
        found = [cluster for cluster in self.clusters if dist(cluster.cell, cell) <= radius]
        return sorted(found, key=lambda cluster: dist(cluster.cell, cell))

    def worth_near(self, cell: Cell, radius: float = DANGER_RADIUS) -> int:
        return value(self._turn, armed(self._turn, self.near(cell, radius)))

    def towers(self, cell: Cell, margin: float = TOWER_MARGIN) -> list[Building]:
        """The defences that can almost fire on the cell, the nearest first."""
        found = [
            building
            for building in self._turn.view.enemy_buildings
            if self._turn.is_tower(building)
            and (item := self._turn.item(building.type))
            and dist(building.cell, cell) <= item.range + margin
        ]
        return sorted(found, key=lambda building: dist(building.cell, cell))

    def troops_at(self, cell: Cell, radius: float = DANGER_RADIUS) -> Troops:
        """The units and defences that are known to join a fight there."""
        return armed(self._turn, self.near(cell, radius)) + Troops(tower.type for tower in self.towers(cell))

    def is_at_the_base(self, cell: Cell, radius: float) -> bool:
        return any(dist(cell, building.cell) <= radius for building in self._turn.view.buildings)

    def harvester_near(self, cell: Cell, radius: float) -> int | None:
        """The id of the nearest one in sight, or of a badly damaged one beside it."""
        found = [
            (dist(cluster.cell, cell), (some.hurt or some.ids)[0])
            for cluster in self._turn.view.enemies
            for some in cluster.members
            if some.type == "harv" and some.ids and dist(cluster.cell, cell) <= radius
        ]
        return min(found)[1] if found else None
