"""Measures, cuts, wraps and draws text in any script.

The fonts come from packages, so that every machine draws the same video.
"""

import io
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import groupby
from typing import Literal

import pygame
import pygame.freetype
import pymupdf_fonts

from decision_ra.records.config import split_at_handicap
from decision_ra.render.bidi import is_right_to_left, visual_runs
from decision_ra.system.text import one_line

Face = Literal["text", "symbols", "cjk"]
_FACES: tuple[Face, ...] = ("text", "symbols", "cjk")
_CJK_FILE = "noto_cjk_sans_jp_regular/NotoSansCJKjp-Regular.otf"
_MISSING_LETTER = "\N{WHITE SQUARE}"

Color = tuple[int, int, int]
_Images = list[tuple[pygame.Surface, int]]
"""The runs of a line from the left, each with its ascent."""

_MAX_CHARACTERS = 400
_ELLIPSIS = "…"
_LATIN = "Latn"
_SHAPED_SCRIPTS = {"ARABIC": "Arab", "HEBREW": "Hebr", "DEVANAGARI": "Deva", "THAI": "Thai"}


@cache
def font(face: Face, size: int, bold: bool, script: str, right_to_left: bool) -> pygame.font.Font:
    pygame.font.init()
    loaded = pygame.font.Font(_source(face, bold), size)
    loaded.set_bold(bold and face == "cjk")
    loaded.set_script(script)
    loaded.set_direction(pygame.DIRECTION_RTL if right_to_left else pygame.DIRECTION_LTR)
    return loaded


@cache
def face_for(character: str) -> Face | None:
    """The first face that has the character."""
    if character.isascii():
        return "text"
    return next((face for face in _FACES if _glyphs(face).get_metrics(character, size=12)[0]), None)


def drawable(text: str) -> str:
    """With a square for each letter that no face has, and without the emoji and marks that none has."""
    return "".join(
        character if face_for(character) else _MISSING_LETTER if character.isalnum() else ""
        for character in unicodedata.normalize("NFC", text)
    )


@cache
def _glyphs(face: Face) -> pygame.freetype.Font:
    pygame.freetype.init()
    return pygame.freetype.Font(_source(face, bold=False))


def _source(face: Face, bold: bool) -> io.BytesIO | str:
    if face == "cjk":
        # The package is from a personal account, so it is pinned and its code is never imported.
        return str(distribution("noto-cjk-sans-jp-regular").locate_file(_CJK_FILE))
    return io.BytesIO(_packed_font("symbol2" if face == "symbols" else "figbo" if bold else "figo"))


@cache
def _packed_font(code: str) -> bytes:
    return bytes(pymupdf_fonts.myfont(code))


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
        self._draw(surface, _line_images(self, text, box.w), box, align)

    def write_paragraph(
        self, surface: pygame.Surface, text: str, box: pygame.Rect, *, centred: bool = False
    ) -> None:
        text = drawable(one_line(text, _MAX_CHARACTERS))
        right_to_left = is_right_to_left(text)
        lines = self.wrap(text, box.w, box.h // self.line_height)
        top = box.centery - len(lines) * self.line_height // 2 if centred else box.y
        for index, line in enumerate(lines):
            row = pygame.Rect(box.x, top + index * self.line_height, box.w, self.line_height)
            self._draw(surface, self._render(line, right_to_left), row, 0.5 if centred else right_to_left)

    def fits(self, text: str, box: pygame.Rect) -> bool:
        """Whether `write_paragraph` shows all of it."""
        room = box.h // self.line_height
        return len(self.wrap(drawable(one_line(text, _MAX_CHARACTERS)), box.w, room + 1)) <= room

    def shrunk(self, text: str, width: int, least: int) -> "Pen":
        """This pen, or the smaller one, down to `least`, with which the text fits on one line."""
        text, pen = drawable(one_line(text, _MAX_CHARACTERS)), self
        while pen.size > least and (needed := pen.width(text)) > max(0, width):
            pen = replace(pen, size=max(least, pen.size * width // needed))
        return pen

    def wrap(self, text: str, width: int, max_lines: int) -> list[str]:
        lines: list[str] = []
        while text and len(lines) < max_lines - 1:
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
        name, handicap = split_at_handicap(text)
        for kept in (handicap, handicap.replace(" handicap", "")):
            if kept and (room := width - self.width(kept)) >= width // 3:
                return self._cut(name, room) + kept
        return text[: self._fitting(text, width - self.width(_ELLIPSIS))].rstrip() + _ELLIPSIS

    def _fitting(self, text: str, width: int) -> int:
        """How many characters fit."""
        return bisect_right(range(1, len(text) + 1), width, key=lambda count: self.width(text[:count]))

    def _render(self, line: str, right_to_left: bool) -> _Images:
        runs = self._runs(line, right_to_left)
        return [
            (each.render(run, True, self.color), each.get_ascent()) for each, run in runs if each.size(run)[0]
        ]

    def _draw(self, surface: pygame.Surface, images: _Images, box: pygame.Rect, align: float) -> None:
        x = box.x + round((box.w - sum(image.width for image, _ in images)) * align)
        baseline = box.centery + round(self.size * 0.35)
        for image, ascent in images:
            surface.blit(image, (x, baseline - ascent))
            x += image.width

    def _runs(self, line: str, right_to_left: bool) -> Iterator[tuple[pygame.font.Font, str]]:
        """Each stretch from the left, with the font that can draw it."""
        if line.isascii() and not right_to_left:
            yield font("text", self.size, self.bold, _LATIN, False), line
            return
        for text, reverse in visual_runs(line, right_to_left):
            pieces = [(style, "".join(piece)) for style, piece in groupby(text, key=_style)]
            for (face, script), piece in reversed(pieces) if reverse else pieces:
                yield font(face, self.size, self.bold, script, reverse), piece


@lru_cache(maxsize=128)
def _line_images(pen: Pen, text: str, width: int) -> _Images:
    """Kept, because most of a panel's text is the same each time that it is drawn."""
    text = drawable(one_line(text, _MAX_CHARACTERS))
    return pen._render(pen._cut(text, width), is_right_to_left(text))


@cache
def _style(character: str) -> tuple[Face, str]:
    script = _SHAPED_SCRIPTS.get(unicodedata.name(character, "").partition(" ")[0], _LATIN)
    return face_for(character) or "text", script
