"""A game's picture in the gallery and in link previews. Neither kind needs an engine."""

from contextlib import suppress
from pathlib import Path

import decision_ra.render  # noqa: F401  # It keeps pygame from greeting on import.

# isort: split
import pygame

from decision_ra.engines.film import LETTERBOX
from decision_ra.game.base import SIDE_COLORS, SLOTS
from decision_ra.results.history import GameHistory
from decision_ra.results.moments import find_fights

SIZE = (640, 360)
_WIDTH, _HEIGHT = 2 * SIZE[0], 2 * SIZE[1]
"""It is drawn larger and then shrunk, which smooths its edges."""
_TOP, _BOTTOM = 50, _HEIGHT - 90
_FIGHT, _LINE = (242, 193, 78), (232, 235, 240)


def write_thumbnail(game: GameHistory, still: Path | None, path: Path) -> None:
    """`still` is a frame of the game's video. Without one that can be read, the picture is a chart."""
    picture = None
    if still:
        with suppress(pygame.error, OSError):
            picture = pygame.image.load(still)
    if picture is None or picture.get_bitsize() < 24:
        picture = _chart(game)
    pygame.image.save(pygame.transform.smoothscale(picture, SIZE), path)


def _chart(game: GameHistory) -> pygame.Surface:
    """The win probability over time, filled in the favourite's colour, with the fights below it."""
    end, middle = game.require_result().end_tick, (_TOP + _BOTTOM) // 2
    picture = pygame.Surface((_WIDTH, _HEIGHT), depth=32)
    picture.fill(LETTERBOX)
    for fight in find_fights(game):
        left, right = (round(_WIDTH * tick / end) for tick in (fight.start_tick, fight.end_tick))
        picture.fill(_dimmed(_FIGHT, 0.1), (left, 0, right - left - 4, _HEIGHT))
        pygame.draw.rect(picture, _FIGHT, (left, _HEIGHT - 52, right - left - 4, 22), border_radius=8)
    points = [(0.0, float(middle))] + [
        (_WIDTH * snapshot.tick / end, _BOTTOM - (_BOTTOM - _TOP) * chance)
        for snapshot, chance in zip(game.snapshots, game.win_probabilities["a"], strict=True)
    ]
    for slot, top in zip(SLOTS, (0, middle), strict=True):
        picture.set_clip((0, top, _WIDTH, middle if slot == "a" else _HEIGHT))
        pygame.draw.polygon(picture, _dimmed(SIDE_COLORS[slot], 0.8), [*points, (_WIDTH, middle)])
    picture.set_clip(None)
    pygame.draw.line(picture, _dimmed(_LINE, 0.35), (0, middle), (_WIDTH, middle), 2)
    pygame.draw.lines(picture, _LINE, False, points, 6)
    return picture


def _dimmed(color: tuple[int, int, int], strength: float) -> pygame.Color:
    return pygame.Color(LETTERBOX).lerp(color, strength)
