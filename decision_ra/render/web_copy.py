"""A copy of a finished video that fits a host's limit on the size of a file."""

import math
import shutil
import tempfile
from fractions import Fraction
from pathlib import Path

from decision_ra.errors import ArenaError
from decision_ra.render.encoder import run_ffmpeg
from decision_ra.render.measure import video_frames, video_seconds
from decision_ra.system.files import replacing

_AIM = 0.95
"""Of the limit. The rest is for the file's index, and for the encoder's error."""
_LEAST_BYTES_A_FRAME = 2000
_X264 = (
    # The panel's smallest text can still be read at this quantiser.
    "qpmax=36",
    # Bits go to what stays on screen longest, which is the panel and the ground.
    "mbtree=1:rc-lookahead=30:aq-mode=0",
    "bframes=0:weightp=0",
)


def write_web_copy(video: Path, path: Path, most_bytes: int) -> None:
    """The copy has the same dimensions and timing. If need be it has fewer frames, but no smeared ones."""
    seconds, frames = video_seconds(video), video_frames(video)
    if not seconds or not frames:
        raise ArenaError(f"{video} is not a whole video.", hint="Render it again.")
    with replacing(path) as copy:
        if video.stat().st_size <= most_bytes:
            shutil.copyfile(video, copy)
            return
        fps, kbits = round(frames / seconds), math.ceil(_AIM * most_bytes * 8 / 1000 / seconds)
        kept = frames // math.ceil(frames * _LEAST_BYTES_A_FRAME / most_bytes)
        while kept:
            _encode(video, copy, kept, Fraction(fps * kept, frames), kbits)
            excess = copy.stat().st_size / most_bytes
            if excess <= 1:
                return
            kept = min(kept // 2, math.ceil(kept / excess))
        raise ArenaError(f"{video} cannot be made to fit {most_bytes:,} bytes.", hint="Allow it more.")


def _encode(video: Path, path: Path, frames: int, fps: Fraction, kbits: int) -> None:
    """The first pass finds the hard frames, so that the second can save for them."""
    common = [
        *("-i", f"file:{video.absolute()}", "-vf", f"fps={fps}:round=up", "-frames:v", str(frames)),
        *("-c:v", "libx264", "-preset", "superfast", "-b:v", f"{kbits}k", "-x264-params", ":".join(_X264)),
    ]
    with tempfile.TemporaryDirectory() as notes:
        run_ffmpeg([*common, "-pass", "1", "-f", "null", "-"], Path(notes))
        output = ["-movflags", "+faststart", "-f", "mp4", f"file:{path.absolute()}"]
        run_ffmpeg([*common, "-pass", "2", *output], Path(notes))
