"""bench.html"""

from collections.abc import Mapping
from pathlib import Path

from decision_ra.bench import suite
from decision_ra.bench.scores import BenchResults, Difference
from decision_ra.results.pages import write_page
from decision_ra.tournament.config import GAMES_FOLDER

PAGE_NAME = "bench.html"
TEMPLATE = Path(__file__).with_name("page_files") / PAGE_NAME


def write_bench_page(out: Path, results: BenchResults, labels: Mapping[str, str]) -> None:
    low = min([0, *(player.low for player in results.players)]) - 4
    high = max([100, *(player.high for player in results.players)]) + 4
    write_page(
        out / PAGE_NAME,
        TEMPLATE,
        results=results,
        suite=suite,
        at=lambda score: round(100 * (score - low) / (high - low), 2),
        neighbours=neighbours(results),
        report_link=lambda player, position: (
            f"{GAMES_FOLDER}/{labels[player.id]}_{position.name}/report.html"
        ),
    )


def neighbours(results: BenchResults) -> list[Difference]:
    """Each player's difference from the next in the table."""
    next_of = {a.name: b.name for a, b in zip(results.players, results.players[1:], strict=False)}
    return [pair for pair in results.pairs if next_of[pair.a] == pair.b]
