"""Finding where games are kept."""

import os
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from decision_ra.errors import Refused
from decision_ra.records.hidden import MARKER_NAME, locate
from decision_ra.records.output import BATCHES
from decision_ra.records.sources import (
    ALL_FILES,
    RECORD_FILES,
    RESULT_FILES,
    SKIPPED_FOLDERS,
    GameSource,
    packed_games,
    zipped_games,
)
from decision_ra.results.evidence import file_hashes

# Browsers add the longer endings until a download is complete.
_ZIP_ENDINGS = (".zip", ".zip.crdownload", ".zip.part")
_BATCH_FILES = {name for batch in BATCHES.values() for name in batch.marks}


def find_games(paths: Iterable[Path]) -> Iterator[GameSource]:
    """Each game in or under `paths` once, however it is reached. Packed games come last."""
    seen: set[tuple[int, int]] = set()
    zips, renamed = [], []
    for root in sorted(Path(path).resolve() for path in paths):
        if root.is_file():
            zips.append(root)
        for folder, subfolders, files in os.walk(root, followlinks=True):
            path = Path(folder)
            if not _is_new(path, seen):
                subfolders.clear()
                continue
            subfolders[:] = sorted(name for name in subfolders if name not in SKIPPED_FOLDERS)
            zips += sorted(path / n for n in files if n.lower().endswith(_ZIP_ENDINGS) and n[0] != ".")
            if _BATCH_FILES.intersection(files) and "runtime_config.json" not in files:
                continue  # It may hold the validation report of a match that was refused there.
            if MARKER_NAME in files:
                with suppress(Refused):
                    yield from find_games([locate(path).path])
            elif RESULT_FILES.intersection(files):
                yield GameSource(
                    path, _is_attempt(path), members={n: n for n in ALL_FILES.intersection(files)}
                )
            else:
                renamed += packed_games(path, sorted(files))
    yield from renamed
    for path in zips:
        if path.is_file() and _is_new(path, seen):
            yield from zipped_games(path)


def require_sources(paths: Iterable[Path]) -> None:
    """Refuse a path that is neither a folder nor a zip."""
    for path in paths:
        is_zip = path.is_file() and (path.name.lower().endswith(_ZIP_ENDINGS) or zipfile.is_zipfile(path))
        if not (is_zip or path.is_dir()):
            raise Refused(
                f"{path} {'is not a folder or a zip' if path.exists() else 'does not exist'}.",
                hint="Give a folder or a zip that holds games.",
            )


def without_packed_twins(sources: Sequence[GameSource]) -> list[GameSource]:
    """For an audit, which must also check copies: they say that they are one game, and one may lie.

    A packed game is dropped only if every byte that an audit reads is also in an earlier game.
    """
    if not any(source.container for source in sources):
        return list(sources)
    alike: dict[object, list[GameSource]] = defaultdict(list)
    for source in sources:
        earlier = alike[_contents(source, RESULT_FILES)]
        if source.container and earlier:
            own = _contents(source, RECORD_FILES)
            if any(own == _contents(each, RECORD_FILES) for each in earlier):
                continue
        earlier.append(source)
    return [source for group in alike.values() for source in group]


def _contents(source: GameSource, files: frozenset[str]) -> object:
    try:
        with source.open(files) as folder:
            return frozenset(file_hashes(*(folder / name for name in files)).items())
    except (Refused, OSError):
        return source  # It equals no other, so its audit will report it.


def _is_new(path: Path, seen: set[tuple[int, int]]) -> bool:
    facts, count = path.stat(), len(seen)
    seen.add((facts.st_dev, facts.st_ino))
    return len(seen) > count


def _is_attempt(path: Path) -> bool:
    return path.parent.name == "attempts" and any((path.parent.parent / n).exists() for n in RESULT_FILES)
