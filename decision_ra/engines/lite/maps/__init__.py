"""The maps. Each file here is a map's western half, and the east is its mirror image.

`.` clear, `,` rough, `#` cliff, `~` water, `T` trees, `o` ore, `g` gems, `M` a mine, `S` the start.
"""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from decision_ra.engines.lite import figures
from decision_ra.engines.lite.grid import AROUND, HEIGHT, WIDTH, cells_of, coordinates, grown, mask_of
from decision_ra.errors import Refused
from decision_ra.game.base import Slot
from decision_ra.game.map import GameMap
from decision_ra.game.setup import MapInfo
from decision_ra.system.text import digest, one_line

TITLES = {"fords": "Three Fords", "crater": "The Crater", "passes": "Twin Passes"}
DEFAULT_MAP = "fords"


@dataclass(frozen=True, eq=False)
class LiteMap:
    info: MapInfo
    public: GameMap
    scenery: tuple[str, ...]
    starts: dict[Slot, int]
    passable: int
    buildable: int
    rough: frozenset[int]
    gems: frozenset[int]
    bales: dict[int, int]
    fields: tuple[tuple[int, ...], ...]
    """For each mine of the western half, the cells of that half on which it grows ore."""

    def __reduce__(self) -> tuple[object, ...]:
        return load_map, (self.info.name,)


def mirrored(cell: int) -> int:
    return cell + WIDTH - 1 - 2 * (cell % WIDTH)


@cache
def load_map(name: str) -> LiteMap:
    if name not in TITLES:
        raise Refused(
            f"The lite engine has no map '{one_line(name, 40)}'.", hint=f"Choose from {', '.join(TITLES)}."
        )
    rows = [half + half[::-1] for half in (files(__name__) / f"{name}.txt").read_text("ascii").split()]
    marks = "".join(rows)

    def marked(wanted: str) -> list[int]:
        return [cell for cell, mark in enumerate(marks) if mark in wanted]

    west, east = marked("S")
    scenery = tuple(row.translate(str.maketrans("ogS", "...")) for row in rows)
    bales = {cell: _bales(marks, cell) for cell in marked("og")}
    western_ore = mask_of(cell for cell in bales if cell < mirrored(cell))
    return LiteMap(
        info=MapInfo(name=name, title=TITLES[name], hash=digest(marks), width=WIDTH, height=HEIGHT),
        public=GameMap(
            name=TITLES[name],
            terrain=tuple(row.translate(str.maketrans("TM", "##")) for row in scenery),
            bounds=(0, 0, WIDTH, HEIGHT),
            starts={"a": coordinates(west), "b": coordinates(east)},
            ore=tuple(map(coordinates, bales)),
            mines=tuple(map(coordinates, marked("M"))),
        ),
        scenery=scenery,
        starts={"a": west, "b": east},
        passable=mask_of(marked(".,ogS")),
        buildable=mask_of(marked(".S")),
        rough=frozenset(marked(",")),
        gems=frozenset(marked("g")),
        bales=bales,
        fields=tuple(_field(mine, western_ore) for mine in marked("M") if mine < mirrored(mine)),
    )


def _bales(marks: str, cell: int) -> int:
    """A field is richest in its middle."""
    alike = 1 + sum(marks[cell + offset] in (marks[cell], "M") for offset in AROUND[1])
    return max(1, figures.MOST_BALES["gems" if marks[cell] == "g" else "ore"] * alike // 9)


def _field(mine: int, ore: int) -> tuple[int, ...]:
    return tuple(cells_of(grown(grown(1 << mine)) & ore))
