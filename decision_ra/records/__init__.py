"""What a game's folder holds. Every file and log row is a `Record`."""

from typing import Annotated, ClassVar, TypeVar

from pydantic import AfterValidator

from decision_ra.game.base import SLOTS, Frozen, Slot

SCHEMA_VERSION = 1

T = TypeVar("T")


class Record(Frozen):
    MAX_BYTES: ClassVar[int] = 16_000_000
    """A larger file is not read."""

    schema_version: int = SCHEMA_VERSION


def _require_both(players: dict[Slot, T]) -> dict[Slot, T]:
    for slot in SLOTS:
        if slot not in players:
            raise ValueError(f"player {slot} is missing")
    return players


BothPlayers = Annotated[dict[Slot, T], AfterValidator(_require_both)]
