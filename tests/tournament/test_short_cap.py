import asyncio
import re

import pytest

from decision_ra.events import Notice
from decision_ra.records.config import Limits
from decision_ra.tournament.config import SHORTEST_SAFE_CAP, short_cap_warning
from decision_ra.tournament.run import dry_run
from tests.support.games import ROOT
from tests.tournament.helpers import config_of, options


def warning(engine, cap, is_continued=False):
    config = config_of("script:rush", "cpu:easy", max_ticks=cap)
    install = config.setup.install.model_copy(update={"engine": engine})
    config = config.model_copy(update={"setup": config.setup.model_copy(update={"install": install})})
    return short_cap_warning(config, is_continued=is_continued)


@pytest.mark.parametrize(("engine", "cap"), SHORTEST_SAFE_CAP.items())
def test_only_a_cap_below_the_engines_figure_warns(engine, cap):
    assert warning(engine, cap) is None and warning(engine, Limits().max_ticks) is None
    assert warning(engine, cap - 1).text.endswith(f"On {engine}, use --max-ticks {cap} or more.")
    assert warning(engine, cap - 1, is_continued=True).text.endswith("with another --out.")


def test_a_dry_run_warns():
    events = []
    asyncio.run(dry_run(options("script:rush", "cpu:easy"), events.append))
    (notice,) = (event for event in events if isinstance(event, Notice) and event.is_warning)
    assert notice.text.startswith("At --max-ticks 600, a player who only builds refineries")


def test_the_figures_are_the_highest_in_the_docs():
    page = (ROOT / "docs/methods/measurements.md").read_text()
    section = page.split("## Short games")[1].split("\n## ")[0]
    rows = [line.split("|") for line in section.splitlines() if line.startswith("|")]
    for column, engine in ((2, "openra"), (3, "lite")):
        assert engine in rows[0][column].lower()
        caps = [int(cap[1].replace(",", "")) for row in rows if (cap := re.match(r" ([\d,]+)", row[column]))]
        assert max(caps) == SHORTEST_SAFE_CAP[engine]
