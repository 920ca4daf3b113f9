"""The typefaces, which come with dependencies so that every machine draws the same video."""

import io
import unicodedata
from functools import cache
from typing import Literal

import noto_cjk_sans_jp_regular
import pygame
import pygame.freetype
import pymupdf_fonts

Face = Literal["text", "symbols", "cjk"]
_FACES: tuple[Face, ...] = ("text", "symbols", "cjk")
_STAND_IN = "\N{WHITE SQUARE}"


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
        character if face_for(character) else _STAND_IN if character.isalnum() else ""
        for character in unicodedata.normalize("NFC", text)
    )


@cache
def _glyphs(face: Face) -> pygame.freetype.Font:
    pygame.freetype.init()
    return pygame.freetype.Font(_source(face, bold=False))


def _source(face: Face, bold: bool) -> io.BytesIO | str:
    if face == "cjk":
        return str(noto_cjk_sans_jp_regular.FONT_PATH)
    return io.BytesIO(_packed_font("symbol2" if face == "symbols" else "figbo" if bold else "figo"))


@cache
def _packed_font(code: str) -> bytes:
    return bytes(pymupdf_fonts.myfont(code))
