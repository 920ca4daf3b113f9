"""The commands of runbooks written for the `openra-arena` snapshot. Only /opt and /tmp/arena are moved."""

import os
import signal

import pytest

from tests.snapshot.sandbox import read_json
from tests.support.games import wait_until

LAUNCH = """
mkdir -p {out}
nohup run-match --a "{a}" --b "script:idle" --game-id {game_id} --max-ticks 230 \
  --out {out} > {out}/run.log &
echo $! > pid
while kill -0 "$(cat pid)" 2>/dev/null; do sleep 0.1; done
"""
RENDER = "cd {app} && DISPLAY=:99 .venv/bin/python -m arena.render {alias}"
COPY = "cp {alias}/match.mp4 {alias}/thumb.jpg {out}/"
NOTES = "\n## Notes\n\nIt crashed once.\n"
MODEL = "openrouter:test/model|Some Model"


@pytest.fixture
def out(sandbox):
    return sandbox.folder / "results"


def crash(sandbox, model, out):
    """Launch, and kill the polled process while the model thinks about its second turn."""
    sandbox.shell(LAUNCH.format(a=MODEL, game_id="g1", out=out).partition("while")[0])
    wait_until(lambda: len(model.requests) == 2)
    pid = int((sandbox.folder / "pid").read_text())
    assert read_json(out / "status.json")["pid"] == pid
    os.kill(pid, signal.SIGKILL)


@pytest.mark.slow
def test_crash_retry_failed_render_re_render_and_copy(sandbox, model, out):
    crash(sandbox, model, out)
    sandbox.break_ffmpeg()
    sandbox.shell(LAUNCH.format(a=MODEL, game_id="g1-retry", out=out))
    result = read_json(out / "result.json")
    assert (result["game_id"], result["winner"], result["end_reason"]) == ("g1", "Some Model", "score")
    assert len(model.requests) == 3
    report = read_json(out / "validation_report.json")
    assert not report["passed"] and not report["checks"]["video_rendered"]
    assert "the video failed" in (out / "run.log").read_text()

    with (out / "summary.md").open("a") as summary:
        summary.write(NOTES)
    first, retry = sandbox.aliases / "g1", sandbox.aliases / "g1-retry"
    sandbox.mend_ffmpeg()
    sandbox.shell(RENDER.format(app=sandbox.app, alias=retry))
    video = (out / "match.mp4").read_bytes()
    for alias in (first, retry):
        assert alias.is_dir() and not alias.is_symlink()
        sandbox.shell(COPY.format(alias=alias, out=out))
        assert (out / "match.mp4").read_bytes() == video
    report = read_json(out / "validation_report.json")
    assert report["passed"] and report["overall_passed"] and all(report["checks"].values())
    assert (out / "summary.md").read_text().endswith(NOTES)

    sandbox.shell(LAUNCH.format(a=MODEL, game_id="g1-retry", out=out))
    assert "Error" not in (out / "run.log").read_text()
    assert read_json(out / "result.json") == result
    assert len(model.requests) == 3
