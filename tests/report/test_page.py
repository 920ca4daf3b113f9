import re
import struct
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import imageio_ffmpeg
import pytest
from playwright.sync_api import expect

from decision_ra.results import history
from decision_ra.results.report import write_report
from tests.report.test_published import PUBLISHED
from tests.support.browser import LOOPBACK_HOST, PHONE, overflows_sideways, wait_for_video
from tests.support.chat_server import ChatServer, completion
from tests.support.games import local, play
from tests.support.written import decision, write_fork, write_game

MARKUP = [
    "</script><script>alert(1)</script>",
    "<!--<script>",
    "<img src=x onerror=alert(1)><u id=injected>",
    "</title></style></pre>{{ 7 * 7 }} &amp; \"'",
    "\u2069\u202eמשחק \u2028 \x00 🚀",
]


def with_failures(turn, slot):
    if (turn, slot) in ((5, "b"), (18, "a")):
        return {"error": "timeout", "error_detail": "Waited 300 s.", "commands": [], "results": []}
    return {"thoughts": "Send the Mammoth (4tnk) east."} if (turn, slot) in ((7, "a"), (20, "b")) else {}


def add_video(folder, seconds):
    source = ["-f", "lavfi", "-i", f"color=s=32x18:r=5:d={seconds}"]
    command = [
        imageio_ffmpeg.get_ffmpeg_exe(),
        "-v",
        "error",
        *source,
        "-pix_fmt",
        "yuv420p",
        "-movflags",
        "+faststart",
        folder.video,
    ]
    subprocess.run(command, check=True)


def expect_turn(page, turn):
    expect(page.locator("#slider")).to_have_value(str(turn))


def add_large_video(game):
    """Chromium can seek in a small one without Range requests, because it arrives all at once."""
    add_video(game, 40)
    with game.video.open("ab") as file:
        file.write(struct.pack(">I4s8000000x", 8_000_008, b"free"))


@contextmanager
def plain_server(folder):
    command = [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1", "--directory", folder, "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            port = re.search(r"port (\d+)", server.stdout.readline())[1]
            yield f"http://{LOOPBACK_HOST}:{port}"
        finally:
            server.kill()


def swipe(page, selector, *, across, down):
    """A finger's real events, from the middle of an element."""
    target = page.locator(selector).first
    target.evaluate("element => element.scrollIntoView({block: 'center'})")
    box = target.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    send = page.context.new_cdp_session(page).send
    for step in range(7):
        points = [{"x": x + across * step / 6, "y": y + down * step / 6}]
        send(
            "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points}
        )
    # A finger that lifts while it moves starts a fling, which swallows the next tap.
    page.wait_for_timeout(150)
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.fixture
def game(tmp_path):
    return write_game(tmp_path / "sample", changes=with_failures)


def test_a_turn_shows_all_that_both_players_saw_and_wrote(game, open_page):
    page = open_page(write_report(game))
    expect(page.locator("h1")).to_have_text("Ann wins on score")
    expect(page.locator("#no-video")).to_contain_text("decision-ra render")

    page.locator("#slider").fill("12")

    expect(page.locator("#position")).to_have_text("Turn 12 of 30 · 1:28 · tick 2201")
    for slot in "ab":
        panel, row = page.locator(f"#player-{slot}"), decision(12, slot)
        assert panel.locator(".thoughts").text_content() == row.thoughts
        for key in ("briefing", "reply", "reasoning"):
            assert panel.locator(f"[data-text={key}] pre").text_content() == getattr(row, key)
        expect(panel.locator(".accepted")).to_have_text("✓train item=e1 count=12Queued.")
        expect(panel.locator(".refused")).to_contain_text("No such item.")
        expect(panel.locator(".call")).to_have_text("2.5 s · 3,000 tokens in, 200 out · cost $0.0100")
        assert page.locator(f"#prompt-{slot} pre").text_content() == "Win."
    readings = ["9,600", "8,400", "3,600", "2,400", "1,500", "1,500", "$0.12", "$0.12"]
    expect(page.locator(".charts output")).to_have_text(readings)
    expect(page.locator(".charts .line")).to_have_count(8)


def test_fights_failures_search_charts_and_keys_move_the_slider(game, open_page):
    page = open_page(write_report(game), fragment="#turn=3")
    expect_turn(page, 3)
    for key, turn in [("f", 10), ("f", 22), ("Shift+F", 10), ("e", 18), ("e", 5), ("ArrowRight", 6)]:
        page.keyboard.press(key)
        expect_turn(page, turn)

    page.locator("#failures button").first.click()
    expect(page.locator("#player-b .fault")).to_contain_text("Waited 300 s.")
    expect(page.locator("#player-a .fault")).to_be_hidden()
    page.locator("#fights button").last.click()
    expect_turn(page, 22)
    page.locator(".plot").first.click(position={"x": 5, "y": 50})
    expect_turn(page, 1)

    page.keyboard.press("/")
    page.keyboard.insert_text("mammoth (4")
    expect(page.locator("#match-count")).to_have_text("2 matches")
    page.keyboard.press("Enter")
    expect(page.locator("#player-a .thoughts mark")).to_have_text("Mammoth (4")
    page.locator("#matches button").last.click()
    expect_turn(page, 20)
    page.wait_for_function("location.hash === '#turn=20'")


def test_the_slider_and_the_video_follow_each_other(game, open_page):
    add_video(game, 30)
    page = open_page(write_report(game))
    wait_for_video(page)
    video = page.locator("video")

    page.locator("#slider").fill("12")
    wait_for_video(page)
    assert video.evaluate("video => video.currentTime") == pytest.approx(2201 / 150 + 1 / 30, abs=0.001)
    expect_turn(page, 12)

    video.evaluate("video => { video.currentTime = 21 }")
    expect_turn(page, 16)

    page.locator("#slider").fill("28")  # This video ends at turn 23.
    wait_for_video(page)
    expect_turn(page, 28)

    page.locator("#slider").fill("1")
    page.locator("#play").click()
    page.wait_for_function("document.querySelector('#slider').valueAsNumber > 1")


def test_what_players_wrote_stays_text_and_fits_a_phone(tmp_path, open_page):
    text = " ".join(MARKUP) + "W" * 300
    texts = dict.fromkeys(
        ("thoughts", "reasoning", "notes", "briefing", "reply", "error_detail", "model"), text
    )
    commands = [{"type": text, text: [text]}, text, None]
    results = [{"ok": False, "message": text}] * 3
    game = write_game(
        tmp_path,
        text,
        MARKUP[1],
        turns=2,
        prompt="\n" + MARKUP[3],
        changes=lambda turn, slot: {**texts, "commands": commands, "results": results, "error": "unreadable"},
    )
    game.video.touch()
    page = open_page(write_report(game), PHONE)
    page.locator("#search").fill("<img")
    page.evaluate("document.querySelectorAll('details').forEach(section => section.open = true)")

    expect(page.locator("#matches li")).to_have_count(4 * (1 + len(commands)))
    assert page.locator("#injected, img").count() == 0
    for selector in (".thoughts", "[data-text=reply] pre", "[data-text=briefing] pre", ".commands p"):
        assert page.locator(f"#player-b {selector}").first.text_content() == text
    assert page.locator("#caption-b .thoughts").text_content() == text
    assert page.locator("#prompt-a pre").text_content() == "\n" + MARKUP[3]
    assert page.title().startswith(MARKUP[0])
    assert "\u202e" not in page.locator("h1").text_content()
    assert not overflows_sideways(page)


@pytest.mark.parametrize("turns", [0, 1])
def test_an_unfinished_game(tmp_path, open_page, turns):
    page = open_page(write_report(write_game(tmp_path, turns=turns, finished=False, cpu="b")), PHONE)
    expect(page.locator("h1")).to_have_text("Unfinished game")
    assert page.get_by_text("No turn has been played").count() == 1 - turns
    assert page.get_by_text("The engine's own AI plays this side").count() == turns
    assert "NaN" not in page.locator("main").inner_html()
    assert not overflows_sideways(page)


@pytest.mark.slow
def test_a_long_game_puts_one_turn_on_the_page(tmp_path, open_page):
    page = open_page(write_report(write_game(tmp_path, turns=1500)), fragment="#turn=1500")
    expect(page.locator("#player-b .thoughts")).to_have_text("Plan b1500.")
    assert page.locator("main *").count() < 1000
    page.locator("#search").fill("plan")
    expect(page.locator("#match-count")).to_have_text("3,000 matches, 200 listed")


def test_a_waited_turn_says_so_in_place_of_an_empty_reply(open_page, tmp_path):
    waited = {"waited": True}
    game = write_game(
        tmp_path / "game", changes=lambda turn, slot: waited if (turn, slot) == (2, "a") else {}
    )
    page = open_page(write_report(game))
    expect(page.locator("#player-a .waited")).to_be_hidden()
    page.keyboard.press("ArrowRight")
    expect(page.locator("#player-a .waited")).to_be_visible()
    expect(page.locator("#player-a .thoughts")).to_be_hidden()
    expect(page.locator("#player-b .thoughts")).to_have_text("Plan b2.")
    expect(page.locator("#totals tr", has_text="Waited turns").locator("td")).to_have_text(["1", "0"])


def test_the_curve_reaches_the_verdict_and_a_swing_has_a_link_and_a_command(game, open_page, monkeypatch):
    monkeypatch.setattr(history, "win_probability", lambda own, other, tick, *_: 0.3 if tick < 2300 else 0.8)
    page = open_page(write_report(game))
    expect(page.locator("#chances output")).to_have_text(["30% Ann", "70% Bob"])
    expect(page.locator("#chances .fight")).to_have_count(2)
    for chart, readings in [
        ("#chances", ["100% Ann", "0% Bob"]),
        ("[data-series=score]", ["15,300", "12,200"]),
    ]:
        plot = page.locator(f"{chart} .plot")
        plot.hover(position={"x": plot.bounding_box()["width"] - 2, "y": 50})
        expect(page.locator(f"{chart} output")).to_have_text(readings)

    expect(page.locator(".swing p").first).to_have_text("Turn 12, 1:28 Ann rose from 30% to 80%")
    page.locator(".swing a").click()
    expect_turn(page, 12)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.locator(".swing button").click()
    expect(page.locator(".swing button")).to_have_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert copied == "run-match --from . --turn 9 --out ../sample-turn-9 --max-cost 5.7"


def test_a_fork_opens_at_its_first_new_turn_and_names_who_played_each_turn(tmp_path, open_page):
    page = open_page(write_report(write_fork(tmp_path)), PHONE)
    expect_turn(page, 16)
    expect(page.locator("#fork")).to_contain_text(
        "fork of game source, played anew from turn 16. Cy and Di played turns 1 to 5. Eve and Bob played"
    )
    expect(page.locator("#marks .inherited, .plot .inherited")).to_have_count(6)
    for turn, name, cost in [(16, "Ann", "$0.0100"), (15, "Eve", "$0.00"), (5, "Cy", "$0.00")]:
        page.locator("#slider").fill(str(turn))
        expect(page.locator("#player-a h2 bdi")).to_have_text(name)
        expect(page.locator("#player-a .tag")).to_be_visible(visible=turn < 16)
        expect(page.locator("[data-series=cost] output").first).to_have_text(cost)
    assert not overflows_sideways(page)


@pytest.mark.slow
def test_a_published_report_under_a_server_without_ranges_on_a_phone(tmp_path, chromium):
    names = [f"a-model-with-a-very-long-name-at-effort-{end}" for end in ("low", "max")]
    game = write_game(tmp_path, *names, changes=lambda turn, _: {"error": "timeout"} if turn > 20 else {})
    add_large_video(game)
    write_report(game, published=replace(PUBLISHED, video=game.video.name))
    with (
        plain_server(tmp_path) as address,
        chromium.new_context(viewport=PHONE, has_touch=True, is_mobile=True) as context,
    ):
        page, fetched = context.new_page(), []
        page.on("request", lambda request: request.resource_type == "fetch" and fetched.append(request.url))
        page.goto(f"{address}/report.html")
        wait_for_video(page)
        assert not fetched

        page.goto("about:blank")
        page.goto(f"{address}/report.html#turn=20")
        expect(page.locator("#player-a .thoughts")).to_have_text("Plan a20.")
        expect(page.locator("#player-a .thoughts")).to_be_in_viewport()
        page.wait_for_function("() => document.querySelector('video')?.currentTime > 25")
        page.locator("#play").tap()
        page.wait_for_function("() => document.querySelector('#slider').valueAsNumber > 20")
        page.locator("#play").tap()
        assert fetched == [f"{address}/match.mp4"]

        page.locator("#slider").fill("20")
        assert page.evaluate("navigator.clipboard") is None
        page.locator("#copy-link").tap()
        page.locator("#search").press("Control+V")
        expect(page.locator("#search")).to_have_value(f"{address}/report.html#turn=20")

        for start in (".plot", "#slider"):
            swipe(page, start, across=3, down=-90)
            expect_turn(page, 20)
        swipe(page, "#chances .plot", across=-200, down=4)
        expect_turn(page, 1)

        expect(page.locator("#chances output")).to_contain_text(["effort-low", "effort-max"])
        assert page.locator(".side-name").evaluate_all(
            "all => all.every(e => e.scrollWidth <= e.clientWidth || !e.clientWidth)"
        )
        page.get_by_text("Show all 20").tap()
        expect(page.locator("#failures button")).to_have_count(20)
        assert not overflows_sideways(page)


@pytest.mark.slow
def test_the_video_is_fetched_once_if_a_turn_is_chosen_just_before_it_reports_its_length(tmp_path, chromium):
    game = write_game(tmp_path)
    add_large_video(game)
    write_report(game)
    with plain_server(tmp_path) as address, chromium.new_context() as context:
        page, fetched = context.new_page(), []
        page.on("request", lambda request: request.resource_type == "fetch" and fetched.append(request.url))
        page.goto(f"{address}/report.html")
        wait_for_video(page)
        page.evaluate(
            "document.querySelector('#next').click();"
            "document.querySelector('video').dispatchEvent(new Event('loadedmetadata'))"
        )
        page.wait_for_function("() => document.querySelector('video').currentTime > 1")
        assert fetched == [f"{address}/match.mp4"]


def test_attempts_partly_read_replies_and_refusals_are_shown_and_found(tmp_path, open_page):
    sell = '{"type": "sell", "units": "weap"}'
    cut = completion(f'{{"commands": [{sell}, {{"type": "bui', finish_reason="length")
    with ChatServer('{"commands": []}', faults=["429", "prose", None, cut]) as server:
        play(local(server), out=tmp_path, engine="lite")
    page = open_page(tmp_path / "report.html")
    attempts = page.locator("#player-a .attempts li")
    expect(attempts).to_contain_text(["server error. HTTP 429", "unreadable", "correct it: answered"])
    assert attempts.nth(1).locator("pre").text_content() == "I will deploy my MCV."
    expect(page.locator("#retries button")).to_have_text(["0:00 retried", "0:08 partly read"])
    expect(page.locator("#player-a .partial")).to_be_hidden()

    page.locator("#refusals button", has_text="no such").click()
    expect_turn(page, 2)
    expect(page.locator("#player-a .partial")).to_contain_text("Only a part of this reply ran")
    expect(attempts).to_have_count(0)
    page.keyboard.press("ArrowRight")
    page.keyboard.press("r")
    expect_turn(page, 2)
    page.locator("#search").fill("units=weap")
    expect(page.locator("#match-count")).to_have_text("1 match")
    expect(page.locator("#player-a .refused mark")).to_have_text("units=weap")
