"""How the body of the army stands, marches and fights."""

from math import dist

from decision_ra.commander.view import Building
from decision_ra.game.base import Cell
from decision_ra.players.script.expert.odds import armed
from decision_ra.players.script.expert.units import Unit, place, send
from decision_ra.players.script.places import ahead, offset
from decision_ra.players.script.turn import ScriptTurn

FILES = 5
FILE_GAP = 2
SCREEN = 3
"""Tanks stand this far ahead, where they draw the fire and show the artillery its targets."""
IN_PLACE = 8
SHORTEST_STRIDE, STRIDE = 4, 9
LOOKOUT_LEAD = 7
FAR_SIGHT = 6
SPOTTERS = 3
CROWD = 8
OUT_OF_SIGHT = 10
"""From the middle of an enemy force: its front does not see so far, and artillery still reaches it."""
SHELLING_GAP = 7


class Formation:
    def __init__(self, turn: ScriptTurn, units: list[Unit]) -> None:
        self._turn, self._world, self.units = turn, turn.guide.map, units
        self.artillery = [unit for unit in units if unit.is_artillery]
        self.escort = [unit for unit in units if not unit.is_artillery]
        self.cell = place(self.escort or units)
        memory = turn.memory
        # Any other order breaks the line, so only `stand` writes these notes again.
        self._posted = memory.pop("posted", 0)
        self._post = (memory.pop("post_x", 0), memory.pop("post_y", 0)) if self._posted else None
        self._lookout = memory.pop("lookout", 0)

    def stand(self, post: Cell, facing: Cell, joining: list[Unit], screen: int = SCREEN) -> None:
        """Form a line, so that all can fire at once. Ids up to `posted` have their place already."""
        posted = self._posted if post == self._post else -1
        files: dict[Cell, list[Unit]] = {}
        for unit in (*self.units, *joining):
            if unit.id > posted or dist(unit.force.destination or unit.cell, post) > IN_PLACE:
                rank = 0 if unit.item.category == "infantry" else -1 if unit.is_artillery else screen
                if screen == 0:
                    rank = 0 if unit.item.category == "vehicle" else -2
                aside = (unit.id % FILES - FILES // 2) * FILE_GAP
                files.setdefault(offset(self._world, post, facing, rank, aside), []).append(unit)
        for cell, units in files.items():
            send(self._turn, units, "attack_move", cell)
        newest = max(unit.id for unit in (*self.units, *joining))
        self._turn.memory |= {"posted": max(newest, 1), "post_x": post[0], "post_y": post[1]}

    def hold(self, foe: Cell) -> None:
        self.stand(self._post_near(self.cell, IN_PLACE), foe, [])

    def bombard(self, foe: Cell) -> None:
        """Stand where only artillery reaches, and then send spotters to show it its targets."""
        post = self._post_near(offset(self._world, foe, self.cell, OUT_OF_SIGHT), 3)
        self.stand(post, foe, [], screen=0)
        if dist(self.cell, post) <= IN_PLACE:
            for number, unit in enumerate(self._spotters(foe), -1):
                send(self._turn, [unit], "move", offset(self._world, foe, self.cell, 0, number * SPOTTERS))

    def _post_near(self, cell: Cell, slack: int) -> Cell:
        """The present post, if it will do, since a line that shuffles does not fire."""
        return self._post if self._post and dist(self._post, cell) <= slack else cell

    def march(self, goal: Cell, others: list[Unit]) -> list[Unit]:
        """Go only where a lookout has been, so as never to walk blindly into an army. Returns the lookout."""
        turn, world = self._turn, self._world
        able = [unit for unit in self.escort if unit.id]
        able.sort(key=lambda unit: (unit.item.cost > 600, -unit.item.speed, unit.item.cost))
        lookout = [unit for unit in (*able, *others) if unit.id == self._lookout > 0] or able[:1]
        stride: float = STRIDE
        for unit in lookout:
            turn.memory["lookout"] = unit.id
            if dist(unit.cell, goal) > LOOKOUT_LEAD:
                stride = min(max(dist(unit.cell, self.cell) - LOOKOUT_LEAD, SHORTEST_STRIDE), STRIDE)
        rest = [unit for unit in self.units if unit not in lookout]
        send(turn, lookout, "attack_move", ahead(world, self.cell, goal, stride + STRIDE + LOOKOUT_LEAD))
        send(turn, rest, "attack_move", ahead(world, self.cell, goal, stride), together=True)
        return lookout

    def fight(self, foe: Cell) -> None:
        """Left alone, each would fire at whatever is nearest, even if it can hardly harm that."""
        turn = self._turn
        send(turn, self.escort, "attack_move", foe)
        gap = min(dist(foe, self.cell) + 1, SHELLING_GAP)
        send(turn, self.artillery, "attack_move", offset(self._world, foe, self.cell, gap))
        seen = armed(turn, (c for c in turn.view.enemies if dist(c.cell, self.cell) <= OUT_OF_SIGHT))
        heavy = [
            kind for kind, _ in seen.most_common() if (item := turn.item(kind)) and item.armor == "heavy"
        ]
        if heavy:
            self._aim([unit for unit in self.escort if unit.pierces_armour], heavy[0], foe)
        if seen["e1"] + seen["e3"] > CROWD:
            soldier = "e1" if seen["e1"] > 2 * seen["e3"] else "e3"
            self._aim([unit for unit in self.escort if unit.item.id == "e1"], soldier, foe)
            send(turn, self.artillery, "attack", target=soldier)

    def _aim(self, units: list[Unit], kind: str, foe: Cell) -> None:
        send(self._turn, units, "attack", target=kind)
        send(self._turn, units, "attack_move", foe, queued=True)

    def shell(self, building: Building) -> None:
        """The escort stays in line, out of the range of defences."""
        post = self._post_near(offset(self._world, building.cell, self.cell, OUT_OF_SIGHT), 3)
        self.stand(post, building.cell, [], screen=1)
        send(self._turn, self.artillery, "attack", target=building.id)
        # Otherwise the artillery would go on shelling a ruin.
        send(self._turn, self._spotters(building.cell)[:1], "move", building.cell)

    def _spotters(self, cell: Cell) -> list[Unit]:
        able = [unit for unit in self.escort if unit.id]
        return sorted(able, key=lambda unit: (unit.item.cost, dist(unit.cell, cell)))[:SPOTTERS]
