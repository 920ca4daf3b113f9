"""The report's video: where it plays, what happens when it does not arrive, and the highlights."""

import shutil
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from decision_ra.results.report import write_report
from tests.report.test_page import add_large_video, add_video, expect_turn, plain_server
from tests.report.test_published import PUBLISHED
from tests.support.browser import is_in_sight, overflows_sideways, wait_for_video
from tests.support.written import write_game

pytestmark = pytest.mark.slow

SCREENS = [(360, 640), (390, 844), (844, 390), (820, 1180), (1366, 768), (1366, 625), (1440, 900)]


def refuse_once(page, kind, answer):
    """The first request of this kind for a video gets `answer(route)`. Returns the list of those refused."""
    refused = []

    def handle(route):
        if refused or route.request.resource_type != kind:
            return route.continue_()
        refused.append(route.request.url)
        return answer(route)

    page.route("**/*.mp4", handle)
    return refused


def wait_until_playing(page, selector="#video", beyond=0):
    page.wait_for_function(
        "([video, beyond]) => !video.paused && video.currentTime > beyond",
        arg=[page.locator(selector).element_handle(), beyond],
    )


@pytest.mark.parametrize("screen", SCREENS, ids=str)
def test_play_shows_the_video_and_both_players_thoughts_on_one_screen(tmp_path, open_page, screen):
    thoughts = "My harvester is exposed, so the tanks go north. " * 30
    game = write_game(
        tmp_path, "a-long-name-" * 6, changes=lambda turn, slot: {"thoughts": f"{turn} {thoughts}"}
    )
    add_video(game, 40)
    page = open_page(write_report(game), dict(zip(("width", "height"), screen, strict=True)))
    wait_for_video(page)
    for scroll in ("scrollTo(0, 0)", "document.querySelector('#totals').scrollIntoView()"):
        page.evaluate(scroll)
        page.locator("#play").click()
        wait_until_playing(page)
        for selector in ("#video", "#caption-a .thoughts", "#caption-b .thoughts", "#play", "#slider"):
            assert is_in_sight(page.locator(selector)), selector
        page.locator("#play").click()
    page.locator("#slider").fill("12")
    for caption in page.locator(".caption .thoughts").all():
        assert caption.text_content() == f"12 {thoughts}"
        assert caption.bounding_box()["height"] > 90  # Five lines.
    assert not overflows_sideways(page)


def test_a_caption_keeps_a_waiting_players_thoughts_and_tells_of_a_failure(tmp_path, open_page):
    changes = {(3, "a"): {"waited": True}, (3, "b"): {"error": "timeout", "thoughts": ""}}
    game = write_game(tmp_path, turns=3, changes=lambda *place: changes.get(place, {}))
    game.video.touch()
    page = open_page(write_report(game), fragment="#turn=3")
    expect(page.locator(".caption")).to_have_text(
        ["Ann waiting since turn 2 Plan a2.", "Bob failed: no answer came in time"]
    )


@pytest.mark.parametrize(
    "answer",
    [lambda route: route.abort(), lambda route: route.fulfill(status=503, body="Busy")],
    ids=["cut", "503"],
)
def test_play_tries_again_after_a_failed_download(tmp_path, chromium, answer):
    game = write_game(tmp_path)
    add_large_video(game)
    write_report(game)
    with plain_server(tmp_path) as address, chromium.new_context() as context:
        page = context.new_page()
        refuse_once(page, "fetch", answer)
        page.goto(f"{address}/report.html#turn=20")
        expect(page.locator("#no-video")).to_be_visible()
        page.locator("#play").click()
        wait_until_playing(page, beyond=25)
        expect(page.locator("#no-video")).to_be_hidden()


def test_a_video_that_was_put_beside_the_page_later_can_be_loaded(tmp_path, open_page):
    game = write_game(tmp_path)
    game.video.touch()
    report = write_report(game)
    game.video.unlink()
    page = open_page(report)
    expect(page.locator("#no-video")).to_contain_text("Keep match.mp4 in the same folder")
    page.locator("#next").click()
    expect_turn(page, 2)
    add_video(game, 10)
    page.locator("#retry").click()
    page.wait_for_function("() => document.querySelector('video').currentTime > 1")
    expect(page.locator("#no-video")).to_be_hidden()


def test_videos_that_the_browser_refuses_to_stream_are_fetched_whole(tmp_path, chromium):
    """As Safari does, when the server ignores Range."""
    game = write_game(tmp_path)
    add_video(game, 40)
    shutil.copy(game.video, tmp_path / "highlights.mp4")
    write_report(game)
    with plain_server(tmp_path) as address, chromium.new_context() as context:
        page = context.new_page()
        refused = refuse_once(page, "media", lambda route: route.abort())
        page.goto(f"{address}/report.html#turn=20")
        page.locator("#play").click()
        wait_until_playing(page, beyond=25)
        assert refused.pop() == f"{address}/match.mp4"

        page.locator("#highlights a").click()
        wait_until_playing(page, "dialog video")
        assert refused == [f"{address}/highlights.mp4"]
        expect(page.locator("#play")).to_have_text("Play")


def test_the_highlights_in_the_folder_or_the_site_play_over_the_page(tmp_path, open_page):
    game = write_game(tmp_path, east="<i>Bob", turns=2)
    add_video(game, 10)
    for name in ("highlights-upright-b.mp4", "highlights.mp4", "highlights-#1.mp4"):
        shutil.copy(game.video, tmp_path / name)
    page = open_page(write_report(game))
    expect(page.locator("#highlights a")).to_have_text(
        ["Highlights", "Highlights, upright, as <i>Bob saw it", "highlights-#1.mp4"]
    )
    page.locator("#highlights a").last.click()
    wait_until_playing(page, "dialog video")
    assert is_in_sight(page.locator("dialog video"))
    page.keyboard.press("Escape")
    expect(page.locator("dialog video")).to_have_count(0)

    for names in [(), ("highlights-square.mp4",)]:
        html = write_report(game, published=replace(PUBLISHED, highlights=names)).read_text(encoding="utf-8")
        assert html.count('href="highlights') == html.count('href="highlights-square.mp4"') == len(names)


def test_a_video_that_can_seek_only_in_its_start_is_fetched_whole(tmp_path, chromium):
    """As in Firefox, while a server that ignores Range is still sending it."""
    game = write_game(tmp_path)
    add_large_video(game)
    write_report(game)
    with plain_server(tmp_path) as address, chromium.new_context() as context:
        seekable = "{value: {length: 1, end: () => 5}}"
        context.add_init_script(f"Object.defineProperty(HTMLMediaElement.prototype, 'seekable', {seekable})")
        page = context.new_page()
        page.goto(f"{address}/report.html#turn=20")
        page.wait_for_function("() => document.querySelector('video').currentTime > 25")
        assert page.locator("#video").get_attribute("src").startswith("blob:")
