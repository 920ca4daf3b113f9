"""Keys, buttons and links that go to something in a report."""

import pytest
from playwright.sync_api import expect

from decision_ra.results import history
from decision_ra.results.report import write_report
from tests.report.test_page import add_video, expect_turn
from tests.support.browser import DESKTOP, PHONE, is_in_sight, wait_for_video
from tests.support.written import write_fork, write_game

ACCEPTED = {"ok": True, "message": "Queued."}
REFUSED = {"ok": False, "code": "blocked", "message": "A tree is in the way."}


def buried(turn, slot):
    """Each thing to find comes last in a long box."""
    results = [ACCEPTED] * 20 + [REFUSED] * (turn == 8)
    row = {"commands": [{"type": "stop"}] * len(results), "results": results}
    if (turn, slot) == (12, "b"):
        return row | {"thoughts": "Nothing new.\n" * 40 + "Mammoth."}
    if (turn, slot) == (17, "b"):
        return {"error": "unreadable", "reply": "I resign.", "commands": [], "results": []}
    return row


def expect_marked(page, turn, selector):
    expect_turn(page, turn)
    assert page.locator(".found").count() == page.locator(f"{selector}.found").count() == 1


@pytest.mark.slow
@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_a_jump_scrolls_to_the_thing_opens_it_and_marks_it(tmp_path, open_page, viewport):
    game = write_game(tmp_path, changes=buried)
    add_video(game, 40)
    page = open_page(write_report(game), viewport)
    wait_for_video(page)
    # Both keys come before the video can report that it plays.
    page.evaluate(
        """new Promise(done => {
            document.querySelector("video").onpause = () => done();
            for (const key of "kr") document.dispatchEvent(new KeyboardEvent("keydown", { key }));
        })"""
    )
    assert is_in_sight(page.locator("#player-a .found"))
    for key, slot in [("r", "b"), ("Shift+R", "a")]:
        page.keyboard.press(key)
        expect_marked(page, 8, f"#player-{slot} .refused")
        assert is_in_sight(page.locator(".found"))
    assert page.locator("#video").evaluate("video => video.paused")

    page.locator("#search").fill("mammoth")
    page.keyboard.press("Enter")
    expect_marked(page, 12, "#player-b .thoughts")
    assert is_in_sight(page.locator(".found mark"))

    page.locator("#search").fill("a tree")
    for button in ("#matches button", "#refusals button"):
        page.locator(button).last.click()
        expect_marked(page, 8, "#player-b .refused")
        assert is_in_sight(page.locator(".found"))

    page.locator("#failures button").click()
    expect_marked(page, 17, "#player-b .fault")
    assert is_in_sight(page.locator(".found"))
    assert is_in_sight(page.locator("#player-b [data-text=reply] pre"))

    page.keyboard.press("f")
    expect_turn(page, 22)
    assert is_in_sight(page.locator("#video"))
    assert page.locator(".found").count() == 0


def test_back_returns_from_a_swing_to_the_turn_and_the_place(tmp_path, open_page, monkeypatch):
    monkeypatch.setattr(history, "win_probability", lambda own, other, tick, *_: 0.3 if tick < 2300 else 0.8)
    page = open_page(write_report(write_game(tmp_path)), PHONE)
    swing = page.locator(".swing a")
    for turn in (5, 12):  # The swing is in turn 12.
        page.locator("#slider").fill(str(turn))
        swing.evaluate("link => link.scrollIntoView({block: 'center'})")
        place = page.evaluate("scrollY")
        swing.click()
        expect_turn(page, 12)
        assert is_in_sight(page.locator("#player-a .thoughts")) and not is_in_sight(swing)
        page.go_back()
        expect_turn(page, turn)
        page.wait_for_function("place => scrollY === place", arg=place)

    page.evaluate("location.hash = '#turn=20'")
    expect_turn(page, 20)
    assert is_in_sight(page.locator("#player-a .thoughts"))


def test_a_forks_players_are_not_blamed_for_inherited_faults(tmp_path, open_page):
    def faults(turn, slot):
        row = {"commands": [{"type": "stop"}], "results": [REFUSED if turn in (2, 15, 20) else ACCEPTED]}
        if turn in (3, 25):
            row["error"] = "timeout"
        return row | {"error_detail": "Cut off."} if turn == 4 else row

    page = open_page(write_report(write_fork(tmp_path, changes=faults)))
    expect(page.locator("#refusals button")).to_have_text(["1 \N{MULTIPLICATION SIGN} blocked"] * 2)
    expect(page.locator("#failures button")).to_have_text(["3:12 timeout"] * 2)
    expect(page.locator("#marks .failure")).to_have_count(2)
    expect(page.locator("#retries")).to_be_hidden()
    for key, turn in [("r", 20), ("e", 25)]:
        page.locator("#slider").fill("1")
        page.keyboard.press(key)
        expect_turn(page, turn)
