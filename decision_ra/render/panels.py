"""Draws the overlay's panels and the closing card. Each fills the surface that it is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pygame
from pygame import Rect, Surface

from decision_ra.engines.film import LETTERBOX, SIDE_COLORS
from decision_ra.game.base import SLOTS, Slot, clock
from decision_ra.game.standing import Stats
from decision_ra.records.result import PlayerResult, Result
from decision_ra.render.text import Color, Pen
from decision_ra.render.timeline import Thought
from decision_ra.results.history import Snapshot
from decision_ra.results.pages import percent
from decision_ra.system.text import one_line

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
_TALL_PANEL = 400

_NAME_IN_HEADLINE = 32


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


def draw_name(surface: Surface, style: Style, slot: Slot, name: str, score: int) -> None:
    """The name at the picture's edge, and the score next to the clock."""
    box = surface.get_rect().inflate(-style.px(56), 0)
    stripe = Rect(0, 0, style.px(10), surface.height).inflate(0, -style.px(16))
    name_box, score_box = Rect(box), Rect(box)
    score_box.w = style.px(140)
    name_box.w -= score_box.w
    if slot == "a":
        stripe.left, score_box.right = style.px(6), box.right
    else:
        stripe.right, name_box.right = surface.width - style.px(6), box.right
    outwards = 0 if slot == "a" else 1
    surface.fill(SIDE_COLORS[slot], stripe)
    style.pen(30, bold=True).write(surface, name, name_box, outwards)
    style.pen(30, side_text_color(slot), bold=True).write(surface, f"{score:,}", score_box, 1 - outwards)


def draw_clock(surface: Surface, style: Style, tick: int, left: str, right: str) -> None:
    box = surface.get_rect()
    side = Rect(0, 0, (box.w - style.px(130)) // 2, box.h)
    style.pen(32, bold=True).write(surface, clock(tick), box, 0.5)
    style.pen(16, MUTED).write(surface, left, side, 1)
    style.pen(16, MUTED).write(surface, right, side.move(box.w - side.w, 0))


def draw_thought(surface: Surface, style: Style, slot: Slot, thought: Thought | None, fallback: str) -> None:
    title = "Thoughts" if thought is None else f"Thoughts at {clock(thought.tick)}"
    body = _titled(surface, style, title, side_text_color(slot))
    size = 26 if body.h > style.px(_TALL_PANEL) else 20
    pen = style.pen(size, MUTED if thought is None else TEXT)
    pen.write_paragraph(surface, fallback if thought is None else thought.text, body)


def draw_table(surface: Surface, style: Style, sample: Snapshot) -> None:
    box = _panel(surface, style)
    for index, (label, value) in enumerate(_ROWS.items()):
        row = Rect(box.x, box.y + box.h * index // len(_ROWS), box.w, box.h // len(_ROWS))
        style.pen(18, MUTED).write(surface, label, row, 0.5)
        for align, slot in enumerate(SLOTS):
            style.pen(20, side_text_color(slot), bold=True).write(
                surface, value(sample.stats[slot]), row, align
            )


def draw_graph(surface: Surface, style: Style, samples: Sequence[Snapshot], end_tick: int) -> None:
    """Both scores so far, on an axis as long as the game."""
    plot = _titled(surface, style, "Score", MUTED).inflate(0, -style.px(8))
    top = _round_up(max(stats.score for sample in samples for stats in sample.stats.values()))
    heading = Rect(plot.x, plot.y - style.px(32), plot.w, style.px(24))
    style.pen(16, MUTED).write(surface, f"0 to {top:,}", heading, 1)
    for y in (plot.top, plot.centery, plot.bottom):
        pygame.draw.line(surface, RULE, (plot.left, y), (plot.right, y))
    shown = [*samples[: -1 : len(samples) // plot.w + 1], samples[-1]]
    # The first side's line is the wider, so that it shows where the scores are equal.
    for slot, width in zip(SLOTS, (4, 2), strict=True):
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


def _panel(surface: Surface, style: Style) -> Rect:
    """Draw the backing, and return the room inside."""
    backing = surface.get_rect().inflate(-style.px(8), -style.px(8))
    pygame.draw.rect(surface, PANEL, backing, border_radius=style.px(8))
    return backing.inflate(-style.px(28), -style.px(16))


def _titled(surface: Surface, style: Style, title: str, color: tuple[int, int, int]) -> Rect:
    box = _panel(surface, style)
    style.pen(16, color, bold=True).write(surface, title, Rect(box.topleft, (box.w, style.px(24))))
    return Rect(box.x, box.y + style.px(28), box.w, box.h - style.px(28))


def draw_card(
    surface: Surface,
    style: Style,
    result: Result,
    chances: Mapping[Slot, float] | None,
    setting: str,
    last_frame: Surface,
) -> None:
    """The result, around the map as the game left it. Only an undecided game has `chances`."""
    box = surface.get_rect().inflate(-style.px(64), -style.px(48))
    headline = Rect(box.topleft, (box.w, style.px(110)))
    byline = Rect(headline.bottomleft, (box.w, style.px(44)))
    color = TEXT if result.winner_slot is None else side_text_color(result.winner_slot)
    _draw_headline(surface, style, result, headline, color)
    style.pen(26, MUTED).write(surface, f"after {clock(result.end_tick)} · {setting}", byline, 0.5)

    left = Rect(box.x, box.bottom - style.px(210), box.w // 2 - style.px(8), style.px(210))
    for slot, area in zip(SLOTS, (left, left.move(box.w - left.w, 0)), strict=True):
        player = result.players[slot]
        _draw_player(
            surface, style, slot, player.name, _figures(player, chances[slot] if chances else None), area
        )

    room = Rect(byline.bottomleft, (box.w, left.top - byline.bottom)).inflate(0, -style.px(32))
    place = last_frame.get_rect().fit(room)
    surface.blit(pygame.transform.smoothscale(last_frame, place.size), place)


def _draw_headline(
    surface: Surface, style: Style, result: Result, box: Rect, color: tuple[int, int, int]
) -> None:
    """The name is drawn apart, so that neither its length nor its direction can displace the verdict."""
    pen = style.pen(76, color, bold=True)
    verdict = result.headline().removeprefix(result.winner or "").strip()
    name = one_line(result.winner or "", _NAME_IN_HEADLINE)
    gap = style.px(22) if name else 0
    verdict_width = pen.width(verdict)
    name_width = min(pen.width(name), box.w - verdict_width - gap)
    left = box.centerx - (name_width + gap + verdict_width) // 2
    pen.write(surface, name, Rect(left, box.y, name_width, box.h), 1)
    pen.write(surface, verdict, Rect(left + name_width + gap, box.y, verdict_width, box.h))


def _draw_player(
    surface: Surface, style: Style, slot: Slot, name: str, figures: dict[str, str], box: Rect
) -> None:
    pygame.draw.rect(surface, PANEL, box)
    surface.fill(SIDE_COLORS[slot], (box.topleft, (box.w, style.px(6))))
    inside = box.inflate(-style.px(48), -style.px(32))
    name_box = Rect(inside.topleft, (inside.w, style.px(70)))
    style.pen(40, side_text_color(slot), bold=True).write(surface, name, name_box, 0.5)
    width = inside.w // len(figures)
    for index, (label, value) in enumerate(figures.items()):
        cell = Rect(inside.x + index * width, name_box.bottom + style.px(8), width, style.px(52))
        style.pen(36, bold=True).write(surface, value, cell, 0.5)
        style.pen(22, MUTED).write(surface, label, cell.move(0, style.px(42)), 0.5)


def _figures(player: PlayerResult, chance: float | None) -> dict[str, str]:
    figures = {
        "Score": f"{player.score:,}",
        "Assets": f"{player.assets_value:,}",
        "Destroyed": f"{player.value_destroyed:,}",
        "Lost": f"{player.value_lost:,}",
    }
    if chance is not None:
        figures["Win chance"] = percent(chance)
    if player.llm.calls and player.llm.cost_usd is not None:
        figures["New cost" if player.inherited_turns else "Cost"] = f"${player.llm.cost_usd:,.2f}"
    return figures
