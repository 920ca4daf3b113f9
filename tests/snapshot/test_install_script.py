import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from decision_ra.engines.openra.layout import Install, install_folder
from tests.snapshot.sandbox import SNAPSHOT, read_json

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the snapshot is for Linux")
# No registry is asked: the .venv borrows this environment's packages.
OFFLINE = {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "0", "PYTHON": sys.executable}


def run(*argv, env):
    return subprocess.run(argv, env=env, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)


def install(*arguments, **env):
    return run(SNAPSHOT / "install.sh", *arguments, env=os.environ | OFFLINE | env)


@pytest.mark.parametrize(
    ("arguments", "env", "cause"),
    [
        (["--prefix"], {}, "--prefix needs a folder"),
        (["--prefix", "--placeholder-art"], {}, "--prefix needs a folder"),
        (["--prefix", "new"], {"PYTHON": "false"}, "not Python 3.11"),
        (["--prefix=taken"], {}, "belongs to another install"),
    ],
)
def test_it_refuses_before_it_changes_anything(tmp_path, arguments, env, cause):
    (tmp_path / "taken/opt/openra").mkdir(parents=True)
    done = install(*arguments, **env)
    assert done.returncode == 2 and cause in done.stdout
    assert len(list(tmp_path.rglob("*"))) == 3


@pytest.mark.openra
def test_under_a_prefix_it_makes_a_snapshot_that_plays_on_openra_in_any_environment(tmp_path):
    pytest.importorskip("hatchling")
    source, prefix = Install.at(install_folder()), tmp_path / "a prefix"
    venv = prefix / "opt/decision-ra/.venv"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    (next(venv.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    done = install("--prefix", prefix, "--from", source.stock, "--placeholder-art", "--dotnet", source.dotnet)
    assert done.returncode == 0, done.stdout
    assert (prefix / "opt/openra/bin/OpenRA.dll").is_file()
    assert (prefix / "opt/openra-content/ra/v2").is_dir()

    env = {
        "PATH": f"{Path(shutil.which('readlink')).parent}:{os.defpath}",
        "HOME": "/nonexistent",
        "DECISION_RA_ENGINE": "lite",
        "DECISION_RA_HOME": str(tmp_path / "elsewhere"),
        "ARENA_GAMES_DIR": str(tmp_path / "arena"),
    }
    game = ("--a", "script:rush", "--b", "cpu:normal", "--game-id", "g1", "--max-ticks", "100", "--no-video")
    done = run(prefix / "usr/local/bin/run-match", *game, "--out", "out", env=env)
    assert done.returncode == 0, done.stdout
    assert read_json(tmp_path / "out/result.json")["engine"] == "openra"
    done = run(venv / "bin/python", "-m", "arena.render", tmp_path / "arena/g1", env=env)
    assert done.returncode == 0, done.stdout
    assert (tmp_path / "arena/g1/match.mp4").is_file()
    assert read_json(tmp_path / "out/validation_report.json")["checks"]["video_complete"]
