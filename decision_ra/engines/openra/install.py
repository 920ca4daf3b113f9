"""Installing a release that is already on disk."""

import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from decision_ra.engines.openra.build import ensure_bridge
from decision_ra.engines.openra.dotnet import NO_SDK, find_dotnet
from decision_ra.engines.openra.layout import (
    HOME_VARIABLE,
    RECORD_NAME,
    Install,
    InstallRecord,
    install_folder,
)
from decision_ra.engines.openra.release import Release
from decision_ra.errors import Refused

_ART_MARK = "conquer.mix"


def install_release(
    release: Path,
    content: Path | None,
    dotnet: Path | None = None,
    prove: Callable[[Install], None] | None = None,
) -> Install:
    """Make `release` the install in DECISION_RA_HOME, with the art in `content` or else placeholder art.

    The earlier install stays until the new one is whole and `prove` has accepted it.
    """
    dotnet = dotnet or find_dotnet()
    if dotnet is None:
        raise Refused(NO_SDK)
    target = install_folder()
    staged, retired = target.with_name(".openra.new"), target.with_name(".openra.old")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(".openra.lock")):
            _tidy(target, staged, retired)
            try:
                install = lay_out(staged, release, content, dotnet)
                if prove:
                    prove(install)
                if target.exists():
                    target.rename(retired)
                staged.rename(target)
            finally:
                _tidy(target, staged, retired)
            return Install.at(target)
    except OSError as error:
        raise Refused(
            f"OpenRA could not be installed in {target.parent}: {error}. "
            f"Make room there, or set {HOME_VARIABLE} to a folder that you can write to."
        ) from error


def lay_out(target: Path, release: Path, content: Path | None, dotnet: Path) -> Install:
    """Copy the release and the art into the new folder `target`, and compile the bridge there."""
    source = Release.at(release)
    art = None if content is None else _art_folder(content)
    record = InstallRecord(
        version=source.version(),
        data_hash=source.data_hash(),
        art="placeholder" if art is None else "real",
        dotnet=dotnet.absolute(),
    )
    install = Install(target.absolute(), record)
    _copy(source.engine_files(), install.bin)
    _copy(source.stock_parts(), install.stock)
    if art is not None:
        _copy(sorted(art.iterdir()), install.content)
    (target / RECORD_NAME).write_text(record.model_dump_json(indent=2))
    ensure_bridge(install)
    return install


def _art_folder(content: Path) -> Path:
    for folder in (content, content / "ra" / "v2", content / "Content" / "ra" / "v2"):
        if (folder / _ART_MARK).is_file():
            return folder
    raise Refused(
        f"{content} does not hold Red Alert's art: it has no {_ART_MARK}. "
        "Give OpenRA's Content/ra/v2 folder, or use --placeholder-art."
    )


def _copy(parts: list[Path], folder: Path) -> None:
    """Files keep their modes. Folders do not: a copy of a read-only one could never be replaced."""
    folder.mkdir(parents=True)
    for part in parts:
        if part.is_dir():
            _copy(sorted(part.iterdir()), folder / part.name)
        elif part.exists():
            shutil.copy(part, folder)


def _tidy(target: Path, staged: Path, retired: Path) -> None:
    """Undo what an interrupted install left, this one or an earlier one."""
    if retired.exists() and not target.exists():
        retired.rename(target)
    for leftover in (staged, retired):
        if leftover.is_symlink():
            leftover.unlink()
        shutil.rmtree(leftover, ignore_errors=True)
