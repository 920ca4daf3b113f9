"""Setup on the real engine, from a tree that is laid out as the AppImage is."""

import hashlib
import json
import shutil
from types import SimpleNamespace

import pytest

from decision_ra.engines.openra.build import SOURCES_VARIABLE, sources_folder
from decision_ra.engines.openra.doctor import check_graphics
from decision_ra.engines.openra.layout import Install, install_folder
from decision_ra.engines.openra.setup import release, run, sdk
from decision_ra.engines.openra.setup.run import Sources, set_up
from tests.setup.file_server import CLOSED_URL, FileServer
from tests.setup.stand_in_release import make_appimage

pytestmark = pytest.mark.openra
GAME = ("--engine", "openra", "--a", "script:rush", "--b", "cpu:normal", "--max-ticks", "300", "--no-video")


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A home that was set up with no arguments, from a local download site."""
    installed = Install.at(install_folder())
    folder = tmp_path_factory.mktemp("setup")
    with FileServer() as site, pytest.MonkeyPatch.context() as patch:
        appimage, art, runtime = make_appimage(installed, folder / "tree", site.url("/mirrors"))
        site.add("/mirrors", f"{site.url('/gone')}\n{site.add('/art', art)}\n".encode())
        patch.setattr(release, "OFFICIAL_URL", site.add("/release", appimage))
        patch.setattr(sdk, "OFFICIAL_URL", CLOSED_URL)
        patch.setenv("DOTNET_ROOT", str(installed.dotnet.parent))
        patch.setenv("DECISION_RA_HOME", str(folder / "the user's home, too"))
        install = set_up(Sources())
        yield SimpleNamespace(
            install=install, site=site, runtime=runtime, sha256=hashlib.sha256(appimage).hexdigest()
        )


def contents(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


def test_the_runtime_stays_out_of_bin_and_the_stock_tree_is_whole(made):
    assert {"System.Private.CoreLib.dll", "libcoreclr.so"} <= made.runtime
    assert not made.runtime & {path.name for path in made.install.bin.iterdir()}
    assert made.runtime <= {path.name for path in made.install.stock.iterdir()}
    assert (made.install.bin / "OpenRA.dll").is_file()
    assert (made.install.bin / "SDL2.so").is_file()
    assert (made.install.version, made.install.art) == ("release-20231010", "real")


def test_doctor_passes_and_then_notices_missing_art(made, cli, monkeypatch):
    monkeypatch.setenv("DECISION_RA_ENGINE", "auto")
    code, said = cli("doctor")
    assert code == 0 and "on the openra engine" in said and made.sha256 in said
    assert "Electronic Arts" in said

    file = made.install.content / "speech.mix"
    aside = file.rename(file.with_suffix(".aside"))
    try:
        code, said = cli("doctor")
    finally:
        aside.rename(file)
    assert code == 1 and "lacks speech.mix" in said


@pytest.mark.skipif(not shutil.which("Xvfb"), reason="Xvfb is not installed.")
def test_doctor_starts_the_engines_renderer_and_fails_without_its_library(made):
    *_, whole = check_graphics()
    assert whole.verdict == "ok" and "OpenGL" in whole.text

    file = made.install.bin / "SDL2.so"
    aside = file.rename(file.with_suffix(".aside"))
    try:
        *_, broken = check_graphics()
    finally:
        aside.rename(file)
    assert broken.verdict == "FAIL" and "lacks SDL2.so" in broken.text


def test_watch_hands_a_played_game_to_the_stock_launcher(made, cli, monkeypatch, tmp_path):
    assert cli("match", *GAME, "--out", "game")[0] == 0
    monkeypatch.setenv("DISPLAY", "none")
    monkeypatch.setenv("LAUNCHED", str(tmp_path / "launched"))
    assert cli("watch", "game")[0] == 0
    program, *arguments = (tmp_path / "launched").read_text().splitlines()
    settings = dict(argument.split("=", 1) for argument in arguments)
    assert program == str(made.install.stock / "OpenRA")
    assert settings["Launch.Replay"] == str(tmp_path / "game/replay.orarep")
    assert settings["Game.FetchNews"] == "false"
    assert (tmp_path / settings["Engine.SupportDir"] / "Content/ra/v2/conquer.mix").is_file()

    monkeypatch.setenv("LAUNCHED", str(tmp_path / "no/such/folder"))
    code, said = cli("watch", "game")
    assert code == 1 and "output.log" in said


@pytest.mark.parametrize("fault", ["failure", "interruption"])
def test_a_test_game_that_does_not_end_spoils_nothing(made, cli, monkeypatch, fault):
    play = run.play_test_game

    def play_badly(backend):
        if fault == "interruption":
            raise KeyboardInterrupt
        (backend.install.bin / "OpenRA.Mods.Common.dll").write_bytes(b"damaged")
        play(backend)

    monkeypatch.setattr(run, "play_test_game", play_badly)
    before = contents(made.install.root)
    code, said = cli("setup", "--placeholder-art")
    assert (code, "The test game failed" in said) == ((1, True) if fault == "failure" else (130, False))
    assert contents(made.install.root) == before
    assert not [path for path in made.install.root.parent.glob(".*") if path.is_dir()]


def test_a_rerun_fixes_a_broken_install_without_downloading(made, cli):
    (made.install.bin / "OpenRA.Game.dll").unlink()
    assert "is broken" in cli("match", *GAME)[1]
    made.site.requests.clear()
    code, said = cli("setup")
    assert code == 0 and "is set up" in said
    assert (made.install.bin / "OpenRA.Game.dll").is_file()
    assert not made.site.requests


def test_a_bridge_older_than_the_package_is_rebuilt_unasked(made, cli, monkeypatch, tmp_path):
    built = {path.name for path in made.install.bridges.iterdir()}
    newer = shutil.copytree(sources_folder(), tmp_path / "newer")
    (newer / "Newer.cs").write_text("// A later release.\n")
    monkeypatch.setenv(SOURCES_VARIABLE, str(newer))
    assert cli("match", *GAME, "--out", "game")[0] == 0
    used = json.loads((tmp_path / "game/runtime_config.json").read_text())["engine"]["patch_hash"]
    (added,) = {path.name for path in made.install.bridges.iterdir()} - built
    assert added.startswith(f"{used}-net")
