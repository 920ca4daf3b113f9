import subprocess
import sys

import pytest

from decision_ra.errors import Refused
from decision_ra.records.folder import GameFolder
from decision_ra.records.log import Usage
from decision_ra.results.history import read_game
from decision_ra.results.report import totals, write_report
from decision_ra.results.report_data import timeline
from tests.support.written import decision, write_game


def test_a_turn_cut_short_by_a_crash_is_left_out(tmp_path):
    game = write_game(tmp_path, turns=2, finished=False)
    with game.decisions.open("a") as log:
        log.write(decision(3, "a").model_dump_json() + '\n{"turn": 3, "ti')
    assert timeline(read_game(tmp_path), {})["ticks"] == [1, 201]


def test_cost_counts_an_estimate_where_the_provider_gave_none(tmp_path):
    unpriced = {"usage": Usage(estimated_cost_usd=0.5)}
    write_game(tmp_path, turns=3, finished=False, cpu="b", changes=lambda turn, slot: unpriced)
    game = read_game(tmp_path)
    assert timeline(game, {})["sides"]["a"]["cost"] == [0.5, 1, 1.5]
    assert totals(game)["Cost"] == {"a": "about $1.50", "b": "\N{EN DASH}"}


def test_a_draw_between_cpus_has_no_rows_about_models(tmp_path):
    page = write_report(write_game(tmp_path, turns=2, cpu="ab", winner=None)).read_text(encoding="utf-8")
    assert "<h1>Draw</h1>" in page
    assert "Model calls" not in page


def test_a_folder_without_a_game_is_refused(tmp_path):
    with pytest.raises(Refused, match="holds no game"):
        write_report(GameFolder(tmp_path))


def test_the_report_needs_no_heavy_library():
    script = "import sys, decision_ra.results.report; print({'numpy', 'pygame', 'openai'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
