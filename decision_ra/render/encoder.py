"""Raw yuv420p pictures in, an H.264 MP4 out."""

import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import IO

import ffmpeg

from decision_ra.errors import ArenaError, Refused
from decision_ra.system.processes import Child
from decision_ra.system.text import one_line

_QUANTISER = 26
"""The coarsest at which even pure noise keeps 33 dB. No cap on the bit rate may override it, because a cut or
a fight would then starve the frames after it."""
_KEYFRAME_SECONDS = 8
_PIPE_BYTES = 1 << 20
_X264 = (
    "colorprim=bt709:transfer=bt709:colormatrix=bt709",
    # These are the only features of the slower presets that are worth their time.
    "cabac=1:deblock=0,0:8x8dct=1",
    # Most of the picture stands still, and stays as sharp as its keyframe.
    "ipratio=2",
)


def find_ffmpeg() -> str:
    """The one on PATH, unless it was built without x264, and else the one that imageio-ffmpeg brings."""
    on_path = shutil.which("ffmpeg")
    if on_path and not _lacks_x264(on_path):
        return on_path
    import imageio_ffmpeg

    try:
        return str(imageio_ffmpeg.get_ffmpeg_exe())
    except RuntimeError:
        raise Refused("ffmpeg was not found.", hint="Install it, so that it is on PATH.") from None


@cache
def _lacks_x264(program: str) -> bool:
    with Child([program, "-encoders"], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        listing = process.communicate()[0]
    return b"Encoders:" in listing and b"libx264 " not in listing


def ffmpeg_command(path: Path, size: tuple[int, int], fps: int) -> list[str]:
    width, height = size
    pictures = ffmpeg.input(
        "pipe:", format="rawvideo", pix_fmt="yuv420p", s=f"{width}x{height}", framerate=fps, probesize=32
    )
    video = pictures.output(
        "OUTPUT",  # The library cannot take a path that is not UTF-8.
        format="mp4",
        vcodec="libx264",
        preset="ultrafast",
        qp=_QUANTISER,
        g=_KEYFRAME_SECONDS * fps,
        threads=3,
        movflags="+faststart",
        **{"x264-params": ":".join(_X264)},
    )
    command = video.global_args("-loglevel", "error").compile(find_ffmpeg(), overwrite_output=True)
    return [f"file:{path}" if word == "OUTPUT" else word for word in command]


@contextmanager
def encoding(path: Path, size: tuple[int, int], fps: int) -> Iterator[Callable[[memoryview], None]]:
    """Yield a function that takes each picture. The file is complete when the block ends without an error."""
    command = ffmpeg_command(path, size, fps)
    with (
        tempfile.TemporaryFile() as errors,
        Child(command, stdin=subprocess.PIPE, stderr=errors, pipesize=_PIPE_BYTES) as process,
    ):
        pipe = process.stdin
        assert pipe is not None

        def write(picture: memoryview) -> None:
            try:
                pipe.write(picture)
                pipe.flush()
            except BrokenPipeError:
                raise _failure(process, errors) from None

        yield write
        pipe.close()
        _finish(process, errors)


def run_ffmpeg(arguments: Sequence[str], cwd: Path) -> None:
    command = [find_ffmpeg(), "-loglevel", "error", "-y", *arguments]
    with tempfile.TemporaryFile() as errors, Child(command, stderr=errors, cwd=cwd) as process:
        _finish(process, errors)


def _finish(process: Child, errors: IO[bytes]) -> None:
    # Some versions report a full disk and still exit with 0.
    if process.wait() or _read(errors):
        raise _failure(process, errors)


def _read(errors: IO[bytes]) -> str:
    errors.seek(0)
    return one_line(errors.read(2000).decode(errors="replace"), 300)


def _failure(process: Child, errors: IO[bytes]) -> ArenaError:
    code = process.wait()
    return ArenaError(
        f"ffmpeg failed ({_read(errors) or f'exit code {code}'}).",
        hint=f"Check that {find_ffmpeg()} works and that the disk has room, then render again.",
    )
