"""Played and filmed games, seen through their reports."""

import subprocess
from pathlib import Path

import imageio_ffmpeg
import numpy as np
import pytest
from playwright.sync_api import expect

from decision_ra.game.base import turn_tick
from tests.support.browser import wait_for_video
from tests.support.games import command, match_arguments

pytestmark = pytest.mark.slow

COPY_FRAME = """video => {
    const canvas = Object.assign(document.createElement("canvas"), { id: "frame", width: 960, height: 540 });
    canvas.getContext("2d").drawImage(video, 0, 0, 960, 540);
    canvas.style = "position: fixed; left: 0; top: 0; z-index: 9";
    document.body.append(canvas);
}"""


def succeed(*arguments):
    run = command(*arguments)
    assert run.returncode == 0, run.stdout + run.stderr


def top_bar(path):
    """Of the first frame. It has the names, the scores and the clock, wherever the camera is."""
    grey = ["-i", path, "-frames:v", "1", "-s", "960x540", "-pix_fmt", "gray", "-f", "rawvideo", "-"]
    pixels = subprocess.check_output([imageio_ffmpeg.get_ffmpeg_exe(), "-v", "error", *grey])
    return np.frombuffer(pixels, np.uint8)[: 960 * 26].astype(float)


def shown_bar(page):
    """Without the controls. A page from disk may draw its video, but not read the pixels."""
    page.locator("#video").evaluate(COPY_FRAME)
    page.locator("#frame").screenshot(path="shown.png")
    page.locator("#frame").evaluate("canvas => canvas.remove()")
    return top_bar("shown.png")


def filmed_bar(game, turn):
    """From a clip that starts at the turn, and so owes nothing to the report's arithmetic."""
    tick = turn_tick(turn)
    succeed("render", game, "--from", tick, "--to", tick + 1, "--output", "clip.mp4")
    return top_bar("clip.mp4")


def test_render_gives_the_report_its_video_and_then_its_highlights(open_page):
    succeed(*match_arguments("script:rush", ticks=601))
    page = open_page(Path("game/report.html"))
    expect(page.locator("#no-video")).to_contain_text("decision-ra render")

    succeed("render", "game")
    succeed("render", "game", "--highlights", 10, "--size", "360x640", "--fps", 5)
    page.reload()
    wait_for_video(page)
    expect(page.locator("#no-video")).to_be_hidden()
    expect(page.locator("#video")).to_have_attribute("poster", "thumb.jpg")
    page.locator("#play").click()
    expect(page.locator("#slider")).to_have_value("3")

    page.get_by_role("link", name="Highlights, upright").click()
    clip = page.locator("dialog video")
    page.wait_for_function("video => video.currentTime > 0", arg=clip.element_handle())
    assert clip.evaluate("video => [video.videoHeight, video.duration]") == [640, 10]


def test_a_forks_video_shows_the_turn_that_the_slider_is_on(open_page):
    succeed(*match_arguments("script:rush", "script:idle", ticks=801))
    succeed("match", "--from", "game", "--turn", 3, "--b", "script:macro", "--out", "fork", "--no-video")
    succeed("render", "fork")
    filmed = {turn: filmed_bar("fork", turn) for turn in (2, 3, 4)}
    page = open_page(Path("fork/report.html"))
    expect(page.locator("#slider")).to_have_value("3")
    for turn, name in [(3, "macro"), (2, "idle"), (4, "macro")]:
        page.locator("#slider").fill(str(turn))
        wait_for_video(page)
        shown = shown_bar(page)
        assert min(filmed, key=lambda each: np.square(filmed[each] - shown).mean()) == turn
        expect(page.locator("#caption-b h2")).to_contain_text(name)
