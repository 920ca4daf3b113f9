"""The official release, from its AppImage, an archive or a folder."""

import shutil
from dataclasses import dataclass
from pathlib import Path

from decision_ra.engines.openra.programs import run_program
from decision_ra.engines.openra.setup.archives import refuse_escaping_links, unpack
from decision_ra.engines.openra.setup.download import (
    Checksum,
    Downloads,
    SourceFailure,
    hash_file,
    is_url,
    shown,
)
from decision_ra.errors import ArenaError, Refused

OFFICIAL_URL = (
    "https://github.com/OpenRA/OpenRA/releases/download/release-20231010/OpenRA-Red-Alert-x86_64.AppImage"
)
_HINT = "Give --from OpenRA-Red-Alert-x86_64.AppImage of release-20231010, as a file or URL, or its folder."
_TREES = ("", "usr/lib/openra", "*", "*/usr/lib/openra")
_PROGRAM_HEADERS = (b"\x7fELF", b"#!")
_LIMIT_MB = 1000
_APPIMAGE_MARK = b"AI\x02"
_MARK_OFFSET = 8


@dataclass(frozen=True)
class UnpackedRelease:
    tree: Path
    """The folder that holds mods/."""
    sha256: str | None
    """Of the file that it came in."""


def obtain_release(source: str, pin: Checksum | None, scratch: Path, downloads: Downloads) -> UnpackedRelease:
    try:
        path = downloads.fetch(source, "OpenRA release", _LIMIT_MB, pin)
        try:
            if path.is_dir():
                return UnpackedRelease(_find_tree(path), None)
            return UnpackedRelease(_unpack(path, scratch / "release"), hash_file(path, "sha256"))
        except SourceFailure as failure:
            downloads.forget(path)
            raise SourceFailure(f"{shown(source)}: {failure}") from failure
        finally:
            # What another address serves may change.
            if pin is None and source != OFFICIAL_URL:
                downloads.forget(path)
    except SourceFailure as failure:
        kind = ArenaError if is_url(source) else Refused
        raise kind(f"OpenRA could not be installed. {failure}", hint=_HINT) from failure


def _unpack(file: Path, folder: Path) -> Path:
    with file.open("rb") as content:
        is_program = content.read(4).startswith(_PROGRAM_HEADERS)
    if is_program:
        _extract_appimage(file, folder)
    else:
        unpack(file, folder)
    tree = _find_tree(folder)
    refuse_escaping_links(tree)
    return tree


def _extract_appimage(file: Path, folder: Path) -> None:
    """It unpacks itself, without FUSE. A copy is run, since the user's file need not be executable."""
    folder.mkdir()
    program = folder / "release.AppImage"
    shutil.copyfile(file, program)
    _clear_mark(program)
    program.chmod(0o700)
    outcome = run_program([program, "--appimage-extract"], cwd=folder, timeout_s=600)
    program.unlink()
    if not outcome.ok:
        raise SourceFailure(f"It could not unpack itself ({outcome.last_line}).")


def _clear_mark(program: Path) -> None:
    """The kernel hands a program to an emulator only if this padding in its ELF header is zero."""
    with program.open("r+b") as content:
        content.seek(_MARK_OFFSET)
        if content.read(len(_APPIMAGE_MARK)) == _APPIMAGE_MARK:
            content.seek(_MARK_OFFSET)
            content.write(bytes(len(_APPIMAGE_MARK)))


def _find_tree(folder: Path) -> Path:
    for pattern in _TREES:
        for manifest in sorted(folder.glob(str(Path(pattern, "mods/ra/mod.yaml")))):
            return manifest.parents[2]
    raise SourceFailure("It holds no Red Alert (mods/ra/mod.yaml is missing).")
