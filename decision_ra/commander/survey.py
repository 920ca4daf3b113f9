"""Builds the View of a turn, at full length."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import get_args

from decision_ra.commander.alerts import alerts
from decision_ra.commander.board import Board
from decision_ra.commander.combat import is_army
from decision_ra.commander.forces import enemy_clusters, own_forces
from decision_ra.commander.geometry import gather, middle, squared_distance
from decision_ra.commander.guide import seconds
from decision_ra.commander.limits import MAX_COMMANDS
from decision_ra.commander.production import Production
from decision_ra.commander.view import (
    Batch,
    Building,
    Economy,
    Guide,
    Happening,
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
EVENT_RADIUS = 12
MAX_BATCHES = 10
MAX_NEUTRALS = 6
MAX_ORE_FIELDS = 10


class Surveyor:
    def __init__(self, board: Board, production: Production, guide: Guide) -> None:
        self._board = board
        self._production = production
        self._guide = guide
        self._earnings: list[tuple[int, int]] = []
        self._field_of: dict[Cell, Cell] = {}

    def view(self, turn: int, results: list[CommandResult], notes: str) -> View:
        board = self._board
        forces = own_forces(board)
        board.forces = {force.label: units for force, units in forces}
        kinds = [board.kind(actor) for actor in board.own.values()]
        offered = [kind for item in self._production.buildable if not (kind := board.kind(item)).decoy]
        outcomes = [
            Outcome(number=n, ok=r.ok, message=r.message)
            for n, r in enumerate(results[: MAX_COMMANDS + 1], 1)
        ]
        return View(
            turn=turn,
            tick=board.seen.tick,
            seconds_left=seconds(max(0, self._guide.max_ticks - board.seen.tick)),
            economy=self._economy(),
            alerts=alerts(board, self._production),
            queues=self._queues(),
            can_build=tuple(kind.id for kind in offered if kind.is_structure),
            can_train=tuple(kind.id for kind in offered if not kind.is_structure),
            unlocks=self._unlocks(),
            support_powers=tuple(
                Power(id=power.id, name=power.name, seconds_left=seconds(power.remaining_ticks))
                for power in board.seen.support_powers
            ),
            building_counts=Counter(kind.id for kind in kinds if kind.is_structure),
            buildings=self._own_buildings(),
            unit_counts=Counter(kind.id for kind in kinds if not kind.is_structure),
            army_value=sum(kind.cost for kind in kinds if is_army(kind)),
            forces=tuple(force for force, _ in forces),
            groups={name: len(units) for name, units in board.groups.items()},
            enemies=enemy_clusters(board, in_sight=True),
            enemy_buildings=self._other_buildings("enemy"),
            remembered=enemy_clusters(board, in_sight=False),
            neutral_buildings=self._other_buildings("neutral")[:MAX_NEUTRALS],
            ore=self._ore(),
            events=self._events(),
            results=tuple(outcomes),
            notes=notes,
            omitted={"results": len(results) - len(outcomes)} if len(results) > len(outcomes) else {},
        )

    def _economy(self) -> Economy:
        seen = self._board.seen
        self._earnings = [(t, e) for t, e in self._earnings if t >= seen.tick - INCOME_WINDOW_TICKS]
        self._earnings.append((seen.tick, seen.earned))
        since, earned_then = self._earnings[0]
        queued = [entry for queue in self._production.queues.values() for entry in queue]
        owed = sum(self._board.kind(entry.item).cost * (100 - entry.progress) // 100 for entry in queued)
        return Economy(
            credits=seen.credits,
            income=(seen.earned - earned_then) * 60 * TICKS_PER_SECOND // max(seen.tick - since, 1),
            owed=owed + sum(self._board.kind(wish.item).cost for wish in self._production.wishes),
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
            entries += [(wish.item, why) for wish, why in holds if self._board.kind(wish.item).queue == name]
            if entries or name in self._production.queues:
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
                    )
                )
        return tuple(views)

    def _unlocks(self) -> tuple[Unlock, ...]:
        """The items that are one building away."""
        standing = self._production.standing()
        within_reach = {
            *self._production.buildable,
            *(self._board.kind(item).deploys_into for item in standing),
        }
        unlocks: dict[str, list[str]] = {}
        for item in self._guide.products:
            missing = self._production.unmet(item, standing)
            if len(missing) == 1 and not self._board.kind(item).decoy:
                keys = [key for key in missing[0] if key in within_reach]
                if keys:
                    unlocks.setdefault(min(keys, key=lambda key: self._board.kind(key).cost), []).append(item)
        return tuple(Unlock(building=building, items=tuple(items)) for building, items in unlocks.items())

    def _own_buildings(self) -> tuple[Building, ...]:
        board = self._board
        return self._by_importance(
            Building(
                id=number,
                type=actor.type,
                cell=board.position(actor),
                health=actor.health,
                rally=actor.destination if "rally" in board.kind(actor).abilities else None,
                repairing=actor.repairing,
                powered_down=actor.powered_down,
            )
            for number, actor in board.own.items()
            if board.kind(actor).is_structure
        )

    def _other_buildings(self, owner: str) -> tuple[Building, ...]:
        board = self._board

        def is_listed(other: Sighting) -> bool:
            kind = board.kind(other)
            return (
                other.owner == owner and kind.is_structure and (owner == "enemy" or kind.category != "wall")
            )

        return self._by_importance(
            Building(
                id=number,
                type=other.type,
                cell=board.position(other),
                health=other.health,
                age=seconds(board.seen.tick - other.seen_tick),
            )
            for number, other in board.others.items()
            if is_listed(other)
        )

    def _by_importance(self, buildings: Iterable[Building]) -> tuple[Building, ...]:
        """So that a list that must be cut keeps one of each type and the damaged, and loses walls first."""
        seen: Counter[str] = Counter()
        ranked = []
        for building in buildings:
            rank = min(seen[building.type], 1) if building.health < 100 else seen[building.type]
            ranked.append((self._board.kind(building.type).category == "wall", rank, building.id, building))
            seen[building.type] += 1
        return tuple(entry[-1] for entry in sorted(ranked, key=lambda entry: entry[:-1]))

    def _ore(self) -> tuple[Ore, ...]:
        fields = [field.cell for field in self._guide.map.ore_fields]
        if not fields:
            return ()
        for cell in self._board.seen.ore:
            if cell not in self._field_of:
                self._field_of[cell] = min((squared_distance(f, cell), n, f) for n, f in enumerate(fields))[
                    -1
                ]
        sizes = Counter(self._field_of[cell] for cell in self._board.seen.ore)
        return tuple(Ore(cell=field, size=sizes[field]) for field in fields[:MAX_ORE_FIELDS])

    def _events(self) -> tuple[Happening, ...]:
        board = self._board
        happenings = []
        for kind in ("lost", "attacked", "killed", "captured", "completed"):
            events = list({event.actor: event for event in board.events if event.kind == kind}.values())
            if kind == "attacked":
                living = {actor.id for actor in board.seen.own}
                events = [event for event in events if event.actor in living]
            everywhere = kind == "completed"
            for near in gather(events, board.position, 10**6 if everywhere else EVENT_RADIUS):
                cell = None if everywhere else middle([board.position(event) for event in near])
                types = dict(sorted(Counter(event.type for event in near).items()))
                happenings.append(Happening(kind=near[0].kind, types=types, cell=cell))
        return tuple(happenings)
