"""From games on real OpenRA to a site, and from its download back to the engine."""

from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest
from playwright.sync_api import expect

from tests.support.browser import PHONE, overflows_sideways, wait_for_video
from tests.support.folders import commands_on, files_with, run_as_written, succeed
from tests.support.games import ROOT, play

pytestmark = pytest.mark.openra


def test_a_visitor_watches_and_verifies_a_game_of_an_openra_site(open_page, tmp_path):
    players = ["script:rush", "cpu:easy"]
    for name, (a, b) in {"one": players, "two": players[::-1]}.items():
        play(a, b, engine="openra", out=f"games/{name}", max_ticks=601)
    succeed("publish", "games", "--out", "site", "--videos", 1)

    assert not files_with(str(tmp_path), "site") and not files_with(str(ROOT), "site")
    pages = sorted(Path("site").rglob("*.html"))
    assert {"index.html", "games.html", "leaderboard.html", "method.html"} <= {path.name for path in pages}
    for path in pages:
        page = open_page(path, PHONE)
        assert not overflows_sideways(page), path
        for address in page.locator("a[href], img, video").evaluate_all(
            "all => all.map(e => e.href ?? e.src)"
        ):
            if address.startswith("file:"):
                assert Path(unquote(urlsplit(address).path)).is_file(), (path, address)
        page.close()

    (video,) = Path("site").glob("games/*/match.mp4")
    page = open_page(Path("site/games.html"))
    page.locator(f'a[href*="{video.parent.name}/report.html"]').first.click()
    expect(page.locator("header .label")).to_contain_text("openra engine")
    wait_for_video(page)
    page.locator("#play").click()
    expect(page.locator("#slider")).to_have_value("3")
    assert (
        page.locator(".caption .thoughts").text_content() == page.locator(".player .thoughts").text_content()
    )

    (verify,) = (line for line in commands_on(video.with_name("report.html")) if " verify " in line)
    run = run_as_written(verify, cwd=video.parent)
    assert run.returncode == 0, run.stdout + run.stderr
