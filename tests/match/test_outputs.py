import json
import os
from pathlib import Path

import pytest

from decision_ra import ArenaError
from decision_ra.match.outputs import refresh_outputs
from decision_ra.match.verify import replay_differences
from decision_ra.records.folder import GameFolder
from decision_ra.render import RenderOptions, render_game
from tests.support.games import command, play, read, resume, rows

FOLDER = GameFolder(Path("game"))


@pytest.mark.slow
def test_a_failed_video_never_costs_the_result(monkeypatch, tmp_path):
    ffmpeg = tmp_path / "ffmpeg"
    ffmpeg.write_text("#!/bin/sh\necho 'no encoder today' >&2\nexit 1\n")
    ffmpeg.chmod(0o755)
    with monkeypatch.context() as broken:
        broken.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
        with pytest.raises(ArenaError, match=r"The result is safe.* To retry: decision-ra render game$"):
            play(video=True, max_ticks=50)
    result, validation = FOLDER.result.read_bytes(), read("validation_report.json")
    assert not validation["passed"] and "the video failed" in validation["reason"]
    assert validation["checks"]["replay_in_sync"] and not validation["checks"]["video_rendered"]
    resume()
    assert read("validation_report.json")["passed"] and FOLDER.result.read_bytes() == result


@pytest.mark.parametrize(
    ("field", "value"), [("state_hash", "0"), ("winner_slot", "b"), ("winner", "Me"), ("end_tick", 400)]
)
def test_verify_finds_a_result_that_was_changed(field, value):
    play("script:rush")
    assert replay_differences(FOLDER) == []
    FOLDER.result.write_text(json.dumps(read("result.json") | {field: value}))
    assert replay_differences(FOLDER) != []


def test_verify_fails_on_a_damaged_replay():
    play("script:rush")
    FOLDER.replay("lite").write_bytes(FOLDER.replay("lite").read_bytes()[:200])
    run = command("verify", "game")
    assert run.returncode == 1 and run.stderr.count("\n") == 1


@pytest.mark.parametrize(
    ("damage", "check"),
    [
        (lambda: FOLDER.replay("lite").unlink(), "replay_in_sync"),
        (lambda: FOLDER.decisions.write_text(json.dumps(rows()[0]) + "\n"), "log_complete"),
        (lambda: FOLDER.video.write_text("not a video"), "video_complete"),
    ],
)
def test_each_check_can_fail(damage, check):
    play()
    damage()
    validation = refresh_outputs(FOLDER)
    assert not validation.checks[check] and not validation.passed and validation.reason


def test_the_summary_keeps_notes_and_names_stay_text():
    play("script:rush|<b>*Ann*</b> [x](y)", "script:idle|Bob")
    with FOLDER.summary.open("a") as summary:
        summary.write("\n## Notes\n\nA close one.\n")
    before = FOLDER.summary.read_text()
    refresh_outputs(FOLDER)
    assert FOLDER.summary.read_text() == before
    assert before.startswith(r"# &lt;b&gt;\*Ann\*&lt;/b&gt; \[x\](y) vs Bob")
    assert "Bob never acted" in before and before.count("never acted") == 1


def test_metrics_agree_with_the_log():
    result = play("script:macro", "cpu:normal", max_ticks=3000)
    metrics, log = read("metrics.json")["players"]["a"], rows(slot="a")
    assert metrics["orders_sent"] == sum(len(row["commands"]) for row in log) > 0
    assert metrics["income"] == result.players["a"].stats.earned == 2 * metrics["per_minute"]["income"] > 0
    assert [sample["army_value"] for sample in metrics["series"]] == [
        row["stats"]["army_value"] for row in log
    ]
    assert metrics["peak_army"] >= max(row["stats"]["army_value"] for row in log)


def test_a_folder_whose_name_is_not_utf_8_is_filmed_and_explained():
    folder = GameFolder(Path(os.fsdecode(b"caf\xe9")))
    play(out=folder.path, max_ticks=30)
    assert render_game(
        folder, RenderOptions(size=(320, 180), fps=2, output=folder.path / "clip.mp4")
    ).exists()
    folder.video.write_text("not a video")
    assert "decision-ra render" in refresh_outputs(folder).reason
