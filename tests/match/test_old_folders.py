"""A folder of each format version must open in every later release. Never regenerate one."""

import shutil
from pathlib import Path

from decision_ra.match.outputs import refresh_outputs
from decision_ra.records.folder import GameFolder
from decision_ra.render import RenderOptions, render_game
from decision_ra.render.measure import video_seconds
from tests.support.games import ROOT, read


def test_a_version_1_folder_is_reported_and_rendered():
    folder = GameFolder(Path(shutil.copytree(ROOT / "tests/fixtures/game-v1", "game")))
    recorded = read("metrics.json")["players"]["a"]
    assert refresh_outputs(folder).passed
    assert folder.require_result().players["a"].llm.failures == {"provider": 1, "unreadable": 1}
    assert recorded.items() <= read("metrics.json")["players"]["a"].items()
    assert "Deploy, then power." in folder.report.read_text(encoding="utf-8")
    clip = render_game(folder, RenderOptions(size=(320, 180), fps=2, output=Path("clip.mp4")))
    assert video_seconds(clip) > 800 / 150
