"""Publishing again, with other folders, after a kill, and into folders that hold other files."""

import json
import re
import shutil
from functools import partial
from pathlib import Path

import pytest

from decision_ra.cli.publish import publish as publish_command
from decision_ra.errors import Refused
from decision_ra.publish.folder import SiteFolder
from decision_ra.publish.run import publish
from decision_ra.publish.watchability import Watchability
from decision_ra.ratings.rate import rate
from decision_ra.records.config import BatchMark, player_id
from decision_ra.records.log import Call, JournalEntry
from decision_ra.results.history import read_game
from tests.publish.test_site import crawl
from tests.support import written
from tests.support.browser import PHONE, overflows_sideways

GAMES, SITE = Path("games"), Path("site")
HOSTILE = '</script><img src=x onerror="alert(1)">' + "W" * 40
write_game = partial(written.write_game, turns=3)


def state(folder=SITE):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder): (path.stat().st_mtime_ns, path.read_bytes()) for path in files}


def contents(folder):
    return {name: content for name, (_, content) in state(folder).items()}


def test_another_run_adds_only_what_is_new_and_keeps_the_rest():
    write_game(GAMES / "one")
    SITE.mkdir()
    (SITE / "CNAME").write_text("example.org")
    publish([Path()], SITE, title="Cup", url="https://example.org/cup")
    before = state()
    assert publish([Path()], SITE).added == 0 and state() == before

    write_game(Path("more/two"), "Bob", "Cy")
    shutil.rmtree(GAMES)
    site = publish([Path("more")], SITE)
    assert (site.added, site.standings.ratings.games) == (1, 2)
    kept = {name: file for name, file in before.items() if name.parts[0] in ("games", "CNAME")}
    assert len(kept) == 5 and kept.items() <= state().items()
    assert 'content="https://example.org/cup/games/' in (SITE / "index.html").read_text()

    shutil.rmtree(next(SITE.glob("games/two-*")))
    publish([SITE], SITE, title="League", url="")
    assert len(list(SITE.glob("players/*"))) == 2
    assert "League</title>" in next(SITE.glob("games/one-*/report.html")).read_text()
    crawl(SITE)


def test_a_typo_in_the_sites_record_is_refused_with_its_line():
    write_game(GAMES / "one", turns=1)
    publish([GAMES], SITE)
    record = SITE / "decision-ra-site.json"
    line = record.read_text().partition('"pins": {}')[0].count("\n") + 1
    record.write_text(record.read_text().replace('"pins": {}', '"pins": '))
    before = state()
    with pytest.raises(Refused, match=rf"not JSON at line {line}\b"):
        publish([GAMES], SITE)
    assert state() == before


def test_a_run_that_dies_between_files_is_completed_by_the_next(monkeypatch):
    write_game(GAMES / "one", turns=1)
    place, placed = SiteFolder.place, []

    def dying(site, file, address):
        if len(placed) == allowed:
            raise KeyboardInterrupt
        placed.append(address)
        place(site, file, address)

    allowed = None
    monkeypatch.setattr(SiteFolder, "place", dying)
    publish([GAMES], SITE)
    for step in range(1, len(placed), 3):
        allowed, out = step, Path(f"site-{step}")
        placed.clear()
        with pytest.raises(KeyboardInterrupt):
            publish([GAMES], out)
        (out / ".index.0123abcd.part.html").touch()
        allowed = None
        publish([GAMES], out)
        assert contents(out) == contents(SITE)


def test_other_peoples_files_are_never_replaced():
    write_game(GAMES / "one")
    publish([GAMES], Path("edited"))
    SITE.mkdir()
    for out in (SITE, Path("edited")):
        (out / "index.html").write_text("Mine")
        before = state(out)
        with pytest.raises(Refused, match=r"index\.html was not written by"):
            publish([GAMES], out)
        assert state(out) == before
    with pytest.raises(Refused, match="lies inside the site"):
        publish([GAMES], Path())


@pytest.mark.parametrize(
    ("options", "cause"),
    [({}, "found 1 unfinished"), ({"title": " "}, "--title"), ({"url": "example.org"}, "--url")],
)
def test_a_refused_run_writes_nothing(options, cause):
    write_game(GAMES / "one", finished=False)
    with pytest.raises(Refused, match=cause):
        publish([GAMES], SITE, **options)
    assert not SITE.exists()


def test_pins_the_sequential_mark_and_time_outs_outlast_their_folders():
    mark = BatchMark(kind="tournament", is_capped=False, is_sequential=True)
    for seed in range(3):
        write_game(Path(f"cup/games/g{seed}"), winner="ab"[seed == 2], seed=seed, batch=mark)
    stuck = write_game(Path("cup/games/stuck"), seed=9, finished=False)
    with stuck.journal.open("a") as journal:
        print(JournalEntry(turn=4, slot="b", call=Call(error="timeout")).model_dump_json(), file=journal)
    rate([Path("cup")], Path("cup"), pins=["Bob=1000"])
    publish([Path("cup")], SITE)

    write_game(GAMES / "new", "Cy", "Ann")
    expected = rate([Path("cup"), GAMES], Path("rated"), pins=["Bob=1000"])
    found = publish([GAMES], SITE).standings.ratings
    assert found.model_dump(exclude={"left_out_games"}) == expected.model_dump(exclude={"left_out_games"})
    assert found.sequential and "Bob timed out 1 time" in (SITE / "index.html").read_text()
    assert str(Path.cwd()) not in (SITE / "ratings.json").read_text()

    write_game(Path("cup/games/stuck"), seed=9)
    later = publish([Path("cup/games/stuck")], SITE, pins=["Cy=7"]).standings.ratings
    assert (later.left_out, later.unfinished.warnings()) == ({}, [])
    assert publish([Path("cup")], SITE).standings.ratings.pins == {"Cy": 7}
    publish_command([GAMES], SITE, no_pins=True)
    assert publish([Path("cup")], SITE).standings.ratings.pins == {}


def test_the_command_tells_apart_equal_ids_and_leaves_out_bad_games(capsys):
    for seed, game_id in enumerate(["Game", "game", "game", "CON --x #?%"]):
        write_game(GAMES / str(seed), seed=seed, game_id=game_id)
    shutil.make_archive(GAMES / "copy", "zip", GAMES / "0")
    edited = write_game(GAMES / "edited", seed=7).result
    edited.write_text(json.dumps(json.loads(edited.read_text()) | {"winner": "Bob"}))
    write_game(GAMES / "damaged", seed=8).result.write_text("{")
    publish_command([GAMES], SITE)
    said = capsys.readouterr().out
    assert "4 games: 4 new, 4 rated, 0 with a video" in said
    assert "Not published: 1 damaged or unreadable, 1 contradicted by their own checks." in said
    names = sorted(path.name.rpartition("-")[0] for path in SITE.glob("games/*"))
    assert names == ["con-x", "game", "game", "game"]


def test_a_visitor_is_told_what_is_compared_and_meets_one_name_for_each_player_and_map():
    old = written.player("Ann", "Annie")
    for seed, (west, east) in enumerate([("Bob", "Ann"), ("Ann", "Cy"), (old, "Bob"), ("Bob", "Cy")]):
        write_game(GAMES / f"g{seed}", west, east, seed=seed)
    written.write_fork(GAMES / "fork", west=written.player("Eve", "Eva"), east="Di", turns=17)
    site = publish([GAMES], SITE).standings

    def text(page):
        return " ".join(re.sub("(?s)<(style|script).*?</\\1>|<[^>]*>", "", page.read_text()).split())

    home = text(SITE / "index.html")
    assert "compares language models" in home and "The players here are 5 language models." in home
    assert "The ratings rest on 4 games. Another 1 game is shown but not rated" in home
    for page in SITE.rglob("*.html"):
        assert 'leaderboard.html"' in page.read_text().partition("</nav>")[0]
        assert not re.search(r"(?i:\btier|watchab)|Annie(?!”)|fords", text(page)), page
    assert "Ann played as “Annie”" in text(next(SITE.glob("games/g2-*/report.html")))

    assert "Eva and Bob played turns 6 to 15" in text(next(SITE.glob("games/fork-*/report.html")))

    best = {each.name: site.best_game(each) for each in site.players.values()}
    assert best["Ann"].entry.result.game_id == "g2" and best["Eva"] is None
    pages = {each.name: text(SITE / each.page) for each in site.players.values()}
    assert "Its best game A win over Bob" in pages["Ann"] and "has not won a whole game" in pages["Cy"]


def test_a_site_of_bots_does_not_pass_them_off_as_models():
    write_game(GAMES / "one", written.CPU, written.CPU, turns=1)
    publish([GAMES], SITE)
    home = (SITE / "index.html").read_text()
    assert "is 1 built-in computer opponent." in home and "No language model has played here" in home


def test_the_gallery_keeps_what_was_shown_on_the_way_back(open_page):
    write_game(GAMES / "one", turns=1)
    publish([GAMES], SITE)
    gallery = SITE / "games.html"
    gallery.write_text(re.sub('(?s)<a class="game".*?</a>', lambda card: card[0] * 130, gallery.read_text()))
    page = open_page(gallery)
    page.click("#more")
    page.locator(".game").nth(100).click()
    page.go_back()
    page.wait_for_function("scrollY > 0")
    assert page.locator(".game").count() == 120
    page.select_option("[name=rated]", "yes")
    assert page.locator(".game").count() == 60 and page.url.endswith("?rated=yes")


def test_fights_closeness_and_comebacks_make_a_game_watchable():
    def watch(name, **options):
        return Watchability.of(read_game(written.write_game(Path(name), **options).path))

    quiet, expected, comeback = watch("quiet", turns=9), watch("expected"), watch("comeback", winner="b")
    assert quiet.fight_turns == 0 and comeback.winners_lowest < expected.winners_lowest == 0.5
    assert quiet.score < expected.score < comeback.score
    assert expected.model_copy(update={"closeness": 1}).score > expected.score


def test_the_gallery_filters_by_its_address_and_every_page_fits_a_phone(open_page):
    first = write_game(GAMES / "one", HOSTILE, "Bob")
    write_game(GAMES / "two", "Bob", HOSTILE)
    write_game(GAMES / "three", "Bob", "Cy", None, last_turn=3)
    site = publish([GAMES], SITE, title=HOSTILE)
    hostile = player_id(first.read_config().players["a"])

    page = open_page(SITE / "games.html", PHONE, "?outcome=draw&map=gone")
    assert page.locator(".game .seat").all_text_contents() == ["Bob", "Cy"]
    assert "Not rated: cut off undecided" in page.text_content(".game")
    page.select_option("[name=rated]", "yes")
    assert page.locator(".game").count() == 0
    page.select_option("[name=rated]", "")
    page.select_option("[name=player]", hostile)
    assert page.inner_text("#count") == "0 of 3 games"
    page.select_option("[name=outcome]", "lost")
    page.reload()
    assert page.url.endswith(f"?player={hostile}&outcome=lost")
    assert [link.get_attribute("href")[:9] for link in page.locator(".game").all()] == ["games/two"]

    for address in ("games.html", "index.html", "method.html", site.standings.players[hostile].page):
        page.goto((SITE / address).resolve().as_uri())
        assert page.locator("[onerror]").count() == 0 and not overflows_sideways(page)
