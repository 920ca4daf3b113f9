import re
from pathlib import Path

from decision_ra.bench import scores, suite
from decision_ra.executor.protocol import installed_version
from decision_ra.pages.loader import TEMPLATES, write_page
from decision_ra.records.bench import BenchedPlayer, BenchResults, BenchSetup, UnfinishedPlayer
from tests.bench.test_scores import POSITIONS, player
from tests.support.browser import PHONE, overflows_sideways

HOSTILE = "<img src=x onerror=alert(1)>" + "W" * 60


def benched(name, key, chances):
    return BenchedPlayer(
        **dict(scores.score(POSITIONS, chances)),
        **{"name": name, "id": key, "spec": name, "settings": "", "chances": chances},
        **{"turns": 585, "failed_turns": 0, "cost_usd": None, "cost_is_estimate": True},
        skills=scores.skill_scores(POSITIONS, chances),
        weakest_skill=scores.weakest_skill(POSITIONS, chances),
    )


def test_the_page_names_the_weak_skill_links_each_game_and_keeps_names_as_text(open_page):
    players = [
        benched("Sound", "1", player(lambda each: each.macro)),
        benched(HOSTILE, "2", player(lambda each: each.idle if each.skill == "attack" else each.macro)),
    ]
    results = BenchResults(
        setup=BenchSetup(suite_version=1, install=installed_version("lite"), engine_version="1", art="lite"),
        method="",
        players=players,
        pairs=scores.compare(POSITIONS, players),
        unfinished=[UnfinishedPlayer(name="Late", positions_played=3, cost_usd=1)],
        positions=POSITIONS,
    )
    link = "games/{}_{}/report.html".format
    write_page(Path("bench.html"), "bench", results=results, report_link=link, player_pages={})
    page = open_page(Path("bench.html"), PHONE)
    text = page.inner_text("body")
    assert f"Sound is better than {HOSTILE}: 5 points ahead" in text and "played only 3 of the 39" in text
    assert page.locator(".weakest").all_inner_texts() == ["0\n0 to 0"] and "Weakest skill: attack" in text
    assert page.locator("a[href^='games/2_p']").count() == len(suite.positions("lite"))
    assert not overflows_sideways(page)


def test_the_page_gives_the_validity_figures_of_the_docs():
    figure = r"\d+(?:\.\d+)?"
    documented = (Path(__file__).parents[2] / "docs/methods/measurements.md").read_text()
    documented = documented.split("## The bench")[1].split("\n## ")[0]
    shown = (TEMPLATES / "bench/validity.html").read_text()
    assert {"0.80"} <= set(re.findall(figure, shown)) <= set(re.findall(figure, documented))
