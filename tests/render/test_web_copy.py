from pathlib import Path

import numpy as np
import pytest

from decision_ra.errors import ArenaError
from decision_ra.render.encoder import encoding
from decision_ra.render.measure import video_frames, video_seconds
from decision_ra.render.web_copy import write_web_copy
from tests.render.games import decode

SIZE, FRAMES, COPY = (320, 180), 91, Path("a copy: 100%.mp4")
WORDS = np.random.default_rng(0).choice([30, 220], (10, 160)).repeat(2, 0).repeat(2, 1)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    """A still panel, a bar whose length tells the frame, and noise, which is costly."""
    path, random = tmp_path_factory.mktemp("video") / "match.mp4", np.random.default_rng(1)
    picture = np.full((270, 320), 128, np.uint8)
    picture[:20] = WORDS
    with encoding(path, SIZE, 30) as write:
        for frame in range(FRAMES):
            picture[32:64] = np.where(np.arange(320) < 3 * frame, 220, 30)
            picture[128:180] = random.integers(98, 158, (52, 320))
            write(picture.data)
    return path


@pytest.mark.parametrize(("most_bytes", "has_every_frame"), [(400_000, True), (60_000, False)])
def test_it_fits_and_keeps_the_timing_and_the_panel(video, most_bytes, has_every_frame):
    write_web_copy(video, COPY, most_bytes)
    content = COPY.read_bytes()
    assert most_bytes / 2 < len(content) <= most_bytes < video.stat().st_size
    assert content.index(b"moov") < content.index(b"mdat")
    assert video_seconds(COPY) == pytest.approx(video_seconds(video), abs=0.002)
    assert (video_frames(COPY) == FRAMES) == has_every_frame
    copy = decode(COPY.absolute(), SIZE)[..., 1]
    assert (copy[:, 48] > 125).sum(1) / 3 == pytest.approx(
        np.arange(len(copy)) * FRAMES // len(copy), abs=0.5
    )
    assert ((copy[:, :20] > 125) == (WORDS > 125)).all()


def test_a_video_that_fits_loses_nothing(video):
    write_web_copy(video, COPY, video.stat().st_size)
    assert COPY.read_bytes() == video.read_bytes()


def test_a_failure_leaves_no_file(video):
    with pytest.raises(ArenaError, match="cannot be made to fit 2,000 bytes"):
        write_web_copy(video, COPY, 2000)
    Path("cut.mp4").write_bytes(video.read_bytes()[:-1])
    with pytest.raises(ArenaError, match="not a whole video"):
        write_web_copy(Path("cut.mp4"), COPY, 30_000)
    assert not list(Path().glob("*copy*"))
