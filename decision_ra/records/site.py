"""entry.json, which lies beside a game's download on a site. It says nothing about the game's result."""

from contextlib import suppress
from typing import Any

from pydantic import model_validator

from decision_ra.errors import Refused
from decision_ra.records import Record
from decision_ra.records.batch import BatchSummary
from decision_ra.records.folder import read_record
from decision_ra.records.sources import GameSource

ENTRY_NAME = "entry.json"


class SiteEntry(Record):
    batch: BatchSummary | None = None
    """As it was when it was last published. It is all that cannot be made again from the download."""
    source_hash: str = ""
    """Of the files that the download was made from, and of the code that made it."""
    watchability: dict[str, Any] = {}
    watchability_hash: str = ""
    report_hash: str = ""
    """Each hash covers its subject and all that it was made from, so whatever was edited is made again."""
    video_sizes: dict[str, int] = {}
    """Of the files that its videos were made from, by name. A video that was filmed again has another."""
    result: dict[str, Any] | None = None
    """Only in a site whose pages were made from this copy of the result, which `verify` then checks."""

    @model_validator(mode="before")
    @classmethod
    def _upgrade(cls, fields: Any) -> Any:
        if not isinstance(fields, dict) or not (
            fields.get("is_sequential") or fields.get("unfinished_tournament")
        ):
            return fields
        progress = fields.get("unfinished_tournament") or {}
        return fields | {
            "batch": {"kind": "tournament", "is_sequential": fields["is_sequential"], **progress}
        }


def site_entry_of(source: GameSource) -> SiteEntry:
    """It is empty unless the game is a site's download."""
    if source.container and source.container.stem == source.container.parent.name:
        with suppress(Refused, OSError):
            return read_record(source.container.with_name(ENTRY_NAME), SiteEntry)
    return SiteEntry()
