"""The version that every file and log row carries."""

from decision_ra.game.base import Frozen

SCHEMA_VERSION = 1


class Record(Frozen):
    schema_version: int = SCHEMA_VERSION
