"""What the expert builds and trains. All queues share the income, so the lesser needs wait for spare cash."""

from decision_ra.players.script import strategies
from decision_ra.players.script.expert.enemy import USUAL_ARMY, Enemy
from decision_ra.players.script.expert.mining import Mining
from decision_ra.players.script.expert.odds import Troops, armed, describe, odds, value
from decision_ra.players.script.expert.plan import BARRACKS, OPENINGS, Plan
from decision_ra.players.script.turn import ScriptTurn

QUEUE_SECONDS = 10
"""A little more than a turn, so that no queue is idle and none runs far ahead."""
SPARE_POWER = 20
SPARE = 500
RICH = 1200
VERY_RICH = 4000
TECH_HARVESTERS = 5
MOST_REFINERIES = 8
MOST_YARDS = 4
ARMY_PER_OUTPOST = 8000
POOR = 4500
"""Credits a minute."""
MOST_TOWERS = 4
FOR_TOWERS = 2500
BASE_RADIUS = 16
SAFE_ODDS = 1.2
LEAST_INFANTRY = 0.2
ARTILLERY_PER_TANK = 1.1
"""Both by value."""
LEAST_ROCKETS, MOST_ROCKETS = 0.2, 0.7
"""Of the infantry's value."""
LAST_SECONDS = 150
TANKS = ("3tnk", "2tnk", "1tnk")
"""The best first."""
TOWERS = ("ftur", "pbox", "tsla", "gun")


class Production:
    def __init__(self, turn: ScriptTurn, plan: Plan, enemy: Enemy, mining: Mining) -> None:
        self._turn, self._plan, self._enemy, self._mining = turn, plan, enemy, mining
        self._credits = turn.view.economy.credits
        self._barracks = turn.ours("barr", "tent")
        ours = armed(turn, turn.view.forces) + Troops({item: turn.owned(item) for item in TOWERS})
        self._intruders = armed(
            turn, (c for c in enemy.clusters if enemy.is_at_the_base(c.cell, BASE_RADIUS))
        )
        self._threatened = odds(turn, ours, self._intruders) < SAFE_ODDS
        self._outgunned = odds(turn, ours, armed(turn, (*turn.view.enemies, *turn.view.remembered))) < 1

    def command(self) -> None:
        turn = self._turn
        self._fortify()
        self._build()
        self._train_vehicles()
        self._train_infantry()
        strategies.repair(turn)
        if turn.owned(self._barracks) and not turn.memory.get("rallied"):
            turn.memory["rallied"] = 1
            turn.command("rally", turn.waypoint(1))

    def _build(self) -> None:
        turn, rich = self._turn, self._credits > RICH
        opening = [self._barracks if item == BARRACKS else item for item in OPENINGS[self._plan.opening]]
        goals = [("powr", 1), *((item, opening[: n + 1].count(item)) for n, item in enumerate(opening))]
        if self._threatened or self._outgunned:
            goals = [("powr", 1), (self._barracks, 1), ("proc", 1), *(goals if rich else [])]
        elif turn.owned("weap"):
            self._serve_fresh_ore()
            if turn.total("harv") >= TECH_HARVESTERS or rich:
                # The service depot is first, since MCVs need it and the ore at home does not last.
                goals += [("fix", 1), ("weap", 2), ("dome", 1)]
                goals += [(self._barracks, 2), ("weap", 3), (self._barracks, 3)] if rich else []
        if turn.view.seconds_left < LAST_SECONDS:
            # With its harvester, it adds more to the score than anything else of its price.
            goals.append(("proc", turn.owned("proc") + 1))
        elif self._credits > VERY_RICH and turn.owned("weap"):
            goals += [("weap", 4), (self._barracks, 6)]
        if turn.owned("weap") and turn.seconds_queued("building") < QUEUE_SECONDS:
            strategies.ensure_power(turn, SPARE_POWER)
        strategies.build_towards(turn, goals, QUEUE_SECONDS)
        strategies.ensure_power(turn)

    def _serve_fresh_ore(self) -> None:
        turn, field = self._turn, self._mining.refinery_site()
        if field and turn.total("proc") == turn.owned("proc") < MOST_REFINERIES and turn.can_order("proc"):
            strategies.ensure_power(turn, -turn.guide.products["proc"].power)
            turn.think("The fresh ore gets a refinery.")
            turn.order("proc", near=field)

    def _fortify(self) -> None:
        turn = self._turn
        # Defences have a queue of their own, so they can use the credits that the others leave.
        outpost = self._mining.outpost() if self._credits > FOR_TOWERS else None
        wanted = self._threatened or self._outgunned or outpost
        # A shortage of power would slow every queue.
        spare = turn.view.economy.power_provided - turn.view.economy.power_drained
        offered = [item for item in TOWERS if item in turn.view.can_build]
        towers = [item for item in offered if spare + turn.guide.products[item].power >= 0]
        if not wanted or not towers or turn.queue("defense") or sum(map(turn.total, TOWERS)) >= MOST_TOWERS:
            return
        foes = self._intruders or self._enemy.army + USUAL_ARMY
        tower = max(
            towers, key=lambda item: odds(turn, Troops([item]), foes) / turn.guide.products[item].cost
        )
        turn.think(f"A {turn.name(tower)} will help to hold the base.")
        turn.order(tower, near=None if self._intruders else outpost)

    def _train_vehicles(self) -> None:
        turn = self._turn
        while turn.seconds_queued("vehicle") < QUEUE_SECONDS and (item := self._next_vehicle()):
            turn.think(f"The factory starts on: {turn.name(item)}.")
            turn.order(item)

    def _next_vehicle(self) -> str | None:
        turn, mining = self._turn, self._mining
        at_peace = not self._threatened and not self._outgunned and turn.view.seconds_left > LAST_SECONDS
        yards = turn.owned("fact")
        harvesters = turn.total("harv") + turn.queue("building").count("proc")
        artillery = turn.ours("v2rl", "arty")
        can_cover = turn.view.army_value >= ARMY_PER_OUTPOST * (yards - 1) or turn.view.economy.income < POOR
        expanding = at_peace and yards < MOST_YARDS and can_cover and mining.wants_outpost()
        wanted = [
            ("harv", harvesters < 2),
            ("mcv", not turn.total("mcv") and (expanding or not yards)),
            ("harv", at_peace and harvesters < mining.harvesters_wanted()),
            ("ftrk", self._planned("ftrk") < self._enemy_worth("aircraft") / 2),
            (artillery, self._planned(artillery) < ARTILLERY_PER_TANK * (self._planned(*TANKS) + 1000)),
            *((tank, True) for tank in TANKS[:-1]),
            (artillery, True),
            ("1tnk", not at_peace),
        ]
        return next((item for item, is_wanted in wanted if is_wanted and item in turn.view.can_train), None)

    def _train_infantry(self) -> None:
        turn = self._turn
        if "e1" not in turn.view.can_train:
            return
        foes = self._enemy_worth("vehicle") + 3 * self._enemy_worth("aircraft")
        rockets = min(max(foes / (foes + self._enemy_worth("infantry") + 500), LEAST_ROCKETS), MOST_ROCKETS)
        chosen = Troops()
        seconds = QUEUE_SECONDS + 3 * turn.owned(self._barracks) - turn.seconds_queued("infantry")
        while seconds > 0 and self._wants_soldier(value(turn, chosen)):
            soldiers = self._planned("e1", "e3") + value(turn, chosen)
            lacking = self._planned("e3") + value(turn, Troops(e3=chosen["e3"] + 1)) < rockets * soldiers
            soldier = "e3" if lacking and "e3" in turn.view.can_train else "e1"
            chosen[soldier] += 1
            seconds -= turn.guide.products[soldier].build_seconds
        for soldier, count in chosen.items():
            turn.order(soldier, count)
        if chosen and self._enemy.army:
            turn.think(f"Training soldiers, to counter the enemy's {describe(turn, self._enemy.army)}.")

    def _wants_soldier(self, chosen_worth: int) -> bool:
        turn = self._turn
        soldiers = self._planned("e1", "e3") + chosen_worth
        if self._threatened or self._outgunned or soldiers < 100 * self._plan.first_soldiers:
            return True
        if soldiers < LEAST_INFANTRY * turn.view.army_value:
            return True
        return self._credits > (SPARE if turn.owned("fix") or turn.owned("dome") else RICH)

    def _planned(self, *items: str) -> int:
        return value(self._turn, Troops({item: self._turn.total(item) for item in items}))

    def _enemy_worth(self, category: str) -> int:
        items = ((self._turn.item(kind), count) for kind, count in self._enemy.army.items())
        return sum(item.cost * count for item, count in items if item and item.category == category)
