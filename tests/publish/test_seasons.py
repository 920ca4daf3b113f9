"""A site with games that cannot all be rated together."""

import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from decision_ra.errors import Refused
from decision_ra.publish.run import publish
from decision_ra.records.config import Limits
from tests.publish.test_site import crawl
from tests.support import written
from tests.support.browser import PHONE, overflows_sideways
from tests.support.folders import contents, fixture, succeed

SITE = Path("site")
SHORT = Limits(max_ticks=600)


def write_games(folder, west, east, count, **settings):
    for seed in range(count):
        written.write_game(Path(folder, f"g{seed}"), west, east, turns=3, seed=seed, **settings)
    return [Path(folder)]


def ratings(name="ratings.json"):
    return {player["name"]: player["rating"] for player in json.loads((SITE / name).read_text())["players"]}


@pytest.fixture
def two_seasons():
    assert publish(write_games("long", "Ann", "Bob", 2), SITE, pins=["Bob=1000"]).changes == []
    return publish(write_games("short", "Cy", "Ann", 5, limits=SHORT), SITE)


def test_a_larger_pool_gets_its_own_leaderboard_and_the_front_one_stays(two_seasons):
    assert set(ratings()) == {"Ann", "Bob"} and ratings()["Bob"] == 1000
    assert ratings("season-1.json") == ratings() and set(ratings("season-2.json")) == {"Ann", "Cy"}
    assert [game.season for game in two_seasons.standings.games].count(2) == 5
    assert not any(game.left_out for game in two_seasons.standings.games)
    assert {"season-2.html", "season-2.json", "leaderboard.html"} <= set(crawl(SITE))
    new, unpinned, advice = two_seasons.changes
    assert (
        new.startswith("Season 2 is new, with 5 games on lite")
        and "None of its players is pinned" in unpinned
    )
    assert "these games were played with another time limit" in advice


def test_the_printed_command_changes_the_front_and_a_seasons_address_lasts(two_seasons):
    first = (SITE / "season-1.json").read_text()
    said = succeed(*shlex.split(two_seasons.changes[-1].partition("decision-ra ")[2]))
    assert "The front page now shows season 2." in said and "7 rated" in said
    assert set(ratings()) == {"Ann", "Cy"} and (SITE / "season-1.json").read_text() == first
    publish(write_games("more", "Bob", "Di", 9), SITE)
    assert set(ratings()) == {"Ann", "Cy"} and "Di" in ratings("season-1.json")


def test_a_run_says_who_moved(two_seasons):
    was = ratings()["Ann"]
    assert publish([SITE], SITE).changes == ["No rating has moved."]
    changes = publish(
        write_games("more", "Di", "Ann", 1) + write_games("back", "Bob", "Ann", 1), SITE
    ).changes
    now = ratings()
    assert [line.strip() for line in changes] == [
        "Season 1 has 4 games, and had 2.",
        f"Di enters at {now['Di']:.0f} in place 1.",
        f"Ann moves from {was:.0f} in place 1 to {now['Ann']:.0f} in place 2.",
        "Bob moves from 1000 in place 2 to 1000 in place 3.",
    ]


def test_a_pin_holds_in_every_season_that_has_its_player(two_seasons):
    publish([SITE], SITE, pins=["Cy=1800"])
    assert ratings("season-2.json")["Cy"] == 1800 and sum(ratings().values()) == pytest.approx(3000)
    publish([SITE], SITE, pins=["Ann=1200"])
    assert ratings()["Ann"] == ratings("season-2.json")["Ann"] == 1200


def test_a_season_that_does_not_exist_is_refused_before_a_game_is_added(two_seasons):
    stored = contents(SITE)
    with pytest.raises(Refused, match=r"no season 3.*1 is lite .*20:00; 2 is lite .*0:24"):
        publish(write_games("more", "Di", "Ann", 1), SITE, front=3)
    assert contents(SITE) == stored


def test_a_season_keeps_its_number_when_an_earlier_one_is_deleted(two_seasons):
    for game in two_seasons.standings.games:
        if game.season == 1:
            shutil.rmtree(SITE / game.download.address(""))
    assert publish([SITE], SITE).changes == ["The front page now shows season 2."]
    assert ratings() == ratings("season-2.json") and not (SITE / "season-1.html").exists()


@pytest.mark.slow
def test_a_stored_sites_ranking_stays_in_front_of_more_games_after_an_upgrade():
    fixture("site-v2", "site")
    before = ratings()
    site = publish(write_games("new", "Cy", "Di", 12), SITE)
    assert ratings() == before and set(ratings(site.standings.seasons[1].own_file)) == {"Cy", "Di"}


def test_a_players_page_says_which_season_a_rating_is_from(two_seasons):
    def text(name):
        (player,) = (each for each in two_seasons.standings.players.values() if each.name == name)
        return " ".join(re.sub("(?s)<style.*?</style>|<[^>]*>", "", (SITE / player.page).read_text()).split())

    short = ratings("season-2.json")
    assert f"Rating in season 1{ratings()['Ann']:.0f}" in text("Ann")
    assert f"In season 2 it is rated {short['Ann']:.0f}" in text("Ann")
    assert f"Rating in season 2{short['Cy']:.0f}" in text("Cy") and "rated only in season 2" in text("Cy")
    assert f"A win over Ann, which is rated {short['Ann']:.0f}." in text("Cy")


def test_the_gallery_shows_one_season(two_seasons, open_page):
    for choice, shown in (("2", "5 of 7 games"), ("yes", "7 games")):
        page = open_page(SITE / "games.html", PHONE, f"?rated={choice}")
        assert page.inner_text("#count") == shown
    assert not overflows_sideways(open_page(SITE / "index.html", PHONE))
