"""The videos of a site, within what its hosts allow."""

import shutil
from pathlib import Path

import pytest

from decision_ra import play_match
from decision_ra.events import Notice
from decision_ra.publish import videos
from decision_ra.publish.run import publish
from decision_ra.render.encoder import run_ffmpeg
from decision_ra.render.measure import video_seconds

LIMIT = 60_000


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("made")
    play_match("script:rush", "script:macro", out=folder / "game", engine="lite", max_ticks=201, video=False)
    for name, quantiser in (("small.mp4", "45"), ("other.mp4", "40"), ("large.mp4", "1")):
        run_ffmpeg(["-f", "lavfi", "-i", "testsrc2=s=320x180:r=10:d=2", "-qp", quantiser, name], folder)
    assert (folder / "other.mp4").stat().st_size < LIMIT < (folder / "large.mp4").stat().st_size
    return folder


@pytest.fixture
def filmed(made):
    def film(**sources):
        shutil.copytree(made / "game", "game", dirs_exist_ok=True)
        for name, source in sources.items():
            shutil.copy(made / f"{source}.mp4", f"game/{name.replace('_', '-')}.mp4")

    return film


def notices(source="game", **options):
    events = []
    publish([Path(source)], Path("site"), emit=events.append, **options)
    return [each.text for each in events if isinstance(each, Notice)]


def on_site():
    return {path.name: path for path in Path("site").rglob("*.mp4")}


@pytest.mark.parametrize("is_zipped", [False, True])
def test_highlights_are_published_with_the_video_and_linked(filmed, is_zipped):
    filmed(match="small", highlights="other", highlights_upright="other", private="small")
    assert notices(shutil.make_archive("game", "zip", "game") if is_zipped else "game") == []
    assert set(on_site()) == {"match.mp4", "highlights.mp4", "highlights-upright.mp4"}
    assert all(path.read_bytes() == Path("game", name).read_bytes() for name, path in on_site().items())
    assert "highlights-upright.mp4" in on_site()["match.mp4"].with_name("report.html").read_text()


def test_a_large_video_is_made_to_fit_once_and_the_games_own_stays(filmed, made, monkeypatch):
    monkeypatch.setattr(videos, "MAX_FILE_BYTES", LIMIT)
    filmed(match="large")
    assert ["smaller copy" in text for text in notices()] == [True]
    copy = on_site()["match.mp4"]
    assert copy.stat().st_size <= LIMIT and video_seconds(copy) == pytest.approx(2, abs=0.1)
    assert Path("game/match.mp4").read_bytes() == (made / "large.mp4").read_bytes()
    assert notices() == []


def test_a_large_video_that_is_already_on_a_site_is_made_to_fit(filmed, monkeypatch):
    filmed(match="large")
    notices()
    monkeypatch.setattr(videos, "MAX_FILE_BYTES", LIMIT)
    notices("site")
    assert on_site()["match.mp4"].stat().st_size <= LIMIT and video_seconds(on_site()["match.mp4"])


def test_a_video_that_was_rendered_again_replaces_the_sites_unless_it_is_damaged(filmed, made):
    for source in ("small", "other"):
        filmed(match=source)
        notices()
    for name in ("match.mp4", "highlights.mp4"):
        Path("game", name).write_bytes(b"cut off")
    assert ["highlights.mp4 is damaged" in text for text in notices()] == [True]
    assert {name: path.read_bytes() for name, path in on_site().items()} == {
        "match.mp4": (made / "other.mp4").read_bytes()
    }


def test_a_site_over_a_gigabyte_gets_a_warning_that_leaves_out_its_history(filmed):
    filmed()
    notices()
    Path("site/.git").mkdir()
    with Path("site/.git/pack").open("wb") as file:
        file.truncate(10**9)
    assert notices() == []
    Path("site/.git/pack").rename("site/match.mp4")
    assert ["1,000 MB are videos, and GitHub Pages" in text for text in notices()] == [True]
