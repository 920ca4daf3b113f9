"""Where the expert's harvesters dig, and where its MCVs found new bases."""

from math import dist, sqrt

from decision_ra.commander.terrain import cell_text
from decision_ra.game.base import Cell
from decision_ra.players.script import strategies
from decision_ra.players.script.expert.enemy import Enemy
from decision_ra.players.script.expert.units import Unit, own_units, send
from decision_ra.players.script.places import offset
from decision_ra.players.script.turn import ScriptTurn

CONTESTED = 8
"""A field counts as the expert's while it is no more than this much nearer to the enemy."""
SHORT_DRIVE = 13
SERVED = 11
YARD_REACH = 17
WORTH_A_REFINERY = 30
FEWEST_HARVESTERS, MOST_HARVESTERS = 4, 8
ORE_PER_HARVESTER = 18
LITTLE_ORE = 170
CROWDED = 3
"""Cells of ore for each harvester. With fewer, they mostly wait for it to grow."""
TOWER_LEAD = 6
FLEE_RADIUS = 9
WORTH_FLEEING = 600


class Mining:
    def __init__(self, turn: ScriptTurn, enemy: Enemy) -> None:
        self._turn, self._enemy = turn, enemy
        self._fields = {field.cell: field for field in turn.guide.map.ore_fields if field.from_you}
        self._ore = {ore.cell: ore.size for ore in turn.view.ore if ore.cell in self._fields}
        self._safe = [cell for cell in self._ore if self._is_ours(cell) and self._is_safe(cell)]
        self._fresh = [c for c in self._safe if self._ore[c] >= WORTH_A_REFINERY and not self._is_served(c)]

    def _is_served(self, cell: Cell) -> bool:
        """No refinery can stand near the middle of a large field, and two tries at any field are enough."""
        drives = [dist(b.cell, cell) for b in self._turn.view.buildings if b.type == "proc"]
        reach = max(SERVED, sqrt(self._fields[cell].size) + 2)
        return any(drive <= reach for drive in drives) or sum(drive <= YARD_REACH for drive in drives) >= 2

    def _is_ours(self, cell: Cell) -> bool:
        return self._lead(cell) >= -CONTESTED or self._distance_to("proc", cell) <= SHORT_DRIVE

    def _is_safe(self, cell: Cell) -> bool:
        """A field with a refinery is given up only while enemies are there."""
        if self._distance_to("proc", cell) <= SHORT_DRIVE:
            return self._enemy.worth_near(cell, FLEE_RADIUS) < WORTH_FLEEING
        return not self._enemy.is_dangerous(cell)

    def _lead(self, cell: Cell) -> int:
        """How much further the enemy has to drive to the field."""
        field = self._fields[cell]
        return (field.from_enemy or 1000) - (field.from_you or 0)

    def _distance_to(self, item: str, cell: Cell) -> float:
        return min((dist(b.cell, cell) for b in self._turn.view.buildings if b.type == item), default=1000)

    def harvesters_wanted(self) -> int:
        ore = sum(size for cell, size in self._ore.items() if self._is_ours(cell))
        return min(max(ore // ORE_PER_HARVESTER, FEWEST_HARVESTERS), MOST_HARVESTERS)

    def refinery_site(self) -> Cell | None:
        """The richest field that has a construction yard near it, but no refinery."""
        fields = [cell for cell in self._fresh if self._distance_to("fact", cell) <= YARD_REACH]
        return max(fields, key=self._ore.__getitem__, default=None)

    def wants_outpost(self) -> bool:
        near = sum(size for cell, size in self._ore.items() if self._distance_to("fact", cell) <= YARD_REACH)
        return near < LITTLE_ORE and self._outpost_field(self._turn.guide.map.start) is not None

    def _outpost_field(self, origin: Cell) -> Cell | None:
        """Much ore for a short drive, with a safe way there."""
        fields = [
            cell
            for cell in self._fresh
            if self._distance_to("fact", cell) > YARD_REACH and not self._enemy.is_dangerous(cell, origin)
        ]
        return max(
            fields, key=lambda cell: self._ore[cell] / (self._fields[cell].from_you or 1), default=None
        )

    def outpost(self) -> Cell | None:
        """A place for defences, in front of the outpost that is nearest to the enemy."""
        world = self._turn.guide.map
        yards = [b.cell for b in self._turn.view.buildings if b.type == "fact"]
        yards = [cell for cell in yards if dist(cell, world.start) > SHORT_DRIVE]
        yard = min(yards, key=lambda cell: dist(cell, world.enemy_start), default=None)
        return yard and offset(world, yard, world.enemy_start, TOWER_LEAD)

    def worked_fields(self) -> list[Cell]:
        """Those with a refinery near enough, the most exposed first."""
        worked = [cell for cell in self._safe if self._distance_to("proc", cell) <= YARD_REACH]
        return sorted((cell for cell in worked if self._lead(cell) > CONTESTED), key=self._lead)

    def front(self) -> list[Cell]:
        """The places that the army has to cover."""
        view = self._turn.view
        mcvs = [f for f in view.forces if f.destination and any(some.type == "mcv" for some in f.members)]
        bases = [building.cell for building in view.buildings if building.type in ("fact", "proc")]
        return bases + [force.destination for force in mcvs if force.destination]

    def command(self) -> None:
        turn = self._turn
        units = own_units(turn)
        if not turn.owned("fact") and not turn.owned("proc"):
            strategies.deploy(turn)
        else:
            for mcv in [unit for unit in units if unit.item.id == "mcv"][:1]:
                self._steer(mcv)
        if turn.owned("proc"):
            self._harvest([unit for unit in units if unit.item.id == "harv"])

    def _steer(self, mcv: Unit) -> None:
        turn, world = self._turn, self._turn.guide.map
        goal = mcv.force.destination
        if mcv.force.activity != "idle" and not (goal and self._enemy.is_dangerous(goal, mcv.cell)):
            return
        # A site can turn out to be blocked, so each try is a little further round the field.
        aside = (0, 4, -4)[turn.view.turn % 3]
        if field := self._outpost_field(mcv.cell):
            turn.think(f"The MCV founds an outpost by the ore at {cell_text(field)}.")
            edge = sqrt(self._ore[field]) / 2 + 4
            send(turn, [mcv], "deploy", offset(world, field, world.start, edge, aside))
        elif not turn.owned("fact"):
            send(turn, [mcv], "deploy", offset(world, world.start, world.enemy_start, 0, aside))
        elif dist(mcv.cell, world.start) > SHORT_DRIVE:
            turn.think("No field is safe, so the MCV waits at home.")
            send(turn, [mcv], "move", world.start)

    def _harvest(self, harvesters: list[Unit]) -> None:
        """Take them away from enemies and from bare fields."""
        turn = self._turn
        if not self._ore:
            return
        digging = {
            unit: min(self._ore, key=lambda cell: dist(cell, unit.force.destination or unit.cell))
            for unit in harvesters
        }

        def share(cell: Cell) -> float:
            return self._ore[cell] / (1 + list(digging.values()).count(cell))

        def appeal(cell: Cell) -> float:
            return min(share(cell), 4 * CROWDED) / (SHORT_DRIVE + self._distance_to("proc", cell))

        moved: dict[Cell, list[Unit]] = {}
        for unit, field in list(digging.items()):
            must_go = unit.force.activity == "idle" or not self._is_safe(field)
            best = max(self._safe, key=appeal, default=None)
            if best and (must_go or (share(field) < CROWDED and appeal(best) > 2 * appeal(field))):
                digging[unit] = best
                moved.setdefault(best, []).append(unit)
        for field, units in moved.items():
            turn.think(f"Harvesters move to the ore at {cell_text(field)}.")
            send(turn, units, "harvest", field)
