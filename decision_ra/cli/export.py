"""decision-ra export"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from decision_ra.cli.terminal import printing, say

if TYPE_CHECKING:
    from decision_ra.export.run import ExportSummary


def export(
    paths: Annotated[
        list[Path], Argument(metavar="DIR...", help="Folders or zips that hold games, at any depth.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="Where to write the data set.")],
    all_turns: Annotated[
        bool, Option("--all-turns", help="Also give chat.jsonl the replies that were cut off or unreadable.")
    ] = False,
) -> None:
    """Write games as a data set: CSV tables for analysis, and chat.jsonl for fine-tuning."""
    from decision_ra.export import run
    from decision_ra.system.control import RunControl

    with RunControl().signals(raising=True), printing() as emit:
        summary = run.export(paths, out, emit, keeps_chat=lambda row: all_turns or row["whole"])
    show_summary(summary, out)


def show_summary(summary: "ExportSummary", out: Path) -> None:
    from decision_ra.catalogue.entry import describe_left_out
    from decision_ra.export.tables import CHAT_NAME, TABLES

    for name in (*TABLES, CHAT_NAME):
        count = summary.rows[name]
        say(f"Wrote {out / name} with {count:,} row{'s' * (count != 1)}.")
    if count := summary.broken_chats:
        say(f"Replies that were not read whole: {count:,}. To have them in {CHAT_NAME}, add --all-turns.")
    if count := summary.unfinished:
        say(
            f"{count:,} exported game{'s are' if count > 1 else ' is'} unfinished. See the column `finished`."
        )
    if summary.left_out:
        say(f"Left out: {describe_left_out(summary.left_out)}.")
