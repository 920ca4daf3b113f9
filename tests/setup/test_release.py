import hashlib
from tarfile import SYMTYPE

import pytest

from decision_ra.engines.openra.programs import ProgramResult
from decision_ra.engines.openra.setup.download import Checksum
from decision_ra.engines.openra.setup.release import obtain_release
from decision_ra.errors import ArenaError
from tests.setup.packages import appimage_of, tar_of, zip_of

MANIFEST = ("usr/lib/openra/mods/ra/mod.yaml", b"manifest")
APPIMAGE = appimage_of(tar_of(MANIFEST))


@pytest.fixture
def obtain(tmp_path, downloads):
    (tmp_path / "scratch").mkdir()
    return lambda source, pin=None: obtain_release(str(source), pin, tmp_path / "scratch", downloads)


@pytest.mark.parametrize(
    "content",
    [APPIMAGE, tar_of(MANIFEST, mode="w:gz"), zip_of({"OpenRA/mods/ra/mod.yaml": b"manifest"})],
    ids=["appimage", "tar", "zip"],
)
def test_unpacks_a_download_and_records_its_checksum(obtain, site, content):
    release = obtain(site.add("/release", content))
    assert (release.tree / "mods/ra/mod.yaml").read_bytes() == b"manifest"
    assert release.sha256 == hashlib.sha256(content).hexdigest()


def test_an_address_of_the_users_own_is_asked_again(site, downloads, tmp_path):
    for content in (b"first", b"second"):
        url = site.add("/release", zip_of({"mods/ra/mod.yaml": content}))
        release = obtain_release(url, None, tmp_path / content.decode(), downloads)
        assert (release.tree / "mods/ra/mod.yaml").read_bytes() == content


def test_a_local_appimage_need_not_be_executable_and_is_left_as_it_was(obtain, tmp_path):
    file = tmp_path / "Red Alert.AppImage"
    file.write_bytes(APPIMAGE)
    file.chmod(0o400)
    assert obtain(file, Checksum("sha256", hashlib.sha256(APPIMAGE).hexdigest())).tree.name == "openra"
    assert file.stat().st_mode & 0o777 == 0o400


def test_the_copy_that_runs_has_a_header_that_an_emulator_accepts(obtain, tmp_path, monkeypatch):
    header, rest = b"\x7fELF\x02\x01\x01\x00", bytes(5) + b"the program"
    marked = header + b"AI\x02" + rest
    started = []

    def run(argv, cwd, **_):
        started.append(argv[0].read_bytes())
        (cwd / "mods/ra").mkdir(parents=True)
        (cwd / "mods/ra/mod.yaml").touch()
        return ProgramResult(True, "")

    monkeypatch.setattr("decision_ra.engines.openra.setup.release.run_program", run)
    file = tmp_path / "Red Alert.AppImage"
    file.write_bytes(marked)
    sha256 = hashlib.sha256(marked).hexdigest()
    assert obtain(file, Checksum("sha256", sha256)).sha256 == sha256
    assert started == [header + bytes(3) + rest]
    assert file.read_bytes() == marked


@pytest.mark.parametrize("inner", ["", "usr/lib/openra", "squashfs-root/usr/lib/openra"])
def test_finds_the_release_in_a_folder(obtain, tmp_path, inner):
    tree = tmp_path / "given" / inner
    (tree / "mods/ra").mkdir(parents=True)
    (tree / "mods/ra/mod.yaml").touch()
    assert obtain(tmp_path / "given").tree == tree


def test_a_program_that_fails_its_pin_is_never_run(obtain, site, tmp_path):
    url = site.add("/release", f"#!/bin/sh\ntouch '{tmp_path}/ran'\n".encode())
    with pytest.raises(ArenaError, match="SHA-256"):
        obtain(url, Checksum("sha256", "0" * 64))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>Sign in to this network</html>", "not a zip or tar"),
        (b"\x7fELF cut short", "could not unpack itself"),
        (appimage_of(tar_of(("usr/lib/openra/mods/cnc/mod.yaml", b""))), "holds no Red Alert"),
        (appimage_of(tar_of(MANIFEST, ("usr/lib/openra/door", SYMTYPE, "../../../.."))), "leads outside"),
    ],
    ids=["page", "cut", "other game", "link"],
)
def test_a_wrong_download_is_named_and_not_kept(obtain, site, tmp_path, content, cause):
    with pytest.raises(ArenaError, match=f"/release: .*{cause}.*--from"):
        obtain(site.add("/release", content))
    assert not list((tmp_path / "downloads").iterdir())
