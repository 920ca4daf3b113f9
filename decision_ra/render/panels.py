"""Draws the overlay's panels. Each fills the surface that it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pygame
from pygame import Rect, Surface

from decision_ra.engines.film import LETTERBOX
from decision_ra.game.base import SIDE_COLORS, SLOTS, Slot, clock
from decision_ra.game.standing import Stats
from decision_ra.render.text import Color, Pen
from decision_ra.render.timeline import Caption, Thought
from decision_ra.results.history import Snapshot
from decision_ra.system.text import percent

BACKGROUND: Color = LETTERBOX
PANEL: Color = (25, 28, 35)
RULE: Color = (54, 59, 70)
TEXT: Color = (236, 238, 242)
MUTED: Color = (154, 162, 176)

_SMALLEST_TYPE = 4

_ROWS: dict[str, Callable[[Stats], str]] = {
    "Assets": lambda stats: f"{stats.assets_value:,}",
    "Destroyed": lambda stats: f"{stats.value_destroyed:,}",
    "Army": lambda stats: f"{stats.army_value:,}",
    "Credits": lambda stats: f"{stats.credits:,}",
    "Earned": lambda stats: f"{stats.earned:,}",
    "Units": lambda stats: f"{stats.units:,}",
    "Buildings": lambda stats: f"{stats.buildings:,}",
}
_TALL_PANEL, _NARROW_PANEL = 400, 900


def side_text_color(slot: Slot) -> Color:
    """Paler than the side's colour, because video keeps thin saturated strokes badly."""
    red, green, blue = (round(channel + (255 - channel) * 0.35) for channel in SIDE_COLORS[slot])
    return red, green, blue


@dataclass(frozen=True)
class Style:
    """Turns lengths at 1920x1080 into this video's."""

    scale: float
    smallest_type: int = 0
    """No pen is smaller than this, so that a phone can show it."""

    def px(self, length: float) -> int:
        return max(1, round(length * self.scale))

    def pen(self, size: int, color: Color = TEXT, *, bold: bool = False) -> Pen:
        return Pen(max(_SMALLEST_TYPE, self.px(max(size, self.smallest_type))), color, bold)


def draw_name(surface: Surface, style: Style, slot: Slot, name: str, score: int, mirrored: bool) -> None:
    """The name at the picture's edge, and the score next to the clock."""
    size = round(style.smallest_type * 1.3) or 30
    box = surface.get_rect().inflate(-style.px(56), 0)
    stripe = Rect(0, 0, style.px(10), surface.height).inflate(0, -style.px(16))
    score_pen = style.pen(size, side_text_color(slot), bold=True)
    name_box = Rect(box)
    name_box.w -= score_pen.width("000,000") + style.px(16)
    if mirrored:
        stripe.right, name_box.right = surface.width - style.px(6), box.right
    else:
        stripe.left = style.px(6)
    surface.fill(SIDE_COLORS[slot], stripe)
    pen = style.pen(size, bold=True).shrunk(name, name_box.w, style.pen(24).size)
    pen.write(surface, name, name_box, mirrored)
    score_pen.write(surface, f"{score:,}", box, not mirrored)


def draw_clock(surface: Surface, style: Style, tick: int, left: str, right: str) -> None:
    box = surface.get_rect()
    side = Rect(0, 0, (box.w - style.px(130)) // 2, box.h)
    style.pen(32, bold=True).write(surface, clock(tick), box, 0.5)
    style.pen(16, MUTED).write(surface, left, side, 1)
    style.pen(16, MUTED).write(surface, right, side.move(box.w - side.w, 0))


def draw_small_clock(surface: Surface, style: Style, tick: int, note: str) -> None:
    top = Rect(0, 0, surface.width, surface.height // 2)
    style.pen(52, bold=True).write(surface, clock(tick), top.move(0, style.px(4)), 0.5)
    style.pen(16, MUTED).write(surface, note, top.move(0, top.h - style.px(4)), 0.5)


def draw_chances(surface: Surface, style: Style, chance_of_a: float) -> None:
    chance_of_a = min(max(chance_of_a, 0.01), 0.99)  # Nothing is certain while the game is being played.
    box = _panel(surface, style)
    bar = Rect(box)
    bar.h = style.px(12)
    bar.bottom = box.bottom
    words = Rect(box.topleft, (box.w, box.h - bar.h - style.px(4)))
    style.pen(16, MUTED).write(surface, "Win chance", words, 0.5)
    for align, (slot, chance) in enumerate(zip(SLOTS, (chance_of_a, 1 - chance_of_a), strict=True)):
        style.pen(24, side_text_color(slot), bold=True).write(surface, percent(chance), words, align)
    surface.fill(SIDE_COLORS["b"], bar)
    surface.fill(SIDE_COLORS["a"], (bar.topleft, (round(bar.w * chance_of_a), bar.h)))


def draw_thought(surface: Surface, style: Style, slot: Slot, thought: Thought | None, fallback: str) -> None:
    title = "Thoughts" if thought is None else f"Thoughts at {clock(thought.tick)}"
    body = _titled(surface, style, title, side_text_color(slot))
    size = 26 if body.h > style.px(_TALL_PANEL) else 20
    pen = style.pen(size, MUTED if thought is None else TEXT)
    pen.write_paragraph(surface, fallback if thought is None else thought.text, body)


def draw_featured(surface: Surface, style: Style, slot: Slot, name: str, thought: Thought) -> None:
    """A thought under its player's name, in the largest type at which it fits."""
    box = _panel(surface, style)
    pen, when = style.pen(0, side_text_color(slot), bold=True), style.pen(0, MUTED)
    title = Rect(box.topleft, (box.w, pen.line_height))
    label = f"thought at {clock(thought.tick)}"
    if box.h > style.px(_TALL_PANEL):
        pen.write(surface, name, title)
        title.y += title.h
        when.write(surface, label, title)
    else:
        when.write(surface, label, title, 1)
        pen.write(surface, name, Rect(title.topleft, (title.w - when.width(f"  {label}"), title.h)))
    body = Rect(box.x, title.bottom + style.px(4), box.w, box.bottom - title.bottom)
    pens = [style.pen(style.smallest_type + more) for more in (12, 8, 4, 0)]
    next((each for each in pens if each.fits(thought.text, body)), pens[-1]).write_paragraph(
        surface, thought.text, body
    )


def draw_caption(surface: Surface, style: Style, caption: Caption) -> None:
    """One line with a side at each end or, for phones, a line for each."""
    accent = MUTED if caption.slot is None else SIDE_COLORS[caption.slot]
    surface.fill(accent, (0, 0, surface.width, style.px(4)))
    box = surface.get_rect().inflate(-style.px(40), -style.px(12)).move(0, style.px(2))
    pens = {slot: style.pen(24, side_text_color(slot), bold=True) for slot in SLOTS}
    heading = style.pen(round(style.smallest_type * 1.1) or 28, bold=True)
    if style.smallest_type:
        # Where a name would have no room beside its side's text, each takes a line of its own.
        is_stacked = box.w < style.px(_NARROW_PANEL)
        row = Rect(box.topleft, (box.w, box.h // (5 if is_stacked else 3)))
        heading.shrunk(caption.heading, row.w, style.pen(0).size).write(surface, caption.heading, row)
        for slot, text in caption.sides.items():
            row.y += row.h
            room = row.w if is_stacked else row.w - style.pen(0).width(f"  {text}")
            pens[slot].write(surface, caption.names[slot], Rect(row.topleft, (room, row.h)))
            row.y += row.h * is_stacked
            style.pen(0).write(surface, text, row, not is_stacked)
        return
    for align, slot in enumerate(SLOTS):
        pens[slot] = pens[slot].shrunk(caption.sides[slot], box.w // 3, style.pen(16).size)
        pens[slot].write(surface, caption.sides[slot], box, align)
    middle = box.inflate(-2 * max(pens[slot].width(f"  {caption.sides[slot]}") for slot in SLOTS), 0)
    heading.shrunk(caption.heading, middle.w, style.pen(16).size).write(surface, caption.heading, middle, 0.5)


def draw_table(surface: Surface, style: Style, sample: Snapshot) -> None:
    box = _panel(surface, style)
    count = min(len(_ROWS), max(1, box.h // style.pen(0).line_height)) if style.smallest_type else len(_ROWS)
    for index, (label, value) in enumerate(list(_ROWS.items())[:count]):
        row = Rect(box.x, box.y + box.h * index // count, box.w, box.h // count)
        style.pen(18, MUTED).write(surface, label, row, 0.5)
        for align, slot in enumerate(SLOTS):
            style.pen(20, side_text_color(slot), bold=True).write(
                surface, value(sample.stats[slot]), row, align
            )


def draw_graph(surface: Surface, style: Style, samples: Sequence[Snapshot], end_tick: int) -> None:
    """Both scores so far, on an axis as long as the game."""
    body = _titled(surface, style, "Score", MUTED)
    plot = body.inflate(0, -style.px(8))
    top = _round_up(max(stats.score for sample in samples for stats in sample.stats.values()))
    heading = Rect(body.x, body.y - _title_height(style) - style.px(4), body.w, _title_height(style))
    style.pen(16, MUTED).write(surface, f"0 to {top:,}", heading, 1)
    for y in (plot.top, plot.centery, plot.bottom):
        pygame.draw.line(surface, RULE, (plot.left, y), (plot.right, y))
    shown = [*samples[: -1 : len(samples) // max(1, plot.w) + 1], samples[-1]]
    # The first side's line is the wider, so that it shows where the scores are equal.
    for slot, width in zip(SLOTS, (8, 4) if style.smallest_type else (4, 2), strict=True):
        points = [
            (
                plot.x + plot.w * each.tick / max(1, end_tick),
                plot.bottom - plot.h * each.stats[slot].score / top,
            )
            for each in shown
        ]
        pygame.draw.lines(surface, SIDE_COLORS[slot], False, [points[0], *points], style.px(width))
        pygame.draw.aacircle(surface, side_text_color(slot), points[-1], style.px(width + 2))


def _round_up(score: int) -> int:
    steps = (step * 10**power for power in range(3, 20) for step in (1, 2, 3, 4, 6, 8))
    return int(next(step for step in steps if step >= score))


def draw_backing(surface: Surface, style: Style) -> Rect:
    backing = surface.get_rect().inflate(-style.px(8), -style.px(8))
    pygame.draw.rect(surface, PANEL, backing, border_radius=style.px(8))
    return backing


def _panel(surface: Surface, style: Style) -> Rect:
    """Draw the backing, and return the room inside."""
    return draw_backing(surface, style).inflate(-style.px(28), -style.px(16))


def _title_height(style: Style) -> int:
    return max(style.px(24), style.pen(16).line_height)


def _titled(surface: Surface, style: Style, title: str, color: Color) -> Rect:
    box, height = _panel(surface, style), _title_height(style)
    style.pen(16, color, bold=True).write(surface, title, Rect(box.topleft, (box.w, height)))
    return Rect(box.x, box.y + height + style.px(4), box.w, box.h - height - style.px(4))
