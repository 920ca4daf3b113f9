import asyncio
import re
from pathlib import Path

import pytest

from decision_ra.batch.run import dry_run
from decision_ra.cli.publish import publish
from decision_ra.cli.rate import rate
from decision_ra.events import Notice
from decision_ra.ratings.short_cap import SHORTEST_SAFE_CAP
from decision_ra.records.batch import InstallVersion
from decision_ra.records.config import Limits
from decision_ra.tournament.plan import TOURNAMENT
from tests.support.games import ROOT
from tests.support.written import write_game
from tests.tournament.helpers import options, planned, saved


def warnings(cap, run=planned):
    events = []
    run("script:rush", "cpu:easy", max_ticks=cap, emit=events.append)
    return [event.text for event in events if event.is_warning]


@pytest.mark.parametrize(("engine", "cap"), SHORTEST_SAFE_CAP.items())
def test_only_a_cap_below_the_engines_figure_warns(engine, cap, monkeypatch):
    async def resolve(*_):
        return InstallVersion(engine=engine, rules_hash=""), ("fords",), ("russia,russia",)

    monkeypatch.setattr("decision_ra.tournament.plan._resolve_setup", resolve)
    assert warnings(cap) == warnings(Limits().max_ticks) == []
    assert warnings(cap - 1, saved)[0].endswith(f"On {engine}, use --max-ticks {cap} or more.")
    assert warnings(cap - 1)[0].endswith("with another --out.")


def test_a_dry_run_warns():
    events = []
    asyncio.run(dry_run(TOURNAMENT, options("script:rush", "cpu:easy"), events.append))
    (notice,) = (event for event in events if isinstance(event, Notice) and event.is_warning)
    assert notice.text.startswith("At --max-ticks 600, a player who only builds refineries")


@pytest.mark.parametrize("is_short", [True, False])
def test_the_warning_is_wherever_the_ratings_are(is_short, capsys):
    write_game(Path("games/one"), turns=1, limits=Limits(max_ticks=SHORTEST_SAFE_CAP["lite"] - is_short))
    rate([Path("games")], Path("rated"))
    publish([Path("games")], Path("site"))
    warning = "may not show who plays best"
    assert capsys.readouterr().out.count(warning) == 2 * is_short
    names = ("rated/leaderboard.html", "site/index.html", "site/leaderboard.html", "site/method.html")
    pages = [*map(Path, names), *Path("site/players").iterdir()]
    assert [warning in page.read_text() for page in pages] == [is_short] * 6


def test_the_figures_are_the_highest_in_the_docs():
    page = (ROOT / "docs/methods/measurements.md").read_text()
    section = page.split("## Short games")[1].split("\n## ")[0]
    rows = [line.split("|") for line in section.splitlines() if line.startswith("|")]
    for column, engine in ((2, "openra"), (3, "lite")):
        assert engine in rows[0][column].lower()
        caps = [int(cap[1].replace(",", "")) for row in rows if (cap := re.match(r" ([\d,]+)", row[column]))]
        assert max(caps) == SHORTEST_SAFE_CAP[engine]
