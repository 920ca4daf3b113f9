"""Unpacking zip and tar files, with a size limit and without writing outside the folder."""

import os
import shutil
import stat
import sys
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from gzip import BadGzipFile
from lzma import LZMAError
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from decision_ra.engines.openra.setup.download import SourceFailure
from decision_ra.system.text import one_line

# Debian 12 has Python 3.11.2, whose tarfile has no data filter.
if TYPE_CHECKING or sys.version_info >= (3, 11, 4):
    import tarfile
else:
    from backports import tarfile

MAX_UNPACKED_BYTES = 3 * 2**30
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, BadGzipFile, LZMAError, EOFError)


def unpack(archive: Path, folder: Path) -> None:
    """Unpack a zip or tar file into a new folder."""
    with _unpacking_into(folder):
        if tarfile.is_tarfile(archive):
            _unpack_tar(archive, folder)
        else:
            with zipfile.ZipFile(archive) as package:
                _unpack_zip(package, folder, {member.filename: member for member in package.infolist()})


def unpack_chosen(archive: Path, folder: Path, members: Mapping[str, str]) -> None:
    """Unpack those of `members` (path in the folder -> name in the zip) that the zip holds."""
    with _unpacking_into(folder), zipfile.ZipFile(archive) as package:
        held = {member.filename.lower(): member for member in package.infolist()}
        chosen = {path: held[name.lower()] for path, name in members.items() if name.lower() in held}
        _unpack_zip(package, folder, chosen)


def refuse_escaping_links(folder: Path) -> None:
    root = folder.resolve()
    for path in root.rglob("*"):
        if path.is_symlink() and not Path(os.path.realpath(path)).is_relative_to(root):
            raise _escape(str(path.relative_to(root)))


@contextmanager
def _unpacking_into(folder: Path) -> Iterator[None]:
    folder.mkdir(parents=True)
    try:
        yield
    # KeyError is a hard link to nothing, and NotImplementedError an unknown kind of compression.
    except (*_DAMAGE, KeyError, NotImplementedError) as error:
        raise SourceFailure("It is damaged, or is not a zip or tar archive.") from error
    # A link can be harmless when it is made, and lead outside through a later one.
    refuse_escaping_links(folder)


def _unpack_tar(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as package:
        try:
            package.extractall(folder, _checked(package), filter="data")
        except tarfile.SpecialFileError as error:
            name = one_line(error.tarinfo.name, 100)
            raise SourceFailure(f"Its entry '{name}' is a device or a pipe.") from error
        except tarfile.FilterError as error:
            raise _escape(error.tarinfo.name) from error


def _unpack_zip(package: zipfile.ZipFile, folder: Path, members: Mapping[str, zipfile.ZipInfo]) -> None:
    """ZipFile.extract would lose links and the executable bit."""
    links, size = {}, 0
    for name, member in members.items():
        size += member.file_size
        _check_entry(name, size)
        path, mode = folder / name, member.external_attr >> 16
        (path if member.is_dir() else path.parent).mkdir(parents=True, exist_ok=True)
        with package.open(member) as content:
            if stat.S_ISLNK(mode):
                links[name] = os.fsdecode(content.read(4096))
            elif not member.is_dir():
                with path.open("wb") as output:
                    shutil.copyfileobj(content, output)
                path.chmod(0o755 if mode & stat.S_IXUSR else 0o644)
    # Links come last, so that nothing is written through one.
    for name, target in links.items():
        if (folder / name).exists() or PurePosixPath(target).is_absolute():
            raise _escape(name)
        (folder / name).symlink_to(target)


def _checked(package: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
    size = 0
    for member in package:
        size += member.size
        _check_entry(member.name, size)
        # A hard link shares its file's mode, and must not change it.
        yield member.replace(mode=None) if member.islnk() else member  # type: ignore[arg-type]


def _check_entry(name: str, size_so_far: int) -> None:
    if size_so_far > MAX_UNPACKED_BYTES:
        raise SourceFailure(f"It unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB.")
    if name.startswith("/") or ".." in PurePosixPath(name).parts:
        raise _escape(name)


def _escape(name: str) -> SourceFailure:
    return SourceFailure(f"Its entry '{one_line(name, 100)}' leads outside its folder.")
