import re

from decision_ra.pages.loader import SiteFrame
from decision_ra.results.report import PublishedReport, write_report
from tests.support.written import write_game

PUBLISHED = PublishedReport(
    site=SiteFrame("The <Cup>", 'Ann "wins".', "../../", (("Games", "games.html"),), image="picture.jpg"),
    player_pages={"a": "../../players/ann.html"},
    download="sample.zip",
)


def test_a_published_report_links_to_its_site_and_gives_no_advice_to_the_author(tmp_path):
    game = write_game(tmp_path / "sample", 'Ann "<i>', turns=4)
    game.video.touch()
    page = write_report(game, path=tmp_path / "index.html", published=PUBLISHED).read_text(encoding="utf-8")

    assert not game.report.exists()
    links = set(re.findall(r'<a [^>]*href="([^#"]+)"', page))
    assert links == {"../../index.html", "../../games.html", "../../players/ann.html", "sample.zip"}
    assert '<meta property="og:title" content="Ann &#34;&lt;i&gt; vs Bob">' in page
    assert '<meta property="og:description" content="Ann &#34;wins&#34;.">' in page
    assert '<meta property="og:image" content="picture.jpg">' in page
    assert re.findall(r'"command"><code>(.*?)</code>', page) == [
        "decision-ra verify sample.zip",
        "python3 -m zipfile -e sample.zip sample &amp;&amp; cd sample",
        "run-match --from . --turn 2 --out ../sample-turn-2 --max-cost 6",
    ]
    assert "decision-ra render" not in page
    assert "<video" not in page
