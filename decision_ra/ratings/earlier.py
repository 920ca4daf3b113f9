"""The part of a ratings.json that every release has written."""

from pathlib import Path

from decision_ra.catalogue.entry import Pool
from decision_ra.errors import Refused
from decision_ra.game.base import Frozen
from decision_ra.records import Record
from decision_ra.records.folder import read_record


class EarlierPlayer(Frozen):
    id: str
    name: str
    rating: float
    rank: int


class EarlierRatings(Record):
    conditions: Pool
    games: int
    players: list[EarlierPlayer]
    pins: dict[str, float] = {}
    unused_pins: dict[str, float] = {}


def read_earlier(ratings_json: Path) -> EarlierRatings | None:
    try:
        return read_record(ratings_json, EarlierRatings)
    except (Refused, OSError):
        return None
