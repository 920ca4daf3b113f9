"""A made-up finished game, and an engine whose frames tell their tick."""

import subprocess

import numpy as np

from decision_ra.engines.tracking import SAMPLE_TICKS, Incident, Sample, TrackedActor
from decision_ra.game.base import turn_count, turn_tick
from decision_ra.game.standing import Stats
from decision_ra.render.encoder import find_ffmpeg
from tests.support.written import write_game


def write_filmable_game(path, end_tick=100, fight_at=0, **options):
    """It has one fight, and a replay for `GreyEngine`."""

    def stats(turn, slot):
        tick = min(turn_tick(turn), end_tick)
        lost = 900 if tick > fight_at else 0
        growth = 3 if slot == "a" else 2
        return Stats(assets_value=2500 + growth * tick, value_lost=lost, value_destroyed=lost)

    folder = write_game(path, turns=turn_count(end_tick), end_tick=end_tick, stats=stats, **options)
    folder.replay("lite").write_bytes(b"replay")
    return folder


class StagedTracking:
    """Each actor is given with the ticks in which it is there."""

    def __init__(self, end_tick, incidents=(), actors=(), cells=(104, 48)):
        self.terrain = ("." * cells[0],) * cells[1]
        self.end_tick, self.incidents, self.actors = end_tick, list(incidents), list(actors)

    def samples(self):
        for tick in range(0, self.end_tick + SAMPLE_TICKS, SAMPLE_TICKS):
            positions = [actor for actor, ticks in self.actors if tick in ticks]
            happened = [each for each in self.incidents if tick - SAMPLE_TICKS < each.tick <= tick]
            yield Sample(min(tick, self.end_tick), positions, happened)


class GreyEngine:
    """Its frames are one shade of grey: a quarter of the tick."""

    def __init__(self):
        self.requests, self.closed = [], False

    def check_replay(self, played_on, played_map):
        pass

    def tracking(self, replay, check_stop=None):
        yard = TrackedActor("a", "base", 10, 10, 2000, is_seen=False)
        return StagedTracking(
            450, [Incident("loss", 296, "b", 80, 30, 900, is_seen=True)], [(yard, range(451))]
        )

    def film(self, replay, request):
        self.requests.append(request)
        try:
            for tick in request.ticks:
                yield np.full(request.height * request.width * 4, int(tick) // 4 % 256, np.uint8).data
        finally:
            self.closed = True


def shows(viewport, x, y, area=(1920, 816)):
    """Whether the place is in a close shot, and clear of its edges."""
    if viewport is None:
        return False
    left, top, scale = viewport
    return 0.1 < (x * scale - left) / area[0] < 0.9 and 0.1 < (y * scale - top) / area[1] < 0.9


def decode(video, size):
    """Every frame, by row, column and red, green, blue."""
    command = [find_ffmpeg(), "-v", "error", "-i", video, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    raw = subprocess.run(command, check=True, capture_output=True).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, size[1], size[0], 3)
