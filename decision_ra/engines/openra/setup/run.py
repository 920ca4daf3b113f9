"""`decision-ra setup`, from the sources to an install that has played a game."""

import platform
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock, Timeout

from decision_ra.engines.openra.backend import OpenRaBackend
from decision_ra.engines.openra.layout import RECORD_NAME, Install, install_folder
from decision_ra.engines.openra.setup import art, release
from decision_ra.engines.openra.setup.download import Checksum, Downloads, is_url, local_path, shown
from decision_ra.engines.openra.setup.install import install_release
from decision_ra.engines.openra.setup.sdk import obtain_sdk
from decision_ra.engines.protocol import Backend
from decision_ra.errors import ArenaError, Refused
from decision_ra.events import Emit, Notice, ignore
from decision_ra.game.base import SLOTS
from decision_ra.game.setup import GameSetup, Side
from decision_ra.records import Record
from decision_ra.records.folder import write_record
from decision_ra.system.files import remove_scratch_files
from decision_ra.system.home import home

TEST_TICKS = 300


@dataclass(frozen=True)
class Sources:
    """Where setup gets each part: a URL, a local path, or None for the official download."""

    release: str | None = None
    sha256: str | None = None
    art: str | None = None
    art_mirrors: str | None = None
    placeholder_art: bool = False
    dotnet: str | None = None

    def pin(self) -> Checksum | None:
        return None if self.sha256 is None else Checksum.parse("sha256", self.sha256, "--sha256")

    def check(self) -> None:
        """Refuse what cannot work, before anything is downloaded."""
        given = {
            "--from": self.release,
            "--art": self.art,
            "--art-mirrors": self.art_mirrors,
            "--dotnet": self.dotnet,
        }
        for option, source in given.items():
            if source is not None and not is_url(source) and not (source and local_path(source).exists()):
                raise Refused(
                    f"{option} '{shown(source)}' does not exist.", hint="Give a path, or an http(s) URL."
                )
        if (self.art is not None) + (self.art_mirrors is not None) + self.placeholder_art > 1:
            raise Refused("Give only one of --art, --art-mirrors and --placeholder-art.")
        if self.pin() and self.release and not is_url(self.release) and local_path(self.release).is_dir():
            raise Refused("--sha256 pins a file, and --from names a folder.", hint="Leave one of them out.")


class Receipt(Record):
    """setup.json: which release file an install came from."""

    release: str
    sha256: str | None
    """None for a release that came as a folder."""
    pinned: bool


def receipt_path(install_root: Path) -> Path:
    return install_root / "setup.json"


def set_up(sources: Sources, emit: Emit = ignore) -> Install:
    require_supported_host()
    sources.check()
    _refuse_foreign_folder(install_folder())
    with _workspace() as scratch:
        downloads = Downloads(home() / "downloads", emit)
        source = sources.release or release.OFFICIAL_URL
        unpacked = release.obtain_release(source, sources.pin(), scratch, downloads)
        receipt = Receipt(
            release=shown(source if is_url(source) else str(local_path(source))),
            sha256=unpacked.sha256,
            pinned=sources.sha256 is not None,
        )
        if receipt.pinned:
            emit(Notice("The release has the pinned SHA-256"))
        elif receipt.sha256:
            emit(Notice(f"The release's checksum was not checked. To pin it: --sha256 {receipt.sha256}"))
        if sources.placeholder_art:
            emit(Notice("Using placeholder art: plain shapes of our own"))
            content = None
        else:
            emit(Notice(art.CREDIT))
            package = art.read_package(unpacked.tree)
            content = art.obtain_art(package, sources.art, sources.art_mirrors, scratch, downloads)
        dotnet = obtain_sdk(sources.dotnet, scratch, downloads)

        def test(staged: Install) -> None:
            emit(Notice(f"Playing {TEST_TICKS} ticks as a test"))
            try:
                play_test_game(OpenRaBackend(staged))
            except ArenaError as error:
                raise ArenaError(
                    f"The test game failed, so nothing was installed or replaced. {error.message}",
                    hint=error.hint,
                ) from error
            write_record(receipt_path(staged.root), receipt)

        emit(Notice(f"Compiling the bridge with {dotnet}"))
        return install_release(unpacked.tree, content, dotnet, test)


def _refuse_foreign_folder(folder: Path) -> None:
    """Setup replaces that folder, which must not happen to, say, the user's own checkout of OpenRA."""
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    if folder.is_file() or (names and not names & {RECORD_NAME, "stock", "bridges"}):
        raise Refused(
            f"{folder} was not made by setup.", hint="Move it, or set DECISION_RA_HOME to another folder."
        )


@contextmanager
def _workspace() -> Iterator[Path]:
    """An empty folder beside the install, for one setup at a time. What a killed one left is cleared."""
    lock = FileLock(home() / ".setup.lock", timeout=0)
    try:
        home().mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise Refused(f"Another setup is running in {home()}.", hint="Wait for it to end.") from None
    except OSError as error:
        raise Refused(
            f"Cannot write to {home()} ({error.strerror}).",
            hint="Set DECISION_RA_HOME to a folder of your own.",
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


def unsupported_host() -> str | None:
    """A description of this machine, or None if it is Linux x86-64 with glibc."""
    name = f"{platform.system()} {platform.machine()}"
    if name.lower() not in ("linux x86_64", "linux amd64"):
        return name
    return None if platform.libc_ver()[0] == "glibc" else f"{name} without glibc"


def require_supported_host() -> None:
    if host := unsupported_host():
        raise Refused(
            f"OpenRA can be set up only on Linux x86-64, and this is {host}.",
            hint="Play on the built-in engine "
            "(run-match --engine lite), or on OpenRA in the container image (snapshot/Dockerfile).",
        )


def play_test_game(backend: Backend) -> None:
    """A new install must play this before it replaces the old one."""
    sides = {slot: Side(name=slot.upper(), cpu="normal") for slot in SLOTS}
    setup = GameSetup(map=backend.default_map, seed=1, sides=sides)
    with closing(backend.start(setup)) as engine:
        if (reached := engine.advance(TEST_TICKS).tick) != TEST_TICKS:
            raise ArenaError(f"The game stopped at tick {reached} of {TEST_TICKS}.")
