"""The expert's main army: when it stands, attacks, fights and retreats.

It marches on buildings and never after units. It takes any sizeable force that it meets for the edge of the
enemy's whole army, so it follows none into a fight that it would not have chosen.
"""

from math import dist

from decision_ra.commander.terrain import cell_text
from decision_ra.game.base import Cell
from decision_ra.players.script.army import Army
from decision_ra.players.script.expert.enemy import Enemy
from decision_ra.players.script.expert.formation import Formation
from decision_ra.players.script.expert.guards import guards_for, intrusions
from decision_ra.players.script.expert.odds import Troops, describe, odds, value
from decision_ra.players.script.expert.plan import Plan
from decision_ra.players.script.expert.units import Unit, send, troops, worth
from decision_ra.players.script.places import ahead, main_way, offset, progress
from decision_ra.players.script.turn import ScriptTurn

TOGETHER = 11
CONTACT = 23
REACH = 17
CLOSE = 8
GUNSHOT = 7
IN_THE_RANKS = 6
ARRIVED = 5
HOME_RADIUS = 18

ATTACK_ODDS = 1.4
"""Far more than even, since the side that stands fires first."""
MARCH_ODDS = 1.2
RETREAT_ODDS = 0.75
SCRATCH = 600
"""A loss of this value in a turn needs no answer."""
HOPELESS = 0.6
FINISH_ODDS = 2.5
SMALL_FORCE = 2500
SMALLEST_ATTACK = 9000
LEASH = 19
SIZEABLE_SHARE = 0.1
"""Of the army's value. A smaller force is no reason to stop or to turn."""
GUNS, BATTERY = 4, 2
"""The artillery that a siege needs in order to set out, and in order to go on."""
LOOKED = 3
LOOK_TURNS = 4
REST_TURNS = 8
SIEGE_TURNS = 6
STAND_TURNS = 2
PATIENCE = 0.97
"""What is left of the estimate of the enemy after a turn in which it faced the army and did not come."""
LAST_SECONDS = 200


class MainArmy:
    """Every fighting unit that has no mission. Its body is the most valuable set that stands together."""

    def __init__(
        self, turn: ScriptTurn, plan: Plan, enemy: Enemy, units: list[Unit], front: list[Cell]
    ) -> None:
        self._turn, self._plan, self._enemy, self._units = turn, plan, enemy, units
        self._world = world = turn.guide.map
        way = main_way(world)
        tenths = min(max([2, *(progress(world, cell) for cell in front)]), 5) if world.route else 0
        self._camp, self._beyond = way[tenths], way[tenths + 1]
        """Where the army waits: far enough towards the enemy to cover the outposts."""

    def command(self) -> None:
        turn, enemy = self._turn, self._enemy
        detachments, invasion = {}, None
        for cell in intrusions(turn, enemy):
            if guards := guards_for(turn, enemy, cell, self._units):
                detachments[cell] = guards
                self._units = [unit for unit in self._units if unit not in guards]
            else:
                invasion = invasion or cell
        if cells := dict.fromkeys(unit.cell for unit in self._units):
            self._body = Formation(turn, max(map(self._around, cells), key=worth))
            self._rest = [unit for unit in self._units if unit not in self._body.units]
            self._lead(invasion, list(detachments))
        elif not detachments:
            turn.think("There is no army to command, so the economy comes first.")
        for cell, guards in detachments.items():
            turn.think(f"A few guards go after {describe(turn, enemy.troops_at(cell))} at {cell_text(cell)}.")
            send(turn, guards, "attack_move", cell)

    def _around(self, cell: Cell) -> list[Unit]:
        return [unit for unit in self._units if dist(unit.cell, cell) <= TOGETHER]

    def _lead(self, invasion: Cell | None, handled: list[Cell]) -> None:
        turn, enemy, body = self._turn, self._enemy, self._body
        if dist(body.cell, self._world.enemy_start) <= ARRIVED:
            turn.memory["seen_base"] = 1
        stood = turn.memory.pop("stood", 0)
        if foe := self._find_foe(handled):
            self._meet(foe, stood)
        elif invasion and not self._is_racing():
            turn.think(
                f"The army turns to {describe(turn, enemy.troops_at(invasion))} at {cell_text(invasion)}."
            )
            send(turn, body.units, "attack_move", invasion, together=True)
            self._reinforce()
        elif self._wants_to_attack():
            self._attack()
            self._reinforce()
        else:
            turn.think(f"The army guards the way in. {self._balance()}")
            body.stand(self._camp, self._beyond, self._rest)

    def _find_foe(self, handled: list[Cell]) -> Cell | None:
        """The nearest sizeable force. One that drops out of sight is there until a unit has looked."""
        turn, enemy, body, memory = self._turn, self._enemy, self._body, self._turn.memory
        last, until = (memory.pop("foe_x", 0), memory.pop("foe_y", 0)), memory.pop("foe_until", 0)
        sizeable = SIZEABLE_SHARE * worth(body.units)
        found = [c.cell for c in enemy.near(body.cell, CONTACT) if enemy.worth_near(c.cell) >= sizeable]
        # What shot the lookout or a spotter may not have been seen.
        hits = [e.cell for e in turn.view.events if e.kind in ("lost", "attacked") and e.cell]
        hits = [cell for cell in hits if dist(cell, body.cell) <= CONTACT and not enemy.towers(cell)]
        deaths = [e.cell for e in turn.view.events if e.kind == "lost"]
        is_visited = any(dist(unit.cell, last) <= LOOKED for unit in self._units)
        if not found and until > turn.view.turn and not is_visited and dist(last, body.cell) <= CONTACT:
            found, until = [last], until + any(dist(cell, last) <= CLOSE for cell in hits)
        else:
            until = turn.view.turn + LOOK_TURNS
            if "attacking" in memory:
                unseen = [cell for cell in hits if cell in deaths or not enemy.near(cell, CLOSE)]
                found += [
                    offset(self._world, c, body.cell, -LOOKED) for c in unseen if dist(c, body.cell) > ARRIVED
                ]
        if "attacking" not in memory:
            found = [cell for cell in found if self._is_within_leash(cell)]
        if not found and self._is_harmed(body.cell, IN_THE_RANKS):
            # A few guns, seen or not, would wear down an army that only stood there.
            guns = [cluster.cell for cluster in enemy.near(body.cell, REACH)]
            found, handled = guns or [ahead(self._world, body.cell, self._world.enemy_start, CLOSE + 1)], []
        foe = next((foe for foe in found if all(dist(foe, cell) > CLOSE for cell in handled)), None)
        if foe:
            memory |= {"foe_x": foe[0], "foe_y": foe[1], "foe_until": until}
        return foe

    def _is_within_leash(self, cell: Cell) -> bool:
        """An army that guards the way in leaves alone what is further off."""
        is_near = dist(cell, self._camp) <= LEASH or dist(cell, self._body.cell) <= TOGETHER
        return is_near or self._enemy.is_at_the_base(cell, TOGETHER)

    def _is_racing(self) -> bool:
        """In the enemy's base, it is quicker to finish than to walk back."""
        return dist(self._body.cell, self._world.enemy_start) <= HOME_RADIUS

    def _meet(self, foe: Cell, stood: int) -> None:
        turn, enemy, body = self._turn, self._enemy, self._body
        seen = enemy.troops_at(foe, TOGETHER + 2)
        towers = Troops(
            b.type for b in turn.view.buildings if dist(b.cell, foe) <= CLOSE and turn.is_tower(b)
        )
        ours = troops(body.units) + towers
        at_best = odds(turn, ours, seen)
        hidden = enemy.likely_army() + Troops(tower.type for tower in enemy.towers(foe))
        chances = min(at_best, odds(turn, ours, hidden))
        who = f"{describe(turn, seen)} at {cell_text(foe)}"
        at_the_base = enemy.is_at_the_base(foe, CLOSE + 2)
        at_home = dist(body.cell, self._world.start) <= HOME_RADIUS
        is_close = dist(body.cell, foe) <= CLOSE + 2
        harmed = self._is_harmed(body.cell, CLOSE + 1) or (at_the_base and self._is_harmed(foe, TOGETHER))
        must_answer = harmed and (is_close or chances >= (RETREAT_ODDS if at_the_base else 1))
        if at_the_base and dist(foe, self._world.start) <= HOME_RADIUS and (harmed or at_best >= ATTACK_ODDS):
            turn.think(f"Defending the base against {who}.")
            body.fight(foe)
            send(turn, self._rest, "attack_move", foe)
        elif not at_home and (at_best < HOPELESS or (chances < RETREAT_ODDS and not is_close)):
            turn.think(f"Retreating: the army would lose to {who} and what is behind.")
            self._retreat(foe)
        elif chances >= self._odds_needed() or self._is_under_fire(foe) or must_answer:
            turn.think(f"Fighting {who}, with odds of {chances:.1f} to 1.")
            body.fight(foe)
            self._reinforce()
        elif harmed and not at_home:
            turn.think(f"The army steps out of the range of {who}.")
            send(turn, body.units, "move", self._way_back(foe))
        else:
            self._face(foe, who, stood, may_leave=not at_home and not at_the_base)

    def _face(self, foe: Cell, who: str, stood: int, *, may_leave: bool) -> None:
        """Let the enemy come, since whoever stands fires first. If it does not, shell it."""
        turn, body = self._turn, self._body
        has_killed = any(event.kind == "killed" for event in turn.view.events)
        turn.memory["stood"] = min(stood + 1, STAND_TURNS) if has_killed else stood + 1
        can_shell = len(body.artillery) >= BATTERY
        if stood < STAND_TURNS and not (can_shell and "attacking" in turn.memory):
            turn.think(f"The army holds its line against {who}.")
            body.hold(foe)
        elif stood > SIEGE_TURNS and may_leave and "attacking" in turn.memory:
            turn.think(f"There is no way past {who}, so the army draws back to grow.")
            self._retreat(foe)
            return
        else:
            turn.think(f"The army stands out of the reach of {who}.")
            turn.memory["their_worth"] = round(self._enemy.worth * PATIENCE)
            (body.bombard if can_shell else body.hold)(foe)
        self._reinforce()

    def _is_harmed(self, cell: Cell, radius: int) -> bool:
        """By more than what a lookout or the spotters are worth."""
        events = [e for e in self._turn.view.events if e.kind == "lost" and e.cell]
        hit = (Troops(event.types) for event in events if event.cell and dist(event.cell, cell) <= radius)
        return value(self._turn, sum(hit, Troops())) > SCRATCH

    def _is_under_fire(self, foe: Cell) -> bool:
        cell = self._body.cell
        hits = [event.cell for event in self._turn.view.events if event.kind == "attacked" and event.cell]
        return dist(cell, foe) <= GUNSHOT and any(dist(hit, cell) <= IN_THE_RANKS for hit in hits)

    def _retreat(self, foe: Cell) -> None:
        turn = self._turn
        turn.memory.pop("attacking", 0)
        turn.memory["rested"] = turn.view.turn + REST_TURNS
        back = self._way_back(foe)
        send(turn, self._body.units, "move", back)
        send(turn, [u for u in self._rest if dist(u.cell, self._world.start) > HOME_RADIUS], "move", back)

    def _way_back(self, foe: Cell) -> Cell:
        cell = self._body.cell
        stop = ahead(self._world, cell, self._world.start, TOGETHER)
        return stop if dist(stop, foe) > dist(cell, foe) else offset(self._world, cell, foe, -TOGETHER)

    def _odds_needed(self) -> float:
        """The score decides at the time limit, so near it the leader risks less and the other side more."""
        view = self._turn.view
        if view.seconds_left > LAST_SECONDS:
            return ATTACK_ODDS
        return ATTACK_ODDS * (1.3 if view.ledger.value_destroyed > view.ledger.value_lost else 0.75)

    def _wants_to_attack(self) -> bool:
        turn, memory, units = self._turn, self._turn.memory, self._body.units
        chances = odds(turn, troops(units), self._enemy.likely_army())
        has_guns = len(self._body.artillery) >= GUNS
        can_besiege = has_guns and worth(units) >= self._plan.marching_worth and chances >= MARCH_ODDS
        can_win = worth(units) >= SMALLEST_ATTACK and chances >= ATTACK_ODDS
        can_finish = chances >= FINISH_ODDS and (worth(units) >= SMALL_FORCE or "searched" in memory)
        is_rested = turn.view.turn >= memory.get("rested", 0)
        if self._world.route and (can_finish or (is_rested and (can_besiege or can_win))):
            if "attacking" not in memory:
                turn.think(f"The army attacks. {self._balance()}")
            memory["attacking"] = 1
        elif "searched" not in memory and (chances < RETREAT_ODDS or worth(units) < SMALL_FORCE):
            memory.pop("attacking", 0)
        return "attacking" in memory

    def _balance(self) -> str:
        return f"It is worth {worth(self._units)}, and the enemy's about {round(self._enemy.worth, -2)}."

    def _attack(self) -> None:
        turn, enemy, body = self._turn, self._enemy, self._body
        targets = [b for b in turn.view.enemy_buildings if turn.is_worth_razing(b)]
        target = min(targets, key=lambda building: dist(building.cell, body.cell), default=None)
        towers = enemy.towers(body.cell, TOGETHER)
        target = towers[0] if towers else target
        is_near = target is not None and dist(target.cell, body.cell) <= REACH
        is_wary = towers or odds(turn, troops(body.units), enemy.likely_army()) < FINISH_ODDS
        # Artillery may be unable to get in range, so it has only so long for each building.
        is_same = is_near and target and turn.memory.get("target") == target.id
        shelled = turn.memory.get("shelled", 0) + 1 if is_same else 0
        turn.memory |= {"target": target.id if target else 0, "shelled": shelled}
        if target and is_near and is_wary and len(body.artillery) >= BATTERY and shelled <= SIEGE_TURNS:
            turn.think(f"Artillery shells the {turn.name(target.type)} while the rest stands guard.")
            body.shell(target)
        elif target and is_near:
            turn.think(f"Destroying the {turn.name(target.type)} at {cell_text(target.cell)}.")
            body.fight(target.cell)
        elif target or not turn.memory.get("seen_base"):
            goal = target.cell if target else self._world.enemy_start
            turn.think(f"Advancing on {cell_text(goal)}, behind a lookout.")
            lookout = body.march(goal, self._rest)
            self._rest = [unit for unit in self._rest if unit not in lookout]
        else:
            Army(turn).search()
            self._rest = []

    def _reinforce(self) -> None:
        """New units wait at home until there are enough of them to follow the army together."""
        turn, cell = self._turn, self._body.cell
        far = [u for u in self._rest if dist(u.cell, cell) > CONTACT]
        reserve = [u for u in far if dist(u.cell, turn.waypoint(1)) <= TOGETHER]
        behind = offset(self._world, cell, self._way_back(self._world.enemy_start), 2)
        send(turn, [unit for unit in self._rest if unit not in reserve], "attack_move", behind)
        if worth(reserve) >= SMALL_FORCE:
            send(turn, reserve, "attack_move", behind, together=True)
