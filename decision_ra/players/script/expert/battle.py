"""The expert's main army: when it defends, attacks and retreats, and how it moves."""

from itertools import pairwise
from math import dist

from decision_ra.commander.terrain import cell_text
from decision_ra.commander.view import Building, Cluster, Force, Item
from decision_ra.game.base import Cell
from decision_ra.players.script.army import Army
from decision_ra.players.script.expert.enemy import Enemy
from decision_ra.players.script.expert.odds import ARTILLERY_RANGE, armed, describe, odds, value
from decision_ra.players.script.turn import ScriptTurn

TOGETHER = 10
CONTACT = 15
ARRIVED = 5
STRIDE = 11
"""About as far as a soldier walks in a turn."""
NEAR_GOAL = 18

SMALLEST_ATTACK = 7000
LARGEST_ATTACK = 20_000
"""An army of this value attacks whatever the odds seem to be."""
ATTACK_ODDS = 1.5
"""Far more than even, since the defender fires first and is reinforced during the march."""
RETREAT_ODDS = 0.8
SMALL_FORCE = 3000
"""Troops worth less than this cannot keep up an attack, and are no reason to call one off."""
REINFORCEMENT = 2500

POSTS = 5
"""The places in the defensive line."""
POST_GAP = 2
ARTILLERY_BEHIND = 3
SIEGE_TURNS = 6
STAND_TURNS = 2


class MainArmy:
    """Every fighting unit that has no mission. Its body is the most valuable set that stands together."""

    def __init__(self, turn: ScriptTurn, enemy: Enemy, detached: set[int]) -> None:
        self._turn, self._enemy, self._detached = turn, enemy, detached
        self._forces = [force for force in turn.view.forces if force.group is None and armed(turn, [force])]
        self._tenths = 3 if turn.owned("fact") + turn.owned("mcv") > 1 else 2
        """How far towards the enemy the line stands. It moves forward to cover a second base."""
        self._camp = turn.waypoint(self._tenths)
        lead = max(self._forces, key=lambda force: self._worth(self._around(force.cell)), default=None)
        self._body = self._around(lead.cell) if lead else []
        self._rest = [force for force in self._forces if force not in self._body]
        self._cell = max(self._body, key=lambda force: self._worth([force])).cell if lead else self._camp
        self._troops = armed(turn, self._body)

    def command(self) -> None:
        turn, enemy = self._turn, self._enemy
        if not self._forces:
            turn.think("There is no army to command, so the economy comes first.")
            return
        if dist(self._cell, turn.guide.map.enemy_start) <= ARRIVED:
            turn.memory["seen_base"] = 1
        opposition = enemy.troops_at(self._cell, CONTACT)
        chances = odds(turn, self._troops, opposition)
        intruders = enemy.intruders()
        if not turn.memory.get("attacking"):
            intruders = intruders or enemy.near(self._camp, CONTACT)
        # Any other order breaks the line, so only forming it writes these notes again.
        posted, camp = turn.memory.pop("posted", 0), turn.memory.pop("camp", 0)
        posted = posted if camp == self._tenths else 0
        if chances < RETREAT_ODDS and not self._is_home():
            turn.think(f"Retreating: the army would lose to {describe(turn, opposition)}.")
            turn.memory.pop("attacking", 0)
            self._send(self._forces, turn.waypoint(1), "move")
        elif posted and self._should_stand():
            turn.think("The enemy is near. The army holds its line, since whoever stands still fires first.")
            self._form_line(posted)
        elif self._is_serious(intruders):
            self._defend(intruders)
        elif self._decide_to_attack():
            self._attack(chances)
            self._reinforce(intruders)
        elif intruders:
            self._defend(intruders)
        else:
            self._explain_wait()
            self._form_line(posted)

    def _form_line(self, posted: int) -> None:
        """Spread out across the main route, so that all can fire at once. Ids up to `posted` have a place."""
        turn = self._turn
        (x, y), ahead = self._camp, turn.waypoint(self._tenths + 1)
        length = max(dist(self._camp, ahead), 1)
        dx, dy = (ahead[0] - x) / length, (ahead[1] - y) / length
        strays = [f for f in self._forces if f.activity == "idle" and dist(f.cell, self._camp) > TOGETHER]
        units = self._units(self._forces)
        unplaced = dict(self._units(strays)) | {unit: item for unit, item in units if unit > posted}
        posts: dict[Cell, list[int]] = {}
        for unit, item in unplaced.items():
            side = (unit % POSTS - POSTS // 2) * POST_GAP
            back = ARTILLERY_BEHIND if item.range >= ARTILLERY_RANGE else 0
            post = round(x - side * dy - back * dx), round(y + side * dx - back * dy)
            posts.setdefault(post, []).append(unit)
        kind = "attack_move" if dist(self._cell, self._camp) <= CONTACT else "move"
        for cell, ids in sorted(posts.items()):
            turn.command(kind, cell, units=sorted(ids))
        turn.memory |= {"posted": max((unit for unit, _ in units), default=0), "camp": self._tenths}

    def _should_stand(self) -> bool:
        """Whether an enemy has just come before the line, and has not opened fire."""
        memory = self._turn.memory
        stood = memory.pop("stood", 0)
        harmed = any(event.kind in ("attacked", "lost") for event in self._turn.view.events)
        if harmed or stood >= STAND_TURNS or not self._enemy.near(self._camp, CONTACT):
            return False
        memory["stood"] = stood + 1
        return True

    def _is_home(self) -> bool:
        return any(dist(self._cell, building.cell) <= TOGETHER for building in self._turn.view.buildings)

    def _is_serious(self, intruders: list[Cluster]) -> bool:
        """Whether the reserve cannot stop them. An attack turns back only while it is nearer to home."""
        turn = self._turn
        if value(turn, armed(turn, intruders)) <= max(self._worth(self._rest), SMALL_FORCE):
            return False
        nearer = dist(self._cell, intruders[0].cell) < dist(self._cell, turn.guide.map.enemy_start)
        return nearer or not turn.memory.get("attacking")

    def _defend(self, intruders: list[Cluster]) -> None:
        turn = self._turn
        foes, cell = armed(turn, intruders), intruders[0].cell
        at_the_base = any(dist(cell, building.cell) <= TOGETHER for building in turn.view.buildings)
        if at_the_base or odds(turn, armed(turn, self._forces), foes) >= 1:
            turn.think(f"Defending against {describe(turn, foes)} at {cell_text(cell)}.")
            self._send(self._forces, cell)
        else:
            turn.think(f"{describe(turn, foes)} are too many to meet in the open, so the army stays at home.")
            self._send(self._forces, turn.guide.map.start)

    def _decide_to_attack(self) -> bool:
        turn, memory = self._turn, self._turn.memory
        worth = self._worth(self._body)
        chances = odds(turn, self._troops, self._enemy.likely_army())
        needed = SMALLEST_ATTACK if chances >= ATTACK_ODDS else LARGEST_ATTACK
        if memory.get("attacking"):
            busy = memory.get("searched") or self._enemy.near(self._cell, TOGETHER)
            if not busy and (worth < SMALL_FORCE or (chances < 1 and worth < LARGEST_ATTACK // 2)):
                turn.think("The attack has run out of strength, so the army returns.")
                del memory["attacking"]
        elif turn.guide.map.route and worth >= needed:
            turn.think(f"The army attacks. {self._balance()}")
            memory["attacking"] = 1
        return "attacking" in memory

    def _explain_wait(self) -> None:
        if not self._turn.guide.map.route:
            self._turn.think("No way leads to the enemy by land, so the army guards the base.")
        elif self._worth(self._forces) < SMALLEST_ATTACK:
            self._turn.think("The army guards the way in while it grows.")
        else:
            self._turn.think(f"An attack would be risky, so the army guards the way in. {self._balance()}")

    def _balance(self) -> str:
        ours, theirs = self._worth(self._forces), round(self._enemy.worth, -2)
        return f"It is worth {ours}, and the enemy's about {theirs}."

    def _attack(self, chances: float) -> None:
        turn, enemy = self._turn, self._enemy
        target = min(turn.view.enemy_buildings, key=self._effort, default=None)
        if foes := enemy.near(self._cell, CONTACT):
            turn.think(f"Fighting {describe(turn, armed(turn, foes))}, with odds of {chances:.1f} to 1.")
            self._send(self._body, foes[0].cell)
        elif target and dist(target.cell, self._cell) <= NEAR_GOAL:
            self._attack_building(target)
        elif target or not turn.memory.get("seen_base"):
            goal = target.cell if target else turn.guide.map.enemy_start
            turn.think(f"Advancing on {cell_text(goal)} in short steps, to arrive together.")
            self._advance(goal)
        else:
            Army(turn).search()

    def _attack_building(self, target: Building) -> None:
        turn, enemy = self._turn, self._enemy
        towers = enemy.towers(self._cell, STRIDE)
        artillery = [unit for unit, item in self._units(self._body) if item.range >= ARTILLERY_RANGE]
        shelled = turn.memory["shelled"] = turn.memory.get("shelled", 0) + 1 if towers else 0
        if towers and len(artillery) >= 2 and shelled <= SIEGE_TURNS:
            turn.think(f"Artillery shells the {turn.name(towers[0].type)} from outside its range.")
            self._send(self._body, _along([towers[0].cell, self._cell], ARTILLERY_RANGE + 2))
            turn.command("attack", units=artillery, target=towers[0].id)
            return
        turn.think(f"Destroying the {turn.name(target.type)} at {cell_text(target.cell)}.")
        self._send(self._body, target.cell)
        hunters = [unit for unit, item in self._units(self._body) if _pierces_armour(item)]
        if hunters and not towers and (harvester := enemy.harvester_near(self._cell, TOGETHER)):
            turn.think("Tanks and rocket soldiers attack a harvester nearby.")
            turn.command("attack", units=hunters, target=harvester)

    def _effort(self, building: Building) -> float:
        item = self._turn.item(building.type)
        hard_to_reach = building.type in ("spen", "syrd") or item is None or item.category == "wall"
        return dist(building.cell, self._cell) + 100 * hard_to_reach

    def _advance(self, goal: Cell) -> None:
        """One stride along the main route, so that fast units wait for slow ones in every turn."""
        world = self._turn.guide.map
        way = [world.start, *world.route, world.enemy_start]
        here, there = (min(range(len(way)), key=lambda n: dist(way[n], cell)) for cell in (self._cell, goal))
        ahead = way[here + 1 : there + 1]
        self._send(self._body, _along([self._cell, *ahead, goal], STRIDE) if ahead else goal)

    def _reinforce(self, intruders: list[Cluster]) -> None:
        """New units guard the base until there are enough of them to follow the army together."""
        turn = self._turn
        if turn.memory.get("searched") and not turn.view.enemy_buildings:
            return
        home = dist(self._camp, turn.guide.map.start) + ARRIVED
        reserve = [force for force in self._rest if dist(force.cell, turn.guide.map.start) <= home]
        self._send([force for force in self._rest if force not in reserve], self._cell)
        if intruders:
            turn.think(f"The reserve defends against the enemy at {cell_text(intruders[0].cell)}.")
            self._send(reserve, intruders[0].cell)
        elif self._worth(reserve) >= REINFORCEMENT:
            self._send(reserve, self._cell)

    def _send(self, forces: list[Force], cell: Cell, kind: str = "attack_move") -> None:
        """A force's label still selects the units that left on a mission in this turn."""
        units: list[str | int] = []
        for force in forces:
            ids = [unit for unit, _ in self._units([force])]
            just_left = any(self._detached.intersection(some.ids) for some in force.members)
            units += ids if just_left else [force.label]
        if units:
            self._turn.command(kind, cell, units=units)

    def _units(self, forces: list[Force]) -> list[tuple[int, Item]]:
        return [
            (unit, item)
            for force in forces
            for some in force.members
            if (item := self._turn.item(some.type))
            for unit in some.ids
            if unit not in self._detached
        ]

    def _around(self, cell: Cell) -> list[Force]:
        return [force for force in self._forces if dist(force.cell, cell) <= TOGETHER]

    def _worth(self, forces: list[Force]) -> int:
        return value(self._turn, armed(self._turn, forces))


def _pierces_armour(item: Item) -> bool:
    return item.damage.get("heavy", 0) > item.damage.get("infantry", 0)


def _along(path: list[Cell], distance: float) -> Cell:
    """The cell that far along the path, or its end."""
    for (x, y), end in pairwise(path):
        length = dist((x, y), end)
        if length > distance:
            return x + round((end[0] - x) * distance / length), y + round((end[1] - y) * distance / length)
        distance -= length
    return path[-1]
