"""The table of figures, read into the types that the simulation uses."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.grid import WIDTH
from decision_ra.engines.lite.replay import ShotKind
from decision_ra.game.base import Cell
from decision_ra.game.rules import Category, QueueName, Requirement

ARMORS = ("none", "wood", "light", "heavy")


@dataclass(frozen=True, slots=True, eq=False)
class Gun:
    id: str
    look: ShotKind
    damage: int
    reload: int
    burst: int
    gap: int
    windup: int
    range: int
    least: int
    flight: int
    scatter: int
    spread: int
    versus: dict[str, int]
    falloff: tuple[int, ...]

    def __reduce__(self) -> tuple[object, ...]:
        return _listed, ("gun", self.id)


@dataclass(frozen=True, slots=True, eq=False)
class Kind:
    id: str
    name: str
    category: Category
    queue: QueueName | None
    producer: str
    needs: tuple[Requirement, ...]
    """The producer included."""
    cost: int
    ticks: int
    health: int
    armor: str
    sight: int
    guns: tuple[Gun, ...]
    gun_for: tuple[Gun | None, Gun | None]
    """Indexed by whether the target is on foot."""
    range: int
    death_blast: Gun | None
    on_foot: bool = False
    crushes: bool = False
    radius: int = 0
    speed: int = 0
    turn: int = 512
    aim: int = 0
    drive: str = "feet"
    power: int = 0
    storage: int = 0
    footprint: tuple[str, ...] = ()
    """Empty for units."""
    plot: tuple[int, ...] = ()
    """Its cells, as offsets from the top-left one."""
    walls: tuple[int, ...] = ()
    size: Cell = (1, 1)
    """Of the part that can be hit: the footprint without its apron."""
    exits: tuple[Cell, ...] = ()

    def __reduce__(self) -> tuple[object, ...]:
        return _listed, ("kind", self.id)


def _listed(table: str, key: str) -> Gun | Kind:
    """They are compared by identity, so a pickle only names them."""
    return GUNS[key] if table == "gun" else KINDS[key]


def _rows(table: str) -> Iterator[dict[str, Any]]:
    heads, *lines = (line.split() for line in table.strip().splitlines())
    for line in lines:
        values = (None if word == "-" else int(word) if word.lstrip("-").isdigit() else word for word in line)
        yield dict(zip(heads, values, strict=True))


def _gun(row: dict[str, Any]) -> Gun:
    versus = {armor: row.pop(armor) for armor in ARMORS}
    falloff = figures.ROCKET_FALLOFF if row["look"] == "rocket" else figures.FALLOFF
    return Gun(**row, versus=versus, falloff=falloff)


GUNS = {row["id"]: _gun(row) for row in _rows(figures.WEAPONS)}


def _kind(row: dict[str, Any], category: Category, producer: str, **more: Any) -> Kind:
    weapons, needs = row.pop("weapons"), row.pop("needs")
    guns = tuple(GUNS[name] for name in weapons.split(",")) if weapons else ()
    blast = figures.DEATH_BLASTS.get(row["id"], "wreck" if category == "vehicle" else "")
    return Kind(
        **row | {"name": row["name"].replace("_", " ")},
        **more,
        category=category,
        producer=producer,
        needs=((producer,), *(tuple(need.split("|")) for need in (needs.split(",") if needs else ()))),
        guns=guns,
        gun_for=(
            next((gun for gun in guns if gun.id not in figures.ONLY_AT_INFANTRY), None),
            next((gun for gun in guns if gun.id not in figures.NEVER_AT_INFANTRY), None),
        ),
        range=max((gun.range for gun in guns), default=0),
        death_blast=GUNS.get(blast),
    )


def _building(row: dict[str, Any]) -> Kind:
    rows = tuple(figures.FOOTPRINTS.get(row["id"], "x").split())
    marks = {y * WIDTH + x: mark for y, line in enumerate(rows) for x, mark in enumerate(line)}
    return _kind(
        row,
        "defense" if row["weapons"] else "building",
        "fact",
        footprint=rows,
        plot=tuple(offset for offset, mark in marks.items() if mark != "_"),
        walls=tuple(offset for offset, mark in marks.items() if mark == "x"),
        size=(len(rows[0]), sum("x" in line for line in rows) or len(rows)),
        exits=figures.EXITS.get(row["id"], ()),
    )


def _soldier(row: dict[str, Any]) -> Kind:
    producer = row.pop("from")
    return _kind(row, "infantry", producer, queue="infantry", on_foot=True, radius=figures.INFANTRY_RADIUS)


def _vehicle(row: dict[str, Any]) -> Kind:
    crushes = row["drive"] != "wheels"
    return _kind(row, "vehicle", "weap", queue="vehicle", crushes=crushes, radius=figures.VEHICLE_RADIUS)


KINDS = {
    kind.id: kind
    for kind in (
        *map(_building, _rows(figures.BUILDINGS)),
        *map(_soldier, _rows(figures.INFANTRY)),
        *map(_vehicle, _rows(figures.VEHICLES)),
    )
}
