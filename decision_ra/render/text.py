"""Lines of text in any script, measured, cut, wrapped and drawn."""

import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import groupby

import pygame

from decision_ra.render.bidi import is_right_to_left, visual_runs
from decision_ra.render.fonts import Face, drawable, face_for, font
from decision_ra.system.text import one_line

Color = tuple[int, int, int]

_LONGEST = 400
_ELLIPSIS = "…"
_LATIN = "Latn"
_SHAPED_SCRIPTS = {"ARABIC": "Arab", "HEBREW": "Hebr", "DEVANAGARI": "Deva", "THAI": "Thai"}


@dataclass(frozen=True)
class Pen:
    size: int
    color: Color
    bold: bool = False

    @property
    def line_height(self) -> int:
        return round(self.size * 1.28)

    def width(self, text: str) -> int:
        return sum(each.size(run)[0] for each, run in self._runs(text, is_right_to_left(text)))

    def write(self, surface: pygame.Surface, text: str, box: pygame.Rect, align: float = 0) -> None:
        """One line, cut to fit. `align` goes from 0 at the left to 1 at the right."""
        text = drawable(one_line(text, _LONGEST))
        self._draw(surface, self._cut(text, box.w), box, align, is_right_to_left(text))

    def write_paragraph(self, surface: pygame.Surface, text: str, box: pygame.Rect) -> None:
        text = drawable(one_line(text, _LONGEST))
        backwards = is_right_to_left(text)
        for index, line in enumerate(self.wrap(text, box.w, box.h // self.line_height)):
            row = pygame.Rect(box.x, box.y + index * self.line_height, box.w, self.line_height)
            self._draw(surface, line, row, 1 if backwards else 0, backwards)

    def wrap(self, text: str, width: int, most_lines: int) -> list[str]:
        lines: list[str] = []
        while text and len(lines) < most_lines - 1:
            end = max(1, self._fitting(text, width))
            space = text.rfind(" ", 0, end + 1)
            if end < len(text) and space > end // 2:
                end = space
            lines.append(text[:end])
            text = text[end:].lstrip()
        return [*lines, self._cut(text, width)] if text else lines

    def _cut(self, text: str, width: int) -> str:
        if self.width(text) <= width:
            return text
        return text[: self._fitting(text, width - self.width(_ELLIPSIS))].rstrip() + _ELLIPSIS

    def _fitting(self, text: str, width: int) -> int:
        """How many characters fit."""
        return bisect_right(range(1, len(text) + 1), width, key=lambda count: self.width(text[:count]))

    def _draw(
        self, surface: pygame.Surface, line: str, box: pygame.Rect, align: float, backwards: bool
    ) -> None:
        images = [
            (each.render(run, True, self.color), each.get_ascent())
            for each, run in self._runs(line, backwards)
            if each.size(run)[0]
        ]
        x = box.x + round((box.w - sum(image.width for image, _ in images)) * align)
        baseline = box.centery + round(self.size * 0.35)
        for image, ascent in images:
            surface.blit(image, (x, baseline - ascent))
            x += image.width

    def _runs(self, line: str, backwards: bool) -> Iterator[tuple[pygame.font.Font, str]]:
        """Each stretch from the left, with the font that can draw it."""
        if line.isascii() and not backwards:
            yield font("text", self.size, self.bold, _LATIN, False), line
            return
        for text, right_to_left in visual_runs(line, backwards):
            pieces = [(style, "".join(piece)) for style, piece in groupby(text, key=_style)]
            for (face, script), piece in reversed(pieces) if right_to_left else pieces:
                yield font(face, self.size, self.bold, script, right_to_left), piece


@cache
def _style(character: str) -> tuple[Face, str]:
    script = _SHAPED_SCRIPTS.get(unicodedata.name(character, "").partition(" ")[0], _LATIN)
    return face_for(character) or "text", script
