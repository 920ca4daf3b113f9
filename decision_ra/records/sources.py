"""Opening a game as a folder, also when it lies in a zip."""

import re
import shutil
import tempfile
import uuid
import weakref
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from decision_ra.errors import ArenaError, Refused, Suspended, is_disk_full
from decision_ra.records.batch_folder import STAGE_NAME
from decision_ra.records.folder import HIGHLIGHTS_NAMES, REPLAY_NAMES, GameFolder
from decision_ra.system.text import one_line

RESULT_FILES = frozenset({"runtime_config.json", "result.json", "validation_report.json"})
"""Any one of them marks a folder as a game's."""
LOG_FILES = RESULT_FILES | {"decisions.jsonl", "journal.jsonl"}
"""All that a `GameHistory` reads."""
RECORD_FILES = LOG_FILES | {"metrics.json", "status.json", *REPLAY_NAMES.values()}
"""All that an audit or a report reads."""
VIDEO_FILES = ("match.mp4", *HIGHLIGHTS_NAMES.values())
ALL_FILES = RECORD_FILES | {*VIDEO_FILES, "thumb.jpg", "map.jsonl", "report.html", "summary.md", "engine.log"}
MAX_PACKED_RECORD_BYTES = 250_000_000
MAX_BYTES = 10**9
"""Of a folder's records, and of all that is unpacked of a game."""

SKIPPED_FOLDERS = (".git", "__MACOSX")
# Jetty stores /app/results/result.json as RUN.STEP.0000.app--results--result.json.
_JETTY_PREFIX = re.compile(r"^([^.]+)\.[\w-]+\.\d+\.")
# RuntimeError stands for a password, and ValueError for a bad name or offset.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)
# With any other, one read of a small file can fill the memory.
_COMPRESSIONS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)

Place = tuple[str, ...]


@dataclass(frozen=True, slots=True)
class GameSource:
    """Where a game is kept. A *packed* game lies in a zip, or in a folder under Jetty's file names."""

    path: Path
    """What messages call it: its folder, or its zip. In a zip of several games, its place follows."""
    is_attempt: bool = False
    """It lies in another game's attempts/."""
    container: Path | None = None
    """The zip or folder that holds a packed game."""
    members: Mapping[str, str] = field(default_factory=dict, compare=False)
    """The game's files when it was found, each with what it is called in `container`."""
    is_sequential: bool = False
    """It is packed with the stage.json of its tournament, which marks games that have no `batch`."""
    problem: Refused | None = field(default=None, compare=False)
    """Set for a zip that cannot be read, and so may hold a game. `open` raises it."""

    def has(self, name: str) -> bool:
        return name in self.members

    @property
    def is_unfinished(self) -> bool:
        return self.problem is None and not self.has("result.json")

    @property
    def is_whole(self) -> bool:
        """Whether it has all that an audit needs."""
        return (
            self.has("result.json")
            and self.has("decisions.jsonl")
            and any(map(self.has, REPLAY_NAMES.values()))
        )

    @contextmanager
    def open(self, files: Collection[str] = RECORD_FILES, scratch: Path | None = None) -> Iterator[Path]:
        """Yield the game's folder. For a packed game it holds only `files`, and is gone after the block.

        It is then made in `scratch`, if that is given. Whatever goes wrong in the block because of this
        game leaves it as Refused, so that one game never ends a run over many.
        """
        if self.problem:
            raise self.problem
        folder = self.path
        try:
            if self.container:
                folder = Path(scratch or tempfile.gettempdir(), f"decision-ra-{uuid.uuid4().hex}").absolute()
                folder.mkdir(mode=0o700)
                self._unpack(self.container, files, folder)
            elif sum(_size(folder / name) for name in RECORD_FILES if self.has(name)) > MAX_BYTES:
                raise Refused(f"The records in {self.path} take over 1 GB.", hint="Leave that game out.")
            yield folder
        except Exception as error:
            raise self._blamed(error, folder) from None
        finally:
            if folder != self.path:
                try:
                    shutil.rmtree(folder, ignore_errors=True)
                except KeyboardInterrupt:
                    shutil.rmtree(folder, ignore_errors=True)
                    raise

    def named(self, text: str, folder: Path) -> str:
        """The text with `path` in place of the folder that `open` gave."""
        return text.replace(str(folder), str(self.path))

    def _blamed(self, error: Exception, folder: Path) -> Exception:
        if isinstance(error, Suspended) or is_disk_full(error):
            return error
        if isinstance(error, ArenaError):
            return Refused(self.named(error.message, folder), hint=self.named(error.hint, folder))
        if isinstance(error, OSError):
            file = Path(self.named(str(error.filename or folder), folder))
            if not file.is_relative_to(self.container or self.path):  # It is about what is being written.
                return error
            return Refused(f"{file} cannot be read ({error.strerror}).", hint="Fix that, or leave it out.")
        cause = one_line(self.named(f"{type(error).__name__}: {error}", folder), 200).rstrip(": ")
        return Refused(f"The game in {self.path} is damaged ({cause}).", hint="Restore it from a copy.")

    def _unpack(self, container: Path, files: Collection[str], folder: Path) -> None:
        """Only the fixed names of a game's files are written, so no member can lead outside."""
        wanted = {name: member for name, member in self.members.items() if name in files}
        if container.is_dir():
            self._require_small(
                {name: (container / m).stat().st_size for name, m in self.members.items()}, files
            )
            for name, member in wanted.items():
                shutil.copyfile(container / member, folder / name)
            return
        try:
            with zipfile.ZipFile(container) as archive:
                listed = {name: archive.getinfo(member) for name, member in self.members.items()}
                self._require_small({name: each.file_size for name, each in listed.items()}, files)
                if any(each.compress_type not in _COMPRESSIONS for each in listed.values()):
                    raise RuntimeError
                for name, member in wanted.items():
                    with archive.open(member) as content, (folder / name).open("wb") as copy:
                        shutil.copyfileobj(content, copy)
        except (*_DAMAGE, KeyError) as error:
            raise _unreadable(container, error) from None

    def _require_small(self, sizes: Mapping[str, int], files: Collection[str]) -> None:
        """Every command refuses the same games, whichever of their records it reads."""
        for names, most in ((RECORD_FILES, MAX_PACKED_RECORD_BYTES), (files, MAX_BYTES)):
            if sum(sizes.get(name, 0) for name in names) > most:
                raise Refused(
                    f"The game in {self.path} unpacks to more than {most // 10**6:,} MB.",
                    hint="If you trust it, unpack it yourself and give the folder.",
                )


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:  # A game in play may have dropped it.
        return 0


def open_game(path: Path) -> GameFolder:
    """One game: a folder, a zip, or a place in a zip. A zip stays unpacked as long as the object lives."""
    archive = next((each for each in (path, *path.parents) if each.is_file()), None)
    if archive is None:
        return GameFolder(path)
    games = [game for game in zipped_games(archive) if path in (archive, game.path)]
    games = [game for game in games if not game.is_attempt] or games
    if not games:
        raise Refused(f"{path} holds no game.", hint="Give a game's folder or zip.")
    if len(games) > 1:
        raise Refused(f"{path} holds {len(games)} games.", hint=f"Name one, such as {games[0].path}")
    with ExitStack() as stack:
        folder = GameFolder(stack.enter_context(games[0].open()))
        folder.read_config()
        weakref.finalize(folder, stack.pop_all().close)
    return folder


def zipped_games(path: Path) -> list[GameSource]:
    try:
        with zipfile.ZipFile(path) as archive:
            games = packed_games(path, archive.namelist())
    except (*_DAMAGE, OSError) as error:
        return [GameSource(path, container=path, problem=_unreadable(path, error))]
    if sum(not game.is_attempt for game in games) == 1:
        return [game if game.is_attempt else replace(game, path=path) for game in games]
    return games


def packed_games(container: Path, members: Iterable[str]) -> list[GameSource]:
    places: dict[Place, dict[str, str]] = defaultdict(dict)
    for member in members:
        *folders, stored = member.replace("\\", "/").split("/")
        *flattened, name = _JETTY_PREFIX.sub(r"\1--", stored).split("--")
        place = tuple(part for part in (*folders, *flattened) if part not in ("", "."))
        is_skipped = stored.startswith(".") or ".." in place or set(place).intersection(SKIPPED_FOLDERS)
        if (name in ALL_FILES or name == STAGE_NAME) and not is_skipped:
            places[place][name] = member
    games = {place: files for place, files in sorted(places.items()) if _is_game(files)}
    return [
        GameSource(
            Path("/".join((str(container), *place))),
            is_attempt=place[-2:-1] == ("attempts",) and place[:-2] in games,
            container=container,
            members=files,
            is_sequential=len(place) > 1 and STAGE_NAME in places.get(place[:-2], ()),
        )
        for place, files in games.items()
    ]


def _is_game(files: Collection[str]) -> bool:
    """Many programs write a result.json. A run that was refused leaves only its validation report."""
    if "result.json" in files:
        return "runtime_config.json" in files or "decisions.jsonl" in files
    return not RESULT_FILES.isdisjoint(files)


def _unreadable(path: Path, error: Exception) -> Refused:
    if isinstance(error, OSError):
        return Refused(f"{path} cannot be read ({error.strerror}).", hint="Fix that, or download it again.")
    if isinstance(error, RuntimeError):
        return Refused(
            f"{path} has a password, or another compression than the usual one.",
            hint="Unpack it yourself and give the folder.",
        )
    cause = one_line(str(error), 100) or "it ends too soon"
    return Refused(f"{path} is cut off or damaged ({cause}).", hint="Download it again.")
