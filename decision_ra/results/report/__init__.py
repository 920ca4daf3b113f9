"""report.html: a game, turn by turn, in one file that opens from disk."""

from pathlib import Path

from decision_ra.records.folder import GameFolder
from decision_ra.results.pages import write_page
from decision_ra.results.report.story import read_story
from decision_ra.results.report.timeline import timeline
from decision_ra.results.report.totals import totals

TEMPLATE = Path(__file__).with_name("page") / "report.html"


def write_report(folder: GameFolder) -> Path:
    config, result = folder.read_config(), folder.read_result()
    story = read_story(folder, result)
    write_page(
        folder.report,
        TEMPLATE,
        config=config,
        result=result,
        story=story,
        timeline=timeline(story),
        totals=totals(story, result),
        video=_name_if_present(folder.video) if result else None,
        poster=_name_if_present(folder.thumbnail),
    )
    return folder.report


def _name_if_present(path: Path) -> str | None:
    return path.name if path.is_file() else None
