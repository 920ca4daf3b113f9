"""Unpacking that cannot write outside its folder.

tarfile's own filters are missing from early Python 3.11, and later ones have let links through.
"""

import os
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from gzip import BadGzipFile
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from typing import IO

from decision_ra.engines.openra.setup.download import SourceFailure
from decision_ra.system.text import one_line

MAX_UNPACKED_BYTES = 3 * 2**30
_DAMAGE = (
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
    BadGzipFile,
    LZMAError,
    EOFError,
    NotImplementedError,
)


def unpack(archive: Path, folder: Path) -> None:
    """Unpack a zip or tar file into a new folder."""
    writer = _Writer(folder)
    with _reading():
        if zipfile.is_zipfile(archive) and not tarfile.is_tarfile(archive):
            _unpack_zip(archive, writer)
        else:
            _unpack_tar(archive, writer)
    writer.make_links()


def unpack_chosen(archive: Path, folder: Path, members: Mapping[str, str]) -> None:
    """Write each of a zip's `members` (path in the folder -> name in the zip) that it holds."""
    writer = _Writer(folder)
    with _reading(), zipfile.ZipFile(archive) as package:
        held = {member.filename.lower(): member for member in package.infolist()}
        for name, wanted in members.items():
            if member := held.get(wanted.lower()):
                with package.open(member) as content:
                    writer.file(name, content, member.file_size, 0)


def refuse_escaping_links(folder: Path) -> None:
    root = folder.resolve()
    for path in root.rglob("*"):
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root):
            raise _escape(str(path.relative_to(root)))


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise SourceFailure("It is damaged, or is not a zip or tar archive.") from error


def _escape(name: str) -> SourceFailure:
    return SourceFailure(f"Its entry '{one_line(name, 100)}' leads outside its folder.")


class _Writer:
    """Links are made last, so that no file is ever written through one."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True)
        self._root = folder.resolve()
        self._links: dict[Path, str] = {}
        self._size = 0

    def place(self, name: str) -> Path:
        path = PurePosixPath(name)
        if path.is_absolute() or ".." in path.parts:
            raise _escape(name)
        return self._root / path

    def file(self, name: str, content: IO[bytes], size: int, mode: int) -> None:
        self._size += size
        if self._size > MAX_UNPACKED_BYTES:
            raise SourceFailure(f"It unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB.")
        path = self.place(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("wb") as output:
            shutil.copyfileobj(content, output)
        path.chmod(0o755 if mode & stat.S_IXUSR else 0o644)

    def link(self, name: str, target: str) -> None:
        self._links[self.place(name)] = target

    def make_links(self) -> None:
        # With every parent made first, none of them can be a link.
        for path in self._links:
            path.parent.mkdir(parents=True, exist_ok=True)
        for path, target in self._links.items():
            if path.exists() or PurePosixPath(target).is_absolute():
                raise _escape(str(path.relative_to(self._root)))
            path.symlink_to(target)
        refuse_escaping_links(self._root)


def _unpack_zip(archive: Path, writer: _Writer) -> None:
    with zipfile.ZipFile(archive) as package:
        for member in package.infolist():
            mode = member.external_attr >> 16
            if member.is_dir():
                writer.place(member.filename).mkdir(parents=True, exist_ok=True)
                continue
            with package.open(member) as content:
                if stat.S_ISLNK(mode):
                    writer.link(member.filename, os.fsdecode(content.read(4096)))
                else:
                    writer.file(member.filename, content, member.file_size, mode)


def _unpack_tar(archive: Path, writer: _Writer) -> None:
    with tarfile.open(archive) as package:
        for member in package:
            path = writer.place(member.name)
            if member.isdir():
                path.mkdir(parents=True, exist_ok=True)
            elif member.issym():
                writer.link(member.name, member.linkname)
            elif member.islnk():
                writer.link(member.name, os.path.relpath(writer.place(member.linkname), path.parent))
            elif member.isfile() and (content := package.extractfile(member)):
                writer.file(member.name, content, member.size, member.mode)
            else:
                raise SourceFailure(f"Its entry '{one_line(member.name, 100)}' is a device or a pipe.")
