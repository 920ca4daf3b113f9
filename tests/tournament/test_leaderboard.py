import random
from pathlib import Path

import pytest

from decision_ra.ratings.rate import rate
from tests.support.browser import PHONE, chromium, open_page, overflows_sideways  # noqa: F401
from tests.support.written import player, write_random_results, write_result

NAMES = [
    '<img src=x onerror="alert(1)">',
    "</script><script>alert(2)</script>",
    '" onfocus="alert(3)',
    "W" * 60,
]


@pytest.fixture
def board(request):
    players = [player(f"model/{number}", name) for number, name in enumerate(NAMES)]
    write_random_results(Path("games #1 100%?"), players, 48, random.Random(4), costs=[0, 0.02, 3, None])
    ratings = rate([Path("games #1 100%?")], Path("site"))
    return ratings, request.getfixturevalue("open_page")(Path("site/leaderboard.html"))


def test_the_page_shows_the_ratings_with_names_as_text(board):
    ratings, page = board
    assert page.locator(".ranking .player b").all_inner_texts() == [each.name for each in ratings.players]
    assert page.locator(".ranking .rating small").all_inner_texts() == [
        f"{each.low:.0f} to {each.high:.0f}" for each in ratings.players
    ]
    assert page.locator("img, [onfocus]").count() == 0
    assert f"{ratings.west_win_rate:.0%}" in page.locator(".figures").inner_text()

    dots = [dot.bounding_box()["x"] for dot in page.locator(".estimate").all()]
    assert dots == sorted(set(dots), reverse=True)
    priced = [each for each in ratings.players if each.cost_per_game_usd is not None]
    points = [point.bounding_box()["x"] for point in page.locator(".point").all()]
    by_place = [each.cost_per_game_usd for _, each in sorted(zip(points, priced, strict=True))]
    assert by_place == [0, 0.02, 3]

    page.set_viewport_size(PHONE)
    assert not overflows_sideways(page)


def test_the_grid_leads_to_each_games_report(board):
    ratings, page = board
    tally = ratings.players[1].against[ratings.players[0].id]
    cell = page.locator(".grid tbody tr").nth(1).locator("a").first
    assert cell.inner_text() == f"{tally.wins}\N{EN DASH}{tally.losses}"
    assert page.locator("#games a").count() == 48
    cell.click()
    page.locator("details[open] a").first.click()
    page.wait_for_url("**/report.html")
    assert page.title().startswith("Report of seed")


def test_tied_players_are_told_apart_and_each_pair_is_compared(open_page):  # noqa: F811
    for seed, winner in enumerate("ab"):
        reason = "adjudication" if seed else "score"
        write_result(Path(f"games/{seed}"), "one", "two", winner, seed=seed, costs=(1, 1), end_reason=reason)
    ratings = rate([Path("games")], Path("site"), pins=["one=1000"])
    page = open_page(Path("site/leaderboard.html"))
    assert page.locator(".grid thead th").all_inner_texts() == ["1a", "1b"]
    assert page.locator(".costs .tag").all_inner_texts() == ["1a, 1b"]
    assert page.inner_text(".best").endswith("highest rating, and the 2 rated games do not show who is best.")
    assert f"to +{ratings.pairs[0].high:.0f})" in page.locator(".pair").inner_text()
    text = page.locator("main").inner_text()
    assert "1 was adjudicated" in text and "pinned, with one at 1000" in text and "mean of 1500" not in text


def test_a_phone_shows_each_winner_and_the_whole_of_names_that_differ_only_at_the_end(open_page):  # noqa: F811
    names = [f"a-long-model-name-that-fills-the-whole-cell-{end}" for end in ("low", "high")]
    write_result(Path("games/r01_a-long-model-name_vs_a-long-model-name-123456"), *names)
    rate([Path("games")], Path("site"))
    page = open_page(Path("site/leaderboard.html"), PHONE)
    page.locator("#games summary").click()
    winner = page.locator(".played .winner")
    assert winner.inner_text() == names[0]
    assert winner.bounding_box()["x"] + winner.bounding_box()["width"] <= PHONE["width"]
    cut = "cells => cells.map(cell => cell.scrollWidth > cell.clientWidth)"
    assert page.locator(".grid th[scope]").evaluate_all(cut) == [False, False]
