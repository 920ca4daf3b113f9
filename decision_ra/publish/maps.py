"""A site keeps each game's map beside its download, since making it again means playing the game."""

import gzip
import zlib
from contextlib import suppress

from decision_ra.errors import Refused
from decision_ra.match.map_log import ensure_map
from decision_ra.publish.folder import SiteFolder
from decision_ra.records.folder import GameFolder
from decision_ra.records.sources import MAX_PACKED_RECORD_BYTES
from decision_ra.results.history import read_game

MAP = "map.jsonl.gz"


def keep_map(site: SiteFolder, name: str, folder: GameFolder) -> None:
    """It is written again through its models, so that it holds nothing else."""
    with suppress(Refused):
        if board := folder.read_board():
            text = "".join(f"{line.model_dump_json()}\n" for line in (board, *folder.read_frames()))
            with site.writing(f"games/{name}/{MAP}") as file:
                file.write_bytes(gzip.compress(text.encode(), compresslevel=6, mtime=0))


def restore_map(site: SiteFolder, name: str, unpacked: GameFolder) -> None:
    with suppress(OSError, EOFError, zlib.error), gzip.open(site.path / "games" / name / MAP) as kept:
        unpacked.map.write_bytes(kept.read(MAX_PACKED_RECORD_BYTES))
    ensure_map(read_game(unpacked.path))
    keep_map(site, name, unpacked)
