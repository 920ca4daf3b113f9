"""Builds the View of a turn, at full length."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial
from itertools import groupby
from statistics import median_low
from typing import get_args

from decision_ra.commander.alerts import OreWatch
from decision_ra.commander.combat import is_army
from decision_ra.commander.forces import cargo_of, describe_forces, enemy_clusters
from decision_ra.commander.guide import seconds
from decision_ra.commander.happenings import discoveries, happenings
from decision_ra.commander.production import ProductionQueues
from decision_ra.commander.rally import rally_point
from decision_ra.commander.schema import MAX_COMMANDS
from decision_ra.commander.state import SideState
from decision_ra.commander.terrain import squared_distance
from decision_ra.commander.view import (
    Batch,
    Building,
    Economy,
    Guide,
    Ore,
    Outcome,
    Power,
    QueueView,
    Unlock,
    View,
)
from decision_ra.game.base import TICKS_PER_SECOND, Cell
from decision_ra.game.observation import Sighting
from decision_ra.game.rules import QueueName
from decision_ra.records.log import CommandResult

INCOME_WINDOW_TICKS = 1600
MAX_BATCHES = 10
MAX_NEUTRALS = 6
MAX_ORE_FIELDS = 10
FRESH_SECONDS = 32

# Most are the same from turn to turn.
_building = lru_cache(maxsize=256)(Building)


class ViewBuilder:
    def __init__(self, state: SideState, production: ProductionQueues, guide: Guide) -> None:
        self._state = state
        self._production = production
        self._guide = guide
        self._earnings: list[tuple[int, int]] = []
        self._fields = tuple(field.cell for field in guide.map.ore_fields)
        self._ore_watch = OreWatch(state, guide.map.ore_fields)
        self._ore: tuple[Ore, ...] = ()
        self._not_in_play = {
            item.id for item in (guide.products | guide.foreign).values() if not item.in_play
        }

    def view(
        self,
        turn: int,
        forces: list[list[int]],
        results: list[CommandResult],
        notes: str,
        alerts: Iterable[str],
    ) -> View:
        state = self._state
        state.forces = {f"F{number}": units for number, units in enumerate(forces, 1)}
        kinds = [state.kind(actor) for actor in state.own.values()]
        kinds += [state.kind(rider.type) for rider, _ in state.aboard.values()]
        neutrals = self._other_buildings("neutral")
        offered = [state.kind(item) for item in self._production.buildable if self._is_of_use(item)]
        outcomes = [
            Outcome(number=n, ok=r.ok, message=r.message, code=r.code)
            for n, r in enumerate(results[: MAX_COMMANDS + 1], 1)
        ]
        omitted = {"results": len(results) - len(outcomes), "neutral_buildings": len(neutrals[MAX_NEUTRALS:])}
        return View(
            turn=turn,
            tick=state.seen.tick,
            seconds_left=seconds(max(0, self._guide.max_ticks - state.seen.tick)),
            economy=self._economy(),
            alerts=tuple(alerts),
            queues=self._queues(),
            can_build=tuple(kind.id for kind in offered if kind.is_structure),
            can_train=tuple(kind.id for kind in offered if not kind.is_structure),
            unlocks=self._unlocks(),
            support_powers=tuple(
                Power(
                    id=power.id,
                    name=power.name,
                    seconds_left=seconds(power.remaining_ticks),
                    paused=power.paused,
                )
                for power in state.seen.support_powers
            ),
            building_counts=Counter(kind.id for kind in kinds if kind.is_structure),
            buildings=self._own_buildings(),
            unit_counts=Counter(kind.id for kind in kinds if not kind.is_structure),
            army_value=sum(kind.cost for kind in kinds if is_army(kind)),
            forces=describe_forces(state),
            groups={name: len(units) for name, units in state.groups.items()},
            enemies=enemy_clusters(state, in_sight=True),
            enemy_buildings=self._other_buildings("enemy"),
            remembered=enemy_clusters(state, in_sight=False),
            neutral_buildings=neutrals[:MAX_NEUTRALS],
            ore=self._ore[:MAX_ORE_FIELDS],
            events=happenings(state),
            discoveries=discoveries(state),
            ledger=state.seen.ledger,
            enemy_types=tuple(
                sorted(item for item in state.enemy_types if state.kind(item).category != "wall")
            ),
            results=tuple(outcomes),
            notes=notes,
            omitted={field: count for field, count in omitted.items() if count},
        )

    def note_turn(self) -> None:
        """Call at every turn, also at one that gets no view."""
        seen = self._state.seen
        self._earnings = [(t, e) for t, e in self._earnings if t >= seen.tick - INCOME_WINDOW_TICKS]
        self._earnings.append((seen.tick, seen.earned))
        self._ore = self._count_ore()
        self._state.notices += self._ore_watch.warnings(self._ore)

    def _is_of_use(self, item: str) -> bool:
        return item not in self._not_in_play and not self._state.kind(item).decoy

    def _economy(self) -> Economy:
        seen = self._state.seen
        since, earned_then = self._earnings[0]
        return Economy(
            credits=seen.credits,
            income=(seen.earned - earned_then) * 60 * TICKS_PER_SECOND // max(seen.tick - since, 1),
            owed=self._production.owed(),
            stored=seen.stored,
            storage=seen.storage,
            power_provided=seen.power_provided,
            power_drained=seen.power_drained,
        )

    def _queues(self) -> tuple[QueueView, ...]:
        holds = self._production.holds()
        views = []
        for name in get_args(QueueName):
            started = self._production.queues.get(name, [])
            entries: list[tuple[str, str | None]] = [(entry.item, None) for entry in started]
            entries += [
                (entry.item, why) for entry, why in holds if self._state.kind(entry.item).queue == name
            ]
            repeats = tuple(
                Batch(item=item, count=count, waits_for=self._production.repeat_waits_for(item))
                for item, count in self._production.repeats.counts.items()
                if self._state.kind(item).queue == name
            )
            if entries or repeats or name in self._production.queues:
                batches = [
                    Batch(item=item, count=len(list(run)), waits_for=why)
                    for (item, why), run in groupby(entries)
                ]
                views.append(
                    QueueView(
                        name=name,
                        batches=tuple(batches[:MAX_BATCHES]),
                        progress=started[0].progress if started else None,
                        seconds_left=seconds(started[0].remaining_ticks) if started else None,
                        more=sum(batch.count for batch in batches[MAX_BATCHES:]),
                        repeats=repeats,
                    )
                )
        return tuple(views)

    def _unlocks(self) -> tuple[Unlock, ...]:
        """The items that are one building away."""
        standing = self._production.standing()
        within_reach = {
            *self._production.buildable,
            *(self._state.kind(item).deploys_into for item in standing),
        }
        unlocks: dict[str, list[str]] = {}
        for item in self._guide.products:
            missing = self._production.unmet(item, standing)
            if len(missing) == 1 and self._is_of_use(item):
                keys = [key for key in missing[0] if key in within_reach]
                if keys:
                    unlocks.setdefault(min(keys, key=lambda key: self._state.kind(key).cost), []).append(item)
        return tuple(Unlock(building=building, items=tuple(items)) for building, items in unlocks.items())

    def _own_buildings(self) -> tuple[Building, ...]:
        state = self._state
        return self._by_importance(
            _building(
                id=number,
                type=actor.type,
                cell=state.position(actor),
                health=actor.health,
                rally=rally_point(actor, state.kind(actor)),
                repairing=actor.repairing,
                powered_down=actor.powered_down,
                cargo=cargo_of([number], state) if actor.cargo else (),
            )
            for number, actor in state.own.items()
            if state.kind(actor).is_structure
        )

    def _other_buildings(self, owner: str) -> tuple[Building, ...]:
        state = self._state

        def is_listed(other: Sighting) -> bool:
            kind = state.kind(other)
            return (
                other.owner == owner and kind.is_structure and (owner == "enemy" or kind.category != "wall")
            )

        return self._by_importance(
            Building(
                id=number,
                type=other.type,
                cell=state.position(other),
                health=other.health,
                age=seconds(state.seen.tick - other.seen_tick),
            )
            for number, other in state.others.items()
            if is_listed(other)
        )

    def _by_importance(self, buildings: Iterable[Building]) -> tuple[Building, ...]:
        """If the list is cut, walls go first, and damaged buildings and one of each type stay longest."""
        seen: Counter[str] = Counter()
        ranked = []
        for building in buildings:
            rank = min(seen[building.type], 1) if building.health < 100 else seen[building.type]
            ranked.append((self._state.kind(building.type).category == "wall", rank, building.id, building))
            seen[building.type] += 1
        return tuple(entry[-1] for entry in sorted(ranked, key=lambda entry: entry[:-1]))

    def _count_ore(self) -> tuple[Ore, ...]:
        state, nearest = self._state, _nearest_field(self._fields)
        seen_at: dict[Cell, list[int]] = {field: [] for field in self._fields}
        for cell in state.seen.ore if self._fields else ():
            seen_at[nearest(cell)].append(state.ore_seen.get(cell, 0))
        now, found = state.seen.tick, []
        for field, ticks in seen_at.items():
            stale = [now - tick for tick in ticks if now - tick > FRESH_SECONDS * TICKS_PER_SECOND]
            found.append(
                Ore(cell=field, size=len(ticks), stale=len(stale), age=seconds(median_low(stale or [0])))
            )
        return tuple(found)


@lru_cache(maxsize=16)
def _nearest_field(fields: tuple[Cell, ...]) -> Callable[[Cell], Cell]:
    return cache(lambda cell: min(fields, key=partial(squared_distance, cell)))
