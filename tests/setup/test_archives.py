import stat
import zipfile
from tarfile import FIFOTYPE, LNKTYPE, SYMTYPE

import pytest

from decision_ra.engines.openra.setup import archives
from decision_ra.engines.openra.setup.download import SourceFailure
from tests.setup.packages import tar_of, zip_of


@pytest.fixture
def unpack(tmp_path):
    def run(content):
        archive = tmp_path / "archive"
        archive.write_bytes(content)
        archives.unpack(archive, tmp_path / "deep/inside")
        return tmp_path / "deep/inside"

    return run


def zip_link(name):
    member = zipfile.ZipInfo(name)
    member.external_attr = (stat.S_IFLNK | 0o777) << 16
    return member


def test_keeps_programs_executable_and_inner_links_working(unpack):
    entries = [("./bin/tool", b"x"), ("soft", SYMTYPE, "bin/tool"), ("lib/hard", LNKTYPE, "./bin/tool")]
    folder = unpack(tar_of(*entries, mode="w:gz"))
    assert stat.S_IMODE((folder / "bin/tool").stat().st_mode) == 0o755
    assert (folder / "soft").read_bytes() == (folder / "lib/hard").read_bytes() == b"x"


def test_a_tar_that_ends_with_a_zip_is_still_a_tar(unpack):
    assert (unpack(tar_of(("inner.zip", zip_of({"a": b"x"})))) / "inner.zip").is_file()


ESCAPES = {
    "tar path": lambda outside: tar_of(("../../outside/new", b"x")),
    "tar absolute path": lambda outside: tar_of((f"{outside}/new", b"x")),
    "zip path": lambda outside: zip_of({"a/../../../outside/new": b"x"}),
    "zip absolute path": lambda outside: zip_of({f"{outside}/new": b"x"}),
    "link": lambda outside: tar_of(("door", SYMTYPE, "../../outside")),
    "absolute link": lambda outside: tar_of(("door", SYMTYPE, str(outside))),
    "file through a link": lambda outside: tar_of(("door", SYMTYPE, "../../outside"), ("door/new", b"x")),
    "file over a link": lambda outside: tar_of(("door", SYMTYPE, "../../outside/mine"), ("door", b"x")),
    "link through a link": lambda outside: tar_of(("a", SYMTYPE, "../../outside"), ("a/new", SYMTYPE, ".")),
    "chain of links": lambda outside: tar_of(("b", SYMTYPE, "a/../outside"), ("a", SYMTYPE, ".")),
    "hard link": lambda outside: tar_of(("door", LNKTYPE, "../../outside/mine"), ("door", b"x")),
    "zip link": lambda outside: zip_of({zip_link("door"): b"../../outside", "door/new": b"x"}),
}


@pytest.mark.parametrize("kind", ESCAPES)
def test_nothing_is_written_outside_the_folder(unpack, tmp_path, kind):
    outside = tmp_path / "outside"
    outside.mkdir()
    (outside / "mine").write_text("mine")
    with pytest.raises(SourceFailure, match="leads outside"):
        unpack(ESCAPES[kind](outside))
    assert {path.name: path.read_text() for path in outside.iterdir()} == {"mine": "mine"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"<html>Sign in</html>", "not a zip or tar"),
        (b"", "not a zip or tar"),
        (tar_of(("big", bytes(range(256)) * 400), mode="w:gz")[:-300], "damaged"),
        (tar_of(("pipe", FIFOTYPE, "")), "device or a pipe"),
    ],
    ids=["page", "empty", "cut", "pipe"],
)
def test_other_files_are_refused(unpack, content, cause):
    with pytest.raises(SourceFailure, match=cause):
        unpack(content)


@pytest.mark.parametrize("pack", [zip_of, lambda files: tar_of(*files.items())], ids=["zip", "tar"])
def test_unpacking_stops_at_the_size_limit(unpack, monkeypatch, pack):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 2**20)
    with pytest.raises(SourceFailure, match="more than 1 MB"):
        unpack(pack({"a": bytes(2**20), "b": b"x"}))


def test_a_zip_keeps_its_programs_and_inner_links(unpack):
    program = zipfile.ZipInfo("bin/tool")
    program.external_attr = 0o755 << 16
    folder = unpack(zip_of({"empty/": b"", zip_link("soft"): b"bin/tool", program: b"x"}))
    assert stat.S_IMODE((folder / "soft").stat().st_mode) == 0o755
    assert (folder / "empty").is_dir()


def test_chosen_members_cannot_be_sent_outside_either(tmp_path):
    (tmp_path / "art.zip").write_bytes(zip_of({"a": b"x"}))
    with pytest.raises(SourceFailure, match="leads outside"):
        archives.unpack_chosen(tmp_path / "art.zip", tmp_path / "content", {"../out": "a"})
    assert not (tmp_path / "out").exists()
