"""A finished game as a video: the engine's frames, an overlay, and ffmpeg."""

import os
from collections.abc import Callable
from pathlib import Path

from decision_ra.engines.playback import Playback
from decision_ra.records.folder import GameFolder
from decision_ra.render.measure import video_is_complete
from decision_ra.render.options import RenderOptions

__all__ = ["RenderOptions", "render_game", "video_is_complete"]

os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")

_STANDARD = RenderOptions()


def render_game(
    folder: GameFolder,
    options: RenderOptions = _STANDARD,
    on_progress: Callable[[int, int], None] | None = None,
    on_playback: Callable[[Playback], None] | None = None,
) -> Path:
    """Film the game and return the video's path. If anything fails, the old video stays as it was.

    `on_progress` gets the frames done and their total, and may raise to abort.
    `on_playback` is that of `FilmRequest`.
    """
    from decision_ra.render.video import render_video

    return render_video(folder, options, on_progress or (lambda _done, _total: None), on_playback)
