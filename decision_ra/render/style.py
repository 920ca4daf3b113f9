"""The overlay's colours and type sizes."""

from dataclasses import dataclass

from decision_ra.engines.film import LETTERBOX, SIDE_COLORS
from decision_ra.game.base import Slot
from decision_ra.render.text import Color, Pen

BACKGROUND: Color = LETTERBOX
PANEL: Color = (25, 28, 35)
RULE: Color = (54, 59, 70)
TEXT: Color = (236, 238, 242)
MUTED: Color = (154, 162, 176)

_SMALLEST_TYPE = 4


def side_text_color(slot: Slot) -> Color:
    """Paler than the side's colour, because video keeps thin saturated strokes badly."""
    red, green, blue = (round(channel + (255 - channel) * 0.35) for channel in SIDE_COLORS[slot])
    return red, green, blue


@dataclass(frozen=True)
class Style:
    """Turns lengths at 1920x1080 into this video's."""

    scale: float

    def px(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def pen(self, size: int, color: Color = TEXT, *, bold: bool = False) -> Pen:
        return Pen(max(_SMALLEST_TYPE, self.px(size)), color, bold)
