"""Turns a replay's events into scenes, at any ticks, with smooth motion between them.

Places are in cells: (0.5, 0.5) is the middle of the first one.
"""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from decision_ra.engines.lite.replay import (
    FULL_TURN,
    GRAINS_PER_CELL,
    UNDRAWN,
    Header,
    ReplayEvent,
    ShotKind,
    State,
    damaged,
    read_header,
    read_records,
)
from decision_ra.game.base import SLOTS, Cell, Slot

EFFECT_TICKS = 60
"""How long a scene goes on listing a shot after it has landed, or a death."""
RISE_TICKS = 25
"""How long a new building takes to rise."""

_SWING_TICKS = 6


class Figure(NamedTuple):
    id: int
    type: str
    owner: Slot
    x: float
    y: float
    """A unit's middle; a building's top-left corner."""
    facing: float
    turret: float
    """Both in degrees, clockwise from north."""
    health: int
    """Percent."""
    state: State
    moving: bool
    built: float
    """Rises from 0 to 1 when a building is new."""
    since_shot: float
    """Ticks since it last fired; infinite if it never has."""
    remembered: bool = False
    """A building out of the viewer's sight, as it was last seen."""


class Shot(NamedTuple):
    """In flight from `fired` to `lands` (the same tick for bullets and bolts), then an explosion."""

    kind: ShotKind
    owner: Slot
    start: tuple[float, float]
    end: tuple[float, float]
    fired: int
    lands: int


class Death(NamedTuple):
    figure: Figure
    tick: int
    cause: Literal["killed", "crushed", "sold"]


class Fog(NamedTuple):
    """Bit `y * width + x` of each mask is a cell."""

    visible: int
    explored: int


@dataclass(frozen=True)
class Scene:
    """Valid until the next one is asked for. With a view, it holds only what that side could see."""

    tick: float
    figures: list[Figure]
    shots: list[Shot]
    deaths: list[Death]
    ore: dict[Cell, int]
    """Bales in each cell that has any."""
    ore_changed: set[Cell]
    """Since the scene before."""
    fog: dict[Slot, Fog]


def scenes(replay: Path, ticks: Iterable[float], view: Slot | None = None) -> Iterator[Scene]:
    """One scene for each of `ticks`, which must be in rising order."""
    builder = _SceneBuilder(read_header(replay), view)
    records = read_records(replay)
    record = next(records, None)
    for tick in ticks:
        try:
            while record is not None and record[0] <= tick:
                builder.apply(*record)
                record = next(records, None)
        except (LookupError, TypeError, ValueError, AttributeError) as fault:
            raise damaged(replay, fault) from fault
        yield builder.scene(tick)


@dataclass(slots=True)
class _Tween:
    """A value on its way from one number to another."""

    start: float
    end: float
    begins: float = 0
    ends: float = 0

    def at(self, tick: float) -> float:
        if tick >= self.ends:
            return self.end
        if tick <= self.begins:
            return self.start
        return self.start + (self.end - self.start) * (tick - self.begins) / (self.ends - self.begins)

    def to(self, end: float, begins: float, ticks: float) -> "_Tween":
        return _Tween(self.at(begins), end, begins, begins + ticks)

    def swing(self, degrees: float, begins: float, ticks: float) -> "_Tween":
        now = self.at(begins)
        return self.to(now + (degrees - now + 180) % 360 - 180, begins, max(ticks, _SWING_TICKS))


@dataclass(slots=True)
class _Track:
    id: int
    type: str
    owner: Slot
    x: _Tween
    y: _Tween
    facing: _Tween
    turret: _Tween
    born: int
    health: int = 100
    state: State = ""
    last_shot: float = -math.inf

    def figure(self, tick: float) -> Figure:
        return Figure(
            self.id,
            self.type,
            self.owner,
            self.x.at(tick),
            self.y.at(tick),
            self.facing.at(tick) % 360,
            self.turret.at(tick) % 360,
            self.health,
            self.state,
            self.x.begins <= tick < self.x.ends,
            min(1, (tick - self.born) / RISE_TICKS),
            tick - self.last_shot,
        )


def _degrees(facing: int) -> float:
    return facing * 360 / FULL_TURN


class _SceneBuilder:
    def __init__(self, header: Header, view: Slot | None) -> None:
        self._header = header
        self._view = view
        self._tick = 0
        self._tracks: dict[int, _Track] = {}
        self._remembered: dict[int, Figure] = {}
        self._shots: list[Shot] = []
        self._deaths: list[Death] = []
        self._ore = {(x, y): bales for x, y, bales in header.ore}
        self._ore_changes: dict[Cell, int] = {}
        self._fog = dict.fromkeys(SLOTS, Fog(0, 0))

    def apply(self, tick: int, events: list[ReplayEvent]) -> None:
        self._tick = tick
        for name, *values in events:
            if name not in UNDRAWN:
                getattr(self, f"_on_{name}")(*values)

    def scene(self, tick: float) -> Scene:
        self._shots = [shot for shot in self._shots if tick <= shot.lands + EFFECT_TICKS]
        self._deaths = [death for death in self._deaths if tick <= death.tick + EFFECT_TICKS]
        figures = [track.figure(tick) for track in self._tracks.values()]
        if self._view is not None:
            figures = self._as_seen(figures)
        changed = {cell for cell in self._ore_changes if self._sees(*cell)}
        for cell in changed:
            self._ore[cell] = self._ore_changes.pop(cell)
            if not self._ore[cell]:
                del self._ore[cell]
        return Scene(tick, figures, self._shots, self._deaths, self._ore, changed, self._fog)

    def _sees(self, x: float, y: float) -> bool:
        if self._view is None:
            return True
        return bool(self._fog[self._view].visible >> (int(y) * self._header.width + int(x)) & 1)

    def _sees_figure(self, figure: Figure) -> bool:
        rows = self._header.looks[figure.type].footprint or ("x",)
        return figure.owner == self._view or any(
            self._sees(figure.x + x, figure.y + y)
            for y, row in enumerate(rows)
            for x, mark in enumerate(row)
            if mark != "_"
        )

    def _as_seen(self, figures: list[Figure]) -> list[Figure]:
        seen = [figure for figure in figures if self._sees_figure(figure)]
        self._remembered = {key: old for key, old in self._remembered.items() if not self._sees_figure(old)}
        out_of_sight = list(self._remembered.values())
        for figure in seen:
            if figure.owner != self._view and self._header.looks[figure.type].footprint:
                self._remembered[figure.id] = figure._replace(remembered=True, built=1, since_shot=math.inf)
        return seen + out_of_sight

    def _on_new(self, actor: int, type_: str, owner: Slot, x: int, y: int, facing: int) -> None:
        values = (x / GRAINS_PER_CELL, y / GRAINS_PER_CELL, _degrees(facing), _degrees(facing))
        east, south, body, turret = (_Tween(value, value) for value in values)
        self._tracks[actor] = _Track(actor, type_, owner, east, south, body, turret, self._tick)

    def _on_go(self, actor: int, x: int, y: int, turning: int, ticks: int) -> None:
        track, now = self._tracks[actor], self._tick
        track.x = track.x.to(x / GRAINS_PER_CELL, now + turning, ticks)
        track.y = track.y.to(y / GRAINS_PER_CELL, now + turning, ticks)
        heading = math.degrees(math.atan2(track.x.end - track.x.start, track.y.start - track.y.end))
        track.facing = track.facing.swing(heading, now, turning)
        if now - track.last_shot > 2 * EFFECT_TICKS:
            track.turret = track.turret.swing(heading, now, turning)

    def _on_aim(self, actor: int, facing: int, ticks: int) -> None:
        track = self._tracks[actor]
        track.turret = track.turret.swing(_degrees(facing), self._tick, ticks)
        if not self._header.looks[track.type].turret:
            track.facing = track.facing.swing(_degrees(facing), self._tick, ticks)

    def _on_shot(self, actor: int, kind: ShotKind, x: int, y: int, ticks: int) -> None:
        track, now = self._tracks[actor], self._tick
        track.last_shot = now
        offset = 0.5 if self._header.looks[track.type].footprint else 0
        start = (track.x.at(now) + offset, track.y.at(now) + offset)
        end = (x / GRAINS_PER_CELL, y / GRAINS_PER_CELL)
        if self._sees(*start) or self._sees(*end):
            self._shots.append(Shot(kind, track.owner, start, end, now, now + ticks))

    def _on_health(self, actor: int, percent: int) -> None:
        self._tracks[actor].health = percent

    def _on_state(self, actor: int, state: State) -> None:
        self._tracks[actor].state = state

    def _on_owner(self, actor: int, owner: Slot) -> None:
        self._tracks[actor].owner = owner

    def _on_gone(self, actor: int, cause: Any) -> None:
        figure = self._tracks.pop(actor).figure(self._tick)
        if cause and self._sees_figure(figure):
            self._deaths.append(Death(figure, self._tick, cause))

    def _on_ore(self, x: int, y: int, bales: int) -> None:
        self._ore_changes[x, y] = bales

    def _on_fog(self, slot: Slot, flipped: str) -> None:
        visible = self._fog[slot].visible ^ int(flipped, 16)
        self._fog[slot] = Fog(visible, self._fog[slot].explored | visible)
