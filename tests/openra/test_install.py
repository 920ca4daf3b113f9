"""Layouts, atomic installs and rebuilds, on made-up releases with no real compiler or engine."""

import json
import os
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from decision_ra.engines.openra import backend, build
from decision_ra.engines.openra.dotnet import find_dotnet
from decision_ra.engines.openra.layout import ENGINE_ASSEMBLIES
from decision_ra.engines.openra.setup.install import install_release
from decision_ra.errors import Refused
from decision_ra.game.setup import GameSetup, MapInfo, Side
from tests.setup.packages import runtime_file, sdk_files

MAP = MapInfo(name="singles", title="Singles", hash="abc", width=108, height=50)
LIBRARIES = {"SDL2.so", "freetype6.so", "lua51.so", "soft_oal.so"}
ENGINE_FILES = {*(f"{name}.dll" for name in ENGINE_ASSEMBLIES), "Eluant.dll", *LIBRARIES}
RUNTIME_FILES = {"System.Runtime.dll", "libcoreclr.so", "libhostfxr.so", "libSystem.Native.so"}
DEPENDENCIES = {
    "runtimepack.Microsoft.NETCore.App.Runtime.linux-x64/6.0.22": {
        "runtime": {"System.Runtime.dll": {}},
        "native": {"libcoreclr.so": {}},
    },
    "OpenRA-Eluant/1.0.22": {"runtime": {"lib/netstandard2.0/Eluant.dll": {}}},
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def make_release(root, version="release-20231010", bin_folder=".", rules="cost"):
    manifest = {"OpenRA.deps.json": json.dumps({"targets": {"net6.0": DEPENDENCIES}})}
    write(root / bin_folder, dict.fromkeys(ENGINE_FILES | RUNTIME_FILES, "") | manifest)
    return write(root, {"VERSION": version, "mods/ra/mod.yaml": "", "mods/ra/rules/units.yaml": rules})


def make_sdk(root, version):
    write(root, dict.fromkeys(["dotnet", *sdk_files(version), runtime_file(version)], ""))
    (root / "dotnet").chmod(0o755)
    return root / "dotnet"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("DECISION_RA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv(build.SOURCES_VARIABLE, str(write(tmp_path / "sources", {"Program.cs": "first"})))
    monkeypatch.setenv("PATH", str(tmp_path / "path"))
    monkeypatch.delenv("DOTNET_ROOT", raising=False)
    make_sdk(tmp_path / "home" / "dotnet", "8.0.100")
    return tmp_path / "home"


@pytest.fixture(autouse=True)
def compiled(monkeypatch):
    outputs = []
    catalogue = json.dumps({"maps": [MAP.model_dump()], "factions": ["russia"], "lobby": {}}).encode()
    monkeypatch.setattr(build, "compile_program", lambda *arguments: outputs.append(arguments[-1]))
    monkeypatch.setattr(build, "_list_maps", lambda _: catalogue)
    return outputs


@pytest.fixture
def release(tmp_path):
    return make_release(tmp_path / "release")


@pytest.mark.parametrize(("inner", "bin_folder"), [(".", "."), ("usr/lib/openra", "."), (".", "bin")])
def test_bin_holds_the_engine_and_none_of_the_runtime(tmp_path, inner, bin_folder):
    make_release(tmp_path / "release" / inner, bin_folder=bin_folder)
    assert not backend.is_set_up()
    install = install_release(tmp_path / "release", None)
    shutil.rmtree(tmp_path / "release")
    assert {path.name for path in install.bin.iterdir()} == ENGINE_FILES
    assert (install.stock / bin_folder / "libcoreclr.so").exists()
    info = backend.load().info()
    assert (info.version, info.art) == ("release-20231010", "placeholder")


def test_a_source_tree_is_named_by_its_game_data(tmp_path):
    versions = {
        install_release(make_release(tmp_path / str(number), "{DEV_VERSION}", "bin", rules), None).version
        for number, rules in enumerate(["cost", "cost", "another cost"])
    }
    assert len(versions) == 2
    assert all(version.startswith("source-") for version in versions)


def test_real_art_is_copied_and_changes_the_rules_hash(release, tmp_path):
    install_release(release, None)
    before = backend.load().info()
    install = install_release(
        release, write(tmp_path / "art", {"ra/v2/conquer.mix": "", "ra/v2/cnc/desert.mix": ""})
    )
    assert (install.content / "cnc" / "desert.mix").exists()
    assert (backend.load().info().art, before.art) == ("real", "placeholder")
    assert backend.load().info().rules_hash != before.rules_hash


@pytest.mark.parametrize(
    ("lost", "cause"),
    [
        ("mods/ra/mod.yaml", "not an OpenRA release"),
        ("OpenRA.Mods.Cnc.dll", "Build"),
        ("OpenRA.deps.json", "Mono"),
    ],
)
def test_what_is_no_whole_release_is_refused(release, lost, cause):
    (release / lost).unlink()
    with pytest.raises(Refused, match=cause):
        install_release(release, None)
    assert not backend.is_set_up()


def test_a_folder_without_the_art_is_refused(release):
    with pytest.raises(Refused, match="--placeholder-art"):
        install_release(release, release)


def test_an_interrupted_install_leaves_the_earlier_one_whole(release, tmp_path, home):
    def interrupt(_):
        raise KeyboardInterrupt

    install_release(release, None)
    with pytest.raises(KeyboardInterrupt):
        install_release(make_release(tmp_path / "newer", "release-2"), None, test=interrupt)
    assert backend.load().info().version == "release-20231010"
    assert sorted(path.name for path in home.iterdir() if path.is_dir()) == ["dotnet", "openra"]


def test_installs_at_once_take_turns(tmp_path):
    releases = [make_release(tmp_path / str(number), f"release-{number}") for number in range(4)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda release: install_release(release, None), releases))
    install = backend.load().install
    assert (install.stock / "VERSION").read_text() == install.version


@pytest.mark.parametrize("lost", ["install.json", "bin/OpenRA.Game.dll", "stock/mods/ra/mod.yaml"])
def test_a_broken_install_is_an_error_and_not_an_absent_one(release, lost):
    (install_release(release, None).root / lost).unlink()
    assert backend.is_set_up()
    with pytest.raises(Refused, match=r"broken.*decision-ra setup"):
        backend.load()


def test_an_older_bridge_is_rebuilt_once_and_left_for_the_games_that_use_it(release, tmp_path, compiled):
    install_release(release, None)
    old = backend.load()
    write(tmp_path / "sources", {"Program.cs": "second"})
    with ThreadPoolExecutor() as pool:
        new, *_ = pool.map(lambda _: backend.load(), range(4))
    assert len(compiled) == 2
    assert old.bridge.folder.is_dir()
    assert new.info().patch_hash != old.info().patch_hash
    assert new.info().rules_hash == old.info().rules_hash
    new.check_replay(old.info(), MAP)


@pytest.mark.parametrize("bin_folder", [".", "bin"])
@pytest.mark.parametrize("writable", [True, False])
def test_an_upgrade_restores_missing_libraries_or_names_them(tmp_path, monkeypatch, bin_folder, writable):
    install = install_release(make_release(tmp_path / "release", bin_folder=bin_folder), None)
    for name in LIBRARIES:
        (install.bin / name).unlink()
    write(tmp_path / "sources", {"Program.cs": "second"})
    monkeypatch.setattr(os, "access", lambda *_: writable)
    backend.load()
    if writable:
        assert {path.name for path in install.bin.iterdir()} == ENGINE_FILES
    else:
        with pytest.raises(Refused, match=r"lacks SDL2.so.*decision-ra setup"):
            install.require_libraries()


@pytest.mark.parametrize(
    ("before", "after", "builds", "suffix"),
    [("8.0.1", "10.0.1", 1, "-net8"), ("10.0.1", "8.0.1", 2, "-net8"), ("10.0.1", "10.0.2", 1, "-net10")],
)
def test_the_bridge_is_rebuilt_if_another_sdk_cannot_start_it(
    release, home, compiled, before, after, builds, suffix
):
    shutil.rmtree(home / "dotnet")
    install_release(release, None, make_sdk(home / "dotnet", before))
    shutil.rmtree(home / "dotnet")
    make_sdk(home / "dotnet", after)
    assert backend.load().bridge.folder.name.endswith(suffix)
    assert len(compiled) == builds


def test_without_its_sdk_an_install_plays_and_any_other_sdk_rebuilds_it(release, tmp_path, home, compiled):
    install_release(release, None)
    shutil.rmtree(home / "dotnet" / "sdk")
    assert backend.load().maps() == (MAP,)
    write(tmp_path / "sources", {"Program.cs": "second"})
    with pytest.raises(Refused, match=r"no complete .NET SDK.*decision-ra setup"):
        backend.load()
    make_sdk(tmp_path / "path", "10.0.100")
    assert backend.load().bridge.folder.name.endswith("-net10")


def test_a_read_only_install_keeps_its_rebuilt_bridge_in_the_cache(release, tmp_path, monkeypatch):
    install_release(release, None)
    write(tmp_path / "sources", {"Program.cs": "second"})
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert backend.load().bridge.folder.is_relative_to(tmp_path / "cache")


@pytest.mark.parametrize(
    ("engine", "played_map", "both"),
    [
        ({"version": "release-20250330"}, {}, "release-20250330.*release-20231010"),
        ({"art": "real"}, {}, "real.*placeholder"),
        ({}, {"hash": "def"}, "Singles .def.*abc"),
        ({}, {"hash": "def", "name": "doubles"}, "def.*missing"),
    ],
)
def test_a_replay_from_elsewhere_is_refused_naming_both(release, engine, played_map, both):
    install_release(release, None)
    here = backend.load()
    with pytest.raises(Refused, match=both):
        here.check_replay(here.info().model_copy(update=engine), MAP.model_copy(update=played_map))


@pytest.mark.parametrize(("map_name", "faction"), [("atlantis", "russia"), ("singles", "atlantis")])
def test_an_unknown_map_or_faction_is_refused_before_the_engine_starts(
    release, monkeypatch, map_name, faction
):
    install_release(release, None)
    monkeypatch.setattr("decision_ra.engines.openra.build.Bridge", lambda *_: pytest.fail("It was started."))
    setup = GameSetup(map=map_name, seed=1, sides={"a": Side(name="A"), "b": Side(name="B", faction=faction)})
    with pytest.raises(Refused, match="atlantis"):
        backend.load().start(setup)


def test_the_first_sdk_that_is_new_enough_is_found_and_remembered(release, tmp_path, home, monkeypatch):
    make_sdk(tmp_path / "path", "6.0.400")
    assert find_dotnet() == home / "dotnet" / "dotnet"
    newer = make_sdk(tmp_path / "root", "10.0.100")
    monkeypatch.setenv("DOTNET_ROOT", str(newer.parent))
    install_release(release, None)
    monkeypatch.delenv("DOTNET_ROOT")
    assert backend.load().install.dotnet == newer
    shutil.rmtree(home / "dotnet")
    newer.unlink()
    with pytest.raises(Refused, match=r"is gone.*SDK"):
        backend.load()
