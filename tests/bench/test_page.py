"""A bench's page and table, in its folder and on a site."""

import json
from pathlib import Path

from decision_ra.game.standing import Stats
from decision_ra.publish.run import publish
from decision_ra.ratings.bench import bench_results, markdown_lines
from tests.bench.helpers import GAMES, rung_near, write_bench
from tests.publish.test_site import crawl
from tests.support import written
from tests.support.browser import PHONE, overflows_sideways

SITE = Path("site")
HOSTILE = "<img src=x onerror=alert(1)>|" + "W" * 19
HIGH, LOW = rung_near(2900, "script:expert"), rung_near(900, "script:macro")


def routed(turn, slot):
    """The west loses its army in turn 20."""
    lost = 9000 * (turn > 20)
    army = 10_000 - lost * (slot == "a")
    return Stats(assets_value=8000 + army, army_value=army, value_destroyed=lost * (slot == "b"))


def published():
    write_bench("Ann", HIGH, "wl", write=written.write_game, stats=routed)
    write_bench(written.player("m", HOSTILE), LOW, "wl", write=written.write_game, stats=routed)
    return publish([GAMES], SITE).standings


def test_a_site_ranks_the_players_without_the_rungs_and_links_each_loss_to_its_turn(open_page):
    published()
    ratings = json.loads((SITE / "ratings.json").read_text())
    assert [(each["name"], each["rating"]) for each in ratings["players"]] == [
        ("Ann", HIGH.rating),
        (HOSTILE, LOW.rating),
    ]
    assert "bench.html" in crawl(SITE) and "without a rating" not in (SITE / "index.html").read_text()
    assert all(
        f"Ann ({HIGH.player_handicap}% handicap)" in path.read_text()
        for path in SITE.glob("games/g[01]-*/report.html")
    )
    page = open_page(SITE / "bench.html", PHONE)
    text = page.inner_text("body")
    assert f"{HOSTILE} is rated {LOW.rating} after 2 games" in text and "ladder 1 as shipped" in text
    assert page.locator("a[href$='report.html#turn=20']").count() == 2 and not overflows_sideways(page)


def test_the_table_gives_each_difference_and_keeps_names_as_text():
    season = published().seasons[0]
    lines = list(markdown_lines(bench_results(season.ratings, season.games, lambda game: None)))
    escaped = "&lt;img src=x onerror=alert(1)&gt;\\|" + "W" * 19
    assert lines[2].startswith(f"| Ann | {HIGH.rating} | ") and lines[3].startswith(f"| {escaped} | ")
    assert lines[6].startswith(f"| Ann | {escaped} | +{HIGH.rating - LOW.rating} | ") and lines[6].endswith(
        "| Yes |"
    )
