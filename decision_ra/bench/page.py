"""bench.html"""

from collections.abc import Mapping
from pathlib import Path

from decision_ra.bench.scores import BenchResults
from decision_ra.pages.loader import write_page
from decision_ra.tournament.config import GAMES_FOLDER

PAGE_NAME = "bench.html"


def write_bench_page(out: Path, results: BenchResults, labels: Mapping[str, str]) -> None:
    def report_link(player_id: str, position: str) -> str:
        return f"{GAMES_FOLDER}/{labels[player_id]}_{position}/report.html"

    write_page(out / PAGE_NAME, "bench", results=results, report_link=report_link, player_pages={})
