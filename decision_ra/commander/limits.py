"""The limits on a reply and on a briefing. docs/commands.md lists them."""

MAX_COMMANDS = 40
MAX_TRAIN_COUNT = 20
MAX_BUILD_COUNT = 5
MAX_QUEUE_LENGTH = 50
MAX_SELECTORS = 200
MAX_GROUPS = 12
MAX_GROUP_NAME = 20
MAX_NOTES = 1000
MAX_MESSAGE = 300
MAX_CELLS_OFF_MAP = 10
"""A place this far outside the map is moved to its edge; one further out is refused."""


def briefing_limit(own_actors: int) -> int:
    """The most characters that a briefing may have."""
    return 5999 if own_actors <= 100 else 9999
