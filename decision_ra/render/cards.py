"""Draws the cards that fill the picture: the title of the highlights, and the result."""

from collections.abc import Mapping

import pygame
from pygame import Rect, Surface

from decision_ra.game.base import SIDE_COLORS, SLOTS, Slot, clock
from decision_ra.records.cost import Cost
from decision_ra.records.result import PlayerResult, Result
from decision_ra.render.panels import BACKGROUND, MUTED, PANEL, TEXT, Style, draw_caption, side_text_color
from decision_ra.render.text import Color, Pen
from decision_ra.render.timeline import Caption, short_name
from decision_ra.system.text import percent

_NAME_IN_HEADLINE = 32
_PHONE_FIGURES = ("Score", "Destroyed", "Win chance", "Cost", "New cost")


def draw_title(
    surface: Surface, style: Style, names: Mapping[Slot, str], setting: str, first_frame: Surface
) -> None:
    """It is given nothing of the result."""
    _draw_backdrop(surface, first_frame, 0.6)
    box = _centred(surface, style, 720)
    _write_lines(surface, style, style.pen(48), "Red Alert", _row(box, style, 0, 80))
    for slot, top in zip(SLOTS, (100, 400), strict=True):
        plate = _row(box, style, top, 200)
        surface.fill(PANEL, plate)
        surface.fill(SIDE_COLORS[slot], (plate.topleft, (style.px(16), plate.h)))
        pen = style.pen(104, side_text_color(slot), bold=True)
        _write_lines(surface, style, pen, names[slot], plate.inflate(-style.px(64), 0))
    _write_lines(surface, style, style.pen(64, bold=True), "vs", _row(box, style, 300, 100))
    _write_lines(surface, style, style.pen(48), setting, _row(box, style, 610, 110))


def draw_phone_card(
    surface: Surface,
    style: Style,
    result: Result,
    chances: Mapping[Slot, float] | None,
    setting: str,
    last_frame: Surface,
) -> None:
    """The result in large type, over the last frame."""
    _draw_backdrop(surface, last_frame, 0.7)
    box = _centred(surface, style, 980)
    color = TEXT if result.winner_slot is None else side_text_color(result.winner_slot)
    first, second = (
        (short_name(result.winner), result.how_won()) if result.winner else (result.headline(), "")
    )
    _write_lines(surface, style, style.pen(104, color, bold=True), first, _row(box, style, 0, 160))
    _write_lines(surface, style, style.pen(76, bold=True), second, _row(box, style, 160, 100))
    byline = f"after {clock(result.end_tick)} · {setting}"
    _write_lines(surface, style, style.pen(40), byline, _row(box, style, 270, 116))
    for slot, top in zip(SLOTS, (400, 700), strict=True):
        player, plate = result.players[slot], _row(box, style, top, 280)
        surface.fill(PANEL, plate)
        surface.fill(SIDE_COLORS[slot], (plate.topleft, (style.px(16), plate.h)))
        inside = plate.inflate(-style.px(64), 0)
        pen = style.pen(60, side_text_color(slot), bold=True)
        _write_lines(surface, style, pen, short_name(player.name), _row(inside, style, 8, 116))
        figures = _figures(player, chances[slot] if chances else None)
        shown = {label: value for label, value in figures.items() if label in _PHONE_FIGURES}
        _draw_figures(surface, style, shown, _row(inside, style, 124, 72), 56)


def _draw_backdrop(surface: Surface, frame: Surface, darkness: float) -> None:
    part = frame.subsurface(surface.get_rect().fit(frame.get_rect()))
    pygame.transform.smoothscale(part, surface.size, surface)
    shade = Surface(surface.size)
    shade.fill(BACKGROUND)
    shade.set_alpha(round(255 * darkness))
    surface.blit(shade)


def _centred(surface: Surface, style: Style, height: int) -> Rect:
    width = min(surface.width - style.px(64), style.px(1500))
    return Rect(0, 0, width, style.px(height)).move_to(center=surface.get_rect().center)


def _row(box: Rect, style: Style, top: int, height: int) -> Rect:
    return Rect(box.x, box.y + round(top * style.scale), box.w, style.px(height))


def _write_lines(surface: Surface, style: Style, pen: Pen, text: str, box: Rect) -> None:
    """Centred. What is too long is made smaller, and then takes a second line."""
    pen.shrunk(text, box.w, style.pen(44).size).write_paragraph(surface, text, box, centred=True)


def draw_card(
    surface: Surface,
    style: Style,
    result: Result,
    chances: Mapping[Slot, float] | None,
    setting: str,
    last_frame: Surface,
    caption: Caption | None,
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
    if caption:
        strip = Rect(room.bottomleft, (room.w, style.px(56))).move(0, -style.px(56))
        draw_caption(surface.subsurface(strip), style, caption)
        room.h -= strip.h + style.px(12)
    place = last_frame.get_rect().fit(room)
    surface.blit(pygame.transform.smoothscale(last_frame, place.size), place)


def _draw_headline(surface: Surface, style: Style, result: Result, box: Rect, color: Color) -> None:
    """The name is drawn apart, so that neither its length nor its direction can displace the verdict."""
    pen = style.pen(76, color, bold=True)
    verdict = result.headline().removeprefix(result.winner or "").strip()
    name = short_name(result.winner or "", _NAME_IN_HEADLINE)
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
    _draw_figures(surface, style, figures, _row(inside, style, 78, 52), 36)


def _draw_figures(surface: Surface, style: Style, figures: dict[str, str], row: Rect, size: int) -> None:
    """Side by side, each with its label below the row."""
    width = row.w // len(figures)
    for index, (label, value) in enumerate(figures.items()):
        cell = Rect(row.x + index * width, row.y, width, row.h)
        style.pen(size, bold=True).write(surface, value, cell, 0.5)
        style.pen(22, MUTED).write(surface, label, cell.move(0, style.px(size + 6)), 0.5)


def _figures(player: PlayerResult, chance: float | None) -> dict[str, str]:
    figures = {
        "Score": f"{player.score:,}",
        "Assets": f"{player.assets_value:,}",
        "Destroyed": f"{player.value_destroyed:,}",
        "Lost": f"{player.value_lost:,}",
    }
    if chance is not None:
        figures["Win chance"] = percent(chance)
    label, cost = "New cost" if player.inherited_turns else "Cost", player.llm.cost_usd
    if not Cost.of(player.llm).is_known:
        figures[label] = "unknown"
    elif player.llm.calls and cost is not None:
        figures[label] = f"${cost:,.2f}"
    return figures
