import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from decision_ra.records.output import hold_folder
from decision_ra.render.measure import video_seconds
from decision_ra.system.control import send
from tests.support.games import ENGINES, command, play, read, running, wait_until


@pytest.mark.parametrize("engine_name", ENGINES)
@pytest.mark.slow
def test_a_moved_game_is_filmed_from_its_folder_alone(engine_name):
    play(max_ticks=30, engine=engine_name)
    assert "video_complete" in read("validation_report.json")["skipped"]
    moved = Path(shutil.move("game", "-moved é"))
    done = subprocess.run(
        [sys.executable, "-m", "decision_ra.render", "--", moved], capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.splitlines()[0] == "Filming 10%"
    report = read("validation_report.json", moved)
    assert report["passed"]
    assert report["checks"]["video_rendered"]
    assert report["checks"]["video_complete"]


def test_a_variant_takes_every_option():
    play(max_ticks=300)
    options = (
        "--speed 2 --fps 4 --size 320x180 --from 0:02 --to 150 --view B --camera Map --output clips/b.mp4"
    )
    assert command("render", "game", *options.split()).returncode == 0
    assert video_seconds(Path("clips/b.mp4")) == 2
    assert not Path("game/match.mp4").exists()


def test_a_failed_render_still_brings_the_validation_up_to_date():
    play(max_ticks=30)
    result = Path("game/result.json").read_bytes()
    Path("game/match.mp4").write_bytes(b"torn")
    Path("game/replay.json.gz").write_bytes(b"torn")
    done = command("render", "game")
    assert done.returncode
    assert len(done.stderr.splitlines()) == 1
    assert read("validation_report.json")["checks"]["video_complete"] is False
    assert Path("game/result.json").read_bytes() == result


def test_what_cannot_be_filmed_gets_one_line():
    play(max_ticks=30)
    with hold_folder(Path("game")):
        refusals = {
            "in use": ["game"],
            "holds no game": ["nowhere"],
            "Add --output": ["game", "--speed", "12"],
        }
        for cause, arguments in refusals.items():
            done = command("render", *arguments)
            assert done.returncode == 2
            assert [cause in line for line in done.stderr.splitlines()] == [True]
    assert not Path("nowhere").exists()


@pytest.mark.parametrize("how", ["SIGTERM", "stop"])
@pytest.mark.slow
def test_a_render_that_is_told_to_end_leaves_the_old_file(how):
    play(max_ticks=2000)
    Path("clip.mp4").write_bytes(b"old")
    with running("render", "game", "--speed", 0.25, "--size", "320x180", "--output", "clip.mp4") as process:
        wait_until(lambda: any(path.stat().st_size for path in Path().glob(".clip.*")))
        if how == "stop":
            send(Path("game"), "stop")
        else:
            process.send_signal(signal.SIGTERM)
        assert process.wait(120) == 130
    assert Path("clip.mp4").read_bytes() == b"old"
    assert not list(Path().glob(".clip.*"))


def test_importing_the_package_loads_nothing_heavy():
    script = "import sys, decision_ra.render; print(*{'pygame', 'numpy', 'ffmpeg'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""
