"""Moving an army with one decision a turn."""

from math import dist

from decision_ra.commander.guide import ARTILLERY_RANGE
from decision_ra.commander.terrain import cell_text
from decision_ra.commander.view import Building, Cluster, Force, MapOverview
from decision_ra.game.base import Cell
from decision_ra.players.script.places import main_way, progress
from decision_ra.players.script.turn import ScriptTurn

TOGETHER = 10
CONTACT = 14
BASE_RADIUS = 13
STRIDE = 8
ARRIVED = 5
NEAR_GOAL = 20
SIEGE_TURNS = 8
EVEN_SCATTER = (0.7548776662, 0.5698402910)
"""The steps of the R2 low-discrepancy sequence."""
SEARCH_GROUPS = 8
DEFENCE_WORTH = 2
"""A defence fights like this many times its cost in units."""


class Army:
    def __init__(self, turn: ScriptTurn) -> None:
        self._turn = turn
        self.forces = [force for force in turn.view.forces if turn.strength([force])]
        self.strength = turn.strength(self.forces)
        lead = max(
            self.forces, key=lambda force: turn.strength([force, *self._around(force.cell)]), default=None
        )
        self.cell = lead.cell if lead else turn.guide.map.start
        """Where the main body is."""
        self.gathered = turn.strength(self._around(self.cell))
        self._enemies = [cluster for cluster in turn.view.enemies if self._is_on_land(cluster)]

    def _around(self, cell: Cell) -> list[Force]:
        return [force for force in self.forces if dist(force.cell, cell) <= TOGETHER]

    def _is_on_land(self, cluster: Cluster) -> bool:
        items = (self._turn.item(some.type) for some in cluster.members)
        return any(item and item.category in ("infantry", "vehicle") for item in items)

    def raiders(self) -> list[Cluster]:
        """Armed enemies near the base or the harvesters, the strongest first."""
        view = self._turn.view
        ours = [building.cell for building in view.buildings]
        ours += [force.cell for force in view.forces if any(some.type == "harv" for some in force.members)]
        return [
            cluster
            for cluster in self._enemies
            if self._turn.strength([cluster])
            and any(dist(cluster.cell, cell) <= BASE_RADIUS for cell in ours)
        ]

    def opposition(self) -> int:
        """The strength of the units and defences that the main body faces."""
        turn = self._turn
        guns = sum(item.cost for tower in self._towers(TOGETHER) if (item := turn.item(tower.type)))
        return turn.strength(self._in_contact()) + DEFENCE_WORTH * guns

    def _towers(self, within: int) -> list[Building]:
        return [
            building
            for building in self._turn.view.enemy_buildings
            if dist(building.cell, self.cell) <= within and self._turn.is_tower(building)
        ]

    def _in_contact(self) -> list[Cluster]:
        return [cluster for cluster in self._enemies if dist(cluster.cell, self.cell) <= CONTACT]

    def send(self, cell: Cell, kind: str = "attack_move", forces: list[Force] | None = None) -> None:
        """Order the forces that are not yet at the cell to go there."""
        chosen = self.forces if forces is None else forces
        labels = [force.label for force in chosen if dist(force.cell, cell) > 2 or force.activity != "idle"]
        if labels:
            self._turn.command(kind, cell, units=labels)

    def gather(self, cell: Cell) -> None:
        away = [
            force for force in self.forces if dist(force.cell, cell) > ARRIVED and force.destination != cell
        ]
        self.send(cell, forces=away)

    def attack(self) -> None:
        turn = self._turn
        if not self.forces:
            return
        if dist(self.cell, turn.guide.map.enemy_start) <= ARRIVED:
            turn.memory["seen_base"] = 1
        target = min(turn.view.enemy_buildings, key=self._effort, default=None)
        if foes := [cluster for cluster in self._in_contact() if turn.strength([cluster]) or not target]:
            foe = min(foes, key=lambda cluster: dist(cluster.cell, self.cell))
            turn.think(f"Engaging the enemy at {cell_text(foe.cell)}.")
            self.send(foe.cell)
        elif target and dist(target.cell, self.cell) <= NEAR_GOAL:
            self._attack_building(target)
        elif target or not turn.memory.get("seen_base"):
            goal = target.cell if target else turn.guide.map.enemy_start
            turn.think(f"Advancing on {cell_text(goal)} in short hops, to arrive together.")
            self.send(self._next_stop(goal))
        else:
            self.search()

    def _effort(self, building: Building) -> float:
        return dist(building.cell, self.cell) + (0 if self._turn.is_worth_razing(building) else 100)

    def _attack_building(self, target: Building) -> None:
        turn = self._turn
        tower = min(
            self._towers(NEAR_GOAL), key=lambda building: dist(building.cell, self.cell), default=None
        )
        artillery = [
            unit
            for force in self._around(self.cell)
            for some in force.members
            if (item := turn.item(some.type)) and item.range >= ARTILLERY_RANGE
            for unit in some.ids
        ]
        shelled = turn.memory["shelled"] = turn.memory.get("shelled", 0) + 1 if tower else 0
        if tower and len(artillery) >= 2 and shelled <= SIEGE_TURNS:
            turn.think(f"Artillery shells the {turn.name(tower.type)} while the rest stays out of its range.")
            turn.command("attack_move", _short_of(tower.cell, self.cell, ARTILLERY_RANGE + 2), units="army")
            turn.command("attack", units=artillery, target=tower.id)
        else:
            turn.think(f"Razing the {turn.name(target.type)} at {cell_text(target.cell)}.")
            turn.command("attack_move", target.cell, units="army")

    def _next_stop(self, goal: Cell) -> Cell:
        world = self._turn.guide.map
        way, here, there = main_way(world), progress(world, self.cell), progress(world, goal)
        ahead = [cell for cell in way[here + 1 : there + 1] if dist(cell, self.cell) >= STRIDE]
        return ahead[0] if ahead and dist(self.cell, goal) > NEAR_GOAL else goal

    def search(self) -> None:
        """Search the map in small groups."""
        turn = self._turn
        idle = [
            u for force in self.forces if force.activity == "idle" for some in force.members for u in some.ids
        ]
        turn.think("No enemy building is known, so the army combs the map.")
        for group in range(min(SEARCH_GROUPS, len(idle))):
            searched = turn.memory["searched"] = turn.memory.get("searched", 0) + 1
            turn.command(
                "attack_move", _search_spot(turn.guide.map, searched), units=idle[group::SEARCH_GROUPS]
            )


def _search_spot(world: MapOverview, number: int) -> Cell:
    """Spots that cover the map ever more finely, and the enemy's end of it most of all."""
    (left, top), (right, bottom) = world.top_left, world.bottom_right
    across, down = (number * step % 1 for step in EVEN_SCATTER)
    depth = round(across**2 * (right - left))
    x = right - depth if world.enemy_start[0] > world.start[0] else left + depth
    return x, top + round(down * (bottom - top))


def _short_of(goal: Cell, origin: Cell, gap: int) -> Cell:
    share = min(1, gap / max(dist(goal, origin), 1))
    return goal[0] + round((origin[0] - goal[0]) * share), goal[1] + round((origin[1] - goal[1]) * share)
