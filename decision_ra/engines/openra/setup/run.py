"""`decision-ra setup`, from the sources to an install that has played a game."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from decision_ra.engines.openra.backend import OpenRaBackend
from decision_ra.engines.openra.install import install_release
from decision_ra.engines.openra.layout import RECORD_NAME, Install, home, install_folder
from decision_ra.engines.openra.setup import art, release, smoke
from decision_ra.engines.openra.setup.download import Downloads, is_url, local_path, shown
from decision_ra.engines.openra.setup.host import require_supported_host
from decision_ra.engines.openra.setup.receipt import Receipt, receipt_path
from decision_ra.engines.openra.setup.reporter import Reporter
from decision_ra.engines.openra.setup.sdk import obtain_sdk
from decision_ra.engines.openra.setup.sources import Sources
from decision_ra.errors import ArenaError, Refused
from decision_ra.records.folder import write_record
from decision_ra.system.files import remove_scratch_files


def set_up(sources: Sources, reporter: Reporter) -> Install:
    require_supported_host()
    sources.check()
    _refuse_foreign_folder(install_folder())
    with _workspace() as scratch:
        downloads = Downloads(home() / "downloads", reporter)
        source = sources.release or release.OFFICIAL_URL
        unpacked = release.obtain_release(source, sources.pin(), scratch, downloads)
        receipt = Receipt(
            release=shown(source if is_url(source) else str(local_path(source))),
            sha256=unpacked.sha256,
            pinned=sources.sha256 is not None,
        )
        _tell_checksum(receipt, reporter)
        content = _content(sources, unpacked.tree, scratch, downloads, reporter)
        dotnet = obtain_sdk(sources.dotnet, scratch, downloads)

        def prove(staged: Install) -> None:
            reporter.say(f"Playing {smoke.TICKS} ticks as a test")
            try:
                smoke.play_smoke_game(OpenRaBackend(staged))
            except ArenaError as error:
                raise ArenaError(
                    f"The test game failed, so nothing was installed or replaced. {error}"
                ) from error
            write_record(receipt_path(staged.root), receipt)

        reporter.say(f"Compiling the bridge with {dotnet}")
        return install_release(unpacked.tree, content, dotnet, prove)


def _refuse_foreign_folder(folder: Path) -> None:
    """Setup replaces that folder, which must not happen to, say, the user's own checkout of OpenRA."""
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    if folder.is_file() or (names and not names & {RECORD_NAME, "stock", "bridges"}):
        raise Refused(f"{folder} was not made by setup. Move it, or set DECISION_RA_HOME to another folder.")


def _tell_checksum(receipt: Receipt, reporter: Reporter) -> None:
    if receipt.pinned:
        reporter.say("The release has the pinned SHA-256")
    elif receipt.sha256:
        reporter.say(f"The release was not checked against a checksum. To pin it: --sha256 {receipt.sha256}")


def _content(
    sources: Sources, tree: Path, scratch: Path, downloads: Downloads, reporter: Reporter
) -> Path | None:
    if sources.placeholder_art:
        reporter.say("Using placeholder art: plain shapes of our own")
        return None
    reporter.say(art.CREDIT)
    package = art.read_package(tree)
    return art.obtain_art(package, sources.art, sources.art_mirrors, scratch, downloads, reporter)


@contextmanager
def _workspace() -> Iterator[Path]:
    """An empty folder beside the install, for one setup at a time. What a killed one left is cleared."""
    lock = FileLock(home() / ".setup.lock", timeout=0)
    try:
        home().mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise Refused(f"Another setup is running in {home()}. Wait for it to end.") from None
    except OSError as error:
        raise Refused(
            f"Cannot write to {home()} ({error.strerror}). Set DECISION_RA_HOME to a folder of your own."
        ) from None
    scratch = home() / ".unpacking"
    try:
        shutil.rmtree(scratch, ignore_errors=True)
        remove_scratch_files(home() / "downloads")
        scratch.mkdir()
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()
