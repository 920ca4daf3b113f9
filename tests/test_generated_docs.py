"""The tables that scripts/write_docs makes from the code are up to date."""

import runpy
import shutil
from pathlib import Path

import pytest

from decision_ra.export.tables import STATS
from decision_ra.game.standing import Stats

ROOT = Path(__file__).parents[1]
stale_pages = runpy.run_path(str(ROOT / "scripts/write_docs"))["stale_pages"]


def test_no_generated_block_is_stale():
    assert list(stale_pages(ROOT / "docs")) == [], "Run: python scripts/write_docs"


def test_an_edited_block_is_restored_and_a_lost_one_is_named(tmp_path):
    docs = shutil.copytree(ROOT / "docs", tmp_path / "docs")
    page = docs / "reference/command-line.md"
    text = page.read_text("utf-8")
    page.write_text(text.replace("`--max-calls N`", "`--calls N`"), "utf-8")
    assert stale_pages(docs) == {page: text}
    page.unlink()
    with pytest.raises(SystemExit, match="command_line"):
        stale_pages(docs)


def test_every_stat_has_a_column():
    assert [column.name for column in STATS] == ["score", *Stats.model_fields]
