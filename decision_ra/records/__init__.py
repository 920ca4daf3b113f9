"""What a game's folder holds. Every file and log row is a `Record`."""

from decision_ra.game.base import Frozen

SCHEMA_VERSION = 1


class Record(Frozen):
    schema_version: int = SCHEMA_VERSION
