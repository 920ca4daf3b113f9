"""Small replays staged event by event, and their frames as arrays of red, green and blue."""

from collections import defaultdict

import numpy as np

from decision_ra.engines.film import FilmRequest
from decision_ra.engines.lite.painter.frames import film
from decision_ra.engines.lite.replay import GRAINS_PER_CELL, Ending, Header, Look, ReplayWriter
from decision_ra.game.setup import GameSetup, Side

TERRAIN = (
    "T...............",
    "................",
    "................",
    "................",
    "................",
    ",...............",
    "#.............~~",
    "#M............~~",
)
COLUMNS, ROWS = len(TERRAIN[0]), len(TERRAIN)
SCALE = 12
ORE_CELL = (12, 1)
LOOKS = {
    "3tnk": Look(name="Tank", category="vehicle", turret=True),
    "e1": Look(name="Rifleman", category="infantry"),
    "powr": Look(name="Power plant", category="building", footprint=("xx", "xx", "==")),
}


class Stage:
    def __init__(self, path, looks=LOOKS, terrain=TERRAIN):
        self.path, self._looks, self._terrain = path, looks, terrain
        self._events = defaultdict(list)

    def add(self, tick, *event):
        self._events[tick].append(event)
        return self

    def new(self, tick, actor, type_, owner, x, y, facing=256):
        return self.add(tick, "new", actor, type_, owner, *grains(x, y), facing)

    def shot(self, tick, actor, kind, x, y, ticks):
        return self.add(tick, "shot", actor, kind, *grains(x, y), ticks)

    def flip_sight(self, tick, columns):
        """Side a begins or ceases to see these columns."""
        mask = sum(1 << (y * COLUMNS + x) for y in range(ROWS) for x in columns)
        return self.add(tick, "fog", "a", f"{mask:x}")

    def save(self):
        header = Header(
            setup=GameSetup(map="stage", seed=1, sides={"a": Side(name="A"), "b": Side(name="B")}),
            rules_hash="0",
            map_hash="0",
            map_title="Stage",
            terrain=self._terrain,
            starts={"a": (2, 3), "b": (13, 3)},
            ore=((*ORE_CELL, 12),),
            gems=(),
            most_bales=12,
            looks=self._looks,
        )
        writer = ReplayWriter(header)
        for tick, events in sorted(self._events.items()):
            writer.add(tick, events)
        writer.save(Ending(tick=1_000_000, winner=None, state_hash="0"), self.path)
        return self.path

    def frames(self, *ticks, view=None, size=(COLUMNS * SCALE, ROWS * SCALE), viewports=()):
        pictures = film(self.save(), FilmRequest(ticks, *size, view, viewports=viewports))
        return [np.asarray(frame).reshape(size[1], size[0], 4)[..., 2::-1].astype(int) for frame in pictures]


def skirmish(stage, start=100):
    """A tank drives up and destroys a power plant."""
    stage.new(start, start, "3tnk", "a", 2.5, 3.5).new(start, start + 1, "powr", "b", 9, 3)
    stage.add(start + 5, "go", start, *grains(5.5, 3.5), 0, 30).shot(start + 40, start, "shell", 9.5, 4, 8)
    stage.add(start + 48, "health", start + 1, 20).shot(start + 60, start, "tesla", 9.5, 4, 0)
    return stage.add(start + 70, "gone", start + 1, "killed").add(start + 90, "gone", start, "killed")


def grains(*cells):
    return [round(cell * GRAINS_PER_CELL) for cell in cells]


def cells(frame, left, top, width=1, height=1):
    return frame[top * SCALE : (top + height) * SCALE, left * SCALE : (left + width) * SCALE]


def pixels_of(side, frame):
    """Where the frame is clearly in that side's colour."""
    red, green, blue = frame.transpose(2, 0, 1)
    return (
        (red > 2.2 * green) & (red > 2.2 * blue)
        if side == "a"
        else (blue > 2.4 * red) & (blue > 1.55 * green)
    )
