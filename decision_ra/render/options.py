"""What can be asked of a render, and which ticks it then shows."""

import math
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import get_args

from decision_ra.engines.film import Renderer
from decision_ra.errors import Refused
from decision_ra.game.base import SLOTS, TICKS_PER_SECOND, Slot, clock
from decision_ra.records.config import CameraMode
from decision_ra.records.folder import HIGHLIGHTS_NAMES, GameFolder
from decision_ra.system.text import one_line

SLOWEST, FASTEST = 0.25, 1000
MAX_FPS = 120
SMALLEST, LARGEST = (320, 180), (3840, 2160)
"""Either way round."""
HIGHLIGHTS_SECONDS = (10, 300)
WIDE_FROM = 1.25
"""A video is wide from this ratio of width to height on. Any other is laid out for a phone."""


@dataclass(frozen=True)
class RenderOptions:
    """The defaults give match.mp4. Second `t` of a video shows tick `from_tick + t * speed * 25`."""

    speed: float = 6
    fps: int = 30
    size: tuple[int, int] = (1920, 1080)
    from_tick: int = 0
    to_tick: int | None = None
    view: Slot | None = None
    renderer: Renderer = "cpu"
    output: Path | None = None
    camera: CameraMode | None = None
    """None is the one that the game was started with."""
    highlights: float | None = None
    """The length in seconds of a video of the turning points alone. It chooses its own speed and ticks."""

    def __post_init__(self) -> None:
        if not SLOWEST <= self.speed <= FASTEST:
            raise Refused(f"--speed must be from {SLOWEST} to {FASTEST}, not {self.speed:g}.")
        if not 1 <= self.fps <= MAX_FPS:
            raise Refused(f"--fps must be from 1 to {MAX_FPS}, not {self.fps}.")
        sides = zip(SMALLEST, sorted(self.size, reverse=True), LARGEST, strict=True)
        if any(side % 2 or not least <= side <= most for least, side, most in sides):
            raise Refused(
                f"--size must be two even numbers from {_show(SMALLEST)} to {_show(LARGEST)}, "
                f"either way round, not {_show(self.size)}."
            )
        if self.from_tick < 0:
            raise Refused(f"--from must be 0 or more, not {self.from_tick}.")
        if self.to_tick is not None and self.to_tick <= self.from_tick:
            raise Refused(f"--to (tick {self.to_tick}) must come after --from (tick {self.from_tick}).")
        if self.view not in (None, *SLOTS):
            raise Refused(f"--view must be a or b, not '{one_line(str(self.view), 40)}'.")
        if self.renderer not in get_args(Renderer):
            raise Refused(f"--renderer must be cpu or xvfb, not '{one_line(self.renderer, 40)}'.")
        if self.camera not in (None, *get_args(CameraMode)):
            raise Refused(f"--camera must be auto or map, not '{one_line(str(self.camera), 40)}'.")
        if self.highlights is not None:
            shortest, longest = HIGHLIGHTS_SECONDS
            if not shortest <= self.highlights <= longest:
                raise Refused(
                    f"--highlights must be from {shortest} to {longest} seconds, not {self.highlights:g}."
                )
            if (self.speed, self.from_tick, self.to_tick) != (RenderOptions.speed, 0, None):
                raise Refused(
                    "--highlights chooses its own moments and speed.",
                    hint="Leave out --from, --to and --speed.",
                )

    @property
    def is_variant(self) -> bool:
        """Whether the video cannot be match.mp4, which may come from either renderer and either camera."""
        return replace(self, renderer="cpu", output=None, camera=None) != RenderOptions()

    def ticks(self, end_tick: int) -> list[float]:
        """The tick of each frame before the closing card."""
        if self.from_tick and self.from_tick >= end_tick:
            raise Refused(
                f"--from (tick {self.from_tick}) must come before the game's end, "
                f"at tick {end_tick} ({clock(end_tick)})."
            )
        span = min(self.to_tick or end_tick, end_tick) - self.from_tick
        per_second = self.speed * TICKS_PER_SECOND
        count = max(1, math.ceil(span * self.fps / per_second))
        return [self.from_tick + frame * per_second / self.fps for frame in range(count)]

    def shows_end(self, end_tick: int) -> bool:
        return self.to_tick is None or self.to_tick >= end_tick

    def destination(self, folder: GameFolder) -> Path:
        """Where the video goes: `folder.video` itself when it is the game's own."""
        if self.output is None:
            if self.highlights:
                width, height = self.size
                shape = "wide" if width >= WIDE_FROM * height else "upright" if height > width else "square"
                return folder.path / HIGHLIGHTS_NAMES[shape, self.view]
            if self.is_variant:
                raise Refused(
                    "A video with another speed, frame rate, size, span or view never replaces match.mp4.",
                    hint="Add --output FILE.mp4.",
                )
            return folder.video
        path = self.output.resolve()
        if self.output.suffix.lower() != ".mp4" or path.is_dir():
            raise Refused(f"--output must name a file that ends in .mp4, not {self.output}.")
        is_own = path == folder.video.resolve()
        if is_own and not self.is_variant:
            return folder.video
        neighbour = GameFolder(path.parent)
        if is_own or (path.name.lower() == neighbour.video.name and neighbour.config.exists()):
            raise Refused(
                f"{self.output} is reserved for its game's standard video.",
                hint="Give --output another name.",
            )
        return path


def parse_size(text: str) -> tuple[int, int]:
    found = re.fullmatch(r"(\d{1,6})\s*x\s*(\d{1,6})", text.strip().lower())
    if not found:
        raise Refused(f"--size must look like 1280x720, not '{one_line(text, 40)}'.")
    return int(found[1]), int(found[2])


def parse_moment(option: str, text: str) -> int:
    """A tick, given as a number or as a game time."""
    if re.fullmatch(r"\d{1,12}", text.strip()):
        return int(text)
    if found := re.fullmatch(r"(\d{1,6}):([0-5]\d)", text.strip()):
        return (int(found[1]) * 60 + int(found[2])) * TICKS_PER_SECOND
    raise Refused(f"{option} must be a tick (3000) or a game time (2:00), not '{one_line(text, 40)}'.")


def _show(size: tuple[int, int]) -> str:
    return f"{size[0]}x{size[1]}"
