"""The closing card: the result, around the map as the game left it."""

import pygame
from pygame import Rect, Surface

from decision_ra.engines.film import SIDE_COLORS
from decision_ra.game.base import Slot, clock
from decision_ra.records.result import PlayerResult, Result
from decision_ra.render.style import MUTED, PANEL, TEXT, Style, side_text_color
from decision_ra.system.text import one_line

_NAME_IN_HEADLINE = 32


def draw_card(surface: Surface, style: Style, result: Result, setting: str, last_frame: Surface) -> None:
    box = surface.get_rect().inflate(-style.px(64), -style.px(48))
    headline = Rect(box.topleft, (box.w, style.px(110)))
    byline = Rect(headline.bottomleft, (box.w, style.px(44)))
    color = TEXT if result.winner_slot is None else side_text_color(result.winner_slot)
    _draw_headline(surface, style, result, headline, color)
    style.pen(26, MUTED).write(surface, f"after {clock(result.end_tick)} · {setting}", byline, 0.5)

    left = Rect(box.x, box.bottom - style.px(210), box.w // 2 - style.px(8), style.px(210))
    _draw_player(surface, style, "a", result.players["a"], left)
    _draw_player(surface, style, "b", result.players["b"], left.move(box.w - left.w, 0))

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


def _draw_player(surface: Surface, style: Style, slot: Slot, player: PlayerResult, box: Rect) -> None:
    pygame.draw.rect(surface, PANEL, box)
    surface.fill(SIDE_COLORS[slot], (box.topleft, (box.w, style.px(6))))
    inside = box.inflate(-style.px(48), -style.px(32))
    name_box = Rect(inside.topleft, (inside.w, style.px(70)))
    style.pen(40, side_text_color(slot), bold=True).write(surface, player.name, name_box, 0.5)
    figures = _figures(player)
    width = inside.w // len(figures)
    for index, (label, value) in enumerate(figures.items()):
        cell = Rect(inside.x + index * width, name_box.bottom + style.px(8), width, style.px(52))
        style.pen(36, bold=True).write(surface, value, cell, 0.5)
        style.pen(22, MUTED).write(surface, label, cell.move(0, style.px(42)), 0.5)


def _figures(player: PlayerResult) -> dict[str, str]:
    figures = {
        "Score": f"{player.score:,}",
        "Assets": f"{player.assets_value:,}",
        "Destroyed": f"{player.value_destroyed:,}",
        "Lost": f"{player.value_lost:,}",
    }
    if player.llm.calls and player.llm.cost_usd is not None:
        figures["Cost"] = f"${player.llm.cost_usd:,.2f}"
    return figures
